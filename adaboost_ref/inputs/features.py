"""Turns any table into rows of one width, without importing NumPy or pandas."""

import math
import reprlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from adaboost_ref.limits import MAX_CELLS
from adaboost_ref.stumps import Row


class _HasArray(Protocol):
    def to_numpy(self) -> object: ...


# What X may be: rows of cells, as lists and NumPy arrays are, or a pandas frame.
Rows = Iterable[Iterable[object]] | _HasArray
Cell = float | str | None  # a number, a category or a missing value
C = TypeVar("C", bound=Cell, covariant=True)


@dataclass(frozen=True)
class Frame(Generic[C]):
    """Rows with named columns, as a pandas frame has."""

    columns: Sequence[str]
    rows: Sequence[Sequence[C]]

    def __iter__(self) -> Iterator[Sequence[C]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, i: int) -> Sequence[C]:
        return self.rows[i]


def as_list(values: object, name: str) -> list[object]:
    """A list, an array, a series or a frame, as a list."""
    if isinstance(values, list):
        return values
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    not_a_list = (str, bytes, bytearray, Mapping, Set)
    if isinstance(values, not_a_list) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {reprlib.repr(values)}")
    return list(values)


def column_names(X: object) -> list[str] | None:
    return [str(name) for name in X.columns] if hasattr(X, "columns") else None


def table_rows(X: object, width: int | None = None) -> Sequence[Sequence[object]]:
    """Rows of one width, whatever is in them."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix; pass X.toarray()")
    rows = [
        row if isinstance(row, (list, tuple)) else as_list(row, f"row X[{i}]")
        for i, row in enumerate(as_list(X, "X"))
    ]
    check_shape(len(rows), len(rows[0]) if rows else 0, width)
    if len(set(map(len, rows))) > 1:
        i, row = next(pair for pair in enumerate(rows) if len(pair[1]) != len(rows[0]))
        raise ValueError(f"X[{i}] has {len(row)} values, but X[0] has {len(rows[0])}")
    return rows


def check_shape(n_rows: int, width: int, fitted_width: int | None) -> None:
    if not n_rows:
        raise ValueError("X has no rows")
    if fitted_width not in (None, width):
        raise ValueError(
            f"X[0] has {width} values, but the model was fitted on {fitted_width}"
        )
    if not 0 < n_rows * width <= MAX_CELLS:
        raise ValueError(
            f"X has {n_rows * width:,} cells; it must have 1 to {MAX_CELLS:,}"
        )


def checked_rows(X: object, width: int | None = None) -> list[Row]:
    """Rows of finite floats, all of one width."""
    return [checked_numbers(row, "X", i) for i, row in enumerate(table_rows(X, width))]


def checked_numbers(cells: Sequence[object], name: str, *place: int) -> list[float]:
    """Finite floats. An error names the cell, as in X[3][1]."""
    numbers = finite_floats(cells)
    if numbers is not None:
        return numbers
    j = next(j for j, cell in enumerate(cells) if not is_finite_number(cell))
    where = name + "".join(f"[{index}]" for index in (*place, j))
    raise ValueError(f"{where} is {reprlib.repr(cells[j])}, not a finite number")


def is_finite_number(value: object) -> bool:
    return finite_floats([value]) is not None


def finite_floats(cells: Sequence[object]) -> list[float] | None:
    """None unless every cell is a finite number."""
    try:
        # The ignore: array() is itself the check. It takes any number and refuses text.
        numbers: list[float] = array("d", cells).tolist()  # type: ignore[type-var,assignment]
    except (TypeError, ValueError, OverflowError):
        return None
    are_finite = math.isfinite(sum(numbers)) or all(map(math.isfinite, numbers))
    return numbers if are_finite else None
