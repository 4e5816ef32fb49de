"""The estimators whose weak classifiers vote for labels, in any arithmetic."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Generic, Literal, TypeVar, cast, overload

from adaboost_ref.arithmetic import Real, convert
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.boosting import Classifier, Step
from adaboost_ref.engine.loop import boost
from adaboost_ref.engine.voting import Ensemble, Stage
from adaboost_ref.estimator.model import Booster, Weights
from adaboost_ref.estimator.voter import L, NewLabel, Voter
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import Problem, checked_problem
from adaboost_ref.inputs.settings import (
    Number,
    check_choice,
    check_positive,
    check_whole,
)
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import Learner, Round, Stop
from adaboost_ref.limits import MAX_EXACT_ROUNDS, PRECISIONS
from adaboost_ref.stumps import Stump
from adaboost_ref.variants.discrete import DISCRETE, Voting
from adaboost_ref.variants.m1 import M1

if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    N = TypeVar("N", float, Decimal, Exact, default=float)
    C = TypeVar("C", bound=Classifier, covariant=True, default=Stump)
else:
    N, C = TypeVar("N"), TypeVar("C", covariant=True)

Arithmetic = Literal["float", "decimal", "exact"]
AnyStep = Step[float] | Step[Decimal] | Step[Exact]
ONES: dict[Arithmetic, float | Decimal | Exact] = {
    "float": 1.0,
    "decimal": Decimal(1),
    "exact": Exact(1),
}


class AdaBoost(Booster[Step[N], int], Voter[L], Generic[N, C, L]):
    """Discrete AdaBoost, and SAMME when there are more than two classes.

    N is the type of its numbers, C of its weak classifiers and L of its labels.

    >>> model = AdaBoost(n_estimators=3).fit([[0], [1], [2]], ["a", "b", "a"])
    >>> model.predict([[0], [1], [2]])
    ['a', 'b', 'a']
    """

    variant: Voting = DISCRETE
    learner: Learner[C] | None
    rounds_: Sequence[Round[N, C]]

    # The overloads tell mypy which kind of number each name of an arithmetic gives.
    @overload
    def __init__(
        self: "AdaBoost[float, C, L]",
        n_estimators: int = ...,
        learning_rate: Number = ...,
        *,
        learner: Learner[C] | None = ...,
        stop_below: Number | None = ...,
        arithmetic: Literal["float"] = ...,
        precision: int = ...,
    ) -> None: ...
    @overload
    def __init__(
        self: "AdaBoost[Decimal, C, L]",
        n_estimators: int = ...,
        learning_rate: Number = ...,
        *,
        learner: Learner[C] | None = ...,
        stop_below: Number | None = ...,
        arithmetic: Literal["decimal"],
        precision: int = ...,
    ) -> None: ...
    @overload
    def __init__(
        self: "AdaBoost[Exact, C, L]",
        n_estimators: int = ...,
        learning_rate: Number = ...,
        *,
        learner: Learner[C] | None = ...,
        stop_below: Number | None = ...,
        arithmetic: Literal["exact"],
        precision: int = ...,
    ) -> None: ...
    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: Number = 1.0,
        *,
        learner: Learner[C] | None = None,
        stop_below: Number | None = None,
        arithmetic: Arithmetic = "float",
        precision: int = 50,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.learner = learner
        self.stop_below: Number | None = stop_below
        self.arithmetic: Arithmetic = arithmetic
        self.precision: int = precision

    def fit(
        self, X: Rows, y: Iterable[NewLabel], sample_weight: Weights = None
    ) -> "AdaBoost[N, C, NewLabel]":
        # The cast: fitting changes the type of the labels, which Self cannot say.
        return cast("AdaBoost[N, C, NewLabel]", self._fitted(X, y, sample_weight))

    def check_settings(self) -> None:
        super().check_settings()
        check_whole("precision", self.precision, *PRECISIONS)
        if self.stop_below is not None:
            check_positive("stop_below", self.stop_below, 1)
        check_choice("arithmetic", self.arithmetic, list(ONES))

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem:
        return checked_problem(X, y, sample_weight)

    def run(self, problem: Problem) -> Iterator[Step[N]]:
        # The cast: the overloads of __init__ tie N to the arithmetic's name.
        one, precision = cast("N", ONES[self.arithmetic]), int(self.precision)
        with digits(precision):
            weights = problem.first_weights(one)
            rate = convert(self.learning_rate, one)
            below = None if self.stop_below is None else convert(self.stop_below, one)
        data, learner = problem.data, self.learner or LeastError()
        run = boost(
            data, weights, learner, self.n_estimators, rate, below, self.variant
        )

        rounds: list[Round[N, C]] = []
        while not isinstance(step := _advance(run, len(rounds) + 1, precision), Stop):
            # The cast: it is the learner's C, which is Stump if there is no learner.
            h = cast("C", step.classifier)
            rounds.append(Round(h, step.error, step.alpha, step.normalizer))
            yield step
        self._check_learned(len(rounds), step)
        self.set_classes(problem)
        self.set_rounds(rounds, step, rate)

    def set_rounds(self, rounds: Sequence[Round[N, C]], stop: Stop, rate: N) -> None:
        """Take up the result of a run, whether just made or loaded from a file."""
        self.rounds_, self.stop_ = tuple(rounds), stop
        alphas, classifiers = [r.alpha for r in rounds], [r.classifier for r in rounds]
        k, precision = len(self.classes_), int(self.precision)
        self.ensemble_: Ensemble[N] = Ensemble(alphas, classifiers, k, rate, precision)

    def stages(self, rows: Matrix, each_round: bool) -> Iterator[Stage]:
        return self.ensemble_.stages(rows, each_round)


class AdaBoostM1(AdaBoost[N, C, L]):
    """AdaBoost.M1: the two-class alpha, and an error below 1/2, for any classes."""

    variant = M1()

    def _check_learned(self, n_rounds: int, stop: Stop) -> None:
        if not n_rounds and stop is Stop.CHANCE:
            raise ValueError(
                "AdaBoost.M1 can learn nothing here: in round 1, no classifier beats "
                "chance, which for M1 is an error of 1/2; try deeper trees, or SAMME"
            )
        super()._check_learned(n_rounds, stop)


def _advance(
    run: Generator[Step[Real], None, Stop], m: int, precision: int
) -> Step[Real] | Stop:
    try:
        with digits(precision):  # set anew each round, so the caller's is left alone
            step = next(run)
        if isinstance(step.error, Exact) and m > MAX_EXACT_ROUNDS:
            raise InexactError(f"an exact run has at most {MAX_EXACT_ROUNDS:,} rounds")
    except StopIteration as end:
        stop: Stop = end.value
        return stop
    except InexactError as error:
        fewer = f"stop at round {m - 1}, or " if m > 1 else ""
        raise InexactError(
            f"round {m}: {error}; {fewer}use decimal or float arithmetic"
        ) from None
    return step
