"""The record of a run: what it holds, how it is read, and how it is written.

A malformed record is bad input, never a verdict. But what a faulty run can compute,
such as NaN or a vote of 0, is read, and left to be judged.
"""

import math
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING

from adaboost_ref.files.fields import Fields, any_float
from adaboost_ref.files.text import parse_json
from adaboost_ref.inputs.features import Rows, as_list, checked_rows
from adaboost_ref.inputs.labels import (
    Label,
    checked_labels,
    checked_targets,
    sorted_classes,
)
from adaboost_ref.inputs.weights import checked_weights
from adaboost_ref.learners.protocol import class_codes
from adaboost_ref.limits import MAX_ROUNDS
from adaboost_ref.oracle.declared import LOSSES, TERMS, VARIANTS, Terms, one_of
from adaboost_ref.oracle.reply import Reply, RoundReply, Written
from adaboost_ref.stumps import Row, Stump

if TYPE_CHECKING:  # only `to_record` meets a model, and no verdict rests on it
    from adaboost_ref.engine.loop import Round
    from adaboost_ref.variants import AnyBooster

FORMAT, VERSION = "adaboost_ref.record", 2
NO_LABEL = -2  # the code of a vote or a prediction that is none of the labels
GIVEN = ("X", "y", "n_rounds", "sample_weight", "unseen", *TERMS)  # not computed
_FIELDS = ("format", "version", "id", *GIVEN, *Reply.__annotations__)
_ROUND_FIELDS = tuple(RoundReply.__annotations__)
_NOT_FINITE = re.compile(
    r'"(?:[^"\\]++|\\.)*+"|(-?\binf(?:inity)?\b)|-?\b(nan)\b', re.I
)

Numbers = tuple[float, ...]  # one number for a row, or one for each class


@dataclass(frozen=True)
class RecordedRound:
    alpha: float  # 1 where the variant has none
    votes: Sequence[int] | None = None
    stump: Stump | None = None
    outputs: Sequence[Numbers] = ()
    error: float | None = None
    normalizer: float | None = None
    weights: Sequence[float] | None = None


@dataclass(frozen=True)
class Record:
    """Labels are coded as `class_codes` says. A regression has targets instead."""

    X: Sequence[Row]
    y: Sequence[int]
    classes: Sequence[Label]
    targets: Sequence[float]
    sample_weight: Sequence[float]
    terms: Terms
    n_rounds: int | None
    rounds: Sequence[RecordedRound]
    predictions: Sequence[float] | None  # with two classes, 0 is a zero vote
    scores: Sequence[Numbers]
    probabilities: Sequence[Numbers]
    unseen: Sequence[Row]
    unseen_predictions: Sequence[float]
    unread: Sequence[str]
    has_fine_gaps: bool = False  # the suite's word that a grid may miss the best split

    @property
    def codes(self) -> Sequence[int]:
        return class_codes(len(self.classes))

    def label_of(self, code: float) -> object:
        if code in self.codes:
            return self.classes[self.codes.index(int(code))]
        return "no label" if code == NO_LABEL else code


def parse_record(text: str) -> object:
    """JSON, with infinities and NaN also as C, R and Julia print them."""

    def spelled(match: re.Match[str]) -> str:
        word = match[1] or match[2]
        return f'"{word}"' if word else match[0]

    lower = text.lower()
    has_any = "inf" in lower or "nan" in lower
    return parse_json(_NOT_FINITE.sub(spelled, text) if has_any else text)


