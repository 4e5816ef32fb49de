"""Weak classifiers beyond the stump, and how to apply any of them to many rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar, cast

from adaboost_ref.boosting import Classifier
from adaboost_ref.learners.matrix import Matrix, Values
from adaboost_ref.stumps import Row, Stump

Output: TypeAlias = float | tuple[float, ...]  # a vote, a number, or one for each class
Hypothesis: TypeAlias = Callable[[Row], Output]  # a classifier, or a real-valued h
Leaf = TypeVar("Leaf", bound=Output, covariant=True)
NewLeaf = TypeVar("NewLeaf", bound=Output)


@dataclass(frozen=True)
class Branch(Generic[Leaf]):
    """A stump whose sides may branch again. `gain` is the impurity it removes."""

    feature: int
    threshold: float
    left: "Branch[Leaf] | Leaf"
    right: "Branch[Leaf] | Leaf"
    gain: float = 1.0

    def __call__(self, x: Row) -> Leaf:
        side = self.left if float(x[self.feature]) <= self.threshold else self.right
        return side(x) if isinstance(side, Branch) else side

    def branches(self) -> Iterator["Branch[Leaf]"]:
        yield self
        for side in self.left, self.right:
            if isinstance(side, Branch):
                yield from side.branches()

    def leaves(self) -> Iterator[Leaf]:
        for side in self.left, self.right:
            yield from side.leaves() if isinstance(side, Branch) else [side]


@dataclass(frozen=True)
class Relabelled(Generic[Leaf]):
    """A classifier of the user's own, with an output in place of each of its votes."""

    classifier: Classifier
    outputs: Mapping[int, Leaf]

    def __call__(self, x: Row) -> Leaf:
        return self.outputs[self.classifier(x)]

    def leaves(self) -> Iterator[Leaf]:
        return iter(self.outputs.values())


def with_leaves(
    node: Branch[Leaf] | Leaf, value: Callable[[Leaf], NewLeaf]
) -> Branch[NewLeaf] | NewLeaf:
    """The tree with each leaf replaced. A branch whose sides are then alike goes."""
    if not isinstance(node, Branch):
        return value(node)
    left, right = with_leaves(node.left, value), with_leaves(node.right, value)
    if left == right:
        return left
    return Branch(node.feature, node.threshold, left, right, node.gain)


def as_tree(root: Branch[Leaf] | Leaf) -> Branch[Leaf]:
    """A bare leaf is a branch with like sides, as a constant stump is."""
    return root if isinstance(root, Branch) else Branch(0, 0.0, root, root, 0.0)


def stump_sides(h: Callable[[Row], Leaf]) -> tuple[int, float, Leaf, Leaf] | None:
    """The feature, the threshold and the two outputs, if h asks just one question."""
    if isinstance(h, (Stump, Branch)):
        left, right = h.left, h.right
        if not isinstance(left, Branch) and not isinstance(right, Branch):
            # The cast: h gives a Leaf, so if h is a Stump, then Leaf is int.
            return h.feature, h.threshold, *cast("tuple[Leaf, Leaf]", (left, right))
    return None


def outputs_of(h: Callable[[Row], Leaf], rows: Matrix) -> list[Leaf]:
    """What a call for each row would give, in a third of the time."""
    if stump := stump_sides(h):
        feature, threshold, left, right = stump
        return [left if x <= threshold else right for x in rows.features[feature]]
    if not isinstance(h, Branch):
        return [h(row) for row in rows]
    found = [next(h.leaves())] * len(rows)
    _send(h, range(len(rows)), rows, found)
    return found


def _send(
    node: Branch[Leaf] | Leaf, members: Sequence[int], rows: Matrix, found: list[Leaf]
) -> None:
    if not isinstance(node, Branch):
        for i in members:
            found[i] = node
    elif members:
        low, high = parted(members, rows.features[node.feature], node.threshold)
        _send(node.left, low, rows, found)
        _send(node.right, high, rows, found)


def parted(
    rows: Sequence[int], values: Values, threshold: float
) -> tuple[list[int], list[int]]:
    """The rows on the left of the threshold, and those on its right."""
    low, high = [], []
    for i in rows:
        if values[i] <= threshold:
            low.append(i)
        else:
            high.append(i)
    return low, high


def split_shares(h: Hypothesis) -> list[tuple[int, float]]:
    """Each feature that h splits on, with that split's share of all that h gains."""
    if isinstance(h, Stump):
        return [(h.feature, 1.0)] if h.left != h.right else []
    if not isinstance(h, Branch):
        raise AttributeError("only stumps and trees show which features they use")
    splits = [b for b in h.branches() if b.gain and b.left != b.right]
    whole = sum(b.gain for b in splits)
    return [(b.feature, b.gain / whole) for b in splits]
