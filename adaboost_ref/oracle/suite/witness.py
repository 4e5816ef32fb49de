"""Turns a failing case into a small one that fails in the same way, also by itself."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from adaboost_ref.oracle.diagnosis.checks import Standard
from adaboost_ref.oracle.diagnosis.failure import Failure
from adaboost_ref.oracle.diagnosis.scorecard import score
from adaboost_ref.oracle.judging.conventions import conventions, fitting_runs
from adaboost_ref.oracle.judging.replay import follow
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import Finding, Miss
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.oracle.suite.cases import ordinary_cases, small_cases, with_features
from adaboost_ref.oracle.suite.examiner import (
    Answers,
    Examiner,
    Result,
    is_alike,
    is_costly,
)

_ROUNDS_TO_SHRINK = 20  # a longer run is only cut short
_READY_MADE_ROWS = 6
_FEW_ROUNDS = 8

Shows = Callable[[Result], Finding | None]


def of_trouble(
    examiner: Examiner, case: Case, trouble: Miss, finding: Finding
) -> Finding:
    def shows(result: Result) -> Finding | None:
        if isinstance(result, Miss) and is_alike(result, trouble):
            return replace(finding, message=result.message, output=result.output)
        return None

    if not is_costly(trouble):
        case, finding = _smallest(examiner, shows, case, finding)
    return examiner.shown_on(finding, case, [case])


def of_failure(examiner: Examiner, failure: Failure, answers: Answers) -> Finding:
    def finding_in(result: Result) -> Finding | None:
        if not isinstance(result, Record):
            return None
        return failure.finding(follow(result, failure.runs[0].rules))

    def fails_alone(result: Result, causes: Collection[str] = ()) -> bool:
        """Whether it fails, with these causes, when no other case is judged."""
        if not isinstance(result, Record):
            return result is not None
        every = conventions([result], examiner.declared.tolerance)
        if not (causes or any(fitting_runs([result], every))):
            return True  # and there is no need to find out why
        found = score([result], Standard(examiner.declared, examiner.criteria)).failures
        return bool(found) and {c.name for f in found for c in f.causes} >= {*causes}

    def shows(result: Result) -> Finding | None:
        finding = finding_in(result)
        return finding if finding and fails_alone(result, kept) else None

    run, finding = next((r, f) for r in failure.runs if (f := failure.finding(r)))
    case = next(case for case, each in answers.records.items() if each is run.record)
    (start, at_first), *others = answers.records.items()
    if start.id == ordinary_cases()[0].id and not finding_in(at_first):
        # The very first case was right. If it is wrong now, state outlives a fit.
        *_, (_, again) = examiner.results([others[0][0], others[0][0], start])
        if finding_in(again):
            return examiner.shown_on(finding, case, [])
    kept = [c.name for c in finding.causes[:1] if fails_alone(run.record, [c.name])]
    case, finding = _smallest(examiner, shows, case, finding)
    # A fault that shows only over many cases needs the whole suite.
    ((_, alone),) = examiner.results([case])
    return examiner.shown_on(finding, case, [case] if fails_alone(alone) else [])


def _smallest(
    examiner: Examiner, shows: Shows, start: Case, finding: Finding
) -> tuple[Case, Finding]:
    def first_of(cases: Sequence[Case]) -> tuple[Case, Finding] | None:
        for case, result in examiner.results(cases):
            if isinstance(result, Miss) and is_costly(result):
                break
            if found := shows(result):
                return case, found
        return None

    def alike(cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case.edges == start.edges]

    case, features = start, examiner.declared.features
    if start.n_rounds <= _ROUNDS_TO_SHRINK:
        ready = with_features(_ready_made(start), features)
        case, finding = first_of(alike(ready)) or (case, finding)
        while smaller := first_of(alike([*case.smaller(may_narrow=not features)])):
            case, finding = smaller
    fewer = [finding.round] if finding.round else range(1, _FEW_ROUNDS)
    shorter = [replace(case, n_rounds=n) for n in fewer if n < case.n_rounds]
    return first_of(shorter) or (case, finding)


def _ready_made(case: Case) -> list[Case]:
    """Small cases to try in place of an ordinary one that has nothing optional."""
    has_more = case.sample_weight or case.unseen or case.fit_first
    if case.edges or has_more or set(case.y) != {-1, 1}:
        return []
    most = min(_READY_MADE_ROWS, len(case.y))
    return [small for small in small_cases() if len(small.y) < most]
