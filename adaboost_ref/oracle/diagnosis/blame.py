"""Charges wrong numbers to the search, the error, alpha or the update.

1. A fault that reproduces every number settles the step.
2. So does one that reproduces each run's first miss. The replay then takes on that
   fault, and what still misses is another's.
3. No update has happened in round 1. If that holds everywhere, it is the update.
4. If alpha is not right even on best stumps, it is alpha or the error.
5. Otherwise it is the search.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from adaboost_ref.oracle.diagnosis import explaining, faults
from adaboost_ref.oracle.diagnosis.explaining import SEVERAL, Explanation, explanations
from adaboost_ref.oracle.diagnosis.failure import Failure
from adaboost_ref.oracle.diagnosis.faults import Fault
from adaboost_ref.oracle.judging.replay import Run, follow
from adaboost_ref.oracle.report import Miss, Step

MANY = 20  # runs, for a pattern over them to count as evidence
_MOST, _FEW = 3 / 4, 1 / 10
_ARITHMETIC: Sequence[Step] = ("error", "alpha", "update")


class Blame(NamedTuple):
    failures: Sequence[Failure]
    runs: Sequence[Run]  # followed with the faults that were named


def blame(runs: Sequence[Run], are_stumps: bool, sought: Sequence[Fault]) -> Blame:
    def rows(*groups: Sequence[Fault]) -> list[Fault]:
        return [fault for group in groups for fault in group if fault in sought]

    if not (missed := [run for run in runs if run.misses]):
        return Blame([], runs)
    if shown := [run for run in missed if _miss_in("search", run)]:
        causes = explaining.by_signs(shown, faults.OF_STUMPS)
        probe = partial(_miss_in, "search")
        return Blame([Failure("search", "numbers", probe, runs, causes)], runs)

    if found := explaining.whole(runs, rows(faults.OF_NUMBERS), rows(faults.SETTINGS)):
        return Blame([_named(found, runs)], found[0].runs or runs)
    if faults.CLASS_BALANCED in sought and (
        both := _behind_balanced_weights(runs, rows(faults.OF_NUMBERS))
    ):
        return both

    in_round_1 = [run for run in missed if not run.n_held]
    is_many = len(runs) >= MANY
    sound = [run for run in runs if not (are_stumps and is_many) or _starts_well(run)]
    shown = in_round_1 or missed
    if runs[0].record.is_two_class_vote and len(shown) >= min(SEVERAL, len(runs)):
        found = list(islice(explanations(shown, rows(faults.OF_ANOTHER_STUMP), 0), 1))
    is_on_best_stumps = sum(not run.n_held for run in sound) > _FEW * len(in_round_1)
    if is_on_best_stumps and not found:
        every = explanations(sound, rows(faults.OF_NUMBERS, faults.SETTINGS), 0, most=1)
        found = [each for each in every if each.runs]
    if found:
        return _with_the_next_fault(found, runs, are_stumps, sought)

    if not in_round_1:
        return Blame(list(_after_round_1(runs)), runs)
    if is_on_best_stumps or not any(run.n_held for run in sound):
        return Blame(list(_by_recorded_inputs(runs, sound or runs)), runs)
    return Blame([Failure("search", "numbers", _first_miss, runs, (), ["error"])], runs)


def _first_miss(run: Run) -> Miss | None:
    return run.misses[0] if run.misses else None


def _miss_in(formula: Step | None, run: Run) -> Miss | None:
    return next((miss for miss in run.misses if miss.formula == formula), None)


def _starts_well(run: Run) -> bool:
    """At the least error, so that no better stump can have been scored in its place."""
    r = next(run.rounds())
    return not r.seen or r.choice.at_most(r.true_error, r.choice.least("error"))


def _named(found: Sequence[Explanation], runs: Sequence[Run]) -> Failure:
    """A setting that gives the same numbers as a fault leaves no doubt of the step."""
    rows = [fault for each in found for fault in each.faults]
    rows = [fault for fault in rows if fault not in faults.SETTINGS] or rows
    step, *others = dict.fromkeys(fault.step for fault in rows)
    causes = [cause for each in found for cause in each.causes]
    if causes[0].guess and rows[0] in faults.OF_ANOTHER_STUMP:
        others = ["error" if step == "search" else "search"]
    return Failure(step, "numbers", _first_miss, runs, causes, others)


def _behind_balanced_weights(
    runs: Sequence[Run], rows: Sequence[Fault]
) -> Blame | None:
    """Viola and Jones's first weights change every number, and so hide any fault."""
    rules = replace(runs[0].rules, class_balanced=True)
    again = [follow(run.record, rules) for run in runs]
    later = [row for row in rows if row.step != "error"]
    if not (found := list(explanations(again, later))):
        return None
    causes = [faults.CLASS_BALANCED.cause(c=True)]
    first = Failure("error", "numbers", _first_miss, runs, causes)
    return Blame([first, _named(found, again)], found[0].runs or again)


