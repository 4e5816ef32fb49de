"""Takes X apart into columns, each of numbers or of categories, with None for holes."""

import math
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence, Set
from itertools import chain
from operator import countOf
from typing import NamedTuple, NoReturn, TypeGuard

from adaboost_ref.inputs.cells import (
    TOO_CLOSE,
    Category,
    is_blank,
    is_number,
    merging,
    odd_cell,
)
from adaboost_ref.inputs.features import (
    check_shape,
    finite_floats,
    is_finite_number,
    table_rows,
)


class Columns(NamedTuple):
    cells: Sequence[Sequence[object]]
    floats: Sequence[list[float]] | None = None  # the same, if they need no more checks
    declared: Set[int] = frozenset()  # those of pandas' category type


def columns_of(X: object, width: int | None = None) -> Columns:
    if hasattr(X, "dtype") and hasattr(X, "shape") and hasattr(X, "__array__"):
        if X.dtype == "float64" and len(X.shape) == 2 and not hasattr(X, "mask"):
            check_shape(X.shape[0], X.shape[1], width)
            columns = X.__array__().T.tolist()  # which spares a look at each cell
            are_finite = math.isfinite(sum(map(sum, columns)))
            return Columns(columns, columns if are_finite else None)
    elif hasattr(X, "dtypes") and hasattr(X, "items") and hasattr(X, "shape"):
        kinds = [str(kind) for kind in X.dtypes] if len(X.shape) == 2 else []
        if kinds and {*kinds} != {"float64"}:  # one array would blur these
            check_shape(X.shape[0], X.shape[1], width)
            columns = [series.tolist() for _, series in X.items()]
            declared = {j for j, kind in enumerate(kinds) if kind == "category"}
            for j in declared:
                columns[j] = list(map(_declared, columns[j]))
            return Columns(columns, None, declared)
    rows = table_rows(X, width)
    flat, width = list(chain.from_iterable(rows)), len(rows[0])
    floats = (
        flat if _are_floats(flat) and math.isfinite(sum(flat)) else finite_floats(flat)
    )
    if floats is None or (floats is not flat and floats != flat):
        return Columns([flat[j::width] for j in range(width)])
    columns = [floats[j::width] for j in range(width)]
    return Columns(columns, columns)


def _declared(cell: object) -> object:
    """Truths and numbers stay as they are, to be matched by value."""
    if isinstance(cell, str) or not (is_missing(cell) or is_finite_number(cell)):
        return Category(cell)
    return cell


def _are_floats(cells: Sequence[object]) -> TypeGuard[list[float]]:
    return type(cells[0]) is float and countOf(map(type, cells), float) == len(cells)


def is_missing(cell: object) -> bool:
    if isinstance(cell, str):
        return is_blank(cell)
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas' NA has no truth value
        return True
    except (ValueError, ArithmeticError):  # nor has an array, which is no cell at all
        return False


def text_of(cell: object) -> str:
    """A hole turns a column's 2 into 2.0, which is the same category."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return unicodedata.normalize("NFC", str(cell))


def distinct(cells: Sequence[object], j: int) -> list[object]:
    """The different cells of a column that is to hold categories."""
    try:
        found = list(dict.fromkeys(cells))
    except TypeError:  # some cell has no hash
        found = list(cells)
    for cell in found:
        is_cell = isinstance(cell, str) or is_missing(cell) or is_finite_number(cell)
        if not (is_cell and isinstance(cell, Hashable)):
            _refuse(cells, cell, j, "not text or a finite number")
    return found


def holds_categories(cells: Sequence[object], j: int) -> bool:
    kinds = set(map(type, cells))
    if Category in kinds or not any(issubclass(kind, str) for kind in kinds):
        return Category in kinds
    present = {text_of(c): c for c in distinct(cells, j) if not is_missing(c)}
    times = Counter(cells)
    if odd := odd_cell({text_of(c): n for c, n in times.items() if not is_missing(c)}):
        advice = "correct it, drop the column, or make each cell a Category"
        _refuse(cells, present[odd.cell], j, f"which {odd.problem}; {advice}")
    if not all(map(is_number, present)):
        return True
    for cell in times:
        if isinstance(cell, str) and not is_blank(cell):
            _refuse(cells, cell, j, "a number as text; pass a float, or a Category")
    return False


def as_numbers(cells: Sequence[object], j: int) -> tuple[list[float], list[int]]:
    """The numbers that are there, and the rows that have none."""
    holes: list[int] = []
    present, numbers = cells, finite_floats(cells)
    if numbers is None:
        holes = [i for i, cell in enumerate(cells) if is_missing(cell)]
        missing = set(holes)
        present = [cell for i, cell in enumerate(cells) if i not in missing]
        numbers = finite_floats(present)
    if numbers is None:
        odd = next(cell for cell in present if not is_finite_number(cell))
        _refuse(cells, odd, j, "not a finite number")
    were_rounded = numbers != list(present)
    if were_rounded and (pair := merging(present, numbers)):
        raise ValueError(f"in column {j} of X, {pair[0]} and {pair[1]} {TOO_CLOSE}")
    return numbers, holes


def _refuse(cells: Sequence[object], cell: object, j: int, problem: str) -> NoReturn:
    i = next(i for i, other in enumerate(cells) if other is cell)
    raise ValueError(f"X[{i}][{j}] is {reprlib.repr(cell)}, {problem}")
