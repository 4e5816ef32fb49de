"""The verdict on one recorded run."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from adaboost_ref.oracle.choices import criteria_held, diagnose_choice
from adaboost_ref.oracle.conventions import CRITERIA, Declared
from adaboost_ref.oracle.diagnosis import diagnose
from adaboost_ref.oracle.record import Record, read_record
from adaboost_ref.oracle.report import Finding, Report
from adaboost_ref.oracle.trace import Trace, traces

BEST = "each classifier is a best one"


def check(
    record: object,
    *,
    learning_rate: float | None = None,
    weight_floor: float | None = None,
    tolerance: float = 1e-6,
    criterion: str | None = None,
) -> Report:
    """Judge a record, given as JSON-like data. Raises ValueError if it is malformed."""
    declared = Declared(learning_rate, weight_floor, tolerance, criterion)
    return judge(read_record(record), declared).report


@dataclass(frozen=True)
class Judgement:
    report: Report
    criteria: Sequence[str] = ()  # those that held in every round


Ending: TypeAlias = Callable[[Trace, Sequence[str]], Finding | None]


def judge(
    record: Record, declared: Declared, ending: Ending | None = None
) -> Judgement:
    """`ending` may object to where an otherwise right run stopped."""
    if not record.rounds:
        return Judgement(Report([Finding("rounds", "there are no rounds to judge")]))
    # Two readings of a stump can both fit the alphas, and only one of them be best.
    judgements = []
    for trace in traces(record, declared):
        judgements.append(_judge_trace(trace, declared, ending))
        if judgements[-1].report and judgements[-1].criteria == declared.criteria():
            break
    passed = [judgement for judgement in judgements if judgement.report]
    held = [
        c for c in declared.criteria() if any(c in each.criteria for each in passed)
    ]
    return Judgement((passed or judgements)[0].report, held)


def _judge_trace(trace: Trace, declared: Declared, ending: Ending | None) -> Judgement:
    conventions, asked = list(_conventions(trace)), declared.criteria()
    if trace.finding is not None:
        finding = replace(trace.finding, causes=diagnose(trace, declared))
        return Judgement(Report([finding], conventions=conventions))
    held, objection = criteria_held(trace, asked) if asked else (asked, None)
    if objection is not None:
        others = [name for name in CRITERIA if name not in asked]
        found = diagnose_choice(trace, objection.round or 1, others)
        objection = replace(objection, causes=found)
    elif ending is not None:
        objection = ending(trace, held)
    if objection is not None:
        return Judgement(Report([objection], conventions=conventions))
    checked, not_checked = _coverage(trace.record, held, declared.tolerance)
    notes = list(_notes(trace))
    return Judgement(Report((), checked, not_checked, conventions, notes), held)


def _conventions(trace: Trace) -> Iterator[str]:
    passed = list(zip(trace.errors, trace.alphas, trace.record.rounds, strict=False))
    if trace.finding is not None and trace.finding.round is not None:
        passed.pop()
    if any(trace.tolerance < abs(a) < math.inf for _, a, _ in passed):
        yield "alpha as 1/2 ln" if trace.convention.scale == 1 else "alpha as ln"
    yield from trace.convention.describe()
    if perfect := [round_.alpha for _, a, round_ in passed if a == math.inf]:
        yield f"alpha = {perfect[0]:.4g} at e = 0"
    if any(a < -trace.tolerance for _, a, _ in passed):
        yield "a negative alpha for a classifier worse than chance"
    if trace.finding is None and trace.record.predictions is not None:
        rows = zip(trace.record.predictions, trace.vote.winners, strict=True)
        if any(len(winners) > 1 for _, winners in rows):
            yield "either label on a tied vote"


def _notes(trace: Trace) -> Iterator[str]:
    record = trace.record
    if math.inf in trace.alphas and not trace.vote.fits_every_row():
        yield (
            f"round {trace.alphas.index(math.inf) + 1} is perfect but is outvoted, "
            "so a training row comes out wrong"
        )
    if len(record.classes) == 2 and 0 in (record.predictions or ()):
        yield "a zero vote is predicted as 0, which is no label"


def _coverage(
    record: Record, held: Sequence[str], tolerance: float
) -> tuple[list[str], list[str]]:
    checked = [f"every alpha, to within {tolerance:g}"]
    absent: list[str] = []
    rounds = record.rounds
    present = {
        "errors": any(r.error is not None for r in rounds),
        "normalizers": any(r.normalizer is not None for r in rounds),
        "weights": any(r.weights is not None for r in rounds),
        "stumps against votes": any(r.stump and r.votes for r in rounds),
        "predictions": record.predictions is not None,
    }
    for name, is_there in present.items():
        (checked if is_there else absent).append(name)
    not_checked = [f"{name} (not recorded)" for name in absent]
    if held:
        checked.append(f"{BEST} by {' and '.join(held)}")
    else:
        not_checked.append(f"whether {BEST} (no criterion was given)")
    not_checked += [f"the unknown field {name!r}" for name in record.unread]
    return checked, not_checked
