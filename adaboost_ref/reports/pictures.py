"""Chooses a run's pictures: of its rounds, of its regions, and of its errors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from adaboost_ref.engine.voter import Voter
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.learners.vocabulary import Measure
from adaboost_ref.reports.curves import Curve, error_curves, margin_histogram
from adaboost_ref.reports.document import Figure
from adaboost_ref.reports.panels import CLASS_MARKS, MIDDLE, WIDTH, Plane
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.svg import box, picture, stylesheet, tag, text
from adaboost_ref.reports.typesetting import ALPHA, MINUS
from adaboost_ref.reports.working import MOST_ROUNDS_DRAWN

FEW_ROUNDS = 3  # of a large table
_NO_PICTURES = "There are no pictures of the rounds, as {}."
_MOST_ROWS_DRAWN, _SNAPSHOTS = 2_500, 6


class Undrawable(ValueError):
    """Says why a run has no pictures of its rounds."""


class Pictures(NamedTuple):
    """Panels, all of one height, which `framed` or `sheet` makes into figures."""

    height: int
    key: str
    of_round: Sequence[str]  # the first rounds' own classifiers
    so_far: Mapping[int, str]  # the combined classifier after some of the rounds
    combined: str  # at the end, with its wrong rows marked

    def framed(self, panel: str, description: str, caption: str = "") -> Figure:
        return Figure(picture(WIDTH, self.height, description, panel), caption)


def pictures_of(solution: Solution) -> Pictures:
    run, n = solution.run, len(solution.rounds)
    if obstacle := next(_obstacles(run), None):
        raise Undrawable(_NO_PICTURES.format(obstacle))
    plane = Plane(run.classified, run.names.columns, run.row_names)
    every_h = [round_.classifier for round_ in run.model.rounds_]
    first = every_h[: MOST_ROUNDS_DRAWN if run.is_small else FEW_ROUNDS]
    alone = [plane.grid([h]) for h in first]
    # Further and further apart, as the picture changes ever less: 1, 2, 5, 10, 23, 50.
    spread = [round(n ** (j / (_SNAPSHOTS - 1))) for j in range(_SNAPSHOTS)]
    together = {m: plane.grid(every_h[:m]) for m in spread}
    try:
        outputs = [outputs_of(h, g.points) for h, g in zip(first, alone, strict=True)]
        votes = {m: run.answers(g.points, m).predictions for m, g in together.items()}
    except Exception as error:  # a classifier of the user's own may raise anything
        reason = f"a classifier fails on the points between the rows: {error!r}"
        raise Undrawable(_NO_PICTURES.format(reason)) from error
    of_round = [
        plane.panel(grid, run.favourites(each), worked.weights, worked.wrong)
        for grid, each, worked in zip(alone, outputs, solution.rounds, strict=False)
    ]
    so_far = {m: plane.panel(grid, votes[m]) for m, grid in together.items()}
    combined = plane.panel(together[n], votes[n], wrong=run.wrong)
    return Pictures(plane.height, _key(run), of_round, so_far, combined)


def _key(run: Run) -> str:
    marks = f"filled blue points are +1, and hollow orange ones {MINUS}1"
    if run.k > 2:
        each = (f"{CLASS_MARKS[k]} are {run.names.label(k)}" for k in range(run.k))
        marks = ", ".join(each)
    ring = ", and a ring that it is wrong" if run.is_small else ""
    return (
        f"In the pictures, {marks}. A region has the colour of its vote. In a round, a "
        f"point's area shows its weight{ring}. "
        "Rows with equal values are drawn a little apart."
    )


def sheet(solution: Solution) -> str:
    """The rounds and the combined classifier, two abreast, as an SVG file."""
    pictures = pictures_of(solution)
    rounds = zip(solution.run.model.rounds_, pictures.of_round, strict=False)
    titled = [
        (f"Round {m}: e = {r.error:.3f}, {ALPHA} = {r.alpha:.3f}", panel)
        for m, (r, panel) in enumerate(rounds, start=1)
    ]
    titled.append(("The combined classifier", pictures.combined))
    step = pictures.height + 32
    width, height = 2 * WIDTH, step * math.ceil(len(titled) / 2) + 8
    parts = [tag("style", stylesheet("figures")), box(0, 0, width, height, "paper")]
    for j, (title, panel) in enumerate(titled):
        heading = text(MIDDLE, -4, title, class_="title")
        place = f"translate({j % 2 * WIDTH} {j // 2 * step + 30})"
        parts.append(tag("g", heading, panel, transform=place))
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    xmlns = "http://www.w3.org/2000/svg"
    return tag("svg", "\n".join(parts), xmlns=xmlns, class_="adaboost", **size) + "\n"


def _obstacles(run: Run) -> Iterator[str]:
    if run.pool:
        yield "a pool of mistakes has no features"
    if not run.k:
        yield "a regression has no classes"
    if len(run.names.columns) > 2:
        yield "there are more than two features"
    if not all(isinstance(feature, Measure) for feature in run.names.words.features):
        yield "a column has categories or missing values"
    if run.k > len(CLASS_MARKS):
        yield f"there are more than {len(CLASS_MARKS)} classes"
    if len(run.row_names) > _MOST_ROWS_DRAWN:
        yield f"there are more than {_MOST_ROWS_DRAWN:,} rows"


def charts(run: Run) -> Iterator[Figure]:
    curves, caption = [Curve("training", run.training_errors)], []
    if run.test_errors:
        curves.append(Curve("test", run.test_errors))
        caption.append(f"The upright line marks the best round, {run.best_round():,}.")
    if run.bounds:
        curves.append(Curve("bound", run.bounds))
        caption.append("The training error never exceeds the product of the Z's.")
    measure = "error" if run.k else f"1 {MINUS} R\N{SUPERSCRIPT TWO}"
    best = run.best_round() if run.test_errors else None
    yield Figure(error_curves(curves, measure, best), " ".join(caption))
    if isinstance(run.model, Voter):
        whole_vote = math.fsum(abs(float(v.size)) for v in run.model.ensemble_.voices)
        yield Figure(
            margin_histogram(_margins(run, whole_vote)),
            "A row's margin is its true label's lead, as a share of the whole vote.",
        )


def _margins(run: Run, whole_vote: float) -> list[float]:
    """By how much of the whole vote each row's true class leads, from -1 to 1."""

    def lead(scores: Sequence[float], y: int) -> float:
        if len(scores) == 1:
            return y * scores[0]
        own, rival = scores[y], max([*scores[:y], *scores[y + 1 :]])
        return 0 if own == rival else (own - rival) / 2  # both may be infinite

    by_row = zip(*run.final.scores, strict=True)
    leads = map(lead, by_row, run.classified.labels)
    if math.isinf(whole_vote):
        return [x and math.copysign(1, x) for x in leads]
    return [x and x / whole_vote for x in leads]
