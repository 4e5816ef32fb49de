"""The estimators whose leaves rate the classes with numbers. They run in floats."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from adaboost_ref.engine.rating import Rater, boost_by_rating, rated_stages
from adaboost_ref.engine.voting import Stage
from adaboost_ref.estimator.model import Booster, Weights, rounds_of
from adaboost_ref.estimator.voter import L, NewLabel, Voter
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import Problem, checked_problem
from adaboost_ref.inputs.settings import Number, check_positive
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import Learner, RealValuedStep, Round
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.variants.gentle import WeightedMean
from adaboost_ref.variants.real import HalfLogOdds, Output, Rating


class RatingBooster(Booster[RealValuedStep[Output], int], Voter[L]):
    learner: Learner | None
    rounds_: Sequence[Round[float, Rater]]

    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: Number = 1.0,
        *,
        learner: Learner | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.learner = learner

    @property
    @abstractmethod
    def variant(self) -> Rating: ...

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem:
        return checked_problem(X, y, sample_weight)

    def run(self, problem: Problem) -> Iterator[RealValuedStep[Output]]:
        steps = boost_by_rating(
            problem.data,
            problem.first_weights(1.0),
            self.learner or Tree(),
            self.n_estimators,
            float(self.learning_rate),
            self.variant,
        )
        rounds, stop = yield from rounds_of(steps)
        self._check_learned(len(rounds), stop)
        self.set_classes(problem)
        self.rounds_, self.stop_ = rounds, stop

    def stages(self, rows: Matrix, each_round: bool) -> Iterator[Stage]:
        raters = [round_.classifier for round_ in self.rounds_]
        return rated_stages(raters, self.rounds_[0].alpha, rows, each_round)

    def _score_unit(self) -> float:
        return len(self.classes_) - 1


class RealAdaBoost(RatingBooster[L]):
    """Real AdaBoost, and SAMME.R when there are more than two classes."""

    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: Number = 1.0,
        *,
        learner: Learner | None = None,
        clip: float = HalfLogOdds.clip,
    ) -> None:
        super().__init__(n_estimators, learning_rate, learner=learner)
        self.clip = clip

    @property
    def variant(self) -> HalfLogOdds:
        return HalfLogOdds(float(self.clip))

    def check_settings(self) -> None:
        super().check_settings()
        check_positive("clip", self.clip, 0.25)

    def fit(
        self, X: Rows, y: Iterable[NewLabel], sample_weight: Weights = None
    ) -> "RealAdaBoost[NewLabel]":
        # The cast: fitting changes the type of the labels, which Self cannot say.
        return cast("RealAdaBoost[NewLabel]", self._fitted(X, y, sample_weight))


class GentleAdaBoost(RatingBooster[L]):
    """Gentle AdaBoost, for two classes."""

    variant = WeightedMean()

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem:
        problem = super().problem(X, y, sample_weight)
        if len(problem.classes) > 2:
            raise ValueError(
                f"Gentle AdaBoost takes two classes, not {len(problem.classes)}; "
                "Real AdaBoost takes more"
            )
        return problem

    def fit(
        self, X: Rows, y: Iterable[NewLabel], sample_weight: Weights = None
    ) -> "GentleAdaBoost[NewLabel]":
        # The cast: fitting changes the type of the labels, which Self cannot say.
        return cast("GentleAdaBoost[NewLabel]", self._fitted(X, y, sample_weight))
