"""Finds a model's features, and any true labels, in a file of rows to predict."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from adaboost_ref.files.table import Table
from adaboost_ref.files.values import Values
from adaboost_ref.inputs.cells import plain_minus
from adaboost_ref.inputs.coding import NO_MEDIAN, Categories, Coding, Numbers
from adaboost_ref.inputs.features import Cell
from adaboost_ref.inputs.labels import Label
from adaboost_ref.saving.model_columns import Layout


class NewRows(NamedTuple):
    columns: Sequence[Sequence[Cell]]  # in the model's order
    label_column: int | None


def new_rows(
    values: Values, coding: Coding, layout: Layout, classes: Sequence[Label]
) -> NewRows:
    """By name if there are names; else bare features, or laid out as in training."""
    table, names = values.table, coding.names
    if table.gaps:
        raise ValueError(
            f"line {table.gaps[0]} may be a gap or a row of missing values; delete it, "
            "or write ? in its cells"
        )
    places: Sequence[int | None]
    label: int | None
    if table.is_sparse:
        places, label = _sparse_places(table, coding), table.width - 1
    elif names and len(set(names)) == len(names) and _has_names(table, names):
        places = [_place(table, name) for name in names]
        called = table.called(layout.label_name) if layout.label_name else []
        label = next(iter(called), None)
    else:
        places, label = _places_by_order(values, coding, layout, classes)

    def cells(j: int | None, column: Numbers | Categories) -> Sequence[Cell]:
        if j is None:
            return [0.0] * len(table.line_numbers)
        if isinstance(column, Categories):
            return values.categories(j)
        numbers = values.numbers(j)
        if column.median is None and None in numbers:
            table.refuse(j, table.columns[j][numbers.index(None)], NO_MEDIAN)
        return numbers

    return NewRows(list(map(cells, places, coding.columns)), label)


def _has_names(table: Table, names: Sequence[str]) -> bool:
    """pandas' 0, 1, 2 and so on are no names, unless the model has them too."""
    numbering = list(map(str, range(table.width)))
    if table.header == numbering:
        return set(names) <= set(numbering)
    return table.header is not None


def _place(table: Table, name: str) -> int:
    unnamed = [j for j in table.called("") if name == f"column {j + 1}"]
    return unnamed[0] if unnamed else table.find(name, by_number=False)


def _sparse_places(table: Table, coding: Coding) -> list[int | None]:
    names = coding.names or [f"x{j + 1}" for j in range(len(coding.columns))]
    from_zero = table.called("x0") and "x0" not in names
    if from_zero or not all(re.fullmatch("x[0-9]+", name) for name in names):
        raise ValueError("the indices of this LIBSVM file are not the model's features")
    return [next(iter(table.called(name)), None) for name in names]


def _places_by_order(
    values: Values, coding: Coding, layout: Layout, classes: Sequence[Label]
) -> tuple[list[int], int | None]:
    table, n, others = values.table, len(coding.columns), layout.other_columns
    as_trained = [j for j in range(n + len(others)) if j not in others]
    filled = max(j + 1 for j in range(table.width) if j == 0 or any(table.columns[j]))
    problem = f"the rows have {filled} columns, but the model takes {n}"
    for width in range(min(table.width, n + len(others)), filled - 1, -1):
        if width == n:
            return list(range(n)), None
        if width == n + len(others):
            if _may_be_labels(values, others[0], classes):
                return as_trained, others[0]
            problem += f", and column {others[0] + 1} does not hold the model's labels"
        lacks_one = width == n + len(others) - 1
        if lacks_one and not _may_be_labels(values, width - 1, classes):
            return [j - (j > others[0]) for j in as_trained], None  # it is the label
    raise ValueError(problem)


def _may_be_labels(values: Values, j: int, classes: Sequence[Label]) -> bool:
    """Whether the column is empty, or mostly of labels that the model knows."""
    counts = values.counts(j)
    known = sum(n for cell, n in counts.items() if class_of(cell, classes) is not None)
    return not classes or not counts or 2 * known > sum(counts.values())


def class_of(cell: str, classes: Sequence[Label]) -> Label | None:
    """The model's label that a cell spells. UCI's test files add a full stop."""
    spelled = {str(label): label for label in classes}
    for text in cell, cell.removesuffix("."):
        if text in spelled:
            return spelled[text]
    try:
        number = float(plain_minus(cell).replace(",", "."))
    except ValueError:
        return None
    return next((label for label in classes if label == number), None)
