"""A grade in words, for the student: the faults first, and only what they can mend."""

from dataclasses import replace

from adaboost_ref.grading.rubric import Grade
from adaboost_ref.oracle.report import Finding, described
from adaboost_ref.reports.wording import count, printable

_MOST_SKIPPED = 8


def feedback(grade: Grade, name: str) -> str:
    passed, asked = grade.tally()
    verdict = f"{grade.verdict.upper()}: {passed} of {count(asked, 'step')} passed"
    paragraphs = [[f"AdaBoost feedback on {name}"], [verdict], list(grade.faults)]
    paragraphs += map(_told, grade.findings)
    if grade.skipped:
        cost = "may be the cause" if grade.findings else "costs nothing"
        shown = [f"  {each}" for each in grade.skipped[:_MOST_SKIPPED]]
        paragraphs.append([f"This code was skipped, which {cost}:", *shown])
    if passed:
        marks = [f"  {step:<19}{mark}" for step, mark in grade.marks.items()]
        paragraphs.append(["Step by step:", *marks])
    texts = ("\n".join(map(printable, lines)) for lines in paragraphs if lines)
    return "\n\n".join(texts) + "\n"


def _told(finding: Finding) -> list[str]:
    """In the oracle's words, less those that are for whoever wrote the adapter."""
    mendable = [c for c in finding.causes if not c.name.startswith("undeclared-")]
    causes = mendable or [replace(cause, remedy="") for cause in finding.causes]
    return list(described(replace(finding, causes=causes, case=None)))
