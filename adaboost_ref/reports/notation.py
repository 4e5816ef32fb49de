"""Formulas that are built once and can be shown as plain text or as MathML."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

from adaboost_ref.arithmetic.exact import Exact

_GLYPHS = {
    "-": "\N{MINUS SIGN}",
    "*": "\N{MULTIPLICATION SIGN}",
    "alpha": "\N{GREEK SMALL LETTER ALPHA}",
}


@dataclass(frozen=True)
class Math:
    text: str
    pieces: Sequence[str]  # MathML. A line may break between two pieces.

    @property
    def mathml(self) -> str:
        return f"<mrow>{''.join(self.pieces)}</mrow>"


def word(text: str) -> Math:
    return Math(text, [f"<mtext>{escape(text)}</mtext>"])


def symbol(name: str, index: object = None) -> Math:
    base = f"<mi>{_GLYPHS.get(name, name)}</mi>"
    if index is None:
        return Math(name, [base])
    tag = "mn" if isinstance(index, int) else "mi"
    return Math(f"{name}_{index}", [f"<msub>{base}<{tag}>{index}</{tag}></msub>"])


def row(*parts: Math | str) -> Math:
    """Side by side. A string is an operator or a space."""
    text = "".join(p if isinstance(p, str) else p.text for p in parts)
    mathml = "".join(
        _operator(p.strip()) if isinstance(p, str) else p.mathml for p in parts
    )
    return Math(text, [mathml])


def _operator(text: str) -> str:
    return f"<mo>{_GLYPHS.get(text, text)}</mo>" if text else '<mspace width="0.17em"/>'


def chain(operator: str, terms: Sequence[Math]) -> Math:
    """A long sum or the like, which may break before any operator."""
    parts = [terms[0], *(after(operator, term) for term in terms[1:])]
    return Math("".join(p.text for p in parts), [x for p in parts for x in p.pieces])


def after(operator: str, term: Math) -> Math:
    first, *rest = term.pieces
    led = f'<mo form="infix">{operator}</mo><mrow>{first}</mrow>'
    return Math(f" {operator} {term.text}", [led, *rest])


def over(top: Math, bottom: Math, bar: str = " / ") -> Math:
    below = f"({bottom.text})" if "/" in bottom.text else bottom.text
    above = f"({top.text})" if " - " in top.text and top.text[-1] != ")" else top.text
    return Math(above + bar + below, [f"<mfrac>{top.mathml}{bottom.mathml}</mfrac>"])


def bracket(inside: Math) -> Math:
    tall = "true" if "<mfrac>" in inside.mathml else "false"
    left, right = (f'<mo stretchy="{tall}">{side}</mo>' for side in "()")
    return Math(f"({inside.text})", [left + inside.mathml + right])


def call(function: str | Math, argument: Math) -> Math:
    name = symbol(function) if isinstance(function, str) else function
    return row(name, bracket(argument))


def summation(rows: str, term: Math) -> Math:
    sigma = f"<munder><mo>\N{N-ARY SUMMATION}</mo><mtext>{rows}</mtext></munder>"
    return Math(f"sum of {term.text} over {rows}", [sigma + term.mathml])


def decimal(x: float) -> Math:
    text = f"{x:z.6g}"
    shown = text.replace("inf", "\N{INFINITY}").replace("-", _GLYPHS["-"])
    return Math(text.replace("inf", "infinity"), [f"<mn>{shown}</mn>"])


def fraction(x: Fraction | int) -> Math:
    top = Math(str(x.numerator), [f"<mn>{x.numerator}</mn>".replace("-", _GLYPHS["-"])])
    return top if x.denominator == 1 else over(top, fraction(x.denominator), bar="/")


def is_short(x: Exact) -> bool:
    parts = (x.coefficient, x.argument)
    return all(max(abs(p.numerator), p.denominator) < 10_000 for p in parts)


def number(x: Exact | float) -> Math:
    """In exact form while that is short, and as a decimal after that."""
    if not isinstance(x, Exact) or not is_short(x) or math.isinf(x):
        return decimal(float(x))
    factor, inside = fraction(x.coefficient), fraction(x.argument)
    if x.is_rational:
        return factor
    root = Math(f"sqrt({inside.text})", [f"<msqrt>{inside.mathml}</msqrt>"])
    rest = call("ln", inside) if x.form == "ln" else root
    return rest if x.coefficient == 1 else row(factor, " ", rest)


def result(x: Exact | float) -> Math:
    forms = {form.text: form for form in (number(x), decimal(float(x)))}
    return chain("=", list(forms.values()))
