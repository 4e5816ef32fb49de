"""A run's features and votes in the user's words: "+1 if outlook is sunny, else -1"."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from adaboost_ref.learners.protocol import Target, TrainingSet
from adaboost_ref.stumps import Stump

_NEEDS_QUOTES = re.compile(
    r'[,"\t\n\r]|(?<!\S)(?:if|is|else)(?!\S)|^else|^not\s|^missing$|^\s|\s$|\s\s|^$'
)
HALF_WAY = 0.5  # between a fact's 0 and its 1
_SHORT = 12  # digits, far fewer than the neighbour of a round number takes


class Measure(NamedTuple):
    """A feature that is a column's number. A missing one counts as the stand-in."""

    name: str
    stand_in: float | None = None


class Fact(NamedTuple):
    """A feature that is 1 where a column has this category, or with None, a hole."""

    name: str
    category: str | None


Feature = Measure | Fact


def numeral(x: float) -> str:
    """The fewest digits that give this very float back."""
    return repr(x + 0.0).removesuffix(".0")


def spoken(text: str) -> str:
    """A name, in quotes if it could be taken for part of the rule around it."""
    return json.dumps(text, ensure_ascii=False) if _NEEDS_QUOTES.search(text) else text


def _spoken_name(name: str) -> str:
    has_sign = re.search("[=<>!]", name)
    return json.dumps(name, ensure_ascii=False) if has_sign else spoken(name)


@dataclass(frozen=True)
class Vocabulary:
    features: Sequence[Feature]
    labels: Mapping[int, str]  # the user's label for each vote

    def names(self) -> list[str]:
        return [
            self.question(j, HALF_WAY)[0] if isinstance(each, Fact) else each.name
            for j, each in enumerate(self.features)
        ]

    def vote(self, code: int) -> str:
        """A vote as the formulas have it."""
        return f"{code:+d}" if len(self.labels) == 2 else spoken(self.labels[code])

    def question(self, feature: int, threshold: float) -> tuple[str, bool]:
        """A split as a condition, and whether that holds on its low side."""
        asked = self.features[feature]
        if isinstance(asked, Fact):
            category = "missing" if asked.category is None else spoken(asked.category)
            return f"{_spoken_name(asked.name)} is {category}", False
        at, above = numeral(threshold), numeral(math.nextafter(threshold, math.inf))
        is_strict = len(above) + _SHORT < len(at) or threshold == -math.ulp(0)
        comparison = f"< {above}" if is_strict else f"<= {at}"
        holes = asked.stand_in is not None and asked.stand_in <= threshold
        return f"{_spoken_name(asked.name)} {comparison}{' or missing' * holes}", True

    def rule(self, h: Stump) -> str:
        return self.choice(
            h.feature, h.threshold, self.vote(h.left), self.vote(h.right)
        )

    def choice(self, feature: int, threshold: float, left: str, right: str) -> str:
        if left == right:
            return f"{left} everywhere"
        question, is_low = self.question(feature, threshold)
        yes, no = (left, right) if is_low else (right, left)
        return f"{yes} if {question}, else {no}"

    @cached_property
    def columns(self) -> Sequence[Sequence[int]]:
        """The features that are made from each of the user's columns."""
        columns: list[list[int]] = []
        for j, feature in enumerate(self.features):
            if (
                j
                and isinstance(feature, Fact)
                and feature.name == self.features[j - 1].name
            ):
                columns[-1].append(j)
            else:
                columns.append([j])
        return columns


@dataclass(frozen=True)
class NamedSet(TrainingSet[Target]):
    """A training set that knows what its features and its labels stand for."""

    vocabulary: Vocabulary = field(kw_only=True)


def vocabulary_of(data: TrainingSet[int] | TrainingSet[float]) -> Vocabulary:
    if isinstance(data, NamedSet):
        return data.vocabulary
    features = [Measure(name) for name in data.feature_names()]
    return Vocabulary(features, {code: str(code) for code in data.classes})
