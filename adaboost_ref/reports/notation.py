"""Writes numbers into formulas, which are plain text."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from adaboost_ref.arithmetic.exact import Exact

Shown = TypeVar("Shown", float, Exact)  # a decimal of many digits is shown as a float

_LEAST_LONG = 10_000  # as a numerator or a denominator
_MOST_TERMS = 12


def decimal(x: float) -> str:
    return f"{x:z.6g}".replace("inf", "infinity")


def is_short(x: Exact) -> bool:
    parts = (x.coefficient, x.argument)
    return all(max(abs(p.numerator), p.denominator) < _LEAST_LONG for p in parts)


def number(x: Exact | float | tuple[float, ...]) -> str:
    """In exact form while that is short, and as a decimal after that."""
    if isinstance(x, tuple):
        return f"({', '.join(map(decimal, x))})"
    if isinstance(x, Exact) and is_short(x) and not math.isinf(x):
        return str(x).removeprefix("1 ")
    return decimal(float(x))


def result(x: Exact | float) -> str:
    """Both ways, if they differ: 3/10 = 0.3"""
    return " = ".join(dict.fromkeys([number(x), decimal(float(x))]))


def numerals(values: Sequence[Exact | float]) -> list[str]:
    """For a table: all as fractions, or else all as short decimals."""
    if all(isinstance(x, Exact) and is_short(x) for x in values):
        return [number(x) for x in values]
    return [decimal(float(f"{x:.4g}")) for x in values]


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


def series(term: Callable[[int], str], n: int, between: str) -> str:
    """Terms 0 to n - 1 or, of many, only the first three and the last."""
    if n <= _MOST_TERMS:
        return between.join(map(term, range(n)))
    return between.join([*map(term, range(3)), "...", term(n - 1)])


def terms_of(formula: str) -> list[str]:
    """The parts between which a line may break.

    >>> terms_of("a + (b + c) = d")
    ['a', ' + (b + c)', ' = d']
    """
    terms: list[str] = []
    for part in filter(None, re.split("(?= [+=] )|(?<=, )", formula)):
        is_inside = terms and terms[-1].count("(") > terms[-1].count(")")
        terms.append(terms.pop() + part if is_inside else part)
    return terms
