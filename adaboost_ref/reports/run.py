"""One model's run on checked data, with its errors and its votes."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress
from operator import mul, ne
from typing import NamedTuple, cast

from adaboost_ref.engine.equations import equations_of
from adaboost_ref.engine.loop import Step
from adaboost_ref.engine.medians import medians, staged_medians
from adaboost_ref.engine.scoring import r_squared
from adaboost_ref.engine.voter import Voter
from adaboost_ref.engine.voting import winners
from adaboost_ref.inputs.features import as_list, checked_numbers
from adaboost_ref.inputs.labels import checked_labels
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.learners.trees import Output
from adaboost_ref.reports.wording import Names, count, printable, short
from adaboost_ref.variants import AnyBooster, with_pool

MOST_ROWS_LISTED = 60  # beyond this, no weight is shown row by row


class Answers(NamedTuple):
    """The combined vote on some rows."""

    predictions: Sequence[float]  # G(x), as a class's code or as an estimate
    scores: Sequence[Sequence[float]] = ()  # [f] or [f_0, f_1, ...], each by row


class HeldOut(NamedTuple):
    rows: Matrix
    targets: dict[int, float]  # of the rows that have one, coded as in training
    names: Sequence[str]
    notes: Sequence[str]


class Run:
    """Going through `steps` fits the model. The errors and votes come after that."""

    def __init__(
        self,
        model: AnyBooster,
        problem: Problem[int] | Problem[float],
        row_names: Sequence[object] | None = None,
        notes: Sequence[str] = (),
        spelled: Callable[[str], str] = str,
    ) -> None:
        self.model, self.problem, self.notes = model, problem, notes
        self._row_names = row_names
        self.names = Names.of(problem.data, spelled)
        self.k = len(problem.classes)  # none in a regression
        self.is_small = len(problem.kept) <= MOST_ROWS_LISTED
        self.measure = "error" if self.k else "R^2"
        self.equations = equations_of(model, self.k)
        self.pool = model.learner if isinstance(model.learner, Mistakes) else None
        self.test: HeldOut | None = None

    @staticmethod
    def of_mistakes(model: AnyBooster, pool: Mistakes, weights: object) -> "Run":
        return Run(with_pool(model, pool), pool.problem(weights), pool.rows)

    def hold_out(
        self,
        X: object,
        y: Iterable[object] | None,
        row_names: Sequence[object] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """Take these as the test rows. A label of None is one that is not known."""
        if self.pool:
            raise ValueError("a pool of mistakes has no features, so it takes no rows")
        rows = self.problem.coding.encode(X)
        given = [None] * len(rows) if y is None else as_list(y, "y")
        labels = checked_labels([0 if y is None else y for y in given], len(rows))
        known = [i for i, y in enumerate(given) if y is not None]
        code = dict(zip(self.problem.classes, self.problem.data.classes, strict=True))
        if not self.k:
            coded = checked_numbers(labels, "y")
        else:  # a label that training never met equals no vote, as NaN equals nothing
            coded = [code.get(label, math.nan) for label in labels]
        if new := [labels[i] for i in known if math.isnan(coded[i])]:
            if self.k == 2:  # as 0 for -1, or Yes for yes; a third class is far rarer
                both = " nor ".join(map(repr, self.problem.classes))
                raise ValueError(f"the label {new[0]!r} is neither {both}")
            unseen = f"{count(len(new), 'test label')}, such as {new[0]!r}"
            notes = [*notes, f"Never met in training, and so wrong: {unseen}."]
        names = _named(range(len(rows)), row_names)
        self.test = HeldOut(rows, {i: coded[i] for i in known}, names, notes)

    @property
    def classified(self) -> TrainingSet:
        """The training set, of a run that is no regression."""
        # The cast: where there are classes, the labels are their codes.
        return cast("TrainingSet", self.problem.data)

    @property
    def is_tested(self) -> bool:
        """Whether enough test rows have labels: an error needs one, and R^2 two."""
        return self.test is not None and len(self.test.targets) >= (1 if self.k else 2)

    @cached_property
    def row_names(self) -> Sequence[str]:
        return _named(self.problem.kept, self._row_names)

    def steps(self) -> Iterator[Step]:
        # The ignore: the model made this problem, so their targets are of one type.
        return self.model.run(self.problem)  # type: ignore[arg-type]

    def answers(self, rows: Matrix, m: int | None = None) -> Answers:
        """After round m, or after the last."""
        m = m or len(self.model.rounds_)
        if isinstance(self.model, Voter):
            return Answers(*next(self.model.stages(rows, after=[m])))
        alphas, predictors = self.model.voters()
        return Answers(medians(alphas[:m], predictors[:m], rows))

    @cached_property
    def final(self) -> Answers:
        return self.answers(self.problem.data.matrix)

    @cached_property
    def wrong(self) -> Sequence[bool]:
        return list(map(ne, self.final.predictions, self.problem.data.labels))

    def terms(self, output: Output) -> Sequence[float]:
        """What one h(x) adds, before alpha, to f or to each f_k."""
        if isinstance(output, tuple):
            return output
        if self.k <= 2:
            return [output]
        return [+1 if output == k else -1 for k in range(self.k)]

    def favourites(self, outputs: Sequence[Output]) -> list[int]:
        """The class that each output speaks for."""
        kinds = list(set(outputs))
        by_class = list(zip(*map(self.terms, kinds), strict=True))
        favourite = dict(zip(kinds, winners(by_class), strict=True))
        return list(map(favourite.__getitem__, outputs))

    def _errors(
        self, rows: Matrix, targets: Sequence[float], weights: Sequence[float]
    ) -> list[float]:
        """After each round, the weight of the wrong rows; in a regression, 1 - R^2."""
        if isinstance(self.model, Voter):
            wrong = (map(ne, s.winners, targets) for s in self.model.stages(rows))
            return [math.fsum(compress(weights, each)) for each in wrong]
        stages = staged_medians(*self.model.voters(), rows)
        return [1 - r_squared(targets, each, weights) for each in stages]

    @cached_property
    def training_errors(self) -> Sequence[float]:
        data = self.problem.data
        return self._errors(data.matrix, data.labels, self.problem.first_weights(1.0))

    @cached_property
    def test_errors(self) -> Sequence[float]:
        if not (self.test and self.is_tested):
            return []
        known, n = self.test.targets, len(self.test.targets)
        rows = self.test.rows.take(list(known))
        return self._errors(rows, list(known.values()), [1 / n] * n)

    def measured(self, errors: Sequence[float]) -> Sequence[float]:
        """As they are printed: a regression's as R^2."""
        return errors if self.k else [1 - error for error in errors]

    @cached_property
    def bounds(self) -> Sequence[float]:
        rounds = self.model.rounds_ if self.equations.vote.is_bounded else []
        return list(accumulate((float(r.normalizer) for r in rounds), mul))

    def best_round(self) -> int:
        """The first of those with the least test error."""
        return self.test_errors.index(min(self.test_errors)) + 1


def _named(places: Sequence[int], names: Sequence[object] | None) -> list[str]:
    if names is None:
        return [str(i + 1) for i in places]
    return [short(printable(names[i])) for i in places]
