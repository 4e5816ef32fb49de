"""The loop and the vote of AdaBoost.R2."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import repeat
from random import Random
from typing import Protocol

from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.engine.resampling import resample
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.number_trees import NumberTrees
from adaboost_ref.learners.protocol import RealValuedStep, Stop, TrainingSet
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.stumps import Row
from adaboost_ref.variants.r2 import (
    R2,
    mean_loss,
    r2_alpha,
    reweighted,
    weighted_median,
)

Predictor = Callable[[Row], float]
_ROWS_AT_A_TIME = 4096  # so that memory does not grow with rows times rounds


class RegressionLearner(Protocol):
    def start(
        self, data: TrainingSet[float], /
    ) -> Callable[[Sequence[float]], Predictor | Stop]:
        """As a `Learner`'s. A row's weight is its share of the round's resample."""


def boost_regression(
    data: TrainingSet[float],
    weights: Sequence[float],
    learner: Tree | RegressionLearner,
    n_rounds: int,
    learning_rate: float,
    variant: R2,
    draw: Random,
) -> Generator[RealValuedStep[float], None, Stop]:
    """As `boost` does."""
    n = len(weights)
    choose: Callable[[Sequence[float]], Predictor | Stop]
    if isinstance(learner, Tree):
        choose = NumberTrees(data, learner.max_depth).grow
    else:
        choose = learner.start(data)

    for m in range(1, n_rounds + 1):
        h = choose([times / n for times in resample(draw, n, weights)])
        if isinstance(h, Stop):
            return h
        outputs = outputs_of(h, data.matrix)
        if not all(map(math.isfinite, outputs)):
            raise ValueError(f"round {m}: the learner must predict finite numbers")
        losses = variant.losses(data.labels, outputs)
        e = mean_loss(weights, losses)

        if e == 0:
            yield RealValuedStep(h, e, math.inf, 0.0, outputs, weights, weights)
            return Stop.PERFECT
        if 2 * e * (1 + noise(e)) >= 1:
            if m == 1:  # there is no other predictor, so it stands alone, with no say
                yield RealValuedStep(h, e, 0.0, 1.0, outputs, weights, weights)
            return Stop.CHANCE

        try:
            a = learning_rate * r2_alpha(e)
            z, updated = reweighted(weights, a, losses)
        except ArithmeticError:
            return Stop.OUT_OF_RANGE
        if not all(w > 0 for w in updated):  # a zero could never grow back
            return Stop.OUT_OF_RANGE

        yield RealValuedStep(h, e, a, z, outputs, weights, updated)
        weights = updated
    return Stop.ROUNDS


def medians(
    alphas: Sequence[float], predictors: Sequence[Predictor], rows: Matrix
) -> list[float]:
    found: list[float] = []
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        some = rows.take(range(start, min(start + _ROWS_AT_A_TIME, len(rows))))
        by_row = zip(*(outputs_of(h, some) for h in predictors), strict=True)
        found += map(weighted_median, repeat(alphas), by_row)
    return found


def staged_medians(
    alphas: Sequence[float], predictors: Sequence[Predictor], rows: Matrix
) -> Iterator[list[float]]:
    so_far = []
    for h in predictors:
        so_far.append(outputs_of(h, rows))
        yield [weighted_median(alphas, row) for row in zip(*so_far, strict=True)]
