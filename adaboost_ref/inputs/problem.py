"""X, y and the sample weights, checked against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from adaboost_ref.arithmetic import Real, convert, total
from adaboost_ref.inputs.coding import Coding, learn_column
from adaboost_ref.inputs.columns import columns_of
from adaboost_ref.inputs.features import column_names
from adaboost_ref.inputs.labels import (
    Label,
    checked_labels,
    checked_targets,
    is_measurement,
    sorted_classes,
)
from adaboost_ref.inputs.settings import Number
from adaboost_ref.inputs.weights import checked_weights
from adaboost_ref.learners.protocol import Target, TrainingSet, class_codes
from adaboost_ref.learners.vocabulary import NamedSet, Vocabulary


@dataclass(frozen=True)
class Problem(Generic[Target]):
    """The rows that have any weight. `kept` says where each one was in X."""

    data: TrainingSet[Target]
    classes: list[Label]
    kept: Sequence[int]
    sample_weight: Sequence[Number] | None
    coding: Coding

    def first_weights(self, like: Real) -> list[Real]:
        if self.sample_weight is None:
            return [convert(1, like) / len(self.kept)] * len(self.kept)
        given = [convert(w, like) for w in self.sample_weight]
        largest = max(given)
        scaled = [w / largest for w in given]  # so that the sum cannot overflow
        whole = total(scaled, like)
        return [w / whole for w in scaled]


class WeightedRows:
    """X as features, without the rows that weigh nothing."""

    def __init__(self, X: object, sample_weight: object) -> None:
        columns = columns_of(X)
        self.n_given = len(columns[0])
        self.kept: Sequence[int] = range(self.n_given)
        self.weights: Sequence[Number] | None = None
        if sample_weight is not None:
            given = checked_weights(sample_weight, self.n_given)
            self.kept = [i for i in self.kept if given[i]]
            self.weights = [given[i] for i in self.kept]
        kinds = [learn_column(cells, j, self.kept) for j, cells in enumerate(columns)]
        self.coding = Coding(kinds, column_names(X))
        rows = self.coding.encode_columns(enumerate(columns))
        self.matrix = rows if len(self.kept) == self.n_given else rows.take(self.kept)

    def problem(
        self, data: TrainingSet[Target], classes: list[Label]
    ) -> Problem[Target]:
        return Problem(data, classes, self.kept, self.weights, self.coding)


def checked_problem(X: object, y: object, sample_weight: object = None) -> Problem:
    rows = WeightedRows(X, sample_weight)
    given = checked_labels(y, rows.n_given)
    labels = [given[i] for i in rows.kept]
    if is_measurement(labels):
        raise ValueError(
            f"y looks like a measurement, with {len(set(labels)):,} values; "
            "AdaBoostR2 predicts those, and if they are classes, pass them as text"
        )
    classes = sorted_classes(labels)
    codes = class_codes(len(classes))
    code_of = dict(zip(classes, codes, strict=True))
    class_names = {code: str(label) for label, code in code_of.items()}
    words = Vocabulary(rows.coding.features(), class_names)
    targets = [code_of[label] for label in labels]
    data = NamedSet(rows.matrix, targets, codes, words.names(), vocabulary=words)
    return rows.problem(data, classes)


def checked_regression(
    X: object, y: object, sample_weight: object = None
) -> Problem[float]:
    rows = WeightedRows(X, sample_weight)
    given = checked_targets(y, rows.n_given)
    words = Vocabulary(rows.coding.features(), {})
    targets = [given[i] for i in rows.kept]
    data = NamedSet(rows.matrix, targets, (), words.names(), vocabulary=words)
    return rows.problem(data, [])
