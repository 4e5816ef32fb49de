"""The part of a saved model that holds its rounds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from decimal import Decimal
from functools import partial
from typing import cast

from adaboost_ref.arithmetic import Real, convert, infinity
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.boosting import Classifier
from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.estimator.family import AnyBooster
from adaboost_ref.estimator.model import AnyRound
from adaboost_ref.estimator.regression import AdaBoostR2
from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import naming
from adaboost_ref.inputs.features import checked_numbers
from adaboost_ref.learners.protocol import H, Round, Stop
from adaboost_ref.learners.trees import Branch, Leaf
from adaboost_ref.limits import MAX_EXACT_ROUNDS, MAX_ROUNDS
from adaboost_ref.stumps import Stump
from adaboost_ref.variants.discrete import class_codes
from adaboost_ref.variants.real import Output


def written_round(round_: AnyRound) -> dict[str, object]:
    h = round_.classifier
    if not isinstance(h, (Stump, Branch)):
        raise ValueError("only a model made of stumps or trees can be saved")
    numbers = {name: getattr(round_, name) for name in ("error", "alpha", "normalizer")}
    return {"stump" if isinstance(h, Stump) else "tree": asdict(h)} | {
        name: x if isinstance(x, float) and math.isfinite(x) else str(x)
        for name, x in numbers.items()
    }


def read_rounds(model: AnyBooster, fields: Fields, stop: Stop) -> None:
    """Give the model, which has its settings and classes, the rounds in the file."""
    width = model.coding_.n_features
    model.stop_ = stop
    if isinstance(model, AdaBoostR2):
        estimates = partial(_tree, width=width, leaf=Fields.finite)
        model.rounds_ = _rounds(fields, estimates, Fields.number, 1.0)
    elif not isinstance(model, AdaBoost):
        ratings = partial(
            _tree, width=width, leaf=partial(_rating, len(model.classes_))
        )
        model.rounds_ = _rounds(fields, ratings, Fields.finite, 1.0)
    elif model.arithmetic == "exact":
        _read_votes(model, fields, read_exact, Exact(1))
    elif model.arithmetic == "decimal":
        _read_votes(model, fields, _decimal, Decimal(1))
    else:
        _read_votes(model, fields, Fields.number, 1.0)


def _read_votes(
    model: AnyBooster, fields: Fields, number: Callable[[Fields, str], Real], like: Real
) -> None:
    # The cast: the caller has matched Real to the name of the model's arithmetic.
    voter = cast("AdaBoost[Real, Classifier]", model)
    width, label = voter.coding_.n_features, partial(_vote, len(voter.classes_))

    def classifier(entry: Fields) -> Classifier:
        if "tree" in entry:
            return _tree(entry, width, label)
        stump = entry.child("stump")
        return Stump(*_cut(stump, width), label(stump, "left"), label(stump, "right"))

    with digits(voter.precision):
        rounds = _rounds(fields, classifier, number, like)
        voter.set_rounds(rounds, voter.stop_, convert(voter.learning_rate, like))


def _rounds(
    fields: Fields,
    classifier: Callable[[Fields], H],
    number: Callable[[Fields, str], Real],
    like: Real,
) -> Sequence[Round[Real, H]]:
    entries = fields.children("rounds")
    most = MAX_EXACT_ROUNDS if isinstance(like, Exact) else MAX_ROUNDS
    if not 1 <= len(entries) <= most:
        raise ValueError(f"rounds must have 1 to {most:,} items, not {len(entries)}")
    rounds = []
    for entry in entries:
        error, alpha, z = (number(entry, n) for n in ("error", "alpha", "normalizer"))
        if not 0 <= float(error) <= 1.001:  # e = 1 is a rounded sum
            entry.refuse("error", "from 0 to 1")
        decides_alone = entry is entries[-1] and abs(alpha) == infinity(like)
        if not (abs(float(alpha)) < 1e9 or decides_alone):
            entry.refuse("alpha", "a classifier's weight")
        if not float(z) >= 0:
            entry.refuse("normalizer", "zero or more")
        rounds.append(Round(classifier(entry), error, alpha, z))
    return tuple(rounds)


def read_exact(fields: Fields, name: str) -> Exact:
    text = fields.text(name)
    with naming(fields.path(name)):
        return Exact.parse(text)


def _decimal(fields: Fields, name: str) -> Decimal:
    try:
        return +Decimal(fields.text(name))  # the plus checks it against the range
    except ArithmeticError:
        fields.refuse(name, "a decimal number")


def _tree(
    entry: Fields, width: int, leaf: Callable[[Fields, str], Leaf], name: str = "tree"
) -> Branch[Leaf]:
    fields = entry.child(name)
    left, right = (
        _tree(fields, width, leaf, side)
        if isinstance(fields[side], dict)
        else leaf(fields, side)
        for side in ("left", "right")
    )
    return Branch(*_cut(fields, width), left, right, fields.finite("gain"))


def _cut(fields: Fields, width: int) -> tuple[int, float]:
    return fields.whole("feature", range(width)), fields.finite("threshold")


def _vote(n_classes: int, fields: Fields, side: str) -> int:
    if fields[side] not in class_codes(n_classes):
        fields.refuse(side, f"one of {list(class_codes(n_classes))}")
    return int(fields.finite(side))


def _rating(n_classes: int, fields: Fields, side: str) -> Output:
    if n_classes == 2:
        return fields.finite(side)
    return tuple(checked_numbers(fields.items(side, n_classes), fields.path(side)))
