"""Runs the cases against a subject, and shrinks the first one that fails."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from adaboost_ref.estimator.problem import check_positive
from adaboost_ref.oracle import causes
from adaboost_ref.oracle.cases import Case, read_case, suite_cases
from adaboost_ref.oracle.conventions import CRITERIA, Declared
from adaboost_ref.oracle.replies import judge_reply, least_error
from adaboost_ref.oracle.report import Cause, Finding, Report
from adaboost_ref.oracle.subjects import Fit, Function, Subject

_NO_ANSWER = ("crash", "refusal", "hang", "no-reply")
_NOW_PASSES = "now passes"


def assert_conforms(
    fit: Fit,
    *,
    learning_rate: float | None = None,
    weight_floor: float | None = None,
    tolerance: float = 1e-6,
    criterion: str | None = None,
    known_failures: Mapping[str, str] | None = None,
    case: object = None,
    timeout: float = 10,
) -> Report:
    """Run the suite on `fit(X, y, n_rounds)`, which returns a reply."""
    __tracebackhide__ = True  # pytest then shows the report, and not this code
    check_positive("timeout", timeout, 1e6)
    declared = Declared(learning_rate, weight_floor, tolerance, criterion)
    return asserted(run_suite(Function(fit, timeout), declared, known_failures, case))


class ConformanceError(AssertionError):
    """Carries the report as data; its text is the message."""

    @property
    def report(self) -> Report:
        report: Report = self.args[0]
        return report


def asserted(report: Report) -> Report:
    __tracebackhide__ = True
    if report.findings:
        raise ConformanceError(report)
    for note in report.notes:
        if _NOW_PASSES in note:
            warnings.warn(note, stacklevel=3)
    return report


class KnownFailures:
    """Reasons by case id. An id may hold wildcards, as in "seeded:*"."""

    def __init__(self, reasons: Mapping[str, str] | None, ids: Sequence[str]) -> None:
        self._reasons = reasons or {}
        self._failed = dict.fromkeys(self._reasons, 0)
        for pattern, reason in self._reasons.items():
            if not any(fnmatchcase(id_, pattern) for id_ in ids):
                raise ValueError(f"the known failure {pattern!r} is the id of no case")
            if not reason:
                raise ValueError(f"the known failure {pattern!r} needs a reason")

    def excuses(self, id_: str) -> bool:
        patterns = [pattern for pattern in self._reasons if fnmatchcase(id_, pattern)]
        for pattern in patterns:
            self._failed[pattern] += 1
        return bool(patterns)

    def notes(self) -> Iterator[str]:
        for pattern, count in self._failed.items():
            reason = self._reasons[pattern]
            if count:
                yield f"known failure {pattern}, on {count} of the cases: {reason}"
            else:
                yield f"{pattern} is listed as a known failure but {_NOW_PASSES}"


def run_suite(
    subject: Subject,
    declared: Declared,
    known_failures: Mapping[str, str] | None = None,
    only: object = None,
) -> Report:
    cases = suite_cases() if only is None else [read_case(only)]
    known = KnownFailures(known_failures, [case.id for case in cases])
    criteria = CRITERIA if declared.criterion is None else declared.criteria()
    passes: list[Report] = []
    for i, (case, reply) in enumerate(zip(cases, subject.answers(cases), strict=True)):
        asked = replace(declared, criterion=",".join(criteria) or "any")
        judgement = judge_reply(case, reply, asked)
        if not judgement.report.findings:
            criteria = judgement.criteria or criteria
            passes.append(judgement.report)
        elif not known.excuses(case.id):
            return _explained(
                subject, cases[max(0, i - 1) : i + 1], judgement.report, asked
            )
    if not any(report.checked for report in passes) and only is None:
        return Report([Finding("rounds", "no case passed, so there is no evidence")])

    def merged(texts: Iterable[Sequence[str]]) -> list[str]:
        return list(
            dict.fromkeys(t for each in texts for t in each if "best one" not in t)
        )

    checked = [f"{len(passes)} cases", *merged(r.checked for r in passes), "each stop"]
    not_checked = merged(r.not_checked for r in passes)
    if criteria:
        checked.append(f"each classifier is a best one by {' and '.join(criteria)}")
    else:
        not_checked.append("whether each classifier was a best one")
    not_checked.append("sample weights, other labels, and rows unseen in training")
    notes = [*merged(r.notes for r in passes), *known.notes()]
    return Report(
        (), checked, not_checked, merged(r.conventions for r in passes), notes
    )


def _explained(
    subject: Subject, last_two: Sequence[Case], report: Report, declared: Declared
) -> Report:
    """The report on the smallest case that fails as the last of these did."""
    case, finding = last_two[-1], report.findings[0]
    if causes.SECOND_FIT in finding.causes and len(last_two) == 2:
        cases = last_two  # it shows only after an earlier fit
    else:
        if finding.kind not in ("hang", "flood"):  # each try would cost as long again
            case, report = _shrunk(subject, case, report, declared)
        finding = report.findings[0]
        if finding.kind in _NO_ANSWER[:2]:
            finding = replace(finding, causes=_why_no_answer(subject, case, declared))
        shorter = replace(case, n_rounds=finding.round or case.n_rounds)
        if shorter != case and _first_failure(
            subject, [shorter], finding.kind, declared
        ):
            case = shorter
        cases = [case]
    if tuple(declared.criteria()) == CRITERIA or (
        finding.kind != "choice" and declared.criteria()
    ):
        declared = replace(declared, criterion=None)
    return replace(
        report,
        findings=[replace(finding, case=case.id)],
        witness=case.as_json(),
        reproduction=subject.reproduction(cases, declared),
    )


def _shrunk(
    subject: Subject, case: Case, report: Report, declared: Declared
) -> tuple[Case, Report]:
    kind = report.findings[0].kind
    while found := _first_failure(subject, list(case.smaller()), kind, declared):
        case, report = found
    return case, report


def _first_failure(
    subject: Subject, cases: Sequence[Case], kind: str, declared: Declared
) -> tuple[Case, Report] | None:
    for case, reply in zip(cases, subject.answers(cases), strict=True):
        report = judge_reply(case, reply, declared).report
        if report.findings and report.findings[0].kind == kind:
            return case, report
    return None


def _why_no_answer(subject: Subject, case: Case, declared: Declared) -> list[Cause]:
    """There are no numbers to reproduce, so find what change brings an answer."""

    def answers(X: Sequence[Sequence[float]], y: Sequence[int]) -> bool:
        probe = replace(case, X=X, y=y)
        return not any(
            _first_failure(subject, [probe], k, declared) for k in _NO_ANSWER[:2]
        )

    X, y = list(case.X) * 4, list(case.y) * 4
    if answers(X, y) or least_error(case) >= 0.5:
        return []
    if least_error(case) == 0 and answers([*X, X[0]], [*y, -y[0]]):
        return [causes.ZERO_ERROR]
    more_values = [[float(x)] for x in range(10)]
    if len(case.X[0]) == 1 and answers(
        more_values, [1, 1, 1, 1, -1, -1, -1, 1, -1, -1]
    ):
        return [causes.MISSED_SPLIT]
    return []
