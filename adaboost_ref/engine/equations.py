"""How a variant writes its equations down, so that `explain` can fill them in.

A formula is plain text, in which _m stands for the round and _i for the row.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.engine.medians import weighted_median
from adaboost_ref.formulas import alpha, combined_vote, sign, weighted_error
from adaboost_ref.formulas.samme import class_vote

Symbols = Mapping[str, float | tuple[float, ...]]


class Formula(NamedTuple):
    name: str
    text: str
    code: Callable[..., object] | None = None  # which the page prints beside it


WRONG_ROWS = Formula("e_m", "sum of w_i over wrong rows", weighted_error)
HALF_LOG_ODDS = Formula("alpha_m", "1/2 ln((1 - e_m) / e_m)", alpha)


class Voting(NamedTuple):
    """How the rounds combine."""

    formulas: Sequence[Formula]
    term: str  # one round's part in the first of those
    remark: str  # here and in a legend, a formula stands between dollar signs
    margin: str = "s_i"  # the s of exp(-alpha s)
    legend: str = ""
    is_bounded: bool = False  # whether the product of the Z's bounds the error
    before_terms: str = ""
    between_terms: str = " + "


class Equations(NamedTuple):
    """What a variant's `equations(k)` gives. The rest is shown as numbers alone."""

    method: str  # as the first line names it
    vote: Voting
    legend: str = ""
    # If leaves hold values: the formula, and its symbols from each class's weight.
    leaf: Formula | None = None
    leaf_symbols: Callable[[Sequence[float]], Symbols] | None = None
    # If rows have losses: the formulas, and their symbols from targets and outputs.
    losses: Sequence[Formula] = ()
    loss_symbols: Callable[[Sequence[float], Sequence[float]], Symbols] | None = None
    error: Formula | None = WRONG_ROWS
    alpha: Formula | None = None  # of e_m and (K - 1), before the learning rate
    # If every s is +1 or -1, this lets a small round be worked in fractions.
    exact_alpha: Callable[[Exact], Exact] | None = None


BY_SIGN = Voting(
    [
        Formula("f(x)", "sum of alpha_m h_m(x) over rounds", combined_vote),
        Formula("G(x)", "sign(f(x))", sign),
    ],
    term="alpha_m h_m(x)",
    remark="If $f(x) = 0$, then $G(x) = -1$.",
    margin="y_i h_m(x_i)",
    is_bounded=True,
)
BY_CLASS = Voting(
    [Formula("f_k(x)", "sum of alpha_m s_m(x) over rounds", class_vote)],
    term="alpha_m s_m(x)",
    remark="$G(x)$ is the class $k$ with the greatest $f_k(x)$, where $s_m(x)$ is +1 "
    "if $h_m(x) = k$, and -1 if not.",
    legend="$s_i$ is +1 if the round's classifier is right on row $i$, and -1 if not.",
    is_bounded=True,
)
BY_VALUES = Voting(
    [Formula("f_k(x)", "sum of alpha_m h_m(x) over rounds")],
    term="alpha_m h_m(x)",
    remark="$G(x)$ is the class $k$ with the greatest $f_k(x)$, in which each $h$ "
    "gives its value for $k$.",
)
BY_MEDIAN = Voting(
    [Formula("G(x)", "the weighted median of the h_m(x)", weighted_median)],
    term="h_m(x) with weight alpha_m",
    remark="Sort the $h_m(x)$, and take the first at which their alphas add up to half "
    "of all the alphas.",
    before_terms="the median of ",
    between_terms=", ",
)


def equations_of(model: object, k: int) -> Equations:
    """For k classes, or none. They are not inherited, as a subclass may depart."""
    own: Callable[[object, int], Equations] | None = vars(type(model)).get("equations")
    if own:
        return own(model, k)
    legend = "$s_i$ is the margin that this variant gives row $i$."
    if k > 2:
        legend += (
            " An $h$ that names a class has the value +1 for it, and -1 for others."
        )
    vote = BY_MEDIAN if k == 0 else BY_SIGN if k == 2 else BY_VALUES
    vote = vote._replace(margin="s_i", is_bounded=False)
    title = vars(type(model)).get("title", type(model).__name__)
    return Equations(title, vote, legend, error=None)
