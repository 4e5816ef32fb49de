"""The split of least squared error, for a regression tree.

With the targets measured from their mean, a split lowers the squared error by
W S^2 / (W_left W_right), where S is the sum of weight times target on its left.

Every split is tried. Squared error is a kind of Gini impurity, so blocks could serve
here too, but on a few thousand rows their bounds cost more than they save.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.sums import picker

_Term = tuple[float, float, int]  # a row's weight, that times its residual, and the row


class SquaresSearch:
    def __init__(self, matrix: Matrix) -> None:
        self._features, self._n = matrix.features, len(matrix)
        self._in_order = {
            j: picker(sorted(range(self._n), key=values.__getitem__))
            for j, values in enumerate(self._features)
            if not isinstance(values, Indicator)
        }

    def best(
        self, rows: Sequence[int], weights: Sequence[float], residuals: Sequence[float]
    ) -> tuple[int, float, float] | None:
        """The first best split: its feature, the value below it, and its gain."""
        unit, whole = (
            max(map(abs, residuals)),
            sum(weights),
        )  # so that no square underflows
        terms: list[_Term | None] = [None] * self._n
        error = 0.0
        for i, w, residual in zip(rows, weights, residuals, strict=True):
            terms[i] = w, (term := w * (scaled := residual / unit)), i
            error += term * scaled
        tie = noise(1.0, len(rows)) * error / whole

        best, to_beat, sums = None, -1.0, {}
        for j, values in enumerate(self._features):
            if isinstance(values, Indicator):
                if (key := id(values.codes)) not in sums:
                    sums[key] = _by_category(values.codes, filter(None, terms))
                if values.code in sums[key] and len(sums[key]) > 1:
                    left, s = sums[key][values.code]
                    if (gain := s * s / (left * (whole - left))) > to_beat:
                        best, to_beat = (j, 0.0, gain), gain + tie
                continue
            in_order = filter(None, self._in_order[j](terms))
            left, s, last = next(in_order)
            for w, term, i in in_order:
                gain = s * s / (left * (whole - left))
                if gain > to_beat and values[last] < values[i]:
                    best, to_beat = (j, values[last], gain), gain + tie
                left += w
                s += term
                last = i
        return best and (best[0], best[1], best[2] * whole * unit * unit)


def _by_category(
    codes: Sequence[int], terms: Iterable[_Term]
) -> dict[int, list[float]]:
    """W and S of each category, for all the indicators of one column."""
    sums: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for w, term, i in terms:
        each = sums[codes[i]]
        each[0] += w
        each[1] += term
    return sums
