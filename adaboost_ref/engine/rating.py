"""The loop and the vote of the variants whose leaves rate the classes with numbers."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from operator import add
from typing import cast

from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.boosting import Classifier
from adaboost_ref.engine.voting import Stage, winners, with_exact_ties
from adaboost_ref.formulas import next_weights, normalizer, sign, weighted_error
from adaboost_ref.learners.class_trees import ClassTrees
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import (
    Learner,
    RealValuedStep,
    Stop,
    TrainingSet,
    checked_votes,
    class_indices,
)
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Branch, outputs_of
from adaboost_ref.stumps import Row, Stump
from adaboost_ref.variants.real import Output, Rating, margin

Rater = Callable[[Row], Output]


def boost_by_rating(
    data: TrainingSet,
    weights: Sequence[float],
    learner: Learner,
    n_rounds: int,
    learning_rate: float,
    variant: Rating,
) -> Generator[RealValuedStep[Output], None, Stop]:
    """As `boost` does. A round's alpha is the learning rate, as h has its own scale."""
    choose = _rating_chooser(learner, data, variant)
    rounding = noise(1.0, len(weights)) * len(data.classes)

    for m in range(n_rounds):
        h = choose(weights)
        if isinstance(h, Stop):
            return h
        outputs = outputs_of(h, data.matrix)
        # Rows with the same label and output are of one kind, and merge into one row.
        kinds: dict[tuple[int, Output], int] = defaultdict(count().__next__)
        kind_of_row = list(
            map(kinds.__getitem__, zip(data.labels, outputs, strict=True))
        )
        merged = [0.0] * len(kinds)
        for kind, w in zip(kind_of_row, weights, strict=True):
            merged[kind] += w
        labels, ones = [y for y, _ in kinds], [1] * len(kinds)
        e = weighted_error(merged, labels, [_favourite(output) for _, output in kinds])
        margins = [margin(y, output) for y, output in kinds]
        if max(map(abs, margins)) <= rounding:
            return Stop.CHANCE

        try:
            z = normalizer(merged, learning_rate, ones, margins)
            factors = next_weights([1.0] * len(kinds), learning_rate, ones, margins, z)
        except ArithmeticError:
            return Stop.OUT_OF_RANGE
        updated = [w * factors[k] for w, k in zip(weights, kind_of_row, strict=True)]
        if not all(updated):  # a weight that rounds to zero could never grow back
            return Stop.OUT_OF_RANGE

        yield RealValuedStep(h, e, learning_rate, z, outputs, weights, updated)
        weights = updated
        if e == 0 and m == 0:  # a later one may be outvoted, so the run goes on
            return Stop.PERFECT
    return Stop.ROUNDS


def _favourite(output: Output) -> int:
    return output.index(max(output)) if isinstance(output, tuple) else sign(output)


@dataclass(frozen=True)
class Rated:
    """A classifier of the user's own, with an output in place of each of its votes."""

    classifier: Classifier
    outputs: Mapping[int, Output]

    def __call__(self, x: Row) -> Output:
        return self.outputs[self.classifier(x)]


def _rating_chooser(
    learner: Learner, data: TrainingSet, variant: Rating
) -> Callable[[Sequence[float]], Rater | Stop]:
    """Any learner will do: the rows that get one vote from it make one leaf."""
    if isinstance(learner, Tree):
        trees = ClassTrees(data, learner.max_depth, learner.criterion)
        return lambda weights: trees.grow(weights, variant.leaf)
    choose, classes, k = learner.start(data), class_indices(data), len(data.classes)
    round_numbers = count(1)

    def rate(weights: Sequence[float]) -> Rater | Stop:
        h = choose(weights)
        if isinstance(h, Stop):
            return h
        sides = {vote: [0.0] * k for vote in data.classes}
        votes = checked_votes(h, data, next(round_numbers))
        for vote, c, w in zip(votes, classes, weights, strict=True):
            sides[vote][c] += w
        # A leaf that no row reaches favours no class.
        outputs = {v: variant.leaf(s if any(s) else [1] * k) for v, s in sides.items()}
        if isinstance(h, Stump):
            return Branch(h.feature, h.threshold, outputs[h.left], outputs[h.right])
        return Rated(h, outputs)

    return rate


def rated_stages(
    raters: Sequence[Rater], rate: float, rows: Matrix, each_round: bool
) -> Iterator[Stage]:
    """The sum of the outputs, times the rate: after each round, or after the last."""
    sums: list[list[float]] = []
    size = 0.0  # of the terms, which bounds the rounding of their sum
    for m, h in enumerate(raters, start=1):
        outputs = outputs_of(h, rows)
        terms = _by_score(outputs)
        leaves = _by_score(list(h.leaves()) if isinstance(h, Branch) else outputs)
        size += 1 + max(abs(value) for each in leaves for value in each)
        sums = sums or [[0.0] * len(rows) for _ in terms]
        sums = [list(map(add, *pair)) for pair in zip(sums, terms, strict=True)]
        if each_round or m == len(raters):
            tied = with_exact_ties(sums, noise(1.0) * size)
            yield Stage(winners(tied), [[rate * f for f in each] for each in tied])


def _by_score(outputs: Sequence[Output]) -> Sequence[Sequence[float]]:
    """[f], or with more classes [f_0, f_1, ...], each by row."""
    if isinstance(outputs[0], tuple):
        return list(zip(*outputs, strict=True))
    # The cast: one model's outputs are all of a kind, and a test of each is slow.
    return [cast("Sequence[float]", outputs)]
