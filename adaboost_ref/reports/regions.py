"""Parts a picture into cells, finds a vote for each, and traces the borders."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import Branch
from adaboost_ref.reports.svg import Axis
from adaboost_ref.stumps import Stump

Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
T = TypeVar("T")

_MOST_CELLS = 72  # along one side, so that a cell is some three pixels wide


class Grid(NamedTuple):
    """The cells' edges on the page, and a point in each: row by row, from below."""

    xs: Sequence[float]
    ys: Sequence[float]
    points: Matrix

    @staticmethod
    def of(frame: Box, x: Axis, y: Axis | None, hypotheses: Sequence[object]) -> "Grid":
        left, top, right, bottom = frame
        xs, across = _cells(x, left, right, _thresholds(hypotheses, 0))
        if y is None:
            return Grid(xs, [bottom, top], Matrix([across]))
        ys, up = _cells(y, bottom, top, _thresholds(hypotheses, 1))
        return Grid(xs, ys, Matrix.of([(a, b) for b in up for a in across]))

    def rows(self, votes: Sequence[float]) -> list[Sequence[float]]:
        width = len(self.xs) - 1
        return [votes[j : j + width] for j in range(0, len(votes), width)]

    def boxes(self, votes: Sequence[float], vote: int) -> Iterator[Box]:
        """Those that make up the region of this vote."""
        for row, y2, y1 in runs(self.rows(votes), self.ys):
            yield from (
                (x1, y1, x2, y2) for v, x1, x2 in runs(row, self.xs) if v == vote
            )

    def borders(self, votes: Sequence[float]) -> Iterator[Box]:
        bands = list(runs(self.rows(votes), self.ys))
        for row, bottom, top in bands:
            yield from ((x, top, x, bottom) for _, x, _ in list(runs(row, self.xs))[1:])
        for (below, _, y), (above, _, _) in pairwise(bands):
            differs = [a != b for a, b in zip(below, above, strict=True)]
            yield from ((a, y, b, y) for on, a, b in runs(differs, self.xs) if on)


def runs(
    items: Iterable[T], edges: Sequence[float]
) -> Iterator[tuple[T, float, float]]:
    """Each run of equal items, with the edges between which it lies."""
    start = 0
    for item, run in groupby(items):
        end = start + len(list(run))
        yield item, edges[start], edges[end]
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
