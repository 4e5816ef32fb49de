"""Saved models: versioned JSON that holds the stumps, and none of the training rows."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, get_args

from adaboost_ref.arithmetic import Real, convert, infinity
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.boosting import Round
from adaboost_ref.estimator.adaboost import AdaBoost, AnyRound, Arithmetic
from adaboost_ref.estimator.labels import Label, checked_labels
from adaboost_ref.estimator.problem import Number
from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import naming, parse_json, read_text, write_text
from adaboost_ref.learners.fixed_lines import FixedLines
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.limits import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_EXACT_ROUNDS,
    MAX_ROUNDS,
    PRECISIONS,
)
from adaboost_ref.weak import Learner, Stop, Stump, class_codes

FORMAT, VERSION = "adaboost_ref.model", 1


class SavedModel(NamedTuple):
    model: AdaBoost
    other_columns: Sequence[int]  # where the training file had its label and weight


def save_model(
    model: AdaBoost, path: str | Path, other_columns: Sequence[int] = ()
) -> None:
    model.check_fitted()
    for label in model.classes_:
        if not isinstance(label, (str, int, float)):
            raise ValueError(f"only text and numbers can be saved as labels: {label!r}")
    learner = model.learner
    document = {
        "format": FORMAT,
        "version": VERSION,
        "n_estimators": int(model.n_estimators),
        "learning_rate": _setting(model.learning_rate),
        "stop_below": None if model.stop_below is None else _setting(model.stop_below),
        "lines": learner.lines if isinstance(learner, FixedLines) else None,
        "seed": int(learner.seed) if isinstance(learner, RandomFeature) else None,
        # What the run was made in, even if the setting has been changed since.
        "arithmetic": type(model.rounds_[0].alpha).__name__.lower(),
        "precision": model.ensemble_.precision,
        "classes": model.classes_,
        "n_features": model.n_features_in_,
        "feature_names": model.feature_names_in_,
        "other_columns": other_columns,
        "stop": model.stop_.name,
        "rounds": [_written(round_) for round_ in model.rounds_],
    }
    write_text(path, json.dumps(document, indent=1, allow_nan=False) + "\n")


def _setting(number: Number) -> float | str:
    return (
        str(Fraction(number))
        if isinstance(number, (Fraction, Decimal))
        else float(number)
    )


def _written(round_: AnyRound) -> dict[str, object]:
    if not isinstance(round_.classifier, Stump):
        raise ValueError("only a model made of stumps can be saved")
    numbers = {name: getattr(round_, name) for name in ("error", "alpha", "normalizer")}
    return {"stump": asdict(round_.classifier)} | {
        name: x if isinstance(x, float) and math.isfinite(x) else str(x)
        for name, x in numbers.items()
    }


def load_model(path: str | Path) -> AdaBoost:
    return load_saved(path).model


def load_saved(path: str | Path) -> SavedModel:
    with naming(path):
        fields = Fields(parse_json(read_text(path)))
        fields.check_format(FORMAT, VERSION)
        model = _unfitted(fields)
        _read_data_shape(model, fields)
        with digits(model.precision):
            if model.arithmetic == "exact":
                _read_rounds(model, fields, _exact, Exact(1))
            elif model.arithmetic == "decimal":
                _read_rounds(model, fields, _decimal, Decimal(1))
            else:
                _read_rounds(model, fields, Fields.number, 1.0)
        others = fields.items("other_columns")
        places = range(model.n_features_in_ + len(others))
        columns = [j for j in others if isinstance(j, int) and j in places]
        if len(set(columns)) != len(others):
            fields.refuse("other_columns", "a list of different column indices")
        return SavedModel(model, columns)


def _unfitted(fields: Fields) -> AdaBoost:
    learner: Learner | None = None
    if "lines" in fields:
        learner = FixedLines(fields.text("lines"))
    elif "seed" in fields:
        seed = fields["seed"]
        learner = RandomFeature(
            seed if isinstance(seed, int) else fields.refuse("seed", "a whole number")
        )
    kinds: tuple[Arithmetic, ...] = get_args(Arithmetic)
    if fields["arithmetic"] not in kinds:
        fields.refuse("arithmetic", " or ".join(kinds))
    model = AdaBoost(
        fields.whole("n_estimators", range(1, MAX_ROUNDS + 1)),
        _read_setting(fields, "learning_rate"),
        learner=learner,
        stop_below=_read_setting(fields, "stop_below")
        if "stop_below" in fields
        else None,
        arithmetic=kinds[kinds.index(fields["arithmetic"])],
        precision=fields.whole("precision", range(PRECISIONS[0], PRECISIONS[1] + 1)),
    )
    model.check_settings()
    return model


def _read_setting(fields: Fields, name: str) -> Number:
    if not isinstance(fields[name], str):
        return fields.finite(name)
    number = _exact(fields, name)
    return (
        number.coefficient if number.is_rational else fields.refuse(name, "a fraction")
    )


def _read_data_shape(model: AdaBoost, fields: Fields) -> None:
    given = fields.items("classes")
    with naming("classes"):
        classes: list[Label] = checked_labels(given, len(given))
    if not 2 <= len(set(classes)) == len(classes) <= MAX_CLASSES:
        fields.refuse("classes", f"2 to {MAX_CLASSES} different labels")
    model.classes_ = classes
    model.n_features_in_ = fields.whole("n_features", range(1, MAX_CELLS + 1))
    model.feature_names_in_ = None
    if fields["feature_names"] is not None:
        names = fields.items("feature_names", model.n_features_in_)
        model.feature_names_in_ = [str(name) for name in names]


def _exact(fields: Fields, name: str) -> Exact:
    text = fields.text(name)
    with naming(fields.path(name)):
        return Exact.parse(text)


def _decimal(fields: Fields, name: str) -> Decimal:
    try:
        return +Decimal(fields.text(name))  # the plus checks it against the range
    except ArithmeticError:
        fields.refuse(name, "a decimal number")


def _read_rounds(
    model: AdaBoost, fields: Fields, read: Callable[[Fields, str], Real], like: Real
) -> None:
    entries = fields.children("rounds")
    most = MAX_EXACT_ROUNDS if isinstance(like, Exact) else MAX_ROUNDS
    if not 1 <= len(entries) <= most:
        raise ValueError(f"rounds must have 1 to {most:,} items, not {len(entries)}")
    rounds = []
    for entry in entries:
        error, alpha, z = (read(entry, n) for n in ("error", "alpha", "normalizer"))
        if not 0 <= float(error) <= 1.001:  # e = 1 is a rounded sum
            entry.refuse("error", "from 0 to 1")
        decides_alone = entry is entries[-1] and abs(alpha) == infinity(like)
        if not (abs(float(alpha)) < 1e9 or decides_alone):
            entry.refuse("alpha", "a classifier's weight")
        if not float(z) >= 0:
            entry.refuse("normalizer", "zero or more")
        rounds.append(Round(_read_stump(entry.child("stump"), model), error, alpha, z))
    if fields.text("stop") not in Stop.__members__:
        fields.refuse("stop", "a reason for stopping")
    rate = convert(model.learning_rate, like)
    model.set_rounds(rounds, Stop[fields.text("stop")], rate)


def _read_stump(fields: Fields, model: AdaBoost) -> Stump:
    codes = class_codes(len(model.classes_))
    for side in ("left", "right"):
        if fields[side] not in codes:
            fields.refuse(side, f"one of {list(codes)}")
    feature = fields.whole("feature", range(model.n_features_in_))
    left, right = int(fields.finite("left")), int(fields.finite("right"))
    return Stump(feature, fields.finite("threshold"), left, right)
