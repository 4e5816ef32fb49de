"""When two rounded numbers count as equal, so that they decide as exact ones would."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from decimal import ROUND_HALF_EVEN, Context, Decimal, getcontext, localcontext
from fractions import Fraction

from adaboost_ref.arithmetic import Real, total
from adaboost_ref.arithmetic.exact import Exact, over_one_denominator

# Units in the last place allowed for the rounding that earlier rounds left behind.
_INHERITED = 32


def digits(precision: int) -> AbstractContextManager[Context]:
    """Inside this, Decimals have so many digits and range from 1e-9999 to 1e9999."""
    return localcontext(Context(precision, ROUND_HALF_EVEN, Emin=-9999, Emax=9999))


def noise(like: Real, additions: int = 0) -> Real:
    """The relative error allowed in a sum of positive terms."""
    if isinstance(like, Exact):
        return Exact(0)
    if isinstance(like, Decimal):
        return Decimal(_INHERITED + additions).scaleb(1 - getcontext().prec)
    return (_INHERITED + additions) * sys.float_info.epsilon


def vote_noise(alphas: Sequence[Real], learning_rate: Real | int) -> Real:
    """The largest combined vote that may be a rounded zero."""
    relative = noise(alphas[0])
    if not relative:
        return relative
    # An alpha near zero is as uncertain as the error behind it, hence the second term.
    size = total([abs(alpha) for alpha in alphas], like=relative)
    return relative * (size + len(alphas) * learning_rate)


def summable(weights: Sequence[Real]) -> tuple[Sequence[float], float | Fraction]:
    """The weights as numbers that add quickly, and the ratio within which sums tie.

    Floats stay as they are. The others become whole numbers in the same proportion,
    which add with no rounding (to a type checker, an int will do for a float).
    """
    first = weights[0]
    if isinstance(first, Exact):
        return over_one_denominator([w.coefficient for w in weights])[0], 1
    if isinstance(first, Decimal):
        whole, _ = over_one_denominator([Fraction(w) for w in weights])
        return whole, 1 + Fraction(noise(first))
    return weights, 1 + noise(first, additions=len(weights))
