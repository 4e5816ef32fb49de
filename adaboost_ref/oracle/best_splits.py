"""The oracle's own search: every split of the data, and which of them are best."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import (
    accumulate,
    chain,
    compress,
    groupby,
    pairwise,
    permutations,
    product,
)
from operator import add
from typing import NamedTuple

from adaboost_ref.oracle.declared import Criterion
from adaboost_ref.oracle.precision import DOUBLE_NOISE, FLOAT32_NOISE
from adaboost_ref.stumps import Row, Stump

Side = Sequence[float]  # the weight of each class among some rows


def misclassified(side: Side) -> float:
    return sum(side) - max(side)


def gini(side: Side) -> float:
    """With two classes, this also ranks splits as their squared error does."""
    whole = sum(side)
    return whole - math.hypot(*side) ** 2 / whole if whole else 0.0


def entropy(side: Side) -> float:
    whole = sum(side)
    return sum([w * (math.log2(whole) - math.log2(w)) for w in side if w])


def least_normalizer(side: Side) -> float:
    """A leaf's part of Z in Real AdaBoost: 2 sqrt(W+ W-) for two classes."""
    return len(side) * math.prod([math.pow(w, 1 / len(side)) for w in side])


IMPURITIES: Mapping[Criterion, Callable[[Side], float]] = {
    "error": misclassified,
    "gini": gini,
    "entropy": entropy,
    "z": least_normalizer,
}


class Split(NamedTuple):
    feature: int
    value: float  # the greatest on the left
    left: Side
    right: Side


class Cuts(NamedTuple):
    """Some places between one feature's values, in order."""

    values: Sequence[float]
    counts: Sequence[Sequence[int]]  # for each class, its rows to the left of each


class Column:
    """One feature's rows, in the order of their values."""

    def __init__(
        self, x: Sequence[float], y: Sequence[int], rows: Sequence[int], k: int
    ) -> None:
        self.x, self.y, self.order = x, y, sorted(rows, key=x.__getitem__)
        self.rows_of_class: list[list[int]] = [[] for _ in range(k)]
        for i in self.order:
            self.rows_of_class[y[i]].append(i)

    def _cuts(self, inside_one_class: bool) -> Cuts:
        count, values, counts = [0] * len(self.rows_of_class), [], []
        groups = groupby(self.order, key=self.x.__getitem__)
        labelled = [(value, [self.y[i] for i in rows]) for value, rows in groups]
        for (value, here), (_, following) in pairwise(labelled):
            for k in here:
                count[k] += 1
            if inside_one_class or len({*here, *following}) > 1:
                values.append(value)
                counts.append(tuple(count))
        return Cuts(values, list(zip(*counts, strict=True)))

    @cached_property
    def every_cut(self) -> Cuts:
        return self._cuts(inside_one_class=True)

    @cached_property
    def borders(self) -> Cuts:
        """Impurities are concave, so no cut inside a run of one class beats these."""
        return self._cuts(inside_one_class=False)

    def lefts(self, cuts: Cuts, weights: Sequence[float]) -> Iterator[list[float]]:
        """For each class, its weight to the left of each cut, and last its whole."""
        for rows, counts in zip(self.rows_of_class, cuts.counts, strict=False):
            running = [0.0, *accumulate([weights[i] for i in rows])]
            yield [running[count] for count in counts] + running[-1:]

    def sides(
        self, cuts: Cuts, weights: Sequence[float]
    ) -> tuple[Iterator[Side], Iterator[Side]]:
        """The left side of each cut, and the right side of each."""
        left, right = [], []
        for *on_the_left, whole in self.lefts(cuts, weights):
            left.append(on_the_left)
            right.append([whole - w for w in on_the_left])
        return zip(*left, strict=True), zip(*right, strict=True)

    def costs(self, criterion: Criterion, weights: Sequence[float]) -> Iterable[float]:
        """The impurity that is left by a cut at each border."""
        if criterion == "gini" and len(self.borders.counts) == 2:  # twice as fast
            (*minuses, minus), (*pluses, plus) = self.lefts(self.borders, weights)
            return [
                2 * m * p / (m + p or 1)
                + 2 * (minus - m) * (plus - p) / (minus - m + (plus - p) or 1)
                for m, p in zip(minuses, pluses, strict=True)
            ]
        impurity = IMPURITIES[criterion]
        left, right = self.sides(self.borders, weights)
        return map(add, map(impurity, left), map(impurity, right))

    @cached_property
    def _can_cut(self) -> Sequence[bool]:
        return [self.x[i] < self.x[j] for i, j in pairwise(self.order)]

    def running_sums(self, terms: Sequence[float]) -> Iterator[float]:
        """The sum of the rows' terms to the left of each cut."""
        return compress(accumulate([terms[i] for i in self.order]), self._can_cut)

    def separates(self, votes: Sequence[int]) -> bool:
        """Whether the votes change at one cut of this feature at most."""
        changes = ((i, j) for i, j in pairwise(self.order) if votes[i] != votes[j])
        first = next(changes, None)
        return not first or (self.x[first[0]] < self.x[first[1]] and not any(changes))


