"""The default learner: `best_stump` of `every_stump`, found without trying them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.learners.fits import Fitter, MergedFit
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.learners.search.criteria import Error
from adaboost_ref.learners.search.pieces import Node, Split
from adaboost_ref.learners.search.splits import Search
from adaboost_ref.stumps import Stump

_Stumps = Iterator[tuple[Stump, list[tuple[int, Node]]]]  # each with its leaves


@dataclass(frozen=True)
class LeastError:
    """Each round, the best stump. The run stops when none beats chance."""

    def start(self, data: TrainingSet) -> "StumpSearch":
        return StumpSearch(data)


class StumpSearch(Fitter):
    def __init__(self, data: TrainingSet) -> None:
        self._data, self._search = data, Search(data, "error")

    def __call__(self, weights: Sequence[Real]) -> Stump | Stop:
        stumps, beat_chance = self.best(weights)
        return next(stumps) if beat_chance else Stop.CHANCE

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        stumps, beat_chance = self._best(weights)
        return self._search.fit(*next(stumps), weights) if beat_chance else Stop.CHANCE

    def best(self, weights: Sequence[Real]) -> tuple[Iterator[Stump], bool]:
        """The stumps of least error, and whether that error beats chance.

        They come in the order of `every_stump`, and only as they are asked for: with
        many classes, millions can tie.
        """
        stumps, beat_chance = self._best(weights)
        return (h for h, _ in stumps), beat_chance

    def _best(self, weights: Sequence[Real]) -> tuple[_Stumps, bool]:
        terms, slack = summable(weights)
        root = self._search.root(terms, keep_weightless=True)
        constant, k = Error.impurity(root.totals), len(root.totals)
        tied, limit = self._search.best(root, slack, constant * slack)
        return self._stumps(root, tied, limit), k * limit < (k - 1) * sum(root.totals)

    def _stumps(self, root: Node, splits: Sequence[Split], limit: float) -> _Stumps:
        for split in splits:
            threshold, low, high = split.parted()
            rights = self._labels(high, limit)
            for left, left_error in self._labels(low, limit):
                for right, right_error in rights:
                    if left != right and left_error + right_error <= limit:
                        h = Stump(split.feature, threshold, left, right)
                        yield h, [(left, low), (right, high)]
        for label, _ in self._labels(root, limit):
            yield Stump.constant(label), [(label, root)]

    def _labels(self, node: Node, limit: float) -> list[tuple[int, float]]:
        """Each label whose error on these rows is within the limit, with that error."""
        least, top = Error.impurity(node.totals), max(node.totals)
        return [
            (label, error)
            for label, w in zip(self._data.classes, node.totals, strict=True)
            if (error := least + (top - w)) <= limit
        ]
