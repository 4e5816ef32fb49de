"""The combined classifier: its formula, and its vote on training and test rows."""

from collections.abc import Iterator, Sequence

from adaboost_ref.learners.trees import Output
from adaboost_ref.learners.vocabulary import numeral
from adaboost_ref.reports.document import (
    Block,
    Display,
    Equation,
    Paragraph,
    Prose,
    Section,
    Table,
)
from adaboost_ref.reports.notation import decimal, filled, in_round
from adaboost_ref.reports.run import MOST_ROWS_LISTED, Run, Sample
from adaboost_ref.reports.sentences import held_out, so_far, tally
from adaboost_ref.reports.wording import short
from adaboost_ref.reports.working import with_rate

_MOST_TERMS, _MOST_COLUMNS_LISTED, _MOST_CLASSES_WORKED = 12, 4, 5
_MOST_VOTES_WORKED, _VOTES_WORKED_OF_MANY = 12, 3
_BY_MISTAKES = (
    "A row is right if $y f(x) > 0$: the alphas of the classifiers that get it right "
    "outweigh the others. A tie counts here as wrong."
)


def combination(run: Run) -> Iterator[Block]:
    first, *rest = run.equations.vote.formulas
    after = [Equation(f.name, [f.text], continues=True) for f in rest]
    yield Display([Equation(first.name, [_written_out(run)]), *after])
    yield Paragraph([Prose(_BY_MISTAKES if run.pool else run.equations.vote.remark)])
    errors = [f"The {so_far(run, len(run.model.rounds_))}."] if run.k else []
    yield Paragraph([tally(run), *errors])


def votes(run: Run, sample: Sample, n_rows: int | None = None) -> Table:
    """The first rows' names, their features if those are few, and their votes."""
    names, (predictions, scores) = run.names, sample.vote
    said: dict[float, str] = {k: names.vote(k) for k in run.problem.data.classes}
    targets = (said.get(y, "unseen") if run.k else numeral(y) for y in sample.targets)
    columns = [["row", *sample.names]]
    if len(names.columns) <= _MOST_COLUMNS_LISTED and not run.pool:
        for name, cells in zip(names.columns, names.cells(sample.rows), strict=True):
            columns.append(list(map(short, [name, *cells])))
    if run.k:
        name = "y f(x)" if run.pool else "f(x)" if run.k == 2 else "best f_k(x)"
        columns.append([name, *(f"{max(f):+z.4f}" for f in zip(*scores, strict=True))])
    if not run.pool:
        columns.append(["G(x)", *(said.get(g) or decimal(g) for g in predictions)])
    if sample.n_labelled and not run.pool:
        known = zip(targets, sample.weights, strict=True)
        columns.append(["y", *(y if w else "" for y, w in known)])
    columns.append(["", *("wrong" if run.k and each else "" for each in sample.wrong)])
    return Table.of_columns(*(column[: n_rows and 1 + n_rows] for column in columns))


def held_out_votes(run: Run) -> Iterator[Section]:
    if not (test := run.test):
        return
    n = len(test.rows)
    worked = n if n <= _MOST_VOTES_WORKED else _VOTES_WORKED_OF_MANY
    only = f"The first {worked} of the {n:,} votes are worked out." * (worked < n)
    table = votes(run, test, n if n <= MOST_ROWS_LISTED else worked)
    blocks: list[Block] = [Paragraph([*held_out(run), only]), table]
    if run.k > 2:
        classes = [f"class {k + 1} is {run.names.label(k)}" for k in range(run.k)]
        blocks.append(Paragraph([f"Below, {', '.join(classes)}."]))
    for i, g in enumerate(test.vote.winners[:worked]):
        answer = run.names.label(int(g)) if run.k else decimal(g)
        blocks.append(Paragraph([f"On row {test.names[i]}, G says {answer}:"]))
        blocks.append(Display(list(_worked_vote(run, test, i))))
    yield Section("The test rows", blocks)


def _worked_vote(run: Run, test: Sample, i: int) -> Iterator[Equation]:
    """Row i's f(x) or, of many classes, the leading f_k(x)."""
    (x,) = test.rows.take([i])
    outputs = [round_.classifier(x) for round_ in run.model.rounds_]
    totals = [f[i] for f in test.vote.scores] or [test.vote.winners[i]]

    def value(h: Output, k: int) -> str:
        if isinstance(h, tuple):
            return f"{h[k]:+z.6g}"
        if run.k > 2:
            return "+1" if h == k else "-1"
        return f"{h:+z.6g}" if run.k else decimal(h)

    leading = sorted(range(len(totals)), key=lambda k: -totals[k])
    for k in sorted(leading[:_MOST_CLASSES_WORKED]):
        name = run.equations.vote.formulas[0].name.replace("_k", f"_{k + 1}")
        steps = [_written_out(run, [value(h, k) for h in outputs]), decimal(totals[k])]
        yield Equation(name, steps, continues=True)


def _written_out(run: Run, values: Sequence[str] = ()) -> str:
    """The vote with each round's alpha, and with its values on a row if given."""
    vote, rounds = run.equations.vote, run.model.rounds_

    def term(j: int) -> str:
        known = {"alpha_m": decimal(float(rounds[j].alpha))}
        known |= {"h_m(x)": values[j], "s_m(x)": values[j]} if values else {}
        return in_round(filled(with_rate(run, vote.term), known), j + 1)

    if len(rounds) <= _MOST_TERMS:
        terms = list(map(term, range(len(rounds))))
    else:
        terms = [term(0), term(1), term(2), "...", term(len(rounds) - 1)]
    return vote.before_terms + vote.between_terms.join(terms)
