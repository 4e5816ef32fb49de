"""Sums of chosen rows' weights, with no step of Python for each row."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from operator import itemgetter
from typing import TypeVar

Item = TypeVar("Item")
Picker = Callable[[Sequence[float]], Sequence[float]]

# Adding equal floats rounds the same way each time, so a long sum is made in parts.
_LONGEST_SUM = 128
_CACHED_ROWS = 8000  # the ints and weights of many more do not stay in the cache


def picker(places: Sequence[int]) -> Callable[[Sequence[Item]], Sequence[Item]]:
    """Takes the items at these places out of a list."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def addends(rows: Sequence[int]) -> Picker:
    """Takes, out of the weights, a few numbers that add up to these rows' weight."""
    if len(rows) <= _LONGEST_SUM:
        # A copy of each number lies next to the one before, which suits the cache.
        return picker(array("l", rows) if rows and rows[-1] > _CACHED_ROWS else rows)
    size = max(_LONGEST_SUM, math.ceil(len(rows) / _LONGEST_SUM))
    parts = [addends(rows[i : i + size]) for i in range(0, len(rows), size)]
    return partial(picked_sums, parts)


def picked_sums(pickers: Iterable[Picker], weights: Sequence[float]) -> list[float]:
    zero = 0 * weights[0]  # a sum of floats is quicker if it starts from one
    return [sum(pick(weights), zero) for pick in pickers]


def add_up(terms: Sequence[float]) -> float:
    """Nearly as accurate as `math.fsum`, but quicker, and exact on whole numbers."""
    while len(terms) > _LONGEST_SUM:
        starts = range(0, len(terms), _LONGEST_SUM)
        terms = [sum(terms[i : i + _LONGEST_SUM]) for i in starts]
    return sum(terms)


def sums_from_left(terms: Iterable[float], start: float = 0) -> list[float]:
    """Item j is the sum of the terms before the j-th."""
    return list(accumulate(terms, initial=start))


def sums_from_right(terms: Sequence[float], start: float = 0) -> list[float]:
    """Item j is the sum of the terms from the j-th on."""
    return sums_from_left(reversed(terms), start)[::-1]
