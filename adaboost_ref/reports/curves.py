"""The errors round by round, and the distribution of the margins."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from adaboost_ref.reports.svg import Axis, axes, box, circle, line, picture, tag, text

_WIDTH, _HEIGHT = 360, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 52.0, 346.0, 28.0, 210.0
_MOST_POINTS, _MOST_DOTS, _BINS = 400, 20, 20


class Curve(NamedTuple):
    name: str  # which is its style too
    values: Sequence[float]  # after round 1, 2 and so on


def error_curves(curves: Sequence[Curve], measure: str, best_round: int | None) -> str:
    """Values above 1 are drawn at 1."""
    n, highest = len(curves[0].values), max(max(curve.values) for curve in curves)
    x = Axis("round", 1, n, _LEFT + 10, _RIGHT - 10, whole=True)
    y = Axis(measure, 0, min(highest, 1) or 1, _BOTTOM - 6, _TOP + 6)
    shown = sorted({*range(1, n, math.ceil(n / _MOST_POINTS)), best_round or n, n})
    parts = [box(_LEFT, _TOP, _RIGHT, _BOTTOM, "frame"), axes(x, y, _LEFT, _BOTTOM)]
    if best_round:
        parts.append(line(x(best_round), _TOP, x(best_round), _BOTTOM, "guide"))
    for j, (name, values) in enumerate(curves):
        points = [(x(m), y(min(values[m - 1], 1))) for m in shown]
        track = " ".join(f"{px:.1f},{py:.1f}" for px, py in points)
        parts.append(tag("polyline", points=track, class_=f"curve {name}"))
        for px, py in points if n <= _MOST_DOTS else ():
            parts.append(circle(px, py, 3, f"dot {name}"))
        key = _LEFT + 100 * j
        parts.append(line(key, 13, key + 24, 13, f"curve {name}"))
        parts.append(text(key + 30, 17, name, "start"))
    return picture(_WIDTH, _HEIGHT, f"The {measure}, by round", *parts)


def margin_histogram(margins: Sequence[float]) -> str:
    bins = Counter(
        min(max(math.ceil((margin + 1) * _BINS / 2) - 1, 0), _BINS - 1)
        for margin in margins
    )
    x = Axis("margin", -1, 1, _LEFT + 10, _RIGHT - 10)
    y = Axis("rows", 0, max(bins.values()), _BOTTOM, _TOP + 10, whole=True)
    bars = [
        box(x(2 * j / _BINS - 1), y(0), x(2 * (j + 1) / _BINS - 1), y(rows), "bar")
        for j, rows in sorted(bins.items())
    ]
    return picture(
        _WIDTH,
        _HEIGHT,
        "The distribution of the margins",
        *bars,
        line(x(0), _TOP, x(0), _BOTTOM, "guide"),
        box(_LEFT, _TOP, _RIGHT, _BOTTOM, "frame"),
        axes(x, y, _LEFT, _BOTTOM),
        text(x(-0.5), 19, "wrong"),
        text(x(0.5), 19, "right"),
    )
