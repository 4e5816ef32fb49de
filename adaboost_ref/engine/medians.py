"""The weighted median of the rounds' predictions, for many rows at once."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate, repeat

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.stumps import Row

Predictor = Callable[[Row], float]
_ROWS_AT_A_TIME = 4096  # so that memory does not grow with rows times rounds


def weighted_median(alphas: Sequence[float], outputs: Sequence[float]) -> float:
    """The least output such that those up to it hold half the sum of the alphas

    >>> weighted_median(alphas=[1, 1, 3], outputs=[10, 20, 30])
    30
    """
    order = sorted(range(len(outputs)), key=outputs.__getitem__)
    running = list(accumulate([alphas[m] for m in order]))
    return outputs[order[bisect_left(running, running[-1] / 2)]]


def medians(
    alphas: Sequence[float], predictors: Sequence[Predictor], rows: Matrix
) -> list[float]:
    found: list[float] = []
    summable = _exactly_summable(alphas)
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        some = rows.take(range(start, min(start + _ROWS_AT_A_TIME, len(rows))))
        by_row = zip(*(outputs_of(h, some) for h in predictors), strict=True)
        found += map(weighted_median, repeat(summable), by_row)
    return found


def staged_medians(
    alphas: Sequence[float], predictors: Sequence[Predictor], rows: Matrix
) -> Iterator[list[float]]:
    """`medians` after each round, without sorting all the earlier rounds again."""
    so_far = [_RunningMedian() for _ in range(len(rows))]
    for alpha, h in zip(_exactly_summable(alphas), predictors, strict=True):
        outputs = outputs_of(h, rows)
        if alpha < math.inf:  # or else h decides alone
            outputs = list(map(_RunningMedian.add, so_far, outputs, repeat(alpha)))
        yield outputs


def _exactly_summable(alphas: Sequence[float]) -> list[float]:
    """Rounded to the last digit of their sum, so that a tie is one in any order."""
    unit = math.ulp(4 * math.fsum(filter(math.isfinite, alphas)))
    return [a - math.remainder(a, unit) if a < math.inf else a for a in alphas]


class _RunningMedian:
    """Two heaps: of the outputs up to the median, negated, and of those above it."""

    def __init__(self) -> None:
        self._low: list[tuple[float, float]] = []
        self._high: list[tuple[float, float]] = []
        self._lead = 0.0  # of the low ones' alphas over the high ones'

    def add(self, output: float, alpha: float) -> float:
        low, high = self._low, self._high
        if low and output > -low[0][0]:
            heappush(high, (output, alpha))
            self._lead -= alpha
        else:
            heappush(low, (-output, alpha))
            self._lead += alpha
        while self._lead < 0:
            self._lead += 2 * _move(high, low)
        while len(low) > 1 and self._lead >= 2 * low[0][1]:
            self._lead -= 2 * _move(low, high)
        return -low[0][0]


def _move(source: list[tuple[float, float]], heap: list[tuple[float, float]]) -> float:
    output, alpha = heappop(source)
    heappush(heap, (-output, alpha))
    return alpha
