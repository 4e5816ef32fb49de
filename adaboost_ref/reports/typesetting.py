"""Turns a formula from plain text into MathML and LaTeX.

    e_m  alpha_3  p_+  d^2     symbols
    3/10  (1 - e) / e          fractions; a spaced / reaches to the nearest + - = *
    ln(x)  sqrt(x)  |x|        functions and brackets
    sum of w_i over all rows   a sum
    anything else in letters   words

GitHub reads a file as Markdown before it looks for mathematics. So this LaTeX has no
backslash before a punctuation mark, which would be lost.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

MINUS, ALPHA = "\N{MINUS SIGN}", "\N{GREEK SMALL LETTER ALPHA}"

_SUM = re.compile(r"sum of (.+?) over ((?:\w+ )?\w+)")
_WORD = r"(?!alpha|infinity)[A-Za-z]{2,}+(?![_(])"
_TOKEN = re.compile(
    rf"""sum\[(?P<rows>.+?)\]\ | (?P<operator>\ [-+=*]\ |,\ ) | (?P<bar>\ /\ )
    | (?P<top>\d+)/(?P<bottom>\d+) | (?P<digits>\d[\d.,]*(?<!,))(?:e(?P<power>[-+]\d+))?
    | (?P<words>\ ?{_WORD}(?:\ {_WORD})*(?:\ (?![-+=*/]\ ))?) | (?P<root>sqrt\()
    | (?P<name>[A-Za-z]+)(?:_(?P<index>[A-Za-z0-9]+|[-+]))? | \^(?P<exponent>\d+)
    | \.\.\. | .""",
    re.VERBOSE,
)
_CLOSING = {"(": ")", "|": "|"}
# Each sign or name that is not set as it is typed: its character, and its command.
_SPECIAL = {
    "-": (MINUS, "-"),
    "*": ("\N{MULTIPLICATION SIGN}", r"\times"),
    "...": ("\N{MIDLINE HORIZONTAL ELLIPSIS}", r"\cdots"),
    "alpha": (ALPHA, r"\alpha"),
    "infinity": ("\N{INFINITY}", r"\infty"),
    "ln": ("ln", r"\ln"),
    "exp": ("exp", r"\exp"),
}


class Typeset(NamedTuple):
    mathml: str
    latex: str
    inside: "Typeset | None" = None  # of round brackets, which a fraction drops


_SPACE = Typeset('<mspace width="0.17em"/>', "")


@lru_cache(maxsize=1024)  # weights repeat, within a round and in the next
def typeset(formula: str) -> Typeset:
    r"""
    >>> print(typeset("1/2 ln((1 - e_1) / e_1)").latex)
    \frac{1}{2} \ln \left(\frac{1 - e_{1}}{e_{1}}\right)
    """
    return _up_to(None, _TOKEN.finditer(_SUM.sub(r"sum[\2] \1", formula)))


def _up_to(closing: str | None, tokens: Iterator[re.Match[str]]) -> Typeset:
    done: list[Typeset] = []
    term: list[list[Typeset]] = [[]]  # its factors, in a new list after each bar
    for token in tokens:
        if token[0] == closing:
            break
        if token["operator"]:
            done += [_quotient(term), _leaf("mo", token[0].strip(), ' form="infix"')]
            term = [[]]
        elif token["bar"]:
            term.append([])
        elif (power := token["exponent"]) and term[-1]:
            term[-1].append(_raised(term[-1].pop(), power))
        else:
            term[-1].append(_factor(token, tokens))
    return _joined([*done, _quotient(term)])


def _factor(token: re.Match[str], rest: Iterator[re.Match[str]]) -> Typeset:
    if token[0] in _CLOSING:
        return _bracketed(token[0], _up_to(_CLOSING[token[0]], rest))
    if token["root"]:
        mathml, latex, _ = _up_to(")", rest)
        return Typeset(f"<msqrt>{mathml}</msqrt>", rf"\sqrt{{{latex}}}")
    if rows := token["rows"]:
        mathml = f"<munder><mo>\N{N-ARY SUMMATION}</mo><mtext>{rows}</mtext></munder>"
        return Typeset(mathml, rf"\sum_{{\text{{{rows}}}}}")
    if words := token["words"]:
        unbroken = words.replace(" ", "\N{NO-BREAK SPACE}")
        return Typeset(f"<mtext>{unbroken}</mtext>", rf"\text{{{words}}}")
    if token["top"]:
        return _quotient([[_leaf("mn", part)] for part in token.group("top", "bottom")])
    if token["power"]:
        ten = _raised(_leaf("mn", "10"), str(int(token["power"])))
        return _joined([_leaf("mn", token["digits"]), _leaf("mo", "*"), ten])
    if index := token["index"]:
        base, below = _leaf("mi", token["name"]), _leaf("mi", index)
        mathml = f"<msub>{base.mathml}{below.mathml}</msub>"
        return Typeset(mathml, f"{base.latex}_{{{below.latex}}}")
    if token[0] == " ":
        return _SPACE
    return _leaf("mi" if token["name"] else "mo", token[0])


def _leaf(tag: str, text: str, attributes: str = "") -> Typeset:
    is_name = len(text) > 1 and text.isalpha()
    glyph, latex = _SPECIAL.get(
        text, (text, rf"\mathrm{{{text}}}" if is_name else text)
    )
    tag = "mn" if text[0].isdigit() else tag
    return Typeset(f"<{tag}{attributes}>{escape(glyph)}</{tag}>", latex)


def _joined(parts: Sequence[Typeset]) -> Typeset:
    if len(parts) == 1:
        return parts[0]
    mathml = f"<mrow>{''.join(part.mathml for part in parts)}</mrow>"
    return Typeset(mathml, " ".join(part.latex for part in parts if part.latex))


def _quotient(term: Sequence[Sequence[Typeset]]) -> Typeset:
    whole, *divisors = map(_joined, term)
    for divisor in divisors:
        top, bottom = whole.inside or whole, divisor.inside or divisor
        mathml = f"<mfrac>{top.mathml}{bottom.mathml}</mfrac>"
        whole = Typeset(mathml, rf"\frac{{{top.latex}}}{{{bottom.latex}}}")
    return whole


def _raised(base: Typeset, power: str) -> Typeset:
    mathml = f"<msup>{base.mathml}<mn>{power.replace('-', MINUS)}</mn></msup>"
    return Typeset(mathml, f"{{{base.latex}}}^{{{power}}}")


def _bracketed(left: str, inside: Typeset) -> Typeset:
    right, is_tall = _CLOSING[left], "<mfrac>" in inside.mathml
    mo = f'<mo stretchy="{str(is_tall).lower()}" lspace="0" rspace="0">'
    mathml = f"<mrow>{mo}{left}</mo>{inside.mathml}{mo}{right}</mo></mrow>"
    opening, closing = (
        (rf"\left{left}", rf"\right{right}") if is_tall else (left, right)
    )
    latex = opening + inside.latex + closing
    return Typeset(mathml, latex, inside if left == "(" else None)
