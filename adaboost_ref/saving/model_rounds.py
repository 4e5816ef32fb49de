"""The part of a saved model that holds its rounds."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict
from decimal import Decimal
from functools import partial

from adaboost_ref.arithmetic import Real, infinity
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.boosting import Classifier
from adaboost_ref.engine.loop import AnyReal, Round
from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import naming
from adaboost_ref.inputs.coding import Coding
from adaboost_ref.inputs.features import checked_numbers
from adaboost_ref.learners.protocol import H, Stop, class_codes
from adaboost_ref.learners.trees import Branch, Hypothesis, Leaf, Output
from adaboost_ref.limits import MAX_EXACT_ROUNDS, MAX_ROUNDS
from adaboost_ref.stumps import Stump
from adaboost_ref.variants import AnyBooster
from adaboost_ref.variants.discrete import AdaBoost
from adaboost_ref.variants.r2 import AdaBoostR2


def written_round(round_: Round[AnyReal, Hypothesis]) -> dict[str, object]:
    h = round_.classifier
    if not isinstance(h, (Stump, Branch)):
        raise ValueError("only a model made of stumps or trees can be saved")
    numbers = {name: getattr(round_, name) for name in ("error", "alpha", "normalizer")}
    return {"stump" if isinstance(h, Stump) else "tree": asdict(h)} | {
        name: x if isinstance(x, float) and math.isfinite(x) else str(x)
        for name, x in numbers.items()
    }


def read_rounds(
    model: AnyBooster, fields: Fields, coding: Coding, classes: Sequence[Hashable]
) -> None:
    """Fit the model, which has its settings, with the rounds in the file."""
    if fields.text("stop") not in Stop.__members__:
        fields.refuse("stop", "a reason for stopping")
    stop, width, k = Stop[fields.text("stop")], coding.n_features, len(classes)
    if isinstance(model, AdaBoostR2):
        estimates = partial(_tree, width=width, leaf=Fields.finite)
        model.set_fitted(
            coding, [], _rounds(fields, estimates, Fields.number, 1.0), stop
        )
    elif isinstance(model, AdaBoost):
        votes = partial(_classifier, width, partial(_vote, k))
        readers: dict[str, Callable[[], Sequence[Round[AnyReal, Classifier]]]] = {
            "float": lambda: _rounds(fields, votes, Fields.number, 1.0),
            "decimal": lambda: _rounds(fields, votes, _decimal, Decimal(1)),
            "exact": lambda: _rounds(fields, votes, read_exact, Exact(1)),
        }
        with digits(model.precision):
            model.set_fitted(coding, classes, readers[model.arithmetic](), stop)
    else:
        values = partial(_tree, width=width, leaf=partial(_output, k))
        model.set_fitted(
            coding, classes, _rounds(fields, values, Fields.finite, 1.0), stop
        )


def _classifier(
    width: int, vote: Callable[[Fields, str], int], entry: Fields
) -> Classifier:
    if "tree" in entry:
        return _tree(entry, width, vote)
    stump = entry.child("stump")
    return Stump(*_split(stump, width), vote(stump, "left"), vote(stump, "right"))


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
    return Branch(*_split(fields, width), left, right, fields.finite("gain"))


def _split(fields: Fields, width: int) -> tuple[int, float]:
    return fields.whole("feature", range(width)), fields.finite("threshold")


def _vote(n_classes: int, fields: Fields, side: str) -> int:
    if fields[side] not in class_codes(n_classes):
        fields.refuse(side, f"one of {list(class_codes(n_classes))}")
    return int(fields.finite(side))


def _output(n_classes: int, fields: Fields, side: str) -> Output:
    if n_classes == 2:
        return fields.finite(side)
    return tuple(checked_numbers(fields.items(side, n_classes), fields.path(side)))
