"""Writes the record of one of this package's own models. No verdict rests on it."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.labels import Label, checked_labels
from adaboost_ref.inputs.weights import checked_weights
from adaboost_ref.limits import MAX_CELLS
from adaboost_ref.oracle.record import FORMAT, VERSION, class_codes
from adaboost_ref.oracle.reply import Written
from adaboost_ref.stumps import Row, Stump

if TYPE_CHECKING:
    from adaboost_ref.variants import AnyBooster


def to_record(
    model: "AnyBooster", X: Rows, y: object, sample_weight: object = None
) -> Written:
    """The record of `model`, which was fitted on these arguments."""
    predictions = model.predict(X)
    _check_size(model, len(predictions))
    labels, variant = checked_labels(y, len(predictions)), model.name
    kept: Sequence[int] = range(len(labels))
    if variant in ("real", "gentle") and hasattr(model, "classes_"):
        # A class whose rows all weigh nothing has no output, so those rows stay out.
        kept = [i for i in kept if labels[i] in model.classes_]
    every_row = [list(x) for x in model.coding_.encode(X)]
    rows = [every_row[i] for i in kept]
    terms = {"variant": variant, "learning_rate": float(model.learning_rate)}
    terms |= {k: v for k, v in model.settings_.items() if k in ("clip", "loss")}
    is_discrete = variant == "discrete"  # which version 1 could already hold
    record: dict[str, object] = {
        "format": FORMAT,
        "version": 1 if is_discrete else VERSION,
        "X": rows,
        "y": [labels[i] for i in kept],
        **({"learning_rate": terms["learning_rate"]} if is_discrete else terms),
        "rounds": [_written(model, m, rows) for m in range(len(model.rounds_))],
        "predictions": [predictions[i] for i in kept],
    }
    if sample_weight is not None:
        weights = checked_weights(sample_weight, len(labels))
        record["sample_weight"] = [float(weights[i]) for i in kept]
    return Written(record)


def _check_size(model: "AnyBooster", n_rows: int) -> None:
    """Each category is a feature, and a round that is no stump lists every row."""
    width = model.coding_.n_features
    n_listed = sum(not isinstance(r.classifier, Stump) for r in model.rounds_)
    if (size := n_rows * (width + n_listed)) > MAX_CELLS:
        raise ValueError(
            f"the record of {n_rows:,} rows, {width:,} features and "
            f"{len(model.rounds_):,} rounds would hold {size:,} values, and check "
            f"reads at most {MAX_CELLS:,}; use fewer rows, categories or rounds"
        )


def _written(model: "AnyBooster", m: int, rows: Sequence[Row]) -> dict[str, object]:
    round_ = model.rounds_[m]
    h, alpha, variant = round_.classifier, float(round_.alpha), model.name
    entry: dict[str, object] = {"error": float(round_.error)}
    if variant not in ("real", "gentle"):
        entry = {"alpha": alpha if math.isfinite(alpha) else str(alpha), **entry}
    if math.isfinite(z := float(round_.normalizer)):
        entry["normalizer"] = z
    if variant not in ("discrete", "m1") or not hasattr(model, "classes_"):
        return entry | {"outputs": list(map(h, rows))}
    codes = class_codes(len(model.classes_))
    label_of: dict[object, Label] = dict(zip(codes, model.classes_, strict=True))
    if isinstance(h, Stump):
        sides = {"left": label_of[h.left], "right": label_of[h.right]}
        return entry | {"stump": asdict(h) | sides}
    return entry | {"votes": [label_of[h(x)] for x in rows]}
