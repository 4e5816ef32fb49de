"""Finds each class's weight in each block, which is most of the work of a round."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, filterfalse

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.search.blocks import (
    Cells,
    Division,
    columns_in,
    divided,
    groups_in,
    merged,
)
from adaboost_ref.learners.search.sums import (
    Picker,
    add_up,
    addends,
    picked_sums,
    picker,
)

_COMMON = 1 / 3  # a value in more of the rows than this is weighed as what is left over
_LOOP_COST = 3  # of adding a weight in a Python loop, against picking it
_CALL_COST = 8  # of calling a picker, likewise


class Blocks:
    """All that a search can prepare before the weights are known."""

    def __init__(self, matrix: Matrix, classes: Sequence[int], k: int) -> None:
        self.features, self.classes, n = matrix.features, classes, len(classes)
        self._columns = columns = columns_in(matrix)
        cells = [Cells(column.values, classes) for column in columns]
        every_row = list(range(n))  # the columns share its ints
        self._merges: list[Picker] = []
        for group in (groups := groups_in(columns, k)):
            first = n + len(self._merges)
            pickers, each = merged(
                [columns[j] for j in group], classes, every_row, first
            )
            self._merges += pickers
            for j, on_merged_rows in zip(group, each, strict=True):
                cells[j] = on_merged_rows

        # For each column that has a common value: that value's slot, and its pickers.
        self.skipped: dict[range, tuple[int, Sequence[Picker]]] = {}
        self._divisions: list[Division] = []
        by_slot: list[Sequence[Picker]] = []
        nothing, n_skipped = [addends([])] * k, 0
        for column, own in zip(columns, cells, strict=True):
            division = divided(column, own, every_row, k, slot=len(by_slot))
            by_slot += [*division.pickers, nothing]  # a spare slot ends each column
            run = max(division.runs)  # which is never long on merged rows
            if run > _COMMON * n and self._divisions:  # the first gives the totals
                slot = division.slots[division.runs.index(run)]
                self.skipped[division.slots] = slot, by_slot[slot]
                by_slot[slot], n_skipped = nothing, n_skipped + run
            self._divisions.append(division)
        self._pickers, self._k = list(chain.from_iterable(by_slot)), k

        passes = len(groups) + sum(not each.first for each in cells)
        calls = len(self._merges) + k * len(by_slot)
        self._cost_of_picking = n * passes - n_skipped + _CALL_COST * calls
        self._cost_of_a_row = _LOOP_COST * (len(columns) - n_skipped / n)

        blocks = [block for each in self._divisions for block in each.blocks]
        self.spans = [block for block in blocks if block.rows]  # with splits inside
        self.edges = [block for block in blocks if not block.rows]  # with just one
        # These pick from the weight before each slot, followed by that in each slot.
        self.before_spans = picker([block.slot for block in self.spans])
        self.after_spans = picker([block.slot + 1 for block in self.spans])
        self.beside_edges = picker(
            [b.slot + 1 + len(by_slot) * b.is_category for b in self.edges]
        )

    def sums(
        self, weights: Sequence[float], rows: Sequence[int] | None = None
    ) -> list[list[float]]:
        """Each class's weight in each slot. Only `rows`, if given, have any weight.

        A spare slot takes the total back, so that one running sum over all the slots
        starts each column from zero.
        """
        if rows is None or self._cost_of_picking < len(rows) * self._cost_of_a_row:
            by_class = self._picked(weights)
        else:
            by_class = self._row_by_row(weights, rows)
        spares = [each.slots.stop for each in self._divisions]
        for sums in by_class:
            total = add_up(sums[: spares[0]])
            for slots, (slot, _) in self.skipped.items():
                sums[slot] = total - sum(sums[slots.start : slots.stop])
            for slot in spares:
                sums[slot] = -total
        return by_class

    def _picked(self, weights: Sequence[float]) -> list[list[float]]:
        if self._merges:
            weights = [*weights, *picked_sums(self._merges, weights)]
        sums = picked_sums(self._pickers, weights)
        return [sums[c :: self._k] for c in range(self._k)]

    def _row_by_row(
        self, weights: Sequence[float], rows: Sequence[int]
    ) -> list[list[float]]:
        by_class = [[0.0] * (len(self._pickers) // self._k) for _ in range(self._k)]
        slots_by_row, classes = self._slots_by_row, self.classes
        for i in rows:
            sums, w = by_class[classes[i]], weights[i]
            for slot in slots_by_row[i]:
                sums[slot] += w
        return by_class

    @cached_property
    def _slots_by_row(self) -> list[Sequence[int]]:
        by_column = []
        for column, division in zip(self._columns, self._divisions, strict=True):
            slots, tops = list(division.slots), division.greatest  # rows share each int
            by_column.append([slots[bisect_left(tops, x)] for x in column.values])
        is_skipped = {slot for slot, _ in self.skipped.values()}.__contains__
        return [[*filterfalse(is_skipped, row)] for row in zip(*by_column, strict=True)]
