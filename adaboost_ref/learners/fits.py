"""A weak classifier on the training rows: all that a round needs to know of it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from operator import mul
from typing import Generic, TypeVar

from adaboost_ref.arithmetic import Real, total
from adaboost_ref.learners.protocol import Chooser, Learner, Stop, Target, TrainingSet
from adaboost_ref.learners.trees import Output, outputs_of, stump_sides
from adaboost_ref.stumps import Row, Stump

Value = TypeVar("Value")
Out = TypeVar("Out", bound=Output)


@dataclass
class Fit(Generic[Real, Out, Target]):
    """Each row's weight and label, and the output that the classifier gives it.

    Rows that agree in both label and output may have been merged into one, with their
    weights added. That changes neither the error, nor Z, nor how any weight grows.
    """

    classifier: Callable[[Row], Out]
    weights: Sequence[Real]
    labels: Sequence[Target]
    outputs: Sequence[Out]
    n_classes: int = 0

    def by_row(self, values: Sequence[Value]) -> Sequence[Value]:
        """From a value for each of these rows to one for each training row."""
        return values

    def scaled(self, weights: Sequence[Real], factors: Sequence[Real]) -> list[Real]:
        """The training rows' weights, each times the factor of the row it went into."""
        return list(map(mul, weights, self.by_row(factors)))


class MergedFit(Fit[Real, Out, int]):
    """`leaves` has each class's weight among the rows that get each output."""

    def __init__(
        self,
        classifier: Callable[[Row], Out],
        leaves: Mapping[Out, Sequence[Real]],
        data: TrainingSet,
    ) -> None:
        self.leaves: Mapping[Out, Sequence[Real]] = leaves
        self.data = data
        self._kinds = [
            (out, c) for out, side in leaves.items() for c, w in enumerate(side) if w
        ]
        self.classifier, self.n_classes = classifier, len(data.classes)
        self.weights: Sequence[Real] = [leaves[out][c] for out, c in self._kinds]
        self.labels = [data.classes[c] for _, c in self._kinds]
        self.outputs = [out for out, _ in self._kinds]

    @cached_property
    def row_outputs(self) -> Sequence[Out]:
        return outputs_of(self.classifier, self.data.matrix)

    def by_row(self, values: Sequence[Value]) -> Sequence[Value]:
        table = self._table(values)
        rows = zip(self.row_outputs, self.data.class_indices, strict=True)
        return [table[out][c] for out, c in rows]

    def scaled(self, weights: Sequence[Real], factors: Sequence[Real]) -> list[Real]:
        if not (stump := stump_sides(self.classifier)):
            return list(map(mul, weights, self.by_row(factors)))
        (feature, threshold, left, right), table = stump, self._table(factors)
        low, high, values = (
            table[left],
            table[right],
            self.data.matrix.features[feature],
        )
        rows = zip(weights, self.data.class_indices, values, strict=True)
        return [w * (low[c] if x <= threshold else high[c]) for w, c, x in rows]

    def _table(self, values: Sequence[Value]) -> Mapping[Out, list[Value]]:
        """The values by output and class. A place that no row reaches has any value."""
        table: dict[Out, list[Value]] = defaultdict(
            lambda: [values[0]] * self.n_classes
        )
        for (out, c), value in zip(self._kinds, values, strict=True):
            table[out][c] = value
        return table


def merged_fit(
    h: Callable[[Row], Out], data: TrainingSet, weights: Sequence[Real]
) -> MergedFit[Real, Out]:
    """For a classifier whose leaves have not been weighed yet."""
    outputs = outputs_of(h, data.matrix)
    members: dict[Out, list[list[Real]]] = defaultdict(
        lambda: [[] for _ in data.classes]
    )
    for out, c, w in zip(outputs, data.class_indices, weights, strict=True):
        members[out][c].append(w)
    leaves = {
        out: [total(each, like=weights[0]) for each in side]
        for out, side in members.items()
    }
    fit = MergedFit(h, leaves, data)
    fit.row_outputs = outputs  # a user's own h is asked only once
    return fit


class Fitter(ABC):
    """Gives each round's classifier with its fit, which a search has at hand."""

    @abstractmethod
    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop: ...


class _Choosing(Fitter):
    def __init__(self, choose: Chooser, data: TrainingSet) -> None:
        self._choose, self._data, self._rounds = choose, data, count(1)

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        m, h, classes = next(self._rounds), self._choose(weights), self._data.classes
        if isinstance(h, Stop):
            return h
        fit: MergedFit[Real, int] = merged_fit(h, self._data, weights)
        sides: list[int] = [h.left, h.right] if isinstance(h, Stump) else []
        if not {*fit.outputs, *sides} <= set(classes):
            raise ValueError(
                f"round {m}: the learner's classifier must vote one of {list(classes)} "
                "on every row"
            )
        return fit


def fitter(learner: Learner, data: TrainingSet) -> Fitter:
    choose = learner.start(data)
    return choose if isinstance(choose, Fitter) else _Choosing(choose, data)
