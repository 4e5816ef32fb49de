"""What passes between the boosting loop and a weak learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from adaboost_ref.arithmetic import Real
from adaboost_ref.boosting import Classifier
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import Hypothesis, Leaf, outputs_of
from adaboost_ref.stumps import Row, Stump
from adaboost_ref.variants.discrete import SIGNS

if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    H = TypeVar("H", bound=Hypothesis, covariant=True, default=Classifier)
    Target = TypeVar("Target", int, float, default=int)
else:
    H, Target = TypeVar("H", covariant=True), TypeVar("Target")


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

    def feature_names(self) -> Sequence[str]:
        width = len(self.matrix.features)
        if self.names is not None:
            return self.names
        return ["X", "Y"][:width] if width <= 2 else [f"x{j + 1}" for j in range(width)]


class Chooser(Protocol[H]):
    def __call__(self, weights: Sequence[Real], /) -> H | Stop:
        """This round's classifier, or the reason why there is none."""


class Learner(Protocol[H]):
    def start(self, data: TrainingSet, /) -> Chooser[H]:
        """Do, once for a run, the work that does not depend on the weights."""


@dataclass(frozen=True)
class Round(Generic[Real, H]):
    """What a model keeps of a step: nothing that grows with the rows."""

    classifier: H
    error: Real
    alpha: Real
    normalizer: Real


@dataclass(frozen=True)
class RealValuedStep(Generic[Leaf]):
    """A `Step` of a variant whose h gives numbers, and not votes."""

    classifier: Callable[[Row], Leaf]
    error: float
    alpha: float
    normalizer: float
    outputs: Sequence[Leaf]  # h_m(x_i), for each row
    weights: Sequence[float]
    next_weights: Sequence[float]


def votes_of(classifier: Classifier, rows: Sequence[Row]) -> list[int]:
    if isinstance(classifier, Stump):  # a call for each row would triple the time
        values = Matrix.of(rows).features[classifier.feature]
        threshold, left, right = classifier.threshold, classifier.left, classifier.right
        return [left if x <= threshold else right for x in values]
    return outputs_of(classifier, Matrix.of(rows))


def checked_votes(h: Classifier, data: TrainingSet, m: int) -> list[int]:
    """The votes of round m's classifier, which may be a user's own."""
    votes, classes = votes_of(h, data.matrix), data.classes
    if not set((h.left, h.right) if isinstance(h, Stump) else votes).issubset(classes):
        raise ValueError(
            f"round {m}: the learner's classifier must vote one of {list(classes)} "
            "on every row"
        )
    return votes


def class_indices(data: TrainingSet) -> Sequence[int]:
    """Each row's class, counted from 0 even if there are only two."""
    return (
        [(y + 1) // 2 for y in data.labels] if len(data.classes) == 2 else data.labels
    )
