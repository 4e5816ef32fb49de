"""The teacher's spreadsheet, and the feedback files beside it.

Grading changes its own cells in the rows that it grades, and nothing else. New rows and
columns go at the end, so that the teacher's formulas still point where they did.
"""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import get_args

from adaboost_ref.files.text import naming, read_text
from adaboost_ref.grading.feedback import contradicts, feedback, title
from adaboost_ref.grading.rubric import Grade, Mark
from adaboost_ref.oracle.report import STEPS
from adaboost_ref.reports.wording import never_a_formula, quoted
from adaboost_ref.saving.writing import (
    Kind,
    check_target,
    check_writable,
    replace_text,
    write_text,
)

_FEEDBACK = Kind("feedback")
_KEY, _SEPARATORS = "submission", ",;\t"
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_LONGEST_STEM = 60
# What grading itself can have put in a column. Anything else is the teacher's.
_OUR_CELLS = dict.fromkeys(["verdict", *STEPS], "|".join(get_args(Mark))) | {
    "score": r"0([.,]\d+)?|1([.,]0+)?|\d+([.,]\d+)? ?%",
    "reason": ".*",
    "feedback": r".*\.txt",
}


class Gradebook:
    """Made before the work is done, so that whatever is in the way is met at once."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "gradebook.csv"
        check_writable(self.path)
        self._feedback = dict(_feedback_files(folder, names))
        for path in self._feedback.values():
            check_target(path, _FEEDBACK)
        self._read()

    def write(self, grades: Sequence[Grade]) -> None:
        sheet = self._read()  # it may have been edited
        steps = [s for s in STEPS if any(s in grade.marks for grade in grades)]
        for grade in grades:
            path = self._feedback[grade.name]
            write_text(path, feedback(grade, _short(grade.name)), _FEEDBACK)
            cells: dict[str, str] = {"verdict": grade.verdict}
            cells |= {step: grade.marks.get(step, "") for step in steps}
            cells["score"] = f"{grade.score:.3g}".replace(".", sheet.decimal_mark)
            cells |= {"reason": grade.reason(), "feedback": path.name}
            sheet.update(grade.name, cells)
        replace_text(self.path, _BYTE_ORDER_MARK + sheet.text())

    def _read(self) -> "_Sheet":
        if not self.path.exists():
            return _Sheet("")
        self.path.open("r+b").close()  # which fails on Windows while Excel has it open
        with naming(self.path):
            sheet = _Sheet(read_text(self.path))
            for name, path in self._feedback.items():
                sheet.check_row(name, read_text(path) if path.exists() else "")
        return sheet


class _Sheet:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._separator, self._rows, self._header = _parsed(text or f"{_KEY},verdict")
        for column in _KEY, *_OUR_CELLS:
            if self._columns.count(column) > 1:
                raise ValueError(f"two columns are headed {column}; rename your own")
        self._rows_of: dict[str, list[list[str]]] = {}
        for row in self._rows[self._rows.index(self._header) + 1 :]:
            name = dict(zip(self._columns, row, strict=False)).get(_KEY, "")
            if name.strip():
                self._rows_of.setdefault(_identity(name.strip()), []).append(row)

    @property
    def _columns(self) -> list[str]:
        return _as_named_here(self._header)

    @property
    def decimal_mark(self) -> str:
        return "," if self._separator == ";" else "."

    def check_row(self, name: str, last_feedback: str) -> None:
        for row in self._rows_of.get(_identity(name), []):
            for column, cell in zip(self._columns, row, strict=False):
                if _is_teachers(column, cell.strip(), last_feedback):
                    raise ValueError(
                        f"grading would replace {cell!r}, the {column} of {name}; "
                        "move it to a column with a name of your own, or clear it"
                    )

    def update(self, name: str, cells: Mapping[str, str]) -> None:
        # A column of the teacher's may have no heading.
        self._header += [""] * (max(map(len, self._rows)) - len(self._header))
        self._header += [column for column in cells if column not in self._columns]
        if _identity(name) not in self._rows_of:
            self._rows.append([""] * self._columns.index(_KEY) + [_key(name)])
        for row in self._rows_of.setdefault(_identity(name), self._rows[-1:]):
            row += [""] * (len(self._header) - len(row))
            for j, column in enumerate(self._columns):
                if column in cells or column in _OUR_CELLS:
                    row[j] = never_a_formula(cells.get(column, ""))

    def text(self) -> str:
        lines = (self._separator.join(map(quoted, row)) for row in self._rows)
        return "".join(line + self._newline for line in lines)


def _is_teachers(column: str, cell: str, last_feedback: str) -> bool:
    """Whether grading would write over something that it did not write."""
    if not cell or column not in _OUR_CELLS:
        return False
    is_like_ours = re.fullmatch(_OUR_CELLS[column], cell, re.DOTALL)
    return not is_like_ours or contradicts(last_feedback, column, cell)


def _parsed(text: str) -> tuple[str, list[list[str]], list[str]]:
    """The separator, all the rows, and the one among them that is the header."""
    for separator in _SEPARATORS:
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, strict=True))
        except csv.Error:
            continue
        for row in rows:
            if {_KEY, "verdict"} <= {*_as_named_here(row)}:
                return separator, rows, row
    raise ValueError(
        f"it is not a CSV table with the columns {_KEY} and verdict, so it is left as "
        "it is; mend it, or name another folder"
    )


def _as_named_here(header: list[str]) -> list[str]:
    """If the teacher has left our headings alone, a `Score` is the teacher's own."""
    return header if _KEY in header else [each.strip().lower() for each in header]


def _key(name: str) -> str:
    """A spreadsheet would take the folder 007 for a number, or 3-4 for a date."""
    return f"{name}/" if re.fullmatch(r"[\d.eE-]+", name) else never_a_formula(name)


def _identity(name: str) -> str:
    """The same, however the path was typed or its cell was guarded."""
    plain = never_a_formula(name).removeprefix("'").replace("\\", "/")
    return os.path.normcase(Path(plain).resolve())


def _short(name: str) -> str:
    path, here = Path(name).resolve(), Path.cwd()
    is_below = path != here and path.is_relative_to(here)
    return (path.relative_to(here) if is_below else path).as_posix()


def _feedback_files(folder: Path, names: Sequence[str]) -> Iterator[tuple[str, Path]]:
    """For each, the first name that is free or already its own, whatever the case."""
    owners = {path.name.casefold(): _first_line(path) for path in folder.glob("*.txt")}
    for name in names:
        path, owner = Path(_short(name)), title(_short(name))
        parts = [path.name] if path.is_dir() else path.with_suffix("").parts[-3:]
        stem = re.sub(r"[^\w-]", "_", "-".join(parts))[-_LONGEST_STEM:]
        choices = (f"{stem}-{n}.txt" if n > 1 else f"{stem}.txt" for n in count(1))
        file = next(
            c for c in choices if owners.setdefault(c.casefold(), owner) == owner
        )
        yield name, folder / file


def _first_line(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline().rstrip("\n")
