"""Puts the worked solution together, as blocks."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

from adaboost_ref.reports.document import (
    Beside,
    Block,
    Code,
    Display,
    Equation,
    Figure,
    Figures,
    Paragraph,
    Prose,
    Section,
    Table,
)
from adaboost_ref.reports.ending import combination, held_out_votes, training_votes
from adaboost_ref.reports.pictures import Pictures, Undrawable, charts
from adaboost_ref.reports.round_table import stopped
from adaboost_ref.reports.run import MOST_ROWS_LISTED, Run
from adaboost_ref.reports.sentences import opening, so_far
from adaboost_ref.reports.typesetting import ALPHA
from adaboost_ref.reports.working import (
    MOST_ROUNDS_DRAWN,
    WorkedRound,
    round_formulas,
    with_rate,
    worked_rounds,
)

_FEW_ROUNDS, _MOST_ROUNDS_TABLED = 3, 200


class Solution:
    """Making one fits the run's model."""

    def __init__(self, run: Run, on_round: Callable[[int], None] | None = None) -> None:
        self._run = run
        self._rounds: list[WorkedRound] = []
        for worked in worked_rounds(run):
            self._rounds.append(worked)
            if on_round:
                on_round(len(self._rounds))
        self._is_small = len(run.row_names) <= MOST_ROWS_LISTED
        self._drawn = self._rounds[
            : MOST_ROUNDS_DRAWN if self._is_small else _FEW_ROUNDS
        ]

    def pictures(self) -> Pictures:
        return Pictures(self._run, self._drawn)

    def in_full(self) -> Iterator[Block]:
        """Every round and every row, with no pictures."""
        run = self._run
        yield Paragraph([*opening(run), self._legend()])
        yield from (self._round(m) for m in range(1, len(self._rounds) + 1))
        yield Paragraph([stopped(len(self._rounds), run.model.stop_)])
        yield self._combined([training_votes(run)])
        yield from self._test_rows()

    def illustrated(self) -> Iterator[Block]:
        """The first rounds, and then the run as a whole, however large it is."""
        run, n = self._run, len(self._rounds)
        try:
            pictures, n_worked = self.pictures(), len(self._drawn)
            asides = [pictures.key()]
        except Undrawable as reason:
            pictures, n_worked, asides = None, min(n, _FEW_ROUNDS), [str(reason)]
        if n_worked < n:
            asides.append(
                f"Only the first {n_worked} of the {n:,} rounds are worked out."
            )
        if n > _MOST_ROUNDS_TABLED:
            asides.append(f"The table of rounds stops at {_MOST_ROUNDS_TABLED}.")
        if not self._is_small:
            asides.append("Each row's weights and vote are left out.")

        yield Paragraph([*opening(run), stopped(n, run.model.stop_), self._legend()])
        yield Paragraph(asides, is_aside=True)
        for m in range(1, n_worked + 1):
            yield self._round(m, pictures.of_round(m) if pictures else None)
        votes = [training_votes(run)] if self._is_small else []
        yield self._combined(votes, pictures.combined() if pictures else None)
        if pictures and n > 1:
            snapshots = Figures(list(pictures.snapshots()))
            yield Section("The regions, as the rounds go by", [snapshots])
        yield from self._test_rows()
        figures = Figures(list(charts(run)))
        yield Section("The run as a whole", [figures, self._table_of_rounds()])
        yield Section("The formulas and their code", list(self._sources()))

    def _legend(self) -> Prose:
        given = self._run.equations
        wrong = "A row is wrong if its leaf favours another class." * bool(given.leaf)
        return Prose(" ".join(filter(None, [given.legend, given.vote.legend, wrong])))

    def _round(self, m: int, figure: Figure | None = None) -> Section:
        worked = self._rounds[m - 1]
        blocks = [
            worked.candidates,
            Beside([*_shown(figure), worked.choice], [worked.display]),
            worked.by_row,
            Paragraph([so_far(self._run, m, "So far, the")]),
        ]
        return Section(f"Round {m}", list(filter(None, blocks)))

    def _combined(
        self, votes: Sequence[Table], figure: Figure | None = None
    ) -> Section:
        run = self._run
        title = f"The combined {'classifier' if run.k else 'estimate'}"
        return Section(title, [Beside(_shown(figure), [*combination(run), *votes])])

    def _test_rows(self) -> Iterator[Section]:
        if test := self._run.test:
            yield Section("The test rows", list(held_out_votes(self._run, test)))

    def _table_of_rounds(self) -> Table:
        run = self._run
        rounds = run.model.rounds_[:_MOST_ROUNDS_TABLED]
        columns = {
            "e": [float(r.error) for r in rounds],
            ALPHA: [float(r.alpha) for r in rounds],
            "Z": [float(r.normalizer) for r in rounds],
            f"training {run.measure}": run.measured(run.training_errors),
            "bound": run.bounds,
            f"test {run.measure}": run.measured(run.test_errors),
        }
        rows = [["round", *(name for name, each in columns.items() if each), "h"]]
        for j, worked in enumerate(self._rounds[:_MOST_ROUNDS_TABLED]):
            numbers = (each[j] for each in columns.values() if each)
            cells = [f"{x:z.4f}" if abs(x) < 1e4 else f"{x:.2g}" for x in numbers]
            rows.append([str(j + 1), *cells, "\n".join(worked.choice.outline)])
        is_long = len(rounds) > 2 * MOST_ROUNDS_DRAWN
        return Table(rows, folded_as=f"A table of {len(rounds)} rounds" * is_long)

    def _sources(self) -> Iterator[Block]:
        """Each formula beside the function that defines it."""
        run, vote = self._run, self._run.equations.vote
        for name, text, code in [*round_formulas(run), *vote.formulas]:
            display = Display([Equation(name, [with_rate(run, text)])])
            yield Beside([display], [Code(_source(code))] if code else [])


def _shown(figure: Figure | None) -> list[Block]:
    return [Figures([figure])] if figure else []


def _source(function: Callable[..., object]) -> str:
    """Without the docstring, which repeats the formula."""
    source = textwrap.dedent(inspect.getsource(function))
    return re.sub(r'\s*""".*?"""', "", source, count=1, flags=re.DOTALL).rstrip()
