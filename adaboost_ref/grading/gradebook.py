"""The teacher's spreadsheet, and the feedback files beside it.

Grading changes its own cells in the rows that it grades, and nothing else. New rows and
columns go at the end, so that the teacher's formulas still point where they did.

Each row has a stamp of two digests. One is of where the submission lies, as seen from
the gradebook, by which the row is found again. The other is of the grade as it was
written: a grade that no longer matches it is the teacher's, and is not replaced.
"""

import csv
import hashlib
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import count
from pathlib import Path

from adaboost_ref.files.text import naming, read_text
from adaboost_ref.grading.feedback import feedback
from adaboost_ref.grading.rubric import Grade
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
_KEY, _STAMP, _SEPARATORS = "submission", "stamp", ",;\t"
_GRADE = "verdict", *STEPS, "score", "reason", "feedback"  # the columns that it fills
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_SCORE = re.compile(r"([0-9]+(?:[.,][0-9]+)?) ?(%?)")
_LONGEST_STEM, _DIGEST_LENGTH = 60, 8


class Gradebook:
    """Made before the work is done, so that whatever is in the way is met at once."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "gradebook.csv"
        check_writable(self.path)
        self._feedback = dict(self._read(names).feedback_files(names))
        for path in self._feedback.values():
            check_target(path, _FEEDBACK)

    def write(self, grades: Sequence[Grade]) -> None:
        sheet = self._read([grade.name for grade in grades])  # it may have been edited
        steps = [s for s in STEPS if any(s in grade.marks for grade in grades)]
        for grade in grades:
            path = self._feedback[grade.name]
            write_text(path, feedback(grade, _short(grade.name)), _FEEDBACK)
            cells: dict[str, str] = {"verdict": grade.verdict}
            cells |= {step: grade.marks.get(step, "") for step in steps}
            cells["score"] = f"{grade.score:.3g}".replace(".", sheet.decimal_mark)
            cells |= {"reason": grade.reason(), "feedback": path.name}
            sheet.update(grade.name, {c: never_a_formula(x) for c, x in cells.items()})
        replace_text(self.path, _BYTE_ORDER_MARK + sheet.text())

    def _read(self, names: Sequence[str]) -> "_Sheet":
        if not self.path.exists():
            return _Sheet("", self.path.parent)
        self.path.open("r+b").close()  # which fails on Windows while Excel has it open
        with naming(self.path):
            sheet = _Sheet(read_text(self.path), self.path.parent)
            for name in names:
                sheet.check_unedited(name)
        return sheet


class _Sheet:
    def __init__(self, text: str, folder: Path) -> None:
        self._folder, self._newline = folder, "\r\n" if "\r\n" in text else "\n"
        self._separator, self._rows, self._header = _parsed(text or f"{_KEY},verdict")
        self.decimal_mark = "," if self._separator == ";" else "."
        for column in _KEY, _STAMP, *_GRADE:
            if _headings(self._header).count(column) > 1:
                raise ValueError(f"two columns are headed {column}; rename your own")
        self._rows_at: dict[str, list[list[str]]] = {}
        for row in self._rows[self._rows.index(self._header) + 1 :]:
            cells = self._cells(row)
            if name := cells.get(_KEY):  # a row that the teacher added has no stamp
                place = cells.get(_STAMP, "").partition("/")[0] or self._place(name)
                self._rows_at.setdefault(place, []).append(row)

    def _cells(self, row: Sequence[str]) -> dict[str, str]:
        return dict(zip(_headings(self._header), map(str.strip, row), strict=False))

    def _place(self, name: str) -> str:
        """The same from any working folder, and after the course's folder has moved."""
        path, folder = Path(name).resolve(), self._folder.resolve()
        seen = os.path.relpath(path, folder) if path.drive == folder.drive else path
        return _digest(os.path.normcase(seen).replace("\\", "/"))

    def _stamp(self, name: str, cells: Mapping[str, str]) -> str:
        grade = [(c, _as_meant(c, cells[c])) for c in sorted(_GRADE) if cells.get(c)]
        return f"{self._place(name)}/{_digest(repr(grade))}"

    def _cells_of(self, name: str) -> Iterator[dict[str, str]]:
        return map(self._cells, self._rows_at.get(self._place(name), []))

    def check_unedited(self, name: str) -> None:
        for cells in self._cells_of(name):
            is_graded = any(map(cells.get, _GRADE))
            if is_graded and cells.get(_STAMP) != self._stamp(name, cells):
                raise ValueError(
                    f"grading would replace a grade of {name} that it did not write; "
                    "move what you want to keep to a column of your own, and clear "
                    "that row's verdict, steps, score, reason and feedback"
                )

    def feedback_files(self, names: Sequence[str]) -> Iterator[tuple[str, Path]]:
        """For each, the one in its row, or else a name that is free in any case."""
        taken = {self._cells(row).get("feedback", "").casefold() for row in self._rows}
        for name in names:
            path = Path(_short(name))
            parts = [path.name] if path.is_dir() else path.with_suffix("").parts[-3:]
            stem = re.sub(r"[^\w-]", "_", "-".join(parts))[-_LONGEST_STEM:].lstrip("-")
            choices = (f"{stem}-{n}.txt" if n > 1 else f"{stem}.txt" for n in count(1))
            own = next(self._cells_of(name), {}).get("feedback")
            file = own or next(each for each in choices if each.casefold() not in taken)
            taken.add(file.casefold())
            yield name, self._folder / Path(file).name

    def update(self, name: str, grade: Mapping[str, str]) -> None:
        cells = {**grade, _STAMP: self._stamp(name, grade)}
        # A column of the teacher's may have no heading.
        self._header += [""] * (max(map(len, self._rows)) - len(self._header))
        self._header += [c for c in cells if c not in _headings(self._header)]
        headings, place = _headings(self._header), self._place(name)
        if place not in self._rows_at:
            is_taken = any(_key(name) in row for row in self._rows)  # by another's
            key = _key(str(Path(name).resolve()) if is_taken else name)
            self._rows.append([""] * headings.index(_KEY) + [key])
        for row in self._rows_at.setdefault(place, self._rows[-1:]):
            row += [""] * (len(headings) - len(row))
            for j, column in enumerate(headings):
                if column in cells or column in _GRADE:
                    row[j] = cells.get(column, "")

    def text(self) -> str:
        lines = (self._separator.join(map(quoted, row)) for row in self._rows)
        return "".join(line + self._newline for line in lines)


