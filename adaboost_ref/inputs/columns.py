"""Takes X apart into columns, each of numbers or of categories."""

import math
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain
from operator import countOf
from typing import NoReturn, TypeGuard

from adaboost_ref.inputs.cells import (
    Category,
    check_apart,
    is_blank,
    is_number,
    odd_cell,
)
from adaboost_ref.inputs.features import (
    check_shape,
    finite_floats,
    is_finite_number,
    table_rows,
)


class _Declared(list[object]):
    """A column of pandas' category type."""


class _Checked(list[float]):
    """A column of finite floats, which needs no more looks at each cell."""


def columns_of(X: object, width: int | None = None) -> Sequence[Sequence[object]]:
    if hasattr(X, "shape") and len(X.shape) == 2:
        check_shape(X.shape[0], X.shape[1], width)
        if hasattr(X, "items") and hasattr(X, "dtypes"):  # one array would blur these
            return [
                _Declared(map(_declared, c)) if c.dtype == "category" else c.tolist()
                for _, c in X.items()
            ]
        is_plain = getattr(X, "dtype", None) == "float64" and not hasattr(X, "mask")
        if is_plain and hasattr(X, "__array__"):
            columns = X.__array__().T.tolist()
            return [_Checked(c) if math.isfinite(sum(c)) else c for c in columns]
    rows = table_rows(X, width)
    flat, width = list(chain.from_iterable(rows)), len(rows[0])
    if _are_floats(flat) and math.isfinite(sum(flat)):
        return [_Checked(flat[j::width]) for j in range(width)]
    return [flat[j::width] for j in range(width)]


def _declared(cell: object) -> object:
    """Truths and numbers stay as they are, to be matched by value."""
    if isinstance(cell, str) or not (is_missing(cell) or is_finite_number(cell)):
        return Category(cell)
    return cell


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
    kinds = set() if isinstance(cells, _Checked) else set(map(type, cells))
    if isinstance(cells, _Declared) or Category in kinds:
        return True
    if not any(issubclass(kind, str) for kind in kinds):
        return False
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
    """The numbers that are there and, if there are holes, 1 or 0 for each cell."""
    if isinstance(cells, _Checked):
        return cells, []
    present, holes = list(cells), []
    if (numbers := finite_floats(present)) is None:
        holes = [int(is_missing(cell)) for cell in cells]
        present = [cell for cell, hole in zip(cells, holes, strict=True) if not hole]
        numbers = finite_floats(present)
    if numbers is None:
        odd = next(cell for cell in present if not is_finite_number(cell))
        _refuse(cells, odd, j, "not a finite number")
    if numbers != present:
        check_apart(present, numbers, f"column {j} of X")
    return numbers, holes


def _are_floats(cells: Sequence[object]) -> TypeGuard[list[float]]:
    return type(cells[0]) is float and countOf(map(type, cells), float) == len(cells)


def _refuse(cells: Sequence[object], cell: object, j: int, problem: str) -> NoReturn:
    i = next(i for i, other in enumerate(cells) if other is cell)
    raise ValueError(f"X[{i}][{j}] is {reprlib.repr(cell)}, {problem}")
