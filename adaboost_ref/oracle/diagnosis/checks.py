"""Each check yields the failures that it saw, and the steps that it put to the test."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from operator import attrgetter

from adaboost_ref.oracle.declared import CRITERIA, Criterion, Declared
from adaboost_ref.oracle.diagnosis import explaining, faults
from adaboost_ref.oracle.diagnosis.failure import Failure, is_hidden
from adaboost_ref.oracle.judging import choices, stops, votes
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.judging.rulebook import Scale
from adaboost_ref.oracle.report import Miss, Step

Seen = Iterator[Failure | Step]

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
        """Once the loop is known to be wrong, few causes are worth the time."""
        is_asked = fault.name in self.named or fault.usual in self.declared.supports
        return is_asked or not is_hidden("numbers", self.failed)


def of_arithmetic(runs: Sequence[Run]) -> Seen:
    """`blame` finds the wrong numbers. These runs take on the faults that it named."""
    yield from Failure(
        "update", "numbers", attrgetter("wrong_normalizer"), runs
    ).if_seen()
    has_errors = runs[0].record.rounds[0].error is not None
    holds = any(min(run.telling, default=math.inf) <= run.n_held for run in runs)
    has_alphas = not runs[0].rules.has_leaves
    if (holds and has_alphas) or (has_errors and any(r.errors[0] >= 0 for r in runs)):
        yield "error"
    if holds or (has_errors and has_alphas and any(run.telling for run in runs)):
        yield "alpha"
    is_clear = all(miss.formula for run in runs for miss in run.misses)
    if is_clear and any(map(_shows_an_update, runs)):
        yield "update"


def _shows_an_update(run: Run) -> bool:
    """Whether some update moved the next round's numbers by more than the tolerance."""
    rate, rounds = run.rules.learning_rate, run.record.rounds
    least = _CLEAR_UPDATE * run.rules.tolerance * min(rate, 1)
    return any(
        (m + 1 in run.telling or (rounds[m].error is not None and run.errors[m] > 0))
        and least < rate * abs(run.alphas[m - 1]) < math.inf
        for m in range(1, len(run.alphas))
    )


def of_search(
    runs: Sequence[Run], standard: Standard, has_held: bool, trusts_update: bool
) -> Seen:
    if not runs[0].record.classes:
        return
    yield from Failure(
        "search", "choice", choices.two_votes_for_one_row, runs
    ).if_seen()
    # Where a criterion fails, that says more.
    if not standard.declared.has_any_learner and (has_held or not standard.criteria):
        for stall in Failure("search", "choice", choices.stall, runs).if_seen():
            is_deaf = all(map(choices.has_one_classifier, runs))
            yield replace(stall, causes=[faults.UNWEIGHTED_SEARCH.cause()] * is_deaf)
    if has_held and not all(run.record.has_fine_gaps for run in runs):
        yield "search"
    elif standard.criteria and not has_held:
        yield _bad_search(runs, standard, trusts_update)
    elif standard.is_survey and trusts_update:
        # With no criterion to meet, a learner must still heed the weights.
        resamples = standard.declared.resamples
        if all(map(_gains_nothing, runs)) or (resamples and not _gains_half(runs, 2)):
            failure = Failure("search", "choice", _second_round, runs)
            failure = _if_one_round(failure, "stop", "update")
            cause = replace(
                faults.UNWEIGHTED_SEARCH.cause(), guess=bool(failure.or_steps)
            )
            learns = not resamples or _gains_half(runs, 1)
            yield from replace(failure, causes=[cause] * learns).if_seen()
        if resamples:
            yield "search"


def _bad_search(
    runs: Sequence[Run], standard: Standard, trusts_update: bool
) -> Failure:
    def by(*criteria: Criterion) -> Failure:
        bad = partial(
            choices.bad_choice, criteria=criteria, trusts_update=trusts_update
        )
        return Failure("search", "choice", bad, runs)

    n_bad = {c: sum(map(bool, map(by(c).probe, runs))) for c in standard.criteria}
    criteria = sorted(n_bad, key=n_bad.__getitem__)
    if not by(*criteria).if_seen():
        return replace(by(criteria[0]), causes=[faults.MIXED_CRITERIA.cause()])
    others = [c for c in CRITERIA if c not in criteria and not by(c).if_seen()]
    causes = [faults.CRITERION.cause(c=name) for name in others[:1]]
    causes = causes or explaining.of_choices(runs, criteria, trusts_update)
    is_open = all(cause == faults.MISSED_SPLIT.cause() for cause in causes)
    if is_open and standard.is_survey and trusts_update and _seems_to_resample(runs):
        causes.insert(0, faults.RESAMPLES.cause(c=True))
    return replace(by(*criteria), causes=causes)


def _if_one_round(failure: Failure, *others: Step) -> Failure:
    """Weights that are wrong or ignored can put round 2 at chance, and so end a run."""
    is_one = len(failure.runs) > 1 and not any(run.errors[1:] for run in failure.runs)
    return replace(failure, or_steps=others) if is_one else failure


def _gains_nothing(run: Run) -> bool:
    """In round 2, if it has one."""
    if len(run.errors) < 2 or run.record.has_outputs:
        return len({tuple(each.outputs) for each in run.record.rounds}) < 2
    return run.errors[1] > stops.chance(run)


