"""The cells of a data file, still as text, and where in the file each one was."""

import reprlib
import shlex
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from adaboost_ref.inputs.cells import is_blank
from adaboost_ref.limits import MAX_CELLS, MAX_COLUMNS


class Doubt(ValueError):
    """A question that an option answers. The likeliest answer comes first."""

    def __init__(self, problem: str, *options: str, may_be_slip: bool = False) -> None:
        advice = "correct it, or say" if may_be_slip else "say"
        super().__init__(f"{problem}; {advice} {' or '.join(options)}")
        self.likeliest = options[0]


class Expected(NamedTuple):
    """What is known before a file is read. All but the first come from a model."""

    has_header: bool | None = None
    width: int = 0
    separator: str | None = None
    names: Set[str] = frozenset()  # in their plain form
    words: Set[str] = frozenset()  # its categories and labels

    def is_named_by(self, cells: Sequence[str]) -> bool:
        """Whether the cells hold all of the model's names."""
        return bool(self.names) and self.names <= set(map(plain, cells))


@dataclass(frozen=True)
class Table:
    header: Sequence[str] | None
    columns: Sequence[Sequence[str]]
    line_numbers: Sequence[int]
    separator: str = ","
    row_names: Sequence[str] | None = None
    skipped: Sequence[int] = ()  # the lines taken for titles or comments
    gaps: Sequence[int] = ()  # the lines between rows that might be empty rows
    doubt: Doubt | None = None  # whether the header is one
    categories: Set[int] = frozenset()  # the columns that the file declares to be such
    numbers: Set[int] = frozenset()  # likewise
    is_sparse: bool = False  # a column that is not here is all zeros

    @property
    def width(self) -> int:
        return len(self.columns)

    def name(self, j: int) -> str:
        return self.header[j] if self.header else ""

    def counts(self, j: int) -> dict[str, int]:
        """How often each cell occurs, apart from the missing ones."""
        return {c: n for c, n in Counter(self.columns[j]).items() if not is_blank(c)}

    def title(self, j: int) -> str:
        """A column, as a message names it."""
        return f"column {j + 1}" + (f" ({self.name(j)!r})" if self.name(j) else "")

    def place(self, j: int, cell: str) -> str:
        """The first cell of column j that holds this text, as a message names it."""
        line = self.line_numbers[self.columns[j].index(cell)]
        shown = reprlib.repr(str(cell)) if cell else "the cell"
        return f"line {line}, {self.title(j)}: {shown}"

    def option(self, option: str, j: int) -> str:
        """The option, with the number of column j unless that is some column's name."""
        is_taken = self.called(str(j + 1))
        return f"{option} {shlex.quote(self.name(j)) if is_taken else j + 1}"

    def called(self, name: str) -> Sequence[int]:
        """The columns of this name or, failing those, of this name in another case."""
        alike = self._by_plain_name.get(plain(name), [])
        return [j for j in alike if self.name(j) == name] or alike

    @cached_property
    def _by_plain_name(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for j, name in enumerate(self.header or []):
            columns.setdefault(plain(name), []).append(j)
        return columns

    def find(self, name: str, by_number: bool = True) -> int:
        """A column by its name, or by its number from 1."""
        matches = self.called(name)
        if len(matches) > 1:
            raise ValueError(f"more than one column is called {name!r}")
        if matches:
            return matches[0]
        if by_number and name.isdecimal() and 1 <= float(name) <= self.width:
            return int(name) - 1
        numbered = f"numbered 1 to {self.width}"
        known = reprlib.repr(self.header) if self.header else numbered
        raise ValueError(f"there is no column {name!r}; the columns are {known}")

    def find_all(self, lists: Sequence[str]) -> set[int]:
        """Each list is one name, or columns separated by commas."""
        parted = ([each] if self.called(each) else each.split(",") for each in lists)
        return {self.find(name.strip()) for names in parted for name in names if name}


def plain(name: str) -> str:
    return " ".join(name.casefold().removeprefix("#").split()) or name


def check_size(n_rows: int, width: int = 1) -> None:
    if n_rows * width > MAX_CELLS:
        raise ValueError(f"the file is over the limit of {MAX_CELLS:,} cells")
    if width > MAX_COLUMNS:
        raise ValueError(f"the file is over the limit of {MAX_COLUMNS:,} columns")
