"""A weaker learner: one random feature a round, its sides labelled by head count."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.learners.columns import Column, sums_from_left, sums_from_right
from adaboost_ref.weak import SIGNS, Chooser, Stop, Stump, TrainingSet


@dataclass(frozen=True)
class RandomFeature:
    """Each round, the best split of one feature drawn at random. Two classes only.

    Splits whose sides have the same majority are skipped, and features that have no
    other are never drawn. The error can exceed 1/2, and alpha is then negative.
    """

    seed: int = 0

    def start(self, data: TrainingSet) -> Chooser:
        if len(data.classes) != 2:
            raise ValueError("the random-feature learner takes two classes only")
        labels, rows = data.labels, list(range(len(data.rows)))
        class_index = [SIGNS.index(y) for y in labels]
        usable = []
        for feature, values in enumerate(zip(*data.rows, strict=True)):
            column = Column(values, class_index, 2, rows)
            if cuts := _cuts_between_majorities(column, labels):
                usable.append((feature, column, cuts))
        draw = random.Random(self.seed)

        def choose(weights: Sequence[Real]) -> Stump | Stop:
            if not usable:
                return Stop.NO_SPLIT
            feature, column, cuts = draw.choice(usable)
            terms, slack = summable(weights)
            of_class = {
                y: [terms[i] if labels[i] == y else 0 for i in column.order]
                for y in SIGNS
            }
            before = {y: sums_from_left(of_class[y]) for y in SIGNS}
            after = {y: sums_from_right(of_class[y]) for y in SIGNS}
            errors = [before[-left][p + 1] + after[left][p + 1] for p, left in cuts]
            limit = min(errors) * slack
            place, left = cuts[next(j for j, e in enumerate(errors) if e <= limit)]
            return Stump(feature, column.threshold(place), left, -left)

        return choose


def _cuts_between_majorities(
    column: Column, labels: Sequence[int]
) -> list[tuple[int, int]]:
    """The place and the left label of each cut whose sides differ by head count."""
    leads = list(accumulate(labels[i] for i in column.order))  # of +1 over -1
    return [
        (place, 1 if lead > 0 else -1)
        for place, lead in enumerate(leads)
        if column.can_cut[place] and (lead > 0) != (leads[-1] - lead > 0)
    ]
