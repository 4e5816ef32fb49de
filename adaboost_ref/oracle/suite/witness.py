"""Turns a failing case into a small one that fails in the same way, also by itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from adaboost_ref.oracle.diagnosis import score
from adaboost_ref.oracle.diagnosis.failure import Failure
from adaboost_ref.oracle.judging.runs import Run, follow
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import Finding
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.oracle.suite.cases import ordinary_cases, small_cases
from adaboost_ref.oracle.suite.examiner import Examiner, is_alike

Outcome = Record | Finding | None
_ROUNDS_TO_SHRINK = 20  # a longer run is only cut short


@dataclass(frozen=True)
class Witness:
    case: Case
    outcome: Outcome
    finding: Finding


def of_failure(
    examiner: Examiner, failure: Failure, runs: Sequence[tuple[Case, Run]]
) -> Finding:
    convention, tolerance = runs[0][1].convention, examiner.declared.tolerance

    def shows(outcome: Outcome) -> Finding | None:
        if not isinstance(outcome, Record):
            return None
        return failure.finding(follow(outcome, convention, tolerance))

    seen = (Witness(c, run.record, f) for c, run in runs if (f := failure.finding(run)))
    first = next(seen)
    start, mirror = ordinary_cases()[:2]
    if runs[0][0] == start != first.case:
        # The very first case was right. If it is wrong now, state outlives a fit.
        *_, (_, again) = examiner.outcomes([mirror, mirror, start])
        if shows(again):
            shown = [start, mirror] if first.case == mirror else []
            return with_reproduction(examiner, first, shown)
    return _Shrinker(examiner, shows).finding(first)


def of_trouble(examiner: Examiner, case: Case, trouble: Finding) -> Finding:
    def shows(outcome: Outcome) -> Finding | None:
        if isinstance(outcome, Finding) and is_alike(outcome, trouble):
            return replace(trouble, message=outcome.message, output=outcome.output)
        return None

    first = Witness(case, trouble, trouble)
    if trouble.kind in ("hang", "flood"):  # too costly to repeat
        return with_reproduction(examiner, first, [case])
    return _Shrinker(examiner, shows).finding(first)


def with_reproduction(
    examiner: Examiner, witness: Witness, cases: Sequence[Case]
) -> Finding:
    return replace(
        witness.finding,
        case=witness.case.id,
        witness=witness.case.as_json(),
        reproduction=examiner.reproduction(cases),
    )


def _ready_made(case: Case) -> list[Case]:
    """Small cases to try in place of an ordinary one that has nothing optional."""
    has_more = case.sample_weight or case.unseen or case.fit_first
    if case.edges or has_more or set(case.y) != {-1, 1}:
        return []
    return [small for small in small_cases() if len(small.y) < min(6, len(case.y))]


class _Shrinker:
    def __init__(
        self, examiner: Examiner, shows: Callable[[Outcome], Finding | None]
    ) -> None:
        self._examiner, self._shows = examiner, shows
        self._declared = examiner.declared
        self._causes: set[str] = set()  # to be kept

    def finding(self, witness: Witness) -> Finding:
        case = witness.case
        self._causes = self._causes_alone(witness.outcome) or set()
        self._causes &= {cause.name for cause in witness.finding.causes[:1]}
        if case.n_rounds <= _ROUNDS_TO_SHRINK:
            witness = self._first(_ready_made(case), case) or witness
            while smaller := self._first(list(witness.case.smaller()), case):
                witness = smaller
        m, asked = witness.finding.round, witness.case.n_rounds
        fewer = [m] if m else range(1, min(asked, 8))
        shorter = [replace(witness.case, n_rounds=n) for n in fewer if n < asked]
        witness = self._first(shorter, None) or witness
        # State, or a fault that shows only over many cases, needs the whole suite.
        ((_, alone),) = self._examiner.outcomes([witness.case])
        cases = [] if self._causes_alone(alone) is None else [witness.case]
        return with_reproduction(self._examiner, witness, cases)

    def _first(self, cases: Sequence[Case], like: Case | None) -> Witness | None:
        """The first of them that fails alike. It has to meet the same edge cases."""
        cases = [case for case in cases if like is None or case.edges == like.edges]
        for case, outcome in self._examiner.outcomes(cases):
            if isinstance(outcome, Finding) and outcome.kind in ("hang", "flood"):
                break
            if finding := self._shows(outcome):
                named = self._causes_alone(outcome)
                if named is not None and self._causes <= named:
                    return Witness(case, outcome, finding)
        return None

    def _causes_alone(self, outcome: Outcome) -> set[str] | None:
        """What is named when only this case is judged; None if it then passes."""
        if not isinstance(outcome, Record):
            return None if outcome is None else set()
        failures = score([outcome], self._declared, self._examiner.criteria).failures
        return {c.name for each in failures for c in each.causes} if failures else None
