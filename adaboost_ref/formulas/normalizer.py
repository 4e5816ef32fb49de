"""The normalizer: what the reweighted rows add up to."""

from collections.abc import Sequence

from adaboost_ref.arithmetic import Real, exp, total


def normalizer(
    weights: Sequence[Real], alpha: Real, labels: Sequence[int], votes: Sequence[int]
) -> Real:
    """Z = sum of w_i exp(-alpha y_i h(x_i))

    y_i h(x_i) is +1 on a right row and -1 on a wrong one, so exp takes two values.

    >>> round(normalizer([0.7, 0.3], 0.424, labels=[+1, -1], votes=[+1, +1]), 3)
    0.917
    """
    right, wrong = exp(-alpha), exp(alpha)
    rows = zip(weights, labels, votes, strict=True)
    return total([w * (right if h == y else wrong) for w, y, h in rows], like=alpha)
