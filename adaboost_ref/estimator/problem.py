"""X, y and the sample weights, checked against each other."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from adaboost_ref.arithmetic import Real, convert, total
from adaboost_ref.estimator.features import (
    as_list,
    checked_numbers,
    checked_rows,
    column_names,
    is_finite_number,
)
from adaboost_ref.estimator.labels import Label, checked_labels, sorted_classes
from adaboost_ref.weak import TrainingSet, class_codes

Number: TypeAlias = float | Fraction | Decimal


@dataclass(frozen=True)
class Problem:
    """The rows that have any weight. `kept` says where each one was in X."""

    data: TrainingSet
    classes: list[Label]
    kept: Sequence[int]
    sample_weight: Sequence[Number] | None

    def first_weights(self, like: Real) -> list[Real]:
        if self.sample_weight is None:
            return [convert(1, like) / len(self.kept)] * len(self.kept)
        given = [convert(w, like) for w in self.sample_weight]
        largest = max(given)
        scaled = [w / largest for w in given]  # so that the sum cannot overflow
        whole = total(scaled, like)
        return [w / whole for w in scaled]


def checked_problem(X: object, y: object, sample_weight: object = None) -> Problem:
    rows = checked_rows(X)
    labels = checked_labels(y, len(rows))
    kept: Sequence[int] = range(len(rows))
    weights = None
    if sample_weight is not None:
        weights = checked_weights(sample_weight, len(rows))
        kept = [i for i in kept if weights[i]]
        rows, labels = [rows[i] for i in kept], [labels[i] for i in kept]
        weights = [weights[i] for i in kept]
    classes = sorted_classes(labels)
    codes = class_codes(len(classes))
    code_of = dict(zip(classes, codes, strict=True))
    data = TrainingSet(
        rows, [code_of[label] for label in labels], codes, column_names(X)
    )
    return Problem(data, classes, kept, weights)


def checked_weights(sample_weight: object, n_rows: int) -> list[Number]:
    given = as_list(sample_weight, "sample_weight")
    if len(given) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but sample_weight has {len(given)}")
    floats = checked_numbers(given, "sample_weight")
    largest = max(floats)
    for i, w in enumerate(floats):
        if w < 0:
            raise ValueError(f"sample_weight[{i}] is negative: {w}")
        if given[i] and (not w or w / largest / n_rows < sys.float_info.min):
            raise ValueError(f"sample_weight[{i}] is too small beside {largest}: {w}")
    if not largest:
        raise ValueError("every sample weight is zero")
    return [
        w if isinstance(w, (int, Fraction, Decimal)) else rounded
        for w, rounded in zip(given, floats, strict=True)
    ]


def check_whole(name: str, value: object, least: int, most: int) -> None:
    if not (hasattr(value, "__index__") and least <= value.__index__() <= most):
        raise ValueError(
            f"{name} must be a whole number from {least} to {most:,}, not {value!r}"
        )


def check_positive(name: str, value: Number, most: float) -> None:
    if not (is_finite_number(value) and 0 < float(value) <= most):
        raise ValueError(f"{name} must be above 0 and at most {most:g}, not {value!r}")
