"""Numbers with no rounding: c sqrt(r) and c ln(r), where c and r are rational.

These two forms hold a whole run. Weights and errors are rational, so alpha is
1/2 ln(r), exp(alpha) and Z are multiples of sqrt(r), and the next weights are
rational again. A sum of logarithms is the logarithm of a product, so the sign of
a vote is a comparison of two whole numbers.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import total_ordering
from typing import Literal, TypeAlias

from adaboost_ref.limits import MAX_EXACT_DIGITS

Form: TypeAlias = Literal["sqrt", "ln", "inf"]
Operand: TypeAlias = "Exact | Fraction | int"

_TOO_LONG = 10**MAX_EXACT_DIGITS
_RATIONAL = r"[0-9]{1,4000}(?:/[1-9][0-9]{0,3999})?"


class InexactError(ValueError):
    """A result is too long to keep, or is of neither exact form."""


@total_ordering
class Exact:
    """An exact number. A plain fraction c is held as c sqrt(1).

    >>> print(Exact("7/3").ln() / 2, (Exact("7/3").ln() / 2).exp(), sep=", ")
    1/2 ln(7/3), 1/3 sqrt(21)
    """

    __slots__ = ("argument", "coefficient", "form")

    def __init__(
        self,
        coefficient: Fraction | int | str,
        form: Form = "sqrt",
        argument: Fraction | int = 1,
    ) -> None:
        if not isinstance(coefficient, Fraction):
            coefficient = Fraction(coefficient)
        if not coefficient or (form == "ln" and argument == 1):
            coefficient, form, argument = Fraction(0), "sqrt", 1
        if max(abs(coefficient.numerator), coefficient.denominator) >= _TOO_LONG:
            raise InexactError(f"an exact number passed {MAX_EXACT_DIGITS:,} digits")
        self.coefficient: Fraction = coefficient
        self.form: Form = form
        self.argument: Fraction | int = argument

    @staticmethod
    def parse(text: str) -> "Exact":
        """The inverse of str()."""
        if text in ("inf", "-inf"):
            return Exact(1 if text == "inf" else -1, "inf")
        match = re.fullmatch(rf"(-?{_RATIONAL})(?: (sqrt|ln)\(({_RATIONAL})\))?", text)
        if match is None:
            raise ValueError("not an exact number such as 3/10 or 1/2 ln(7/3)")
        argument = Exact(match[3] or 1) if match[2] == "ln" else None
        root = _sqrt(Fraction(match[3] or 1)) if argument is None else argument.ln()
        return root * Fraction(match[1])

    @property
    def is_rational(self) -> bool:
        return self.form == "sqrt" and self.argument == 1

    def ln(self) -> "Exact":
        if not self.is_rational or self.coefficient <= 0:
            raise InexactError("only a positive fraction has an exact logarithm")
        return Exact(1, "ln", self.coefficient)

    def exp(self) -> "Exact":
        """exp(c ln r) = sqrt(r ** 2c), so 2c must be whole."""
        if not self:
            return Exact(1)
        if self.form != "ln" or (2 * self.coefficient).denominator != 1:
            raise InexactError("exp(alpha) is exact only for a whole learning rate")
        return _sqrt(_power(self.argument, int(2 * self.coefficient)))

    @staticmethod
    def total(terms: Sequence["Exact"]) -> "Exact":
        roots = {term.argument if term.form == "sqrt" else None for term in terms}
        if len(roots) != 1 or None in roots:
            return sum(terms, Exact(0))
        # Multiples of one root: reduce the fraction once, not after every addition.
        tops, bottom = over_one_denominator([term.coefficient for term in terms])
        return Exact(Fraction(sum(tops), bottom), "sqrt", terms[0].argument)

    def __add__(self, other: Operand) -> "Exact":
        other = _lift(other)
        if not self or not other:
            return self or other
        a, r = self.coefficient, self.argument
        b, s = other.coefficient, other.argument
        if self.form == other.form == "ln":
            (j, k), bottom = over_one_denominator([a, b])
            unit = math.gcd(j, k)
            product = _power(r, j // unit) * _power(s, k // unit)
            return Exact(Fraction(unit, bottom), "ln", product)
        if self.form == other.form == "sqrt":
            ratio = Exact(1) if r == s else _sqrt(Fraction(s) / r)
            if ratio.is_rational:
                return Exact(a + b * ratio.coefficient, "sqrt", r)
        if "inf" in (self.form, other.form) and (self.form != other.form or a * b > 0):
            return self if self.form == "inf" else other
        raise InexactError("a sum of unlike roots or logarithms has no exact form")

    def __mul__(self, other: Operand) -> "Exact":
        other = _lift(other)
        coefficient = self.coefficient * other.coefficient
        if other.is_rational:
            return Exact(coefficient, self.form, self.argument)
        if self.is_rational:
            return Exact(coefficient, other.form, other.argument)
        if self.form == other.form == "sqrt":
            return _sqrt(self.argument * other.argument) * coefficient
        raise InexactError("a product with a logarithm has no exact form")

    def __truediv__(self, other: Operand) -> "Exact":
        other = _lift(other)
        if other.form != "sqrt":
            raise InexactError("a division by a logarithm has no exact form")
        if self.form == "sqrt" and self.argument == other.argument:
            return Exact(self.coefficient / other.coefficient)
        inverse = 1 / (other.coefficient * other.argument)
        return self * Exact(inverse, "sqrt", other.argument)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Exact":
        return Exact(-self.coefficient, self.form, self.argument)

    def __abs__(self) -> "Exact":
        return -self if self < 0 else self

    def __sub__(self, other: Operand) -> "Exact":
        return self + -other

    def __rsub__(self, other: Operand) -> "Exact":
        return -self + other

    def __bool__(self) -> bool:
        return bool(self.coefficient)

    def _compare(self, other: "Exact") -> Fraction | int:
        """A rational with the sign of self - other."""
        if self.form == other.form == "sqrt":
            return self._signed_square() - other._signed_square()
        if self.form == other.form == "inf":
            return (self.coefficient > 0) - (other.coefficient > 0)
        gap = self - other
        return -gap.coefficient if gap.argument < 1 else gap.coefficient

    def _signed_square(self) -> Fraction:
        return self.coefficient * abs(self.coefficient) * self.argument

    def __lt__(self, other: Operand) -> bool:
        return self._compare(_lift(other)) < 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Exact):
            return self.form == other.form and self._compare(other) == 0
        if self.form == "inf":
            return float(self) == other
        return self.is_rational and self.coefficient == other

    def __hash__(self) -> int:
        # Equal roots and logarithms can be written differently, as 2 ln 2 and ln 4.
        if self.is_rational:
            return hash(self.coefficient)
        return hash(float(self) if self.form == "inf" else self.form)

    def __float__(self) -> float:
        c, r = self.coefficient, self.argument
        if self.form == "inf":
            return math.copysign(math.inf, c)
        if self.form == "sqrt":
            return float(c * Fraction(math.isqrt(int(r) << 160), 1 << 80))
        if 0.5 < r < 2:
            return float(c) * math.log1p(r - 1)
        halvings = r.numerator.bit_length() - r.denominator.bit_length()
        near_one = r / Fraction(2) ** halvings  # r itself may be too large for a float
        return float(c) * (math.log(near_one) + halvings * math.log(2))

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __str__(self) -> str:
        if self.form == "inf":
            return str(float(self))
        tail = "" if self.is_rational else f" {self.form}({self.argument})"
        return f"{self.coefficient}{tail}"

    def __repr__(self) -> str:
        return f"<Exact {self}>"


def over_one_denominator(fractions: Sequence[Fraction]) -> tuple[list[int], int]:
    """The numerators, and the least denominator that they share."""
    bottom = math.lcm(*{fraction.denominator for fraction in fractions})
    return [f.numerator * (bottom // f.denominator) for f in fractions], bottom


def _lift(number: Operand) -> Exact:
    if isinstance(number, Exact):
        return number
    if isinstance(number, (int, Fraction)):
        return Exact(number)
    raise TypeError(f"an Exact does not mix with a {type(number).__name__}")


def _power(base: Fraction | int, exponent: int) -> Fraction:
    bits = max(base.numerator, base.denominator).bit_length()
    if abs(exponent) > 1 and bits * abs(exponent) > 2 * _TOO_LONG.bit_length():
        raise InexactError(f"an exact number passed {MAX_EXACT_DIGITS:,} digits")
    return Fraction(base) ** exponent


def _sqrt(square: Fraction | int) -> Exact:
    """sqrt(p/q) as sqrt(pq) / q, so that exp(alpha) and exp(-alpha) share a root."""
    outside, inside = 1, square.numerator * square.denominator
    for k in (math.isqrt(inside), 2, 3, 5, 7):
        while k > 1 and inside % (k * k) == 0:
            outside, inside = outside * k, inside // (k * k)
    return Exact(Fraction(outside if inside else 0, square.denominator), "sqrt", inside)
