"""Works out Real AdaBoost, SAMME.R and Gentle AdaBoost, whose leaves hold numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from operator import ne
from typing import NamedTuple

from adaboost_ref import formulas
from adaboost_ref.engine.loop import Step as RealValuedStep
from adaboost_ref.engine.voting import winners
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.learners.trees import Branch, Output, outputs_of
from adaboost_ref.reports.notation import (
    HALF,
    OTHER_CLASSES,
    Equation,
    Math,
    bracket,
    call,
    chain,
    decimal,
    over,
    row,
    summation,
    symbol,
    word,
)
from adaboost_ref.reports.solution import Source, WorkedRound
from adaboost_ref.reports.workings.base import Context, h_of, reweighting
from adaboost_ref.reports.workings.classes import ClassWorking, error_equation
from adaboost_ref.variants import gentle, real
from adaboost_ref.variants.gentle import GentleAdaBoost
from adaboost_ref.variants.real import RealAdaBoost

_MOST_LEAVES = 8


class LeafRule(NamedTuple):
    """How a variant values a leaf: in symbols, in numbers, in words and in code."""

    method: str
    formula: Math
    filled: Callable[[Sequence[float]], Sequence[Math]]  # from each class's weight
    legend: str
    function: object


def _leaf_rule(variant: RealAdaBoost | GentleAdaBoost, n_classes: int) -> LeafRule:
    if not isinstance(variant, RealAdaBoost):
        return LeafRule(
            variant.title,
            _mean(symbol("W", "-"), symbol("W", "+")),
            lambda weights: [_mean(*map(decimal, weights))],
            "W_+ and W_- are the weights of the two classes in a leaf.",
            gentle.leaf_mean,
        )
    clip = variant.clip
    legend = f"share of the weight in a leaf, held within {clip:g} of 0 and of 1."

    def shares(weights: Sequence[float]) -> list[Math]:
        return [decimal(p) for p in variant.shares(weights)]

    if n_classes == 2:
        return LeafRule(
            variant.title,
            _half_log_odds(symbol("p", "-"), symbol("p", "+")),
            lambda weights: [_half_log_odds(*shares(weights))],
            f"p_+ and p_- are each class's {legend}",
            real.leaf_value,
        )
    lead = row(call("ln", symbol("p", "k")), " - ", word("the mean of the ln p"))
    return LeafRule(
        "SAMME.R",
        row(OTHER_CLASSES, " ", bracket(lead)),
        lambda weights: [
            row(word("the values for the shares"), " ", _vector(shares(weights)))
        ],
        f"h has a value for each class k, and p_k is that class's {legend} "
        "s_i is the value for row i's own class, divided by K - 1.",
        real.class_values,
    )


def _mean(minus: Math, plus: Math) -> Math:
    return over(row(plus, " - ", minus), row(plus, " + ", minus))


def _half_log_odds(minus: Math, plus: Math) -> Math:
    return row(HALF, " ", call("ln", over(plus, minus)))


def _vector(values: Sequence[Math]) -> Math:
    return bracket(row(*[part for x in values for part in (x, ", ")][:-1]))


class RatingWorking(ClassWorking):
    model: RealAdaBoost | GentleAdaBoost
    many_class_vote = (
        "G(x) is the class k with the greatest f_k(x), in which each h gives its "
        "value for k."
    )

    def __init__(
        self, model: RealAdaBoost | GentleAdaBoost, problem: Problem, context: Context
    ) -> None:
        super().__init__(problem, context)
        self.model, self._rule = model, _leaf_rule(model, len(problem.classes))

    def method(self) -> str:
        return self._rule.method

    def legend(self) -> str:
        return f"{self._rule.legend} A row is wrong if its leaf favours another class."

    def has_bound(self) -> bool:
        return self.has_two_classes

    def whole_vote(self) -> float:
        rows = self.problem.data.matrix
        return math.fsum(
            r.alpha
            * max(abs(h) for out in outputs_of(r.classifier, rows) for h in _each(out))
            for r in self.model.rounds_
        )

    def steps(self) -> Iterator[RealValuedStep]:
        return self.model.run(self.problem)

    def worked_rounds(self) -> Iterator[WorkedRound]:
        labels = self.problem.data.labels
        for m, step in enumerate(self.steps(), start=1):
            favourites = winners(list(zip(*map(_each, step.outputs), strict=True)))
            is_wrong = list(map(ne, favourites, labels))
            margins = list(map(real.margin, labels, step.outputs))
            normalizer, update = self._reweighting(m)
            yield WorkedRound(
                m,
                self.names.rule(step.classifier),
                [
                    Equation(h_of(m, symbol("x")), [self._rule.formula]),
                    *self._leaves(step),
                    error_equation(m).then(decimal(step.error)),
                    normalizer.then(decimal(step.normalizer)),
                    update,
                ],
                step.error,
                step.alpha,
                step.normalizer,
                self.wrong_rows(is_wrong),
                strips=self.strips(
                    ("w", step.weights),
                    ("y h" if self.has_two_classes else "s", margins),
                    ("next w", step.next_weights),
                ),
                weights=step.weights if self.is_small else [],
                wrong=is_wrong if self.is_small else [],
            )

    def _leaves(self, step: RealValuedStep) -> Iterator[Equation]:
        """Leaves of one value are worked out as one, which gives that value too."""
        data, h = self.problem.data, step.classifier
        in_order = h.leaves() if isinstance(h, Branch) else step.outputs
        leaves = {output: [0.0] * len(data.classes) for output in in_order}
        for output, k, w in zip(
            step.outputs, data.class_indices, step.weights, strict=True
        ):
            leaves[output][k] += w
        reached = [leaf for leaf in leaves.items() if any(leaf[1])]
        for j, (output, weights) in enumerate(reached[:_MOST_LEAVES], start=1):
            values = [decimal(h) for h in _each(output)]
            value = values[0] if self.has_two_classes else _vector(values)
            steps = [*self._rule.filled(weights), value]
            yield Equation(word(f"in leaf {j}"), steps, is_case=True)

    def _scaled(self, term: Math) -> Math:
        rate = float(self.model.learning_rate)
        return term if rate == 1 else row(decimal(rate), " ", term)

    def _reweighting(self, m: int | str) -> tuple[Equation, Equation]:
        agreement = row(symbol("y", "i"), " ", h_of(m))
        margin = agreement if self.has_two_classes else symbol("s", "i")
        return reweighting(m, row("-", self._scaled(margin)))

    def vote_terms(self, rounds: Sequence[WorkedRound]) -> Math:
        return chain("+", [self._scaled(h_of(r.number, symbol("x"))) for r in rounds])

    def sources(self) -> Sequence[Source]:
        h = h_of("m", symbol("x"))
        normalizer, update = self._reweighting("m")
        return [
            Source([Equation(h, [self._rule.formula])], [self._rule.function]),
            Source([normalizer], [formulas.normalizer]),
            Source([update], [formulas.next_weights]),
            Source(
                self.vote_equations(summation("rounds", self._scaled(h))),
                [formulas.sign] if self.has_two_classes else [],
            ),
        ]


def _each(output: Output) -> Sequence[float]:
    return output if isinstance(output, tuple) else (output,)
