"""A pool of classifiers that is given only as the rows that each one gets wrong."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from adaboost_ref.boosting import Classifier
from adaboost_ref.inputs.features import as_list, check_shape
from adaboost_ref.inputs.problem import Problem, WeightedRows
from adaboost_ref.learners.given import PoolSearch
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.stumps import Row


@dataclass(frozen=True)
class WrongOn:
    """A classifier of rows that hold only their index, and are all labelled +1."""

    name: str
    rows: Set[int]

    def __call__(self, x: Row) -> int:
        return -1 if x[0] in self.rows else +1

    def __str__(self) -> str:
        return self.name


class Mistakes:
    """`Mistakes({"h1": ["B"], "h2": ["A", "C"]}, rows=["A", "B", "C", "D"])`

    `rows` may also be a count, and the rows are then numbered from 1.
    """

    def __init__(
        self, wrong_rows: Mapping[str, Iterable[object]], rows: Iterable[object] | int
    ) -> None:
        if not isinstance(wrong_rows, Mapping) or not wrong_rows:
            raise ValueError("the mistakes must map each classifier's name to its rows")
        given = range(1, rows + 1) if isinstance(rows, int) else as_list(rows, "rows")
        check_shape(
            rows if isinstance(rows, int) else len(given), len(wrong_rows), None
        )
        self.rows: Sequence[str] = [str(row) for row in given]
        for row, times in Counter(self.rows).items():
            if times > 1:
                raise ValueError(f"more than one row is called {row!r}")
        self._index = {row: i for i, row in enumerate(self.rows)}
        self.pool = [self._classifier(*each) for each in wrong_rows.items()]

    def _classifier(self, name: str, wrong: Iterable[object]) -> WrongOn:
        given = wrong if isinstance(wrong, Set) else as_list(wrong, f"{name}'s rows")
        rows = [str(row) for row in given]
        for row in rows:
            if row not in self._index:
                known = reprlib.repr(self.rows)
                raise ValueError(
                    f"{name}: there is no row {row!r}; the rows are {known}"
                )
        return WrongOn(str(name), frozenset(self._index[row] for row in rows))

    def problem(self, sample_weight: object = None) -> Problem:
        """Only right or wrong matters to AdaBoost, so every label may as well be +1."""
        rows = WeightedRows([[i] for i in range(len(self.rows))], sample_weight)
        return rows.problem(TrainingSet(rows.matrix, [+1] * len(rows.kept)), [-1, +1])

    def start(self, data: TrainingSet) -> PoolSearch[Classifier]:
        return PoolSearch(self.pool, data)
