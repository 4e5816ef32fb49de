"""Saved models: versioned JSON that holds the rounds, and none of the training rows."""

import json
from pathlib import Path

from adaboost_ref.engine.voter import Voter
from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import naming, parse_json, read_text
from adaboost_ref.inputs.labels import Label, checked_labels
from adaboost_ref.limits import MAX_CLASSES
from adaboost_ref.saving.model_columns import read_coding, written_coding
from adaboost_ref.saving.model_rounds import read_rounds, written_round
from adaboost_ref.saving.model_settings import built_in, read_settings, written_settings
from adaboost_ref.saving.writing import MODEL, write_text
from adaboost_ref.variants import AnyBooster

FORMAT, VERSION = "adaboost_ref.model", 3
_ADDED_IN_VERSION_3 = {"thousands": False, "ignore_case": False}


def save_model(model: AnyBooster, path: str | Path) -> None:
    model.check_fitted()
    classes = model.classes_ if isinstance(model, Voter) else []
    document = {
        "format": FORMAT,
        "version": VERSION,
        **written_settings(model),
        "classes": [_written_label(label) for label in classes],
        **written_coding(model.coding_),
        "stop": model.stop_.name,
        "rounds": [written_round(round_) for round_ in model.rounds_],
    }
    write_text(path, json.dumps(document, indent=1, allow_nan=False) + "\n", MODEL)


def load_model(path: str | Path) -> AnyBooster:
    with naming(path):
        fields = Fields(document := parse_json(read_text(path)))
        fields.check_format(FORMAT, VERSION)
        if fields["version"] != VERSION and isinstance(document, dict):
            added = _added_in_version_2(fields) if fields["version"] == 1 else {}
            fields = Fields(document | added | _ADDED_IN_VERSION_3)
        model = read_settings(fields)
        coding = read_coding(fields)
        classes = _read_classes(fields) if isinstance(model, Voter) else []
        read_rounds(model, fields, coding, classes)
        return model


def _added_in_version_2(old: Fields) -> dict[str, object]:
    learner = None
    if "lines" in old:
        learner = {"name": "FixedLines", "lines": old["lines"]}
    elif "seed" in old:
        learner = {"name": "RandomFeature", "seed": old["seed"]}
    return {"variant": "discrete", "learner": learner, "spellings": {}}


def _written_label(label: Label) -> object:
    plain = built_in(label)
    if not isinstance(plain, (str, int, float)):
        raise ValueError(f"only text and numbers can be saved as labels: {label!r}")
    return plain


def _read_classes(fields: Fields) -> list[Label]:
    given = fields.items("classes")
    with naming("classes"):
        classes = checked_labels(given, len(given))
    if not 2 <= len(set(classes)) == len(classes) <= MAX_CLASSES:
        fields.refuse("classes", f"2 to {MAX_CLASSES} different labels")
    return classes
