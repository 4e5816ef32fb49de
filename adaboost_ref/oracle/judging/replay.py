"""The right arithmetic of a round, in steps. Each known fault overrides one of them."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Generic

from adaboost_ref.arithmetic import Real, convert, infinity, total
from adaboost_ref.formulas import next_weights, normalizer, weighted_error
from adaboost_ref.oracle.judging.conventions import Convention
from adaboost_ref.oracle.record import Record, RecordedRound
from adaboost_ref.variants.discrete import AdaBoost
from adaboost_ref.variants.m1 import AdaBoostM1


class Replay(Generic[Real]):
    """Call `begin`, `error`, `alpha` and `update` for each round."""

    def __init__(self, record: Record, convention: Convention, like: Real) -> None:
        self.record, self.convention = record, convention
        self.rate: Real = convert(record.terms.learning_rate, like)
        self.rules = AdaBoostM1() if record.terms.variant == "m1" else AdaBoost()
        self.n_classes = len(record.classes)
        if not convention.counts_absent_classes:
            rows = zip(record.y, record.sample_weight, strict=False)
            self.n_classes = max(2, len({y for y, w in rows if w}))
        self.votes: Sequence[int] = ()
        self.weights: list[Real] = []
        self.adopt(self.first_weights())

    def first_weights(self) -> Sequence[float]:
        given, y = self.record.sample_weight, self.record.y
        if not self.record.terms.class_balanced or not y:
            return given
        size = Counter(y)
        return [w / size[label] for w, label in zip(given, y, strict=True)]

    def adopt(self, weights: Sequence[float]) -> None:
        largest = max(weights)  # dividing by it keeps the sum from overflowing
        shares = {w: convert(w / largest, self.rate) for w in set(weights)}
        self.weights = rescaled([shares[w] for w in weights])

    def begin(self, recorded: RecordedRound) -> None:
        self.votes = self.convention.votes(recorded, self.record.X)
        floor = convert(self.record.terms.weight_floor, self.rate)
        if floor and min(self.weights) < floor:
            rows = zip(self.weights, self.record.sample_weight, strict=True)
            self.weights = rescaled(
                [max(w, floor) if given else w for w, given in rows]
            )

    def error(self) -> Real:
        return weighted_error(self.weights, self.record.y, self.votes)

    def alpha(self, e: Real) -> Real:
        """On the scale of 1/2 ln, and with the learning rate."""
        if not e:
            return infinity(e)
        if 1 - e < convert(1e-6, e):
            rows = zip(self.votes, self.record.y, self.weights, strict=True)
            if not any(h == y and w for h, y, w in rows):
                return -infinity(e)
            if isinstance(e, float):
                raise OverflowError("1 - e has too few digits left")
        return self.rate * self.rules.alpha(e, self.n_classes)

    def update(self, a: Real, e: Real) -> Real:
        """Reweight the rows, and return the normalizer.

        The right rows move as one, and so do the wrong ones. So the formulas are
        called on two rows, of weights 1 - e and e.
        """
        one, labels, votes = convert(1, a), [+1, +1], [+1, -1]
        z = normalizer([1 - e, e], a, labels, votes)
        right, wrong = next_weights([one, one], a, labels, votes, z)
        rows = zip(self.weights, self.votes, self.record.y, strict=True)
        self.weights = [w * (right if h == y else wrong) for w, h, y in rows]
        # Rounding in the sum would otherwise grow, round after round.
        if abs(float(sum(self.weights, -one))) > 1e-14:
            self.weights = rescaled(self.weights)
        return z

    def guard(self) -> None:
        """Give up before a lack of range can cause a false alarm."""
        rows = zip(self.weights, self.record.sample_weight, strict=True)
        if not all(self.weights) and any(given and not w for w, given in rows):
            raise OverflowError("a weight is too small for this arithmetic")


def rescaled(weights: Sequence[Real]) -> list[Real]:
    whole = total(weights, like=weights[0])
    return [w / whole for w in weights]


def trimmed(weights: Sequence[float], kept: float) -> Sequence[float]:
    """As OpenCV's learner sees them: the lightest 1 - `kept` of the total is hidden."""
    ascending = sorted(weights)
    passed = zip(ascending, accumulate(ascending, initial=0.0), strict=False)
    least = next((w for w, before in passed if before >= 1 - kept), math.inf)
    return [w if w >= min(least, ascending[-1]) else 0.0 for w in weights]
