"""Works out discrete AdaBoost, SAMME and M1: in fractions, while those stay short."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import ne

from adaboost_ref import formulas
from adaboost_ref.arithmetic import Real, convert, infinity
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.boosting import Step
from adaboost_ref.engine.loop import Step as AnyStep
from adaboost_ref.formulas import samme
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.reports.notation import (
    HALF,
    ONE,
    OTHER_CLASSES,
    WEIGHT,
    Equation,
    Math,
    bracket,
    call,
    chain,
    decimal,
    fraction,
    is_short,
    number,
    over,
    result,
    row,
    summation,
    symbol,
    word,
)
from adaboost_ref.reports.solution import Source, WorkedRound
from adaboost_ref.reports.workings.base import Context, h_of, reweighting
from adaboost_ref.reports.workings.classes import (
    AnyVoting,
    ClassWorking,
    error_equation,
)
from adaboost_ref.reports.workings.rivals import Rivals

_MOST_TERMS, _MOST_ROWS_IN_FRACTIONS = 8, 10_000
_RIGHT_AND_WRONG = (+1, +1), (+1, -1)  # the labels and the votes of two rows


class VotingWorking(ClassWorking):
    model: AnyVoting
    many_class_vote = (
        "G(x) is the class k with the greatest f_k(x), where s_m(x) is +1 if "
        "h_m(x) = k, and -1 if not."
    )

    def __init__(self, model: AnyVoting, problem: Problem, context: Context) -> None:
        super().__init__(problem, context)
        self.model, self._k = model, len(problem.data.classes)
        # SAMME's alpha has a factor of K - 1, so that an error of 1/2 still has a say.
        self._counts_classes = model.alpha(0.5, self._k) != 0

    def method(self) -> str:
        if self.model.name == "discrete":
            return "SAMME" if self._counts_classes else ""
        return self.model.title

    def legend(self) -> str:
        if self.has_two_classes:
            return ""
        return "s_i is +1 if the round's classifier is right on row i, and -1 if not."

    def has_bound(self) -> bool:
        return True

    def whole_vote(self) -> float:
        return math.fsum(abs(float(round_.alpha)) for round_ in self.model.rounds_)

    def steps(self) -> Iterator[AnyStep]:
        return self.model.run(self.problem)

    def worked_rounds(self) -> Iterator[WorkedRound]:
        data = self.problem.data
        rivals = Rivals(self.model.learner or LeastError(), data, self.names)
        fractions: Sequence[Exact] = []
        if len(data.labels) <= _MOST_ROWS_IN_FRACTIONS:
            fractions = self.problem.first_weights(Exact(1))
        for m, step in enumerate(self.steps(), start=1):
            exact = self._in_fractions(step, fractions)
            fractions = exact.next_weights if exact else []
            shown: Step[Exact] | Step[float]
            if exact:
                shown, ties = exact, rivals.ties(step.classifier, exact.weights)
            else:
                shown = rounded = _in_floats(step)
                ties = rivals.ties(step.classifier, rounded.weights)
            is_wrong = list(map(ne, step.votes, data.labels))
            yield WorkedRound(
                m,
                self.names.rule(step.classifier),
                self._equations(shown, m, is_wrong),
                float(step.error),
                float(step.alpha),
                float(step.normalizer),
                self.wrong_rows(is_wrong),
                ties,
                rivals.candidates(shown),
                self.strips(("w", shown.weights), ("next w", shown.next_weights)),
                [float(w) for w in shown.weights] if self.is_small else [],
                is_wrong if self.is_small else [],
            )

    def _in_fractions(
        self, step: AnyStep, weights: Sequence[Exact]
    ) -> Step[Exact] | None:
        """The same round from these weights, unless its numbers are too long."""
        if not weights or not all(map(is_short, weights)):
            return None
        h, votes, labels = step.classifier, step.votes, self.problem.data.labels
        e = formulas.weighted_error(weights, labels, votes)
        if not is_short(e):
            return None
        if math.isinf(step.alpha):
            a = -infinity(like=e) if e else infinity(like=e)
            return Step(h, e, a, 0 * e, votes, weights, weights)
        try:
            a = convert(self.model.learning_rate, e) * self.model.alpha(e, self._k)
            z = formulas.normalizer([1 - e, e], a, *_RIGHT_AND_WRONG)
            right, wrong = _multiples(a, z)
            rows = zip(weights, labels, votes, strict=True)
            updated = [w * (right if vote == y else wrong) for w, y, vote in rows]
        except InexactError:
            return None
        return Step(h, e, a, z, votes, weights, updated)

    def _formulas(self, m: int | str) -> list[Equation]:
        """The error, alpha, the normalizer and the update, with no numbers."""
        a, agreement = symbol("alpha", m), row(symbol("y", "i"), " ", h_of(m))
        exponent = row(
            "-", a, " ", agreement if self.has_two_classes else symbol("s", "i")
        )
        alpha = Equation(a, [self._alpha(symbol("e", m), OTHER_CLASSES)])
        return [error_equation(m), alpha, *reweighting(m, exponent)]

    def _alpha(self, e: Math, other_classes: Math) -> Math:
        right, rate = row(ONE, " - ", e), float(self.model.learning_rate)
        top = row(other_classes, " ", bracket(right)) if self._counts_classes else right
        half_log = row(HALF, " ", call("ln", over(top, e)))
        return half_log if rate == 1 else row(decimal(rate), " * ", half_log)

    def _equations(
        self, step: Step[float] | Step[Exact], m: int, is_wrong: Sequence[bool]
    ) -> list[Equation]:
        """Each as the formula, with its numbers, and as the result."""
        error, alpha, normalizer, update = self._formulas(m)
        weights: Sequence[Exact | float] = step.weights
        e, wrong = number(step.error), list(compress(weights, is_wrong))
        worked = [
            error.then(
                *([_terms(wrong)] if len(wrong) > 1 else []), result(step.error)
            ),
            alpha.then(self._alpha(e, fraction(self._k - 1)), result(step.alpha)),
        ]
        a, z = step.alpha, step.normalizer
        if math.isinf(a):
            return worked

        down, up = (call("exp", decimal(s * float(a))) for s in (-1, +1))
        groups = chain("+", [row(number(1 - step.error), " ", down), row(e, " ", up)])
        worked += [normalizer.then(groups, result(z)), update]
        multiples: Sequence[Exact | float] = _multiples(float(a), float(z))
        if isinstance(a, Exact) and isinstance(z, Exact):
            multiples = _multiples(a, z)
        cases = zip(("if right", "if wrong"), (down, up), multiples, strict=True)
        for name, factor, multiple in cases:
            filled = over(row(WEIGHT, " ", factor), decimal(float(z)))
            steps = [filled, row(number(multiple), " ", WEIGHT)]
            worked.append(Equation(word(name), steps, is_case=True))
        return worked

    def _term(self, weight: Math, m: int | str) -> Math:
        vote = symbol("h" if self.has_two_classes else "s", m)
        return row(weight, " ", call(vote, symbol("x")))

    def vote_terms(self, rounds: Sequence[WorkedRound]) -> Math:
        alphas = [
            bracket(decimal(r.alpha)) if r.alpha < 0 else decimal(r.alpha)
            for r in rounds
        ]
        return chain("+", [self._term(a, m) for m, a in enumerate(alphas, start=1)])

    def sources(self) -> Sequence[Source]:
        error, alpha, normalizer, update = self._formulas("m")
        vote = summation("rounds", self._term(symbol("alpha", "m"), "m"))
        two_class_vote = [formulas.combined_vote, formulas.sign]
        return [
            Source([error], [formulas.weighted_error]),
            Source(
                [alpha], [samme.samme_alpha if self._counts_classes else formulas.alpha]
            ),
            Source([normalizer], [formulas.normalizer]),
            Source([update], [formulas.next_weights]),
            Source(
                self.vote_equations(vote),
                two_class_vote if self.has_two_classes else [samme.class_vote],
            ),
        ]


def _in_floats(step: AnyStep) -> Step[float]:
    return Step(
        step.classifier,
        float(step.error),
        float(step.alpha),
        float(step.normalizer),
        step.votes,
        [float(w) for w in step.weights],
        [float(w) for w in step.next_weights],
    )


def _multiples(a: Real, z: Real) -> list[Real]:
    """What becomes of a weight of 1, on a right row and on a wrong one."""
    one = convert(1, like=z)
    return formulas.next_weights([one, one], a, *_RIGHT_AND_WRONG, z)


def _terms(weights: Sequence[Exact | float]) -> Math:
    """The weights as a sum. In a long one, equal weights are counted together."""
    if len(weights) <= _MOST_TERMS:
        return chain("+", [number(w) for w in weights])
    groups = Counter(weights).most_common(_MOST_TERMS + 1)
    terms = [
        row(fraction(n), " * ", number(w)) if n > 1 else number(w) for w, n in groups
    ]
    if len(terms) > _MOST_TERMS:
        terms[4:] = [word(f"... ({len(weights):,} rows in all)")]
    return chain("+", terms)
