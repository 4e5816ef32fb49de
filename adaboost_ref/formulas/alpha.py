"""The classifier's weight: its say in the final vote."""

from adaboost_ref.arithmetic import Real, ln


def alpha(e: Real) -> Real:
    """alpha = 1/2 ln((1 - e) / e), for 0 < e < 1

    >>> round(alpha(0.3), 3)
    0.424
    """
    return ln((1 - e) / e) / 2
