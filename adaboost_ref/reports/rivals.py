"""The classifiers that a round did not take: those that tied, and those that lost."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, permutations

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.boosting import Classifier
from adaboost_ref.formulas import weighted_error
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.learners.given import Pool, PoolSearch
from adaboost_ref.learners.least_error import LeastError, StumpSearch
from adaboost_ref.learners.trees import outputs_of
from adaboost_ref.learners.vocabulary import Fact
from adaboost_ref.reports.document import Table
from adaboost_ref.reports.notation import Shown, result
from adaboost_ref.reports.run import MOST_ROWS_LISTED, Run
from adaboost_ref.stumps import Stump

_LEAST_ERROR = LeastError, Pool, Mistakes
_MOST_TIES_SHOWN, _MOST_TIES_COUNTED, _MOST_CANDIDATES = 4, 1000, 40


class Rivals:
    """There are none unless the learner takes the least error among known rules."""

    def __init__(self, run: Run) -> None:
        self._data, self._names = run.classified, run.names
        self._search: StumpSearch | PoolSearch[Classifier] | None = None
        learner = run.model.learner or LeastError()
        if run.equations.exact_alpha and isinstance(learner, _LEAST_ERROR):
            self._search = learner.start(self._data)
        features = run.names.words.features
        # Of two categories, the second asks the same question as the first.
        self._repeats = {
            column[1]
            for column in run.names.words.columns
            if len(column) == 2 and isinstance(features[column[0]], Fact)
        }

    def ties(self, chosen: object, weights: Sequence[Shown]) -> list[str]:
        if self._search is None:
            return []
        tied: Iterator[Classifier] = self._search.best(weights)[0]
        if isinstance(self._search, StumpSearch):
            tied = (h for h in tied if not self._is_repeat(h))
        others = list(islice((h for h in tied if h != chosen), _MOST_TIES_COUNTED))
        rules: list[str] = [self._names.rule(h)[0] for h in others[:_MOST_TIES_SHOWN]]
        if len(others) == _MOST_TIES_COUNTED:
            return [*rules, "and many more"]
        rest = len(others) - len(rules)
        return [*rules, f"and {rest} more"] if rest else rules

    def _is_repeat(self, h: Classifier) -> bool:
        return isinstance(h, Stump) and h.feature in self._repeats

    def candidates(self, weights: Sequence[Shown]) -> Table | None:
        """Each with its error, if the rows and the candidates are few enough."""
        data, search = self._data, self._search
        if search is None or len(data.labels) > MOST_ROWS_LISTED:
            return None
        given: Iterable[Classifier] = self._stumps(list(map(float, weights)))
        if isinstance(search, PoolSearch):
            given = search.pool
        pool = list(islice(given, _MOST_CANDIDATES + 1))
        if len(pool) > _MOST_CANDIDATES:
            return None
        signs: dict[str, int] = {"error": +1}
        if isinstance(search, StumpSearch) and len(data.classes) == 2:
            signs["if reversed"] = -1
        rows = [[*signs, "candidate"]]
        for h in pool:
            votes = outputs_of(h, data.matrix)
            cells: list[str] = []
            for sign in signs.values():
                error = weighted_error(weights, data.labels, [sign * v for v in votes])
                cells.append(result(error))
            rows.append([*cells, self._names.rule(h)[0]])
        return Table(rows, f"The errors of all {len(pool)} candidates", is_left=True)

    def _stumps(self, weights: Sequence[float]) -> Iterator[Stump]:
        """One for each cut: voting +1 where it holds or, with more classes, at best."""
        data, words = self._data, self._names.words
        for j, values in enumerate(data.matrix.features):
            for low, high in (
                pairwise(sorted(set(values))) if j not in self._repeats else ()
            ):
                if len(data.classes) == 2:
                    left = -1 if isinstance(words.features[j], Fact) else +1
                    yield Stump(j, midpoint(low, high), left, -left)
                    continue
                sides = {(s, k): 0.0 for s in (True, False) for k in data.classes}
                for x, y, w in zip(values, data.labels, weights, strict=True):
                    sides[x <= low, y] += w
                pairs = permutations(data.classes, 2)
                best = max(pairs, key=lambda p: sides[True, p[0]] + sides[False, p[1]])
                yield Stump(j, midpoint(low, high), *best)
        constants = [+1] if len(data.classes) == 2 else data.classes
        yield from map(Stump.constant, constants)
