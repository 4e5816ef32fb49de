"""Prediction, for any model that is a weighted vote on classes."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import cast

from adaboost_ref.arithmetic import convert
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.engine.booster import Booster, Model, Weights
from adaboost_ref.engine.loop import N, Round, Vote
from adaboost_ref.engine.scoring import accuracy
from adaboost_ref.engine.voting import Ensemble, Stage, Voice
from adaboost_ref.inputs.coding import Coding
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.labels import checked_labels
from adaboost_ref.inputs.problem import Problem, checked_problem
from adaboost_ref.inputs.weights import relative_weights
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import Stop, class_codes
from adaboost_ref.learners.trees import Hypothesis
from adaboost_ref.stumps import Row

Scores = list[float] | list[list[float]]


class Voter(Model):
    classes_: list[Hashable]
    ensemble_: Ensemble[float]

    def predict(self, X: Rows) -> list[Hashable]:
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
        predictions = self.predict(X)
        labels = checked_labels(y, n := len(predictions))
        return accuracy(labels, predictions, relative_weights(sample_weight, n))

    def staged_predict(self, X: Rows) -> Iterator[list[Hashable]]:
        return map(self._labels, self.stages(self._encoded(X)))

    def staged_decision_function(self, X: Rows) -> Iterator[Scores]:
        return map(_decisions, self.stages(self._encoded(X)))

    def staged_predict_proba(self, X: Rows) -> Iterator[list[list[float]]]:
        return map(self._probabilities, self.stages(self._encoded(X)))

    def staged_score(
        self, X: Rows, y: Iterable[Hashable], sample_weight: Weights = None
    ) -> Iterator[float]:
        rows = self._encoded(X)
        labels = checked_labels(y, len(rows))
        weights = relative_weights(sample_weight, len(rows))
        return (accuracy(labels, self._labels(s), weights) for s in self.stages(rows))

    def stages(self, rows: Matrix, after: Sequence[int] = ()) -> Iterator[Stage]:
        """The vote on coded rows after these rounds, in rising order; or after each."""
        every_round = range(1, len(self.ensemble_.voices) + 1)
        return self.ensemble_.stages(rows, after or every_round)

    def label_of(self, code: int) -> Hashable:
        """The user's label for a classifier's vote."""
        return self.classes_[class_codes(len(self.classes_)).index(code)]

    def _last_stage(self, X: Rows) -> Stage:
        rows = self._encoded(X)
        return next(self.stages(rows, after=[len(self.ensemble_.voices)]))

    def _labels(self, stage: Stage) -> list[Hashable]:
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


class ClassBooster(Booster[N, Vote, int], Voter):
    """A booster whose rounds vote on classes."""

    precision = 28  # of its decimals, if it has any

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem:
        return checked_problem(X, y, sample_weight)

    def set_fitted(
        self,
        coding: Coding,
        classes: Sequence[Hashable],
        rounds: Sequence[Round[N, Callable[[Row], Vote]]],
        stop: Stop,
    ) -> None:
        super().set_fitted(coding, classes, rounds, stop)
        # The cast: a run's numbers are all of one kind, and the vote takes any kind.
        floats = cast("Sequence[Round[float, Hypothesis]]", rounds)
        voices = [Voice(r.alpha, r.classifier) for r in floats]
        with digits(precision := int(self.precision)):
            rate = convert(self.learning_rate, like=floats[0].error)
        self.classes_ = list(classes)
        self.ensemble_ = Ensemble(voices, len(classes), rate, precision)


def _decisions(stage: Stage) -> Scores:
    if len(stage.scores) == 1:
        return stage.scores[0]
    return [list(row) for row in zip(*stage.scores, strict=True)]
