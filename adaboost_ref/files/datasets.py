"""Gives the columns of a data file their roles: features, label and weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from adaboost_ref.files import roles
from adaboost_ref.files.table import Table
from adaboost_ref.files.values import DecimalMark, Values
from adaboost_ref.inputs.cells import is_number, look_alikes, stray_word
from adaboost_ref.inputs.features import Cell, Frame
from adaboost_ref.inputs.labels import Label, is_measurement, sorted_classes
from adaboost_ref.saving.model_columns import Layout


class Choices(NamedTuple):
    """What the user says of the columns, each by name or by number from 1."""

    label: str | None = None
    weight: str | None = None
    ignore: str | None = None
    keep: str | None = None
    decimal: DecimalMark | None = None


class LeftOut(Enum):
    ASKED = "as asked"
    ID = "an id"
    NAMES = "text that hardly repeats"
    EMPTY = "empty"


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
    table: Table, choices: Choices | None = None, regression: bool = False
) -> Dataset:
    """The label is the last column that has no other role, unless it is named."""
    choices = choices or Choices()
    values = Values(table, choices.decimal)
    weighed = [] if choices.weight is None else [table.find(choices.weight)]
    ignored, kept = table.find_all(choices.ignore), table.find_all(choices.keep)
    labelled = [] if choices.label is None else [table.find(choices.label)]
    given = [*labelled, *weighed, *set(ignored), *set(kept)]
    for j in given:
        if given.count(j) > 1:
            raise ValueError(f"{table.title(j)} cannot have two roles")

    free = [j for j in range(table.width) if j not in weighed and j not in ignored]
    filled = [j for j in free if table.name(j) or any(table.columns[j])]
    if len(filled) < 2:
        advice = "; separate cells by commas, tabs or spaces" * (table.width == 1)
        raise ValueError(f"a row needs at least one feature beside its label{advice}")
    if roles.ends_with_totals(table):
        raise ValueError(
            f"line {table.line_numbers[-1]} looks like a row of totals; delete it, or "
            "rename it if it is data"
        )
    label = labelled[0] if labelled else filled[-1]
    if not labelled:
        _check_role(table, label, regression)
    if regression:
        y: Sequence[Label] = list(map(float, values.filled_numbers(label, "target")))
    elif labelled:
        y = _named_labels(values, label)
    else:
        y = _presumed_labels(values, label, filled[:-1])

    features: dict[int, Sequence[Cell]] = {}
    left_out = dict.fromkeys(ignored, LeftOut.ASKED)
    for j in (j for j in free if j != label):
        column = (
            _kept(values, j) if j in kept else _feature(values, j, len(filled) == 2)
        )
        if isinstance(column, LeftOut):
            left_out[j] = column
        else:
            features[j] = column
    if not features:
        reasons = (f"{table.title(j)} is {why.value}" for j, why in left_out.items())
        raise ValueError(f"no feature is left: {', '.join(reasons)}; --keep keeps one")

    rows: list[Sequence[Cell]] = list(zip(*features.values(), strict=True))
    names = [table.name(j) or f"column {j + 1}" for j in features]
    naming = [j for j, why in left_out.items() if why in (LeftOut.ID, LeftOut.NAMES)]
    return Dataset(
        Frame(names, rows) if table.header else rows,
        y,
        _weights(values, weighed[0]) if weighed else None,
        Layout(
            [label, *weighed, *left_out],
            table.name(label) or None,
            {} if regression else _spellings(y, table.columns[label]),
        ),
        dict(sorted(left_out.items())),
        table.row_names or (table.columns[naming[0]] if naming else None),
    )


def _check_role(table: Table, j: int, regression: bool) -> None:
    """The last column is not presumed to be the label if its name says otherwise."""
    cells = table.columns[j]
    if roles.is_headed_as_id(table, j) and roles.never_repeats(cells):
        raise ValueError(
            f"{table.title(j)}, the last, looks like an id; name the label with --label"
        )
    if not regression and roles.is_headed_as_weight(table, j):
        raise ValueError(
            f"{table.title(j)}, the last, may hold the rows' weights; say --weight "
            f"{j + 1} if it does, or else name the label with --label"
        )


def _named_labels(values: Values, j: int) -> Sequence[Label]:
    """Whole numbers that look like a measurement are, on the user's word, classes."""
    labels = values.labels(j)
    if is_measurement(labels):
        if not all(isinstance(label, int) for label in labels):
            raise ValueError(
                f"{values.table.title(j)} looks like a measurement, not like classes; "
                "--variant r2 predicts numbers"
            )
        return list(map(str, labels))
    return labels


