"""Makes a record from a fitted scikit-learn model, without importing scikit-learn."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Protocol, SupportsFloat, runtime_checkable

from adaboost_ref.inputs.features import as_list, checked_rows
from adaboost_ref.inputs.labels import Label, checked_labels, sorted_classes
from adaboost_ref.inputs.weights import relative_weights
from adaboost_ref.oracle.judging.rulebook import class_values
from adaboost_ref.oracle.reply import Written

_EPSILON = sys.float_info.epsilon  # scikit-learn's least weight, and least probability
_FIRST_VERSION_WITH_A_FLOOR = [1, 2]
_SAME_SHARE = 1e-6  # of the total weight
# Under these settings, a tree starts with a best split of all the weighted rows.
_FREE_GROWTH = {
    "splitter": "best",
    "class_weight": None,
    "max_features": None,
    "monotonic_cst": None,
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0,
    "min_impurity_decrease": 0,
    "ccp_alpha": 0,
}
_NOT_ITS_DATA = (
    "the model was not fitted on these rows with these sample weights; pass the X, y "
    "and sample_weight that its fit was given"
)


class Learner(Protocol):
    predict: Callable[..., object]
    predict_proba: Callable[..., object]


@runtime_checkable
class Booster(Protocol):
    """After an early stop, the two arrays are padded beyond the last learner."""

    n_estimators: int
    learning_rate: float
    estimators_: Sequence[Learner]
    estimator_weights_: Sequence[SupportsFloat]
    estimator_errors_: Sequence[SupportsFloat]
    predict: Callable[..., object]


def from_sklearn(
    fitted: object, X: object, y: object, sample_weight: object = None
) -> Written:
    """The record of a classifier or a regressor, given what it was fitted on.

    The model may be the last step of a Pipeline, or the best one of a search.
    """
    model, X, y = _unwrapped(fitted, X, y)
    rows = _rows(X)
    flat = [v[0] if isinstance(v, list) and len(v) == 1 else v for v in as_list(y, "y")]
    labels = checked_labels(flat, len(rows))
    record: dict[str, object] = {
        "X": rows,
        "y": labels,
        "n_rounds": int(model.n_estimators),
        "learning_rate": float(model.learning_rate),
        "weight_floor": _EPSILON if _has_a_floor() else 0.0,
        "predictions": as_list(model.predict(X), "predictions"),
    }
    if sample_weight is not None:
        record["sample_weight"] = as_list(sample_weight, "sample_weight")
    if hasattr(model, "loss"):
        record |= {"variant": "r2", "loss": model.loss}
        return Written(record | {"rounds": _rounds(model, X, "outputs")})
    if not _has_plain_trees(model, X, labels, sample_weight):
        record["opaque_learner"] = True
    return Written(record | _classification(model, X, labels))


def _rounds(model: Booster, X: object, name: str) -> list[dict[str, object]]:
    kept = model.estimators_, model.estimator_weights_, model.estimator_errors_
    return [
        # A regressor that gives up in round 1 keeps its tree, and not its error.
        {"alpha": float(alpha), "error": float(e) if alpha else None}
        | {name: as_list(h.predict(_unnamed(X)), name)}
        for h, alpha, e in zip(*kept, strict=False)
    ]


def _classification(
    model: Booster, X: object, labels: Sequence[Label]
) -> dict[str, object]:
    theirs, ours = as_list(getattr(model, "classes_", ()), "y"), sorted_classes(labels)
    if set(theirs) != set(ours):
        raise ValueError(_NOT_ITS_DATA)
    order = [theirs.index(label) for label in ours]  # they put + before -

    def reordered(numbers: object) -> object:
        """A lone score is the second class's lead over the first."""
        if isinstance(numbers, list):
            return [numbers[k] for k in order]
        return -numbers if isinstance(numbers, float) and order[0] else numbers

    def table(method: Callable[..., object], X: object) -> list[object]:
        return list(map(reordered, as_list(method(X), "the scores")))

    def outputs(h: Learner) -> list[list[float]]:
        """SAMME.R keeps the shares, and works out the outputs each time it votes."""
        shares = checked_rows(table(h.predict_proba, _unnamed(X)))
        return [[*class_values([max(p, _EPSILON) for p in row])] for row in shares]

    methods = {"scores": "decision_function", "probabilities": "predict_proba"}
    vote = {field: table(getattr(model, name), X) for field, name in methods.items()}
    if getattr(model, "algorithm", None) != "SAMME.R":
        return {"rounds": _rounds(model, X, "votes"), **vote}
    kept = zip(model.estimators_, model.estimator_errors_, strict=False)
    rounds = [{"error": float(e), "outputs": outputs(h)} for h, e in kept]
    return {"variant": "real", "clip": _EPSILON, "rounds": rounds, **vote}


