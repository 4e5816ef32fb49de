"""The default learner: `best_stump` of `every_stump`, found without trying them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adaboost_ref.arithmetic import Real, midpoint
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.learners.protocol import Stop, TrainingSet, class_indices
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.criteria import Side, criterion_for
from adaboost_ref.learners.search.cuts import Cut, Cuts
from adaboost_ref.stumps import Stump


@dataclass(frozen=True)
class LeastError:
    """Each round, the best stump. The run stops when none beats chance."""

    def start(self, data: TrainingSet) -> "StumpSearch":
        return StumpSearch(data)


class StumpSearch:
    def __init__(self, data: TrainingSet) -> None:
        self._classes = data.classes
        self._blocks = Blocks(data.matrix, class_indices(data), len(data.classes))
        self._error = criterion_for("error", len(data.classes))

    def __call__(self, weights: Sequence[Real]) -> Stump | Stop:
        stumps, beat_chance = self.best(weights)
        return next(stumps) if beat_chance else Stop.CHANCE

    def best(self, weights: Sequence[Real]) -> tuple[Iterator[Stump], bool]:
        """The stumps of least error, and whether that error beats chance.

        They come in the order of `every_stump`, and only as they are asked for: with
        many classes, millions can tie.
        """
        terms, slack = summable(weights)
        cuts, k = Cuts(self._blocks, terms), len(self._classes)
        constant = self._error.impurity(cuts.totals)
        tied, limit = cuts.best(self._error, slack, constant * slack)
        beat_chance = k * limit < (k - 1) * sum(cuts.totals)
        return self._stumps(tied, cuts.totals, limit), beat_chance

    def _stumps(
        self, cuts: Sequence[Cut], totals: Side, limit: float
    ) -> Iterator[Stump]:
        for cut in cuts:
            left_side, right_side = cut.sides()
            threshold = midpoint(cut.below, cut.above)
            rights = self._labels(right_side, limit)
            for left, left_error in self._labels(left_side, limit):
                for right, right_error in rights:
                    if left != right and left_error + right_error <= limit:
                        yield Stump(cut.feature, threshold, left, right)
        for label, _ in self._labels(totals, limit):
            yield Stump.constant(label)

    def _labels(self, side: Side, limit: float) -> list[tuple[int, float]]:
        """Each label whose error on this side is within the limit, with that error."""
        least, top = self._error.impurity(side), max(side)
        return [
            (self._classes[c], error)
            for c, w in enumerate(side)
            if (error := least + (top - w)) <= limit
        ]
