"""What a split costs, and the least that any split within a block can cost.

An `impurity` is made of sums of positive terms, so even a tiny one is accurate. All the
rest is made of rough sums, and may be out by `margin`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import add, sub
from typing import Literal

CriterionName = Literal["gini", "entropy", "error"]
Side = Sequence[float]  # the weight of each class on one side of a split
Lefts = Sequence[Sequence[float]]  # for each class, its weight on the left, by block
Shares = Sequence[float] | Mapping[int, float]  # weights by row, that sum to about 1
Found = list[tuple[float, int]]  # splits: the cost, and the place of the last row left


@dataclass
class Criterion(ABC):
    """The costs of one node's splits. A split costs the impurities of its two sides."""

    totals: Side
    classes: Sequence[int]  # by row
    weights: Shares
    margin: float

    @staticmethod
    @abstractmethod
    def impurity(side: Side) -> float:
        """Zero for a side of one class. It is in proportion to the side's weight."""

    @abstractmethod
    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        """For each block, from the least and the most that can lie left of a split."""

    def costs(self, lefts: Lefts) -> list[float]:
        """Of the splits that have these weights on their left."""
        return self.lower_bounds(lefts, lefts)

    def scan(self, rows: Sequence[int], least: Side, most: Side, limit: float) -> Found:
        """Of the splits after each of a block's rows, those within the limit."""
        left = self.impurities([max(w, 0.0) for w in least], rows)
        after = [max(w, 0.0) for w in map(sub, self.totals, most)]
        right = self.impurities(after, rows[:0:-1])
        costs = map(add, left[1:], reversed(right))
        return [(cost, place) for place, cost in enumerate(costs) if cost <= limit]

    @abstractmethod
    def impurities(self, side: list[float], rows: Sequence[int]) -> list[float]:
        """The side's impurity as it is, and as each row in turn is added to it."""


class Error(Criterion):
    """The weight outside the heaviest class.

    The bounds are for stumps with two different labels. A split with one label on both
    sides has the error of a constant classifier, which is tried apart.
    """

    @staticmethod
    def impurity(side: Side) -> float:
        return sum(sorted(side)[:-1])

    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        # On one side at least, the label is not that of the heaviest class of all.
        totals, lefts, rights = self.totals, list(most), _rights(least, self.totals)
        heaviest, whole = totals.index(max(totals)), sum(totals)
        own_left, own_right = lefts.pop(heaviest), rights.pop(heaviest)
        tops = own_left, own_right, map(max, *lefts), map(max, *rights)
        return [
            whole
            - max(left + other_right, other_left + right, other_left + other_right)
            for left, right, other_left, other_right in zip(*tops, strict=True)
        ]

    def impurities(self, side: list[float], rows: Sequence[int]) -> list[float]:
        classes, weights, whole, top = self.classes, self.weights, sum(side), max(side)
        found = [whole - top]
        for i in rows:
            w, c = weights[i], classes[i]
            side[c] += w
            whole += w
            if side[c] > top:
                top = side[c]
            found.append(whole - top)
        return found


class TwoClassError(Error):
    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        minus, plus = self.totals
        return [
            one if (one := p + minus - all_m) < (other := m + plus - all_p) else other
            for m, p, all_m, all_p in zip(*least, *most, strict=True)
        ]

    def scan(self, rows: Sequence[int], least: Side, most: Side, limit: float) -> Found:
        classes, weights, (minus, plus) = self.classes, self.weights, self.totals
        lead = least[1] - least[0]  # of plus over minus, on the left
        low, high, found = limit - minus, plus - limit, []
        for place, i in enumerate(rows):
            lead = lead + weights[i] if classes[i] else lead - weights[i]
            if lead <= low or lead >= high:
                found.append((min(minus + lead, plus - lead), place))
        return found


class Gini(Criterion):
    """W (1 - the sum of the classes' squared shares) / 2, for a side of weight W."""

    @staticmethod
    def impurity(side: Side) -> float:
        whole, before, pairs = sum(side) or 1, 0.0, 0.0  # of unlike rows, over W
        for w in side:
            pairs += w * (before / whole)
            before += w
        return pairs

    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        return _by_leads(self, [0.5] * len(least), least, most)

    def costs(self, lefts: Lefts) -> list[float]:
        whole, totals = sum(self.totals), tuple(self.totals)
        near, far = self.margin / 4, whole + self.margin / 4
        return [
            (whole - left * left / (near + w) - right * right / (far - w)) / 2
            for side in zip(*lefts, strict=True)
            for w, left, right in [
                (sum(side), math.hypot(*side), math.dist(side, totals))
            ]
        ]

    def impurities(self, side: list[float], rows: Sequence[int]) -> list[float]:
        classes, weights, whole = self.classes, self.weights, sum(side)
        found = [self.impurity(side)]
        pairs = found[0] * whole
        for i in rows:
            w, c = weights[i], classes[i]
            pairs += w * (whole - side[c])
            side[c] += w
            whole += w
            found.append(pairs / whole)
        return found


