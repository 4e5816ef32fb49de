"""Learners that are given their classifiers, as exercises give them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import ne
from typing import Generic, TypeVar

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.boosting import Classifier
from adaboost_ref.learners.protocol import Chooser, Stop, TrainingSet
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.learners.vocabulary import vocabulary_of
from adaboost_ref.stumps import Stump

Given = TypeVar("Given", bound=Classifier, covariant=True)


@dataclass(frozen=True)
class FixedLines:
    """One round for each rule, in order: `FixedLines("X<=2.5,X<=7.5,Y>5.5")`."""

    lines: str

    def start(self, data: TrainingSet) -> Chooser[Stump]:
        stumps = iter(given_stumps(self.lines, data))

        def choose(weights: Sequence[Real]) -> Stump | Stop:
            return next(stumps, Stop.NO_MORE_LINES)

        return choose


@dataclass(frozen=True)
class Pool:
    """Each round, the rule of least error, or the first such: `Pool("X<=2,X>4")`."""

    lines: str

    def start(self, data: TrainingSet) -> "PoolSearch[Stump]":
        return PoolSearch(given_stumps(self.lines, data), data)


class PoolSearch(Generic[Given]):
    def __init__(self, pool: Sequence[Given], data: TrainingSet) -> None:
        self.pool, self._k = pool, len(data.classes)
        self._wrong = [
            bytes(map(ne, outputs_of(h, data.matrix), data.labels)) for h in pool
        ]

    def __call__(self, weights: Sequence[Real]) -> Given | Stop:
        tied, beat_chance = self.best(weights)
        return next(tied) if beat_chance else Stop.CHANCE

    def best(self, weights: Sequence[Real]) -> tuple[Iterator[Given], bool]:
        """The classifiers of least error, and whether that error beats chance."""
        terms, slack = summable(weights)
        errors = [sum(compress(terms, wrong)) for wrong in self._wrong]
        limit = min(errors) * slack
        tied = compress(self.pool, (error <= limit for error in errors))
        return tied, self._k * limit < (self._k - 1) * sum(terms)


def given_stumps(lines: str, data: TrainingSet) -> list[Stump]:
    """A bare line such as X=2.5 gives each side its commonest label, by head count."""
    if not isinstance(lines, str):
        raise ValueError(f"lines must be text such as 'X<=2.5,Y>5.5': {lines!r}")
    # Imported on demand, since few runs need its patterns compiled.
    from adaboost_ref.learners.rules import RuleReader, rules_in

    reader = RuleReader(vocabulary_of(data))
    stumps = []
    for rule in rules_in(lines):
        try:
            if line := reader.bare_line(rule):
                stumps.append(_by_head_count(line.feature, line.threshold, data))
            else:
                stumps.append(reader.stump(rule))
        except ValueError as error:
            place = "" if repr(rule) in str(error) else f"in the rule {rule!r}, "
            raise ValueError(f"{place}{error}") from None
    return stumps


def _by_head_count(feature: int, threshold: float, data: TrainingSet) -> Stump:
    """A draw goes to the least label."""
    is_low = (x <= threshold for x in data.matrix.features[feature])
    heads = Counter(zip(is_low, data.labels, strict=True))
    left = max(data.classes, key=lambda label: heads[True, label])
    right = max(data.classes, key=lambda label: heads[False, label])
    return Stump(feature, threshold, left, right)