def _second_round(run: Run) -> Miss | None:
    if run.record.n_rounds == 1 or run.is_perfect_once or not _gains_nothing(run):
        return None
    message = "the classifier gains nothing on the new weights, here and on other cases"
    return Miss("choice", message, 2)


def _gains_half(runs: Sequence[Run], m: int) -> bool:
    """Whether round m, 1 or 2, gains half of what it could, where one stump rules.

    A resample that is drawn evenly gives the ruling stump in both, and then at chance.
    """
    gained = possible = 0.0
    for run in runs:
        if len(run.record.X) >= _ENOUGH_ROWS and run.record.n_rounds != 1:
            made = [r.choice for r in islice(run.rounds(), m)]
            if made[0].least("error") < _RULING_ERROR:
                choice = made[-1] if len(made) == m else stops.next_choice(run)
                possible += stops.chance(run) - choice.least("error")
                gained += stops.chance(run) - run.errors[m - 1] if len(made) == m else 0
    return gained >= possible / 2


def _seems_to_resample(runs: Sequence[Run]) -> bool:
    """The same rows in another order give another first stump, yet it heeds weights."""
    firsts = {
        (str(sorted(zip(r.record.X, r.record.y, strict=True))), f"{r.errors[0]:.9f}")
        for r in runs
    }
    n_errors = Counter(rows for rows, _ in firsts)
    return sum(n > 1 for n in n_errors.values()) > 1 and _gains_half(runs, 2)


def of_vote(runs: Sequence[Run], standard: Standard) -> Seen:
    judged = [run for run in runs if votes.judged_fields(run)]
    imperfect = [run for run in judged if not run.is_perfect_once] or judged
    if wrong := Failure("vote", "vote", votes.wrong_vote, imperfect).if_seen():
        yield replace(wrong[0], causes=explaining.of_vote(imperfect))
    elif len(imperfect) < len(judged):  # it may go wrong only after an error of zero
        perfect = [run for run in judged if run.is_perfect_once]
        causes = [faults.ZERO_ERROR.cause()]
        yield from Failure(
            "zero-error", "vote", votes.wrong_vote, perfect, causes
        ).if_seen()
    if judged and (not standard.is_survey or any(map(_alphas_matter, judged))):
        yield "vote"
    are_stumps = bool(standard.criteria)
    probe = partial(votes.wrong_unseen_label, are_stumps=are_stumps)
    yield from Failure("unseen-rows", "unseen", probe, runs).if_seen()
    every = (each for run in runs for each in votes.unseen_winners(run, are_stumps))
    if any(len(winners) < len(runs[0].record.codes) for winners in every):
        yield "unseen-rows"


def _alphas_matter(run: Run) -> bool:
    """Whether the record could have shown a vote that ignores them."""
    record, equal = run.record, [1.0] * len(run.record.rounds)
    if record.scores or record.probabilities or record.has_outputs:
        return True
    return bool(votes.Vote(run, equal).misfits(record.predictions or ()))


def of_stop(runs: Sequence[Run], standard: Standard) -> Seen:
    early = [run for run in runs if stops.stops_unforced(run)]
    judged = [run for run in early if _finds_a_best_stump(run, standard)]
    if len(judged) == len(early) and all(run.record.n_rounds for run in runs):
        yield "stop"
    probe = partial(stops.too_few_rounds, criteria=standard.criteria)
    too_few = Failure("stop", "too few rounds", probe, judged)
    # Any other learner may be at chance in the round left out, but not every time.
    shortfalls = {(run.record.n_rounds or 0) - len(run.errors) for run in early}
    imperfect = [run.record for run in runs if not run.is_perfect_once]
    is_ever_whole = any(len(each.rounds) == each.n_rounds != 1 for each in imperfect)
    if standard.is_survey and not is_ever_whole:
        is_any = standard.declared.has_any_learner
        too_few = replace(too_few, runs=early) if is_any else too_few
        too_few = _if_one_round(too_few, "search", "error", "update")
        if is_any and len(shortfalls) > 1 and not too_few.or_steps:
            too_few = replace(too_few, step="search", or_steps=["stop"])
    too_many = Failure("stop", "too many rounds", stops.too_many_rounds, runs)
    for failure in too_many, too_few:
        if shown := [run for run in failure.runs if failure.probe(run)]:
            yield replace(failure, causes=explaining.by_signs(shown, faults.OF_STOPS))


def _finds_a_best_stump(run: Run, standard: Standard) -> bool:
    """With no criterion, a learner must have shown itself as good in every round."""
    record, is_any = run.record, standard.declared.has_any_learner
    if run.misses or record.targets or record.opaque_learner or is_any:
        return False
    return bool(standard.criteria) or all(
        r.choice.at_most(r.error, max(stops.best_errors(r.choice)))
        for r in run.rounds()
    )


def of_zero_error(runs: Sequence[Run]) -> Seen:
    if any(run.is_perfect_once for run in runs):
        yield "zero-error"
    probe, causes = attrgetter("zero_error_miss"), [faults.ZERO_ERROR.cause()]
    failure = Failure("zero-error", "no numbers after e = 0", probe, runs, causes)
    got = [run.zero_error_miss.got for run in runs if run.zero_error_miss]
    # A wrong formula for alpha is wrong at e = 0 too, but it gives a number.
    if all(isinstance(x, float) and not math.isnan(x) for x in got):
        failure = replace(failure, symptom="numbers")
    yield from failure.if_seen()
