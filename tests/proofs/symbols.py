"""Numbers that stand for every real, or for every double, in the shipped formulas.

z3 knows nothing of exp and ln. These four facts are assumed, and no others:

    1. exp(x) > 0
    2. exp(x + y) = exp(x) exp(y)
    3. exp(ln r) = r, for r > 0
    4. exp(x) >= 1 + x, only where a proof calls `tangent`
"""

import operator
from fractions import Fraction
from functools import cache

import z3

from adaboost_ref import Exact

U = Fraction(1, 2**53)  # the most by which rounding to a double changes a number


def _arithmetic(operation):
    def forwards(self, other):
        return self.result(operation, self, self.lift(other))

    def backwards(self, other):
        return self.result(operation, self.lift(other), self)

    return forwards, backwards


def _comparison(relation):
    def compare(self, other):
        return self.proof.branch(relation(self.term, self.lift(other).term))

    return compare


class Symbol(Exact):
    """Any real number.

    It is an Exact so that ln, exp and total reach it. It has none of an Exact's
    fields, so an operation that is not written here raises, and cannot pass unseen.
    """

    def __init__(self, proof, term):
        self.proof, self.term = proof, term

    def __repr__(self):
        return self.term.sexpr()

    def lift(self, number):
        if isinstance(number, Symbol):
            return number
        if isinstance(number, Exact):
            number = str(number)
        return type(self)(self.proof, z3.RealVal(Fraction(number)))

    def result(self, operation, x, y):
        if operation is not operator.truediv:
            return Symbol(self.proof, operation(x.term, y.term))
        if y:
            return Symbol(self.proof, x.term * (1 / y.term))  # which multiplies out
        raise ZeroDivisionError("division by zero")

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __bool__(self):
        return self != 0

    def __neg__(self):
        return type(self)(self.proof, -self.term)

    def total(self, terms):
        return sum(terms, self.lift(0))

    def exp(self):
        """By facts 1 and 2, exp(a - b/2) is s s / t, for some positive s and t."""
        above, below = [z3.RealVal(1)], [z3.RealVal(1)]
        for name, coefficient in monomials(self.term):
            halves = 2 * coefficient
            if halves.denominator != 1:
                raise NotImplementedError(f"exp of {coefficient} {name}")
            root = z3.Real(f"exp({name or 1}/2)")
            self.proof.know(root > 0)
            (above if halves > 0 else below).extend([root] * abs(int(halves)))
        return Symbol(self.proof, z3.Product(above) / z3.Product(below))

    def ln(self):
        if self <= 0:
            raise ArithmeticError("ln of a number that is not positive")
        logarithm = Symbol(self.proof, z3.Real(f"ln {self!r}"))
        self.proof.know(logarithm.exp().term == self.term)  # fact 3
        return logarithm


def tangent(x):
    """Fact 4, at x and at -x. It follows that exp(x) - 1 has the sign of x."""
    for point in x, -x:
        x.proof.know(point.exp().term >= 1 + point.term)


def monomials(term):
    """The term multiplied out: 2 b (a + 1) is [("a b", 2), ("b", 2)]."""
    term = z3.simplify(term, som=True, som_blowup=10**6)
    return sorted(map(_monomial, term.children() if z3.is_add(term) else [term]))


@cache
def _monomial(product):
    factors, names, coefficient = [product], [], Fraction(1)
    for factor in factors:
        if z3.is_mul(factor):
            factors += factor.children()
        elif z3.is_rational_value(factor):
            coefficient *= factor.as_fraction()
        elif z3.is_div(factor):
            names.append("/".join(str(monomials(part)) for part in factor.children()))
        else:
            names.append(factor.sexpr())
    return " ".join(sorted(names)), coefficient


@cache
def linear(formula):
    """The formula multiplied out, with an unknown in the place of each product."""
    if z3.is_bool(formula):
        parts = [linear(part) for part in formula.children()]
        return formula.update(*parts) if parts else formula
    terms = monomials(formula)
    return z3.Sum([z3.RealVal(c) * (z3.Real(name) if name else 1) for name, c in terms])


class Double(Symbol):
    """Any IEEE double, so long as nothing overflows or underflows. It is assumed that:

    1. + - * / and math.fsum give the true result times 1 + d, for some |d| <= U;
    2. to negate, or to multiply or divide by 1 or -1, is exact;
    3. the same operation on the same numbers gives the same double;
    4. math.exp gives a positive number, however inaccurate.
    """

    @property
    def exactly(self):
        """The same number, for arithmetic that does not round."""
        return Symbol(self.proof, self.term)

    def result(self, operation, x, y):
        true = super().result(operation, x, y)
        scales = {operator.mul: [x, y], operator.truediv: [y]}.get(operation, [])
        if any(repr(scale) in ("1.0", "(- 1.0)") for scale in scales):
            return Double(self.proof, z3.simplify(true.term))
        if z3.is_rational_value(known := z3.simplify(true.term)):
            return self.lift(float(known.as_fraction()))
        return rounded(true)

    def total(self, terms):
        return rounded(self.exactly.total([term.exactly for term in terms]))

    def exp(self):
        result = z3.Real(f"math.exp {self!r}")
        self.proof.know(result > 0)
        return Double(self.proof, result)

    def ln(self):
        raise NotImplementedError("no proof about doubles needs ln")


def rounded(true):
    """The double nearest to a real number. It remembers that number, as `unrounded`."""
    result = Double(true.proof, z3.Real(f"rounded {true!r}"))
    low, high = (true * (1 - U)).term, (true * (1 + U)).term
    between = z3.And(low <= result.term, result.term <= high)
    reversed_ = z3.And(high <= result.term, result.term <= low)  # if it is negative
    true.proof.know(z3.Or(between, reversed_))
    result.unrounded = true
    return result
