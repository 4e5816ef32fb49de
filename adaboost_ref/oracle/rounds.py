"""Compares each recorded round with what its replay expects."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from adaboost_ref.oracle.conventions import Convention
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.replay import Expected
from adaboost_ref.oracle.report import Finding

# In the order in which a round computes them, so that the first is nearest the fault.
KINDS = ("stump", "weights", "error", "alpha", "normalizer")


@dataclass
class Comparison:
    record: Record
    convention: Convention
    tolerance: float
    _product_of_normalizers: float = 1.0

    def run(
        self, replay: Iterable[Expected]
    ) -> Iterator[tuple[Expected, Finding | None]]:
        for step in replay:
            finding = (
                self._stump(step)
                or self._weights(step)
                or self._error(step)
                or self._alpha(step)
                or self._normalizer(step)
            )
            yield step, finding

    def allows_alpha(self, expected: float, got: float) -> bool:
        if math.isinf(expected):  # at e = 0 any positive alpha will do
            return expected * got > 0
        return math.isclose(got, expected, rel_tol=1e-12, abs_tol=self.tolerance)

    def _stump(self, step: Expected) -> Finding | None:
        stump, rows = step.recorded.stump, self.record.data.rows
        if stump is None:
            return None
        if math.isnan(stump.threshold):
            return Finding("stump", "the threshold is NaN", step.number, got=math.nan)
        if step.recorded.votes is None:
            return None
        applied = self.convention.reading.votes(stump, rows)
        if applied == step.votes:
            return None
        i = next(i for i, vote in enumerate(applied) if vote != step.votes[i])
        label_of = self.record.label_of
        return Finding(
            "stump",
            f"votes[{i}] is not what the round's stump gives",
            step.number,
            f"h(x) = {label_of(stump.left)} if x[{stump.feature}] <= {stump.threshold} "
            f"else {label_of(stump.right)}, and x[{stump.feature}] = "
            f"{rows[i][stump.feature]}",
            label_of(applied[i]),
            label_of(step.votes[i]),
        )

    def _weights(self, step: Expected) -> Finding | None:
        if (given := step.recorded.weights) is None:
            return None
        rows = zip(_shares(step.weights), _shares(given), strict=True)
        for i, (expected, got) in enumerate(rows):
            # Rounding in the other weights reaches this one through their sum.
            if not abs(got - expected) <= self.tolerance * (1 + len(given) * expected):
                first = "w = its sample weight / their sum"
                later = "w = the last round's w exp(-alpha y h(x)) / Z"
                message = f"weights[{i}], as a share of all the weights, is wrong"
                equation = first if step.number == 1 else later
                return Finding("weights", message, step.number, equation, expected, got)
        return None

    def _error(self, step: Expected) -> Finding | None:
        got = step.recorded.error
        if got is None or abs(got - step.error) <= self.tolerance:
            return None
        rows = zip(step.weights, self.record.data.labels, step.votes, strict=True)
        terms = [f"{w:.6g}" for w, y, h in rows if h != y]
        shown = terms if len(terms) <= 6 else [*terms[:5], f"... ({len(terms)} rows)"]
        equation = f"e = the weight of the wrong rows = {' + '.join(shown) or 0}"
        return Finding(
            "error", "the error is wrong", step.number, equation, step.error, got
        )

    def _alpha(self, step: Expected) -> Finding | None:
        got, convention = step.recorded.alpha, self.convention
        if self.allows_alpha(step.alpha, got):
            return None
        k, rate, e = convention.n_classes, convention.learning_rate, f"{step.error:.6g}"
        factor = "" if rate == 1 else f"{rate:g} * "
        factor += "1/2 " if convention.scale == 1 else ""
        classes, count = ("", "") if k == 2 else ("(K - 1) ", f"{k - 1} ")
        equation = (
            f"alpha = {factor}ln({classes}(1 - e) / e) = "
            f"{factor}ln({count}(1 - {e}) / {e})"
        )
        by_sign = {math.inf: "any positive alpha", -math.inf: "any negative alpha"}
        expected = by_sign.get(step.alpha, step.alpha)
        return Finding("alpha", "alpha is wrong", step.number, equation, expected, got)

    def _normalizer(self, step: Expected) -> Finding | None:
        got, shift, z = step.recorded.normalizer, self.convention.shift, step.normalizer
        if math.isinf(step.alpha):  # Z then depends on the alpha that the subject chose
            a = abs(step.recorded.alpha) / self.convention.scale
            groups_moved = 1 - shift if step.alpha > 0 else 1 + shift
            z = math.exp(-a * groups_moved) if groups_moved else 1.0
        before = self._product_of_normalizers
        self._product_of_normalizers *= z
        if got is None or (math.isinf(step.alpha) and 0 <= got <= self.tolerance):
            return None
        # The weights may have any total, whether it is kept or left to drift.
        start = sum(self.record.sample_weight)
        totals = (1, start, before, start * before, sum(step.recorded.weights or [1]))
        if any(abs(got - t * z) <= t * self.tolerance * max(1, z) for t in totals):
            return None
        e, a = step.error, step.alpha / self.convention.scale
        equation = f"Z = (1 - e) exp(-a) + e exp(a), with e = {e:.6g} and a = {a:.6g}"
        equation += {0: "", 1: ", times exp(a)", -1: ", times exp(-a)"}[shift]
        return Finding("normalizer", "Z is wrong", step.number, equation, z, got)


def _shares(weights: Sequence[float]) -> list[float]:
    """All NaN if any weight is NaN or negative, or if none is positive."""
    largest = max(weights)  # dividing by it keeps the sum from overflowing
    if not largest > 0 or min(weights) < 0:
        return [math.nan] * len(weights)
    whole = sum([w / largest for w in weights])
    return [w / largest / whole for w in weights]
