"""Each column in sorted order, in blocks of rows that can be weighed as a whole."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse, pairwise
from typing import NamedTuple

from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.sums import (
    Picker,
    add_up,
    addends,
    picked_sums,
    picker,
)

_ROWS_PER_MERGE = 8  # with fewer on average, merging rows costs more than it saves
_LOOP_COST = 3  # of adding a weight in a Python loop, against picking it
_CALL_COST = 8  # of calling a picker, likewise


class Block(NamedTuple):
    feature: int
    slot: int  # where its sums are kept
    slots: range  # those of its whole column
    rows: Sequence[int]  # by value; none are listed if they all have one value
    below: float  # its greatest value
    above: float  # the next block's least, or infinity
    is_category: bool = False  # then its split parts it from all the other blocks


class _Column(NamedTuple):
    """Values to sort. Their weights are in the list of weights, from `first` on."""

    values: Sequence[float]
    classes: Sequence[int]
    first: int = 0


class Blocks:
    """All that a search can prepare before the weights are known.

    Classes count from 0. Each block has a slot, and a spare slot ends each column.
    """

    def __init__(self, matrix: Matrix, classes: Sequence[int], n_classes: int) -> None:
        self.features, self.classes, self.n_classes = (
            matrix.features,
            classes,
            n_classes,
        )
        self.spans: list[Block] = []  # those with splits inside them
        self.edges: list[Block] = []  # those whose only split is at their end
        self.columns: list[range] = []  # the slots of each
        self._pickers: list[list[Picker]] = [[] for _ in range(n_classes)]  # by slot
        # A value that fills much of its column is skipped, and weighed as what is left.
        # For each such column's slots: that value's slot, and its pickers.
        self.skipped: dict[range, tuple[int, list[Picker]]] = {}
        self._n_skipped = 0
        self._merges: list[Picker] = []
        self._greatest: list[list[float]] = []  # each column's values, by block
        self._every_row = list(range(len(classes)))

        # The indicators of one column of categories share its codes, and its slots.
        self._sources: dict[int, Sequence[float]] = {}
        features: dict[int, dict[float | None, int]] = defaultdict(dict)
        for j, values in enumerate(matrix.features):
            if isinstance(values, Indicator):
                self._sources[id(values.codes)] = values.codes
                features[id(values.codes)][values.code] = j
            else:
                self._sources[id(values)] = values
                features[id(values)].setdefault(None, j)

        groups = _groups(self._sources, len(classes) // (_ROWS_PER_MERGE * n_classes))
        merged = {key: each for group in groups for key, each in self._merged(group)}
        for key, values in self._sources.items():
            self._add(merged.get(key, _Column(values, classes)), features[key])

        n, passes = len(classes), len(self._sources) - len(merged) + len(groups)
        calls = len(self._merges) + n_classes * len(self._pickers[0])
        self._picking_cost = n * passes - self._n_skipped + _CALL_COST * calls
        self._cost_of_a_row = _LOOP_COST * (len(self.columns) - self._n_skipped / n)

        # In a list of the weight before each slot, and then of that in each slot:
        spans, n_slots = [block.slot for block in self.spans], len(self._pickers[0])
        self.before_spans = picker(spans)
        self.after_spans = picker([slot + 1 for slot in spans])
        self.beside_edges = picker(
            [b.slot + 1 + (n_slots if b.is_category else 0) for b in self.edges]
        )

    def sums(
        self, weights: Sequence[float], rows: Sequence[int] | None = None
    ) -> list[list[float]]:
        """Each class's weight in each slot. Only `rows`, if given, have any weight.

        A spare slot takes the total back, so that one running sum over all the slots
        starts each column from zero.
        """
        if rows is None or self._picking_cost < len(rows) * self._cost_of_a_row:
            if self._merges:
                weights = [*weights, *picked_sums(self._merges, weights)]
            by_class = [picked_sums(pickers, weights) for pickers in self._pickers]
        else:
            by_class = [[0.0] * len(pickers) for pickers in self._pickers]
            slots_by_row, classes = self._slots_by_row, self.classes
            for i in rows:
                sums, w = by_class[classes[i]], weights[i]
                for slot in slots_by_row[i]:
                    sums[slot] += w
        for sums in by_class:
            total = add_up(sums[: self.columns[0].stop])
            for slots, (slot, _) in self.skipped.items():
                sums[slot] = total - sum(sums[slots.start : slots.stop])
            for slots in self.columns:
                sums[slots.stop] = -total
        return by_class

    @cached_property
    def _slots_by_row(self) -> list[Sequence[int]]:
        slots = map(list, self.columns)  # so that all the rows share each int
        columns = zip(self._sources.values(), self._greatest, slots, strict=True)
        by_column = [[at[bisect_left(tops, x)] for x in xs] for xs, tops, at in columns]
        is_skipped = {slot for slot, _ in self.skipped.values()}.__contains__
        return [[*filterfalse(is_skipped, row)] for row in zip(*by_column, strict=True)]

    def _merged(self, group: Sequence[int]) -> Iterator[tuple[int, _Column]]:
        """Rows that agree on these columns and on the class are summed just once."""
        alike = defaultdict(list)
        kinds = zip(self.classes, *(self._sources[key] for key in group), strict=True)
        for i, kind in enumerate(kinds):
            alike[kind].append(i)
        first = len(self.classes) + len(self._merges)
        self._merges += map(addends, alike.values())
        classes, *columns = zip(*alike, strict=True)
        for key, values in zip(group, columns, strict=True):
            yield key, _Column(values, classes, first)

    def _add(self, column: _Column, features: Mapping[float | None, int]) -> None:
        """`features` has each category's indicator or, under None, the number."""
        values, classes, first = column
        order = sorted(self._every_row[: len(values)], key=values.__getitem__)
        ordered = [*picker(order)(values), math.inf]
        is_plain = None in features and not first
        size = _block_size(len(order), len(self._pickers)) if is_plain else 1
        ends = _ends(ordered, size)
        slots = range(taken := len(self._pickers[0]), taken + len(ends) - 1)

        for slot, (start, end) in zip(slots, pairwise(ends), strict=True):
            rows, below, above = order[start:end], ordered[end - 1], ordered[end]
            members: list[list[int]] = [[] for _ in self._pickers]
            for i in rows:
                members[classes[i]].append(i)
            if first:
                members = [[first + i for i in some] for some in members]
            own = list(map(addends, members))
            is_commonest = ordered[start] == below and 3 * len(rows) > len(order)
            if is_commonest and taken and not first and slots not in self.skipped:
                self.skipped[slots], own = (slot, own), [addends([])] * len(own)
                self._n_skipped += len(rows)
            for pickers, each in zip(self._pickers, own, strict=True):
                pickers.append(each)
            if None not in features:
                if below in features and len(slots) > 1:
                    category = Block(features[below], slot, slots, [], 0.0, 1.0, True)
                    self.edges.append(category)
            elif ordered[start] < below:
                self.spans.append(
                    Block(features[None], slot, slots, rows, below, above)
                )
            elif above < math.inf:
                self.edges.append(Block(features[None], slot, slots, [], below, above))

        for pickers in self._pickers:
            pickers.append(addends([]))
        self.columns.append(slots)
        self._greatest.append([ordered[end - 1] for end in ends[1:]])