def _with_the_next_fault(
    found: Sequence[Explanation],
    runs: Sequence[Run],
    are_stumps: bool,
    sought: Sequence[Fault],
) -> Blame:
    first = _named(found, runs)
    again = [follow(run.record, found[0].runs[0].rules) for run in runs]
    # Where another stump was scored, there is no telling which one the update used.
    is_exact = found[0].faults[0] not in faults.OF_ANOTHER_STUMP
    clear = [b for a, b in zip(runs, again, strict=True) if is_exact or a.n_held]
    rest = blame(clear, are_stumps, [row for row in sought if row.step != first.step])
    others = [f for f in rest.failures if f.step != first.step and _stands(f)]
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
    has_leaves = runs[0].rules.has_leaves
    has_errors = all(r.error is not None for run in runs for r in run.record.rounds)
    # If first rounds of equal error have equal alphas, the error may well be right.
    pairs = {(f"{r.errors[0]:.9f}", f"{r.record.rounds[0].alpha:.4g}") for r in sound}
    is_of_e_alone = len(pairs) == len(dict(pairs))
    steps = [step for step in _ARITHMETIC if any(_miss_in(step, run) for run in runs)]
    for step in steps:
        failure = Failure(step, "numbers", partial(_miss_in, step), runs)
        if step != "alpha" or has_errors or has_leaves:
            yield failure
        elif is_of_e_alone:
            yield replace(failure, or_steps=["error"])
        elif "error" not in steps:
            yield replace(failure, step="error", or_steps=["alpha"])
    if has_errors and steps == ["alpha"] and not has_leaves:
        yield from Failure("update", "numbers", partial(_miss_in, None), runs).if_seen()


def _after_round_1(runs: Sequence[Run]) -> Iterator[Failure]:
    missed = [run for run in runs if run.misses]
    if all(run.misses[0].formula for run in missed):
        yield from _by_recorded_inputs(runs, runs)
        return
    # The steps that could give such a number from right weights.
    kind = missed[0].misses[0].kind
    others: list[Step] = ["alpha"] if kind in ("alpha", "outputs") else []
    others += ["error"] if kind in ("alpha", "error") else []
    is_lone = all(
        run.misses[-1].round == run.n_held + 1 < len(run.errors) - 1 for run in missed
    )
    least_held = min(e for run in runs for e in run.errors[: run.n_held])
    is_at_small_errors = all(run.errors[run.n_held] < least_held for run in missed)
    steps: list[Step] = ["update", *others]
    if others and (is_lone or (is_at_small_errors and len(runs) >= MANY)):
        steps = others  # the other rounds show a right update
    elif len(runs) >= MANY and "alpha" in steps:
        steps.remove("alpha")  # round 1 has shown it; the error, only on equal weights
    yield Failure(steps[0], "numbers", _first_miss, runs, (), steps[1:])