class TwoClassGini(Gini):
    """A split gains lead^2 / (W W_left W_right), where lead = p M - m P.

    M and P are the weights of the two classes, and m and p their parts on the left.
    """

    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        # The best that a block could be split is with one class wholly on the left.
        (minus, plus), whole = self.totals, sum(self.totals)
        near, far = self.margin / 4, whole + self.margin / 4
        return [
            (minus * plus - (one if one > other else other)) / whole
            for m, p, all_m, all_p in zip(*least, *most, strict=True)
            for up, w in [(all_p * minus - m * plus, m + all_p)]
            for down, v in [(p * minus - all_m * plus, all_m + p)]
            for one in [up * up / ((near + w) * (far - w)) if up > 0.0 else 0.0]
            for other in [down * down / ((near + v) * (far - v)) if down < 0.0 else 0.0]
        ]

    def scan(self, rows: Sequence[int], least: Side, most: Side, limit: float) -> Found:
        classes, weights, (minus, plus) = self.classes, self.weights, self.totals
        lead, steps, whole = (
            least[1] * minus - least[0] * plus,
            (-plus, minus),
            minus + plus,
        )
        near, far = sum(least) + self.margin / 4, whole + self.margin / 2
        enough, found = minus * plus - limit * whole, []
        for place, i in enumerate(rows):
            near += (w := weights[i])
            lead += w * steps[classes[i]]
            if (gain := lead * lead / (near * (far - near))) >= enough:
                found.append(((minus * plus - gain) / whole, place))
        return found


class Entropy(Criterion):
    """W times the entropy of the classes' shares, for a side of weight W."""

    @staticmethod
    def impurity(side: Side) -> float:
        *others, top = sorted(side)
        whole = sum(side)
        terms = [-w * math.log(w / whole) for w in others if w]
        return sum(terms, top * math.log1p(sum(others) / top)) if terms else 0.0

    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        # A gain in entropy is at most the chi-squared statistic, as ln x <= x - 1.
        scales = [sum(self.totals) / max(total, self.margin) for total in self.totals]
        return _by_leads(self, scales, least, most)

    def costs(self, lefts: Lefts) -> list[float]:
        rights = _rights(lefts, self.totals)
        return list(map(add, _entropies(lefts), _entropies(rights)))

    def impurities(self, side: list[float], rows: Sequence[int]) -> list[float]:
        classes, weights, terms = self.classes, self.weights, list(map(_x_ln_x, side))
        whole, parts = sum(side), sum(terms)
        found = [_x_ln_x(whole) - parts]
        for i in rows:
            w, c = weights[i], classes[i]
            side[c] += w
            whole += w
            term = side[c] * math.log(side[c])
            parts += term - terms[c]
            terms[c] = term
            found.append(whole * math.log(whole) - parts)
        return found


class TwoClassEntropy(Entropy):
    def lower_bounds(self, least: Lefts, most: Lefts) -> list[float]:
        corners = [least[0], most[1]], [most[0], least[1]]  # as for Gini
        return list(map(min, *map(self.costs, corners)))


def _x_ln_x(x: float) -> float:
    return x * math.log(x) if x > 0.0 else 0.0


def _entropies(sides: Lefts) -> list[float]:
    found = list(map(_x_ln_x, map(sum, zip(*sides, strict=True))))
    for weights in sides:
        found = list(map(sub, found, map(_x_ln_x, weights)))
    return found


def _rights(lefts: Lefts, totals: Side) -> list[list[float]]:
    return [[total - w for w in own] for total, own in zip(totals, lefts, strict=True)]


def _by_leads(node: Criterion, scales: Side, least: Lefts, most: Lefts) -> list[float]:
    """Bounds for a gain of W (the sum of scale lead^2) / (W_left W_right).

    A class's lead is its weight on the left, less its fair share of the left.
    """
    whole, uncut = sum(node.totals), node.impurity(node.totals)
    lightest, heaviest = (list(map(sum, zip(*x, strict=True))) for x in (least, most))
    squares = [0.0] * len(lightest)
    for total, scale, lows, highs in zip(node.totals, scales, least, most, strict=True):
        share = total / whole
        squares = [
            so_far + scale * (up * up if up > down else down * down)
            for so_far, low, high, light, heavy in zip(
                squares, lows, highs, lightest, heaviest, strict=True
            )
            for up in [high - share * (light - low + high)]
            for down in [share * (heavy - high + low) - low]
        ]
    near, far = node.margin / 4, whole + node.margin / 4
    return [
        uncut - whole * square / min((near + a) * (far - a), (near + b) * (far - b))
        for square, a, b in zip(squares, lightest, heaviest, strict=True)
    ]


def criterion_for(name: CriterionName, n_classes: int) -> type[Criterion]:
    if name == "entropy":
        return TwoClassEntropy if n_classes == 2 else Entropy
    if name == "gini":
        return TwoClassGini if n_classes == 2 else Gini
    return TwoClassError if n_classes == 2 else Error
