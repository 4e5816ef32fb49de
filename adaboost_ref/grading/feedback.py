"""A grade in words, for the student: the faults first, and only what they can mend."""

import textwrap
from collections.abc import Iterator

from adaboost_ref.grading.rubric import Grade
from adaboost_ref.oracle.report import Finding
from adaboost_ref.reports.wording import count, printable

_WIDTH, _MOST_SKIPPED, _LONGEST_CASE = 80, 8, 300


def title(name: str) -> str:
    return f"AdaBoost feedback on {printable(name)}"


def feedback(grade: Grade, name: str) -> str:
    passed, asked = grade.tally()
    verdict = f"{grade.verdict.upper()}: {passed} of {count(asked, 'step')} passed"
    paragraphs = [[title(name)], [verdict], list(grade.faults)]
    paragraphs += [list(_told(finding)) for finding in grade.findings]
    if grade.skipped:
        cost = "may be the cause" if grade.findings else "costs nothing"
        shown = [f"  {each}" for each in grade.skipped[:_MOST_SKIPPED]]
        paragraphs.append([f"This code was skipped, which {cost}:", *shown])
    if passed:
        marks = [f"  {step:<19}{mark}" for step, mark in grade.marks.items()]
        paragraphs.append(["Step by step:", *marks])
    texts = ("\n".join(map(printable, lines)) for lines in paragraphs if lines)
    return "\n\n".join(texts) + "\n"


def _told(finding: Finding) -> Iterator[str]:
    has_numbers = finding.got is not None
    steps = [finding.step, *finding.or_steps]
    subject = " or ".join(steps) if has_numbers or len(steps) == 1 else "your code"
    place = f", in round {finding.round}" if finding.round else ""
    heading = f"{subject}{place}: {finding.message}"
    yield from textwrap.wrap(heading, _WIDTH, subsequent_indent="  ")
    yield from (f"  |{line}" for line in (finding.output or "").splitlines())
    # Only the teacher can declare a setting, so its remedy is none for a student.
    mendable = [c for c in finding.causes if not c.name.startswith("undeclared-")]
    for cause in mendable or finding.causes:
        name = "a guess" if cause.guess else "likely cause"
        yield from _field(name, cause.description)
        yield from _field("remedy", cause.remedy if mendable else None)
    yield from _field("equation", finding.equation)
    yield from _field("expected", finding.expected)
    yield from _field("got", finding.got)
    if finding.witness:
        case = ", ".join(f"{name} = {value}" for name, value in finding.witness.items())
        yield from _field("smallest case", textwrap.shorten(case, _LONGEST_CASE))
    if finding.reproduction:
        yield from ("To see it again:", f"  {finding.reproduction}")


def _field(name: str, value: object) -> list[str]:
    if value is None:
        return []
    text = f"{value:.8g}" if isinstance(value, float) else str(value)
    label = f"  {name:<15}"
    indent = " " * len(label)
    return textwrap.wrap(text, _WIDTH, initial_indent=label, subsequent_indent=indent)
