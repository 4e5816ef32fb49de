"""What a split costs, and the least that any split within a block can cost.

A cost is made of sums of positive terms, so even a tiny one is accurate. A lower bound
is made of differences, so it may be too high by a rounding error, within `margin`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import add, mul, sub
from typing import Literal, NamedTuple

from adaboost_ref.learners.search.sums import sums_from_left, sums_from_right

CriterionName = Literal["gini", "entropy", "error"]
Side = Sequence[float]  # the weight of each class on one side of a split
Lefts = Sequence[Sequence[float]]  # for each class, its weight on the left, by block


class Rows(NamedTuple):
    """Some rows, and the lists in which to look up the class and weight of each."""

    members: Sequence[int]
    classes: Sequence[int]
    weights: Sequence[float]


class Criterion(ABC):
    @abstractmethod
    def impurities(self, side: Side, rows: Rows) -> list[float]:
        """The side's impurity as it is, and as it takes in each row in turn."""

    @abstractmethod
    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        """For each block, from the least and the most that can lie left of a split."""

    def edge_bounds(self, lefts: Lefts, totals: Side, margin: float) -> list[float]:
        """The same for blocks that have only one split."""
        return self.lower_bounds(lefts, lefts, totals, margin)

    def closer_bound(
        self, left: Side, totals: Side, rows: Rows, margin: float
    ) -> float:
        """A bound for one block from a quick pass over its rows, if there is one."""
        return -math.inf

    def impurity(self, side: Side) -> float:
        """Zero for a side of one class. It is in proportion to the side's weight."""
        return self.impurities(side, Rows([], [], []))[0]

    def costs(self, before: Side, rows: Rows, after: Side) -> list[float]:
        """Of the split with none of the rows on its left, with one, and so on."""
        members, classes, weights = rows
        right = self.impurities(after, Rows(members[::-1], classes, weights))
        return list(map(add, self.impurities(before, rows), reversed(right)))


class Error(Criterion):
    """The weight outside the heaviest class.

    The bounds are for stumps with two different labels. A split with one label on both
    sides has the error of a constant classifier, which is tried apart.
    """

    def impurities(self, side: Side, rows: Rows) -> list[float]:
        (members, classes, weights), side = rows, list(side)
        *others, top = sorted(side)
        found = [wrong := sum(others)]
        for i in members:
            had = side[c := classes[i]]
            side[c] = has = had + weights[i]
            if has < top:
                wrong += weights[i]
            else:  # this class takes the lead, or keeps it
                wrong += top - had
                top = has
            found.append(wrong)
        return found

    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # On one side at least, the label is not that of the heaviest class of all.
        rights = [[t - x for x in xs] for t, xs in zip(totals, least, strict=True)]
        lefts, heaviest, whole = list(most), totals.index(max(totals)), sum(totals)
        own_left, own_right = lefts.pop(heaviest), rights.pop(heaviest)
        tops = own_left, own_right, map(max, *lefts), map(max, *rights)
        return [
            whole
            - max(left + other_right, other_left + right, other_left + other_right)
            for left, right, other_left, other_right in zip(*tops, strict=True)
        ]


class TwoClassError(Error):
    def costs(self, before: Side, rows: Rows, after: Side) -> list[float]:
        """With two different labels, or a constant would tie with whole blocks."""
        members, classes, weights = rows
        minuses = [0 if classes[i] else weights[i] for i in members]
        pluses = [weights[i] if classes[i] else 0 for i in members]
        one = map(
            add, sums_from_left(pluses, before[1]), sums_from_right(minuses, after[0])
        )
        other = map(
            add, sums_from_left(minuses, before[0]), sums_from_right(pluses, after[1])
        )
        return [a if a < b else b for a, b in zip(one, other, strict=True)]

    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        minus, plus = totals
        return [
            one if (one := p + minus - all_m) < (other := m + plus - all_p) else other
            for m, p, all_m, all_p in zip(*least, *most, strict=True)
        ]

    def closer_bound(
        self, left: Side, totals: Side, rows: Rows, margin: float
    ) -> float:
        members, classes, weights = rows
        lowest = highest = lead = left[1] - left[0]  # of plus over minus, on the left
        for i in members:
            if classes[i]:
                lead += weights[i]
                if lead > highest:
                    highest = lead
            else:
                lead -= weights[i]
                if lead < lowest:
                    lowest = lead
        return min(totals[0] + lowest, totals[1] - highest)


class Gini(Criterion):
    """W (1 - the sum of the classes' squared shares) / 2, for a side of weight W.

    So a split costs half of: the whole weight, less each side's sum of squares over W.
    """

    def impurities(self, side: Side, rows: Rows) -> list[float]:
        (members, classes, weights), side = rows, list(side)
        whole = pairs = 0.0  # pairs of unlike rows, by weight
        for w in side:
            pairs += w * whole
            whole += w
        found = [pairs and pairs / whole]
        for i in members:
            w, c = weights[i], classes[i]
            pairs += w * (whole - side[c])
            side[c] += w
            whole += w
            found.append(pairs / whole)
        return found

    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        scales = [0.5] * len(totals)
        return _by_leads(self.impurity(totals), scales, least, most, totals, margin)

    def edge_bounds(self, lefts: Lefts, totals: Side, margin: float) -> list[float]:
        whole, point = sum(totals), tuple(totals)
        near, far = margin / 4, whole + margin / 4
        return [
            (whole - left * left / (near + w) - right * right / (far - w)) / 2
            for side in zip(*lefts, strict=True)
            for w, left, right in [
                (sum(side), math.hypot(*side), math.dist(side, point))
            ]
        ]

    def closer_bound(
        self, left: Side, totals: Side, rows: Rows, margin: float
    ) -> float:
        members, classes, weights = rows
        side, right = list(left), list(map(sub, totals, left))
        near, far = sum(side) + margin / 4, sum(right) + margin / 4
        squares, others = sum(map(mul, side, side)), sum(map(mul, right, right))
        others += 4 * (len(members) + len(side)) * math.ulp(others)  # for rounding
        most = squares / near + others / far
        for i in members:
            w, c = weights[i], classes[i]
            had = side[c]
            side[c] = has = had + w
            squares += w * (had + has)
            others -= w * (2 * totals[c] - had - has)
            near += w
            far -= w
            if (purity := squares / near + others / far) > most:
                most = purity
        return (sum(totals) - most) / 2


