"""Each column in sorted order, in blocks of rows that can be weighed as a whole."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adaboost_ref.learners.matrix import Indicator, Matrix, picker

# These were found by timing, and change no result.
_COMMON = 1 / 4  # a block with more of the rows is weighed as what the others leave
_LONG_RUN = 1 / 8  # of a block's usual size. So many equal values are a block alone
_BOUND_COST = 3 / 4  # of one class's part in a bound, against trying one split


@dataclass(eq=False)
class Column:
    """One of the user's columns. The indicators of its categories all share it."""

    values: Sequence[float]
    feature: int  # or else, by their codes, the features of its categories:
    categories: dict[float, int] = field(default_factory=dict)
    order: Sequence[int] = ()  # the rows, by value


def columns_in(matrix: Matrix) -> list[Column]:
    columns: dict[int, Column] = {}
    for j, feature in enumerate(matrix.features):
        if isinstance(feature, Indicator):
            column = columns.setdefault(id(feature.codes), Column(feature.codes, j))
            column.categories[feature.code] = j
        else:
            columns[-j - 1] = Column(feature, j)
    every_row = list(range(len(matrix)))  # the columns share its ints
    for column in columns.values():
        column.order = sorted(every_row, key=column.values.__getitem__)
    return list(columns.values())


class Block(NamedTuple):
    column: Column
    slot: int  # where its sums are kept. Slots count through all the columns
    places: slice  # in the column's order
    greatest: float


class Blocks:
    """All that a search can prepare before the weights are known."""

    def __init__(self, matrix: Matrix, n_classes: int) -> None:
        self.columns = columns_in(matrix)
        self.spans: list[Block] = []  # of many values, with a split after each
        self.runs: list[Block] = []  # of one value, with a split after it
        self.categories: list[Block] = []  # each is split from all the other blocks
        self.spare_slots: list[int] = []  # one before each column
        self.common_slots: list[tuple[int, slice]] = []  # each with its whole column
        self.n_slots = 0
        self.additions = len(matrix)  # whose rounding can reach a sum over the slots

        # Smaller blocks have closer bounds, but each bound takes time for each class.
        size = int(math.sqrt(n_classes) * (8 + 0.6 * math.sqrt(len(matrix))))
        by_column = [self._divide(column, size) for column in self.columns]
        by_row = zip(*by_column, strict=True)
        self.slots_by_row = [(*filter(None, slots),) for slots in by_row]
        # On so few rows, it is quicker to try every split than to find the bounds.
        self.few_rows = _BOUND_COST * n_classes * self.n_slots / len(self.columns)

        self.before_spans = picker([block.slot - 1 for block in self.spans])
        self.at_spans = picker([block.slot for block in self.spans])
        self.at_runs = picker([block.slot for block in self.runs])
        self.at_categories = picker([block.slot for block in self.categories])

    def _divide(self, column: Column, size: int) -> list[int]:
        """Add the column's blocks. Return each row's slot, or 0 if that is common."""
        values, n = picker(column.order)(column.values), len(column.order)
        parts = list(_parts(values, 1 if column.categories else size))
        largest = max(parts, key=len)
        self.spare_slots.append(spare := self.n_slots)
        self.n_slots += 1 + len(parts)
        self.additions += len(largest) + len(parts)

        slots = [0] * n
        for slot, part in enumerate(parts, spare + 1):
            block = Block(column, slot, slice(part.start, part.stop), values[part[-1]])
            if values[part.start] < block.greatest:
                self.spans.append(block)
            elif block.greatest in column.categories:
                self.categories.append(block)
            elif part.stop < n and not column.categories:
                self.runs.append(block)

            if part is largest and len(part) > _COMMON * n:
                self.common_slots.append((slot, slice(spare + 1, self.n_slots)))
            else:
                for i in column.order[block.places]:
                    slots[i] = slot
        return slots


def _parts(values: Sequence[float], size: int) -> Iterator[range]:
    """Of sorted values. Each part ends where the value changes."""
    start = 0
    while start < len(values):
        end = bisect_right(values, values[start], start)
        if end - start < _LONG_RUN * size:
            last = values[min(start + size, len(values)) - 1]
            end = bisect_right(values, last, start)
            if end > start + 2 * size:
                end = bisect_left(values, last, start)
        yield range(start, end)
        start = end
