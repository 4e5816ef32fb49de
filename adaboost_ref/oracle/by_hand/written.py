"""Reads a number as people write it: 0.21, 21 %, 3/14 or 1/2 ln(11/3)."""

import math
import operator
import re
import reprlib
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from itertools import product
from typing import NamedTuple

_LONGEST = 200  # characters, which also bounds the depth of the brackets
_NOISE = 1e-11  # of floats
_ROUNDED_UP = 0.55  # of a unit, since 0.2145 may go by way of 0.215 to 0.22
_WHOLE_NUMBERS_UNIT = 0.01  # a spreadsheet shows 1.00 as 1

_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?%?"
_TOKEN = re.compile(rf"{_DECIMAL}|log(?:10|2)(?= ?\()|ln|log|sqrt|exp|frac|\S")
# Each pattern, and what it is replaced by, in this order.
_SPELLINGS = {
    r"\\(?:left|right|[,;! ])|[$`]|^\*+|\*+$": " ",
    r"\\cdot|\\times|[\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}]": "*",
    r".*(?:[=~\N{ALMOST EQUAL TO}]|\\approx)": "",  # the working before the result
    r"[\N{MINUS SIGN}\N{EN DASH}]": "-",
    r"[\N{DIVISION SIGN}\N{FRACTION SLASH}]": "/",
    r"\N{SQUARE ROOT}": "sqrt",
    r"\N{INFINITY}|\\infty|infinity": "inf",
    r"\{,\}": ",",
    r"frac\s*(\d)(\d)": r"frac(\1)(\2)",
    r"\\[dt]?(?=frac)|\\|_": "",
    r"[{\[]": "(",
    r"[}\]]": ")",
    r"\s+%": "%",
    r"(?<=\d)(?:\.\.\.|\N{HORIZONTAL ELLIPSIS})": "",
    r"(?<=[\d)])\s*x": "*",
    r"\*\*": "^",
    r"\be\s*\^": "exp",
    r"(ln|log)\s*([\d.,]+\s*/\s*[\d.,]+)": r"\1(\2)",
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "-": operator.neg,
    "+": operator.pos,
}
# The signs that bind least come first.
_OPERATORS: list[dict[str, Callable[[float, float], float]]] = [
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
    {"^": math.pow},
]


class Span(NamedTuple):
    """A value, and the least and greatest that may have been rounded or cut to it."""

    value: float
    low: float
    high: float


class Written(NamedTuple):
    text: str
    span: Span
    decimal: Decimal | None  # None for a fraction or a formula

    @property
    def is_rounded(self) -> bool:
        return self.span.low < self.span.high

    def may_be(self, least: float, most: float) -> bool:
        """Whether it may stand for some number from `least` to `most`."""
        return least <= self.span.high + _NOISE and most >= self.span.low - _NOISE


def read_number(text: str) -> Written:
    """
    >>> read_number("1/2 ln(11/3)").may_be(0.64964, 0.64965)
    True
    >>> [read_number("21 %").may_be(x, x) for x in (0.204, 0.205, 0.219, 0.22)]
    [False, True, True, False]
    """
    if len(text) > _LONGEST:
        raise ValueError(f"a number may have at most {_LONGEST} characters")
    if re.fullmatch(r"(ln|log)\s*[\d.,]+\s*/\s*2", text.lower()):
        raise ValueError(f"{text!r} needs brackets, to show what is inside the log")
    plain = re.sub(
        "[¼-¾⅐-⅞]", lambda m: f"({unicodedata.normalize('NFKC', m[0])})", text
    )
    for pattern, meaning in _SPELLINGS.items():
        plain = re.sub(pattern, meaning, plain.lower().strip())
    if plain.removeprefix("+") == "inf":
        return Written(text, Span(math.inf, math.inf, math.inf), None)
    if re.fullmatch(f"[-+]?{_DECIMAL}", plain):
        return Written(text, _span(_decimal(plain)), _decimal(plain))
    tokens = ["", *reversed(_TOKEN.findall(plain))]
    try:
        span = _formula(tokens)
        if tokens == [""]:
            return Written(text, span, None)
    except (ArithmeticError, IndexError, KeyError, ValueError):
        pass
    raise ValueError(
        f"{reprlib.repr(text)} is not a number such as 0.21, 3/14 or 1/2 ln(11/3)"
    )


def _decimal(text: str) -> Decimal:
    number = Decimal(text.replace(",", ".").removesuffix("%"))
    return number.scaleb(-2) if text.endswith("%") else number


def _span(number: Decimal) -> Span:
    """0.21 is anything from 0.205, rounded, to just short of 0.22, cut."""
    value, places = float(number), -int(number.as_tuple().exponent)
    unit = 10.0**-places if places > 0 else _WHOLE_NUMBERS_UNIT
    below, above = unit * _ROUNDED_UP, max(unit - 10 * _NOISE, unit / 2)
    if number.is_signed():
        below, above = above, below
    return Span(value, value - below, value + above)


def _formula(tokens: list[str], level: int = 0) -> Span:
    """Takes its tokens off the end of the list, as `_operand` does."""
    if level == len(_OPERATORS):
        return _operand(tokens)
    span, signs = _formula(tokens, level + 1), _OPERATORS[level]
    while tokens[-1] in signs or ("*" in signs and re.match("[a-z(]", tokens[-1])):
        sign = tokens.pop() if tokens[-1] in signs else "*"  # as in 1/2 ln 3
        span = _apply(signs[sign], span, _formula(tokens, level + 1))
    return span


def _operand(tokens: list[str]) -> Span:
    token = tokens.pop()
    if token == "(":
        span = _formula(tokens)
        if tokens.pop() != ")":
            raise ValueError("a bracket is not closed")
        return span
    if token == "frac":
        return _apply(operator.truediv, _operand(tokens), _operand(tokens))
    if not re.fullmatch(_DECIMAL, token):
        return _apply(_FUNCTIONS[token], _operand(tokens))
    number = _decimal(token)
    if number == number.to_integral() or len(number.normalize().as_tuple().digits) == 1:
        return Span(*[float(number)] * 3)  # the 0.5 of 0.5 ln(3.67) was not rounded
    return _span(number)


def _apply(function: Callable[..., float], *spans: Span) -> Span:
    values = [function(*numbers) for numbers in product(*spans)]
    return Span(values[0], min(values), max(values))
