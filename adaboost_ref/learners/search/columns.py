"""Each feature in sorted order, on as few rows as will tell its values apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat
from operator import add, call, itemgetter
from typing import NamedTuple, TypeAlias

from adaboost_ref.learners.matrix import Indicator, Matrix

Picker: TypeAlias = "itemgetter[tuple[int, ...]]"


def picker(rows: Sequence[int]) -> Picker:
    """Takes these rows' weights out of a list that ends in a zero."""
    # Short of two items there would be no tuple, so that zero fills in.
    return itemgetter(*rows) if len(rows) > 1 else itemgetter(-1, -1, *rows)


def picked_sums(pickers: Iterable[Picker], weights: Sequence[float]) -> list[float]:
    return list(map(sum, map(call, pickers, repeat(weights))))


class Column(NamedTuple):
    rows: Sequence[int]
    values: Sequence[float]  # of those rows


class Columns:
    """The sorted features. Besides the data's own rows, they may use sums of rows.

    Features with few values go in groups. Rows that agree on a whole group and on the
    class are summed, so one pass over the weights serves the group. An indicator needs
    two sums for each class: its own category's, and all the other categories'.
    """

    def __init__(self, matrix: Matrix, classes: Sequence[int], n_classes: int) -> None:
        self.classes = list(classes)  # by row, from 0; it grows as sums are added
        self.n_classes = n_classes
        self._merges: list[Picker] = []
        self._categories: list[list[Picker]] = []

        sources = [c.codes if isinstance(c, Indicator) else c for c in matrix.features]
        unsorted = self._merged({id(values): values for values in sources})
        indicators: dict[int, dict[float, Column]] = {}
        self.sorted: list[Column] = []
        for feature, source in zip(matrix.features, map(id, sources), strict=True):
            if not isinstance(feature, Indicator):
                self.sorted.append(_sorted(unsorted[source]))
                continue
            if source not in indicators:
                indicators[source] = self._indicators(unsorted[source])
            self.sorted.append(indicators[source].get(feature.code, Column([], [])))

    def with_sums(self, weights: Sequence[float]) -> list[float]:
        """The weights of the data's rows, then of each sum, and last a zero."""
        extended = [*weights, 0]
        extended[-1:-1] = picked_sums(self._merges, extended)
        for pickers in self._categories:
            own = picked_sums(pickers, extended)
            others = map(add, sums_from_left(own), sums_from_right(own)[1:])
            extended[-1:-1] = [*own, *others]
        return extended

    def _merged(self, sources: dict[int, Sequence[float]]) -> dict[int, Column]:
        every_row = list(range(len(self.classes)))  # shared, to save an int a cell
        columns = {key: Column(every_row, values) for key, values in sources.items()}
        for group in _groups(sources, room=len(every_row) // (8 * self.n_classes)):
            alike = defaultdict(list)
            kinds = zip(self.classes, *(sources[key] for key in group), strict=False)
            for i, kind in zip(every_row, kinds, strict=True):
                alike[kind].append(i)
            self._merges += map(picker, alike.values())
            classes, *group_values = zip(*alike, strict=True)
            rows = self._new_rows(classes)
            for key, values in zip(group, group_values, strict=True):
                columns[key] = Column(rows, values)
        return columns

    def _indicators(self, codes: Column) -> dict[float, Column]:
        members = defaultdict(list)
        for i, code in zip(*codes, strict=True):
            members[code, self.classes[i]].append(i)
        present, k = sorted(set(codes.values)), self.n_classes
        own, others = [], []
        for c in range(k):
            self._categories.append([picker(members[code, c]) for code in present])
            own.append(self._new_rows([c] * len(present)))
            others.append(self._new_rows([c] * len(present)))
        values = [0.0] * k + [1.0] * k
        return {
            code: Column([rows[j] for rows in others + own], values)
            for j, code in enumerate(present if len(present) > 1 else [])
        }

    def _new_rows(self, classes: Sequence[int]) -> list[int]:
        self.classes += classes
        return list(range(len(self.classes) - len(classes), len(self.classes)))


def _sorted(column: Column) -> Column:
    rows, values = column
    if rows[0]:  # sums, whose numbers are not their places in `values`
        order = sorted(range(len(rows)), key=values.__getitem__)
        return Column([rows[j] for j in order], [values[j] for j in order])
    order = sorted(rows, key=values.__getitem__)
    return Column(order, [values[i] for i in order])


def _groups(sources: dict[int, Sequence[float]], room: int) -> list[list[int]]:
    """Groups of features whose values combine in at most `room` ways."""
    groups: list[list[int]] = []
    combinations = room + 1
    for key, values in sources.items():
        if len(set(values[: room + 1])) > room:
            continue  # most continuous features are spared the full count
        distinct = len(set(values))
        if combinations * distinct <= room:
            groups[-1].append(key)
            combinations *= distinct
        elif distinct <= room:
            groups.append([key])
            combinations = distinct
    return groups


def sums_from_left(terms: Iterable[float], start: float = 0) -> list[float]:
    """Item j is the sum of the terms before the j-th."""
    return list(accumulate(terms, initial=start))


def sums_from_right(terms: Sequence[float], start: float = 0) -> list[float]:
    """Item j is the sum of the terms from the j-th on."""
    return sums_from_left(reversed(terms), start)[::-1]
