"""What faulty searches do, for the table of faults. All are for two classes.

A search may rank the splits wrongly. Then `best_by` says whether it could have picked a
round's classifier. Or it may score one stump and keep a neighbour of it. Then either
alpha is the scored stump's, or, if the error is worked out afresh, the kept one is not
best.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby, product

from adaboost_ref.oracle.best_splits import (
    IMPURITIES,
    Side,
    Split,
    error_with_two_labels,
    misclassified,
)
from adaboost_ref.oracle.declared import Criterion
from adaboost_ref.oracle.judging.choices import is_best
from adaboost_ref.oracle.judging.rulebook import Round, Rules
from adaboost_ref.oracle.precision import SAME_ERROR
from adaboost_ref.oracle.record import Record

_MOST_EQUALS = 100  # among more rows than this, some cut has almost any error

Picks = Callable[[Round, Criterion], bool]
Cost = Callable[[Split, Split, Criterion], float]  # by weight, and by head count
Sides = tuple[Side, Side]  # the rows that get -1, and those that get +1
Neighbours = Callable[[Round], Iterator[Sides]]


def cost(split: Split, criterion: Criterion) -> float:
    if criterion == "error":
        return error_with_two_labels(split)
    return IMPURITIES[criterion](split.left) + IMPURITIES[criterion](split.right)


def best_by(faulty_cost: Cost) -> Picks:
    def picks(r: Round, criterion: Criterion) -> bool:
        pairs = zip(r.choice.splits, r.record.search.head_counts, strict=True)
        costs = [
            (faulty_cost(split, heads, criterion), split) for split, heads in pairs
        ]
        least = min((each for each, _ in costs), default=math.inf)
        best = [
            s for each, s in costs if r.choice.at_most(each, least) and each < math.inf
        ]
        if len(set(r.votes)) > 1:
            return any(_parts_as_the_votes(split, r) for split in best)
        # A constant classifier: no split was better, or both sides got one label.
        (whole,) = r.choice.sides(r.votes).values()
        errors = [least] if criterion == "error" else [cost(s, "error") for s in best]
        return min(whole) <= max(errors, default=math.inf) + SAME_ERROR

    return picks


def _parts_as_the_votes(split: Split, r: Round) -> bool:
    is_left = [x[split.feature] <= split.value for x in r.record.X]
    return len(set(zip(is_left, r.votes, strict=True))) == 2


def blind_to(is_missed: Callable[[Record, Split], bool]) -> Picks:
    """A right search among the splits that are not missed."""

    def picks(r: Round, criterion: Criterion) -> bool:
        return best_by(
            lambda s, _, c: math.inf if is_missed(r.record, s) else cost(s, c)
        )(r, criterion)

    return picks


def is_last_feature(record: Record, split: Split) -> bool:
    return split.feature == len(record.X[0]) - 1


def is_first_gap(record: Record, split: Split) -> bool:
    return split.value == record.search.columns[split.feature].every_cut.values[0]


def is_last_gap(record: Record, split: Split) -> bool:
    return split.value == record.search.columns[split.feature].every_cut.values[-1]


def by_shares(power: int) -> Cost:
    """Each side's impurity counts by its rows to this power, not by its weight."""

    def faulty_cost(split: Split, heads: Split, criterion: Criterion) -> float:
        sides = (split.left, heads.left), (split.right, heads.right)
        impurity = IMPURITIES[criterion]
        return sum(
            impurity(w) / (sum(w) or 1) * math.pow(sum(n), power) for w, n in sides
        )

    return faulty_cost


def labels_by_head_count(r: Round, criterion: Criterion) -> bool:
    """The labels follow the head counts, draws aside, on a split that suits them."""
    if r.rules.has_leaves:
        return False
    rows = list(zip(r.votes, r.record.y, strict=True))
    if any(rows.count((h, h)) < rows.count((h, -h)) for h in set(r.votes)):
        return False
    if criterion != "error":
        sides = r.choice.sides(r.votes)
        return len(sides) == 1 or r.choice.allows_leaves(criterion, sides)
    errors = [
        split.left[n.left[0] > n.left[1]] + split.right[n.right[0] > n.right[1]]
        for split, n in zip(r.choice.splits, r.record.search.head_counts, strict=True)
        if (n.left[0] - n.left[1]) * (n.right[0] - n.right[1]) < 0
    ]
    return r.choice.at_most(r.true_error, min(errors, default=math.inf))


