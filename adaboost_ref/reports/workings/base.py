"""What the workings of all the variants share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.reports.notation import (
    WEIGHT,
    Equation,
    Math,
    call,
    numerals,
    over,
    row,
    summation,
    symbol,
    word,
)
from adaboost_ref.reports.reading import findings
from adaboost_ref.reports.rounds import stopped
from adaboost_ref.reports.solution import (
    MOST_ROWS_LISTED,
    Ending,
    Solution,
    Source,
    Strip,
    WorkedRound,
)
from adaboost_ref.reports.wording import Names, count, printable
from adaboost_ref.variants import AnyBooster

_MOST_COLUMNS_LISTED, _LONGEST_NAME = 4, 24


class Context(NamedTuple):
    """What the data's file, or its caller, adds to the numbers."""

    notes: Sequence[str] = ()
    row_names: Sequence[object] | None = None
    spelled: Callable[[str], str] = str


class Working(ABC):
    """One model's run on checked data, to be told briefly or in full."""

    model: AnyBooster

    def __init__(
        self, problem: Problem[int] | Problem[float], context: Context
    ) -> None:
        self.problem = problem
        self.names, self._context = Names.of(problem.data, context.spelled), context
        self.is_small = len(problem.kept) <= MOST_ROWS_LISTED

    @abstractmethod
    def steps(self) -> Iterator[object]:
        """Run the model, and describe nothing."""

    @abstractmethod
    def worked_rounds(self) -> Iterator[WorkedRound]:
        """Run the model, and describe each round."""

    @abstractmethod
    def summary(self) -> str:
        """The size of the data, and what is to be run on it."""

    @abstractmethod
    def tally(self) -> str:
        """After a run, how well it fits its own rows."""

    @abstractmethod
    def legend(self) -> str:
        """What the symbols that are special to this variant stand for."""

    @abstractmethod
    def ending(self, rounds: Sequence[WorkedRound]) -> Ending: ...

    @abstractmethod
    def sources(self) -> Sequence[Source]: ...

    def opening(self) -> list[str]:
        found = findings(self.problem.coding, self.problem.data.matrix)
        return [self.summary(), *map(printable, self._context.notes), *found]

    def solve(self, on_round: Callable[[int], None] = lambda m: None) -> Solution:
        rounds = []
        for round_ in self.worked_rounds():
            rounds.append(round_)
            on_round(round_.number)
        return Solution(
            self.opening(),
            self.legend(),
            [self.row_name(i) for i in range(len(self.problem.kept))],
            rounds,
            stopped(len(rounds), self.model.stop_),
            self.ending(rounds),
            self.sources(),
        )

    def size(self) -> str:
        rows, columns = len(self.problem.kept), self.problem.coding.n_columns
        return f"{count(rows, 'row')}, {count(columns, 'feature')}"

    def row_name(self, i: int) -> str:
        names, place = self._context.row_names, self.problem.kept[i]
        return _cut(printable(place + 1 if names is None else names[place]))

    def strips(self, *named: tuple[str, Sequence[Exact | float]]) -> list[Strip]:
        if not self.is_small:
            return []
        return [Strip(name, numerals(values)) for name, values in named]

    def by_row(
        self, heads: Sequence[str], cells: Sequence[Sequence[str]]
    ) -> list[list[str]]:
        """A table of these cells, after each row's name and, if few, its features."""
        names, rows = self.names, self.problem.data.matrix
        is_narrow = len(names.words.columns) <= _MOST_COLUMNS_LISTED
        named = zip(names.columns, names.cells(rows), strict=True) if is_narrow else ()
        columns = [["row", *map(self.row_name, range(len(rows)))]]
        columns += [[_cut(cell) for cell in (name, *each)] for name, each in named]
        firsts = zip(*columns, strict=True)
        return [[*a, *b] for a, b in zip(firsts, [heads, *cells], strict=True)]


def reweighting(m: int | str, exponent: Math) -> tuple[Equation, Equation]:
    """The normalizer and the update of round m, where w_i is scaled by exp(this)."""
    z, scaled = symbol("Z", m), row(WEIGHT, " ", call("exp", exponent))
    return (
        Equation(z, [summation("all rows", scaled)]),
        Equation(row(word("next"), " ", WEIGHT), [over(scaled, z)]),
    )


def h_of(m: int | str, x: Math | None = None) -> Math:
    """h_m(x_i), unless another argument is given."""
    return call(symbol("h", m), x or symbol("x", "i"))


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."
