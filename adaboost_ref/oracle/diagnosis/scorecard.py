"""The outcome of each step, over one run or many of one subject.

Every check first says what it saw. Then the symptoms that another fault could have
brought on are set aside. A step passes only if it showed none, and was put to the test.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from operator import attrgetter

from adaboost_ref.oracle.declared import CRITERIA, Criterion, Declared
from adaboost_ref.oracle.diagnosis import explaining, faults
from adaboost_ref.oracle.diagnosis.blame import MANY, blame
from adaboost_ref.oracle.diagnosis.failure import Failure, Probe, is_hidden
from adaboost_ref.oracle.judging import choices, stops, votes
from adaboost_ref.oracle.judging.conventions import (
    conventions,
    fitting_runs,
    nearest_runs,
)
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.judging.rulebook import Scale, right_leaf
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import STEPS, Finding, Miss, Outcome, Step

# On so many rows a resample is close to its weights; at such an error, one stump rules.
_ENOUGH_ROWS, _RULING_ERROR = 50, 0.15
_CLEAR_UPDATE = 10  # tolerances, by which an update must move the next round's numbers


@dataclass(frozen=True)
class Standard:
    """What some runs are held to. The suite's ordinary cases settle it for the rest."""

    declared: Declared
    criteria: Sequence[Criterion]
    scale: Scale | None = None
    failed: Collection[Step] = ()  # already, on other cases
    named: Collection[str] = ()  # the causes of those failures
    is_survey: bool = False  # these are the ordinary cases, so a pattern is evidence

    def seeks(self, fault: faults.Fault) -> bool:
        """Once the loop is known to be wrong, few causes could be news."""
        is_news = not is_hidden("numbers", self.failed)
        return (
            is_news or fault.name in self.named or fault.usual in self.declared.supports
        )


@dataclass(frozen=True)
class Scorecard:
    runs: Sequence[Run]
    criteria: Sequence[Criterion]  # those that held
    failures: Sequence[Failure]
    hidden: Sequence[Failure]
    tested: Collection[Step]

    def findings(self) -> list[Finding]:
        """Those of a scorecard of one run."""
        return [found for f in self.failures if (found := f.finding(f.runs[0]))]

    @property
    def steps(self) -> dict[Step, Outcome]:
        doubted = {
            s for f in (*self.failures, *self.hidden) for s in (f.step, *f.or_steps)
        }
        failed = {failure.step for failure in self.failures}
        passed = set(self.tested) - doubted
        return {
            step: "fail"
            if step in failed
            else "pass"
            if step in passed
            else "not checked"
            for step in STEPS
        }


def score(records: Sequence[Record], standard: Standard) -> Scorecard:
    """Two readings of a stump can both fit the alphas, and only one of them be best."""
    every = list(conventions(records, standard.declared.tolerance, standard.scale))
    cards = []
    for runs in fitting_runs(records, every):
        cards.append(_scorecard(runs, standard))
        if not (cards[-1].failures or cards[-1].hidden):
            break
    cards = cards or [_scorecard(nearest_runs(records, every), standard)]
    return min(cards, key=lambda card: len(card.failures) + len(card.hidden))


def _scorecard(runs: Sequence[Run], standard: Standard) -> Scorecard:
    standard = replace(standard, is_survey=standard.is_survey and len(runs) >= MANY)
    of_numbers, explained = blame(runs, standard.criteria, standard.seeks)
    if not of_numbers:
        of_numbers = _seen(
            Failure("update", "numbers", attrgetter("wrong_normalizer"), runs)
        )
    # Behind a wrong alpha that has been named, the weights are known in every round.
    is_of_alpha = {failure.step for failure in of_numbers} == {"alpha"}
    # But a wrong formula for leaves can give two of them one value, and hide the split.
    searched = (
        explained if is_of_alpha and explained[0].rules.leaf is right_leaf else runs
    )
    trusts_update = (
        not any(run.misses for run in searched) and "update" not in standard.failed
    )
    held = (
        [
            name
            for name in standard.criteria
            if not any(
                choices.bad_choice(run, [name], trusts_update) for run in searched
            )
        ]
        if runs[0].record.classes
        else []
    )
    criteria = held or standard.criteria

    hidden = [f for f in of_numbers if is_hidden(f.symptom, standard.failed)]
    failures = [f for f in of_numbers if not is_hidden(f.symptom, standard.failed)]
    for failure in (
        *islice(_of_search(searched, standard, bool(held), trusts_update), 1),
        *_of_vote(runs, standard),
        *islice(_of_stop(runs, standard, criteria), 1),
        *_of_zero_error(runs),
    ):
        failed = {
            *standard.failed,
            *(s for f in failures for s in (f.step, *f.or_steps)),
        }
        is_second = any(failure.step == other.step for other in failures)
        (
            hidden if is_second or is_hidden(failure.symptom, failed) else failures
        ).append(failure)
    failures.sort(key=lambda failure: STEPS.index(failure.step))
    tested = set(_tested(runs, explained, standard, bool(held)))
    return Scorecard(runs, criteria, failures, hidden, tested)


