"""The part of a saved model that holds its variant and its constructor's arguments."""

from collections.abc import Callable
from dataclasses import fields as fields_of
from decimal import Decimal
from fractions import Fraction

from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.estimator.family import FAMILY, AnyBooster
from adaboost_ref.files.fields import Fields
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.limits import PRECISIONS
from adaboost_ref.saving.model_rounds import read_exact

# Each is a dataclass whose fields are text or whole numbers.
LEARNERS = LeastError, FixedLines, Pool, RandomFeature, Tree
_PRECISIONS_EVER_SAVED = range(PRECISIONS[0], 10_001)


def written_settings(model: AnyBooster) -> dict[str, object]:
    names = vars(FAMILY[model.variant.name]())
    settings = {name: getattr(model, name) for name in names if name != "learner"}
    if isinstance(model, AdaBoost):  # what the run was made in, whatever is set now
        settings["arithmetic"] = type(model.rounds_[0].alpha).__name__.lower()
        settings["precision"] = model.ensemble_.precision
    return {
        "variant": model.variant.name,
        "learner": _written_learner(model.learner),
        **{name: _written(value) for name, value in settings.items()},
    }


def _written_learner(learner: object) -> dict[str, object] | None:
    """A learner of the user's own is code, so it is not saved."""
    for kind in LEARNERS:
        if isinstance(learner, kind):
            given = {
                f.name: _written(getattr(learner, f.name)) for f in fields_of(kind)
            }
            return {"name": kind.__name__} | given
    return None


def _written(value: object) -> object:
    if isinstance(value, (Fraction, Decimal)):
        return str(Fraction(value))
    return value.item() if hasattr(value, "item") else value  # as NumPy's scalars do


def read_settings(fields: Fields) -> AnyBooster:
    """The model, not yet fitted."""
    if fields.text("variant") not in FAMILY:
        fields.refuse("variant", f"one of {list(FAMILY)}")
    model = FAMILY[fields.text("variant")]()
    for name in set(vars(model)) - {"learner", "precision"}:
        is_fraction = name in ("learning_rate", "stop_below") and isinstance(
            fields[name], str
        )
        setattr(
            model, name, _read_fraction(fields, name) if is_fraction else fields[name]
        )
    if "learner" in fields:
        vars(model)["learner"] = _read_learner(fields.child("learner"))
    model.check_settings()
    if isinstance(model, AdaBoost):
        model.precision = fields.whole("precision", _PRECISIONS_EVER_SAVED)
    return model


def _read_fraction(fields: Fields, name: str) -> Fraction:
    number = read_exact(fields, name)
    if not number.is_rational:
        fields.refuse(name, "a fraction")
    return number.coefficient


def _read_learner(fields: Fields) -> object:
    kinds = {kind.__name__: kind for kind in LEARNERS}
    if fields.text("name") not in kinds:
        fields.refuse("name", f"one of {list(kinds)}")
    kind = kinds[fields.text("name")]
    make: Callable[..., object] = kind
    return make(*(_read_option(fields, f.name) for f in fields_of(kind)))


def _read_option(fields: Fields, name: str) -> str | int:
    value = fields[name]
    if not isinstance(value, (str, int)):
        fields.refuse(name, "text or a whole number")
    return value
