"""Weak classifiers beyond the stump: how they grow, and apply to many rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar, cast

from adaboost_ref.boosting import Classifier
from adaboost_ref.learners.matrix import Matrix, Values
from adaboost_ref.stumps import Row, Stump

Output: TypeAlias = float | tuple[float, ...]  # a vote, a number, or one for each class
Hypothesis: TypeAlias = Callable[[Row], Output]  # a classifier, or a real-valued h
Leaf = TypeVar("Leaf", bound=Output, covariant=True)
Node = TypeVar("Node")  # some rows, in the form that a search keeps them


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


def relabelled(h: Classifier, outputs: Mapping[int, Leaf]) -> Callable[[Row], Leaf]:
    if isinstance(h, Stump):
        return Branch(h.feature, h.threshold, outputs[h.left], outputs[h.right])
    return Relabelled(h, outputs)


class Fork(NamedTuple, Generic[Node]):
    """A branch whose sides are still to be grown."""

    feature: int
    threshold: float
    left: Node
    right: Node
    gain: float


def grown(
    node: Node,
    levels: int,
    fork: Callable[[Node, int], Fork[Node] | None],
    output: Callable[[Node], Leaf],
) -> Branch[Leaf] | Leaf:
    """A tree, from the root down. A branch whose sides turn out alike is one leaf."""
    if not levels or not (found := fork(node, levels)):
        return output(node)
    left = grown(found.left, levels - 1, fork, output)
    right = grown(found.right, levels - 1, fork, output)
    if left == right:
        return left
    return Branch(found.feature, found.threshold, left, right, found.gain)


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
