"""Draws the rows of a table of one or two features over a classifier's regions."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.reports.regions import Classify, Regions, runs
from adaboost_ref.reports.run import MOST_ROWS_LISTED
from adaboost_ref.reports.svg import Axis, Box, axes, circle, line, path, tag, text
from adaboost_ref.reports.typesetting import MINUS

WIDTH, MIDDLE = 330, 178.0
# How a key calls the points of each class, if there are more than two: see figures.css.
CLASS_MARKS = (
    *("blue circles", "orange squares", "green triangles", "purple diamonds"),
    *("red circles", "teal squares", "olive triangles", "grey diamonds"),
)
_POLYGONS = {  # each of about the area of a circle of radius 1
    1: [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    2: [(0, -1.5), (1.35, 0.75), (-1.35, 0.75)],
    3: [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
}
_LEFT, _RIGHT, _TOP, _TALLEST = 52.0, 304.0, 20.0, 220.0
_MOST_ROWS_NUMBERED = 16
_LEAST_SIGNED = 5.0  # radius; a plus sign would make a smaller point look hollow
_SIDES: dict[float, str] = {-1: f"{MINUS}1", +1: "+1"}


class Plane:
    def __init__(
        self, data: TrainingSet, axis_names: Sequence[str], row_names: Sequence[str]
    ) -> None:
        self._labels, self._row_names = data.labels, row_names
        self._rows, n = [tuple(row) for row in data.matrix], len(data.labels)
        self._styles = {-1: "minus", +1: "plus"}
        if len(data.classes) > 2:
            self._styles = {k: f"class-{k}" for k in data.classes}
        self._is_crowd = n > MOST_ROWS_LISTED
        self._has_signs = len(data.classes) == 2 and not self._is_crowd

        is_flat, padding = len(axis_names) == 1, 10.0 if self._is_crowd else 24.0
        stack = 50.0 + 26 * max(Counter(self._rows).values())
        self._bottom = _TOP + (min(_TALLEST, stack) if is_flat else _TALLEST)
        self._frame = _LEFT, _TOP, _RIGHT, self._bottom
        self.height = int(self._bottom) + 40
        radius = 9.4 / n**0.25 if self._is_crowd else min(8.0, 26 / math.sqrt(n))
        self._radius = 0.8 * radius if is_flat else radius

        def axis(j: int, start: float, end: float) -> Axis:
            values = data.matrix.features[j]
            whole = all(x.is_integer() for x in values)
            return Axis(axis_names[j], min(values), max(values), start, end, whole)

        self._x = axis(0, _LEFT + padding, _RIGHT - padding)
        self._y = None if is_flat else axis(1, self._bottom - padding, _TOP + padding)
        self._centres = list(self._places())
        self._plain = list(self._points((), ()))  # which most panels share

    def regions(self, made_of: Sequence[object], classify: Classify) -> Regions:
        both = [self._x, self._y] if self._y else [self._x]
        return Regions(self._frame, both, made_of, classify)

    def panel(
        self,
        regions: Regions,
        weights: Sequence[float] = (),
        wrong: Sequence[bool] = (),
    ) -> str:
        wrong = () if self._is_crowd else wrong  # whose rings would hide the points
        points = [*self._points(weights, wrong)] if weights or wrong else self._plain
        marks, extents = zip(*points, strict=True)
        borders = list(regions.borders())
        border = path("M{} {}L{} {}", borders, "border")
        parts = [
            path("M{0} {1}H{2}V{3}H{0}Z", regions.boxes(k), f"tint {style}")
            for k, style in self._styles.items()
        ]
        parts += _side_names(regions) if self._has_signs else ()
        parts.append(axes(self._x, self._y, self._frame))
        parts += [*marks, border] if self._is_crowd else [border, *marks]
        parts += self._row_numbers(extents, borders)
        return tag("g", *parts, class_="crowd" * self._is_crowd)

    def _points(
        self, weights: Sequence[float], wrong: Sequence[bool]
    ) -> Iterator[tuple[str, Box]]:
        """A point's area is in proportion to its weight, between two limits."""
        least = 0.8 if self._is_crowd else 3.0
        for i, (x, y) in enumerate(self._centres):
            share = len(weights) * weights[i] if weights else 1
            r = min(max(self._radius * math.sqrt(share), least), 16.0)
            markup = self._mark(x, y, r, self._labels[i])
            if wrong and wrong[i]:
                r += 3
                markup += circle(x, y, r, "ring")
            yield markup, (x - r, y - r, x + r, y + r)

    def _mark(self, x: float, y: float, r: float, label: int) -> str:
        style = self._styles[label]
        if len(self._styles) > 2 and label % 4 in _POLYGONS:
            corners = _POLYGONS[label % 4]
            points = (f"{x + r * dx:.1f},{y + r * dy:.1f}" for dx, dy in corners)
            return tag("polygon", points=" ".join(points), class_=style)
        markup, arm = circle(x, y, r, style), 0.58 * r
        if self._has_signs and r >= _LEAST_SIGNED:
            markup += line(x - arm, y, x + arm, y, f"{style}-mark")
            markup += line(x, y - arm, x, y + arm, "plus-mark") if label > 0 else ""
        return markup

    def _places(self) -> Iterator[tuple[float, float]]:
        """Rows with the same values are stacked on a line, or ringed on a plane."""
        sharing, seen = Counter(self._rows), Counter[tuple[float, ...]]()
        for row in self._rows:
            j, k, x = seen[row], sharing[row], self._x(row[0])
            seen[row] += 1
            if self._y is None:
                step = min(26, (self._bottom - _TOP - 50) / k)
                yield x, (_TOP + self._bottom) / 2 - step * (j - (k - 1) / 2)
            else:
                reach, turn = 1.3 * self._radius * (k > 1), math.tau * j / k
                dx, dy = reach * math.cos(turn), reach * math.sin(turn)
                yield x + dx, self._y(row[1]) + dy

    def _row_numbers(
        self, points: Sequence[Box], borders: Sequence[Box]
    ) -> Iterator[str]:
        """Each goes on the first side of its point that has room, if any has."""
        if len(points) > _MOST_ROWS_NUMBERED:
            return
        taken = [*points, *borders]
        for name, (x1, y1, x2, y2) in zip(self._row_names, points, strict=True):
            dx, dy, cx, cy = 3.2 * len(name), 5.5, (x1 + x2) / 2, (y1 + y2) / 2
            above, below = (cx, y1 - dy - 1), (cx, y2 + dy + 1)
            for x, y in above, below, (x2 + dx + 2, cy), (x1 - dx - 2, cy):
                spot = x - dx, y - dy, x + dx, y + dy
                fits = (
                    _TOP + dy < y < self._bottom - dy and _LEFT + dx < x < _RIGHT - dx
                )
                if fits and not any(_overlap(spot, other) for other in taken):
                    taken.append(spot)
                    yield text(x, y + 3.5, name, class_="row-number")
                    break


def _side_names(regions: Regions) -> Iterator[str]:
    """In the margin, where no point can cover them."""
    across = list(runs(regions.rows[-1], regions.xs))
    up = list(runs([row[-1] for row in regions.rows], regions.ys))
    for vote, x1, x2 in across if len(across) > 1 or len(up) == 1 else ():
        if x2 - x1 > 18:
            yield text((x1 + x2) / 2, _TOP - 6, _SIDES[vote], class_="side")
    for vote, y2, y1 in up if len(up) > 1 else ():
        if y2 - y1 > 14:
            yield text(_RIGHT + 13, (y1 + y2) / 2 + 4, _SIDES[vote], class_="side")


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
