"""Works out each round of any variant: the formula, its numbers, and the result."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, islice
from operator import ne
from typing import Generic, NamedTuple, cast

from adaboost_ref.arithmetic import convert, exp, infinity
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.engine.equations import Formula, Symbols
from adaboost_ref.engine.loop import Step, reweighting
from adaboost_ref.formulas import next_weights, normalizer
from adaboost_ref.learners.trees import Branch, Output
from adaboost_ref.reports.document import Choice, Display, Equation, RowTable, Table
from adaboost_ref.reports.notation import (
    Shown,
    decimal,
    filled,
    in_round,
    is_short,
    number,
    numerals,
    result,
)
from adaboost_ref.reports.rivals import Rivals
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.wording import listed

MOST_ROUNDS_DRAWN = 12
_MOST_TERMS, _MOST_LEAVES, _MOST_WRONG_ROWS = 8, 8, 20
_MOST_ROWS_IN_FRACTIONS = 10_000
_LARGEST_EXPONENT = 700  # whose exp a float can hold; a run in decimals may pass it
_RIGHT_AND_WRONG = +1, -1  # as margins


class WorkedRound(NamedTuple):
    candidates: Table | None
    choice: Choice
    display: Display
    by_row: RowTable | None
    # For a picture, and so of the first rounds alone.
    weights: Sequence[float]
    wrong: Sequence[bool]


class _Numbers(NamedTuple, Generic[Shown]):
    """A round's numbers as they are shown: all exact, or all floats."""

    error: Shown
    alpha: Shown
    normalizer: Shown
    weights: Sequence[Shown]
    next_weights: Sequence[Shown]


def worked_rounds(run: Run) -> Iterator[WorkedRound]:
    """This fits the model. It keeps to fractions for as long as those are short."""
    labels, rivals = run.problem.data.labels, Rivals(run)
    fractions: Sequence[Exact] = []
    if run.equations.exact_alpha and len(labels) <= _MOST_ROWS_IN_FRACTIONS:
        fractions = run.problem.first_weights(Exact(1))

    for m, step in enumerate(run.steps(), start=1):
        wrong = list(map(ne, run.favourites(step.outputs), labels)) if run.k else []
        if exact := _in_fractions(run, step, fractions, wrong):
            yield _worked(run, rivals, m, step, exact, wrong)
        else:
            yield _worked(run, rivals, m, step, _in_floats(step), wrong)
        fractions = exact.next_weights if exact else []


def _worked(
    run: Run,
    rivals: Rivals,
    m: int,
    step: Step,
    shown: _Numbers[Shown],
    wrong: Sequence[bool],
) -> WorkedRound:
    h, of_losses = step.classifier, run.equations.loss_symbols
    # The cast: a variant with losses is a regression, whose outputs are numbers.
    outputs = cast("Sequence[float]", step.outputs)
    symbols = of_losses(run.problem.data.labels, outputs) if of_losses else {}
    equations = [
        Equation(in_round(name, m), [in_round(each, m) for each in steps], continues)
        for name, steps, continues in _equations(run, step, shown, wrong, symbols)
    ]
    ties, is_drawn = rivals.ties(h, shown.weights), m <= MOST_ROUNDS_DRAWN
    return WorkedRound(
        rivals.candidates(shown.weights),
        Choice(f"h_{m}(x)", run.names.rule(h), ties, _wrong_rows(run, wrong)),
        Display(equations),
        _by_row(run, step, shown, wrong, symbols),
        list(map(float, shown.weights)) if is_drawn else [],
        wrong if is_drawn else [],
    )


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


def _in_floats(step: Step) -> _Numbers[float]:
    e, a, z = float(step.error), float(step.alpha), float(step.normalizer)
    before, after = (list(map(float, w)) for w in (step.weights, step.next_weights))
    return _Numbers(e, a, z, before, after)


def _in_fractions(
    run: Run, step: Step, weights: Sequence[Exact], wrong: Sequence[bool]
) -> _Numbers[Exact] | None:
    """The same round from these weights, unless its numbers are too long."""
    exact_alpha = run.equations.exact_alpha
    if not (exact_alpha and weights and all(map(is_short, weights))):
        return None
    e = Exact.total([Exact(0), *compress(weights, wrong)])
    if not is_short(e):
        return None
    if math.isinf(step.alpha):
        a = -infinity(like=e) if e else infinity(like=e)
        return _Numbers(e, a, 0 * e, weights, weights)
    try:
        a = convert(run.model.learning_rate, e) * exact_alpha(e)
        z, multiples = reweighting([1 - e, e], a, _RIGHT_AND_WRONG)
        after = [w * multiples[miss] for w, miss in zip(weights, wrong, strict=True)]
    except InexactError:
        return None
    return _Numbers(e, a, z, weights, after)