def _presumed_labels(values: Values, j: int, others: Sequence[int]) -> list[Label]:
    table, advice = values.table, "; if the label is another column, say --label"
    labels = values.labels(j, advice)
    if is_measurement(labels):
        raise ValueError(
            f"{table.title(j)}, the last, looks like a measurement; name the column "
            "of classes with --label, or predict this one with --variant r2"
        )
    if (rival := roles.likelier_label(table, j, others)) is not None:
        raise ValueError(
            f"the label may be {table.title(rival)} or {table.title(j)}; "
            f"say --label {rival + 1} or --label {j + 1}"
        )
    try:
        sorted_classes(labels)
    except ValueError as error:
        raise ValueError(f"{table.title(j)}: {error}{advice}") from None
    return labels


def _feature(values: Values, j: int, is_alone: bool) -> Sequence[Cell] | LeftOut:
    table = values.table
    advice = f"say --ignore {j + 1} to leave the column out, or --keep {j + 1}"
    if roles.is_headed_as_id(table, j):
        return LeftOut.ID
    numbers: Sequence[float | None] | None = None
    if j not in table.categories:
        numbers = values.plain_numbers(j)
    if numbers is None:
        counts = values.counts(j)
        if not counts:
            return LeftOut.EMPTY
        if j in table.categories:
            return _categories(values, j, list(counts), advice)
        if word := stray_word(counts) or roles.dressed_number(counts):
            values.refuse_as_number(j, word, f"; correct it, {advice} for categories")
        if j not in table.numbers and not all(map(is_number, counts)):
            return _categories(values, j, list(counts), advice)
        numbers = values.numbers(j)
    if not is_alone and roles.may_number_the_rows(table, j):
        raise ValueError(f"{table.title(j)} may only number the rows; {advice}")
    return numbers


def _categories(
    values: Values, j: int, found: Sequence[str], advice: str
) -> Sequence[Cell] | LeftOut:
    table = values.table
    if roles.never_repeats(table.columns[j]):
        return LeftOut.NAMES
    if roles.seldom_repeats(table.columns[j]):
        raise ValueError(
            f"{table.title(j)} seldom repeats, so may hold names; {advice}"
        )
    if roles.may_name_the_rows(table, j):
        raise ValueError(f"{table.title(j)} may only name the rows; {advice}")
    twins = look_alikes(text for text in found if len(text) > 1)
    if twins and j not in table.categories:
        problem = f"differs from {twins[0]!r} only in case or spacing; spell them alike"
        table.refuse(j, twins[1], f"{problem}, or say --keep {j + 1} to have both")
    return values.categories(j)


def _kept(values: Values, j: int) -> Sequence[Cell]:
    is_numeric = all(map(is_number, values.counts(j)))
    if is_numeric and j not in values.table.categories:
        return values.numbers(j)
    return values.categories(j)


def _weights(values: Values, j: int) -> Sequence[float | Fraction]:
    weights = values.filled_numbers(j, "weight")
    if min(weights) < 0:
        cell = values.table.columns[j][weights.index(min(weights))]
        values.table.refuse(j, cell, "is a negative weight")
    return weights


def _spellings(labels: Sequence[Label], cells: Sequence[str]) -> dict[str, str]:
    """How each numeric label is first written, if Python would write it otherwise."""
    first = dict(zip(reversed(labels), reversed(cells), strict=True))
    return {
        str(x): cell
        for x, cell in first.items()
        if not isinstance(x, str) and str(x) != cell
    }
