"""Draws the errors round by round, and the distribution of the margins."""

import math
from collections import Counter
from collections.abc import Sequence

from adaboost_ref.engine.voter import Voter
from adaboost_ref.reports.document import Figure
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.svg import Axis, axes, box, circle, line, picture, tag, text

_WIDTH, _HEIGHT = 360, 250
_FRAME = _LEFT, _TOP, _RIGHT, _BOTTOM = 52.0, 28.0, 346.0, 210.0
_MOST_POINTS, _MOST_DOTS, _BINS = 400, 20, 20


def error_curves(run: Run) -> Figure:
    """Values above 1 are drawn at 1."""
    curves, captions = {"training": run.training.errors}, []  # a name is a style too
    n, best = len(run.model.rounds_), run.tested and run.tested.best_round()
    if run.tested:
        curves["test"] = run.tested.errors
        captions.append(f"The upright line marks the best round, {best:,}.")
    if run.bounds:
        curves["bound"] = run.bounds
        captions.append("The training error never exceeds the product of the Z's.")
    measure = "error" if run.k else "1 \N{MINUS SIGN} R\N{SUPERSCRIPT TWO}"
    highest = min(max(map(max, curves.values())), 1)
    x = Axis("round", 1, n, _LEFT + 10, _RIGHT - 10, whole=True)
    y = Axis(measure, 0, highest or 1, _BOTTOM - 6, _TOP + 6)

    shown = sorted({*range(1, n, math.ceil(n / _MOST_POINTS)), best or n, n})
    parts = [
        axes(x, y, _FRAME),
        line(x(best), _TOP, x(best), _BOTTOM, "guide") if best else "",
    ]
    for j, (name, values) in enumerate(curves.items()):
        points = [(x(m), y(min(values[m - 1], 1))) for m in shown]
        track = " ".join(f"{px:.1f},{py:.1f}" for px, py in points)
        parts.append(tag("polyline", points=track, class_=f"curve {name}"))
        parts += [circle(*p, 3, f"dot {name}") for p in points if n <= _MOST_DOTS]
        key = _LEFT + 100 * j
        parts.append(line(key, 13, key + 24, 13, f"curve {name}"))
        parts.append(text(key + 30, 17, name, "start"))
    svg = picture(_WIDTH, _HEIGHT, f"The {measure}, by round", *parts)
    return Figure(svg, " ".join(captions))


def margin_histogram(run: Run, model: Voter) -> Figure:
    whole_vote = math.fsum(abs(float(v.size)) for v in model.ensemble_.voices)
    rows = zip(*run.training.vote.scores, strict=True)
    leads = map(_lead, rows, run.classified.labels)
    # Where one round decides alone, each lead is infinite too: all of the vote.
    margins = (
        math.copysign(1, f) if math.isinf(f) else f and f / whole_vote for f in leads
    )
    half = _BINS // 2
    tops = Counter(min(max(math.ceil(m * half), 1 - half), half) for m in margins)

    x = Axis("margin", -1, 1, _LEFT + 10, _RIGHT - 10)
    y = Axis("rows", 0, max(tops.values()), _BOTTOM, _TOP + 10, whole=True)
    parts = [
        box(x((j - 1) / half), y(0), x(j / half), y(n), "bar") for j, n in tops.items()
    ]
    parts += [line(x(0), _TOP, x(0), _BOTTOM, "guide"), axes(x, y, _FRAME)]
    parts += [text(x(-0.5), 19, "wrong"), text(x(0.5), 19, "right")]
    return Figure(
        picture(_WIDTH, _HEIGHT, "The distribution of the margins", *parts),
        "A row's margin is its true label's lead, as a share of the whole vote.",
    )


def _lead(scores: Sequence[float], y: int) -> float:
    if len(scores) == 1:
        return y * scores[0]
    own, rival = scores[y], max([*scores[:y], *scores[y + 1 :]])
    return 0 if own == rival else (own - rival) / 2  # both may be infinite
