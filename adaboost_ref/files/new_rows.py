"""Reads rows to predict as the model's training file was read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from adaboost_ref.files.numerals import notation_of, numbers_in, rules_out
from adaboost_ref.files.roles import naming_column
from adaboost_ref.files.table import Expected, Table, plain
from adaboost_ref.inputs.cells import Category, folded, is_number, value_of
from adaboost_ref.inputs.coding import NO_MEDIAN, Categories, Coding, Numbers
from adaboost_ref.inputs.features import Cell
from adaboost_ref.inputs.labels import Label
from adaboost_ref.inputs.layout import Notation


class NewRows(NamedTuple):
    X: Sequence[Sequence[Cell]]
    y: Sequence[Label | None]  # None where a row has no label
    row_names: Sequence[str] | None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Trained:
    coding: Coding
    classes: Sequence[Label]  # a regression has none

    def expected(self, has_header: bool | None) -> Expected:
        coding, layout = self.coding, self.coding.layout
        known = [c.known for c in coding.columns if isinstance(c, Categories)]
        words = {*map(layout.spelled, self.classes)}.union(*known)
        names = {*map(plain, coding.names or ())}
        return Expected(has_header, coding.n_columns, layout.separator, names, words)

    def new_rows(self, table: Table, decimal: str | None = None) -> NewRows:
        if table.doubt:
            raise table.doubt
        if table.gaps:
            raise ValueError(
                f"line {table.gaps[0]} may be a gap or a row of missing values; delete "
                "it, or write ? in its cells"
            )
        places, label = self._places(table)
        pairs = list(zip(places, self.coding.columns, strict=True))
        numeric = [j for j, c in pairs if j is not None and isinstance(c, Numbers)]
        numeric += [] if label is None or self.classes else [label]
        notation = self._notation(table, numeric, decimal)
        columns = [self._cells(table, j, column, notation) for j, column in pairs]
        y: Sequence[Label | None] = [None] * len(table.line_numbers)
        if label is not None and self.classes:
            truth = {cell: self._class_of(cell) for cell in table.counts(label)}
            y = list(map(truth.get, table.columns[label]))
        elif label is not None and all(map(is_number, table.counts(label))):
            y = numbers_in(table, label, notation)
        row_names = table.row_names or naming_column(table, {*places, label})
        return NewRows(list(zip(*columns, strict=True)), y, row_names)

    def _notation(
        self, table: Table, numeric: Sequence[int], decimal: str | None
    ) -> Notation:
        """The training file's, unless every number here rules it out."""
        layout = self.coding.layout
        if decimal:
            return Notation(decimal, has_thousands=True)
        mark = None if table.numbers else layout.notation.mark  # ARFF has its own
        if mark and not rules_out(table, numeric, mark):
            return layout.notation
        return notation_of(table, numeric, is_wary=layout.separator is not None)

    def _cells(
        self,
        table: Table,
        j: int | None,
        column: Numbers | Categories,
        notation: Notation,
    ) -> Sequence[Cell]:
        if j is None:
            return [0.0] * len(table.line_numbers)
        cells = table.columns[j]
        if isinstance(column, Categories):
            meant = {cell: column.meant_by(cell) for cell in set(cells)}
            known = {c: Category(text) for c, text in meant.items() if text is not None}
            return list(map(known.get, cells))
        numbers = numbers_in(table, j, notation)
        if column.median is None and None in numbers:
            hole = cells[numbers.index(None)]
            raise ValueError(f"{table.place(j, hole)} {NO_MEDIAN}")
        return numbers

    def _class_of(self, cell: str) -> Label:
        """The class that a cell spells, or else the cell."""
        # UCI's test files end each row with a full stop.
        keys = cell, cell.removesuffix("."), self._value(cell)
        return next((self._spelled[key] for key in keys if key in self._spelled), cell)

    def _value(self, text: str) -> object:
        return value_of(folded(text) if self.coding.layout.ignores_case else text)

    @cached_property
    def _spelled(self) -> dict[object, Label]:
        texts = {self.coding.layout.spelled(label): label for label in self.classes}
        return {self._value(text): label for text, label in texts.items()} | {**texts}

    def _places(self, table: Table) -> tuple[Sequence[int | None], int | None]:
        """Of each feature, and of the label: by name if there are names."""
        names, label_name = self.coding.names or [], self.coding.layout.label_name
        if table.is_sparse:
            return self._sparse_places(table), table.width - 1
        numbering = list(map(str, range(table.width)))  # pandas' 0, 1, 2 are no names
        is_numbered = table.header == numbering and not {*names} <= {*numbering}
        if not (names and table.header) or is_numbered or len({*names}) < len(names):
            return self._places_by_order(table)
        unnamed = {f"column {j + 1}": j for j in table.called("")}
        places = [
            unnamed[name] if name in unnamed else table.find(name, by_number=False)
            for name in names
        ]
        return places, next(iter(table.called(label_name) if label_name else []), None)

    def _sparse_places(self, table: Table) -> list[int | None]:
        names = self.coding.names or [f"x{j + 1}" for j in range(self.coding.n_columns)]
        if not all(re.fullmatch("x[0-9]+", name) for name in names):
            raise ValueError("this LIBSVM file's indices are not the model's features")
        if table.called("x0") and "x0" not in names:
            raise ValueError("this file's indices start at 0, but the model's at 1")
        if "x0" in names and not table.called("x0"):
            raise ValueError(
                "the model's indices start at 0, but this file's may start at 1; if "
                "they do not, write 0:0 in a row"
            )
        return [next(iter(table.called(name)), None) for name in names]

    def _places_by_order(self, table: Table) -> tuple[list[int], int | None]:
        """The features alone, or the training file's columns, label or no label."""
        n, others = self.coding.n_columns, self.coding.layout.other_columns
        as_trained = [j for j in range(n + len(others)) if j not in others]
        filled = 1 + max((j for j, c in enumerate(table.columns) if any(c)), default=0)
        problem = f"the rows have {filled} columns, but the model takes {n}"
        for width in range(min(table.width, n + len(others)), filled - 1, -1):
            if width == n:
                return list(range(n)), None
            if width == n + len(others):
                if self._may_be_labels(table, others[0]):
                    return as_trained, others[0]
                problem += f"; column {others[0] + 1} does not hold the model's labels"
            lacks_one = width == n + len(others) - 1
            if lacks_one and not self._may_be_labels(table, width - 1):
                return [j - (j > others[0]) for j in as_trained], None
        raise ValueError(problem)

    def _may_be_labels(self, table: Table, j: int) -> bool:
        """Whether the column is empty, or mostly of labels that the model knows."""
        counts = table.counts(j)
        known = sum(n for c, n in counts.items() if self._class_of(c) in self.classes)
        return not self.classes or not counts or 2 * known > sum(counts.values())
