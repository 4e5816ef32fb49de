"""The blocks of a page: the first rounds with pictures, then the run as a whole."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator

from adaboost_ref.reports.document import (
    Beside,
    Block,
    Code,
    Display,
    Equation,
    Figure,
    Figures,
    Paragraph,
    Section,
    Table,
)
from adaboost_ref.reports.pictures import (
    FEW_ROUNDS,
    Pictures,
    Undrawable,
    charts,
    pictures_of,
)
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.typesetting import ALPHA
from adaboost_ref.reports.working import round_formulas, with_rate

_MOST_ROUNDS_TABLED = 200


def illustrated(solution: Solution) -> Iterator[Block]:
    run, n = solution.run, len(solution.rounds)
    drawn: list[Block] = []  # of each round that is worked, then of their combination
    try:
        pictures = pictures_of(solution)
        n_worked, asides = len(pictures.of_round), [pictures.key]
        for panel in [*pictures.of_round, pictures.combined]:
            drawn.append(Figures([pictures.framed(panel, "The classifier's regions")]))
    except Undrawable as reason:
        pictures, n_worked, asides = None, min(n, FEW_ROUNDS), [str(reason)]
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
    if pictures and n > 1:
        snapshots = Figures(list(_snapshots(run, pictures)))
        yield Section("The regions, as the rounds go by", [snapshots])
    yield from solution.test_rows()
    yield Section("The run as a whole", [Figures([*charts(run)]), _rounds(solution)])
    yield Section("The formulas and their code", list(_sources(run)))


def _snapshots(run: Run, pictures: Pictures) -> Iterator[Figure]:
    for m, panel in pictures.so_far.items():
        title = f"After round {m:,}"
        caption = f"{title}\ntraining error {run.training_errors[m - 1]:.3f}"
        if run.test_errors:
            caption += f", test {run.test_errors[m - 1]:.3f}"
        yield pictures.framed(panel, title, caption)


def _rounds(solution: Solution) -> Table:
    run = solution.run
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
    for j, worked in enumerate(solution.rounds[:_MOST_ROUNDS_TABLED]):
        numbers = (each[j] for each in columns.values() if each)
        cells = [f"{x:z.4f}" if abs(x) < 1e4 else f"{x:.2g}" for x in numbers]
        rows.append([str(j + 1), *cells, "\n".join(worked.choice.outline)])
    return Table(rows)


def _sources(run: Run) -> Iterator[Block]:
    """Each formula beside the function that defines it."""
    for name, text, code in [*round_formulas(run), *run.equations.vote.formulas]:
        display = Display([Equation(name, [with_rate(run, text)])])
        yield Beside([display], [Code(_source(code))] if code else [])


def _source(function: Callable[..., object]) -> str:
    """Without the docstring, which repeats the formula."""
    source = textwrap.dedent(inspect.getsource(function))
    return re.sub(r'\s*""".*?"""', "", source, count=1, flags=re.DOTALL).rstrip()
