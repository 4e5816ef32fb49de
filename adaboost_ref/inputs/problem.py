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
from adaboost_ref.learners.matrix import Matrix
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


def checked_problem(X: object, y: object, sample_weight: object = None) -> Problem:
    n, kept, rows, weights, coding = _weighted_rows(X, sample_weight)
    given = checked_labels(y, n)
    labels = [given[i] for i in kept]
    if is_measurement(labels):
        raise ValueError(
            f"y looks like a measurement, with {len(set(labels)):,} values; "
            "AdaBoostR2 predicts those, and if they are classes, pass them as text"
        )
    classes = sorted_classes(labels)
    codes = class_codes(len(classes))
    code_of = dict(zip(classes, codes, strict=True))
    words = Vocabulary(coding.features(), {code: str(c) for c, code in code_of.items()})
    data = NamedSet(
        rows,
        [code_of[label] for label in labels],
        codes,
        words.names(),
        vocabulary=words,
    )
    return Problem(data, classes, kept, weights, coding)


def checked_regression(
    X: object, y: object, sample_weight: object = None
) -> Problem[float]:
    n, kept, rows, weights, coding = _weighted_rows(X, sample_weight)
    targets = checked_targets(y, n)
    words = Vocabulary(coding.features(), {})
    data = NamedSet(
        rows, [targets[i] for i in kept], (), words.names(), vocabulary=words
    )
    return Problem(data, [], kept, weights, coding)


def _weighted_rows(
    X: object, sample_weight: object
) -> tuple[int, Sequence[int], Matrix, Sequence[Number] | None, Coding]:
    columns, weights = columns_of(X), None
    n = len(columns[0])
    kept: Sequence[int] = range(n)
    if sample_weight is not None:
        given = checked_weights(sample_weight, n)
        kept = [i for i in kept if given[i]]
        weights = [given[i] for i in kept]
    kinds = [learn_column(cells, j, kept) for j, cells in enumerate(columns)]
    coding = Coding(kinds, column_names(X))
    rows = coding.encode_columns(enumerate(columns))
    return n, kept, rows if len(kept) == n else rows.take(kept), weights, coding
