"""Writes numbers into formulas, which are plain text."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from adaboost_ref.arithmetic.exact import Exact

_LONGEST_PART = 9_999  # of a fraction that is still short enough to read
_FLOAT_DRIFT = 1e-14  # relative, over as many rounds as fractions stay short


def decimal(x: float) -> str:
    return f"{x:z.6g}".replace("inf", "infinity")


def fixed(x: float, places: int = 6) -> str:
    """For a column of a table, in which the decimal points line up."""
    return f"{x:z.{places}f}" if not x or 1e-4 <= abs(x) < 1e6 else f"{x:.2e}"


@lru_cache(maxsize=1024)  # weights repeat, within a round and in the next
def as_fraction(x: float) -> Exact | float:
    """The short fraction that x is, but for the rounding of floats; or else x.

    >>> as_fraction(0.1 + 0.2), as_fraction(0.3333)
    (<Exact 3/10>, 0.3333)
    """
    nearest = Fraction(x).limit_denominator(_LONGEST_PART)
    return Exact(nearest) if math.isclose(x, nearest, rel_tol=_FLOAT_DRIFT) else x


def number(x: Exact | float | tuple[float, ...]) -> str:
    """In exact form if that is short, and otherwise as a decimal."""
    if isinstance(x, tuple):
        return f"({', '.join(map(decimal, x))})"
    if isinstance(x, Exact):
        parts = *x.coefficient.as_integer_ratio(), *x.argument.as_integer_ratio()
        if max(map(abs, parts)) <= _LONGEST_PART:
            return str(x).removeprefix("1 ")
    return decimal(float(x))


def result(x: Exact | float) -> str:
    """Both ways, if they differ: 3/10 = 0.3"""
    return " = ".join(dict.fromkeys([number(x), decimal(float(x))]))


def in_round(formula: str, m: int) -> str:
    return formula.replace("_m", f"_{m}")


def filled(formula: str, values: Mapping[str, str]) -> str:
    """With each value in place of its symbol, and in brackets where it needs them.

    >>> filled("(1 - e_m) / e_m", {"e_m": "3/10"})
    '(1 - 3/10) / (3/10)'
    """
    for symbol, value in values.items():
        if symbol not in formula:
            continue
        value = f"({value})" if value[0] in "+-" else value
        divisor = f"({value})" if "/" in value else value
        alone = rf"(?<!\w){re.escape(symbol)}(?!\w)"
        formula = re.sub(alone, value, re.sub(f"(?<=/ ){alone}", divisor, formula))
    return formula


def lines_of(formula: str, width: int) -> list[str]:
    """A line breaks only outside brackets: before + or =, or after a comma.

    >>> lines_of("a + (b + c) = d", width=0)
    ['a', ' + (b + c)', ' = d']
    """
    terms, lines = list[str](), list[str]()
    for part in filter(None, re.split("(?= [+=] )|(?<=, )", formula)):
        is_inside = terms and terms[-1].count("(") > terms[-1].count(")")
        terms.append(terms.pop() + part if is_inside else part)
    for term in terms:
        fits = lines and len(lines[-1] + term) <= width
        lines.append(lines.pop() + term if fits else term)
    return lines
