"""How a file writes its numbers, and a column of them read that way."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from adaboost_ref.files.table import Doubt, Table
from adaboost_ref.inputs.cells import (
    GROUPED,
    NOT_A_NUMBER,
    NUMBER,
    TOO_CLOSE,
    is_number,
    merging,
    plain_minus,
)
from adaboost_ref.inputs.layout import Notation

MARKS = ".", ","
_USUAL_HOLES = {"", "?", "NA", "NaN", "nan"}  # any other is read the slow way
_SAFE_LENGTH = 15  # a float tells apart any two numbers of so many digits


def notation_of(table: Table, columns: Sequence[int], is_wary: bool = True) -> Notation:
    """The first number that fits just one mark shows it: 1.5 does, but 1.200 does not.

    Failing that, the mark is the one that goes with the separator, or it is in doubt.
    If `is_wary`, semicolons are reason enough to doubt a point.
    """
    shown = (fits[0] for fits in _readings(table, columns) if len(fits) == 1)
    if mark := next(shown, None):
        may_be_two_cells = mark == "," and table.width == 1 and not table.header
        return Notation(None if may_be_two_cells else mark)
    dotted = [table.columns[j] for j in columns if any(_marked(table.columns[j], "."))]
    if not dotted:
        has_commas = table.separator == ";" and any(_readings(table, columns))
        return Notation("," if has_commas else None)
    is_beside_whole = any(cell.isdecimal() for cells in dotted for cell in cells)
    is_unusual = is_wary and table.separator == ";"
    may_be_thousands = is_unusual or (is_beside_whole and table.separator != ",")
    return Notation(None if may_be_thousands else ".")


def rules_out(table: Table, columns: Sequence[int], mark: str) -> bool:
    """Whether there are numbers with a mark, and none can have this decimal mark."""
    may_fit = any(mark in fits for fits in _readings(table, columns))
    return not may_fit and any(_readings(table, columns))


def _readings(table: Table, columns: Sequence[int]) -> Iterator[list[str]]:
    """For each number that holds a point or a comma, the decimal marks that fit it."""
    for j in columns:
        for mark in MARKS:
            yield from map(_fitting_marks, _marked(table.columns[j], mark))


def _marked(cells: Sequence[str], mark: str) -> Iterator[str]:
    if mark in "".join(cells):
        yield from (cell for cell in cells if mark in cell and is_number(cell))


def _fitting_marks(cell: str) -> list[str]:
    return [mark for mark in MARKS if _number(cell, Notation(mark, True)) is not None]


def _number(cell: str, notation: Notation) -> Decimal | Fraction | None:
    text, mark = plain_minus(cell), notation.mark
    if "/" in text:
        return Fraction(text) if is_number(text) else None
    if mark and notation.has_thousands and GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-0-9{mark}]", "", text)
    if not NUMBER.fullmatch(text) or {*text} & {*MARKS} - {mark}:
        return None
    return Decimal(text.replace(",", "."))


def numbers_in(table: Table, j: int, notation: Notation) -> Sequence[float | None]:
    """None stands for a missing value."""
    if quickly := plain_numbers(table.columns[j], notation.mark):
        return quickly
    numbers = exact_numbers(table, j, notation)
    floats = {cell: float(x) for cell, x in numbers.items()}
    if pair := merging(numbers.values(), floats.values()):
        cell = next(cell for cell, x in numbers.items() if x == pair[1])
        raise ValueError(f"{table.place(j, cell)} and {pair[0]} {TOO_CLOSE}")
    return list(map(floats.get, table.columns[j]))


def plain_numbers(cells: Sequence[str], mark: str | None) -> list[float | None] | None:
    """The column, if Python's float() reads it rightly. This is the quick way."""
    joined = "".join(cells).lower()
    if not joined.isascii() or "_" in joined or ("." in joined and mark != "."):
        return None
    if mark == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        numbers = [None if cell in _USUAL_HOLES else float(cell) for cell in cells]
    except ValueError:
        return None
    may_merge = max(map(len, cells)) > _SAFE_LENGTH or "e-" in joined
    if may_merge and len(set(numbers)) < len(set(cells)):
        return None
    return numbers if math.isfinite(sum(filter(None, numbers))) else None


def exact_numbers(
    table: Table, j: int, notation: Notation
) -> dict[str, Decimal | Fraction]:
    """The number that each cell spells, apart from the missing ones."""
    numbers = {}
    for cell in table.counts(j):
        number = _number(cell, notation)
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
