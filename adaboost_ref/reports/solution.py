"""Puts the worked solution together, as blocks."""

from collections.abc import Callable, Iterator, Sequence

from adaboost_ref.reports.document import Beside, Block, Paragraph, Prose, Section
from adaboost_ref.reports.ending import combination, held_out_votes, training_votes
from adaboost_ref.reports.round_table import stopped
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.sentences import opening, so_far
from adaboost_ref.reports.working import WorkedRound, worked_rounds


class Solution:
    """Making one fits the run's model. A page adds its pictures to these sections."""

    def __init__(self, run: Run, on_round: Callable[[int], None] | None = None) -> None:
        self.run = run
        self.rounds: list[WorkedRound] = []
        for worked in worked_rounds(run):
            self.rounds.append(worked)
            if on_round:
                on_round(len(self.rounds))
        self.stopped = stopped(len(self.rounds), run.model.stop_)

    def in_full(self) -> Iterator[Block]:
        """Every round and every row."""
        yield self.opening()
        yield from (self.round(m) for m in range(1, len(self.rounds) + 1))
        yield Paragraph([self.stopped])
        yield self.combined(each_row=True)
        yield from self.test_rows()

    def opening(self) -> Paragraph:
        given = self.run.equations
        wrong = "A row is wrong if its leaf favours another class." * bool(given.leaf)
        legend = " ".join(filter(None, [given.legend, given.vote.legend, wrong]))
        return Paragraph([*opening(self.run), Prose(legend)])

    def round(self, m: int, picture: Sequence[Block] = ()) -> Section:
        run, worked = self.run, self.rounds[m - 1]
        beside = Beside([*picture, worked.choice], [worked.display])
        blocks: list[Block] = [
            *filter(None, [worked.candidates, beside, worked.by_row])
        ]
        # A median of many rows after every round would take half as long as the run.
        if run.k or run.is_small or run.test:
            blocks.append(Paragraph([so_far(run, m, "So far, the")]))
        return Section(f"Round {m}", blocks)

    def combined(self, each_row: bool, picture: Sequence[Block] = ()) -> Section:
        run = self.run
        title = f"The combined {'classifier' if run.k else 'estimate'}"
        votes = [training_votes(run)] if each_row else []
        return Section(title, [Beside(picture, [*combination(run), *votes])])

    def test_rows(self) -> Iterator[Section]:
        if test := self.run.test:
            yield Section("The test rows", list(held_out_votes(self.run, test)))
