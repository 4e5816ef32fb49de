"""The default learner: `best_stump` of `every_stump`, found without trying them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adaboost_ref.arithmetic import Real, midpoint
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.learners.fits import Fitter, MergedFit, merged_fit
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.learners.search.criteria import Side, criterion_for
from adaboost_ref.learners.search.splits import Split, Splits
from adaboost_ref.learners.search.weighing import Blocks
from adaboost_ref.stumps import Stump

_Weighed = tuple[Stump, dict[int, Side]]  # with each class's weight under each vote


@dataclass(frozen=True)
class LeastError:
    """Each round, the best stump. The run stops when none beats chance."""

    def start(self, data: TrainingSet) -> "StumpSearch":
        return StumpSearch(data)


class StumpSearch(Fitter):
    def __init__(self, data: TrainingSet) -> None:
        self._data, k = data, len(data.classes)
        self._blocks = Blocks(data.matrix, data.class_indices, k)
        self._error = criterion_for("error", k)

    def __call__(self, weights: Sequence[Real]) -> Stump | Stop:
        stumps, beat_chance = self.best(weights)
        return next(stumps) if beat_chance else Stop.CHANCE

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        stumps, beat_chance = self._search(weights)
        if not beat_chance:
            return Stop.CHANCE
        h, leaves = next(stumps)
        if isinstance(weights[0], float):
            return MergedFit(h, leaves, self._data)
        return merged_fit(h, self._data, weights)  # the search's sums were to scale

    def best(self, weights: Sequence[Real]) -> tuple[Iterator[Stump], bool]:
        """The stumps of least error, and whether that error beats chance.

        They come in the order of `every_stump`, and only as they are asked for: with
        many classes, millions can tie.
        """
        stumps, beat_chance = self._search(weights)
        return (h for h, _ in stumps), beat_chance

    def _search(self, weights: Sequence[Real]) -> tuple[Iterator[_Weighed], bool]:
        terms, slack = summable(weights)
        splits, k = Splits(self._blocks, terms), len(self._data.classes)
        constant = self._error.impurity(splits.totals)
        tied, limit = splits.best(self._error, slack, constant * slack)
        beat_chance = k * limit < (k - 1) * sum(splits.totals)
        return self._stumps(tied, splits.totals, limit), beat_chance

    def _stumps(
        self, splits: Sequence[Split], totals: Side, limit: float
    ) -> Iterator[_Weighed]:
        for split in splits:
            low, high = split.sides()
            threshold = midpoint(split.below, split.above)
            rights = self._labels(high, limit)
            for left, left_error in self._labels(low, limit):
                for right, right_error in rights:
                    if left != right and left_error + right_error <= limit:
                        h = Stump(split.feature, threshold, left, right)
                        yield h, {left: low, right: high}
        for label, _ in self._labels(totals, limit):
            yield Stump.constant(label), {label: totals}

    def _labels(self, side: Side, limit: float) -> list[tuple[int, float]]:
        """Each label whose error on this side is within the limit, with that error."""
        least, top = self._error.impurity(side), max(side)
        return [
            (label, error)
            for label, w in zip(self._data.classes, side, strict=True)
            if (error := least + (top - w)) <= limit
        ]
