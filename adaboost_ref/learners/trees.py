"""Decision trees, as weak classifiers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.stumps import Row, Stump
from adaboost_ref.variants.real import Output

Hypothesis: TypeAlias = Callable[[Row], object]  # a classifier, or a real-valued h
Leaf = TypeVar("Leaf", bound=Output, covariant=True)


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

    def outputs(self, rows: Matrix) -> list[Leaf]:
        """What a call for each row would give, in a third of the time."""
        left, right, threshold = self.left, self.right, self.threshold
        if not isinstance(left, Branch) and not isinstance(right, Branch):
            values = rows.features[self.feature]
            return [left if x <= threshold else right for x in values]
        found = [next(self.leaves())] * len(rows)
        self._send(range(len(rows)), rows, found)
        return found

    def _send(self, members: Sequence[int], rows: Matrix, found: list[Leaf]) -> None:
        values, threshold = rows.features[self.feature], self.threshold
        low = [i for i in members if values[i] <= threshold]
        high = [i for i in members if values[i] > threshold]
        for side, some in (self.left, low), (self.right, high):
            if not isinstance(side, Branch):
                for i in some:
                    found[i] = side
            elif some:
                side._send(some, rows, found)


def joined(
    feature: int,
    threshold: float,
    left: Branch[Leaf] | Leaf,
    right: Branch[Leaf] | Leaf,
    gain: float,
) -> Branch[Leaf] | Leaf:
    """A branch, unless its two sides are the same."""
    return left if left == right else Branch(feature, threshold, left, right, gain)


def as_tree(root: Branch[Leaf] | Leaf) -> Branch[Leaf]:
    """A bare leaf is a branch with like sides, as a constant stump is."""
    return root if isinstance(root, Branch) else Branch(0, 0.0, root, root, 0.0)


def outputs_of(h: Callable[[Row], Leaf], rows: Matrix) -> list[Leaf]:
    return h.outputs(rows) if isinstance(h, Branch) else [h(row) for row in rows]


def split_shares(h: Hypothesis) -> list[tuple[int, float]]:
    """Each feature that h splits on, with that split's share of all that h gains."""
    if isinstance(h, Stump):
        return [(h.feature, 1.0)] if h.left != h.right else []
    if not isinstance(h, Branch):
        raise AttributeError("only stumps and trees show which features they use")
    splits = [b for b in h.branches() if b.gain and b.left != b.right]
    whole = sum(b.gain for b in splits)
    return [(b.feature, b.gain / whole) for b in splits]
