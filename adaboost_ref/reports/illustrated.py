"""The blocks of a page: the first rounds with pictures, then the run as a whole."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator

from adaboost_ref.engine.voter import Voter
from adaboost_ref.reports import document
from adaboost_ref.reports.charts import error_curves, margin_histogram
from adaboost_ref.reports.document import Block, Figures, Paragraph, Section
from adaboost_ref.reports.ending import held_out_votes
from adaboost_ref.reports.pictures import FEW_ROUNDS, Pictures, Undrawable
from adaboost_ref.reports.round_table import round_rows
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.working import round_formulas, with_rate

_MOST_ROUNDS_TABLED = 200


def illustrated(solution: Solution) -> Iterator[Block]:
    run, n = solution.run, solution.n_rounds
    try:
        pictures = Pictures(solution)
        drawn = [Figures([figure]) for figure in pictures.figures()]
        n_worked, asides = len(drawn) - 1, [pictures.key()]
    except Undrawable as reason:
        drawn, n_worked, asides = [], min(n, FEW_ROUNDS), [str(reason)]
    if n_worked < n:
        asides.append(f"Only the first {n_worked} of the {n:,} rounds are worked out.")
    if n > _MOST_ROUNDS_TABLED:
        asides.append(f"The table of rounds stops at {_MOST_ROUNDS_TABLED}.")
    if not run.is_small:
        asides.append("Each row's weights and vote are left out.")

    yield Paragraph([*solution.opening().sentences, solution.stopped])
    yield Paragraph(asides, is_aside=True)
    for m in range(1, n_worked + 1):
        yield solution.round(m, drawn[m - 1 : m])
    yield solution.combined(run.is_small, drawn[n_worked:])
    if drawn and n > 1:
        snapshots = Figures(list(pictures.snapshots()))
        yield Section("The regions, as the rounds go by", [snapshots])
    yield from held_out_votes(run)
    yield Section("The run as a whole", list(_whole_run(run)))
    yield Section("The formulas and their code", list(_sources(run)))


def _whole_run(run: Run) -> Iterator[Block]:
    margins = [margin_histogram(run, run.model)] if isinstance(run.model, Voter) else []
    yield Figures([error_curves(run), *margins])
    more = {f"training {run.measure}": run.training.measures}
    more |= {"bound": run.bounds} if run.bounds else {}
    more |= {f"test {run.measure}": run.tested.measures} if run.tested else {}
    rounds = run.model.rounds_[:_MOST_ROUNDS_TABLED]
    yield document.Table(list(round_rows(rounds, run.names, 4, more)))


def _sources(run: Run) -> Iterator[Block]:
    """Each formula beside the function that defines it."""
    for name, text, code in [*round_formulas(run), *run.equations.vote.formulas]:
        display = document.Display([document.Equation(name, [with_rate(run, text)])])
        yield document.Beside([display], [document.Code(_source(code))] if code else [])


def _source(function: Callable[..., object]) -> str:
    """Without the docstring, which repeats the formula."""
    source = textwrap.dedent(inspect.getsource(function))
    return re.sub(r'\s*""".*?"""', "", source, count=1, flags=re.DOTALL).rstrip()
