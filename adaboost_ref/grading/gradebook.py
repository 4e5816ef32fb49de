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
    check_writable,
    may_replace,
    replace_text,
    write_text,
)

_FEEDBACK = Kind("feedback")
_KEY, _STAMP, _SEPARATORS = "submission", "stamp", ",;\t"
_GRADE = "verdict", *STEPS, "score", "reason", "feedback"  # the columns that it fills
_OURS = _KEY, _STAMP, *_GRADE
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
_SCORE = re.compile(r"([0-9]+(?:[.,][0-9]+)?) ?(%?)")
_LONGEST_STEM, _DIGEST_LENGTH = 60, 8


class Gradebook:
    """Made before the work is done, so that whatever is in the way is met at once."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "gradebook.csv"
        check_writable(self.path)
        self._read(names)

    def write(self, grades: Sequence[Grade]) -> None:
        sheet, files = self._read([g.name for g in grades])  # they may have been edited
        steps = [s for s in STEPS if any(s in grade.marks for grade in grades)]
        for grade in grades:
            path = files[grade.name]
            write_text(path, feedback(grade, _short(grade.name)), _FEEDBACK)
            cells: dict[str, str] = {"verdict": grade.verdict}
            cells |= {step: grade.marks.get(step, "") for step in steps}
            cells["score"] = f"{grade.score:.3g}".replace(".", sheet.decimal_mark)
            cells |= {"reason": grade.reason(), "feedback": path.name}
            sheet.update(grade.name, {c: never_a_formula(x) for c, x in cells.items()})
        replace_text(self.path, _BYTE_ORDER_MARK + sheet.text())

    def _read(self, names: Sequence[str]) -> tuple["_Sheet", Mapping[str, Path]]:
        """The sheet, and each one's feedback file. All that is in the way is told."""
        text = ""
        with naming(self.path):
            if self.path.exists():
                self.path.open(
                    "r+b"
                ).close()  # fails on Windows while Excel has it open
                text = read_text(self.path)
            sheet = _Sheet(text, self.path.parent)
        files = dict(sheet.feedback_files(names))
        if obstacles := list(self._obstacles(sheet, files)):
            raise ValueError(". Also, ".join(obstacles))
        return sheet, files

    def _obstacles(self, sheet: "_Sheet", files: Mapping[str, Path]) -> Iterator[str]:
        if edited := ", ".join(filter(sheet.is_edited, files)):
            gone = ", ".join(sheet.deleted_columns())
            undo = f"put back the column {gone}" if gone else "undo the change"
            yield (
                f"{self.path}: grading would replace a grade of {edited} that is not "
                f"as it was written; {undo}, or move what you want to keep to a column "
                "of your own and clear each such row's verdict, steps, score, reason "
                "and feedback"
            )
        present = filter(os.path.exists, files.values())  # an edited cell names no file
        if changed := [str(p) for p in present if not may_replace(p, _FEEDBACK)]:
            yield (
                f"the feedback in {', '.join(changed)} is not as it was written, so it "
                "is left as it is; move each such file elsewhere, or use another --out"
            )


class _Sheet:
    def __init__(self, text: str, folder: Path) -> None:
        self._folder, self._newline = folder, "\r\n" if "\r\n" in text else "\n"
        self._separator, self._rows, self._header = _parsed(text or f"{_KEY},verdict")
        self.decimal_mark = "," if self._separator == ";" else "."
        for column in _OURS:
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

    def is_edited(self, name: str) -> bool:
        graded = (row for row in self._cells_of(name) if any(map(row.get, _GRADE)))
        return any(row.get(_STAMP) != self._stamp(name, row) for row in graded)

    def deleted_columns(self) -> list[str]:
        """Of those that are written with every stamp, whichever steps are asked."""
        headings = _headings(self._header)
        always = [c for c in _GRADE if c not in STEPS] if _STAMP in headings else []
        return [column for column in always if column not in headings]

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
    """Ours may be restyled, but a `Score` beside our `score` is the teacher's own."""
    restyled = {*_OURS} - {*header}
    folded = [each.strip().lower() for each in header]
    return [f if f in restyled else h for h, f in zip(header, folded, strict=True)]


def _key(name: str) -> str:
    """A spreadsheet would take the folder 007 for a number, or 3-4 for a date."""
    return f"{name}/" if re.fullmatch(r"[\d.eE-]+", name) else never_a_formula(name)


def _short(name: str) -> str:
    """For the student, who need not see the teacher's folders."""
    path, here = Path(name).resolve(), Path.cwd()
    is_below = path != here and path.is_relative_to(here)
    return path.relative_to(here if is_below else path.parent.parent).as_posix()
