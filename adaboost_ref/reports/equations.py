"""One round's equations: each as the formula, with its numbers, and as the result."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.boosting import Step
from adaboost_ref.formulas import next_weights
from adaboost_ref.reports.notation import (
    Math,
    bracket,
    call,
    chain,
    decimal,
    fraction,
    number,
    over,
    result,
    row,
    summation,
    symbol,
    word,
)

_MOST_TERMS = 8
_ONE, _HALF, _W = fraction(1), fraction(Fraction(1, 2)), symbol("w", "i")


class Equation(NamedTuple):
    name: Math
    steps: Sequence[Math]

    def then(self, *steps: Math) -> "Equation":
        return Equation(self.name, [*self.steps, *steps])


def _formulas(m: int | str, two_classes: bool, rate: float) -> list[Equation]:
    """The error, alpha, the normalizer and the update of round m, with no numbers."""
    e, a, z = symbol("e", m), symbol("alpha", m), symbol("Z", m)
    other_classes = None if two_classes else bracket(row(symbol("K"), " - ", _ONE))
    agreement = row(symbol("y", "i"), " ", call(symbol("h", m), symbol("x", "i")))
    exponent = row("-", a, " ", agreement if two_classes else symbol("s", "i"))
    reweighted = row(_W, " ", call("exp", exponent))
    return [
        Equation(e, [summation("wrong rows", _W)]),
        Equation(a, [_alpha(e, other_classes, rate)]),
        Equation(z, [summation("all rows", reweighted)]),
        Equation(row(word("next"), " ", _W), [over(reweighted, z)]),
    ]


def general_equations(two_classes: bool) -> list[list[Equation]]:
    """Those four for any round, and then the vote."""
    x = symbol("x")
    f = call(symbol("f", None if two_classes else "k"), x)
    term = row(
        symbol("alpha", "m"), " ", call(symbol("h" if two_classes else "s", "m"), x)
    )
    vote = [Equation(f, [summation("rounds", term)])]
    if two_classes:
        vote.append(Equation(call("G", x), [call("sign", f)]))
    return [*([each] for each in _formulas("m", two_classes, 1)), vote]


def equations(
    step: Step[float] | Step[Exact], m: int, wrong: Sequence[int], k: int, rate: float
) -> list[Equation]:
    error, alpha, normalizer, update = _formulas(m, k == 2, rate)
    e, other_classes = number(step.error), fraction(k - 1) if k > 2 else None
    addition = [_terms([step.weights[i] for i in wrong])] if len(wrong) > 1 else []
    worked = [
        error.then(*addition, result(step.error)),
        alpha.then(_alpha(e, other_classes, rate), result(step.alpha)),
    ]
    if math.isinf(step.alpha):
        return worked

    down, up = (call("exp", decimal(s * float(step.alpha))) for s in (-1, +1))
    groups = chain("+", [row(number(1 - step.error), " ", down), row(e, " ", up)])
    worked += [normalizer.then(groups, result(step.normalizer)), update]
    cases = zip(("if right", "if wrong"), (down, up), _multiples(step), strict=True)
    for name, factor, multiple in cases:
        filled = over(row(_W, " ", factor), decimal(float(step.normalizer)))
        worked.append(Equation(word(name), [filled, row(number(multiple), " ", _W)]))
    return worked


def _multiples(step: Step[float] | Step[Exact]) -> Sequence[Exact | float]:
    """What becomes of a weight of 1, on a right row and on a wrong one."""
    a, z = step.alpha, step.normalizer
    if isinstance(a, Exact) and isinstance(z, Exact):
        return next_weights([Exact(1), Exact(1)], a, [1, 1], [1, -1], z)
    return next_weights([1.0, 1.0], float(a), [1, 1], [1, -1], float(z))


def _alpha(e: Math, other_classes: Math | None, rate: float) -> Math:
    right = row(_ONE, " - ", e)
    top = right if other_classes is None else row(other_classes, " ", bracket(right))
    half_log = row(_HALF, " ", call("ln", over(top, e)))
    return half_log if rate == 1 else row(decimal(rate), " * ", half_log)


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
