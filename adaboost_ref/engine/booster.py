"""What every boosted model has: its settings, `fit`, and then its rounds."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, Field, dataclass, field, fields
from functools import partial
from typing import ClassVar, Generic, Self, TypeVar, cast, get_args

from adaboost_ref.arithmetic import convert
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.engine.loop import N, Round, Step, Vote
from adaboost_ref.engine.model import Model, Weights
from adaboost_ref.engine.voting import Ensemble, Voice
from adaboost_ref.inputs.coding import Coding
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.inputs.settings import (
    Number,
    check_choice,
    check_positive,
    check_whole,
)
from adaboost_ref.learners.protocol import Stop, Target
from adaboost_ref.learners.search.criteria import CriterionName
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Hypothesis
from adaboost_ref.limits import MAX_LEARNING_RATE, MAX_ROUNDS, MAX_TREE_DEPTH
from adaboost_ref.stumps import Row

Value = TypeVar("Value")


def setting(default: Value, check: Callable[..., None], meaning: str = "") -> Value:
    """A field that `check(name, value)` guards. With a meaning, it is an option too."""
    return field(default=default, metadata={"check": check, "meaning": meaning})


def check_learner(name: str, learner: object) -> None:
    if not hasattr(learner, "start") or isinstance(learner, type):
        raise ValueError(
            f"{name} must be an object with a start(data) method, not {learner!r}"
        )
    if isinstance(learner, Tree):
        check_whole("max_depth", learner.max_depth, 1, MAX_TREE_DEPTH)
        check_choice("criterion", learner.criterion, get_args(CriterionName))


@dataclass(eq=False)
class Booster(Model, Generic[N, Vote, Target]):
    """Its fields are its settings: the arguments, what is saved, and the options.

    N is the type of its numbers, Vote of its classifiers' outputs, and Target of y.
    """

    name: ClassVar[str]  # as in --variant, and in saved files
    title: ClassVar[str]

    n_estimators: int = setting(50, partial(check_whole, least=1, most=MAX_ROUNDS))
    learning_rate: Number = setting(
        1.0, partial(check_positive, most=MAX_LEARNING_RATE), "multiplies each alpha"
    )
    _: KW_ONLY
    learner: object = setting(None, check_learner)

    @abstractmethod
    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem[Target]:
        """The arguments of `fit`, checked."""

    @abstractmethod
    def steps(self, problem: Problem[Target]) -> Generator[Step[N, Vote], None, Stop]:
        """The loop, with this variant's formulas. It leaves the model as it is."""

    def fit(self, X: Rows, y: Iterable[object], sample_weight: Weights = None) -> Self:
        for _ in self.fit_steps(X, y, sample_weight):
            pass
        return self

    def fit_steps(
        self, X: Rows, y: Iterable[object], sample_weight: Weights = None
    ) -> Iterator[Step[N, Vote]]:
        """Yield each round with its weights. The model is fitted when this runs out."""
        self.check_settings()
        return self.run(self.problem(X, y, sample_weight))

    def run(self, problem: Problem[Target]) -> Iterator[Step[N, Vote]]:
        """`fit_steps`, for settings and data that have been checked."""
        steps, rounds = self.steps(problem), []
        while not isinstance(step := advance(steps), Stop):
            rounds.append(
                Round(step.classifier, step.error, step.alpha, step.normalizer)
            )
            yield step
        if not rounds:
            raise ValueError(self._failure(step))
        self.set_fitted(problem.coding, problem.classes, rounds, step)

    def set_fitted(
        self,
        coding: Coding,
        classes: Sequence[Hashable],
        rounds: Sequence[Round[N, Callable[[Row], Vote]]],
        stop: Stop,
    ) -> None:
        """Take up the result of a run, whether just made or loaded from a file."""
        self.set_coding(coding)
        self.rounds_: Sequence[Round[N, Callable[[Row], Vote]]] = tuple(rounds)
        self.stop_ = stop
        # The cast: a run's numbers are all of one kind, and the vote takes any kind.
        floats = cast("Sequence[Round[float, Hypothesis]]", rounds)
        voices = [Voice(r.alpha, r.classifier) for r in floats]
        with digits(precision := int(self.precision)):
            rate = convert(self.learning_rate, like=floats[0].error)
        self.ensemble_ = Ensemble(voices, len(classes), rate, precision)
        if classes:
            self.classes_ = list(classes)
        self.settings_ = self.settings()  # those of the run, whatever is set later

    @classmethod
    def setting_fields(cls) -> list[Field[object]]:
        return [each for each in fields(cls) if each.init]

    def settings(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in self.setting_fields()}

    def check_settings(self) -> None:
        # scikit-learn's clone() needs settings stored untouched, so __init__ cannot.
        for each in self.setting_fields():
            value = getattr(self, each.name)
            is_unset = value is None and each.default is None
            if "check" in each.metadata and not is_unset:
                each.metadata["check"](each.name, value)

    def _failure(self, stop: Stop) -> str:
        return f"{self.title} can learn nothing here: in round 1, {stop}"


def advance(steps: Generator[Value, None, Stop]) -> Value | Stop:
    """The next step or, if there is none, the reason."""
    try:
        return next(steps)
    except StopIteration as end:
        stop: Stop = end.value
        return stop
