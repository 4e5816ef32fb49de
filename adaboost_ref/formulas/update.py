"""The weight update: weight moves from the right rows to the wrong ones."""

from collections.abc import Sequence

from adaboost_ref.arithmetic import Real, exp


def next_weights(
    weights: Sequence[Real],
    alpha: Real,
    labels: Sequence[int],
    votes: Sequence[int],
    z: Real,
) -> list[Real]:
    """next w_i = w_i exp(-alpha y_i h(x_i)) / Z

    >>> after = next_weights([0.7, 0.3], 0.424, [+1, -1], [+1, +1], z=0.917)
    >>> [round(w, 2) for w in after]
    [0.5, 0.5]
    """
    right, wrong = exp(-alpha) / z, exp(alpha) / z
    rows = zip(weights, labels, votes, strict=True)
    return [w * (right if h == y else wrong) for w, y, h in rows]