def _block_size(n_rows: int, n_classes: int) -> int:
    """Smaller blocks have closer bounds, but each costs a call for each class."""
    return int(math.sqrt(n_classes) * (14 + 0.6 * math.sqrt(n_rows)))


def _ends(values: Sequence[float], size: int) -> list[int]:
    """Blocks end where the value changes. A long run of one value is its own block."""
    n, ends = len(values) - 1, [start := 0]  # the last value is infinity
    while start < n:
        end = bisect_right(values, values[start], start)
        if 4 * (end - start) < size:
            last = values[min(start + size, n) - 1]
            end = bisect_right(values, last, start)
            if end > start + 2 * size:
                end = bisect_left(values, last, start)
        ends.append(start := end)
    return ends


def _groups(columns: Mapping[int, Sequence[float]], room: int) -> list[list[int]]:
    """Groups of two columns or more, whose values combine in at most `room` ways."""
    groups: list[list[int]] = []
    combinations = room + 1
    for key, values in columns.items():
        if len(set(values[: room + 1])) > room:
            continue  # most continuous columns are spared the full count
        distinct = len(set(values))
        if combinations * distinct <= room:
            groups[-1].append(key)
            combinations *= distinct
        elif distinct <= room:
            groups.append([key])
            combinations = distinct
    return [group for group in groups if len(group) > 1]
