"""The gradebook, and each student's feedback."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from adaboost_ref.oracle.report import STEPS, Report
from adaboost_ref.reports.wording import printable, spreadsheet_cell
from adaboost_ref.saving.writing import (
    Kind,
    check_target,
    check_writable,
    replace_text,
    write_text,
)

_HEADER = ",".join(["submission", "verdict", *STEPS, "reason", "feedback"]) + "\n"
_TITLE = "AdaBoost feedback on "
_FEEDBACK = Kind("feedback")
_MOST_SKIPPED = 8


@dataclass(frozen=True)
class Grade:
    name: str
    report: Report
    faults: Sequence[str]  # of the file as a whole; they fail it, whatever its steps
    skipped: Sequence[str]

    @property
    def verdict(self) -> str:
        return "fail" if self.faults else self.report.verdict

    def brief(self) -> str:
        return "; ".join([*self.faults[:1], *(f.step for f in self.report.findings)])

    def reason(self) -> str:
        found = (f"{f.step}: {f.message}" for f in self.report.findings)
        return "; ".join([*self.faults, *found])

    def feedback(self) -> str:
        lines = [f"{_TITLE}{self.name}", ""]
        if self.faults:
            lines += ["FAIL", *(f"  {fault}" for fault in self.faults), ""]
        if self.skipped:
            lines.append(
                "This top-level code did not run, which is not held against it:"
            )
            lines += [*(f"  {each}" for each in self.skipped[:_MOST_SKIPPED]), ""]
        if self.report != Report():
            verdict, *scorecard = str(self.report).split("\n")
            lines += [
                "Its functions, step by step:" if self.faults else verdict,
                *scorecard,
            ]
        return "\n".join(map(printable, lines)).rstrip() + "\n"


class Gradebook:
    """Made before the work is done, so that a file in the way is met at once."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "gradebook.csv"
        self._feedback = [folder / name for name in _file_names(names)]
        check_writable(self.path)
        if self.path.exists() and not self.path.read_text("utf-8").startswith(_HEADER):
            raise ValueError(f"{self.path} has been changed, so it is left as it is")
        for path in self._feedback:
            check_target(path, _FEEDBACK)

    def write(self, grades: Sequence[Grade]) -> None:
        rows = []
        for grade, path in zip(grades, self._feedback, strict=True):
            write_text(path, grade.feedback(), _FEEDBACK)
            steps = [grade.report.steps[step] for step in STEPS]
            cells = [grade.name, grade.verdict, *steps, grade.reason(), path.name]
            rows.append(",".join(map(spreadsheet_cell, cells)) + "\n")
        replace_text(self.path, _HEADER + "".join(rows))


def _file_names(names: Sequence[str]) -> Iterator[str]:
    """Each path below the folder that all share, made into one name of its own."""
    paths = [Path(name).absolute() for name in names]
    shared, taken = os.path.commonpath([path.parent for path in paths]), set()
    for path in paths:
        own = "-".join(path.relative_to(shared).with_suffix("").parts)
        stem = re.sub(r"[^\w-]", "_", own)[-60:]
        choices = (f"{stem}-{n}.txt" if n > 1 else f"{stem}.txt" for n in count(1))
        name = next(each for each in choices if each.casefold() not in taken)
        taken.add(name.casefold())
        yield name
