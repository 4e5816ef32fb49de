"""The part of a saved model that says how a table's columns become features."""

from collections.abc import Sequence

from adaboost_ref.files.fields import Fields
from adaboost_ref.files.separator import SEPARATORS
from adaboost_ref.files.table import MARKS
from adaboost_ref.inputs.coding import Categories, Coding, Numbers
from adaboost_ref.inputs.layout import Layout, Notation
from adaboost_ref.limits import MAX_CELLS


def written_coding(coding: Coding) -> dict[str, object]:
    columns = [
        {"median": column.median, "has_holes": column.has_holes}
        if isinstance(column, Numbers)
        else {"categories": column.known, "has_holes": column.has_holes}
        for column in coding.columns
    ]
    layout = coding.layout
    return {
        "n_features": coding.n_columns,
        "feature_names": coding.names,
        "columns": columns,
        "other_columns": layout.other_columns,
        "label_name": layout.label_name,
        "spellings": layout.spellings,
        "separator": layout.separator,
        "decimal": layout.notation.mark,
        "thousands": layout.notation.has_thousands,
        "ignore_case": layout.ignores_case,
    }


def read_coding(model: Fields) -> Coding:
    n_columns = model.whole("n_features", range(1, MAX_CELLS + 1))
    columns: Sequence[Numbers | Categories] = [Numbers(median=None)] * n_columns
    if model["version"] != 1:
        model.items("columns", n_columns)
        columns = list(map(_read_column, model.children("columns")))
    names = None
    if model["feature_names"] is not None:
        names = list(map(str, model.items("feature_names", n_columns)))
    return Coding(columns, names).of_file(_read_layout(model, n_columns))


def _read_column(column: Fields) -> Numbers | Categories:
    has_holes = column.flag("has_holes")
    if "categories" not in column:
        is_known = has_holes or column["median"] is not None
        return Numbers(column.finite("median") if is_known else None, has_holes)
    given = column.items("categories")
    known = [category for category in given if isinstance(category, str)]
    if len(set(known)) < len(given) or not (known or has_holes):
        column.refuse("categories", "a list of different texts")
    return Categories(known, has_holes)


def _read_layout(model: Fields, n_columns: int) -> Layout:
    others = model.items("other_columns")
    places = range(n_columns + len(others))
    columns = [j for j in others if isinstance(j, int) and j in places]
    if len(set(columns)) != len(others):
        model.refuse("other_columns", "a list of different column indices")
    spellings = model.child("spellings")
    return Layout(
        columns,
        model.text("label_name") if "label_name" in model else None,
        {label: spellings.text(label) for label in spellings.others()},
        _choice(model, "separator", SEPARATORS),
        Notation(_choice(model, "decimal", MARKS), model.flag("thousands")),
        model.flag("ignore_case"),
    )


def _choice(model: Fields, name: str, choices: Sequence[str]) -> str | None:
    if name in model and model[name] not in choices:
        model.refuse(name, f"one of {list(choices)}")
    return model.text(name) if name in model else None