def read_record(document: object, replaced: Mapping[str, object]) -> Record:
    """The fields in `replaced` take the place of the document's own."""
    own = Fields(document)
    unread = unread_fields([own], _FIELDS)
    fields = Fields({**{name: own[name] for name in own.others()}, **replaced})
    if "format" in fields:
        fields.check_format(FORMAT, VERSION)
    X, entries = checked_rows(fields["X"]), fields.children("rounds")
    unread += unread_fields(entries, _ROUND_FIELDS)
    n, terms = len(X), _read_terms(fields)
    # The rounds' shape decides, so that a run of another variant can be told so.
    has_outputs = any("outputs" in entry for entry in entries)
    alphas = {_number(entry, "alpha") for entry in entries if "alpha" in entry}
    is_regression = has_outputs and bool(alphas)
    if terms.variant in ("real", "gentle") and alphas <= {1, terms.learning_rate}:
        is_regression = False  # such an alpha says only that there is none
    labels = [] if is_regression else checked_labels(fields["y"], n)
    classes = sorted_classes(labels) if labels else []
    code_of = dict(zip(classes, class_codes(len(classes)), strict=True))
    coded = [{} for _ in entries] if has_outputs else _read_votes(entries, code_of, n)
    unseen = checked_rows(fields["unseen"], len(X[0])) if "unseen" in fields else []
    widths = (1, 2) if len(classes) == 2 else (len(classes) or 1,)
    weights = fields["sample_weight"] if "sample_weight" in fields else [1] * n
    asked = range(1, MAX_ROUNDS + 1)
    return Record(
        X,
        [code_of[label] for label in labels],
        classes,
        checked_targets(fields["y"], n) if is_regression else [],
        [float(w) for w in checked_weights(weights, n)],
        terms,
        fields.whole("n_rounds", asked) if "n_rounds" in fields else None,
        [
            RecordedRound(
                _number(entry, "alpha") if is_regression or not has_outputs else 1.0,
                votes.get("votes"),
                _read_stump(entry, votes.get("stump"), len(X[0])),
                _table(entry, "outputs", n, widths) if has_outputs else (),
                _number(entry, "error") if "error" in entry else None,
                _number(entry, "normalizer") if "normalizer" in entry else None,
                _numbers(entry, "weights", n) if "weights" in entry else None,
            )
            for entry, votes in zip(entries, coded, strict=True)
        ],
        _labels(fields, "predictions", n, code_of) if "predictions" in fields else None,
        _table(fields, "scores", n, widths) if "scores" in fields else (),
        _table(fields, "probabilities", n, widths) if "probabilities" in fields else (),
        unseen,
        _labels(fields, "unseen_predictions", len(unseen), code_of) if unseen else (),
        unread,
    )


def unread_fields(objects: Sequence[Fields], known: Sequence[str]) -> list[str]:
    """The unknown fields. A near miss is an error, or it would go unchecked."""
    unknown = {name: each for each in objects for name in each.others(*known)}
    for name, fields in unknown.items():
        if meant := get_close_matches(name.lower(), known, n=1, cutoff=0.8):
            raise ValueError(f"{fields.path(name)} is no field; is it {meant[0]}?")
    return sorted(unknown)


def _read_terms(fields: Fields) -> Terms:
    def given(name: str) -> object:
        return fields[name] if name in fields else getattr(Terms, name)

    if given("class_balanced") not in (True, False):
        fields.refuse("class_balanced", "true or false")
    return Terms(
        one_of(VARIANTS, "variant", given("variant")),
        any_float(given("learning_rate"), "learning_rate"),
        any_float(given("weight_floor"), "weight_floor"),
        bool(given("class_balanced")),
        any_float(given("trim"), "trim"),
        any_float(given("clip"), "clip"),
        one_of(LOSSES, "loss", given("loss")),
    )


def _float(value: object, path: str) -> float:
    if isinstance(value, str) and re.fullmatch(r"\d{1,99}/[1-9]\d{0,99}", value):
        numerator, denominator = map(int, value.split("/"))
        return numerator / denominator
    return any_float(value, path)


def _floats(values: Sequence[object], path: str) -> list[float]:
    return [
        v if type(v) is float else _float(v, f"{path}[{i}]")
        for i, v in enumerate(values)
    ]


def _number(fields: Fields, name: str) -> float:
    return _float(fields[name], fields.path(name))


def _numbers(fields: Fields, name: str, n: int) -> list[float]:
    return _floats(fields.items(name, n), fields.path(name))


def _table(fields: Fields, name: str, n: int, widths: Sequence[int]) -> list[Numbers]:
    items, path = fields.items(name, n), fields.path(name)
    if isinstance(items[0], str) or not isinstance(items[0], Iterable):
        table: list[Numbers] = list(zip(_floats(items, path)))
    else:
        places = [f"{path}[{i}]" for i in range(n)]
        rows = zip(items, places, strict=True)
        table = [tuple(_floats(as_list(row, place), place)) for row, place in rows]
    if not any(set(map(len, table)) == {width} for width in widths):
        wanted = "one number" if widths[0] == 1 else f"a list of {widths[0]} numbers"
        raise ValueError(f"{path} must have {wanted} for each row")
    return table