def least_error_of_the_purest(r: Round, criterion: Criterion) -> bool:
    """Each feature offers its purest cut, as when a tree is fitted to each in turn."""
    offered, bound = list[Split](), math.inf
    for _, group in groupby(r.choice.splits, lambda split: split.feature):
        costs = [(cost(split, criterion), split) for split in group]
        least = min(each for each, _ in costs)
        purest = [split for each, split in costs if r.choice.at_most(each, least)]
        errors = (misclassified(s.left) + misclassified(s.right) for s in purest)
        offered, bound = offered + purest, min(bound, max(errors))
    is_offered = len(set(r.votes)) == 1 or any(
        _parts_as_the_votes(split, r) for split in offered
    )
    return criterion != "error" and is_offered and r.choice.at_most(r.true_error, bound)


def never_twice(r: Round, criterion: Criterion) -> bool:
    """The best of the stumps that no earlier round has used."""
    X, earlier = r.record.X, r.record.rounds[: r.number - 1]
    used = {tuple(r.rules.votes(each, X)) for each in earlier}
    better = (
        h for h, e in r.choice.allowed(criterion) if e < r.true_error - SAME_ERROR
    )
    return all(tuple(map(h, X)) in used for h in better)


def beside_the_threshold(record: Record, votes: Sequence[int]) -> Iterator[list[int]]:
    """The rows that share the last value below a threshold, then the first above."""
    for column in record.search.columns:
        if column.separates(votes):
            sides = [list(rows) for _, rows in groupby(column.order, votes.__getitem__)]
            for edge in sides[0][-1], sides[-1][0]:
                yield [i for i in column.order if column.x[i] == column.x[edge]]


def _moved(r: Round, whole: bool, part: bool) -> Iterator[Sides]:
    """The kept stump, with all or some of the rows of one value on its other side."""
    if not r.record.is_two_class_vote:
        return
    kept = {-1: (0.0, 0.0), +1: (0.0, 0.0)} | r.choice.sides(r.votes)
    for rows in beside_the_threshold(r.record, r.votes):
        vote, y = r.votes[rows[0]], r.record.y
        # A sort may leave equal values in any order, so any of them may come first.
        minus, plus = (
            [0.0, *accumulate(r.seen[i] for i in rows if y[i] == k)] for k in (-1, +1)
        )
        parts = list(product(minus, plus))[1:-1] if len(rows) <= _MOST_EQUALS else []
        for m, p in parts * part + [(minus[-1], plus[-1])] * whole:
            less = max(kept[vote][0] - m, 0), max(kept[vote][1] - p, 0)
            more = kept[-vote][0] + m, kept[-vote][1] + p
            yield (more, less) if vote > 0 else (less, more)


def whole_value(r: Round) -> Iterator[Sides]:
    return _moved(r, whole=True, part=False)


def part_of_a_value(r: Round) -> Iterator[Sides]:
    return _moved(r, whole=False, part=True)


def any_of_a_value(r: Round) -> Iterator[Sides]:
    return _moved(r, whole=True, part=True)


def scoring(neighbours: Neighbours) -> Rules:
    """Rules whose alpha may be that of a better neighbour of the kept stump."""

    def errors(r: Round) -> list[float]:
        every = (minus[1] + plus[0] for minus, plus in neighbours(r))
        return [r.true_error, *(e for e in every if e < r.true_error)]

    return Rules(errors=errors)


def beside_a_best(neighbours: Neighbours) -> Picks:
    def picks(r: Round, criterion: Criterion) -> bool:
        if not r.record.is_two_class_vote:
            return False
        choice = r.choice
        least = choice.least(criterion)
        if criterion == "error":
            least = choice.least_error_with_two_labels
        if criterion != "error" and len(set(r.votes)) == 1:
            return True  # both sides got one label, which hides where the cut was
        scored = (Split(0, 0, *sides) for sides in neighbours(r))
        return is_best(r, [criterion]) or any(
            choice.at_most(cost(s, criterion), least) for s in scored
        )

    return picks


def least_errors(r: Round) -> list[float]:
    return [r.true_error, r.choice.least("error"), r.choice.least_error_with_two_labels]


def last_errors(r: Round) -> list[float]:
    """A best stump is kept. The last one tried is the last cut, or is beyond it."""
    choice = r.choice
    if r.true_error > choice.least_error_with_two_labels + SAME_ERROR:
        return [r.true_error]
    beyond = r.weight_of(y < 0 for y in r.record.y)
    last = [split.left[0] + split.right[1] for split in choice.splits[-1:]]
    return [r.true_error, *(e for each in (beyond, *last) for e in (each, 1 - each))]
