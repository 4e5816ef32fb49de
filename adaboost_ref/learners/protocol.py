"""What passes between the boosting loop and a weak learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from adaboost_ref.arithmetic import Real
from adaboost_ref.boosting import Classifier
from adaboost_ref.learners.matrix import Item, Matrix, picker
from adaboost_ref.learners.trees import Hypothesis
from adaboost_ref.stumps import Row

if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    H = TypeVar("H", bound=Hypothesis, covariant=True, default=Classifier)
    Target = TypeVar("Target", int, float, default=int)
else:
    H, Target = TypeVar("H", covariant=True), TypeVar("Target")

SIGNS = (-1, +1)


def class_codes(n_classes: int) -> Sequence[int]:
    """Two classes are labelled -1 and +1, and more 0, 1, 2 and so on."""
    return SIGNS if n_classes == 2 else range(n_classes)


def default_names(width: int) -> Sequence[str]:
    return ["X", "Y"][:width] if width <= 2 else [f"x{j + 1}" for j in range(width)]


class Stop(Enum):
    """Why a run ended."""

    ROUNDS = "all the rounds asked for are done"
    PERFECT = "one classifier decides every row"
    CHANCE = "no classifier beats chance"
    GOOD_ENOUGH = "the training error is below the threshold"
    NO_MORE_LINES = "every fixed line has been used"
    NO_SPLIT = "no split has a different majority on each side"
    OUT_OF_RANGE = "a weight grew too small or too large for this arithmetic"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class TrainingSet(Generic[Target]):
    """Checked rows. Two classes are labelled -1 and +1, and more 0, 1, 2 and so on.

    In a regression the labels are the numbers to predict, and there are no classes.
    """

    rows: Sequence[Row]
    labels: Sequence[Target]
    classes: Sequence[int] = SIGNS
    names: Sequence[str] | None = None

    @cached_property
    def matrix(self) -> Matrix:
        return Matrix.of(self.rows)

    @cached_property
    def class_indices(self) -> Sequence[int]:
        """Each row's class, counted from 0 even if there are only two."""
        index: dict[float, int] = {label: c for c, label in enumerate(self.classes)}
        return list(map(index.__getitem__, self.labels))

    @cached_property
    def by_class(self) -> Callable[[Sequence[Item]], Sequence[Item]]:
        """From a value for each class to one for each row."""
        return picker(self.class_indices)

    def feature_names(self) -> Sequence[str]:
        return self.names or default_names(len(self.matrix.features))


class Chooser(Protocol[H]):
    def __call__(self, weights: Sequence[Real], /) -> H | Stop:
        """This round's classifier, or the reason why there is none."""


class Learner(Protocol[H]):
    def start(self, data: TrainingSet, /) -> Chooser[H]:
        """Do, once for a run, the work that does not depend on the weights."""
