"""Rows of finite numbers, held by column, since a stump looks at one feature."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import TypeVar, overload

from adaboost_ref.stumps import Row

Item = TypeVar("Item")


@dataclass(frozen=True)
class Indicator:
    """A column that is 1 where the row's code is `code`, and 0 elsewhere.

    The indicators of one column of categories share one list of codes, so a thousand
    of them take the memory, and about the time, of one.
    """

    codes: Sequence[int]
    code: int

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, i: int) -> float:
        return float(self.codes[i] == self.code)

    def __iter__(self) -> Iterator[float]:
        code = self.code
        return iter([1.0 if each == code else 0.0 for each in self.codes])


Values = Sequence[float] | Indicator


class Matrix(Sequence[Row]):
    """The rows themselves are put together only if someone asks for one."""

    def __init__(self, columns: Sequence[Values]) -> None:
        self.features = columns  # not "columns", by which a frame is known

    @staticmethod
    def of(rows: Sequence[Row]) -> "Matrix":
        if isinstance(rows, Matrix):
            return rows
        return Matrix(list(zip(*rows, strict=True)))

    def take(self, rows: Sequence[int]) -> "Matrix":
        """These rows alone. Indicators that shared their codes still do."""
        shared = {
            id(c.codes): c.codes for c in self.features if isinstance(c, Indicator)
        }
        codes = {key: [each[i] for i in rows] for key, each in shared.items()}
        return Matrix(
            [
                Indicator(codes[id(column.codes)], column.code)
                if isinstance(column, Indicator)
                else [column[i] for i in rows]
                for column in self.features
            ]
        )

    def __len__(self) -> int:
        return len(self.features[0])

    @overload
    def __getitem__(self, i: int) -> Row: ...
    @overload
    def __getitem__(self, i: slice) -> Sequence[Row]: ...
    def __getitem__(self, i: int | slice) -> Row | Sequence[Row]:
        return self._rows[i]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @cached_property
    def _rows(self) -> Sequence[Row]:
        return list(zip(*self.features, strict=True))


def picker(places: Sequence[int]) -> Callable[[Sequence[Item]], Sequence[Item]]:
    """Takes the items at these places from a list, with no step of Python for each."""
    if len(places) > 1:
        return itemgetter(*places)
    return lambda items: [items[place] for place in places]
