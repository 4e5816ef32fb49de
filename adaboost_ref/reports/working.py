"""Works out a round of any variant: each formula, its numbers, and the result."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress
from operator import ne
from typing import cast

from adaboost_ref.arithmetic import convert
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.engine.equations import Formula
from adaboost_ref.engine.loop import Step
from adaboost_ref.formulas import next_weights, normalizer
from adaboost_ref.learners.trees import Branch, Output
from adaboost_ref.reports.document import Equation, Table
from adaboost_ref.reports.notation import (
    as_fraction,
    decimal,
    filled,
    fixed,
    in_round,
    number,
    result,
)
from adaboost_ref.reports.run import Run

_MOST_TERMS, _MOST_LEAVES = 8, 8
_LARGEST_EXPONENT = 700  # whose exp a float can hold; a run in decimals may pass it


def round_formulas(run: Run) -> list[Formula]:
    """In the order of the working, and with the learning rate written in."""
    given = run.equations
    alpha, rate = given.alpha, float(run.model.learning_rate)
    if alpha and rate != 1:
        alpha = alpha._replace(text=f"{decimal(rate)} * {alpha.text}")
    scaled = with_rate(run, f"w_i exp(-alpha_m {given.vote.margin})")
    return [
        *filter(None, [given.leaf, *given.losses, given.error, alpha]),
        Formula("Z_m", f"sum of {scaled} over all rows", normalizer),
        Formula("next w_i", f"{scaled} / Z_m", next_weights),
    ]


def with_rate(run: Run, formula: str) -> str:
    """Where leaves hold values, alpha is just the learning rate."""
    rate = float(run.model.learning_rate)
    factor = "" if rate == 1 else f"{decimal(rate)} "
    return formula.replace("alpha_m ", factor) if run.equations.leaf else formula


class Working:
    """Round m. With `in_fractions`, a number that is a short fraction is shown so."""

    def __init__(self, run: Run, m: int, step: Step, in_fractions: bool) -> None:
        self._run, self._m, self._step, self._given = run, m, step, run.equations
        self.shown = as_fraction if in_fractions else float
        self.error = self.shown(float(step.error))
        self.weights = list(map(float, step.weights))
        targets, of_losses = run.training.targets, run.equations.loss_symbols
        votes = run.favourites(step.outputs) if run.k else ()
        self.wrong = list(map(ne, votes, targets))
        # The cast: a variant with losses is a regression, whose outputs are numbers.
        estimates = cast("Sequence[float]", step.outputs)
        self._symbols = of_losses(targets, estimates) if of_losses else {}
        self._formulas = {each.name: each.text for each in round_formulas(run)}
        self._known = {"e_m": number(self.error), "(K - 1)": str(run.k - 1)}
        self._known |= {
            s: decimal(x) for s, x in self._symbols.items() if isinstance(x, float)
        }

    def equations(self) -> Iterator[Equation]:
        given, (alpha, z) = self._given, self._alpha_and_normalizer()
        yield from self._leaves()
        yield from (self._worked(loss.name) for loss in given.losses)
        yield self._worked("e_m", *self._wrong_weights(), result(self.error))
        if not alpha and given.losses:  # the run gave up, so no formula applies
            yield Equation(f"alpha_{self._m}", ["0"])
        elif not given.leaf:
            yield self._worked("alpha_m", result(alpha))
        if given.exact_alpha and abs(float(alpha)) < _LARGEST_EXPONENT:
            yield from self._update_of_right_and_wrong(float(alpha), z)
        elif not math.isinf(alpha):
            yield from [self._worked("Z_m", result(z)), self._worked("next w_i")]

    def _worked(self, name: str, *more: str) -> Equation:
        """The formula if the variant gives one, then its numbers, then the rest."""
        formula = self._formulas.get(name, "")
        forms = dict.fromkeys([formula, filled(formula, self._known), *more])
        steps = [in_round(form, self._m) for form in forms if form]
        return Equation(in_round(name, self._m), steps)

    def _alpha_and_normalizer(self) -> tuple[Exact | float, Exact | float]:
        """Where the error is a fraction, they may have exact forms too."""
        e, exact_alpha = self.error, self._given.exact_alpha
        alpha = float(self._step.alpha)
        if exact_alpha and isinstance(e, Exact) and abs(alpha) < _LARGEST_EXPONENT:
            with suppress(InexactError, ZeroDivisionError):
                a = convert(self._run.model.learning_rate, e) * exact_alpha(e)
                return a, (1 - e) * (-a).exp() + e * a.exp()
        return alpha, float(self._step.normalizer)

    def _leaves(self) -> Iterator[Equation]:
        """Leaves of one value are worked out as one, which gives that value too."""
        leaf, symbols_of = self._given.leaf, self._given.leaf_symbols
        if not (leaf and symbols_of):
            return
        h, outputs = self._step.classifier, self._step.outputs
        data = self._run.classified
        sums: dict[tuple[Output, int], float] = defaultdict(float)
        for output, y, w in zip(outputs, data.labels, self.weights, strict=True):
            sums[output, y] += w
        in_order = dict.fromkeys(h.leaves() if isinstance(h, Branch) else outputs)
        reached = list(filter(set(outputs).__contains__, in_order))
        yield Equation(in_round(leaf.name, self._m), [leaf.text])
        for j, output in enumerate(reached[:_MOST_LEAVES], start=1):
            symbols = symbols_of([sums[output, y] for y in data.classes])
            known = self._known | {name: number(x) for name, x in symbols.items()}
            steps = [filled(leaf.text, known), number(output)]
            yield Equation(f"in leaf {j}", steps, continues=True)

    def _wrong_weights(self) -> list[str]:
        """Their sum, if there is one to do. In a long one, equal terms go together."""
        weights = list(compress(self.weights, self.wrong))
        if len(weights) < 2 or not self._given.exact_alpha:
            return []
        groups = [(w, 1) for w in weights]
        if len(weights) > _MOST_TERMS:
            groups = Counter(weights).most_common(_MOST_TERMS + 1)
        terms = [f"{n} * " * (n > 1) + number(self.shown(w)) for w, n in groups]
        if len(terms) > _MOST_TERMS:
            terms[4:] = [f"... ({len(weights):,} rows in all)"]
        return [" + ".join(terms)]

    def _update_of_right_and_wrong(
        self, a: float, z: Exact | float
    ) -> Iterator[Equation]:
        e = self.error
        terms = f"{number(1 - e)} exp({decimal(-a)}) + {number(e)} exp({decimal(a)})"
        yield from [self._worked("Z_m", terms, result(z)), self._worked("next w_i")]
        for case, power in ("right", -a), ("wrong", a):
            quotient = f"w_i exp({decimal(power)}) / {decimal(float(z))}"
            factor = number(self.shown(math.exp(power) / float(z)))
            yield Equation(f"if {case}", [quotient, f"{factor} w_i"], continues=True)

    def by_row(self) -> Table:
        """Each row's weight, what acts on it, and what becomes of it."""
        step, given, run = self._step, self._given, self._run
        z, after = float(step.normalizer), list(map(float, step.next_weights))
        between = {s: x for s, x in self._symbols.items() if isinstance(x, tuple)}
        if not given.exact_alpha and not given.losses:
            name = "y h" if given.leaf and run.k == 2 else "s"
            between[name] = tuple(map(float, step.margins))
        if 0 < z < math.inf:  # a perfect classifier has a Z of 0, and no update
            between["unnormalized"] = tuple(z * w for w in after)
        marks = ["wrong" * each for each in self.wrong] or [""] * len(after)
        return Table.of_columns(
            ["row", *run.training.names],
            ["w", *self._column(self.weights)],
            *([name, *map(fixed, values)] for name, values in between.items()),
            ["next w", *self._column(after)],
            ["", *marks],
        )

    def _column(self, weights: Sequence[float]) -> Iterator[str]:
        are_fractions = all(isinstance(self.shown(w), Exact) for w in weights)
        return (number(self.shown(w)) if are_fractions else fixed(w) for w in weights)
