"""Prediction, for any model that is a weighted vote on classes."""

import math
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from adaboost_ref.engine.voting import Stage
from adaboost_ref.estimator.model import Model, Weights
from adaboost_ref.inputs.features import Rows, as_list
from adaboost_ref.inputs.labels import checked_labels
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.inputs.weights import relative_weights
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.variants.discrete import class_codes

if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    L = TypeVar("L", bound=Hashable, covariant=True, default=Hashable)
else:
    L = TypeVar("L", covariant=True)
NewLabel = TypeVar("NewLabel", bound=Hashable)

Scores = list[float] | list[list[float]]


class Voter(Model, Generic[L]):
    """L is the type of the labels."""

    classes_: list[L]

    @abstractmethod
    def stages(self, rows: Matrix, each_round: bool) -> Iterator[Stage]:
        """The vote on coded rows: after each round, or after the last alone."""

    def predict(self, X: Rows) -> list[L]:
        return self._labels(self._last_stage(X))

    def decision_function(self, X: Rows) -> Scores:
        """The sum of alpha h(x) for each row; with more classes, f_k for each class."""
        return _decisions(self._last_stage(X))

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """For each row, each class's share of exp(f_k): 1 / (1 + exp(-2f)) for +1."""
        return self._probabilities(self._last_stage(X))

    def score(
        self, X: Rows, y: Iterable[Hashable], sample_weight: Weights = None
    ) -> float:
        """The share of the rows that is predicted rightly."""
        return next(_accuracies([self.predict(X)], y, sample_weight))

    def staged_predict(self, X: Rows) -> Iterator[list[L]]:
        return map(self._labels, self._every_stage(X))

    def staged_decision_function(self, X: Rows) -> Iterator[Scores]:
        return map(_decisions, self._every_stage(X))

    def staged_predict_proba(self, X: Rows) -> Iterator[list[list[float]]]:
        return map(self._probabilities, self._every_stage(X))

    def staged_score(
        self, X: Rows, y: Iterable[Hashable], sample_weight: Weights = None
    ) -> Iterator[float]:
        return _accuracies(self.staged_predict(X), y, sample_weight)

    def set_classes(self, problem: Problem) -> None:
        self.set_coding(problem.coding)
        # The cast: these are the labels of y, whose type `fit` hands on as L.
        self.classes_ = cast("list[L]", problem.classes)

    def label_of(self, code: int) -> L:
        """The user's label for a classifier's vote."""
        return self.classes_[class_codes(len(self.classes_)).index(code)]

    def _every_stage(self, X: Rows) -> Iterator[Stage]:
        return self.stages(self._encoded(X), each_round=True)

    def _last_stage(self, X: Rows) -> Stage:
        return next(self.stages(self._encoded(X), each_round=False))

    def _labels(self, stage: Stage) -> list[L]:
        label_of = {code: self.label_of(code) for code in set(stage.winners)}
        return [label_of[code] for code in stage.winners]

    def _score_unit(self) -> float:
        """The lead in score that makes a class e times as likely as another."""
        return 1

    def _probabilities(self, stage: Stage) -> list[list[float]]:
        scores, unit = stage.scores, self._score_unit()
        if len(scores) == 1:
            scores = [[-f for f in scores[0]], scores[0]]
        table = []
        for row in zip(*scores, strict=True):
            top = max(row)  # may be infinite, so it is never subtracted from itself
            odds = [1.0 if f == top else math.exp((f - top) / unit) for f in row]
            whole = math.fsum(odds)
            table.append([share / whole for share in odds])
        return table


def _decisions(stage: Stage) -> Scores:
    if len(stage.scores) == 1:
        return stage.scores[0]
    return [list(row) for row in zip(*stage.scores, strict=True)]


def _accuracies(
    stages: Iterable[Sequence[Hashable]], y: object, sample_weight: Weights
) -> Iterator[float]:
    labels = as_list(y, "y")  # once, since y and the weights may be generators
    weights = relative_weights(sample_weight, len(labels))
    for predictions in stages:
        truth = checked_labels(labels, len(predictions))
        rows = zip(predictions, truth, weights, strict=True)
        yield math.fsum(w for p, label, w in rows if p == label) / math.fsum(weights)
