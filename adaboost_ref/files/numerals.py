"""How a file writes its numbers, and a column of them read that way."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from adaboost_ref.files.table import Doubt, Table
from adaboost_ref.inputs.cells import (
    GROUPED,
    NOT_A_NUMBER,
    NUMBER,
    TOO_CLOSE,
    is_blank,
    is_number,
    merging,
    plain_minus,
)

MARKS = ".", ","
_SAFE_LENGTH = 15  # a float tells apart any two numbers of so many digits


class Notation(NamedTuple):
    mark: str | None = None  # the decimal mark, if the file shows one
    has_thousands: bool = False  # marks between thousands are read only on request

    def number(self, cell: str) -> Decimal | Fraction | None:
        text = plain_minus(cell)
        if "/" in text:
            return Fraction(text) if is_number(text) else None
        if self.mark and self.has_thousands and GROUPED[self.mark].fullmatch(text):
            text = re.sub(rf"[^-0-9{self.mark}]", "", text)
        if not NUMBER.fullmatch(text) or {*text} & {*MARKS} - {self.mark}:
            return None
        return Decimal(text.replace(",", "."))


def _fitting_marks(cell: str) -> list[str]:
    return [mark for mark in MARKS if Notation(mark, True).number(cell) is not None]


def notation_of(
    table: Table, columns: Sequence[int], known: Notation | None
) -> Notation:
    """One decimal mark for all these columns, or none if it is in doubt.

    `known` is the training file's. It is None for a model that does not remember one.
    """

    def marked(mark: str) -> Iterator[tuple[int, str]]:
        for j in columns:
            cells = table.columns[j]
            if mark in "".join(cells):
                yield from ((j, c) for c in cells if mark in c and is_number(c))

    def readings() -> Iterator[list[str]]:
        """1.5 fits one mark, but 1.200 fits both."""
        return (_fitting_marks(cell) for mark in MARKS for _, cell in marked(mark))

    sure = next((marks[0] for marks in readings() if len(marks) == 1), None)
    if sure == "," and table.width == 1 and not table.header:
        sure = None  # 1,5 may be two cells
    if known and known.mark:  # which gives way only if every number rules it out
        gives_way = sure and all(known.mark not in marks for marks in readings())
        return Notation(sure) if gives_way else known
    if sure:
        return Notation(sure)
    dotted = {j for j, _ in marked(".")}
    if not dotted:
        # Semicolons are the separator of those who write decimal commas.
        return Notation("," if table.separator == ";" and any(marked(",")) else None)
    is_beside_whole = any(c.isdecimal() for j in dotted for c in table.columns[j])
    is_unusual = table.separator == ";" and known is not None  # for a decimal point
    may_be_thousands = table.separator != "," and (is_beside_whole or is_unusual)
    return Notation(None if may_be_thousands else ".")


def numbers_in(table: Table, j: int, notation: Notation) -> Sequence[float | None]:
    """None stands for a missing value."""
    if quickly := plain_numbers(table, j, notation):
        return quickly
    numbers = exact_numbers(table, j, notation)
    floats = {cell: float(x) for cell, x in numbers.items()}
    if pair := merging(numbers.values(), floats.values()):
        cell = next(cell for cell, x in numbers.items() if x == pair[1])
        raise ValueError(f"{table.place(j, cell)} and {pair[0]} {TOO_CLOSE}")
    return list(map(floats.get, table.columns[j]))


def plain_numbers(
    table: Table, j: int, notation: Notation
) -> Sequence[float | None] | None:
    """The column, if Python's float() reads it rightly. This is the quick way."""
    if numbers := _floats(table.columns[j], notation.mark):
        return numbers
    present = [cell for cell in set(table.columns[j]) if not is_blank(cell)]
    if numbers := _floats(present, notation.mark):
        return list(map(dict(zip(present, numbers, strict=True)).get, table.columns[j]))
    return None


def _floats(cells: Sequence[str], mark: str | None) -> list[float] | None:
    joined = "".join(cells)
    is_plain = joined and joined.isascii() and "_" not in joined
    if not is_plain or ("." in joined and mark != "."):
        return None
    if mark == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        numbers = list(map(float, cells))
    except ValueError:
        return None
    may_merge = max(map(len, cells)) > _SAFE_LENGTH or "e-" in joined or "E-" in joined
    different = len(set(numbers)) if may_merge else len(cells)
    if different < len(cells) and different < len(set(cells)):
        return None
    return numbers if math.isfinite(sum(numbers)) else None


def exact_numbers(
    table: Table, j: int, notation: Notation
) -> dict[str, Decimal | Fraction]:
    """The number that each cell spells, apart from the missing ones."""
    numbers = {}
    for cell in table.counts(j):
        number = notation.number(cell)
        if number is None:
            raise _misfit(table.place(j, cell), _fitting_marks(cell), notation)
        if not math.isfinite(number):
            raise ValueError(f"{table.place(j, cell)} is too large a number")
        numbers[cell] = number
    return numbers


def _misfit(place: str, marks: Sequence[str], notation: Notation) -> ValueError:
    if not marks:
        return ValueError(f"{place} {NOT_A_NUMBER}")
    problem = "may have thousands or a decimal"
    if notation.mark and notation.mark not in marks:
        problem = f"does not fit the decimal mark {notation.mark!r}"
    likeliest_first = sorted(marks, key=lambda mark: mark != notation.mark)
    return Doubt(f"{place} {problem}", *(f"--decimal {m}" for m in likeliest_first))
