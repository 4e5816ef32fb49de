"""Reads a column of a training file as a feature, as labels or as weights."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction

from adaboost_ref.files import roles
from adaboost_ref.files.numerals import (
    exact_numbers,
    numbers_in,
    plain_numbers,
)
from adaboost_ref.files.roles import LeftOut
from adaboost_ref.files.table import Doubt, Table
from adaboost_ref.files.text import naming
from adaboost_ref.inputs.cells import (
    Category,
    folded,
    is_blank,
    is_number,
    look_alikes,
    odd_cell,
    plain_minus,
    stray_cell,
)
from adaboost_ref.inputs.features import Cell
from adaboost_ref.inputs.labels import (
    FEW_CLASSES,
    Label,
    is_measurement,
    sorted_classes,
)
from adaboost_ref.inputs.layout import Notation

_NO_LABEL = re.compile(r"^[-+]?[\d.]++[)\]]++[,;]?$| # \D|\n")
_PLUS_OR_ZEROS = re.compile(r"^\+|[.,]0*+$")  # 1, +1 and 1.0 are one label


@dataclass(frozen=True)
class Values:
    table: Table
    notation: Notation
    kept: Set[int]  # the columns to take as they stand
    ignores_case: bool

    def feature(self, j: int, is_alone: bool) -> Sequence[Cell] | LeftOut:
        table, is_kept = self.table, j in self.kept
        if not is_kept and roles.is_id(table, j):
            return LeftOut.ID
        if not is_kept and all(map(is_blank, table.columns[j])):
            return LeftOut.EMPTY
        if numbers := self._numbers(j):
            if not (is_kept or is_alone) and roles.may_number_the_rows(table, j):
                problem = f"{table.title(j)} may only number the rows"
                raise roles.column_doubt(table, j, problem)
            return numbers
        counts = table.counts(j)
        if not is_kept and roles.holds_names(table, j, counts):
            return LeftOut.NAMES
        # One letter may well be a code whose case matters.
        meaning = self._words(j, counts, [text for text in counts if len(text) > 1])
        return list(map(meaning.get, table.columns[j]))

    def _numbers(self, j: int) -> Sequence[float | None] | None:
        """None if the column is of words."""
        table = self.table
        if j in table.categories:
            return None
        if quickly := plain_numbers(table.columns[j], self.notation.mark):
            return quickly
        counts = table.counts(j)
        if j in table.numbers or all(map(is_number, counts)):
            return numbers_in(table, j, self.notation)
        if j not in self.kept and (odd := odd_cell(counts)):
            problem = f"{table.place(j, odd.cell)} {odd.problem}"
            raise roles.column_doubt(table, j, problem, may_be_slip=True)
        return None

    def labels(self, j: int, variant: str | None) -> list[Label]:
        table, counts = self.table, self.table.counts(j)
        self._check_filled(j, "label")
        if variant == "r2":
            return list(numbers_in(table, j, self.notation))
        is_declared = j in table.categories or j in self.kept
        if not is_declared and (odd := stray_cell(counts, may_mix=True)):
            problem = f"{table.place(j, odd.cell)} is unlike the other labels"
            raise Doubt(problem, table.option("--keep", j), may_be_slip=True)
        if not is_declared and (cell := next(filter(_NO_LABEL.search, counts), "")):
            problem = "holds more than a label: a bracket, a comment or an open quote"
            raise ValueError(f"{table.place(j, cell)} {problem}")
        numbers = self._numeric_labels(j, is_declared, variant)
        meaning = numbers or self._words(j, counts, counts)
        labels = [meaning[cell] for cell in table.columns[j]]
        with naming(table.title(j)):
            sorted_classes(labels)
        return labels

    def _numeric_labels(
        self, j: int, is_declared: bool, variant: str | None
    ) -> Mapping[str, Label] | None:
        """None unless numbers can stand for them, as they cannot for 7 beside 007."""
        table, counts = self.table, self.table.counts(j)
        if not all(is_number(cell) and "/" not in cell for cell in counts):
            return None
        notation = Notation(".") if is_declared else self.notation
        if is_declared and not plain_numbers(list(counts), "."):
            return None
        meaning = {
            cell: int(x) if x == int(x) else float(x)
            for cell, x in exact_numbers(table, j, notation).items()
        }
        is_measured = is_measurement([meaning[cell] for cell in table.columns[j]])
        has_lone_values = len(counts) > FEW_CLASSES and min(counts.values()) == 1
        if (is_measured or has_lone_values) and not (variant or is_declared):
            problem = f"{table.title(j)} looks like a measurement, and not like classes"
            raise Doubt(problem, "--variant r2", "--variant discrete")
        spellings = {_PLUS_OR_ZEROS.sub("", plain_minus(cell)) for cell in counts}
        n_labels = len(counts if is_declared else spellings)
        return None if is_measured or n_labels > len({*meaning.values()}) else meaning

    def _words(
        self, j: int, counts: Mapping[str, int], compared: Iterable[str]
    ) -> Mapping[str, Category]:
        """Each cell's category. Of several spellings, the commonest stands for all."""
        table = self.table
        if self.ignores_case:
            by_count = sorted(counts, key=counts.__getitem__, reverse=True)
            commonest = {folded(text): text for text in reversed(by_count)}
            return {text: Category(commonest[folded(text)]) for text in counts}
        if j not in self.kept and (twins := look_alikes(compared)):
            problem = f"differs from {twins[0]!r} only in case or spacing"
            options = "--ignore-case", table.option("--keep", j)
            raise Doubt(f"{table.place(j, twins[1])} {problem}", *options)
        return {text: Category(text) for text in counts}

    def weights(self, j: int) -> list[float | Fraction]:
        """Fractions stay exact."""
        self._check_filled(j, "weight")
        numbers = exact_numbers(self.table, j, self.notation)
        for cell, number in numbers.items():
            if number < 0:
                raise ValueError(f"{self.table.place(j, cell)} is a negative weight")
        weights = map(numbers.__getitem__, self.table.columns[j])
        return [w if isinstance(w, Fraction) else float(w) for w in weights]

    def _check_filled(self, j: int, what: str) -> None:
        for cell in filter(is_blank, dict.fromkeys(self.table.columns[j])):
            problem = f"stands for a missing {what}" if cell else "is empty or missing"
            raise ValueError(f"{self.table.place(j, cell)} {problem}")
