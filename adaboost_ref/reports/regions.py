"""Parts a picture into cells, finds a vote for each, and traces the borders."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import ne
from typing import TypeVar

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import Branch
from adaboost_ref.reports.svg import Axis, Box
from adaboost_ref.stumps import Stump

T = TypeVar("T")
Classify = Callable[[Matrix], Sequence[float]]

_MOST_CELLS = 72  # along one side, so that a cell is some three pixels wide


class Regions:
    """Of a vote that is made from these hypotheses. The rows of cells run upwards."""

    def __init__(
        self,
        frame: Box,
        axes: Sequence[Axis],
        made_of: Sequence[object],
        classify: Classify,
    ) -> None:
        left, top, right, bottom = frame
        self.xs, across = _cells(axes[0], left, right, _thresholds(made_of, 0))
        self.ys, points = [bottom, top], Matrix([across])
        if len(axes) == 2:
            self.ys, up = _cells(axes[1], bottom, top, _thresholds(made_of, 1))
            points = Matrix.of([(x, y) for y in up for x in across])
        votes, n = classify(points), len(across)
        self.rows = [votes[j : j + n] for j in range(0, len(votes), n)]

    def boxes(self, vote: int) -> Iterator[Box]:
        for row, y2, y1 in runs(self.rows, self.ys):
            yield from ((a, y1, b, y2) for v, a, b in runs(row, self.xs) if v == vote)

    def borders(self) -> Iterator[Box]:
        bands = list(runs(self.rows, self.ys))
        for row, bottom, top in bands:
            yield from ((x, top, x, bottom) for _, x, _ in list(runs(row, self.xs))[1:])
        for (below, _, y), (above, _, _) in pairwise(bands):
            stretches = runs(map(ne, below, above), self.xs)
            yield from ((a, y, b, y) for differs, a, b in stretches if differs)


def runs(items: Iterable[T], at: Sequence[float]) -> Iterator[tuple[T, float, float]]:
    """Each run of equal items, with its ends. Item j lies from at[j] to at[j + 1]."""
    start = 0
    for item, run in groupby(items):
        end = start + len(list(run))
        yield item, at[start], at[end]
        start = end


def _thresholds(hypotheses: Sequence[object], feature: int) -> list[float] | None:
    """None if a classifier is neither stump nor tree, and may change anywhere."""
    found = set()
    for h in hypotheses:
        if not isinstance(h, (Stump, Branch)):
            return None
        splits = h.branches() if isinstance(h, Branch) else [h]
        found |= {s.threshold for s in splits if s.feature == feature}
    return sorted(found)


def _cells(
    axis: Axis, start: float, end: float, thresholds: Sequence[float] | None
) -> tuple[list[float], list[float]]:
    """Edges, and a value between each two. They are exact if the thresholds are few."""
    if thresholds is None or len(thresholds) >= _MOST_CELLS:
        edges = [
            start + (end - start) * j / _MOST_CELLS for j in range(_MOST_CELLS + 1)
        ]
        return edges, [axis.value_at((a + b) / 2) for a, b in pairwise(edges)]
    inside = [t for t in thresholds if min(start, end) < axis(t) < max(start, end)]
    # A threshold belongs to the cell below it, so it can stand for that cell.
    last = math.nextafter(inside[-1], math.inf) if inside else axis.low
    return [start, *map(axis, inside), end], [*inside, last]
