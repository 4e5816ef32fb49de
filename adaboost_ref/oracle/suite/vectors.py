"""The suite's cases with their exact answers, for use with no Python.

Each round tries every stump, and calls the formulas on exact numbers.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass

from adaboost_ref.arithmetic import convert, infinity, total
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.formulas import next_weights, normalizer, weighted_error
from adaboost_ref.formulas.samme import class_vote, samme_alpha
from adaboost_ref.oracle.precision import SAME_ERROR
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import Extra
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.oracle.suite.cases import suite_cases
from adaboost_ref.stumps import Row, Stump, every_stump

_ROUNDS_LISTED = 10  # exact numbers can double in length each round
_ONE = Exact(1)


@dataclass(frozen=True)
class _Round:
    stumps: Sequence[Stump]  # the chosen one, then those that tie with it
    weights: Sequence[Exact]
    error: Exact
    alpha: Exact
    normalizer: Exact


def vectors(extras: Collection[Extra] = ()) -> Iterator[dict[str, object]]:
    return map(_vector, suite_cases(list(dict.fromkeys(extras))))


def _vector(case: Case) -> dict[str, object]:
    record = case.empty_record()
    head = {"format": "adaboost_ref.vector", "version": 1, "id": case.id}
    vector = head | case.as_json()
    cycles = len(case.y) == 4  # then the numbers stay short, so the run can be finished
    rounds = list(
        _rounds(record, case.n_rounds if cycles else min(case.n_rounds, _ROUNDS_LISTED))
    )
    if not rounds:
        return vector | {"refused": "no split beats chance"}
    vector["rounds"] = [_written(round_, record) for round_ in rounds[:_ROUNDS_LISTED]]
    if case.n_rounds > _ROUNDS_LISTED:
        return vector | ({"last_round": _written(rounds[-1], record)} if cycles else {})
    for prefix, rows in ("", record.X), ("unseen_", case.unseen):
        if rows:
            winners = [_winners(rounds, record, x) for x in rows]
            vector[f"{prefix}predictions"] = [
                record.label_of(each[0]) for each in winners
            ]
            vector[f"{prefix}zero_votes"] = [
                i for i, each in enumerate(winners) if each[1:]
            ]
    return vector


def _rounds(record: Record, n_rounds: int) -> Iterator[_Round]:
    X, y, k = record.X, record.y, len(record.codes)
    present = [x for x, w in zip(X, record.sample_weight, strict=True) if w]
    stumps = list(every_stump(present, record.codes))
    votes = [[h(x) for x in X] for h in stumps]
    given = [convert(weight, _ONE) for weight in record.sample_weight]
    whole = total(given, like=_ONE)
    w = [weight / whole for weight in given]
    for _ in range(n_rounds):
        # Floats pick out the few stumps that are worth an exact sum.
        floats = list(map(float, w))
        rough = [weighted_error(floats, y, h) for h in votes]
        near = [i for i, e in enumerate(rough) if e < min(rough) + SAME_ERROR]
        errors = {i: weighted_error(w, y, votes[i]) for i in near}
        e = min(errors.values())
        best = [i for i in near if errors[i] == e]
        if not k * e < k - 1:
            return
        if e == 0:
            yield _Round([stumps[i] for i in best], w, e, infinity(e), 0 * e)
            return
        a, ones = samme_alpha(e, k), [1] * len(y)
        margins = [
            1 if h == label else -1 for h, label in zip(votes[best[0]], y, strict=True)
        ]
        z = normalizer(w, a, ones, margins)
        yield _Round([stumps[i] for i in best], w, e, a, z)
        w = next_weights(w, a, ones, margins, z)


def _winners(rounds: Sequence[_Round], record: Record, x: Row) -> list[int]:
    votes = [round_.stumps[0](x) for round_ in rounds]
    if rounds[-1].error == 0:
        return votes[-1:]
    sums = {k: class_vote([r.alpha for r in rounds], votes, k) for k in record.codes}
    return [k for k in sums if sums[k] == max(sums.values())]


def _written(round_: _Round, record: Record) -> dict[str, object]:
    chosen, *tied = (
        asdict(h) | {"left": record.label_of(h.left), "right": record.label_of(h.right)}
        for h in round_.stumps
    )
    alpha = float(round_.alpha)
    return {
        "stump": chosen,
        "ties": tied,
        "votes": [record.label_of(round_.stumps[0](x)) for x in record.X],
        "error": float(round_.error),
        "alpha": alpha if math.isfinite(alpha) else str(alpha),
        "normalizer": float(round_.normalizer),
        "weights": [float(w) for w in round_.weights],
        "exact": {
            "error": str(round_.error),
            "alpha": str(round_.alpha),
            "normalizer": str(round_.normalizer),
            "weights": [str(w) for w in round_.weights],
        },
    }
