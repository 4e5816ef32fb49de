"""The predict command."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from adaboost_ref.cli.data_options import DATA, add_reading
from adaboost_ref.cli.streams import data_path, print_data
from adaboost_ref.engine.voter import Voter
from adaboost_ref.files.formats import read_table
from adaboost_ref.files.new_rows import class_of, new_rows
from adaboost_ref.files.text import naming, read_text
from adaboost_ref.files.values import Values
from adaboost_ref.inputs.cells import is_number
from adaboost_ref.inputs.coding import Categories
from adaboost_ref.inputs.labels import Label
from adaboost_ref.learners.vocabulary import numeral
from adaboost_ref.reports import reading
from adaboost_ref.reports.wording import count, printable, spreadsheet_cell
from adaboost_ref.reports.workings.regression import unexplained
from adaboost_ref.saving.model_columns import Layout
from adaboost_ref.saving.models import load_saved


def _predict_options(predict: ArgumentParser) -> None:
    predict.add_argument("model", metavar="MODEL", help="a file written by fit --save")
    predict.add_argument("data", metavar="DATA", help=DATA)
    predict.add_argument(
        "--variant", metavar="NAME", help="refuse a model of any other"
    )
    add_reading(predict)


def predict(options: Namespace) -> int:
    model, layout = load_saved(options.model)
    if options.variant not in (None, model.name):
        raise ValueError(
            f"{options.model} is of {model.name}, not of {options.variant}"
        )
    coding, classes = model.coding_, model.classes_ if isinstance(model, Voter) else []
    categories = [c.known for c in coding.columns if isinstance(c, Categories)]
    with naming(options.data):
        table = read_table(
            read_text(data_path(options.data)),
            options.header,
            names=set(coding.names or ()),
            words={word for known in categories for word in known},
        )
        values = Values(table, options.decimal)
        columns, true_labels = new_rows(values, coding, layout, classes)
        rows = list(zip(*columns, strict=True))
        if isinstance(model, Voter):
            lines, verdict = _classified(
                model.predict(rows), classes, layout, values, true_labels
            )
        else:
            lines, verdict = _estimated(model.predict(rows), values, true_labels)

    print_data("\n".join(lines) + "\n")
    skipped = reading.skipped(table) if data_path(options.data) == options.data else ()
    for note in filter(None, [*skipped, *reading.surprises(coding, columns), verdict]):
        print(printable(note), file=sys.stderr)
    return 0


COMMANDS = {"predict": (_predict_options, predict)}


def _classified(
    predictions: Sequence[Label],
    classes: Sequence[Label],
    layout: Layout,
    values: Values,
    column: int | None,
) -> tuple[list[str], str]:
    """The lines to print, and the accuracy if this column has any true labels."""
    shown = {label: spreadsheet_cell(layout.spelled(label)) for label in classes}
    lines = [shown[label] for label in predictions]
    if column is None or not (given := values.counts(column)):
        return lines, ""
    truth = {cell: class_of(cell, classes) for cell in given}
    cells, n = values.table.columns[column], sum(given.values())
    rows = zip(predictions, cells, strict=True)
    right = sum(label == truth.get(cell) for label, cell in rows)
    verdict = f"Accuracy: {right / n:.4f} ({right:,} of {count(n, 'labelled row')})."
    if unknown := [cell for cell in given if truth[cell] is None]:
        verdict += f" The model never saw labels such as {unknown[0]!r}."
    return lines, verdict


def _estimated(
    estimates: Sequence[float], values: Values, column: int | None
) -> tuple[list[str], str]:
    """The lines to print, and R^2 if this column has true numbers."""
    lines = list(map(numeral, estimates))
    if column is None or not all(map(is_number, values.counts(column))):
        return lines, ""
    rows = zip(estimates, values.numbers(column), strict=True)
    known = [(estimate, y) for estimate, y in rows if y is not None]
    if len(known) < 2:
        return lines, ""
    r_squared = 1 - unexplained(*zip(*known, strict=True))
    return lines, f"R^2: {r_squared:.4f} (on {len(known):,} labelled rows)."
