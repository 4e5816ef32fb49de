"""Checks that a record's predictions follow from its classifiers and alphas."""

import math
from collections.abc import Sequence
from operator import add

from adaboost_ref.formulas import combined_vote
from adaboost_ref.formulas.samme import class_vote
from adaboost_ref.oracle.conventions import Convention
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import Finding

_ROUNDS_AT_A_TIME = 128  # so that memory does not grow with rows times rounds


class Vote:
    """The combined vote on the training rows. Votes within `blur` of a tie are ties."""

    def __init__(
        self,
        record: Record,
        convention: Convention,
        alphas: Sequence[float],
        blur: float,
    ) -> None:
        self.record = record
        rows, classes = record.data.rows, record.data.classes
        rounds = list(zip(alphas, record.rounds, strict=True))
        infinite = [(math.copysign(1, a), r) for a, r in rounds if math.isinf(a)]
        rounds = infinite or rounds
        self._scores = [[0.0] * len(rows) for _ in classes]
        for m in range(0, len(rounds), _ROUNDS_AT_A_TIME):
            some = rounds[m : m + _ROUNDS_AT_A_TIME]
            says = [a for a, _ in some]
            votes = list(
                zip(*(convention.votes(r, rows) for _, r in some), strict=True)
            )
            if len(classes) == 2:
                plus = [combined_vote(says, v) for v in votes]
                parts = [[-f for f in plus], plus]
            else:
                parts = [[class_vote(says, v, k) for v in votes] for k in classes]
            pairs = zip(self._scores, parts, strict=True)
            self._scores = [list(map(add, *pair)) for pair in pairs]
        self.winners: list[list[int]] = []  # for each row, every label that may win
        for scores in zip(*self._scores, strict=True):
            least = max(scores) - 2 * blur
            self.winners.append(
                [k for k, f in zip(classes, scores, strict=True) if f >= least]
            )

    def first_misfit(self, predictions: Sequence[float]) -> int | None:
        for i, (got, allowed) in enumerate(zip(predictions, self.winners, strict=True)):
            if got not in allowed and not (got == 0 and allowed == [-1, 1]):
                return i
        return None

    def finding(self) -> Finding | None:
        predictions, label_of = self.record.predictions, self.record.label_of
        if predictions is None or (i := self.first_misfit(predictions)) is None:
            return None
        if len(self._scores) == 2:
            equation = (
                f"G(x) = sign(sum of alpha h(x)) = sign({self._scores[1][i]:.6g})"
            )
        else:
            votes = ", ".join(f"{scores[i]:.6g}" for scores in self._scores)
            equation = f"G(x) = the class with the greatest vote, of {votes}"
        message = f"predictions[{i}] does not follow from the rounds"
        expected, got = label_of(self.winners[i][0]), label_of(predictions[i])
        return Finding("prediction", message, None, equation, expected, got)

    def fits_every_row(self) -> bool:
        record = self.record
        rows = zip(record.data.labels, self.winners, record.sample_weight, strict=True)
        return all(y in allowed for y, allowed, w in rows if w)
