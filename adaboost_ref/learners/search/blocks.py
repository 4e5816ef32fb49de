"""Each sorted feature in blocks of rows, which can be weighed as a whole."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.search.columns import Columns, Picker, picker

# A feature; the block's first place in its order, and the place after its last; the
# block's slot; and all that feature's slots. Slots count through all the features.
Block: TypeAlias = tuple[int, int, int, int, range]

_SPARE = picker([])


class Blocks:
    """All that a search can prepare before the weights are known."""

    def __init__(self, matrix: Matrix, classes: Sequence[int], n_classes: int) -> None:
        self.columns = Columns(matrix, classes, n_classes)
        self.pickers: list[list[Picker]] = [[] for _ in range(n_classes)]  # by slot
        self.slots_by_feature: list[range] = []
        # The blocks that have a cut, and for each, the first slot that is not wholly
        # left of its first cut, and the first that is wholly right of its last.
        self.with_cuts: list[Block] = []
        self.first_cuts: list[int] = []
        self.last_cuts: list[int] = []
        for feature, (rows, values) in enumerate(self.columns.sorted):
            if values and values[0] < values[-1]:
                self._add(feature, rows, values)
        if not self.with_cuts:  # nothing can be cut, but the classes must be weighed
            self._add(0, range(len(classes)), [0] * len(classes))

    def _add(self, feature: int, rows: Sequence[int], values: Sequence[float]) -> None:
        classes, k = self.columns.classes, self.columns.n_classes
        edges = _edges(values, k)
        slots = range(first := len(self.pickers[0]), first + len(edges) - 1)
        for slot, (start, end) in enumerate(pairwise(edges), first):
            members: list[list[int]] = [[] for _ in range(k)]
            for i in rows[start:end]:
                members[classes[i]].append(i)
            for c, some in enumerate(members):
                self.pickers[c].append(picker(some) if some else _SPARE)
            has_inner_cuts = values[start] < values[end - 1]
            if has_inner_cuts or end < len(rows):
                self.with_cuts.append((feature, start, end, slot, slots))
                self.first_cuts.append(slot if has_inner_cuts else slot + 1)
                self.last_cuts.append(slot + 1)
        self.slots_by_feature.append(slots)
        for pickers in self.pickers:
            pickers.append(_SPARE)  # a spare slot ends each feature


def _edges(values: Sequence[float], n_classes: int) -> list[int]:
    """Blocks end where the value changes. A long run of one value is its own block."""
    # Smaller blocks have truer floors, but each costs a call for each class.
    size = min(
        int(math.sqrt(n_classes) * (12 + math.sqrt(len(values)) / 2)), len(values)
    )
    edges = [start := 0]
    while start < len(values):
        end = bisect_right(values, values[start], start)
        if 4 * (end - start) < size:
            last = values[min(start + size, len(values)) - 1]
            end = bisect_right(values, last, start)
            if end > start + 2 * size:
                end = bisect_left(values, last, start)
        edges.append(start := end)
    return edges
