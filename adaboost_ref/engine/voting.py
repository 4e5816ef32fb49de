"""The combined vote, f(x) = sum of alpha_m h_m(x), on many rows at once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise, repeat
from operator import add
from typing import Generic, NamedTuple, cast

from adaboost_ref.arithmetic import Real, infinity
from adaboost_ref.arithmetic.rounding import digits, vote_noise
from adaboost_ref.formulas import combined_vote, sign
from adaboost_ref.formulas.samme import class_vote
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import (
    Branch,
    Hypothesis,
    Output,
    Relabelled,
    outputs_of,
    stump_sides,
)


class Stage(NamedTuple):
    """The vote on some rows: who won, decided before the scores were made floats."""

    winners: Sequence[float]  # classes, by their codes; in a regression, the medians
    scores: list[list[float]]  # [f], or with more classes [f_0, f_1, ...], each by row


@dataclass
class Voice(Generic[Real]):
    """One round's part in the vote."""

    alpha: Real
    classifier: Hypothesis

    def __post_init__(self) -> None:
        self.stump = stump_sides(h := self.classifier)
        self.size: Real = self.alpha  # the most that it adds to a score
        if isinstance(self.alpha, float) and isinstance(h, (Branch, Relabelled)):
            self.size = self.alpha * max(map(_size, h.leaves()))


def _size(output: Output) -> float:
    if isinstance(output, tuple):
        return max(map(abs, output))
    return 1 if isinstance(output, int) else abs(output)


@dataclass(frozen=True)
class Ensemble(Generic[Real]):
    """The voices, with what it takes to count them in their own arithmetic."""

    voices: Sequence[Voice[Real]]
    n_classes: int
    learning_rate: Real
    precision: int

    def stages(self, rows: Matrix, after: Iterable[int]) -> Iterator[Stage]:
        vote = RunningVote(rows, self.n_classes, self.learning_rate)
        for done, m in pairwise([0, *after]):
            with digits(self.precision):
                vote.add(self.voices[done:m])
                scores = vote.scores()
            yield Stage(winners(scores), [list(map(float, f)) for f in scores])


class RunningVote(Generic[Real]):
    """The combined vote on some rows. Rounds can be added to it in any portions."""

    def __init__(self, rows: Matrix, n_classes: int, learning_rate: Real) -> None:
        self._rows, self._k = rows, n_classes
        self._rate: Real = learning_rate
        self._sums: list[list[Real]] = []  # f, or with more classes each f_k
        self._noise: Real | int = 0

    def add(self, voices: Sequence[Voice[Real]]) -> None:
        if abs(voices[-1].alpha) == infinity(like=self._rate):  # it decides alone
            voices, self._sums, self._noise = voices[-1:], [], 0
        else:
            self._noise = vote_noise([v.size for v in voices], self._rate) + self._noise

        alphas: dict[int, list[Real]] = defaultdict(list)
        stumps = defaultdict(list)
        for voice in voices:
            if (stump := voice.stump) and len(voices) > 1:
                alphas[stump[0]].append(voice.alpha)
                stumps[stump[0]].append(stump)
            else:
                kind_of: dict[Output, int] = defaultdict(count().__next__)
                outputs = outputs_of(voice.classifier, self._rows)
                kinds = list(map(kind_of.__getitem__, outputs))
                self._add([voice.alpha], kinds, {n: [h] for h, n in kind_of.items()})

        # Rows between the same two thresholds of a feature get the same outputs.
        for feature, group in stumps.items():
            values = self._rows.features[feature]
            thresholds = sorted({threshold for _, threshold, _, _ in group})
            kinds = list(map(bisect_left, repeat(thresholds), values))
            outputs_by_kind = {
                kind: [left if x <= at else right for _, at, left, right in group]
                for kind, x in dict(zip(kinds, values, strict=True)).items()
            }
            self._add(alphas[feature], kinds, outputs_by_kind)

    def _add(
        self,
        alphas: Sequence[Real],
        kinds: Sequence[int],
        outputs: Mapping[int, Sequence[Output]],
    ) -> None:
        """Work out the vote once for each kind of row, and look it up for the rest."""
        tables: list[dict[int, Real]] = [
            {} for _ in range(self._k if self._k > 2 else 1)
        ]
        for kind, each in outputs.items():
            for table, f in zip(tables, _scores(alphas, each, self._k), strict=True):
                table[kind] = f
        parts = [map(table.__getitem__, kinds) for table in tables]
        if self._sums:
            parts = [map(add, *pair) for pair in zip(self._sums, parts, strict=True)]
        self._sums = [list(part) for part in parts]

    def scores(self) -> list[list[Real]]:
        """Scores that differ by no more than their rounding are made equal."""
        sums, rounding = self._sums, self._noise
        if not rounding:
            return sums
        if len(sums) == 1:
            return [[f if abs(f) > rounding else f - f for f in sums[0]]]
        best, apart = list(map(max, *sums)), 2 * rounding
        return [
            [top if top - f <= apart else f for f, top in zip(each, best, strict=True)]
            for each in sums
        ]


def _scores(alphas: Sequence[Real], outputs: Sequence[Output], k: int) -> list[Real]:
    """[f] or [f_0, f_1, ...] for one row, to which the rounds give these outputs."""
    if isinstance(outputs[0], tuple):  # a value for each class
        return [combined_vote(alphas, each) for each in zip(*outputs, strict=True)]
    # The cast: one model's outputs are all of a kind, and a test of each is slow.
    votes = cast("Sequence[int]", outputs)
    if k == 2:
        return [combined_vote(alphas, votes)]
    return [class_vote(alphas, votes, c) for c in range(k)]


def winners(scores: Sequence[Sequence[Real]]) -> list[int]:
    """G(x) for each row. A tie goes to the least label."""
    if len(scores) == 1:
        return list(map(sign, scores[0]))
    return [row.index(max(row)) for row in zip(*scores, strict=True)]
