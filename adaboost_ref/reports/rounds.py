"""A fitted model's rounds, one to a line."""

from collections.abc import Iterator

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.reports.wording import Names, count, table, value
from adaboost_ref.weak import TrainingSet, class_codes

_LONGEST_IN_A_TABLE = 24


def rounds_table(model: AdaBoost, names: Names, places: int = 6) -> Iterator[str]:
    """Exact numbers and Decimals are written in full, below if they are long."""
    rows = [["round", "error", "alpha", "Z", "classifier"]]
    in_full = []
    for m, round_ in enumerate(model.rounds_, start=1):
        cells = []
        numbers = round_.error, round_.alpha, round_.normalizer
        for name, number in zip(rows[0][1:], numbers, strict=False):
            rounded = float(number)
            tiny_or_huge = rounded and not 1e-4 <= abs(rounded) < 1e6
            cell = f"{rounded:.2e}" if tiny_or_huge else f"{rounded:z.{places}f}"
            if isinstance(number, Exact) and len(str(number)) <= _LONGEST_IN_A_TABLE:
                cell = str(number)
            elif not isinstance(number, float):
                in_full.append(f"round {m}: {name} = {number}")
            cells.append(cell)
        rows.append([str(m), *cells, names.rule(round_.classifier)])
    yield from table(rows, last_is_text=True)
    if in_full:
        yield from ["", *in_full]
    yield f"\nStopped after {count(len(model.rounds_), 'round')}: {model.stop_}."


def points_table(model: AdaBoost, names: Names, data: TrainingSet) -> list[str]:
    code_of = dict(zip(model.classes_, class_codes(len(model.classes_)), strict=True))
    rows = [["row", *names.features, "vote", "combined", "true"]]
    outcomes = zip(
        data.rows,
        model.decision_function(data.rows),
        model.predict(data.rows),
        data.labels,
        strict=True,
    )
    for i, (x, f, predicted, y) in enumerate(outcomes, start=1):
        labels = names.label(code_of[predicted]), names.label(y)
        rows.append([str(i), *map(value, x), f"{f:+z.3f}", *labels])
    return table(rows)
