"""The boosting loop. With `formulas/`, this is the whole algorithm."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from operator import eq
from typing import Generic

from adaboost_ref.arithmetic import Real, infinity
from adaboost_ref.formulas import alpha, next_weights, normalizer, weighted_error
from adaboost_ref.formulas.samme import samme_alpha
from adaboost_ref.voting import Tally
from adaboost_ref.weak import Classifier, Learner, Stop, TrainingSet, votes_of


@dataclass(frozen=True)
class Round(Generic[Real]):
    """What a model keeps of one round."""

    classifier: Classifier
    error: Real
    alpha: Real
    normalizer: Real


@dataclass(frozen=True)
class Step(Round[Real]):
    """A round together with what happened to each row."""

    votes: Sequence[int]
    weights: Sequence[Real]
    next_weights: Sequence[Real]


def boost(
    data: TrainingSet,
    weights: Sequence[Real],
    learner: Learner,
    n_rounds: int,
    learning_rate: Real | int = 1,
    stop_below: Real | None = None,
) -> Generator[Step[Real], None, Stop]:
    """Yield each round, then return the reason for stopping.

    The weights are positive and sum to 1. Their type sets the arithmetic.
    """
    labels, k = data.labels, len(data.classes)
    choose = learner.start(data)
    first_weights, so_far = weights, Tally(data.rows, data.classes, learning_rate)

    for _ in range(n_rounds):
        h = choose(weights)
        if isinstance(h, Stop):
            return h
        votes = votes_of(h, data.rows)
        e = weighted_error(weights, labels, votes)

        if e == 0 or not any(map(eq, labels, votes)):  # e = 0 or e = 1: h decides alone
            a = infinity(like=e) if e == 0 else -infinity(like=e)
            yield Step(h, e, a, 0 * e, votes, weights, weights)
            return Stop.PERFECT
        if e >= 1:  # only by rounding, since some row is right
            return Stop.OUT_OF_RANGE

        try:
            a = learning_rate * (alpha(e) if k == 2 else samme_alpha(e, k))
            z = normalizer(weights, a, labels, votes)
            updated = next_weights(weights, a, labels, votes, z)
        except ArithmeticError:
            return Stop.OUT_OF_RANGE
        if not all(updated):  # a weight that rounds to zero could never grow back
            return Stop.OUT_OF_RANGE

        yield Step(h, e, a, z, votes, weights, updated)
        weights = updated

        if stop_below is not None:
            so_far.add([a], [h])
            if so_far.error_is_below(stop_below, first_weights, labels):
                return Stop.GOOD_ENOUGH
    return Stop.ROUNDS