def _equations(
    run: Run,
    step: Step,
    shown: _Numbers[Shown],
    wrong: Sequence[bool],
    symbols: Symbols,
) -> Iterator[Equation]:
    given, e, a, z = run.equations, shown.error, shown.alpha, shown.normalizer
    known = {name: decimal(x) for name, x in symbols.items() if isinstance(x, float)}
    known |= {"e_m": number(e), "(K - 1)": str(run.k - 1)}
    worked = partial(_equation, {f.name: f.text for f in round_formulas(run)}, known)

    if given.leaf and given.leaf_symbols:
        yield Equation(given.leaf.name, [given.leaf.text])
        yield from _leaves(run, step, given.leaf.text, given.leaf_symbols)
    yield from (worked(loss.name) for loss in given.losses)

    missed = list(compress(shown.weights, wrong)) if given.exact_alpha else []
    yield worked("e_m", *([_sum(missed)] if len(missed) > 1 else []), result(e))
    if not a and not given.exact_alpha:  # the run gave up, so no formula applies
        yield Equation("alpha_m", [result(a)])
    elif not given.leaf:
        yield worked("alpha_m", result(a))
    if math.isinf(a):
        return
    if not given.exact_alpha or abs(float(a)) > _LARGEST_EXPONENT:
        yield from [worked("Z_m", result(z)), worked("next w_i")]
        return

    down, up = (f"exp({decimal(-s * float(a))})" for s in _RIGHT_AND_WRONG)
    yield worked("Z_m", f"{number(1 - e)} {down} + {number(e)} {up}", result(z))
    yield worked("next w_i")
    multiples = [exp(-s * a) / z for s in _RIGHT_AND_WRONG]
    for case, factor, k in zip(("right", "wrong"), (down, up), multiples, strict=True):
        steps = [f"w_i {factor} / {decimal(float(z))}", f"{number(k)} w_i"]
        yield Equation(f"if {case}", steps, continues=True)


def _equation(
    formulas: Mapping[str, str], known: Mapping[str, str], name: str, *more: str
) -> Equation:
    """Its formula if the variant gives one, then with its numbers, then the rest."""
    forms = [formulas[name], filled(formulas[name], known)] if name in formulas else []
    return Equation(name, [*dict.fromkeys(forms), *more])


def _leaves(
    run: Run, step: Step, formula: str, symbols: Callable[[Sequence[float]], Symbols]
) -> Iterator[Equation]:
    """Leaves of one value are worked out as one, which gives that value too."""
    data, h = run.problem.data, step.classifier
    in_order = h.leaves() if isinstance(h, Branch) else step.outputs
    leaves: dict[Output, dict[float, float]] = {
        output: dict.fromkeys(data.classes, 0.0) for output in in_order
    }
    for output, y, w in zip(step.outputs, data.labels, step.weights, strict=True):
        leaves[output][y] += float(w)
    reached = [
        (h, [*each.values()]) for h, each in leaves.items() if any(each.values())
    ]
    for j, (output, weights) in enumerate(reached[:_MOST_LEAVES], start=1):
        known = {name: number(x) for name, x in symbols(weights).items()}
        known["(K - 1)"] = str(run.k - 1)
        steps = [filled(formula, known), number(output)]
        yield Equation(f"in leaf {j}", steps, continues=True)


def _sum(weights: Sequence[Exact | float]) -> str:
    """In a long sum, equal weights are counted together."""
    if len(weights) <= _MOST_TERMS:
        return " + ".join(map(number, weights))
    groups = Counter(weights).most_common(_MOST_TERMS + 1)
    terms = [f"{n} * {number(w)}" if n > 1 else number(w) for w, n in groups]
    if len(terms) > _MOST_TERMS:
        terms[4:] = [f"... ({len(weights):,} rows in all)"]
    return " + ".join(terms)


def _wrong_rows(run: Run, wrong: Sequence[bool]) -> str:
    first = list(islice(compress(run.row_names, wrong), _MOST_WRONG_ROWS))
    unnamed = [""] * (sum(wrong) - len(first))
    return (listed(first + unnamed, _MOST_WRONG_ROWS) or "none") if wrong else ""


def _by_row(
    run: Run,
    step: Step,
    shown: _Numbers[Shown],
    wrong: Sequence[bool],
    symbols: Symbols,
) -> RowTable | None:
    if not run.is_small:
        return None
    given, z = run.equations, float(shown.normalizer)
    lines: dict[str, Sequence[Exact | float]] = {"w": shown.weights}
    lines |= {name: x for name, x in symbols.items() if isinstance(x, tuple)}
    if not given.exact_alpha and not given.losses:
        lines["y h" if given.leaf and run.k == 2 else "s"] = list(
            map(float, step.margins)
        )
    if 0 < z < math.inf:  # a perfect classifier has a Z of 0, and no update
        lines["unnormalized"] = [z * float(w) for w in shown.next_weights]
    lines["next w"] = shown.next_weights
    return RowTable(run.row_names, wrong, [(k, numerals(x)) for k, x in lines.items()])
