"""How near is near enough. These are the tolerances of every recorded number."""

import math
from array import array
from collections.abc import Sequence
from decimal import Decimal

TOLERANCE = 1e-6  # in alpha, e and Z, unless another is declared
EPSILON = 2**-23  # float32's: the most that may be added to e, to keep alpha finite
FLOAT32_UNIT = 2**-24
DOUBLE_NOISE = 1e-12  # what a run's sums of doubles may lose, as a share of their size
FLOAT32_NOISE = 1e-6  # the same, for a search or a vote that works in float32
SAME_ERROR = 1e-9  # errors this near are one error, summed in two ways
WEIGHT_SHARE = 1 / 20  # however loose the tolerance, a weight must be this near
NEAR_ONE = 1 - 1e-6  # above this error, 1 - e has lost too many digits
LEAST_DOUBLE = 1e-280  # below these, a weight is about to underflow
LEAST_FLOAT32 = 1e-30
GREATEST_DOUBLE = 1e300  # alphas beyond this cannot be added up

_FLOAT32_DIGITS = 7  # every number of so many digits is some float32's
_TOO_FEW_TO_TELL = range(6, 11)  # digits that could be a float32's or a double's


def digits(number: float) -> int:
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


def last_place(numbers: Sequence[float]) -> float:
    """The place value of the last digit to which the numbers seem to be rounded.

    >>> last_place([0.4236, 0.65, 0.7514])
    0.0001
    """
    if not numbers:
        return 0.0
    first_place = max(Decimal(repr(number)).adjusted() for number in numbers)
    return float(f"1e{first_place - max(map(digits, numbers)) + 1}")


def _is_a_float32(number: float) -> bool:
    """Whether it is one, printed to as many digits as it has."""
    return float(f"{array('f', [number])[0]:.{digits(number)}g}") == number


def are_float32(alphas: Sequence[float]) -> bool:
    n_long = sum(digits(alpha) > _FLOAT32_DIGITS for alpha in alphas)
    return n_long > 2 and all(map(_is_a_float32, alphas))


def could_be_float32(alphas: Sequence[float]) -> bool:
    """The logarithm may be a double's, of a ratio or an error that is a float32."""

    def are_narrow(numbers: Sequence[float]) -> bool:
        pairs = zip(numbers, array("f", numbers), strict=True)
        return all(math.isclose(x, x32, rel_tol=SAME_ERROR) for x, x32 in pairs)

    most = max(map(digits, alphas), default=0)
    if most < _TOO_FEW_TO_TELL.stop:
        return most in _TOO_FEW_TO_TELL
    moderate = [alpha for alpha in alphas if abs(alpha) < 5]
    ratios = [[math.exp(k * alpha) for alpha in moderate] for k in (1, 2)]
    errors = [[1 / (1 + ratio) for ratio in each] for each in ratios]
    return all(map(_is_a_float32, alphas)) or (
        bool(moderate) and any(map(are_narrow, ratios + errors))
    )
