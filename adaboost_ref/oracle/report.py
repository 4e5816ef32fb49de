"""What the oracle found, as data, and as text that fits on a screen."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal


@dataclass(frozen=True)
class Cause:
    name: str
    description: str
    remedy: str


@dataclass(frozen=True)
class Finding:
    """One departure from the algorithm. Rounds count from 1."""

    kind: str
    message: str
    round: int | None = None
    equation: str | None = None
    expected: object = None
    got: object = None
    causes: Sequence[Cause] = ()
    case: str | None = None
    output: str | None = None  # the end of a subject's stderr or traceback


@dataclass(frozen=True)
class Report:
    findings: Sequence[Finding] = ()
    checked: Sequence[str] = ()
    not_checked: Sequence[str] = ()
    conventions: Sequence[str] = ()
    notes: Sequence[str] = ()
    witness: Mapping[str, object] | None = None
    reproduction: str | None = None

    @property
    def verdict(self) -> Literal["pass", "fail"]:
        return "fail" if self.findings else "pass"

    def __bool__(self) -> bool:
        """So that `assert check(record)` can fail."""
        return not self.findings

    def as_json(self) -> object:
        fields = {name: v for name, v in asdict(self).items() if v is not None}
        head = {"format": "adaboost_ref.report", "version": 1, "verdict": self.verdict}
        return _strict(head | fields)

    def __str__(self) -> str:
        lines = [line for finding in self.findings for line in _describe(finding)]
        if not self.findings:
            lines.append("PASS")
            lines += _field("checked", "; ".join(self.checked))
            lines += _field("not checked", "; ".join(self.not_checked))
        lines += _field("conventions", "; ".join(self.conventions))
        for note in self.notes:
            lines += _field("note", note)
        if self.witness is not None:
            data = ", ".join(f"{name} = {v}" for name, v in self.witness.items())
            lines += _field("smallest case", data)
        if self.reproduction is not None:
            lines += ["To reproduce:", textwrap.indent(self.reproduction, "  ")]
        return "\n".join(lines)


def _describe(finding: Finding) -> Iterator[str]:
    case = f" on case {finding.case}" if finding.case else ""
    place = f" in round {finding.round}" if finding.round else ""
    heading = f"FAIL{case}{place}: {finding.message}"
    yield from textwrap.wrap(heading, 80, subsequent_indent="  ")
    yield from _field("equation", finding.equation)
    yield from _field("expected", finding.expected)
    yield from _field("got", finding.got)
    for cause in finding.causes:
        yield from _field("likely cause", f"{cause.description} [{cause.name}]")
        yield from _field("remedy", cause.remedy)
    if not finding.causes and finding.got is not None:
        yield from _field("cause", "unknown: no known fault gives these numbers")
    if finding.output:
        yield textwrap.indent(finding.output, "  | ", lambda _: True)


def _field(name: str, value: object) -> list[str]:
    if value is None:
        return []
    text = f"{value:.8g}" if isinstance(value, float) else str(value)
    return textwrap.wrap(
        text,
        80,
        initial_indent=f"  {name:<15}",
        subsequent_indent=" " * 17,
        break_on_hyphens=False,
    )


def _strict(value: object) -> object:
    """JSON has no infinity or NaN, so they go as text."""
    if isinstance(value, Mapping):
        return {name: _strict(item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_strict(item) for item in value]
    return (
        str(value) if isinstance(value, float) and not math.isfinite(value) else value
    )
