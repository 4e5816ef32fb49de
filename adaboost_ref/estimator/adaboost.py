"""AdaBoost with scikit-learn's conventions."""

from collections.abc import Generator, Iterator, Sequence
from decimal import Decimal
from typing import Literal, Self, TypeAlias

from adaboost_ref.arithmetic import Real, convert
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.boosting import Round, Step, boost
from adaboost_ref.estimator.problem import (
    Number,
    Problem,
    check_positive,
    check_whole,
    checked_problem,
)
from adaboost_ref.estimator.voter import Ensemble, Voter
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.limits import (
    MAX_EXACT_ROUNDS,
    MAX_LEARNING_RATE,
    MAX_ROUNDS,
    PRECISIONS,
)
from adaboost_ref.weak import Learner, Stop, Stump

Arithmetic: TypeAlias = Literal["float", "decimal", "exact"]
AnyRound: TypeAlias = Round[float] | Round[Decimal] | Round[Exact]
AnyStep: TypeAlias = Step[float] | Step[Decimal] | Step[Exact]


class AdaBoost(Voter):
    """Discrete AdaBoost, and SAMME when there are more than two classes.

    >>> model = AdaBoost(n_estimators=3).fit([[0], [1], [2]], ["a", "b", "a"])
    >>> model.predict([[0], [1], [2]])
    ['a', 'b', 'a']
    """

    rounds_: Sequence[AnyRound]
    stop_: Stop

    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: Number = 1.0,
        *,
        learner: Learner | None = None,
        stop_below: Number | None = None,
        arithmetic: Arithmetic = "float",
        precision: int = 50,
    ) -> None:
        # scikit-learn's clone() needs these stored untouched, so fit() checks them.
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.learner = learner
        self.stop_below = stop_below
        self.arithmetic = arithmetic
        self.precision = precision

    def fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        for _ in self.fit_steps(X, y, sample_weight):
            pass
        return self

    def fit_steps(
        self, X: object, y: object, sample_weight: object = None
    ) -> Iterator[AnyStep]:
        """Yield each round with its weights. The model is fitted when this runs out."""
        self.check_settings()
        problem = checked_problem(X, y, sample_weight)
        if self.arithmetic == "exact":
            return self._run(problem, Exact(1))
        if self.arithmetic == "decimal":
            return self._run(problem, Decimal(1))
        return self._run(problem, 1.0)

    def check_settings(self) -> None:
        check_whole("n_estimators", self.n_estimators, 1, MAX_ROUNDS)
        check_positive("learning_rate", self.learning_rate, MAX_LEARNING_RATE)
        check_whole("precision", self.precision, *PRECISIONS)
        if self.stop_below is not None:
            check_positive("stop_below", self.stop_below, 1)
        if self.arithmetic not in ("float", "decimal", "exact"):
            raise ValueError(
                f"arithmetic must be float, decimal or exact, not {self.arithmetic!r}"
            )
        learner = self.learner or LeastError()
        if isinstance(learner, type) or not hasattr(learner, "start"):
            raise ValueError(
                f"learner must be an object with a start(data) method, not {learner!r}"
            )

    def _run(self, problem: Problem, like: Real) -> Iterator[Step[Real]]:
        precision = int(self.precision)
        with digits(precision):
            weights = problem.first_weights(like)
            rate = convert(self.learning_rate, like)
            below = None if self.stop_below is None else convert(self.stop_below, like)
        learner = self.learner or LeastError()
        run = boost(problem.data, weights, learner, self.n_estimators, rate, below)

        rounds: list[Round[Real]] = []
        while not isinstance(step := _advance(run, len(rounds) + 1, precision), Stop):
            h = step.classifier
            votes = (h.left, h.right) if isinstance(h, Stump) else step.votes
            if not set(votes).issubset(problem.data.classes):
                raise ValueError(
                    f"round {len(rounds) + 1}: the learner's classifier must vote "
                    f"one of {list(problem.data.classes)} on every row"
                )
            rounds.append(Round(h, step.error, step.alpha, step.normalizer))
            yield step
        if not rounds:
            raise ValueError(f"nothing can be learned: in round 1, {step}")

        self._remember(problem)
        self.set_rounds(rounds, step, rate)

    def set_rounds(self, rounds: Sequence[Round[Real]], stop: Stop, rate: Real) -> None:
        """Take up the result of a run, whether just made or loaded from a file."""
        self.rounds_, self.stop_ = tuple(rounds), stop
        alphas, classifiers = [r.alpha for r in rounds], [r.classifier for r in rounds]
        k = len(self.classes_)
        self.ensemble_ = Ensemble(alphas, classifiers, k, rate, int(self.precision))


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
