"""Puts the worked solution together, as blocks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.reports.document import (
    Beside,
    Block,
    Choice,
    Display,
    Paragraph,
    Prose,
    Section,
)
from adaboost_ref.reports.ending import combination, held_out_votes, votes
from adaboost_ref.reports.rivals import Rivals
from adaboost_ref.reports.round_table import stopped
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.sentences import opening, so_far
from adaboost_ref.reports.wording import listed
from adaboost_ref.reports.working import Working

MOST_ROUNDS_DRAWN = 12
_MOST_WRONG_ROWS = 20


class Solution:
    """Making one fits the run's model. A page adds its pictures to these sections."""

    def __init__(self, run: Run, on_round: Callable[[int], None] | None = None) -> None:
        self.run = run
        self.first_rounds: list[Working] = []  # with their weights, for the pictures
        self._rounds: list[tuple[list[Block], Choice, list[Block]]] = []
        rivals, in_fractions = Rivals(run), True
        for m, step in enumerate(run.steps(), start=1):
            working = Working(run, m, step, in_fractions)
            # Once lost they stay lost, or an error that tends to 1/3 would pass for it.
            in_fractions = isinstance(working.error, Exact)
            wrong = list(compress(run.training.names, working.wrong))
            choice = Choice(
                f"h_{m}(x)",
                run.names.rule(step.classifier),
                rivals.ties(step.classifier, working.weights),
                (listed(wrong, _MOST_WRONG_ROWS) or "none") if run.k else "",
            )
            by_row = [working.by_row()] if run.is_small else []
            display = Display(list(working.equations()))
            self._rounds.append(([*rivals.errors(working)], choice, [display, *by_row]))
            if m <= MOST_ROUNDS_DRAWN:
                self.first_rounds.append(working)
            if on_round:
                on_round(m)
        self.n_rounds = len(self._rounds)
        self.stopped = stopped(self.n_rounds, run.model.stop_)

    def in_full(self) -> Iterator[Block]:
        """Every round and every row."""
        yield self.opening()
        yield from map(self.round, range(1, self.n_rounds + 1))
        yield Paragraph([self.stopped])
        yield self.combined(each_row=True)
        yield from held_out_votes(self.run)

    def opening(self) -> Paragraph:
        given = self.run.equations
        wrong = "A row is wrong if its leaf favours another class." * bool(given.leaf)
        legend = " ".join(filter(None, [given.legend, given.vote.legend, wrong]))
        return Paragraph([*opening(self.run), Prose(legend)])

    def round(self, m: int, picture: Sequence[Block] = ()) -> Section:
        run, (candidates, choice, working) = self.run, self._rounds[m - 1]
        blocks = [*candidates, Beside([*picture, choice], working)]
        # A median of many rows after every round would take half as long as the run.
        if run.k or run.is_small or run.test:
            blocks.append(Paragraph([f"So far, the {so_far(run, m)}."]))
        return Section(f"Round {m}", blocks)

    def combined(self, each_row: bool, picture: Sequence[Block] = ()) -> Section:
        run = self.run
        title = f"The combined {'classifier' if run.k else 'estimate'}"
        table = [votes(run, run.training)] if each_row else []
        return Section(title, [Beside(picture, [*combination(run), *table])])
