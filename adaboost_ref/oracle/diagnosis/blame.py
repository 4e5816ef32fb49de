"""Charges wrong numbers to the search, the error, alpha or the update.

1. A fault that reproduces every number settles the step.
2. So does one that reproduces each run's first miss. The replay then takes on that
   fault, and what still misses is another's.
3. No update has happened in round 1. If that holds everywhere, it is the update.
4. If alpha is wrong even on best stumps, it is alpha or the error.
5. Otherwise it is the search.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from adaboost_ref.oracle.declared import Criterion
from adaboost_ref.oracle.diagnosis import faults
from adaboost_ref.oracle.diagnosis.explaining import (
    SEVERAL,
    Explanation,
    by_signs,
    explanations,
    two_settings,
)
from adaboost_ref.oracle.diagnosis.failure import Failure
from adaboost_ref.oracle.judging.replay import Run, follow
from adaboost_ref.oracle.report import Cause, Miss, Step

MANY = 20  # runs, for a pattern over them to count as evidence
_MOST, _FEW = 3 / 4, 1 / 10
_ARITHMETIC: Sequence[Step] = ("error", "alpha", "update")


Sought = Callable[[faults.Fault], bool]  # which rows of the table are worth trying


class Blame(NamedTuple):
    failures: Sequence[Failure]
    runs: Sequence[Run]  # followed with the faults that were named


def blame(runs: Sequence[Run], criteria: Sequence[Criterion], sought: Sought) -> Blame:
    missed = [run for run in runs if run.misses]
    if not missed:
        return Blame([], runs)
    if shown := [run for run in missed if _miss_in("search", run)]:
        causes = by_signs(shown, faults.OF_STUMPS)
        probe = partial(_miss_in, "search")
        return Blame([Failure("search", "numbers", probe, runs, causes)], runs)
    if found := _whole_explanations(runs, sought):
        return Blame([_named(found, runs)], found[0].runs or runs)
    in_round_1 = [run for run in missed if not run.n_held]
    sound = [run for run in runs if not criteria or _starts_at_least_error(run)]
    shown = in_round_1 or missed
    found = (
        _another_stump(shown, sought) if len(shown) >= min(SEVERAL, len(runs)) else []
    )
    if found := found or _first_misses(runs, sound, sought):
        return _with_the_next_fault(found, runs, criteria, sought)
    if not in_round_1:
        return Blame(list(_after_round_1(runs)), runs)
    unexplained = [r for r in sound if not (r.n_held or _another_stump([r], sought, 0))]
    if len(runs) < MANY or len(unexplained) > _FEW * len(in_round_1):
        return Blame(list(_by_recorded_inputs(runs, sound or runs)), runs)
    guess = _likeliest_stump(in_round_1)
    return Blame(
        [Failure("search", "numbers", _first_miss, runs, guess, ["error"])], runs
    )


def _first_miss(run: Run) -> Miss | None:
    return run.misses[0] if run.misses else None


def _miss_in(formula: Step | None, run: Run) -> Miss | None:
    return next((miss for miss in run.misses if miss.formula == formula), None)


def _rows(rows: Iterable[faults.Fault], sought: Sought) -> list[faults.Fault]:
    return [fault for fault in rows if sought(fault)]


def _whole_explanations(runs: Sequence[Run], sought: Sought) -> list[Explanation]:
    found = list(explanations(runs, _rows(faults.OF_NUMBERS, sought)))
    # A setting that the caller did declare is doubted only if no fault fits.
    is_default = runs[0].rules.learning_rate == 1
    if not found or (is_default and found[0].runs):
        found += explanations(runs, _rows(faults.SETTINGS, sought))
    return found or list(islice(two_settings(runs, _rows(faults.SETTINGS, sought)), 1))


def _named(found: Sequence[Explanation], runs: Sequence[Run]) -> Failure:
    step, *others = dict.fromkeys(f.step for each in found for f in each.faults)
    causes = [cause for each in found for cause in each.causes]
    return Failure(step, "numbers", _first_miss, runs, causes, others)


def _starts_at_least_error(run: Run) -> bool:
    """Then no better stump can have been scored in place of the first."""
    r = next(run.rounds())
    return not r.seen or r.choice.at_most(r.true_error, r.choice.least("error"))


def _another_stump(
    shown: Sequence[Run], sought: Sought, least: int = SEVERAL
) -> list[Explanation]:
    """The first fault by which each run's first wrong number is another stump's."""
    record = shown[0].record
    if not record.is_two_class_vote or any(
        r.misses[0].kind == "weights" for r in shown
    ):
        return []
    rows = _rows(faults.OF_ANOTHER_STUMP, sought)
    rows = [fault for fault in rows if len(shown) >= least or not fault.needs_several]
    found = list(islice(explanations(shown, rows, past=0), 1))
    return [
        each._replace(
            causes=[replace(c, guess=len(shown) < least) for c in each.causes]
        )
        for each in found
    ]


def _likeliest_stump(shown: Sequence[Run]) -> list[Cause]:
    for fault in faults.OF_ANOTHER_STUMP:
        n_explained = sum(any(explanations([run], [fault], past=0)) for run in shown)
        if fault.step == "search" and n_explained > _MOST * len(shown):
            return [replace(fault.cause(), guess=True)]
    return []


def _first_misses(
    runs: Sequence[Run], sound: Sequence[Run], sought: Sought
) -> list[Explanation]:
    """The faults that reproduce round 1 on best stumps, or else each first miss."""
    rows = _rows([*faults.OF_NUMBERS, *faults.SETTINGS], sought)
    rows = [fault for fault in rows if fault.swaps]
    if any(run.misses and not run.n_held for run in runs):
        shown = sound if len(runs) >= MANY else runs
        found = list(explanations([r for r in shown if r.errors], rows, 0, most=1))
    else:
        shown, found = runs, list(explanations(runs, rows, past=0))
    is_guess = sum(bool(run.misses) for run in shown) < SEVERAL
    return [
        each._replace(causes=[replace(c, guess=is_guess) for c in each.causes])
        for each in found
        if each.faults[0].step == found[0].faults[0].step
    ]


def _with_the_next_fault(
    found: Sequence[Explanation],
    runs: Sequence[Run],
    criteria: Sequence[Criterion],
    sought: Sought,
) -> Blame:
    first, rules = _named(found, runs), found[0].runs[0].rules
    if len(runs) < MANY and found[0].faults[0] in faults.OF_ANOTHER_STUMP:
        first = replace(
            first, or_steps=["error" if first.step == "search" else "search"]
        )
    again = [follow(run.record, rules) for run in runs]
    # Where the wrong stump was scored, there is no telling which one the update used.
    is_loose = found[0].faults[0] in faults.OF_ANOTHER_STUMP
    clear = [b for a, b in zip(runs, again, strict=True) if a.n_held or not is_loose]
    rest = blame(clear, criteria, lambda row: row.step != first.step and sought(row))
    others = [
        each for each in rest.failures if each.step != first.step and _stands(each)
    ]
    return Blame([first, *others], rest.runs if others else again)


def _stands(failure: Failure) -> bool:
    """Behind another fault, the update is charged only on plain evidence."""
    if failure.step == "search" or any(_miss_in(failure.step, r) for r in failure.runs):
        return True
    long = [run for run in failure.runs if run.n_held and run.record.rounds[1:]]
    n_missed = sum(run.n_held == 1 and bool(run.misses) for run in long)
    return failure.step == "update" and n_missed > max(_MOST * len(long), SEVERAL)


def _by_recorded_inputs(runs: Sequence[Run], sound: Sequence[Run]) -> Iterator[Failure]:
    """Each formula whose inputs are known is judged by itself."""
    rounds = [each for run in runs for each in run.record.rounds]
    has_errors = all(each.error is not None for each in rounds)
    steps = [s for s in _ARITHMETIC if any(_miss_in(s, run) for run in runs)]
    for step in steps:
        failure = Failure(step, "numbers", partial(_miss_in, step), runs)
        if step != "alpha" or has_errors or runs[0].rules.has_leaves:
            yield failure
        elif _alpha_depends_on_e_alone(sound):
            yield replace(failure, or_steps=["error"])
        elif "error" not in steps:
            yield replace(failure, step="error", or_steps=["alpha"])
    if has_errors and steps == ["alpha"] and not runs[0].rules.has_leaves:
        failure = Failure("update", "numbers", partial(_miss_in, None), runs)
        yield from [failure] if any(map(failure.probe, runs)) else []


def _alpha_depends_on_e_alone(runs: Sequence[Run]) -> bool:
    """Whether first rounds of equal error have equal alphas, whatever the data."""
    alphas: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        alphas[f"{run.errors[0]:.9f}"].add(f"{run.record.rounds[0].alpha:.4g}")
    return all(len(each) == 1 for each in alphas.values())


def _after_round_1(runs: Sequence[Run]) -> Iterator[Failure]:
    firsts = [(run, run.first_missed) for run in runs if run.first_missed]
    miss = firsts[0][0].misses[0]
    if all(run.misses[0].formula for run, _ in firsts):
        yield from _by_recorded_inputs(runs, runs)
        return
    # The steps that could give such a number from right weights.
    others: list[Step] = ["error"] if miss.kind == "error" else ["alpha", "error"]
    others = [] if miss.kind == "stump" else others[: 2 - runs[0].rules.has_leaves]
    is_lone = all(
        {each.round for each in run.misses} == {r.number} and run.errors[r.number + 1 :]
        for run, r in firsts
    )
    least_held = min(e for run in runs for e in run.errors[: run.n_held])
    is_at_small_errors = len(runs) >= MANY and all(
        r.error < least_held for _, r in firsts
    )
    steps: list[Step] = ["update", *others]
    if others and (
        is_lone or is_at_small_errors
    ):  # the other rounds show a right update
        steps = others
    elif len(runs) >= MANY:
        # Round 1 has shown a right alpha, but the error only on equal weights.
        steps = [step for step in steps if step != "alpha"]
    yield Failure(steps[0], "numbers", _first_miss, runs, (), steps[1:])
