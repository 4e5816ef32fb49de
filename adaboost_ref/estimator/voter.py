"""Prediction, for any model that is a weighted vote of classifiers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, NamedTuple

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.estimator.features import checked_rows, in_fitted_order
from adaboost_ref.estimator.labels import Label, checked_labels
from adaboost_ref.estimator.problem import Problem, checked_weights
from adaboost_ref.voting import Tally, winners
from adaboost_ref.weak import Classifier, Row, class_codes


class Stage(NamedTuple):
    """The vote on some rows: who won, decided before the scores were made floats."""

    winners: list[int]
    scores: list[list[float]]


@dataclass(frozen=True)
class Ensemble(Generic[Real]):
    """The voters, with what it takes to count their votes in their own arithmetic."""

    alphas: Sequence[Real]
    classifiers: Sequence[Classifier]
    n_classes: int
    learning_rate: Real
    precision: int = 28

    def stages(self, rows: Sequence[Row], step: int) -> Iterator[Stage]:
        """The vote after every `step` rounds."""
        tally = Tally(rows, class_codes(self.n_classes), self.learning_rate)
        for m in range(0, len(self.alphas), step):
            with digits(self.precision):
                tally.add(self.alphas[m : m + step], self.classifiers[m : m + step])
                scores = tally.scores()
            yield Stage(winners(scores), [list(map(float, f)) for f in scores])


class Voter:
    """What AdaBoost and Bagging share once fitted."""

    classes_: list[Label]
    n_features_in_: int
    feature_names_in_: Sequence[str] | None
    ensemble_: Ensemble[float] | Ensemble[Decimal] | Ensemble[Exact]

    def predict(self, X: object) -> list[Label]:
        return self._labels(self._last_stage(X))

    def decision_function(self, X: object) -> list[float] | list[list[float]]:
        """The sum of alpha h(x) for each row; with more classes, f_k for each class."""
        return _decisions(self._last_stage(X))

    def predict_proba(self, X: object) -> list[list[float]]:
        """For each row, each class's share of exp(f_k): 1 / (1 + exp(-2f)) for +1."""
        return _probabilities(self._last_stage(X))

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """The share of the rows that is predicted rightly."""
        return _accuracy(self.predict(X), y, sample_weight)

    def staged_predict(self, X: object) -> Iterator[list[Label]]:
        return map(self._labels, self._every_stage(X))

    def staged_decision_function(
        self, X: object
    ) -> Iterator[list[float] | list[list[float]]]:
        return map(_decisions, self._every_stage(X))

    def staged_predict_proba(self, X: object) -> Iterator[list[list[float]]]:
        return map(_probabilities, self._every_stage(X))

    def staged_score(
        self, X: object, y: object, sample_weight: object = None
    ) -> Iterator[float]:
        return (_accuracy(p, y, sample_weight) for p in self.staged_predict(X))

    def _remember(self, problem: Problem) -> None:
        self.classes_ = problem.classes
        self.n_features_in_ = len(problem.data.rows[0])
        self.feature_names_in_ = problem.data.names

    def check_fitted(self) -> None:
        if not hasattr(self, "ensemble_"):
            raise ValueError("this model is not fitted yet; call fit(X, y) first")

    def label_of(self, code: int) -> Label:
        """The user's label for a classifier's vote."""
        return self.classes_[class_codes(len(self.classes_)).index(code)]

    def _rows(self, X: object) -> list[Row]:
        self.check_fitted()
        ordered = in_fitted_order(X, self.feature_names_in_)
        return checked_rows(ordered, self.n_features_in_)

    def _every_stage(self, X: object) -> Iterator[Stage]:
        rows = self._rows(X)
        return self.ensemble_.stages(rows, step=1)

    def _last_stage(self, X: object) -> Stage:
        rows = self._rows(X)
        return next(self.ensemble_.stages(rows, step=len(self.ensemble_.alphas)))

    def _labels(self, stage: Stage) -> list[Label]:
        label_of = {code: self.label_of(code) for code in set(stage.winners)}
        return [label_of[code] for code in stage.winners]


def _decisions(stage: Stage) -> list[float] | list[list[float]]:
    if len(stage.scores) == 1:
        return stage.scores[0]
    return [list(row) for row in zip(*stage.scores, strict=True)]


def _probabilities(stage: Stage) -> list[list[float]]:
    scores = stage.scores
    if len(scores) == 1:
        scores = [[-f for f in scores[0]], scores[0]]
    table = []
    for row in zip(*scores, strict=True):
        top = max(row)  # may be infinite, so it is never subtracted from itself
        odds = [1.0 if f == top else math.exp(f - top) for f in row]
        whole = math.fsum(odds)
        table.append([share / whole for share in odds])
    return table


def _accuracy(predictions: Sequence[Label], y: object, sample_weight: object) -> float:
    n = len(predictions)
    hits = [
        p == label for p, label in zip(predictions, checked_labels(y, n), strict=True)
    ]
    if sample_weight is None:
        return sum(hits) / n
    weights = [float(w) for w in checked_weights(sample_weight, n)]
    largest = max(weights)  # dividing by it keeps the sums from overflowing
    right = math.fsum(w / largest for w, hit in zip(weights, hits, strict=True) if hit)
    return right / math.fsum(w / largest for w in weights)
