"""Finds the numbers of an answer that no rounding explains.

Nobody says where they rounded. So the answer is worked again by many hands, each with
its own habits, and a written number is right if it lies among theirs.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import compress, cycle, product
from typing import NamedTuple

from adaboost_ref.oracle.by_hand.answer import STAGES, WorkedRound
from adaboost_ref.oracle.by_hand.written import Written

Numbers = Sequence[float]
Cut = Callable[[float, int], float]

_FEWEST_DIGITS, _ALL_DIGITS = 2, 15
_LEANS = (0, -1 / 2, 1)  # how far its own digits may lie from a slip, in last places
_HUGE = 1e100
_HAIR = 1e-9  # so that 0.29999999999999993 is not cut to 0.29
_CUTS: Sequence[Cut] = (
    lambda x, digits: float(f"{x:.{digits}g}"),
    lambda x, digits: math.floor(x * 10**digits + 1 / 2 + _HAIR) / 10**digits,
    lambda x, digits: math.trunc(x * 10**digits + _HAIR) / 10**digits,
)
_PLACES = (*STAGES, "first weights", "odds", "products", "other working")
# A hand rounds in every place, in one, or in all but one. Most other mixtures give
# numbers between theirs.
_HABITS = [
    {*_PLACES},
    *({place} for place in _PLACES),
    *({*_PLACES} - {place} for place in _PLACES),
]
# What gives the factors, and what gives Z.
_WAYS = (("alpha", "products"), ("alpha", "error"), ("error", "error"))


class Convention(NamedTuple):
    """Textbooks differ in these. An answer must keep to one."""

    divides_by_z: bool  # or else it divides each error by the total weight
    scale: int  # of alpha: 1 for 1/2 ln, and 2 for ln
    shift: int  # 0 reweights all the rows, +1 only the wrong ones, -1 only the right


class Hand(NamedTuple):
    """One way to round. Each stage is worked from the numbers that it has kept."""

    right_alpha: Callable[[float], float]  # as 1/2 ln
    convention: Convention
    digits: int
    cut: Cut
    places: Set[str]
    way: tuple[str, str]
    kept: Mapping[str, Numbers]

    def rounded(self, x: float, place: str = "other working") -> float:
        return self.cut(x, self.digits) if place in self.places else x

    def work(self, stage: str, wrong: Sequence[bool]) -> Numbers:
        weights = self.kept["next weights"]
        if stage == "error":
            e = sum(compress(weights, wrong))
            return [e if self.convention.divides_by_z else e / sum(weights)]
        (e,), (divides_by_z, scale, shift) = self.kept["error"], self.convention
        if stage == "alpha":
            log = 2 * self.right_alpha(e)
            if "odds" in self.places:
                log = math.log(self.cut(math.exp(log), self.digits))
            return [self.rounded(log) / 2 * scale]
        if stage == "Z" and self.way[1] == "error":
            down, up = _factors(self.right_alpha(e), shift)
            return [
                2 * self.rounded(((1 - e) * down + e * up) / 2)
            ]  # 2 sqrt(e (1 - e))
        by_alpha = self.way[0] == "alpha"
        alpha = self.kept["alpha"][0] / scale if by_alpha else self.right_alpha(e)
        factors = list(map(self.rounded, _factors(alpha, shift)))
        rows = zip(weights, wrong, strict=True)
        products = [self.rounded(w * factors[k], "products") for w, k in rows]
        if stage == "Z":
            return [sum(products)]
        return [w / self.kept["Z"][0] for w in products] if divides_by_z else products

    def keep(self, stage: str, own: Numbers, written: Sequence[Written]) -> "Hand":
        """It goes on from what is written, or from its own digits behind that."""
        spans = [number.span for number in written]
        if not spans:
            own = [self.rounded(x, stage) for x in own]
        elif stage in self.places:
            own = [span.value for span in spans]
        else:
            own = [min(max(x, s.low), s.high) for x, s in zip(own, spans, strict=True)]
        return self._replace(kept={**self.kept, stage: own})


def _factors(alpha: float, shift: int) -> Numbers:
    """For a right row, and for a wrong one."""
    return math.exp(alpha * (shift - 1)), math.exp(alpha * (shift + 1))


Work = Sequence[tuple[Hand, Numbers]]  # the first hand never rounds


class Mark(NamedTuple):
    round: int  # from 1
    stage: str
    slip: int | None  # the place of the stage's first wrong number
    work: Work
    digits: int  # of the stage's column


def marks(
    rounds: Sequence[WorkedRound],
    y: Sequence[int],
    first_weights: Numbers,
    right_alpha: Callable[[float], float],
    convention: Convention,
) -> Iterator[Mark]:
    """One for each stage, written or not, up to the error of a perfect classifier."""
    digits = {stage: _digits(rounds, stage) for stage in STAGES}
    teams = [list(_hands(first_weights, right_alpha, convention, digits))]
    for m, round_ in enumerate(rounds, start=1):
        wrong = [h != label for h, label in zip(round_.votes, y, strict=True)]
        for stage in STAGES:
            written = round_.numbers.get(stage, ())
            works = [work for team in teams if (work := _work(team, stage, wrong))]
            if not works:
                return
            slips = [_slip(work, written, digits[stage]) for work in works]
            fitting = [w for w, slip in zip(works, slips, strict=True) if slip is None]
            slip, work = (None, fitting[-1]) if fitting else (slips[-1], works[-1])
            yield Mark(m, stage, slip, work, digits[stage])
            teams = [
                [hand.keep(stage, own, written) for hand, own in work]
                for work in fitting
            ] or _after_a_slip(works, stage, written)


def _after_a_slip(
    works: Sequence[Work], stage: str, written: Sequence[Written]
) -> list[list[Hand]]:
    """One team takes it for a slip of the pen, and the other goes on from it."""
    ignoring = [hand.keep(stage, own, ()) for hand, own in works[0]]
    following = []
    for (hand, _), lean in zip(works[-1], cycle(_LEANS)):
        guesses = [number.span.value + lean / 10**hand.digits for number in written]
        following.append(hand.keep(stage, guesses, written))
    return [ignoring, following]


def _digits(rounds: Sequence[WorkedRound], stage: str) -> int:
    """The most in a column, bar zeros at either end and what is before the point."""
    written = (number for r in rounds for number in r.numbers.get(stage, ()))
    shapes = [
        w.decimal.normalize().as_tuple() for w in written if w.decimal is not None
    ]
    counts = [min(len(shape.digits), -int(shape.exponent)) for shape in shapes]
    return min(max(_FEWEST_DIGITS, *counts), _ALL_DIGITS) if counts else _ALL_DIGITS


def _hands(
    first_weights: Numbers,
    right_alpha: Callable[[float], float],
    convention: Convention,
    digits: Mapping[str, int],
) -> Iterator[Hand]:
    exact = product([_ALL_DIGITS], _CUTS[:1], [set[str]()], _WAYS)
    # Whoever writes the error to more digits has not chopped its terms to fewer.
    rounding = [
        habits
        for n in sorted({*digits.values()} - {_ALL_DIGITS})
        for cuts in [_CUTS[:-1] if n < digits["error"] < _ALL_DIGITS else _CUTS]
        for habits in product([n], cuts, _HABITS, _WAYS)
    ]
    for habits in *exact, *rounding:
        hand = Hand(right_alpha, convention, *habits, {})
        weights = [hand.rounded(w, "first weights") for w in first_weights]
        yield hand._replace(kept={"next weights": weights})


def _work(team: Sequence[Hand], stage: str, wrong: Sequence[bool]) -> Work:
    work = []
    for hand in team:
        with suppress(ArithmeticError, ValueError):  # its error is 0, say
            own = hand.work(stage, wrong)
            if sum(map(abs, own)) < _HUGE:
                work.append((hand, own))
    return work


def _slip(work: Work, written: Sequence[Written], digits: int) -> int | None:
    """A number is some hand's own, or lies between those of two that are as precise."""
    for i, number in enumerate(written):
        fine = [own[i] for hand, own in work if hand.digits >= digits]
        if number.is_rounded and fine and number.may_be(min(fine), max(fine)):
            continue
        if not any(number.may_be(own[i], own[i]) for _, own in work):
            return i
    return None
