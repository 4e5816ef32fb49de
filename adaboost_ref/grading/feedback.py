"""A grade in words, for the student: the faults first, and only what they can mend."""

import re
from dataclasses import replace

from adaboost_ref.grading.rubric import Grade
from adaboost_ref.oracle.report import Finding, Report
from adaboost_ref.reports.wording import count, printable

_MOST_SKIPPED = 8
_STEPS = "Step by step:"
_TALLY = re.compile(r"^(PASS|FAIL): (\d+) of (\d+)", re.MULTILINE)
_ROUNDING = 0.0051  # a spreadsheet may save a score as it shows it: 0.67, or 67%


def title(name: str) -> str:
    return f"AdaBoost feedback on {printable(name)}"


def feedback(grade: Grade, name: str) -> str:
    passed, asked = grade.tally()
    verdict = f"{grade.verdict.upper()}: {passed} of {count(asked, 'step')} passed"
    paragraphs = [[title(name)], [verdict], list(grade.faults)]
    paragraphs += map(_told, grade.findings)
    if grade.skipped:
        cost = "may be the cause" if grade.findings else "costs nothing"
        shown = [f"  {each}" for each in grade.skipped[:_MOST_SKIPPED]]
        paragraphs.append([f"This code was skipped, which {cost}:", *shown])
    if passed:
        marks = [f"  {step:<19}{mark}" for step, mark in grade.marks.items()]
        paragraphs.append([_STEPS, *marks])
    texts = ("\n".join(map(printable, lines)) for lines in paragraphs if lines)
    return "\n\n".join(texts) + "\n"


def contradicts(told: str, column: str, cell: str) -> bool:
    """Whether a cell of the gradebook has changed since this feedback was written."""
    if not (tally := _TALLY.search(told)):
        return False
    verdict, passed, asked = tally[1].lower(), int(tally[2]), int(tally[3])
    if column == "verdict":
        return cell != verdict
    if column == "score":
        score = float(cell.rstrip(" %").replace(",", ".")) / (100 if "%" in cell else 1)
        return abs(score - passed / max(asked, 1)) > _ROUNDING
    if column == "reason":  # the same phrases, but joined, escaped and not wrapped
        phrases, letters = re.split(r"[;:]|\\\w|skipped", cell), re.sub(r"\W", "", told)
        return any(re.sub(r"\W", "", each) not in letters for each in phrases)
    marks = dict(re.findall(r"^  (\S+) +(.+)", told.rpartition(_STEPS)[2], re.M))
    return cell != marks.get(column, cell) if passed else cell == "pass"


def _told(finding: Finding) -> list[str]:
    """In the oracle's words, less those that are for whoever wrote the adapter."""
    mendable = [c for c in finding.causes if not c.name.startswith("undeclared-")]
    causes = mendable or [replace(cause, remedy="") for cause in finding.causes]
    own = replace(finding, causes=causes, case=None)
    if finding.or_steps and not finding.undecided:
        doubt = f"the fault may instead be in: {', '.join(finding.or_steps)}"
        own = replace(own, message=f"{finding.message} ({doubt})", or_steps=())
    _verdict, _blank, *lines = str(Report({}, [own])).split("\n")
    return lines
