"""How the user's columns become the features that stumps split.

A column of numbers is one feature, in which a missing value counts as the median. A
column of categories is a 0/1 feature for each category. Either has one more 0/1
feature, for "is missing", if it had holes in training.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from adaboost_ref.inputs.cells import folded, value_of
from adaboost_ref.inputs.columns import (
    Columns,
    as_numbers,
    columns_of,
    distinct,
    holds_categories,
    is_missing,
    text_of,
)
from adaboost_ref.inputs.features import column_names
from adaboost_ref.inputs.layout import Layout
from adaboost_ref.learners.matrix import Indicator, Matrix, Values
from adaboost_ref.learners.protocol import default_names
from adaboost_ref.learners.vocabulary import Fact, Feature, Measure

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
    ignores_case: bool = False

    @cached_property
    def codes(self) -> dict[str | None, int]:
        values = [*self.known, None] if self.has_holes else self.known
        return {value: code for code, value in enumerate(values)}

    def features(self, name: str) -> list[Feature]:
        return [Fact(name, category) for category in self.codes]

    def encode(self, cells: Sequence[object], j: int) -> list[Values]:
        meant = {cell: self.meant_by(cell) for cell in distinct(cells, j)}
        code_of = {cell: self.codes.get(text, _UNSEEN) for cell, text in meant.items()}
        codes = [code_of[cell] for cell in cells]
        return [Indicator(codes, code) for code in self.codes.values()]

    def meant_by(self, cell: object) -> str | None:
        """The known category, or None for a hole, or else the cell's own text."""
        text = text_of(cell)
        if is_missing(cell) and not (isinstance(cell, str) and text in self.codes):
            return None
        if text in self.codes:
            return text
        # pandas keeps the spaces that a file had, and makes True of TRUE and 7 of 007.
        key = self._key(text) if isinstance(cell, str) else cell
        first, *others = self._spellings.get(key, [text])
        if others:
            raise ValueError(f"{cell!r} may be the category {first!r} or {others[0]!r}")
        return first

    def _key(self, text: str) -> str:
        return folded(text) if self.ignores_case else text.strip()

    @cached_property
    def _spellings(self) -> dict[object, list[str]]:
        spellings: dict[object, list[str]] = {}
        for text in self.known:
            for key in {self._key(text), value_of(self._key(text))}:
                spellings.setdefault(key, []).append(text)
        return spellings


@dataclass(frozen=True)
class Coding:
    columns: Sequence[Numbers | Categories]
    names: Sequence[str] | None
    layout: Layout = field(default_factory=Layout)

    def of_file(self, layout: Layout) -> "Coding":
        """The same coding, which now remembers how its file was read."""
        columns = [
            replace(c, ignores_case=layout.ignores_case)
            if isinstance(c, Categories)
            else c
            for c in self.columns
        ]
        return Coding(columns, self.names, layout)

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
        is_text = not floats and (j in given.declared or holds_categories(cells, j))
        if len(kept) < len(cells):
            (distinct if is_text else as_numbers)(cells, j)
            cells, floats = [cells[i] for i in kept], None
        if is_text:
            found = distinct(cells, j)
            known = {text_of(cell) for cell in found if not is_missing(cell)}
            has_holes = None in map(Categories(list(known)).meant_by, found)
            columns.append(Categories(sorted(known), has_holes))
            features += columns[-1].encode(cells, j)
        else:
            numbers, holes = (floats, []) if floats else as_numbers(cells, j)
            # The lower of two middle values, so that no new threshold appears.
            median = sorted(numbers)[(len(numbers) - 1) // 2] if numbers else 0.0
            columns.append(column := Numbers(median, bool(holes)))
            features += column.filled(numbers, holes, j)
    return Coding(columns, names), Matrix(features)
