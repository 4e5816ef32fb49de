"""What a cut costs: the error, Gini impurity or entropy of its two sides."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import add, mul, sub
from typing import Literal

_EPSILON = sys.float_info.epsilon

CriterionName = Literal["gini", "entropy", "error"]
Side = Sequence[float]  # the weight of each class on one side of a cut
Lefts = Sequence[Sequence[float]]  # for each class, its weight on the left, by block
# A block: the sides before and after it, and the class and weight of each row in it.
Stretch = tuple[Side, Side, Sequence[int], Sequence[float]]
# Some rows, and the lists in which to look up the class and the weight of each.
WeighedRows = tuple[Sequence[int], Sequence[int], Sequence[float]]


class Criterion(ABC):
    @abstractmethod
    def impurity(self, side: Side) -> float:
        """Zero for a side of one class. It is in proportion to the side's weight."""

    @abstractmethod
    def running(
        self, side: list[float], classes: Sequence[int], weights: Sequence[float]
    ) -> list[float]:
        """The side's impurity as it is, and as it takes in each row in turn."""

    @abstractmethod
    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        """For each block, a cost that none of its cuts is under by the margin."""

    def closer_floor(
        self, left: Side, totals: Side, rows: WeighedRows, margin: float
    ) -> float:
        """The floor of one block, from a quick pass over its rows, if there is one."""
        return -math.inf

    def costs(self, stretch: Stretch) -> list[float]:
        """The cost of a cut after each row of the stretch."""
        before, after, classes, weights = stretch
        left = self.running(list(before), classes, weights)
        right = self.running(list(after), classes[:0:-1], weights[:0:-1])
        return list(map(add, left[1:], reversed(right)))


class Error(Criterion):
    """The weight outside the heaviest class."""

    def impurity(self, side: Side) -> float:
        return sum(sorted(side)[:-1])

    def running(
        self, side: list[float], classes: Sequence[int], weights: Sequence[float]
    ) -> list[float]:
        top, wrong = max(side), self.impurity(side)
        found = [wrong]
        for c, w in zip(classes, weights, strict=True):
            had = side[c]
            side[c] = has = had + w
            if has < top:
                wrong += w
            else:  # this class takes the lead, or keeps it
                wrong += top - had
                top = has
            found.append(wrong)
        return found

    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # A stump has two labels, so on one side it forgoes the heaviest class.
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
    """The error of the better of the two ways to give the sides different labels."""

    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        minus, plus = totals
        return [
            one if (one := p + minus - all_m) < (other := m + plus - all_p) else other
            for m, p, all_m, all_p in zip(*least, *most, strict=True)
        ]

    def closer_floor(
        self, left: Side, totals: Side, rows: WeighedRows, margin: float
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

    def costs(self, stretch: Stretch) -> list[float]:
        (left_minus, left_plus), (right_minus, right_plus), classes, weights = stretch
        rights = []
        for j in range(len(classes) - 1, -1, -1):
            rights.append((right_minus, right_plus))
            if classes[j]:
                right_plus += weights[j]
            else:
                right_minus += weights[j]
        found = []
        for c, w, (minus, plus) in zip(classes, weights, reversed(rights), strict=True):
            if c:
                left_plus += w
            else:
                left_minus += w
            one, other = left_plus + minus, left_minus + plus
            found.append(one if one < other else other)
        return found


class Gini(Criterion):
    """W (1 - the sum of the classes' squared shares) / 2, for a side of weight W."""

    def impurity(self, side: Side) -> float:
        return self.running(list(side), [], [])[0]

    def running(
        self, side: list[float], classes: Sequence[int], weights: Sequence[float]
    ) -> list[float]:
        whole = pairs = 0.0  # pairs of unlike rows, by weight
        for w in side:
            pairs += w * whole
            whole += w
        found = [cost := pairs and pairs / whole]
        for c, w in zip(classes, weights, strict=True):
            if w:
                pairs += w * (whole - side[c])
                side[c] += w
                whole += w
                cost = pairs / whole
            found.append(cost)
        return found

    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        scales = [0.5] * len(totals)
        return _floors(self.impurity(totals), scales, least, most, totals, margin)

    def closer_floor(
        self, left: Side, totals: Side, rows: WeighedRows, margin: float
    ) -> float:
        # The cost is half of: the whole weight, less each side's sum of squares / W.
        members, classes, weights = rows
        side, whole = list(left), sum(totals)
        right = list(map(sub, totals, left))
        near, far = sum(side) + margin / 4, sum(right) + margin / 4
        squares, others = sum(map(mul, side, side)), sum(map(mul, right, right))
        others += 4 * (len(members) + len(side)) * _EPSILON * others  # for rounding
        most = squares / near + others / far
        for i in members:
            if w := weights[i]:
                c = classes[i]
                had = side[c]
                side[c] = has = had + w
                squares += w * (had + has)
                others -= w * (2 * totals[c] - had - has)
                near += w
                far -= w
                if (purity := squares / near + others / far) > most:
                    most = purity
        return (whole - most) / 2


class TwoClassGini(Gini):
    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # The purest that a block could be cut is with one class wholly on its left.
        (minus, plus), whole = totals, sum(totals)
        uncut, near, far = self.impurity(totals), margin / 4, whole + margin / 4

        def gains(minuses: Side, pluses: Side) -> list[float]:
            return [
                (lead := p * minus - m * plus) * lead / ((near + m + p) * (far - m - p))
                for m, p in zip(minuses, pluses, strict=True)
            ]

        both = zip(gains(least[0], most[1]), gains(most[0], least[1]), strict=True)
        return [uncut - (one if one > other else other) / whole for one, other in both]


class Entropy(Criterion):
    """W times the entropy of the classes' shares, for a side of weight W."""

    def impurity(self, side: Side) -> float:
        return self.running(list(side), [], [])[0]

    def running(
        self, side: list[float], classes: Sequence[int], weights: Sequence[float]
    ) -> list[float]:
        terms = [w * math.log(w) if w else 0.0 for w in side]
        whole, parts = sum(side), sum(terms)
        found = [max(0.0, whole * math.log(whole) - parts) if whole else 0.0]
        cost = found[0]
        for c, w in zip(classes, weights, strict=True):
            if w:
                side[c] = has = side[c] + w
                term = has * math.log(has)
                whole, parts, terms[c] = whole + w, parts - terms[c] + term, term
                cost = abs(whole * math.log(whole) - parts)
            found.append(cost)
        return found

    def floors(
        self, least: Lefts, most: Lefts, totals: Side, margin: float
    ) -> list[float]:
        # A gain in entropy is at most the chi-squared statistic, as ln x <= x - 1.
        scales = [sum(totals) / max(total, margin) for total in totals]
        return _floors(self.impurity(totals), scales, least, most, totals, margin)


def _floors(
    uncut: float, scales: Side, least: Lefts, most: Lefts, totals: Side, margin: float
) -> list[float]:
    """For a gain of W (the sum of scale lead^2) / (W_left W_right).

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
    if name == "error":
        return TwoClassError() if n_classes == 2 else Error()
    if name == "gini":
        return TwoClassGini() if n_classes == 2 else Gini()
    return Entropy()
