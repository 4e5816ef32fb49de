"""Exact numbers."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import Exact, InexactError

fractions = st.fractions(-50, 50, max_denominator=12)
positives = st.fractions(Fraction(1, 30), 30, max_denominator=30)
INFINITY = Exact.parse("inf")


def ln(r):
    return Exact(r).ln()


def sqrt(r):
    return (ln(r) / 2).exp()


@given(fractions, fractions.filter(bool))
def test_fractions_behave_as_fractions(a, b):
    x, y = Exact(a), Exact(b)
    assert (x + y, x - y, x * y, x / y, 1 - x) == (a + b, a - b, a * b, a / b, 1 - a)
    assert (x < y, x >= y, abs(x), hash(x)) == (a < b, a >= b, abs(a), hash(a))


@given(fractions, positives, positives)
def test_roots(c, r, s):
    assert sqrt(r) * sqrt(r) == r
    assert sqrt(r) * sqrt(s) == sqrt(r * s)
    assert sqrt(r) / sqrt(s) == sqrt(r / s)
    assert c * sqrt(r) + sqrt(121 * r) == (c + 11) * sqrt(r)
    assert (sqrt(r) < sqrt(s)) == (r < s)
    assert float(c * sqrt(r)) == pytest.approx(c * math.sqrt(r))
    assert Exact.parse(str(c * sqrt(r))) == c * sqrt(r)


@given(fractions, positives, positives)
def test_logarithms(c, r, s):
    assert ln(r) + ln(s) == ln(r * s)
    assert hash(2 * ln(r)) == hash(ln(r * r))
    assert (ln(r) - ln(s) > 0) == (r > s)
    assert float(c * ln(r)) == pytest.approx(c * math.log(r))
    assert Exact.parse(str(c * ln(r))) == c * ln(r)


def test_a_sign_that_floats_cannot_see():
    assert ln(10**40 + 1) - ln(10**40) > 0
    assert float(ln(10**400)) == pytest.approx(400 * math.log(10))


def test_infinity():
    assert -INFINITY < ln(2) < INFINITY == INFINITY + 1 == 1 + INFINITY == math.inf
    assert (str(-INFINITY), hash(INFINITY)) == ("-inf", hash(math.inf))
    assert -INFINITY < INFINITY + INFINITY


def test_how_it_is_shown():
    x = ln(2) / 2
    assert (f"{x}", f"{x:.2f}", repr(x)) == ("1/2 ln(2)", "0.35", "<Exact 1/2 ln(2)>")


@pytest.mark.parametrize(
    "inexact",
    [
        lambda: sqrt(2) + sqrt(3),
        lambda: ln(2) + 1,
        lambda: ln(2) * ln(3),
        lambda: Exact(1) / ln(2),
        lambda: ln(0),
        lambda: sqrt(2).ln(),
        lambda: Exact(1).exp(),
        lambda: (ln(2) / 3).exp(),
        lambda: (10**9 * ln(3)).exp(),
        lambda: Exact(10**1999) * 10,
        lambda: INFINITY - INFINITY,
    ],
)
def test_what_cannot_be_exact_is_refused(inexact):
    with pytest.raises(InexactError):
        inexact()


def test_floats_do_not_mix_in():
    with pytest.raises(TypeError, match="float"):
        Exact(1) + 0.5


@pytest.mark.parametrize("text", ["", "1/0", "1e999999999", "ln(2)", "9" * 5000])
def test_text_that_is_no_exact_number(text):
    with pytest.raises(ValueError, match="not an exact number"):
        Exact.parse(text)