class Search:
    """A data set, sorted once. Rows that are not `present` offer no cuts."""

    def __init__(
        self,
        X: Sequence[Row],
        y: Sequence[int],
        codes: Sequence[int],
        present: Sequence[float] | None = None,
    ) -> None:
        self.codes = codes
        self.class_of = [codes.index(label) for label in y]
        rows = [i for i in range(len(y)) if present is None or present[i]]
        self.columns = [
            Column(x, self.class_of, rows, len(codes)) for x in zip(*X, strict=True)
        ]

    @cached_property
    def head_counts(self) -> list[Split]:
        """Every split, with the number of rows of each class in place of its weight."""
        return Choice(self, [1.0] * len(self.class_of)).splits

    def is_a_stump(self, votes: Sequence[int]) -> bool:
        return any(column.separates(votes) for column in self.columns)


@dataclass
class Choice:
    """The choice that a learner faced in one round.

    A search may or may not offer constant classifiers, and either is accepted.
    """

    search: Search
    weights: Sequence[float]
    rounding: float = 0.0

    def __post_init__(self) -> None:
        self._least: dict[Criterion, float] = {}
        self._least_unlike: dict[Criterion, float] = {}

    def at_most(self, cost: float, bound: float) -> bool:
        return cost <= bound * (1 + FLOAT32_NOISE) + DOUBLE_NOISE + 4 * self.rounding

    def leads(self, side: Side, k: int) -> bool:
        return self.at_most(max(side), side[k])

    def _leaders(self, side: Side) -> list[int]:
        top = max(side)
        return [k for k, w in enumerate(side) if self.at_most(top, w)]

    @cached_property
    def splits(self) -> list[Split]:
        return [
            Split(j, *split)
            for j, column in enumerate(self.search.columns)
            for split in zip(
                column.every_cut.values,
                *column.sides(column.every_cut, self.weights),
                strict=True,
            )
        ]

    def least(self, criterion: Criterion) -> float:
        """The least impurity of any split; infinite if every feature is constant."""
        if criterion == "error" and len(self.search.codes) == 2:
            with_two = self.least_error_with_two_labels
            return min(with_two, *self._wholes) if with_two < math.inf else with_two
        if criterion not in self._least:
            costs = (c.costs(criterion, self.weights) for c in self.search.columns)
            self._least[criterion] = min(chain(*costs), default=math.inf)
        return self._least[criterion]

    @cached_property
    def _wholes(self) -> Side:
        """The weight of each class."""
        return self.sides([0] * len(self.weights))[0]

    @cached_property
    def least_error_with_two_labels(self) -> float:
        """For a search that never puts one label on both sides."""
        if len(self.search.codes) > 2:
            return min(map(error_with_two_labels, self.splits), default=math.inf)
        # If the + rows lead the - rows by d on the left, a stump's error is W- + d
        # with -1 on the left, and W+ - d with +1.
        rows = zip(self.weights, self.search.class_of, strict=True)
        signed, (minus, plus) = [w if k else -w for w, k in rows], self._wholes
        leads = [d for c in self.search.columns for d in c.running_sums(signed)]
        return (
            max(0.0, min(minus + min(leads), plus - max(leads))) if leads else math.inf
        )

    def _least_with_two_labels(self, criterion: Criterion) -> float:
        if criterion == "error":
            return self.least_error_with_two_labels
        if criterion not in self._least_unlike:
            impurity = IMPURITIES[criterion]
            costs = (
                impurity(left) + impurity(right)
                for _, _, left, right in self.splits
                if not any(self.leads(right, k) for k in self._leaders(left))
            )
            self._least_unlike[criterion] = min(costs, default=0.0)
        return self._least_unlike[criterion]

    def best(self, criterion: Criterion) -> list[Split]:
        """The splits of least impurity, among those at a border between classes."""
        least, found = self.least(criterion), []
        for j, column in enumerate(self.search.columns):
            costs = list(column.costs(criterion, self.weights))
            if self.at_most(min(costs, default=math.inf), least):
                sides = column.sides(column.borders, self.weights)
                splits = zip(costs, column.borders.values, *sides, strict=True)
                found += [
                    Split(j, value, left, right)
                    for cost, value, left, right in splits
                    if self.at_most(cost, least)
                ]
        return found

    def sides(self, votes: Sequence[int]) -> dict[int, Side]:
        """For each vote, the weight of each class among the rows that get it."""
        sides = {vote: [0.0] * len(self.search.codes) for vote in set(votes)}
        for w, k, vote in zip(self.weights, self.search.class_of, votes, strict=True):
            sides[vote][k] += w
        return {**sides}

    def impurity(self, criterion: Criterion, sides: Mapping[int, Side]) -> float:
        return sum(map(IMPURITIES[criterion], sides.values()))

    def error(self, sides: Mapping[int, Side]) -> float:
        index = self.search.codes.index
        return sum([sum(side) - side[index(vote)] for vote, side in sides.items()])

    def cost(self, criterion: Criterion, sides: Mapping[int, Side]) -> float:
        if criterion == "error":
            return self.error(sides)
        return self.impurity(criterion, sides)

    def allows_leaves(self, criterion: Criterion, sides: Mapping[int, Side]) -> bool:
        return self.at_most(self.impurity(criterion, sides), self.least(criterion))

    def allows(self, criterion: Criterion, sides: Mapping[int, Side]) -> bool:
        """Whether a right search could end in a stump with these labelled sides."""
        cost, index = self.cost(criterion, sides), self.search.codes.index
        if criterion != "error":
            by_majority = all(self.leads(s, index(vote)) for vote, s in sides.items())
            if len(sides) == 1:  # a best split can have the same label on both sides
                k = index(next(iter(sides)))
                return (by_majority and self.allows_leaves(criterion, sides)) or any(
                    self.leads(split.left, k) and self.leads(split.right, k)
                    for split in self.best(criterion)
                )
            if not by_majority and (len(self.search.codes) > 2 or self._flipped(sides)):
                return False
        return self.at_most(cost, self.least(criterion)) or self.at_most(
            cost, self._least_with_two_labels(criterion)
        )

    def _flipped(self, sides: Mapping[int, Side]) -> bool:
        return not self.at_most(self.error(sides), 0.5)

    def allowed(self, criterion: Criterion) -> Iterator[tuple[Stump, float]]:
        """Each stump that a right search might choose, with its error."""
        codes = self.search.codes
        leading = [codes[k] for k in self._leaders(self._wholes)]
        for code in codes if len(codes) == 2 else leading:
            whole = {code: self._wholes}
            if self.allows(criterion, whole):
                yield Stump.constant(code), self.error(whole)
        impurity = IMPURITIES[criterion]
        bound = max(self.least(criterion), self._least_with_two_labels(criterion))
        for feature, value, left, right in self.splits:
            if not self.at_most(impurity(left) + impurity(right), bound):
                continue
            leaders = product(self._leaders(left), self._leaders(right))
            for j, k in permutations((0, 1)) if len(codes) == 2 else leaders:
                sides = {codes[j]: left, codes[k]: right}
                if j != k and self.allows(criterion, sides):
                    yield Stump(feature, value, codes[j], codes[k]), self.error(sides)


def error_with_two_labels(split: Split) -> float:
    """Each side takes its first class, or one of the two gives way to its second."""
    left, right = split.left, split.right
    (left_2, left_1), (right_2, right_1) = sorted(left)[-2:], sorted(right)[-2:]
    kept = left_1 + right_1
    if left.index(left_1) == right.index(right_1):
        kept = max(left_1 + right_2, left_2 + right_1)
    return max(0.0, sum(left) + sum(right) - kept)
