"""The combined classifier, applied to many rows at once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import add
from typing import Generic, NamedTuple

from adaboost_ref.arithmetic import Real, infinity
from adaboost_ref.arithmetic.rounding import digits, noise, vote_noise
from adaboost_ref.boosting import Classifier
from adaboost_ref.formulas import combined_vote, sign, weighted_error
from adaboost_ref.formulas.samme import class_vote
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import votes_of
from adaboost_ref.stumps import Stump
from adaboost_ref.variants.discrete import class_codes


class Stage(NamedTuple):
    """The vote on some rows: who won, decided before the scores were made floats."""

    winners: list[int]
    scores: list[list[float]]  # [f], or with more classes [f_0, f_1, ...], each by row


@dataclass(frozen=True)
class Ensemble(Generic[Real]):
    """The voters, with what it takes to count their votes in their own arithmetic."""

    alphas: Sequence[Real]
    classifiers: Sequence[Classifier]
    n_classes: int
    learning_rate: Real
    precision: int = 28

    def stages(self, rows: Matrix, each_round: bool) -> Iterator[Stage]:
        step = 1 if each_round else len(self.alphas)
        vote = RunningVote(rows, class_codes(self.n_classes), self.learning_rate)
        for m in range(0, len(self.alphas), step):
            with digits(self.precision):
                vote.add(self.alphas[m : m + step], self.classifiers[m : m + step])
                scores = vote.scores()
            yield Stage(winners(scores), [list(map(float, f)) for f in scores])


class RunningVote(Generic[Real]):
    """The combined vote on some rows. Rounds can be added to it in any portions."""

    def __init__(
        self, rows: Matrix, classes: Sequence[int], learning_rate: Real | int
    ) -> None:
        self._rows = rows
        self._classes = classes
        self._rate: Real | int = learning_rate
        self._sums: list[list[Real]] = []  # f, or with more classes each f_k
        self._noise: Real | int = 0

    def add(self, alphas: Sequence[Real], classifiers: Sequence[Classifier]) -> None:
        if abs(alphas[-1]) == infinity(like=alphas[-1]):  # that classifier decides
            alphas, classifiers = alphas[-1:], classifiers[-1:]
            self._sums, self._noise = [], 0
        else:
            self._noise = vote_noise(alphas, self._rate) + self._noise

        by_feature: dict[int, list[tuple[Real, Stump]]] = defaultdict(list)
        for a, h in zip(alphas, classifiers, strict=True):
            if isinstance(h, Stump):
                by_feature[h.feature].append((a, h))
            else:
                votes = votes_of(h, self._rows)
                self._add_kinds([a], votes, {vote: [vote] for vote in set(votes)})
        for feature, group in by_feature.items():
            self._add_stumps(feature, [a for a, _ in group], [h for _, h in group])

    def _add_stumps(
        self, feature: int, alphas: Sequence[Real], stumps: Sequence[Stump]
    ) -> None:
        """Rows between the same two thresholds of a feature get the same votes."""
        values = self._rows.features[feature]
        thresholds = sorted({h.threshold for h in stumps})
        kinds = list(map(bisect_left, repeat(thresholds), values))
        patterns = {
            kind: [h.left if x <= h.threshold else h.right for h in stumps]
            for kind, x in dict(zip(kinds, values, strict=True)).items()
        }
        self._add_kinds(alphas, kinds, patterns)

    def _add_kinds(
        self, alphas: Sequence[Real], kinds: list[int], patterns: dict[int, list[int]]
    ) -> None:
        """Work out the vote once for each kind of row, and look it up for the rest."""
        if len(self._classes) == 2:
            tables = [{kind: combined_vote(alphas, v) for kind, v in patterns.items()}]
        else:
            tables = [
                {kind: class_vote(alphas, v, k) for kind, v in patterns.items()}
                for k in self._classes
            ]
        parts = [map(table.__getitem__, kinds) for table in tables]
        if self._sums:
            parts = [map(add, *pair) for pair in zip(self._sums, parts, strict=True)]
        self._sums = [list(part) for part in parts]

    def scores(self) -> list[list[Real]]:
        return with_exact_ties(self._sums, self._noise)

    def error_is_below(
        self, threshold: Real, weights: Sequence[Real], labels: Sequence[int]
    ) -> bool:
        error = weighted_error(weights, labels, winners(self.scores()))
        return error * (1 + noise(error)) < threshold


def with_exact_ties(sums: list[list[Real]], rounding: Real | int) -> list[list[Real]]:
    """Votes that differ by no more than their rounding are made equal."""
    if not rounding:
        return sums
    if len(sums) == 1:
        return [[f if abs(f) > rounding else f - f for f in sums[0]]]
    best, apart = list(map(max, *sums)), 2 * rounding
    return [
        [top if top - f <= apart else f for f, top in zip(each, best, strict=True)]
        for each in sums
    ]


def winners(scores: Sequence[Sequence[Real]]) -> list[int]:
    """G(x) for each row. A tie goes to the least label."""
    if len(scores) == 1:
        return list(map(sign, scores[0]))
    return [row.index(max(row)) for row in zip(*scores, strict=True)]
