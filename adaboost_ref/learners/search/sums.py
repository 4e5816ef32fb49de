"""Sums of chosen rows' weights, with no step of Python for each row."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, repeat
from operator import call, itemgetter

Picker = Callable[[Sequence[float]], Sequence[float]]

# Adding equal floats rounds the same way each time, so a long sum is made in parts.
_LONGEST_SUM = 128


def picker(places: Sequence[int]) -> Picker:
    """Takes the items at these places out of a list."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def addends(rows: Sequence[int]) -> Picker:
    """Takes, out of the weights, a few numbers that add up to these rows' weight."""
    pick = picker(rows)
    return pick if len(rows) <= _LONGEST_SUM else lambda w: [add_up(pick(w))]


def picked_sums(pickers: Iterable[Picker], weights: Sequence[float]) -> list[float]:
    return list(map(sum, map(call, pickers, repeat(weights))))


def add_up(terms: Sequence[float]) -> float:
    """Nearly as accurate as `math.fsum`, but quicker, and exact on whole numbers."""
    while len(terms) > _LONGEST_SUM:
        starts = range(0, len(terms), _LONGEST_SUM)
        terms = [sum(terms[i : i + _LONGEST_SUM]) for i in starts]
    return sum(terms)


def sums_from_left(terms: Iterable[float]) -> list[float]:
    """Item j is the sum of the terms before the j-th."""
    return list(accumulate(terms, initial=0))


def sums_from_right(terms: Sequence[float]) -> list[float]:
    """Item j is the sum of the terms from the j-th on."""
    return sums_from_left(reversed(terms))[::-1]