class TwoClassGini(Gini):
    """A split gains lead^2 / (W W_left W_right), where lead = p M - m P.

    M and P are the weights of the two classes, and m and p their parts on the left.
    """

    def impurities(self, side: Side, rows: Rows) -> list[float]:
        (members, classes, weights), (minus, plus) = rows, side
        found = [minus and minus * plus / (minus + plus)]
        for i in members:
            if classes[i]:
                plus += weights[i]
            else:
                minus += weights[i]
            found.append(minus * plus / (minus + plus))
        return found

    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # The best that a block could be split is with one class wholly on the left.
        (minus, plus), whole = totals, sum(totals)
        uncut, near, far = self.impurity(totals), margin / 4, whole + margin / 4
        return [
            uncut - (one if one > other else other) / whole
            for m, p, all_m, all_p in zip(*least, *most, strict=True)
            for up, w in [(all_p * minus - m * plus, m + all_p)]
            for down, v in [(p * minus - all_m * plus, all_m + p)]
            for one in [up * up / ((near + w) * (far - w)) if up > 0 else 0.0]
            for other in [down * down / ((near + v) * (far - v)) if down < 0 else 0.0]
        ]

    def closer_bound(
        self, left: Side, totals: Side, rows: Rows, margin: float
    ) -> float:
        (members, classes, weights), (minus, plus), whole = rows, totals, sum(totals)
        lead, steps = left[1] * minus - left[0] * plus, (-plus, minus)
        near, far, most = sum(left) + margin / 4, whole + margin / 2, 0.0
        for i in members:
            near += (w := weights[i])
            lead += w * steps[classes[i]]
            if (gain := lead * lead / (near * (far - near))) > most:
                most = gain
        return minus * plus / whole - most / whole


class Entropy(Criterion):
    """W times the entropy of the classes' shares, for a side of weight W."""

    def impurities(self, side: Side, rows: Rows) -> list[float]:
        (members, classes, weights), side = rows, list(side)
        terms = list(map(_x_ln_x, side))
        whole, parts = sum(side), sum(terms)
        found = [max(0.0, _x_ln_x(whole) - parts)]
        for i in members:
            w, c = weights[i], classes[i]
            side[c] = has = side[c] + w
            term = has * math.log(has)
            whole, parts, terms[c] = whole + w, parts - terms[c] + term, term
            found.append(abs(whole * math.log(whole) - parts))
        return found

    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # A gain in entropy is at most the chi-squared statistic, as ln x <= x - 1.
        scales = [sum(totals) / max(total, margin) for total in totals]
        return _by_leads(self.impurity(totals), scales, least, most, totals, margin)

    def edge_bounds(self, lefts: Lefts, totals: Side, margin: float) -> list[float]:
        rights = [[t - x for x in xs] for t, xs in zip(totals, lefts, strict=True)]
        return list(map(add, _entropies(lefts), _entropies(rights)))


class TwoClassEntropy(Entropy):
    def lower_bounds(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        corners = [least[0], most[1]], [most[0], least[1]]  # as for Gini
        one, other = (self.edge_bounds(lefts, totals, margin) for lefts in corners)
        return list(map(min, one, other))


def _x_ln_x(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0


def _entropies(sides: Lefts) -> list[float]:
    found = list(map(_x_ln_x, map(sum, zip(*sides, strict=True))))
    for weights in sides:
        found = list(map(sub, found, map(_x_ln_x, weights)))
    return found


def _by_leads(
    uncut: float, scales: Side, least: Lefts, most: Lefts, totals: Side, margin: float
) -> list[float]:
    """Bounds for a gain of W (the sum of scale lead^2) / (W_left W_right).

    A class's lead is its weight on the left, less its fair share of the left.
    """
    whole = sum(totals)
    lightest, heaviest = (list(map(sum, zip(*x, strict=True))) for x in (least, most))
    squares = [0.0] * len(lightest)
    for total, scale, lows, highs in zip(totals, scales, least, most, strict=True):
        share = total / whole
        squares = [
            so_far + scale * (up * up if up > down else down * down)
            for so_far, low, high, light, heavy in zip(
                squares, lows, highs, lightest, heaviest, strict=True
            )
            for up in [high - share * (light - low + high)]
            for down in [share * (heavy - high + low) - low]
        ]
    near, far = margin / 4, whole + margin / 4
    return [
        uncut - whole * square / min((near + a) * (far - a), (near + b) * (far - b))
        for square, a, b in zip(squares, lightest, heaviest, strict=True)
    ]


def criterion_for(name: CriterionName, n_classes: int) -> Criterion:
    many, two = {
        "error": (Error, TwoClassError),
        "gini": (Gini, TwoClassGini),
        "entropy": (Entropy, TwoClassEntropy),
    }[name]
    return two() if n_classes == 2 else many()
