"""The combined classifier, applied to many rows at once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat
from operator import add, itemgetter
from typing import Generic

from adaboost_ref.arithmetic import Real, infinity
from adaboost_ref.arithmetic.rounding import noise, vote_noise
from adaboost_ref.formulas import combined_vote, sign, weighted_error
from adaboost_ref.formulas.samme import class_vote
from adaboost_ref.weak import Classifier, Row, Stump, votes_of


class Tally(Generic[Real]):
    """The combined vote on some rows. Rounds can be added to it in any portions."""

    def __init__(
        self, rows: Sequence[Row], classes: Sequence[int], learning_rate: Real | int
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

        # Stumps on one feature are taken together; any other classifier is by itself.
        groups: dict[int, list[int]] = defaultdict(list)
        for m, h in enumerate(classifiers):
            groups[h.feature if isinstance(h, Stump) else -1 - m].append(m)
        for group in groups.values():
            members = [classifiers[m] for m in group]
            self._add_group([alphas[m] for m in group], members)

    def _add_group(self, alphas: Sequence[Real], members: Sequence[Classifier]) -> None:
        """Work out the vote once for each kind of row, and look it up for the rest."""
        kinds = _kinds_of_row(members, self._rows)
        examples = dict(zip(kinds, self._rows, strict=True))
        rows = list(examples.values())
        votes = zip(*(votes_of(h, rows) for h in members), strict=True)
        patterns = dict(zip(examples, votes, strict=True))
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
        """[f] or [f_0, f_1, ...], by row. Votes that tie are made exactly equal."""
        blur = self._noise
        if len(self._classes) == 2:
            return [[f if not blur or abs(f) > blur else f - f for f in self._sums[0]]]
        best = list(map(max, *self._sums))
        return [
            [
                top if blur and top - f <= 2 * blur else f
                for f, top in zip(sums, best, strict=True)
            ]
            for sums in self._sums
        ]

    def error_is_below(
        self, threshold: Real, weights: Sequence[Real], labels: Sequence[int]
    ) -> bool:
        error = weighted_error(weights, labels, winners(self.scores()))
        return error * (1 + noise(error)) < threshold


def winners(scores: Sequence[Sequence[Real]]) -> list[int]:
    """G(x) for each row, from a tally's scores. A tie goes to the least label."""
    if len(scores) == 1:
        return list(map(sign, scores[0]))
    return [row.index(max(row)) for row in zip(*scores, strict=True)]


def _kinds_of_row(members: Sequence[Classifier], rows: Sequence[Row]) -> list[int]:
    """A number for each row. Rows with the same number get the same votes."""
    first = members[0]
    if not isinstance(first, Stump):
        return votes_of(first, rows)
    thresholds = sorted({h.threshold for h in members if isinstance(h, Stump)})
    values = map(itemgetter(first.feature), rows)
    return list(map(bisect_left, repeat(thresholds), values))
