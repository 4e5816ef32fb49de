"""Which step a crash or a refusal is charged to. With no numbers, more is asked."""

from collections.abc import Sequence
from dataclasses import replace

from adaboost_ref.oracle.diagnosis import faults
from adaboost_ref.oracle.judging.replay import follow
from adaboost_ref.oracle.judging.rulebook import Rules
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import ORDINARY, Cause, Finding, Kind, Miss, Step
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.oracle.suite.cases import (
    LEAST_ORDINARY_ROWS,
    cases_for,
    ordinary_cases,
    with_features,
)
from adaboost_ref.oracle.suite.examiner import Answers, Examiner, is_alike, is_costly
from adaboost_ref.oracle.suite.witness import shown_on

_USUAL_WIDTHS = (2, 3, 4, 1)
_CASES_OF_A_WIDTH = 4
_LONG_RUN = 1000  # rounds


def one_round(cases: Sequence[Case]) -> list[Case]:
    return [replace(case, n_rounds=1) for case in cases]


def placed(examiner: Examiner, case: Case, trouble: Miss) -> Finding:
    """On an ordinary case. If one round gets an answer, the trouble comes after it."""
    if trouble.formula == "vote":
        return trouble.charged_to("vote")
    if trouble.kind in ("crash", "refusal") and examiner.ask(one_round([case])).records:
        is_a_stop = trouble.formula == "stop"
        return trouble.charged_to("stop" if is_a_stop else "update", (), ORDINARY[3:])
    if trouble.formula == "stop":
        # A poor search does well on some case, and an error that is too great is still
        # 0 on separable data.
        def answers(cases: Sequence[Case]) -> bool:
            return bool(examiner.ask(with_features(cases[-8:], len(case.X[0]))).records)

        step: Step = "error" if answers(cases_for("zero-error")) else "stop"
        step = "search" if answers(ordinary_cases()) else step
        return trouble.charged_to(step, (), ["search", "error", "stop"])
    return trouble.charged_to("search", (), ORDINARY[1:])


def causes_of(step: Step, cases: Sequence[Case], kind: Kind) -> list[Cause]:
    """The subject answers ordinary cases, and these differ from them in one thing."""
    if step == "zero-error" and any(len(c.y) >= LEAST_ORDINARY_ROWS for c in cases):
        return [faults.ZERO_ERROR.cause()]
    if step == "constant-features" and all(c.has_a_constant_feature() for c in cases):
        return [faults.CONSTANT_COLUMN.cause()]
    if step == "long-run" and cases[0].n_rounds > _LONG_RUN and kind != "hang":
        return [replace(faults.NEVER_RESCALED.cause(), guess=True)]
    return []


def kept_old_stumps(examiner: Examiner, answers: Answers) -> Finding | None:
    """The first two cases mirror each other, which shows state that outlives a fit."""

    def too_long(pairs: Sequence[tuple[Case, Record]]) -> list[Record]:
        return [record for case, record in pairs[1:2] if record.rounds[case.n_rounds :]]

    runs = [follow(r, Rules(**vars(r.terms))) for r in too_long(answers.records)]
    if not any(map(faults.SECOND_FIT.fits, runs)):
        return None
    pair = [case for case, _ in answers.records[:2]]
    smaller = [replace(case, X=case.X[:3], y=case.y[:3]) for case in pair]
    pair = smaller if too_long(examiner.ask(smaller).records) else pair
    miss = Miss("rounds", "a second fit has more rounds than were asked for")
    finding = miss.charged_to("refit", [faults.SECOND_FIT.cause()])
    return shown_on(examiner, finding, pair[1], pair)


def fixed_width(examiner: Examiner, answers: Answers) -> Finding | None:
    """It answers no case as wide as one that it failed, and all of another width."""

    def n_answered(width: int) -> int:
        cases = with_features(ordinary_cases()[::-4], width)[-_CASES_OF_A_WIDTH:]
        return len(examiner.ask(cases).records)

    for case, trouble in (answers.troubles or answers.excused)[:1]:
        if (
            examiner.declared.features
            or is_costly(trouble)
            or n_answered(len(case.X[0]))
        ):
            return None
        for width in _USUAL_WIDTHS:
            if n_answered(width) == _CASES_OF_A_WIDTH:
                finding = trouble.charged_to("search", [faults.FEATURES.cause(c=width)])
                return shown_on(examiner, finding, case, [case])
    return None


def less_zero_errors(
    examiner: Examiner, answers: Answers, cases: Sequence[Case]
) -> Answers:
    """A learner that is stronger than a stump meets e = 0 on ordinary data too.

    So trouble that separable data bring on as well is left for `zero-error` to report.
    """
    declared, troubles = examiner.declared, [trouble for _, trouble in answers.troubles]
    if declared.criterion != "any" or not troubles or is_costly(troubles[0]):
        return answers
    separable = examiner.ask(with_features(cases_for("zero-error"), declared.features))
    if not any(is_alike(troubles[0], trouble) for _, trouble in separable.troubles):
        return answers
    every = answers if answers.is_complete else examiner.ask(cases, is_patient=True)
    others = [pair for pair in every.troubles if not is_alike(pair[1], troubles[0])]
    gets_past_round_1 = any(record.rounds[1:] for _, record in every.records)
    return replace(every, troubles=others) if gets_past_round_1 else answers
