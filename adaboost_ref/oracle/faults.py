"""Faults that real implementations have, each as a small variation on the replay."""

import math
from collections.abc import Sequence
from typing import ClassVar

from adaboost_ref.formulas import next_weights, weighted_error
from adaboost_ref.oracle import causes
from adaboost_ref.oracle.conventions import Convention
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.replay import Replay
from adaboost_ref.oracle.report import Cause

FAULTS: list[type["Fault"]] = []


class Fault(Replay[float]):
    """`variant` picks among the forms in which one fault gets written."""

    cause: ClassVar[Cause]
    variants: ClassVar[Sequence[int]] = (0,)

    def __init_subclass__(cls) -> None:
        FAULTS.append(cls)

    def __init__(self, record: Record, convention: Convention, variant: int) -> None:
        super().__init__(record, convention, 1.0)
        self.variant = variant
        self.start()

    def start(self) -> None:
        """Change the first weights, or set up whatever else the fault needs."""

    def guard(self, e: float, a: float) -> None:
        """A faulty run is followed wherever floats take it."""

    def reweigh(self, a: float, margins: Sequence[float]) -> float:
        """The update, for faults in which y h(x) is not always -1 or +1."""
        rows = zip(self.weights, margins, strict=True)
        raised = [w * math.exp(-a * margin) for w, margin in rows]
        z = sum(raised)
        self.weights = [w / z for w in raised]
        return z


class UnnormalisedError(Fault):
    cause = causes.UNNORMALISED_ERROR

    def update(self, a: float, votes: Sequence[int]) -> float:
        undivided = math.exp(-self.convention.shift * a)
        self.weights = next_weights(self.weights, a, self.labels, votes, undivided)
        return sum(self.weights)


class NeverRescaled(UnnormalisedError):
    cause = causes.UNDERFLOW
    variants = (0, 1)

    def start(self) -> None:
        if self.variant:
            self.weights = list(self.record.sample_weight)

    def error(self, votes: Sequence[int]) -> float:
        return super().error(votes) / sum(self.weights)


class LightRowsVanish(Fault):
    cause = causes.VANISHED_WEIGHTS


class AlphaTwice(Fault):
    cause = causes.ALPHA_TWICE

    def update(self, a: float, votes: Sequence[int]) -> float:
        return super().update(self.convention.scale * a * a, votes)


class ReweightedByEnsemble(Fault):
    cause = causes.ENSEMBLE_UPDATE
    variants = (-1, 0, +1)  # the sign of a zero vote

    def start(self) -> None:
        self.sums = [0.0] * len(self.labels)

    def update(self, a: float, votes: Sequence[int]) -> float:
        self.sums = [f + a * h for f, h in zip(self.sums, votes, strict=True)]
        signs = [
            self.variant if abs(f) < 1e-12 else math.copysign(1, f) for f in self.sums
        ]
        return self.reweigh(a, [y * g for y, g in zip(self.labels, signs, strict=True)])


class HalfStep(Fault):
    cause = causes.HALF_STEP

    def update(self, a: float, votes: Sequence[int]) -> float:
        return super().update(a / 2, votes)


class DoubleStep(Fault):
    cause = causes.DOUBLE_STEP

    def update(self, a: float, votes: Sequence[int]) -> float:
        return super().update(2 * a, votes)


class ReversedUpdate(Fault):
    cause = causes.REVERSED_UPDATE

    def update(self, a: float, votes: Sequence[int]) -> float:
        return super().update(-a, votes)


class ClampedError(Fault):
    cause = causes.CLAMPED_ERROR
    variants = (0, 1)  # whether the recorded error is the clamped one

    def error(self, votes: Sequence[int]) -> float:
        return max(super().error(votes), self.variant / (2 * len(votes)))

    def alpha(self, e: float) -> float:
        return super().alpha(max(e, 1 / (2 * len(self.labels))))


class LargeEpsilon(Fault):
    cause = causes.LARGE_EPSILON
    # The epsilon is 10 ** -abs(variant). If the variant is negative, 1 - e has it too.
    variants = (6, -6, 5, -5, 4, -4, 3, -3)

    def alpha(self, e: float) -> float:
        epsilon = 10.0 ** -abs(self.variant)
        right = 1 - e + (epsilon if self.variant < 0 else 0)
        return super().alpha((e + epsilon) / (right + e + epsilon))


class AlphaFromEdge(Fault):
    cause = causes.WRONG_RATIO

    def alpha(self, e: float) -> float:
        return self.rate * math.log((1 + e) / (1 - e)) / 2


class BaseTen(Fault):
    cause = causes.BASE_TEN

    def alpha(self, e: float) -> float:
        return super().alpha(e) / math.log(10)


class BaseTwo(Fault):
    cause = causes.BASE_TWO

    def alpha(self, e: float) -> float:
        return super().alpha(e) / math.log(2)


class NoUpdate(Fault):
    cause = causes.NO_UPDATE

    def update(self, a: float, votes: Sequence[int]) -> float:
        return super().update(0, votes)


class UnweightedError(Fault):
    cause = causes.UNWEIGHTED_ERROR

    def error(self, votes: Sequence[int]) -> float:
        return weighted_error([1 / len(votes)] * len(votes), self.labels, votes)


class SampleWeightsIgnored(Fault):
    cause = causes.SAMPLE_WEIGHTS_IGNORED

    def start(self) -> None:
        self.weights = [1 / len(self.labels)] * len(self.labels)


class TwoClassAlpha(Fault):
    cause = causes.TWO_CLASS_ALPHA

    def alpha(self, e: float) -> float:
        return (
            super().alpha(e) - self.rate * math.log(self.convention.n_classes - 1) / 2
        )


class ZeroOneLabels(Fault):
    cause = causes.ZERO_ONE_LABELS
    # The error compares votes of 0/1 (0), -1/+1 (1) or signs (2), or is right (3).
    variants = (0, 1, 2, 3)

    def error(self, votes: Sequence[int]) -> float:
        if list(self.record.classes) != [0, 1]:
            raise ValueError("these labels are not 0 and 1")
        if self.variant == 1:  # no vote equals 0
            votes = [h if y > 0 else 1 for y, h in zip(self.labels, votes, strict=True)]
        if self.variant == 2:  # 0 times a vote is never negative
            votes = [h if y > 0 else y for y, h in zip(self.labels, votes, strict=True)]
        return super().error(votes)

    def update(self, a: float, votes: Sequence[int]) -> float:
        raw_votes = votes if self.variant else [max(h, 0) for h in votes]
        rows = zip(self.labels, raw_votes, strict=True)
        return self.reweigh(a, [max(y, 0) * h for y, h in rows])