def _seen(failure: Failure) -> list[Failure]:
    return [failure] if any(map(failure.probe, failure.runs)) else []


def _of_search(
    runs: Sequence[Run], standard: Standard, has_held: bool, trusts_update: bool
) -> Iterator[Failure]:
    if not runs[0].record.classes:
        return
    for probe in choices.two_votes_for_one_row, choices.stall:
        if probe is not choices.stall or standard.declared.criterion != "any":
            yield from _seen(Failure("search", "choice", probe, runs))
    if standard.criteria and not has_held:
        yield _bad_search(runs, standard, trusts_update)
    elif not standard.criteria and standard.is_survey and trusts_update:
        # With no criterion to meet, a learner must still heed the weights.
        resamples = standard.declared.resamples
        if all(map(_repeats_or_stops, runs)) or (
            resamples and not _heeds_weights(runs)
        ):
            causes, others = (
                [faults.UNWEIGHTED_SEARCH.cause()],
                _if_one_round(["stop"], runs),
            )
            yield from _seen(
                Failure("search", "choice", _second_round, runs, causes, others)
            )


def _bad_search(
    runs: Sequence[Run], standard: Standard, trusts_update: bool
) -> Failure:
    def probe(*criteria: Criterion) -> Probe:
        return partial(
            choices.bad_choice, criteria=criteria, trusts_update=trusts_update
        )

    def failure(*criteria: Criterion) -> Failure:
        return Failure("search", "choice", probe(*criteria), runs)

    criteria = sorted(
        standard.criteria, key=lambda c: sum(map(bool, map(probe(c), runs)))
    )
    if not _seen(failure(*criteria)):
        return replace(failure(criteria[0]), causes=[faults.MIXED_CRITERIA.cause()])
    others = [c for c in CRITERIA if c not in criteria and not _seen(failure(c))]
    causes = [faults.CRITERION.cause(c=name) for name in others[:1]]
    causes = causes or explaining.of_choices(runs, criteria, trusts_update)
    is_open = (
        standard.is_survey
        and trusts_update
        and all(c == faults.MISSED_SPLIT.cause() for c in causes)
    )
    if is_open and _seems_to_resample(runs):
        causes.insert(0, faults.RESAMPLES.cause(c=True))
    return replace(failure(*criteria), causes=causes)


def _if_one_round(steps: list[Step], runs: Sequence[Run]) -> list[Step]:
    """Weights that are wrong or ignored can put round 2 at chance, and so end a run."""
    return steps if len(runs) >= MANY and not any(r.errors[1:] for r in runs) else []


def _repeats_or_stops(run: Run) -> bool:
    if len(run.errors) < 2 or run.record.has_outputs:
        return len({tuple(each.outputs) for each in run.record.rounds}) < 2
    return run.errors[1] > stops.chance(run)


def _second_round(run: Run) -> Miss | None:
    if run.record.n_rounds == 1 or run.is_perfect_once or not _repeats_or_stops(run):
        return None
    message = "the classifier gains nothing on the new weights, here and on other cases"
    return Miss("choice", message, 2)


def _heeds_weights(runs: Sequence[Run]) -> bool:
    """Whether round 2 gains half of what it could, where one stump rules round 1.

    A resample that is drawn evenly gives the ruling stump again, now at chance.
    """
    gained = possible = 0.0
    for run in runs:
        if len(run.record.X) >= _ENOUGH_ROWS and run.record.n_rounds != 1:
            first, *later = islice(run.rounds(), 2)
            if first.choice.least("error") < _RULING_ERROR:
                second = later[0].choice if later else stops.next_choice(run)
                possible += stops.chance(run) - second.least("error")
                gained += stops.chance(run) - run.errors[1] if later else 0
    return gained >= possible / 2


def _seems_to_resample(runs: Sequence[Run]) -> bool:
    """The same rows in another order give another first stump, yet it heeds weights."""
    errors: dict[object, set[str]] = defaultdict(set)
    for run in runs:
        rows = Counter(zip(map(tuple, run.record.X), run.record.y, strict=True))
        errors[frozenset(rows.items())].add(f"{run.errors[0]:.9f}")
    return sum(len(each) > 1 for each in errors.values()) > 1 and _heeds_weights(runs)


def _of_vote(runs: Sequence[Run], standard: Standard) -> Iterator[Failure]:
    judged = [run for run in runs if votes.judged_fields(run)]
    finite = [run for run in judged if not run.is_perfect_once] or judged
    if _seen(failure := Failure("vote", "vote", votes.wrong_vote, finite)):
        yield replace(failure, causes=explaining.of_vote(finite))
    elif len(finite) < len(judged):  # so it goes wrong only after an error of zero
        perfect, causes = (
            [r for r in judged if r.is_perfect_once],
            [faults.ZERO_ERROR.cause()],
        )
        yield from _seen(
            Failure("zero-error", "vote", votes.wrong_vote, perfect, causes)
        )
    probe = partial(votes.wrong_unseen_label, are_stumps=bool(standard.criteria))
    yield from _seen(Failure("unseen-rows", "unseen", probe, runs))


