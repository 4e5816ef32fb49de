"""The loop of `boosting.py`, with a learning rate, more classes, guards and stops."""

from collections.abc import Generator, Sequence
from itertools import compress
from operator import eq

from adaboost_ref.arithmetic import Real, infinity, total
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.boosting import Step
from adaboost_ref.engine.voting import RunningVote
from adaboost_ref.formulas import next_weights, normalizer, weighted_error
from adaboost_ref.learners.protocol import Learner, Stop, TrainingSet, checked_votes
from adaboost_ref.variants.discrete import DISCRETE, Voting

_RIGHT_AND_WRONG = (+1, +1), (+1, -1)  # the labels and the votes of two rows


def boost(
    data: TrainingSet,
    weights: Sequence[Real],
    learner: Learner,
    n_rounds: int,
    learning_rate: Real | int = 1,
    stop_below: Real | None = None,
    variant: Voting = DISCRETE,
) -> Generator[Step[Real], None, Stop]:
    """Yield each round, then return the reason for stopping.

    The weights are positive and sum to 1. Their type sets the arithmetic.
    """
    labels, k = data.labels, len(data.classes)
    choose = learner.start(data)
    first_weights = weights
    so_far = RunningVote(data.matrix, data.classes, learning_rate)

    for m in range(1, n_rounds + 1):
        h = choose(weights)
        if isinstance(h, Stop):
            return h
        votes = checked_votes(h, data, m)
        e = weighted_error(weights, labels, votes)

        all_wrong = not any(map(eq, labels, votes))
        if variant.gives_up(e * (1 + noise(e))) or (all_wrong and k > 2):
            return Stop.CHANCE
        if e == 0 or all_wrong:  # of two classes, the one not voted for is then right
            a = -infinity(like=e) if all_wrong else infinity(like=e)
            yield Step(h, e, a, 0 * e, votes, weights, weights)
            return Stop.PERFECT
        if e >= 1:  # only by rounding, since some row is right
            return Stop.OUT_OF_RANGE

        try:
            a = learning_rate * variant.alpha(e, k)
            z, updated = _reweighted(weights, e, a, labels, votes)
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


def _reweighted(
    weights: Sequence[Real],
    e: Real,
    a: Real,
    labels: Sequence[int],
    votes: Sequence[int],
) -> tuple[Real, list[Real]]:
    """Z and the next weights. Rows of like outcome merge, so two rows stand for all."""
    # Above 1/2, taking e from 1 would lose digits, and the loss would grow each round.
    right_rows = compress(weights, map(eq, labels, votes))
    rest = 1 - e if 2 * e <= 1 else total(list(right_rows), like=e)
    z = normalizer([rest, e], a, *_RIGHT_AND_WRONG)
    one = 0 * e + 1
    right, wrong = next_weights([one, one], a, *_RIGHT_AND_WRONG, z)
    rows = zip(weights, labels, votes, strict=True)
    return z, [w * right if h == y else w * wrong for w, y, h in rows]
