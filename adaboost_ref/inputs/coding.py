"""How the user's columns become the features that stumps split.

A column of numbers is one feature, in which a missing value counts as the median. A
column of categories is a 0/1 feature for each category. Either has one more 0/1
feature, for "is missing", if it had holes in training.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from adaboost_ref.inputs.columns import (
    Columns,
    as_categories,
    as_numbers,
    columns_of,
    holds_categories,
)
from adaboost_ref.inputs.features import column_names
from adaboost_ref.learners.matrix import Indicator, Matrix, Values
from adaboost_ref.learners.vocabulary import Fact, Feature, Measure, default_names

NO_MEDIAN = "is missing, and this model is too old to hold a median; fit it again"
_UNSEEN = -1  # the code of no indicator


@dataclass(frozen=True)
class Numbers:
    median: float | None  # a model saved in version 1 has none
    has_holes: bool = False

    def features(self, name: str) -> list[Feature]:
        if self.has_holes:
            return [Measure(name, self.median), Fact(name, None)]
        return [Measure(name)]

    def encode(self, cells: Sequence[object], j: int) -> list[Values]:
        return self.filled(*as_numbers(cells, j), j)

    def filled(
        self, numbers: list[float], holes: Sequence[int], j: int
    ) -> list[Values]:
        if not holes and not self.has_holes:
            return [numbers]
        if self.median is None:
            raise ValueError(f"X[{holes[0]}][{j}] {NO_MEDIAN}")
        is_hole = [0] * (len(numbers) + len(holes))
        for i in holes:
            is_hole[i] = 1
        present = iter(numbers)
        column = [self.median if hole else next(present) for hole in is_hole]
        return [column, Indicator(is_hole, 1)] if self.has_holes else [column]


@dataclass(frozen=True)
class Categories:
    known: Sequence[str]
    has_holes: bool = False

    @cached_property
    def codes(self) -> dict[str | None, int]:
        values = [*self.known, None] if self.has_holes else self.known
        return {value: code for code, value in enumerate(values)}

    def features(self, name: str) -> list[Feature]:
        return [Fact(name, category) for category in self.codes]

    def encode(self, cells: Sequence[object], j: int) -> list[Values]:
        code_of = self.codes.get
        codes = [code_of(text, _UNSEEN) for text in as_categories(cells, j)]
        return [Indicator(codes, code) for code in self.codes.values()]


@dataclass(frozen=True)
class Coding:
    columns: Sequence[Numbers | Categories]
    names: Sequence[str] | None

    @property
    def n_columns(self) -> int:
        return len(self.columns)

    @property
    def n_features(self) -> int:
        return len(self._origins)

    def column_names(self) -> Sequence[str]:
        return default_names(self.n_columns) if self.names is None else self.names

    def features(self) -> list[Feature]:
        named = zip(self.columns, self.column_names(), strict=True)
        return [feature for column, name in named for feature in column.features(name)]

    def column_of(self, feature: int) -> int:
        """The user's column from which a feature is made."""
        return self._origins[feature]

    @cached_property
    def _origins(self) -> Sequence[int]:
        return [j for j, column in enumerate(self.columns) for _ in column.features("")]

    def encode(self, X: object) -> Matrix:
        """If both the fit and X name their columns, X's are picked out by name."""
        names = column_names(X)
        if self.names is None or names is None or names == list(self.names):
            given, places = columns_of(X, self.n_columns), list(range(self.n_columns))
        else:
            given, places = columns_of(X), _places(self.names, names)
        if given.floats and self.is_plain:
            return Matrix([given.floats[j] for j in places])
        pairs = zip(self.columns, places, strict=True)
        return Matrix([f for each, j in pairs for f in each.encode(given.cells[j], j)])

    @cached_property
    def is_plain(self) -> bool:
        """Whether each column is just one feature, of its own numbers."""
        return all(isinstance(c, Numbers) and not c.has_holes for c in self.columns)


def _places(fitted: Sequence[str], names: Sequence[str]) -> list[int]:
    for name in fitted:
        if name not in names:
            raise ValueError(f"X has no column {name!r}, which the model was fitted on")
        if names.count(name) > 1 or fitted.count(name) > 1:
            raise ValueError(f"more than one column is called {name!r}")
    return [names.index(name) for name in fitted]


def learn_coding(
    given: Columns, names: Sequence[str] | None, kept: Sequence[int]
) -> tuple[Coding, Matrix]:
    """Learned from the kept rows alone, which it returns coded. All are checked."""
    columns: list[Numbers | Categories] = []
    features: list[Values] = []
    for j, cells in enumerate(given.cells):
        floats = given.floats[j] if given.floats else None
        is_text = not floats and holds_categories(cells, j)
        if len(kept) < len(cells):
            (as_categories if is_text else as_numbers)(cells, j)
            cells, floats = [cells[i] for i in kept], None
        if is_text:
            found = set(as_categories(list(set(cells)), j))
            columns.append(Categories(sorted(filter(None, found)), None in found))
            features += columns[-1].encode(cells, j)
        else:
            numbers, holes = (floats, []) if floats else as_numbers(cells, j)
            # The lower of two middle values, so that no new threshold appears.
            median = sorted(numbers)[(len(numbers) - 1) // 2] if numbers else 0.0
            columns.append(column := Numbers(median, bool(holes)))
            features += column.filled(numbers, holes, j)
    return Coding(columns, names), Matrix(features)