def _of_stop(
    runs: Sequence[Run], standard: Standard, criteria: Sequence[Criterion]
) -> Iterator[Failure]:
    too_many = Failure("stop", "too many rounds", stops.too_many_rounds, runs)
    probe: Probe = partial(stops.too_few_rounds, criteria=criteria)
    early = [run for run in runs if stops.stops_unforced(run)]
    if standard.declared.has_any_learner:
        # Its own learner may be at chance in the round left out, but not every time.
        is_ever_whole = any(
            len(r.record.rounds) == r.record.n_rounds != 1 for r in runs
        )
        early = [] if is_ever_whole or not standard.is_survey else early
    early = [run for run in early if _can_judge_the_stop(run, standard)]
    too_few = Failure(
        "stop",
        "too few rounds",
        probe,
        early,
        (),
        _if_one_round(["search", "error", "update"], runs),
    )
    shortfalls = {(run.record.n_rounds or 0) - len(run.errors) for run in early}
    if (
        standard.declared.has_any_learner
        and len(shortfalls) > 1
        and not too_few.or_steps
    ):
        too_few = replace(too_few, step="search", or_steps=["stop"])
    for failure in too_many, too_few:
        if shown := [run for run in failure.runs if failure.probe(run)]:
            yield replace(failure, causes=explaining.by_signs(shown, faults.OF_STOPS))


def _can_judge_the_stop(run: Run, standard: Standard) -> bool:
    """With no criterion, a learner must have shown itself as good as a best stump."""
    if run.misses or run.record.targets or run.record.opaque_learner:
        return False
    return bool(standard.criteria or standard.is_survey) or (
        not standard.declared.has_any_learner
        and all(
            r.choice.at_most(r.error, max(stops.best_errors(r.choice)))
            for r in run.rounds()
        )
    )


def _of_zero_error(runs: Sequence[Run]) -> list[Failure]:
    probe, causes = attrgetter("zero_error_miss"), [faults.ZERO_ERROR.cause()]
    failure = Failure("zero-error", "no numbers after e = 0", probe, runs, causes)
    got = [run.zero_error_miss.got for run in runs if run.zero_error_miss]
    # A wrong formula for alpha is wrong at e = 0 too, but it gives a number.
    if all(isinstance(x, float) and not math.isnan(x) for x in got):
        failure = replace(failure, symptom="numbers")
    return _seen(failure)


def _tested(
    runs: Sequence[Run], explained: Sequence[Run], standard: Standard, has_held: bool
) -> Iterator[Step]:
    """The steps in which a fault would have shown."""
    record, declared = runs[0].record, standard.declared
    if has_held and not all(run.record.has_fine_gaps for run in runs):
        yield "search"
    if (
        declared.resamples
        and standard.is_survey
        and not any(run.misses for run in runs)
    ):
        yield "search"
    misses = [miss for run in explained for miss in run.misses]
    has_errors = record.rounds[0].error is not None
    holds = any(min(run.telling, default=math.inf) <= run.n_held for run in explained)
    is_telling = any(run.telling for run in explained)
    if holds or (is_telling and has_errors and not runs[0].rules.has_leaves):
        yield "alpha"
    if (holds and not runs[0].rules.has_leaves) or (
        has_errors and (holds or not misses or is_telling)
    ):
        yield "error"
    if all(m.formula in ("error", "alpha") for m in misses) and any(
        map(_shows_an_update, explained)
    ):
        yield "update"
    judged = [run for run in runs if votes.judged_fields(run)]
    if judged and (not standard.is_survey or any(map(_alphas_matter, judged))):
        yield "vote"
    early = [run for run in runs if stops.stops_unforced(run)]
    if all(run.record.n_rounds for run in runs) and all(
        not declared.has_any_learner and _can_judge_the_stop(run, standard)
        for run in early
    ):
        yield "stop"
    if any(run.is_perfect_once for run in runs):
        yield "zero-error"
    winners = (
        w for run in runs for w in votes.unseen_winners(run, bool(standard.criteria))
    )
    if any(len(each) < len(record.codes) for each in winners):
        yield "unseen-rows"


def _shows_an_update(run: Run) -> bool:
    """Whether some update moved the next round's numbers by more than the tolerance."""
    rate, rounds = run.rules.learning_rate, run.record.rounds
    least = _CLEAR_UPDATE * run.rules.tolerance * min(rate, 1)
    return any(
        (m + 1 in run.telling or (rounds[m].error is not None and run.errors[m] > 0))
        and least < rate * abs(run.alphas[m - 1]) < math.inf
        for m in range(1, len(run.alphas))
    )


def _alphas_matter(run: Run) -> bool:
    """Whether the record could have shown a vote that ignores them."""
    record, equal = run.record, [1.0] * len(run.record.rounds)
    if record.scores or record.probabilities or record.has_outputs:
        return True
    return bool(votes.Vote(run, equal).misfits(record.predictions or ()))