def _as_meant(column: str, cell: str) -> str:
    """Without what a spreadsheet may change: it saves 0.667 as shown, 0,67 or 67%."""
    if column == "score" and (score := _SCORE.fullmatch(cell)):
        percent = Decimal(score[1].replace(",", ".")) * (1 if score[2] else 100)
        return str(percent.to_integral_value(ROUND_HALF_UP))
    return "".join(cell.removeprefix("'").split())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def _parsed(text: str) -> tuple[str, list[list[str]], list[str]]:
    """The separator, all the rows, and the one among them that is the header."""
    for separator in _SEPARATORS:
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, strict=True))
        except csv.Error:
            continue
        for row in rows:
            if {_KEY, "verdict"} <= {*_headings(row)}:
                return separator, rows, row
    raise ValueError(
        f"it is not a CSV table with the columns {_KEY} and verdict, so it is left as "
        "it is; mend it, or name another folder"
    )


def _headings(header: list[str]) -> list[str]:
    """If the teacher has left our headings alone, a `Score` is the teacher's own."""
    return header if _KEY in header else [each.strip().lower() for each in header]


def _key(name: str) -> str:
    """A spreadsheet would take the folder 007 for a number, or 3-4 for a date."""
    return f"{name}/" if re.fullmatch(r"[\d.eE-]+", name) else never_a_formula(name)


def _short(name: str) -> str:
    """For the student, who need not see the teacher's folders."""
    path, here = Path(name).resolve(), Path.cwd()
    is_below = path != here and path.is_relative_to(here)
    return path.relative_to(here if is_below else path.parent.parent).as_posix()
