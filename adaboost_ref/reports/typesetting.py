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
    "*": ("\N{MULTIPLICATION SIGN}", r"\times"),
    "...": ("\N{MIDLINE HORIZONTAL ELLIPSIS}", r"\cdots"),
    "alpha": (ALPHA, r"\alpha"),
    "infinity": ("\N{INFINITY}", r"\infty"),
    "ln": ("ln", r"\ln"),
    "exp": ("exp", r"\exp"),
}
# Each way to put parts together: in MathML, and in LaTeX.
_FORMS = {
    "fraction": ("<mfrac>%s%s</mfrac>", r"\frac{%s}{%s}"),
    "root": ("<msqrt>%s</msqrt>", r"\sqrt{%s}"),
    "power": ("<msup>%s%s</msup>", "{%s}^{%s}"),
    "index": ("<msub>%s%s</msub>", "%s_{%s}"),
    "sum": ("<munder><mo>\N{N-ARY SUMMATION}</mo>%s</munder>", r"\sum_{%s}"),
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
            done += [_quotient(term), _leaf(token[0].strip(), ' form="infix"')]
            term = [[]]
        elif token["bar"]:
            term.append([])
        elif (power := token["exponent"]) and term[-1]:
            term[-1].append(_set("power", term[-1].pop(), _leaf(power)))
        else:
            term[-1].append(_factor(token, tokens))
    return _joined([*done, _quotient(term)])


def _factor(token: re.Match[str], rest: Iterator[re.Match[str]]) -> Typeset:
    if token[0] in _CLOSING:
        return _bracketed(token[0], _up_to(_CLOSING[token[0]], rest))
    if token["root"]:
        return _set("root", _up_to(")", rest))
    if token["rows"]:
        return _set("sum", _words(token["rows"]))
    if token["words"]:
        return _words(token["words"])
    if token["top"]:
        return _set("fraction", _leaf(token["top"]), _leaf(token["bottom"]))
    if token["power"]:
        ten = _set("power", _leaf("10"), _leaf(str(int(token["power"]))))
        return _joined([_leaf(token["digits"]), _leaf("*"), ten])
    if token["index"]:
        return _set("index", _leaf(token["name"]), _leaf(token["index"]))
    return _SPACE if token[0] == " " else _leaf(token[0])


def _set(form: str, *parts: Typeset) -> Typeset:
    mathml, latex = _FORMS[form]
    mathmls, latexes, _ = zip(*parts, strict=True)
    return Typeset(mathml % mathmls, latex % latexes)


def _words(words: str) -> Typeset:
    unbroken = words.replace(" ", "\N{NO-BREAK SPACE}")
    return Typeset(f"<mtext>{unbroken}</mtext>", rf"\text{{{words}}}")


def _leaf(text: str, attributes: str = "") -> Typeset:
    """A name, a number or a sign."""
    tag = "mi" if text.isalpha() else "mn" if text[-1].isdigit() else "mo"
    latex = rf"\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 else text
    glyph, latex = _SPECIAL.get(text, (text, latex))
    return Typeset(
        f"<{tag}{attributes}>{escape(glyph).replace('-', MINUS)}</{tag}>", latex
    )


def _joined(parts: Sequence[Typeset]) -> Typeset:
    if len(parts) == 1:
        return parts[0]
    mathml = f"<mrow>{''.join(part.mathml for part in parts)}</mrow>"
    return Typeset(mathml, " ".join(part.latex for part in parts if part.latex))


def _quotient(term: Sequence[Sequence[Typeset]]) -> Typeset:
    whole, *divisors = map(_joined, term)
    for divisor in divisors:
        whole = _set("fraction", whole.inside or whole, divisor.inside or divisor)
    return whole


def _bracketed(left: str, inside: Typeset) -> Typeset:
    right, is_tall = _CLOSING[left], "<mfrac>" in inside.mathml
    mo = f'<mo stretchy="{str(is_tall).lower()}" lspace="0" rspace="0">'
    mathml = f"<mrow>{mo}{left}</mo>{inside.mathml}{mo}{right}</mo></mrow>"
    latex = (r"\left%s%s\right%s" if is_tall else "%s%s%s") % (
        left,
        inside.latex,
        right,
    )
    return Typeset(mathml, latex, inside if left == "(" else None)
