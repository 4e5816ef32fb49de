"""What every fitted model knows of its columns, and how every booster is fitted."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Generic, Protocol, Self, TypeVar, get_args

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.inputs.coding import Coding
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.inputs.settings import (
    Number,
    check_choice,
    check_positive,
    check_whole,
)
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import RealValuedStep, Round, Stop, Target
from adaboost_ref.learners.search.criteria import CriterionName
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Hypothesis, Leaf, split_shares
from adaboost_ref.limits import MAX_LEARNING_RATE, MAX_ROUNDS, MAX_TREE_DEPTH
from adaboost_ref.stumps import Row

Weights = Iterable[Number] | None
S = TypeVar("S")


class AnyRound(Protocol):
    """A `Round` of any model."""

    @property
    def classifier(self) -> Hypothesis: ...
    @property
    def error(self) -> float | Decimal | Exact: ...
    @property
    def alpha(self) -> float | Decimal | Exact: ...
    @property
    def normalizer(self) -> float | Decimal | Exact: ...


class Variant(Protocol):
    @property
    def name(self) -> str:
        """As in --variant, and in saved files."""

    @property
    def title(self) -> str: ...


class Model(ABC):
    coding_: Coding
    n_features_in_: int
    feature_names_in_: Sequence[str] | None

    def set_coding(self, coding: Coding) -> None:
        self.coding_ = coding
        self.n_features_in_, self.feature_names_in_ = coding.n_columns, coding.names

    def check_fitted(self) -> None:
        if not hasattr(self, "coding_"):
            raise ValueError("this model is not fitted yet; call fit(X, y) first")

    @property
    def feature_importances_(self) -> list[float]:
        """Each column's share of the alphas of the rounds that split on it."""
        says = self._says()
        if says[-1][0] == math.inf:  # that round decides alone
            says = [(1.0, says[-1][1])]
        sums = [0.0] * self.n_features_in_
        for say, h in says:
            for feature, share in split_shares(h):
                sums[self.coding_.column_of(feature)] += say * share
        whole = sum(sums) or 1
        return [each / whole for each in sums]

    @abstractmethod
    def _says(self) -> Sequence[tuple[float, Hypothesis]]:
        """Each round's weight in the vote, with its classifier."""

    def _encoded(self, X: Rows) -> Matrix:
        self.check_fitted()
        return self.coding_.encode(X)


class Booster(Model, Generic[S, Target]):
    """S is the kind of step that a run yields."""

    n_estimators: int
    learning_rate: Number
    learner: object
    rounds_: Sequence[AnyRound]
    stop_: Stop

    @property
    @abstractmethod
    def variant(self) -> Variant:
        """The bundle of rules that this model runs."""

    @abstractmethod
    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem[Target]:
        """The arguments of `fit`, checked."""

    @abstractmethod
    def run(self, problem: Problem[Target]) -> Iterator[S]:
        """`fit_steps`, for settings and data that have been checked."""

    def fit_steps(
        self, X: Rows, y: Iterable[object], sample_weight: Weights = None
    ) -> Iterator[S]:
        """Yield each round with its weights. The model is fitted when this runs out."""
        self.check_settings()
        return self.run(self.problem(X, y, sample_weight))

    def check_settings(self) -> None:
        # scikit-learn's clone() needs settings stored untouched, so __init__ cannot.
        check_whole("n_estimators", self.n_estimators, 1, MAX_ROUNDS)
        check_positive("learning_rate", self.learning_rate, MAX_LEARNING_RATE)
        learner = self.learner
        usable = hasattr(learner, "start") and not isinstance(learner, type)
        if learner is not None and not usable:
            raise ValueError(
                f"learner must be an object with a start(data) method, not {learner!r}"
            )
        if isinstance(learner, Tree):
            check_whole("max_depth", learner.max_depth, 1, MAX_TREE_DEPTH)
            check_choice("criterion", learner.criterion, get_args(CriterionName))

    def _says(self) -> Sequence[tuple[float, Hypothesis]]:
        return [(abs(float(r.alpha)), r.classifier) for r in self.rounds_]

    def _fitted(self, X: Rows, y: Iterable[object], sample_weight: Weights) -> Self:
        for _ in self.fit_steps(X, y, sample_weight):
            pass
        return self

    def _check_learned(self, n_rounds: int, stop: Stop) -> None:
        if not n_rounds:
            title = self.variant.title
            raise ValueError(f"{title} can learn nothing here: in round 1, {stop}")


def rounds_of(
    steps: Generator[RealValuedStep[Leaf], None, Stop],
) -> Generator[
    RealValuedStep[Leaf],
    None,
    tuple[Sequence[Round[float, Callable[[Row], Leaf]]], Stop],
]:
    """Pass each step on, then return what a model keeps of them, and the stop."""
    rounds: list[Round[float, Callable[[Row], Leaf]]] = []
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return tuple(rounds), end.value
        rounds.append(Round(step.classifier, step.error, step.alpha, step.normalizer))
        yield step
