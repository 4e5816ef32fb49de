"""A run's pictures: of its first rounds, and of its regions as the rounds go by."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import Hypothesis, outputs_of
from adaboost_ref.learners.vocabulary import Measure
from adaboost_ref.reports.document import Figure
from adaboost_ref.reports.panels import CLASS_MARKS, MIDDLE, WIDTH, Plane
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.svg import box, picture, stylesheet, tag, text
from adaboost_ref.reports.typesetting import ALPHA

FEW_ROUNDS = 3  # of a large table
_MOST_ROWS_DRAWN, _SNAPSHOTS = 2_500, 6


class Undrawable(ValueError):
    def __str__(self) -> str:
        return f"There are no pictures of the rounds, as {self.args[0]}."


class Pictures:
    def __init__(self, solution: Solution) -> None:
        self._run = run = solution.run
        if obstacle := next(_obstacles(run), None):
            raise Undrawable(obstacle)
        self._plane = plane = Plane(
            run.classified, run.names.columns, run.training.names
        )
        every_h, n = [r.classifier for r in run.model.rounds_], solution.n_rounds
        drawn = solution.first_rounds[: None if run.is_small else FEW_ROUNDS]
        # Further and further apart, as the picture changes ever less: 1, 2, 5, 10, 23.
        spread = [round(n ** (j / (_SNAPSHOTS - 1))) for j in range(_SNAPSHOTS)]
        try:
            alone = [
                plane.regions([h], partial(_votes, run, h))
                for h in every_h[: len(drawn)]
            ]
            self._after = {
                m: plane.regions(every_h[:m], partial(_winners, run, m)) for m in spread
            }
        except Exception as error:  # a classifier of the user's own may raise anything
            reason = f"a classifier fails on the points between the rows: {error!r}"
            raise Undrawable(reason) from error
        rounds = zip(alone, drawn, strict=True)
        self._panels = [
            plane.panel(regions, w.weights, w.wrong) for regions, w in rounds
        ]
        self._panels.append(plane.panel(self._after[n], wrong=run.training.wrong))

    def key(self) -> str:
        run = self._run
        marks = "filled blue points are +1, and hollow orange ones \N{MINUS SIGN}1"
        if run.k > 2:
            each = (f"{CLASS_MARKS[k]} are {run.names.label(k)}" for k in range(run.k))
            marks = ", ".join(each)
        ring = ", and a ring that it is wrong" if run.is_small else ""
        return (
            f"In the pictures, {marks}. A region has the colour of its vote. In a "
            f"round, a point's area shows its weight{ring}. "
            "Rows with equal values are drawn a little apart."
        )

    def figures(self) -> list[Figure]:
        """Of each of the first rounds, and then of the combined classifier."""
        framed = partial(picture, WIDTH, self._plane.height, "The classifier's regions")
        return [Figure(framed(panel)) for panel in self._panels]

    def snapshots(self) -> Iterator[Figure]:
        run, plane = self._run, self._plane
        for m, regions in self._after.items():
            title = f"After round {m:,}"
            caption = f"{title}\ntraining error {run.training.errors[m - 1]:.3f}"
            caption += f", test {run.tested.errors[m - 1]:.3f}" if run.tested else ""
            yield Figure(
                picture(WIDTH, plane.height, title, plane.panel(regions)), caption
            )

    def sheet(self) -> str:
        """The figures, two abreast, as an SVG file."""
        rounds = enumerate(self._run.model.rounds_[: len(self._panels) - 1], start=1)
        titles = [
            f"Round {m}: e = {r.error:.3f}, {ALPHA} = {r.alpha:.3f}" for m, r in rounds
        ]
        titles.append("The combined classifier")
        step = self._plane.height + 32
        width, height = 2 * WIDTH, step * math.ceil(len(titles) / 2) + 8
        parts = [tag("style", stylesheet("figures")), box(0, 0, width, height, "paper")]
        for j, panel in enumerate(self._panels):
            heading = text(MIDDLE, -4, titles[j], class_="title")
            place = f"translate({j % 2 * WIDTH} {j // 2 * step + 30})"
            parts.append(tag("g", heading, panel, transform=place))
        size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        xmlns = "http://www.w3.org/2000/svg"
        return (
            tag("svg", "\n".join(parts), xmlns=xmlns, class_="adaboost", **size) + "\n"
        )


def _votes(run: Run, h: Hypothesis, points: Matrix) -> Sequence[float]:
    return run.favourites(outputs_of(h, points))


def _winners(run: Run, m: int, points: Matrix) -> Sequence[float]:
    return next(run.model.stages(points, [m])).winners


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
    if len(run.training.rows) > _MOST_ROWS_DRAWN:
        yield f"there are more than {_MOST_ROWS_DRAWN:,} rows"
