"""Gives the columns of a data file their roles: features, label and weight."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeVar, TypeVarTuple

from adaboost_ref.files.label_column import presumed_label
from adaboost_ref.files.numerals import notation_of
from adaboost_ref.files.roles import LeftOut, naming_column
from adaboost_ref.files.table import Doubt, Table, plain
from adaboost_ref.files.values import Values
from adaboost_ref.inputs.features import Cell, Frame
from adaboost_ref.inputs.labels import Label
from adaboost_ref.inputs.layout import Layout, Notation

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?")
_MOST_DOUBTS_TOLD = 12

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Choices(NamedTuple):
    """What the user says of the columns, each by name or by number from 1."""

    label: str | None = None
    weight: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    decimal: str | None = None
    ignore_case: bool = False


@dataclass(frozen=True)
class Dataset:
    X: Frame[Cell] | list[Sequence[Cell]]
    y: Sequence[Label]
    sample_weight: Sequence[float | Fraction] | None = None
    layout: Layout = field(default_factory=Layout)
    left_out: Mapping[int, LeftOut] = field(default_factory=dict)
    row_names: Sequence[str] | None = None
    notes: Sequence[str] = ()


def training_data(
    table: Table, choices: Choices | None = None, variant: str | None = None
) -> Dataset:
    """`variant` is the one that the user named, if any. All doubts come at once."""
    choices = choices or Choices()
    named, weighed, ignored, kept = _chosen(table, choices)
    free = [j for j in range(table.width) if j not in weighed and j not in ignored]
    filled = [j for j in free if table.name(j) or any(table.columns[j])]
    if len(filled) < 2:
        advice = "; separate cells by commas, tabs or spaces" * (table.width == 1)
        raise ValueError(f"a row needs at least one feature beside its label{advice}")
    _check_no_totals(table)
    notation = Notation(choices.decimal, has_thousands=bool(choices.decimal))
    if not choices.decimal:
        numeric = [j for j in (*filled, *weighed) if j not in table.categories]
        notation = notation_of(table, numeric)
    values = Values(table, notation, kept, choices.ignore_case)

    is_alone = len(filled) == 2
    read = {j: _attempt(values.feature, j, is_alone) for j in free if j not in named}
    label, doubt = min(named, default=filled[-1]), None
    if not named:
        label, doubt = presumed_label(table, label, read, variant == "r2")
    read.pop(label, None)
    y = _attempt(values.labels, label, variant)
    weights = _attempt(values.weights, min(weighed)) if weighed else None
    outcomes = [table.doubt, doubt, *read.values(), y, weights]
    problems = [each for each in outcomes if isinstance(each, ValueError)]
    if problems or isinstance(y, ValueError) or isinstance(weights, ValueError):
        raise _all_at_once(problems)

    features = {j: cells for j, cells in read.items() if isinstance(cells, Sequence)}
    left_out = dict.fromkeys(ignored, LeftOut.ASKED)
    left_out |= {j: why for j, why in read.items() if isinstance(why, LeftOut)}
    if not features:
        reasons = (f"{table.title(j)} is {why.value}" for j, why in left_out.items())
        raise ValueError(f"no feature is left: {', '.join(reasons)}; --keep keeps one")

    rows: list[Sequence[Cell]] = list(zip(*features.values(), strict=True))
    names = [table.name(j) or f"column {j + 1}" for j in features]
    layout = Layout(
        [label, *weighed, *left_out],
        table.name(label) or None,
        {} if variant == "r2" else _spellings(y, table.columns[label]),
        table.separator,
        notation,
        choices.ignore_case,
    )
    return Dataset(
        Frame(names, rows) if table.header else rows,
        y,
        weights,
        layout,
        dict(sorted(left_out.items())),
        table.row_names or naming_column(table, {*features, label, *weighed, *ignored}),
    )


def _chosen(table: Table, choices: Choices) -> tuple[set[int], ...]:
    """The columns named by --label, --weight, --ignore and --keep."""
    label, weight = (
        set() if name is None else {table.find(name)}
        for name in (choices.label, choices.weight)
    )
    ignored, kept = table.find_all(choices.ignore), table.find_all(choices.keep)
    for j in weight & ignored | (label | kept) & (weight | ignored):
        raise ValueError(f"{table.title(j)} cannot have two roles")
    return label, weight, ignored, kept


def _attempt(read: Callable[[*Ts], T], *arguments: *Ts) -> T | ValueError:
    try:
        return read(*arguments)
    except ValueError as problem:
        return problem


def _all_at_once(problems: Sequence[ValueError]) -> ValueError:
    if len(problems) == 1:
        return problems[0]
    told = enumerate(problems[:_MOST_DOUBTS_TOLD], start=1)
    message = f"{len(problems):,} doubts: " + " ".join(f"({i}) {p}." for i, p in told)
    options = dict.fromkeys(p.likeliest for p in problems if isinstance(p, Doubt))
    advice = f" To take the first answer to each, add: {' '.join(options)}"
    return ValueError(message + advice * bool(options))


def _check_no_totals(table: Table) -> None:
    *others, last = table.row_names or table.columns[0]
    if _TOTAL.fullmatch(plain(last)) and last not in others:
        raise ValueError(
            f"line {table.line_numbers[-1]} looks like a row of totals; delete it, or "
            "rename it if it is data"
        )


def _spellings(labels: Sequence[Label], cells: Sequence[str]) -> dict[str, str]:
    """How each numeric label is first written, if Python would write it otherwise."""
    first = dict(zip(reversed(labels), reversed(cells), strict=True))
    return {
        str(x): cell
        for x, cell in first.items()
        if not isinstance(x, str) and str(x) != cell
    }
