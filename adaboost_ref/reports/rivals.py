"""The classifiers that a round did not take: those that tied, and those that lost."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.boosting import Classifier
from adaboost_ref.formulas import weighted_error
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.learners.given import Pool, PoolSearch
from adaboost_ref.learners.least_error import LeastError, StumpSearch
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.learners.vocabulary import Fact
from adaboost_ref.reports.document import Table
from adaboost_ref.reports.notation import fixed
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.working import Working
from adaboost_ref.stumps import Stump, every_stump

_MOST_TIES_SHOWN, _MOST_TIES_COUNTED, _MOST_CANDIDATES = 4, 1000, 40


class Rivals:
    """There are none unless the learner takes the least error among known rules."""

    def __init__(self, run: Run) -> None:
        self._run, self._data = run, run.classified
        self._search: StumpSearch | PoolSearch[Classifier] | None = None
        learner = run.model.learner or LeastError()
        if run.equations.exact_alpha and isinstance(
            learner, (LeastError, Pool, Mistakes)
        ):
            self._search = learner.start(self._data)
        words = run.names.words
        # Of two categories, the second asks the same question as the first.
        self._repeats = {
            column[1]
            for column in words.columns
            if len(column) == 2 and isinstance(words.features[column[0]], Fact)
        }

    def ties(self, chosen: object, weights: Sequence[float]) -> list[str]:
        tied: Iterator[Classifier] = (
            self._search.best(weights)[0] if self._search else iter(())
        )
        rest = (h for h in tied if h != chosen and not self._is_repeat(h))
        others = list(islice(rest, _MOST_TIES_COUNTED))
        rules = [self._run.names.rule(h)[0] for h in others[:_MOST_TIES_SHOWN]]
        more = "many" if len(others) == _MOST_TIES_COUNTED else len(others) - len(rules)
        return [*rules, f"and {more} more"] if more else rules

    def _is_repeat(self, h: Classifier) -> bool:
        is_searched = isinstance(self._search, StumpSearch)
        return is_searched and isinstance(h, Stump) and h.feature in self._repeats

    @cached_property
    def _candidates(self) -> list[list[Classifier]]:
        """If they are few. Each is a split, with every way to label its sides."""
        if not (self._search and self._run.is_small):
            return []
        each: Iterator[list[Classifier]]
        if isinstance(self._search, PoolSearch):
            each = ([h] for h in self._search.pool)
        else:
            stumps = every_stump(self._data.matrix, self._data.classes)
            new = (h for h in stumps if not self._is_repeat(h))
            splits = groupby(new, lambda h: (h.feature, h.threshold, h.left == h.right))
            each = (list(stumps) for _, stumps in splits)
        first = list(islice(each, _MOST_CANDIDATES + 1))
        return first if len(first) <= _MOST_CANDIDATES else []

    def errors(self, working: Working) -> Iterator[Table]:
        """Of each candidate, with its sides labelled in the best way."""

        def error(h: Classifier) -> float:
            votes = outputs_of(h, self._data.matrix)
            return weighted_error(working.weights, self._data.labels, votes)

        rows = []
        for h in (min(ways, key=error) for ways in self._candidates):
            e = working.shown(error(h))
            exactly = f"{e} = " if isinstance(e, Exact) else ""
            rows.append([f"{exactly}{fixed(float(e))}", *self._run.names.rule(h)])
        if rows:
            summary = f"The errors of all {len(rows)} candidates"
            yield Table([["error", "candidate"], *rows], summary)