def _has_plain_trees(
    model: Booster, X: object, labels: Sequence[Label], sample_weight: object
) -> bool:
    """Whether the trees grew freely, on these very rows and weights.

    The first tree remembers the weight in each leaf. Class weights change that, and so
    may a subclass, as RUSBoost does. But the error is always that of the model's data.
    """
    first, X = model.estimators_[0], _unnamed(X)
    if not (hasattr(first, "tree_") and hasattr(first, "apply")):
        return False
    weights = relative_weights(sample_weight, len(labels))
    e, whole, in_leaf = 0.0, sum(weights), defaultdict[object, float](float)
    leaves, votes = (
        as_list(first.apply(X), "leaves"),
        as_list(first.predict(X), "votes"),
    )
    for leaf, vote, label, w in zip(leaves, votes, labels, weights, strict=True):
        in_leaf[leaf] += w / whole
        e += w / whole * (vote != label)
    kept = first.tree_.weighted_n_node_samples
    gap = max(abs(w - kept[leaf] / kept[0]) for leaf, w in in_leaf.items())
    sizes = len(weights), sum(map(bool, weights))  # it may pass over weightless rows
    if gap < _SAME_SHARE and first.tree_.n_node_samples[0] in sizes:
        return all(getattr(first, name, v) == v for name, v in _FREE_GROWTH.items())
    is_stock = all(type(x).__module__.startswith("sklearn.") for x in (model, first))
    may_differ = not is_stock or getattr(first, "class_weight", None)
    if not may_differ or abs(e - float(model.estimator_errors_[0])) > _SAME_SHARE:
        raise ValueError(_NOT_ITS_DATA)
    return False


def _unwrapped(fitted: object, X: object, y: object) -> tuple[Booster, object, object]:
    """The booster itself, and the rows and labels that it was fitted on."""
    if hasattr(fitted, "best_estimator_"):
        return _unwrapped(fitted.best_estimator_, X, y)
    if hasattr(fitted, "steps"):
        *before, (_, last) = fitted.steps
        for name, step in before:
            X, y = _passed_on(name, step, X, y)
        return _unwrapped(last, X, y)
    if not isinstance(fitted, Booster):
        raise ValueError(
            "from_sklearn needs a fitted AdaBoostClassifier or AdaBoostRegressor, by "
            f"itself or in a Pipeline or a search, not this {type(fitted).__name__}"
        )
    return fitted, X, y


def _passed_on(name: str, step: object, X: object, y: object) -> tuple[object, object]:
    """What a pipeline's step gave the next one while it was being fitted.

    A sampler or a TargetEncoder then gives other rows than it does later, and keeps
    none of them. So a copy is fitted again, and twice, to see that the rows repeat.
    """
    copy = deepcopy(step)
    if hasattr(copy, "fit_resample"):
        (X, y), (again, _) = copy.fit_resample(X, y), copy.fit_resample(X, y)
    elif hasattr(copy, "fit_transform") and hasattr(copy, "transform"):
        in_fit = copy.fit_transform(X, y)
        if _are_equal(in_fit, copy.transform(X)) and hasattr(step, "transform"):
            return step.transform(X), y
        X, again = in_fit, copy.fit_transform(X, y)
    else:
        return step.transform(X) if hasattr(step, "transform") else X, y
    if not _are_equal(X, again):
        raise ValueError(
            f"the step {name!r} gives other rows each time it is fitted, so those that "
            "the booster saw are lost; seed it, as with random_state=0"
        )
    return X, y


def _are_equal(X: object, other: object) -> bool:
    return repr(_rows(X)) == repr(_rows(other))  # as text, NaN equals NaN


def _rows(X: object) -> list[object]:
    return as_list(X.toarray() if hasattr(X, "toarray") else X, "X")


def _unnamed(X: object) -> object:
    """The learners never saw a frame's column names, and would warn of them."""
    return X.to_numpy() if hasattr(X, "to_numpy") else X


def _has_a_floor() -> bool:
    version = getattr(sys.modules.get("sklearn"), "__version__", "9")
    return [*map(int, re.findall(r"\d+", version)[:2])] >= _FIRST_VERSION_WITH_A_FLOOR
