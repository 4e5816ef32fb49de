"""Works out AdaBoost.R2, whose trees estimate a number."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from adaboost_ref.engine.loop import Step as RealValuedStep
from adaboost_ref.engine.medians import medians, staged_medians
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.learners.vocabulary import numeral
from adaboost_ref.reports.notation import (
    ONE,
    WEIGHT,
    Equation,
    Math,
    bracket,
    call,
    decimal,
    over,
    row,
    squared,
    summation,
    symbol,
    word,
)
from adaboost_ref.reports.solution import (
    MOST_ROUNDS_TABLED,
    Ending,
    Source,
    WorkedRound,
)
from adaboost_ref.reports.workings.base import Context, Working, h_of, reweighting
from adaboost_ref.variants import r2
from adaboost_ref.variants.r2 import AdaBoostR2

_LATER_POINTS = 20
_MISS, _LOSS = symbol("d", "i"), symbol("L", "i")
_LOSSES: dict[r2.Loss, Math] = {
    "linear": _MISS,
    "square": squared(_MISS),
    "exponential": row(ONE, " - ", call("exp", row("-", _MISS))),
}
_MEDIAN = Equation(
    call("G", symbol("x")),
    [row(word("the weighted median of the"), " ", h_of("m", symbol("x")))],
)


class RegressionWorking(Working):
    model: AdaBoostR2
    problem: Problem[float]

    def __init__(
        self, model: AdaBoostR2, problem: Problem[float], context: Context
    ) -> None:
        super().__init__(problem, context)
        self.model = model

    def summary(self) -> str:
        variant = self.model
        return f"{self.size()} ({variant.title}, {variant.loss} loss)."

    def legend(self) -> str:
        return (
            "Each h is fitted to rows drawn at random, with the weights as their "
            "chances. D is the largest miss of the round."
        )

    def steps(self) -> Iterator[RealValuedStep]:
        return self.model.run(self.problem)

    def tally(self) -> str:
        estimates = medians(*self.model.voters(), self.problem.data.matrix)
        return self._outcome(estimates)

    def worked_rounds(self) -> Iterator[WorkedRound]:
        targets = self.problem.data.labels
        for m, step in enumerate(self.steps(), start=1):
            largest = max(
                abs(h - y) for h, y in zip(step.outputs, targets, strict=True)
            )
            miss, loss, error, alpha, normalizer, update = self._formulas(m)
            equations = [
                miss.then(over(self._distance(m), decimal(largest)))
                if largest
                else miss,
                loss,
                error.then(decimal(step.error)),
            ]
            if step.alpha:  # or else the run gave up in its first round
                equations.append(
                    alpha.then(self._alpha(decimal(step.error)), decimal(step.alpha))
                )
            if 0 < step.alpha < math.inf:
                equations += [normalizer.then(decimal(step.normalizer)), update]
            yield WorkedRound(
                m,
                self.names.rule(step.classifier),
                equations,
                step.error,
                step.alpha,
                step.normalizer,
                strips=self.strips(
                    ("w", step.weights),
                    ("h", step.outputs),
                    ("L", self.model.losses(targets, step.outputs)),
                    ("next w", step.next_weights),
                ),
            )

    def _distance(self, m: int | str) -> Math:
        return bracket(row(h_of(m), " - ", symbol("y", "i")), "|", "|")

    def _alpha(self, e: Math) -> Math:
        log, rate = (
            call("ln", over(row(ONE, " - ", e), e)),
            float(self.model.learning_rate),
        )
        return log if rate == 1 else row(decimal(rate), " * ", log)

    def _formulas(self, m: int | str) -> list[Equation]:
        e, a = symbol("e", m), symbol("alpha", m)
        return [
            Equation(_MISS, [over(self._distance(m), symbol("D"))]),
            Equation(_LOSS, [_LOSSES[self.model.loss]]),
            Equation(e, [summation("all rows", row(WEIGHT, " ", _LOSS))]),
            Equation(a, [self._alpha(e)]),
            *reweighting(m, row("-", a, " ", bracket(row(ONE, " - ", _LOSS)))),
        ]

    def ending(self, rounds: Sequence[WorkedRound]) -> Ending:
        data = self.problem.data
        estimates = medians(*self.model.voters(), data.matrix)
        rows = zip(estimates, data.labels, strict=True)
        return Ending(
            "The combined estimate",
            [_MEDIAN],
            "Sort the h_m(x), and take the first at which their alphas add up to half "
            "of all the alphas.",
            self._outcome(estimates),
            self.by_row(
                ["G(x)", "y", ""], [[f"{g:z.6g}", numeral(y), ""] for g, y in rows]
            ),
            "1 - R^2",
            self._errors,
        )

    def sources(self) -> Sequence[Source]:
        miss, loss, error, alpha, normalizer, update = self._formulas("m")
        return [
            Source([miss, loss], [AdaBoostR2.losses]),
            Source([error], [r2.mean_loss]),
            Source([alpha], [r2.r2_alpha]),
            Source([normalizer, update], [r2.AdaBoostR2.assess]),
            Source([_MEDIAN], [medians]),
        ]

    def _errors(self) -> dict[int, float]:
        """A median sorts all the rounds so far, so few are taken past the table."""
        data, (alphas, trees) = self.problem.data, self.model.voters()
        tabled = islice(staged_medians(alphas, trees, data.matrix), MOST_ROUNDS_TABLED)
        stages = dict(enumerate(tabled, start=1))
        n = len(alphas)
        for m in reversed(range(n, MOST_ROUNDS_TABLED, -math.ceil(n / _LATER_POINTS))):
            stages[m] = medians(alphas[:m], trees[:m], data.matrix)
        return {m: unexplained(each, data.labels) for m, each in stages.items()}

    def _outcome(self, estimates: Sequence[float]) -> str:
        r_squared = 1 - unexplained(estimates, self.problem.data.labels)
        return f"On the {len(estimates):,} training rows, R^2 is {r_squared:.4f}."


def unexplained(estimates: Sequence[float], targets: Sequence[float]) -> float:
    """1 - R^2, with every row counted alike."""
    missed = math.dist(estimates, targets)
    if min(targets) == max(targets):  # a rounded mean would give them a spread
        return float(missed > 0)
    mean = math.fsum(targets) / len(targets)
    spread = math.dist([mean] * len(targets), targets)
    return (missed / spread) * (missed / spread)
