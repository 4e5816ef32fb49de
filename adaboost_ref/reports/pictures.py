"""Chooses a run's pictures: of its rounds, of its regions, and of its errors."""

import math
from collections.abc import Iterator, Sequence

from adaboost_ref.engine.voter import Voter
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.learners.vocabulary import Measure
from adaboost_ref.reports.curves import Curve, error_curves, margin_histogram
from adaboost_ref.reports.document import Figure, Figures
from adaboost_ref.reports.panels import CLASS_MARKS, MIDDLE, WIDTH, Plane
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.svg import box, picture, stylesheet, tag, text
from adaboost_ref.reports.typesetting import ALPHA, MINUS
from adaboost_ref.reports.working import MOST_ROUNDS_DRAWN

FEW_ROUNDS = 3  # of a large table
_NO_PICTURES = "There are no pictures of the rounds, as {}."
_MOST_ROWS_DRAWN, _MOST_SNAPSHOTS = 2_500, 6


class Undrawable(ValueError):
    """Says why a run has no pictures of its rounds."""


class Pictures:
    """The panels of the first rounds, and of the combined classifier as it grows."""

    def __init__(self, solution: Solution) -> None:
        run = solution.run
        rounds = solution.rounds[: MOST_ROUNDS_DRAWN if run.is_small else FEW_ROUNDS]
        if obstacle := next(_obstacles(run), None):
            raise Undrawable(_NO_PICTURES.format(obstacle))
        self._run = run
        self._plane = plane = Plane(run.classified, run.names.columns, run.row_names)
        every_h = [round_.classifier for round_ in run.model.rounds_]
        alone = [(h, plane.grid([h])) for h in every_h[: len(rounds)]]
        together = {m: plane.grid(every_h[:m]) for m in _spread(len(every_h))}
        try:
            outputs = [outputs_of(h, grid.points) for h, grid in alone]
            self._so_far = {
                m: (grid, list(map(int, run.answers(grid.points, m).predictions)))
                for m, grid in together.items()
            }
        except Exception as error:  # a classifier of the user's own may raise anything
            reason = f"a classifier fails on the points between the rows: {error!r}"
            raise Undrawable(_NO_PICTURES.format(reason)) from error
        self.of_round = [
            plane.panel(grid, run.favourites(each), worked.weights, worked.wrong)
            for (_, grid), each, worked in zip(alone, outputs, rounds, strict=True)
        ]

    def _last(self) -> str:
        grid, votes = self._so_far[max(self._so_far)]
        return self._plane.panel(grid, votes, wrong=self._run.wrong)

    def _figure(self, panel: str, description: str, caption: str = "") -> Figure:
        return Figure(picture(WIDTH, self._plane.height, description, panel), caption)

    def key(self) -> str:
        run = self._run
        if run.k > 2:
            marks = (f"{CLASS_MARKS[k]} are {run.names.label(k)}" for k in range(run.k))
            sides = f"{', '.join(marks)}. A region has the colour of its vote"
        elif self._plane.has_signs:
            sides = f"the hatched side favours {MINUS}1"
        else:
            sides = f"filled points and blue regions are +1, and the rest {MINUS}1"
        ring = "" if self._plane.is_crowd else ", and a ring marks a wrong one"
        return (
            f"In the pictures, {sides}. In a round, a point's area shows its weight"
            f"{ring}. Rows with equal values are drawn a little apart."
        )

    def round(self, m: int) -> Figures:
        return Figures([self._figure(self.of_round[m - 1], f"Round {m}'s classifier")])

    def combined(self) -> Figures:
        return Figures([self._figure(self._last(), "The combined classifier")])

    def snapshots(self) -> Iterator[Figure]:
        run = self._run
        for m, (grid, votes) in self._so_far.items():
            title = f"After round {m:,}"
            caption = f"{title}\ntraining error {run.training_errors[m - 1]:.3f}"
            if run.test_errors:
                caption += f", test {run.test_errors[m - 1]:.3f}"
            yield self._figure(self._plane.panel(grid, votes), title, caption)

    def sheet(self) -> str:
        """The rounds and the combined classifier, two abreast, as an SVG file."""
        rounds = zip(self._run.model.rounds_, self.of_round, strict=False)
        titled = [
            (f"Round {m}: e = {r.error:.3f}, {ALPHA} = {r.alpha:.3f}", panel)
            for m, (r, panel) in enumerate(rounds, start=1)
        ]
        titled.append(("The combined classifier", self._last()))
        step = self._plane.height + 32
        width, height = 2 * WIDTH, step * math.ceil(len(titled) / 2) + 8
        parts = [tag("style", stylesheet("figures")), box(0, 0, width, height, "paper")]
        for j, (title, panel) in enumerate(titled):
            heading = text(MIDDLE, -4, title, class_="title")
            place = f"translate({j % 2 * WIDTH} {j // 2 * step + 30})"
            parts.append(tag("g", heading, panel, transform=place))
        size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        xmlns = "http://www.w3.org/2000/svg"
        return (
            tag("svg", "\n".join(parts), xmlns=xmlns, class_="adaboost", **size) + "\n"
        )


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


def _spread(n: int) -> list[int]:
    """A few of the rounds 1 to n, further and further apart: 1, 2, 5, 10, 20, 50."""
    if n <= _MOST_SNAPSHOTS:
        return list(range(1, n + 1))
    marks = [k * 10**power for power in range(len(str(n))) for k in (1, 2, 3, 5)]
    marks = [*(m for m in marks if m < n), n]
    step = (len(marks) - 1) / (_MOST_SNAPSHOTS - 1)
    return sorted({marks[round(j * step)] for j in range(_MOST_SNAPSHOTS)})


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