def _distinct(values: Sequence[object], path: str) -> set[object]:
    try:
        return set(values)
    except TypeError:
        raise ValueError(f"{path} must hold labels, not lists or objects") from None


def _coding(code_of: Mapping[Label, int], seen: set[object]) -> Mapping[Label, int]:
    """The labels of y, unless there are two and the values are -1 and +1 instead."""
    are_signs = len(code_of) == 2 and (seen & {-1, 1}) - code_of.keys()
    return {-1: -1, 1: 1} if are_signs else code_of


def _not_a_label(value: object, path: str, labels: Iterable[Label]) -> ValueError:
    shown, known = reprlib.repr(value), reprlib.repr(list(labels))
    return ValueError(f"{path} holds {shown}, which is not one of the labels {known}")


def _read_votes(
    entries: Sequence[Fields], code_of: Mapping[Label, int], n: int
) -> list[dict[str, list[int]]]:
    """For each round, the codes of its "votes" and of the sides of its "stump"."""
    written: list[dict[str, list[object]]] = []
    first_seen: dict[object, str] = {}
    for entry in entries:
        named = {"votes": entry.items("votes", n)} if "votes" in entry else {}
        if "stump" in entry:
            named["stump"] = [entry.child("stump")[side] for side in ("left", "right")]
        if not named:
            path = entry.path
            raise ValueError(f"{path('votes')} or {path('stump')} is needed")
        for name, values in named.items():
            for value in _distinct(values, entry.path(name)):
                first_seen.setdefault(value, entry.path(name))
        written.append(named)
    coding = _coding(code_of, set(first_seen))
    for value, place in first_seen.items():
        if value not in coding and value != 0 and str(value).lower() != "nan":
            raise _not_a_label(value, place, code_of)
    return [
        {name: [coding.get(v, NO_LABEL) for v in vs] for name, vs in named.items()}
        for named in written
    ]


def _read_stump(entry: Fields, sides: Sequence[int] | None, width: int) -> Stump | None:
    if sides is None:
        return None
    (left, right), fields = sides, entry.child("stump")
    if left == right:  # a bare leaf's feature and threshold can be anything
        return Stump.constant(left)
    feature = fields.whole("feature", range(width))
    return Stump(feature, _number(fields, "threshold"), left, right)


def _labels(
    fields: Fields, name: str, n: int, code_of: Mapping[Label, int]
) -> Sequence[float]:
    if not code_of:
        return _numbers(fields, name, n)
    given = fields.items(name, n)
    seen = _distinct(given, name)
    coding = _coding(code_of, seen)
    for value in seen - coding.keys():
        if not hasattr(value, "__float__") and str(value).lower() != "nan":
            raise _not_a_label(value, name, code_of)
    zero = 0 if len(code_of) == 2 else NO_LABEL
    return [coding.get(p, zero if p == 0 else NO_LABEL) for p in given]


def to_record(
    model: "AnyBooster", X: Rows, y: object, sample_weight: object = None
) -> Written:
    """The record of `model`, which was fitted on these arguments."""
    model.check_fitted()
    rows = [list(x) for x in model.coding_.encode(X)]
    labels, predictions = checked_labels(y, len(rows)), model.predict(X)
    kept: Sequence[int] = range(len(rows))
    if model.name in ("real", "gentle") and hasattr(model, "classes_"):
        # A class whose rows all weigh nothing has no output, so those rows stay out.
        kept = [i for i in kept if labels[i] in model.classes_]
    rows = [rows[i] for i in kept]
    terms = {"variant": model.name, "learning_rate": float(model.learning_rate)}
    terms |= {k: v for k, v in model.settings_.items() if k in ("clip", "loss")}
    is_discrete = terms["variant"] == "discrete"  # which version 1 could already hold
    record: dict[str, object] = {
        "format": FORMAT,
        "version": 1 if is_discrete else VERSION,
        "X": rows,
        "y": [labels[i] for i in kept],
        **({"learning_rate": terms["learning_rate"]} if is_discrete else terms),
        "rounds": [_written(model, round_, rows) for round_ in model.rounds_],
        "predictions": [predictions[i] for i in kept],
    }
    if sample_weight is not None:
        weights = checked_weights(sample_weight, len(labels))
        record["sample_weight"] = [float(weights[i]) for i in kept]
    return Written(record)


def _written(
    model: "AnyBooster", round_: "Round", rows: Sequence[Row]
) -> dict[str, object]:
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
