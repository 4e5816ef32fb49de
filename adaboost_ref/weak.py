"""What passes between the boosting loop and a weak learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, TypeAlias

from adaboost_ref.arithmetic import Real

Row: TypeAlias = Sequence[float]
Classifier: TypeAlias = Callable[[Row], int]

SIGNS = (-1, +1)


class Stop(Enum):
    """Why a run ended."""

    ROUNDS = "all the rounds asked for are done"
    PERFECT = "one classifier decides every row, so its alpha is infinite"
    CHANCE = "no stump beats chance"
    GOOD_ENOUGH = "the training error is below the threshold"
    NO_MORE_LINES = "every fixed line has been used"
    NO_SPLIT = "no split has a different majority on each side"
    OUT_OF_RANGE = "the weights outgrew this arithmetic; decimal has a wider range"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class TrainingSet:
    """Checked rows. Two classes are labelled -1 and +1, and more 0, 1, 2 and so on."""

    rows: Sequence[Row]
    labels: Sequence[int]
    classes: Sequence[int] = SIGNS
    names: Sequence[str] | None = None

    def feature_names(self) -> Sequence[str]:
        width = len(self.rows[0])
        if self.names is not None:
            return self.names
        return ["X", "Y"][:width] if width <= 2 else [f"x{j + 1}" for j in range(width)]


class Chooser(Protocol):
    def __call__(self, weights: Sequence[Real], /) -> Classifier | Stop:
        """This round's classifier, or the reason why there is none."""


class Learner(Protocol):
    def start(self, data: TrainingSet, /) -> Chooser:
        """Do, once for a run, the work that does not depend on the weights."""


@dataclass(frozen=True, slots=True)
class Stump:
    """Votes `left` where x[feature] <= threshold, and `right` elsewhere."""

    feature: int
    threshold: float
    left: int
    right: int

    @staticmethod
    def constant(label: int) -> "Stump":
        return Stump(0, 0.0, label, label)

    def __call__(self, row: Row) -> int:
        # float() keeps a NumPy float32 from rounding the threshold to its own width.
        return self.left if float(row[self.feature]) <= self.threshold else self.right


def votes_of(classifier: Classifier, rows: Sequence[Row]) -> list[int]:
    if isinstance(classifier, Stump):  # a call for each row would triple the time
        feature, threshold = classifier.feature, classifier.threshold
        left, right = classifier.left, classifier.right
        return [left if row[feature] <= threshold else right for row in rows]
    return [classifier(row) for row in rows]


def class_codes(n_classes: int) -> Sequence[int]:
    return SIGNS if n_classes == 2 else range(n_classes)
