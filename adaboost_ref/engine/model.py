"""What every fitted model has, boosted or not: its columns, and its combined vote."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from adaboost_ref.engine.voting import Ensemble, Stage
from adaboost_ref.inputs.coding import Coding
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.settings import Number
from adaboost_ref.inputs.weights import relative_weights
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import split_shares

Weights = Iterable[Number] | None


class NotFittedError(ValueError, AttributeError):
    """An AttributeError too, so that hasattr is false for what fitting would give."""


class Model(ABC):
    ensemble_: Ensemble[float]
    precision = 28  # of its decimals, if it has any

    def set_coding(self, coding: Coding) -> None:
        self.coding_ = coding
        self.n_features_in_, self.feature_names_in_ = coding.n_columns, coding.names

    def check_fitted(self) -> None:
        if not hasattr(self, "coding_"):
            raise NotFittedError("this model is not fitted yet; call fit(X, y) first")

    @property
    def feature_importances_(self) -> list[float]:
        """Each column's share of the alphas of the rounds that split on it."""
        self.check_fitted()
        rounds = [(abs(float(v.alpha)), v.classifier) for v in self.ensemble_.voices]
        if len(rounds) == 1 or rounds[-1][0] == math.inf:  # that round decides alone
            rounds = [(1.0, rounds[-1][1])]
        sums = [0.0] * self.n_features_in_
        for alpha, h in rounds:
            for feature, share in split_shares(h):
                sums[self.coding_.column_of(feature)] += alpha * share
        whole = sum(sums) or 1
        return [each / whole for each in sums]

    def score(
        self, X: Rows, y: Iterable[Hashable], sample_weight: Weights = None
    ) -> float:
        """The share of the rows that is predicted rightly; for a regression, R^2."""
        stage = self._last_stage(X)
        weights = relative_weights(sample_weight, len(stage.winners))
        return self._scorer(y, weights)(stage)

    def staged_score(
        self, X: Rows, y: Iterable[Hashable], sample_weight: Weights = None
    ) -> Iterator[float]:
        rows = self._encoded(X)
        scorer = self._scorer(y, relative_weights(sample_weight, len(rows)))
        return map(scorer, self.stages(rows))

    def stages(self, rows: Matrix, after: Sequence[int] = ()) -> Iterator[Stage]:
        """The vote on coded rows after these rounds, in rising order; or after each."""
        every_round = range(1, len(self.ensemble_.voices) + 1)
        return self.ensemble_.stages(rows, after or every_round)

    @abstractmethod
    def _scorer(self, y: object, weights: list[float]) -> Callable[[Stage], float]:
        """Checks y, which is to have as many rows as there are weights."""

    def _last_stage(self, X: Rows) -> Stage:
        return next(self.stages(self._encoded(X), [len(self.ensemble_.voices)]))

    def _encoded(self, X: Rows) -> Matrix:
        self.check_fitted()
        return self.coding_.encode(X)
