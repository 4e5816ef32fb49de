"""Turns a failing case into a small one that fails in the same way, also by itself."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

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
    Outcome,
    is_alike,
    is_costly,
)

_ROUNDS_TO_SHRINK = 20  # a longer run is only cut short
_READY_MADE_ROWS = 6
_FEW_ROUNDS = 8


def of_failure(examiner: Examiner, failure: Failure, answers: Answers) -> Finding:
    def shows(outcome: Outcome) -> Finding | None:
        if not isinstance(outcome, Record):
            return None
        return failure.finding(follow(outcome, failure.runs[0].rules))

    followed = {id(run.record): run for run in failure.runs}
    seen = (
        (case, record, finding)
        for case, record in answers.records
        if id(record) in followed and (finding := failure.finding(followed[id(record)]))
    )
    case, record, finding = next(seen)
    start, mirror = with_features(ordinary_cases()[:2], examiner.declared.features)
    if answers.records[0][0] == start != case and not shows(answers.records[0][1]):
        # The very first case was right. If it is wrong now, state outlives a fit.
        *_, (_, again) = examiner.outcomes([mirror, mirror, start])
        if shows(again):
            return shown_on(examiner, finding, case, [start, mirror] * (case == mirror))
    names = {cause.name for cause in finding.causes[:1]}
    kept = names and names & (_causes_alone(examiner, record, names) or set())
    return _Shrinker(examiner, shows, kept).smallest(case, finding)


def of_trouble(
    examiner: Examiner, case: Case, trouble: Miss, finding: Finding
) -> Finding:
    def shows(outcome: Outcome) -> Finding | None:
        if isinstance(outcome, Miss) and is_alike(outcome, trouble):
            return replace(finding, message=outcome.message, output=outcome.output)
        return None

    if is_costly(trouble):
        return shown_on(examiner, finding, case, [case])
    return _Shrinker(examiner, shows, ()).smallest(case, finding)


def shown_on(
    examiner: Examiner, finding: Finding, case: Case, again: Sequence[Case]
) -> Finding:
    """`again` are the cases that reproduce it; if none, it takes the whole suite."""
    reproduction = examiner.reproduction(again)
    return replace(
        finding, case=case.id, witness=case.as_json(), reproduction=reproduction
    )


def _causes_alone(
    examiner: Examiner, outcome: Outcome, sought: Collection[str]
) -> set[str] | None:
    """What is named when only this case is judged; None if it then passes."""
    if not isinstance(outcome, Record):
        return None if outcome is None else set()
    every = conventions([outcome], examiner.declared.tolerance)
    if not sought and not any(fitting_runs([outcome], every)):
        return set()  # it fails, and there is no need to find out why
    failures = score([outcome], Standard(examiner.declared, examiner.criteria)).failures
    return {c.name for each in failures for c in each.causes} if failures else None


@dataclass(frozen=True)
class _Shrinker:
    examiner: Examiner
    shows: Callable[[Outcome], Finding | None]
    causes: Collection[str]  # that a smaller case must get by itself too

    def smallest(self, first: Case, finding: Finding) -> Finding:
        case, features = first, self.examiner.declared.features
        if first.n_rounds <= _ROUNDS_TO_SHRINK:
            ready = with_features(_ready_made(first), features)
            case, finding = self._first(ready, first) or (case, finding)
            while smaller := self._first(list(case.smaller(not features)), first):
                case, finding = smaller
        fewer = [finding.round] if finding.round else range(1, _FEW_ROUNDS)
        shorter = [replace(case, n_rounds=n) for n in fewer if n < case.n_rounds]
        case, finding = self._first(shorter, None) or (case, finding)
        # State, or a fault that shows only over many cases, needs the whole suite.
        alone = self.examiner.ask([case])
        fails = alone.troubles or any(
            _causes_alone(self.examiner, record, ()) is not None
            for _, record in alone.records
        )
        return shown_on(self.examiner, finding, case, [case] if fails else [])

    def _first(
        self, cases: Sequence[Case], like: Case | None
    ) -> tuple[Case, Finding] | None:
        """The first of them that fails alike. It has to meet the same edge cases."""
        cases = [case for case in cases if like is None or case.edges == like.edges]
        for case, outcome in self.examiner.outcomes(cases):
            if isinstance(outcome, Miss) and is_costly(outcome):
                break
            if finding := self.shows(outcome):
                named = _causes_alone(self.examiner, outcome, self.causes)
                if named is not None and named.issuperset(self.causes):
                    return case, finding
        return None


def _ready_made(case: Case) -> list[Case]:
    """Small cases to try in place of an ordinary one that has nothing optional."""
    has_more = case.sample_weight or case.unseen or case.fit_first
    if case.edges or has_more or set(case.y) != {-1, 1}:
        return []
    return [
        small
        for small in small_cases()
        if len(small.y) < min(_READY_MADE_ROWS, len(case.y))
    ]
