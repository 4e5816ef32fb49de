"""The combined classifier: its formula, and its vote on training and test rows."""

from collections.abc import Iterator, Mapping, Sequence

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.vocabulary import numeral
from adaboost_ref.reports.document import (
    Block,
    Display,
    Equation,
    Paragraph,
    Prose,
    Table,
)
from adaboost_ref.reports.notation import decimal, filled, in_round, series
from adaboost_ref.reports.run import MOST_ROWS_LISTED, Answers, HeldOut, Run
from adaboost_ref.reports.sentences import held_out, so_far, tally
from adaboost_ref.reports.wording import short
from adaboost_ref.reports.working import with_rate
from adaboost_ref.stumps import Row

_MOST_COLUMNS_LISTED, _MOST_CLASSES_WORKED = 4, 5
_MOST_VOTES_WORKED, _VOTES_WORKED_OF_MANY = 12, 3
_BY_MISTAKES = (
    "A row is right if $y f(x) > 0$: the alphas of the classifiers that get it right "
    "outweigh the others. A tie counts here as wrong."
)


def combination(run: Run) -> Iterator[Block]:
    vote, n = run.equations.vote, len(run.row_names)
    first, *rest = vote.formulas
    after = [Equation(f.name, [f.text], continues=True) for f in rest]
    yield Display([Equation(first.name, [_written_out(run)]), *after])
    remark = Prose(_BY_MISTAKES if run.pool else vote.remark)
    if run.k:
        right = f"G gets {run.wrong.count(False):,} of the {n:,} rows right."
        yield Paragraph([remark, right, so_far(run, len(run.model.rounds_), "The")])
    else:
        yield Paragraph([remark, tally(run)])


def training_votes(run: Run) -> Table:
    if not run.pool:
        targets = dict(enumerate(run.problem.data.labels))
        return _votes(run, run.row_names, run.problem.data.matrix, run.final, targets)
    rows = [
        [name, f"{f:+z.4f}", "" if f > 0 else "wrong" if f else "tie"]
        for name, f in zip(run.row_names, run.final.scores[0], strict=True)
    ]
    return Table([["row", "y f(x)", ""], *rows])


def held_out_votes(run: Run, test: HeldOut) -> Iterator[Block]:
    n = len(test.rows)
    worked = n if n <= _MOST_VOTES_WORKED else _VOTES_WORKED_OF_MANY
    rows = test.rows.take(range(n if n <= MOST_ROWS_LISTED else worked))
    answers, names = run.answers(rows), test.names[: len(rows)]
    only = f"The first {worked} of the {n:,} votes are worked out." * (worked < n)
    yield Paragraph([*held_out(run), only])
    yield _votes(run, names, rows, answers, test.targets)
    if run.k > 2:
        classes = [f"class {k + 1} is {run.names.label(k)}" for k in range(run.k)]
        yield Paragraph([f"Below, {', '.join(classes)}."])
    for i, g in enumerate(answers.predictions[:worked]):
        answer = run.names.label(int(g)) if run.k else decimal(g)
        yield Paragraph([f"On row {names[i]}, G says {answer}:"])
        totals = [f[i] for f in answers.scores] or [g]
        yield Display(list(_worked_vote(run, rows[i], totals)))


def _worked_vote(run: Run, x: Row, totals: Sequence[float]) -> Iterator[Equation]:
    """Of many classes, only the leading ones."""
    terms = [run.terms(round_.classifier(x)) for round_ in run.model.rounds_]
    leading = sorted(range(len(totals)), key=lambda k: -totals[k])
    for k in sorted(leading[:_MOST_CLASSES_WORKED]):
        name = run.equations.vote.formulas[0].name.replace("_k", f"_{k + 1}")
        steps = [_written_out(run, [each[k] for each in terms]), decimal(totals[k])]
        yield Equation(name, steps, continues=True)


def _written_out(run: Run, values: Sequence[float] = ()) -> str:
    """The vote with each round's alpha, and with its values on a row if given."""
    vote, rounds = run.equations.vote, run.model.rounds_

    def term(j: int) -> str:
        known = {"alpha_m": decimal(float(rounds[j].alpha))}
        if values:
            value = f"{values[j]:+z.6g}" if run.k else decimal(values[j])
            known |= {"h_m(x)": value, "s_m(x)": value}
        return in_round(filled(with_rate(run, vote.term), known), j + 1)

    return vote.before_terms + series(term, len(rounds), vote.between_terms)


def _votes(
    run: Run,
    row_names: Sequence[str],
    rows: Matrix,
    answers: Answers,
    targets: Mapping[int, float],
) -> Table:
    """Each row's name, its features if they are few, and its vote."""
    names, predictions = run.names, answers.predictions
    said: dict[float, str] = {k: names.vote(k) for k in run.problem.data.classes}
    columns = [["row", *row_names]]
    if len(names.columns) <= _MOST_COLUMNS_LISTED:
        for name, cells in zip(names.columns, names.cells(rows), strict=True):
            columns.append(list(map(short, [name, *cells])))
    if run.k:
        best = (f"{max(f):+z.4f}" for f in zip(*answers.scores, strict=True))
        columns.append(["f(x)" if run.k == 2 else "best f_k(x)", *best])
    columns.append(["G(x)", *(said.get(g) or decimal(g) for g in predictions)])
    if targets:
        y = {
            i: said.get(t, "unseen") if run.k else numeral(t)
            for i, t in targets.items()
        }
        columns.append(["y", *(y.get(i, "") for i in range(len(rows)))])
    wrong = (run.k and targets.get(i, g) != g for i, g in enumerate(predictions))
    columns.append(["", *("wrong" * each for each in wrong)])
    return Table(list(zip(*columns, strict=True)))
