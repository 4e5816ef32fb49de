"""The loop of `boosting.py`, for every variant.

Each multiplies the weight of row i by exp(-alpha s_i), and then divides by the sum, Z.
They differ in alpha, and in the margin s_i, which says how well h did on row i.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import cached_property, partial
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from adaboost_ref.arithmetic import Real, convert, infinity
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.boosting import Step as PlainStep
from adaboost_ref.formulas import next_weights, normalizer
from adaboost_ref.learners.fits import Fit, Out
from adaboost_ref.learners.protocol import Stop, Target
from adaboost_ref.learners.trees import Hypothesis, Output
from adaboost_ref.stumps import Row

AnyReal: TypeAlias = float | Decimal | Exact
if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    N = TypeVar("N", bound=AnyReal, covariant=True, default=AnyReal)
    H = TypeVar("H", bound=Hypothesis, covariant=True, default=Hypothesis)
    Vote = TypeVar("Vote", bound=Output, covariant=True, default=Output)
else:
    N, H, Vote = (TypeVar(name, covariant=True) for name in ("N", "H", "Vote"))


@dataclass(frozen=True)
class Outcome(Generic[Real]):
    """What a variant makes of a `Fit`."""

    error: Real
    alpha: Real  # before the learning rate multiplies it
    margins: Sequence[Real | int]  # s_i, for each row of the fit
    then: Stop | None = None  # if the run is to end after this round


@dataclass(frozen=True)
class Round(Generic[N, H]):
    """What a model keeps of a step: nothing that grows with the rows."""

    classifier: H
    error: N
    alpha: N
    normalizer: N


@dataclass(frozen=True, eq=False)
class Step(Generic[N, Vote]):
    """Everything that round m works out."""

    classifier: Callable[[Row], Vote]
    error: N
    alpha: N
    normalizer: N
    weights: Sequence[N]
    next_weights: Sequence[N]
    # These take a pass over the rows, so they are worked out only if someone asks.
    _outputs: Callable[[], Sequence[Vote]] = field(repr=False)
    _margins: Callable[[], Sequence[N | int]] = field(repr=False)

    @cached_property
    def outputs(self) -> Sequence[Vote]:
        """h_m(x_i), for each row."""
        return self._outputs()

    @property
    def votes(self) -> Sequence[Vote]:
        """The outputs, by the name that they have when they are labels."""
        return self.outputs

    @cached_property
    def margins(self) -> Sequence[N | int]:
        """s_i, for each row."""
        return self._margins()

    def __eq__(self, other: object) -> bool:
        """A step of the plain algorithm can be compared too, to check the engine."""
        return isinstance(other, (Step, PlainStep)) and all(
            getattr(self, each.name) == getattr(other, each.name)
            for each in fields(PlainStep)
        )


def run_rounds(
    learn: Callable[[Sequence[Real]], Fit[Real, Out, Target] | Stop],
    assess: Callable[[Fit[Real, Out, Target], int], Outcome[Real] | Stop],
    weights: Sequence[Real],
    n_rounds: int,
    learning_rate: Real,
) -> Generator[Step[Real, Out], None, Stop]:
    """Yield each round, then return the reason for stopping.

    The weights are positive and sum to 1. Their type sets the arithmetic.
    """
    for m in range(1, n_rounds + 1):
        if isinstance(fit := learn(weights), Stop):
            return fit
        try:
            if isinstance(outcome := assess(fit, m), Stop):
                return outcome
            e, a = outcome.error, outcome.alpha
            if outcome.then and abs(a) == infinity(like=a):  # h decides alone
                z, updated = 0 * e, weights
            else:
                a = learning_rate * a
                z, factors = reweighting(fit.weights, a, outcome.margins)
                updated = fit.reweigh(weights, factors)
        except ArithmeticError:
            return Stop.OUT_OF_RANGE
        if not all(updated):  # a weight that rounds to zero could never grow back
            return Stop.OUT_OF_RANGE

        by_row = partial(fit.by_row, fit.outputs), partial(fit.by_row, outcome.margins)
        yield Step(fit.classifier, e, a, z, weights, updated, *by_row)
        if outcome.then:
            return outcome.then
        weights = updated
    return Stop.ROUNDS


def reweighting(
    weights: Sequence[Real], alpha: Real, margins: Sequence[Real | int]
) -> tuple[Real, list[Real]]:
    """Z, and what becomes of a weight of 1 on each row. A margin stands for y h."""
    labels, ones = [+1] * len(margins), [convert(1, like=alpha)] * len(margins)
    z = normalizer(weights, alpha, labels, margins)
    return z, next_weights(ones, alpha, labels, margins, z)
