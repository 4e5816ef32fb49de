"""How well predictions match the truth."""

import math
from collections.abc import Hashable, Sequence
from itertools import compress
from operator import eq


def accuracy(
    labels: Sequence[Hashable],
    predictions: Sequence[Hashable],
    weights: Sequence[float],
) -> float:
    """The share of the weight that is predicted rightly."""
    right = compress(weights, map(eq, labels, predictions))
    return math.fsum(right) / math.fsum(weights)


def r_squared(
    targets: Sequence[float],
    predictions: Sequence[float],
    weights: Sequence[float] | None = None,
) -> float:
    """The share of the targets' variance that the predictions account for."""
    weights = weights or [1.0] * len(targets)
    rows = list(zip(weights, targets, predictions, strict=True))
    origin = targets[0]  # so that equal targets have a spread of exactly zero
    mean = origin + math.fsum(w * (t - origin) for w, t, _ in rows) / sum(weights)
    # Unlike a sum of squares, hypot neither overflows nor underflows.
    missed = math.hypot(*[math.sqrt(w) * (t - p) for w, t, p in rows])
    spread = math.hypot(*[math.sqrt(w) * (t - mean) for w, t, _ in rows])
    return 1 - (missed / spread) * (missed / spread) if spread else float(not missed)
