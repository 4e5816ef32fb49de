"""The options that say how to read a data file, and the reading that they steer."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from adaboost_ref.cli.streams import data_path
from adaboost_ref.files.datasets import Choices, Dataset, training_data
from adaboost_ref.files.formats import read_table
from adaboost_ref.files.new_rows import class_of, new_rows
from adaboost_ref.files.table import Table
from adaboost_ref.files.text import naming, read_text
from adaboost_ref.files.values import Values
from adaboost_ref.inputs.cells import is_blank, is_number
from adaboost_ref.inputs.coding import Categories, Coding
from adaboost_ref.inputs.features import Cell
from adaboost_ref.inputs.labels import Label
from adaboost_ref.reports import reading
from adaboost_ref.saving.model_columns import Layout

DATA = "a data file, - for stdin, or the name of a built-in example"


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    meaning = "whether the table starts with column names (default: as it looks)"
    add("--header", action=BooleanOptionalAction, help=meaning)
    add(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )


def add_columns(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns, by name or by number from 1").add_argument
    add("--label", metavar="COLUMN", help="what to predict (default: the last)")
    add("--weight", metavar="COLUMN", help="the sample weights")
    add("--ignore", metavar="COLUMNS", help="leave these out; separate them by commas")
    add(
        "--keep", metavar="COLUMNS", help="learn from these, however like ids they look"
    )
    add_reading(parser)


def has_data_options(options: Namespace) -> bool:
    """Whether any option of `add_columns` was given."""
    return any(_choices(options)) or options.header is not None


def _choices(options: Namespace) -> Choices:
    return Choices(*(getattr(options, name) for name in Choices._fields))


def read_training(path: str, options: Namespace, variant: str | None) -> Dataset:
    """`variant` is the one that the user named, if any."""
    choices = _choices(options)
    with naming(path):
        table = read_table(read_text(data_path(path)), options.header)
        data = training_data(table, choices, regression=variant == "r2")
    if data_path(path) != path and not any(choices):
        return data  # a built-in example holds no surprises
    notes = [*reading.roles(table, data, choices.label is not None)]
    return replace(data, notes=[*notes, *reading.skipped(table)])


class NewRows(NamedTuple):
    X: Sequence[Sequence[Cell]]
    y: Sequence[Label | None]  # None where a row has no label
    row_names: Sequence[str] | None
    notes: Sequence[str]


def read_new_rows(
    path: str,
    coding: Coding,
    classes: Sequence[Label],
    layout: Layout,
    options: Namespace | None = None,
) -> NewRows:
    """As the training file was read. A regression has no classes."""
    categories = [c.known for c in coding.columns if isinstance(c, Categories)]
    with naming(path):
        table = read_table(
            read_text(data_path(path)),
            options.header if options else None,
            names=set(coding.names or ()),
            words={word for known in categories for word in known},
        )
        values = Values(table, options.decimal if options else None)
        columns, j = new_rows(values, coding, layout, classes)
        y: Sequence[Label | None] = [None] * len(table.line_numbers)
        if j is not None and classes:
            known = [(cell, class_of(cell, classes)) for cell in table.columns[j]]
            y = [None if is_blank(c) else c if k is None else k for c, k in known]
        elif j is not None and all(map(is_number, values.counts(j))):
            y = values.numbers(j)
    skipped = reading.skipped(table) if data_path(path) == path else ()
    notes = [*skipped, *reading.surprises(coding, columns)]
    return NewRows(list(zip(*columns, strict=True)), y, table.row_names, notes)


def read_cells(path: str) -> Table:
    """A table with a header, whose cells stay text."""
    with naming(path):
        return read_table(read_text(path), has_header=True)
