"""Each column in sorted order, in blocks of rows that can be weighed as a whole."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.sums import Picker, addends, picker

_ROWS_PER_MERGE = 8  # with fewer on average, merging rows costs more than it saves


class Block(NamedTuple):
    feature: int
    slot: int  # where its sums are kept. Slots count through all the columns
    slots: range  # those of its whole column
    rows: Sequence[int]  # by value; none are listed if they all have one value
    below: float  # its greatest value
    above: float  # the next block's least, or infinity
    is_category: bool = False  # then its split parts it from all the other blocks


class Column(NamedTuple):
    """One of the user's columns. The indicators of its categories all share it."""

    values: Sequence[float]
    features: dict[float | None, int]  # each category's; under None, the number's


class Cells(NamedTuple):
    """A column's values with their classes, on the data's rows or on merged ones."""

    values: Sequence[float]
    classes: Sequence[int]  # from 0
    first: int = 0  # where their weights start. Those of merged rows follow the data's


class Division(NamedTuple):
    """A sorted column. The last three have an item for each slot."""

    slots: range
    blocks: Sequence[Block]  # those that have a split
    greatest: Sequence[float]
    pickers: Sequence[Sequence[Picker]]  # one for each class
    runs: Sequence[int]  # how many rows it has if they all have one value, or else 0


def columns_in(matrix: Matrix) -> list[Column]:
    columns: dict[int, Column] = {}
    for j, feature in enumerate(matrix.features):
        if isinstance(feature, Indicator):
            column = columns.setdefault(id(feature.codes), Column(feature.codes, {}))
            column.features[feature.code] = j
        else:
            columns[-j - 1] = Column(feature, {None: j})
    return list(columns.values())


def groups_in(columns: Sequence[Column], k: int) -> list[list[int]]:
    """Groups of columns whose values combine in so few ways that rows can be merged."""
    room = len(columns[0].values) // (_ROWS_PER_MERGE * k)
    groups: list[list[int]] = []
    combinations = room + 1
    for j, (values, _) in enumerate(columns):
        if len(set(values[: room + 1])) > room:
            continue  # most continuous columns are spared the full count
        distinct = len(set(values))
        if combinations * distinct <= room:
            groups[-1].append(j)
            combinations *= distinct
        elif distinct <= room:
            groups.append([j])
            combinations = distinct
    return [group for group in groups if len(group) > 1]


def merged(
    group: Sequence[Column],
    classes: Sequence[int],
    every_row: Sequence[int],
    first: int,
) -> tuple[list[Picker], list[Cells]]:
    """Rows that agree on the class and on all these columns become one row."""
    alike = defaultdict(list)
    kinds = zip(classes, *(column.values for column in group), strict=True)
    for i, kind in zip(every_row, kinds, strict=True):
        alike[kind].append(i)
    new_classes, *columns = zip(*alike, strict=True)
    pickers = list(map(addends, alike.values()))
    return pickers, [Cells(values, new_classes, first) for values in columns]


def divided(
    column: Column, cells: Cells, every_row: Sequence[int], k: int, slot: int
) -> Division:
    """Its slots start at `slot`."""
    values, classes, first = cells
    order = sorted(every_row[: len(values)], key=values.__getitem__)
    ordered = [*picker(order)(values), math.inf]
    # Smaller blocks have closer bounds, but each costs a call for each class.
    size = int(math.sqrt(k) * (14 + 0.6 * math.sqrt(len(order))))
    number = column.features.get(None)
    spans = list(pairwise(_ends(ordered, 1 if first or number is None else size)))
    slots = range(slot, slot + len(spans))

    blocks, pickers, runs = [], [], []
    for slot, (start, end) in zip(slots, spans, strict=True):
        rows, below, above = order[start:end], ordered[end - 1], ordered[end]
        members: list[list[int]] = [[] for _ in range(k)]
        for i in rows:
            members[classes[i]].append(i)
        if first:
            members = [[first + i for i in some] for some in members]
        pickers.append(list(map(addends, members)))
        runs.append(len(rows) if ordered[start] == below else 0)

        if number is None:
            if below in column.features and len(slots) > 1:
                feature = column.features[below]
                blocks.append(Block(feature, slot, slots, [], 0.0, 1.0, True))
        elif ordered[start] < below:
            blocks.append(Block(number, slot, slots, rows, below, above))
        elif above < math.inf:
            blocks.append(Block(number, slot, slots, [], below, above))
    greatest = [ordered[end - 1] for _, end in spans]
    return Division(slots, blocks, greatest, pickers, runs)


def _ends(values: Sequence[float], size: int) -> Iterator[int]:
    """Blocks end where the value changes. A long run of one value is its own block."""
    n = len(values) - 1  # the last value is infinity
    yield (start := 0)
    while start < n:
        end = bisect_right(values, values[start], start)
        if 4 * (end - start) < size:
            last = values[min(start + size, n) - 1]
            end = bisect_right(values, last, start)
            if end > start + 2 * size:
                end = bisect_left(values, last, start)
        yield (start := end)
