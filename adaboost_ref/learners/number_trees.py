"""Grows regression trees, with the cut of least squared error at each branch.

With the targets measured from their mean, a cut lowers the squared error by
W S^2 / (W_left W_right), where S is the sum of weight times target on its left.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import mul
from typing import NamedTuple

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.matrix import Indicator
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.learners.trees import Branch, as_tree, joined

Orders = Mapping[int, Sequence[int]]  # for each numeric feature, some rows by value


class _Cut(NamedTuple):
    gain: float
    feature: int
    below: float
    above: float


class NumberTrees:
    def __init__(self, data: TrainingSet[float], max_depth: int) -> None:
        self._features, self._targets = data.matrix.features, data.labels
        self._max_depth = max_depth
        self._rows = list(range(len(data.labels)))
        self._orders = {
            j: sorted(self._rows, key=values.__getitem__)
            for j, values in enumerate(self._features)
            if not isinstance(values, Indicator)
        }

    def grow(self, weights: Sequence[float]) -> Branch[float]:
        """The weights are shares of a resample. A leaf holds its mean target."""
        targets, pulls = self._targets, [0.0] * len(weights)  # weight times target

        def node(rows: list[int], orders: Orders, levels: int) -> Branch[float] | float:
            # From one of the targets, so that equal targets give just that number.
            origin, own = targets[rows[0]], [weights[i] for i in rows]
            offsets, whole = [targets[i] - origin for i in rows], sum(own)
            mean = origin + math.fsum(map(mul, own, offsets)) / whole
            if not (levels and any(offsets)):
                return mean

            unit, inside = max(map(abs, offsets)), set(rows)
            for i in rows:
                pulls[i] = weights[i] * ((targets[i] - mean) / unit)
            orders = {j: [*filter(inside.__contains__, o)] for j, o in orders.items()}
            cut = self._best_cut(rows, orders, weights, pulls, whole)
            if not cut:
                return mean
            values = self._features[cut.feature]
            left = node([i for i in rows if values[i] <= cut.below], orders, levels - 1)
            right = node([i for i in rows if values[i] > cut.below], orders, levels - 1)
            threshold, gain = midpoint(cut.below, cut.above), cut.gain * whole * unit**2
            return joined(cut.feature, threshold, left, right, gain)

        drawn = list(compress(self._rows, weights))
        return as_tree(node(drawn, self._orders, self._max_depth))

    def _best_cut(
        self,
        rows: Sequence[int],
        orders: Orders,
        weights: Sequence[float],
        pulls: Sequence[float],
        whole: float,
    ) -> _Cut | None:
        """A tie goes to the lowest feature, and then to the lowest threshold."""
        best: tuple[float, int, float, float] | None = None
        to_beat, slack = -1.0, 1 + noise(1.0, len(rows))
        by_category: dict[int, Mapping[int, list[float]]] = {}
        for j, values in enumerate(self._features):
            if isinstance(values, Indicator):
                if id(values.codes) not in by_category:
                    by_category[id(values.codes)] = _sums(values, rows, weights, pulls)
                sums = by_category[id(values.codes)]
                if values.code in sums and len(sums) > 1:
                    left, pull = sums[values.code]
                    if (gain := pull * pull / (left * (whole - left))) > to_beat:
                        best, to_beat = (gain, j, 0.0, 1.0), gain * slack
                continue
            last = orders[j][0]
            left, pull = weights[last], pulls[last]
            for i in orders[j][1:]:
                gain = pull * pull / (left * (whole - left))
                if gain > to_beat and values[last] < values[i]:
                    best, to_beat = (gain, j, values[last], values[i]), gain * slack
                left += weights[i]
                pull += pulls[i]
                last = i
        return best and _Cut(*best)


def _sums(
    column: Indicator,
    rows: Sequence[int],
    weights: Sequence[float],
    pulls: Sequence[float],
) -> Mapping[int, list[float]]:
    """The weight and the pull of each category, for all the column's indicators."""
    sums: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for i in rows:
        each = sums[column.codes[i]]
        each[0] += weights[i]
        each[1] += pulls[i]
    return sums
