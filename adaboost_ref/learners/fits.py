"""A weak classifier on the training rows: all that a round needs to know of it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from operator import mul
from typing import Generic, NamedTuple, TypeVar

from adaboost_ref.arithmetic import Real, total
from adaboost_ref.learners.matrix import Item
from adaboost_ref.learners.protocol import Chooser, Learner, Stop, Target, TrainingSet
from adaboost_ref.learners.trees import Output, outputs_of, relabelled
from adaboost_ref.stumps import Row, Stump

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
    # A search can save work if it is told the factors, and the next weights.
    listener: Callable[[Sequence[Real], Sequence[Real]], None] | None = None

    def by_row(self, values: Sequence[Item]) -> Sequence[Item]:
        """From a value for each of these rows to one for each training row."""
        return values

    def reweigh(self, weights: Sequence[Real], factors: Sequence[Real]) -> list[Real]:
        """The training rows' weights, each times the factor of the row it went into."""
        next_weights = list(map(mul, weights, self.by_row(factors)))
        if self.listener:
            self.listener(factors, next_weights)
            self.listener = None  # or a step that is kept would keep the search's sums
        return next_weights


class Group(NamedTuple, Generic[Real, Out]):
    """Training rows that are merged into one."""

    output: Out
    class_index: int
    rows: Sequence[int]
    weight: Real


class MergedFit(Fit[Real, Out, int]):
    def __init__(
        self,
        classifier: Callable[[Row], Out],
        groups: Sequence[Group[Real, Out]],
        data: TrainingSet,
        listener: Callable[[Sequence[Real], Sequence[Real]], None] | None = None,
    ) -> None:
        self.groups: Sequence[Group[Real, Out]] = groups
        self.classifier, self.data, self.listener = classifier, data, listener
        self.weights: Sequence[Real] = [group.weight for group in groups]
        self.labels = [data.classes[group.class_index] for group in groups]
        self.outputs = [group.output for group in groups]
        self.n_classes = len(data.classes)

    def by_row(self, values: Sequence[Item]) -> Sequence[Item]:
        usual = usual_values(self.groups, values, self.n_classes)
        found = list(self.data.by_class(usual))
        for group, value in zip(self.groups, values, strict=True):
            if value != usual[group.class_index]:
                for i in group.rows:
                    found[i] = value
        return found


def usual_values(
    groups: Sequence[Group[Real, Out]], values: Sequence[Item], n_classes: int
) -> list[Item]:
    """From a value for each group, that of each class's largest group."""
    usual, pairs = [values[0]] * n_classes, zip(groups, values, strict=True)
    for group, value in sorted(pairs, key=lambda pair: len(pair[0].rows)):
        usual[group.class_index] = value
    return usual


def merged_fit(
    h: Callable[[Row], Out], data: TrainingSet, weights: Sequence[Real]
) -> MergedFit[Real, Out]:
    """For a classifier whose leaves have not been weighed yet."""
    members: dict[Out, list[list[int]]] = defaultdict(
        lambda: [[] for _ in data.classes]
    )
    kinds = zip(outputs_of(h, data.matrix), data.class_indices, strict=True)
    for i, (output, c) in enumerate(kinds):
        members[output][c].append(i)
    groups = [
        Group(output, c, rows, total([weights[i] for i in rows], like=weights[0]))
        for output, by_class in members.items()
        for c, rows in enumerate(by_class)
        if rows
    ]
    return MergedFit(h, groups, data)


class Fitter(ABC):
    """Gives each round's classifier with its fit, which a search has at hand."""

    @abstractmethod
    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop: ...

    def fit_leaves(
        self, weights: Sequence[float], value: Callable[[Sequence[float]], Out]
    ) -> MergedFit[float, Out] | Stop:
        """The rows under one vote are a leaf, whose classes' weights give a value."""
        if isinstance(fit := self.fit(weights), Stop):
            return fit
        leaves = {vote: [0.0] * fit.n_classes for vote in fit.outputs}
        for vote, c, _, weight in fit.groups:
            leaves[vote][c] += weight
        unreached = [1.0] * fit.n_classes  # which favours no class
        values = {vote: value(leaves.get(vote, unreached)) for vote in fit.data.classes}
        groups = [Group(values[vote], c, rows, w) for vote, c, rows, w in fit.groups]
        return MergedFit(
            relabelled(fit.classifier, values), groups, fit.data, fit.listener
        )


class _Choosing(Fitter):
    def __init__(self, choose: Chooser, data: TrainingSet) -> None:
        self._choose, self._data, self._rounds = choose, data, count(1)

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        m, classes = next(self._rounds), self._data.classes
        if isinstance(h := self._choose(weights), Stop):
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
