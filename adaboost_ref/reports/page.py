"""Formats blocks as HTML, with inline SVG and MathML and nothing to fetch."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from adaboost_ref.reports import document
from adaboost_ref.reports.document import TITLE, Block, Choice, Equation, Prose
from adaboost_ref.reports.notation import lines_of
from adaboost_ref.reports.svg import minus, stylesheet, tag
from adaboost_ref.reports.typesetting import MINUS, typeset

_LONGEST_UNFOLDED = 31  # lines of a table, with its header
_NUMBER = re.compile(r"[-+]?[0-9][-+.e0-9]*")
_LEAF_MINUS = re.compile(r"(^ *|, else )-(?=[0-9][-+.e0-9]*(?: |$))", re.MULTILINE)


def as_page(parts: Iterable[Block]) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light dark"><title>{TITLE}</title>\n'
        f'{_style()}</head>\n<body style="margin:0">{_article(parts)}</body></html>\n'
    )


def as_fragment(parts: Iterable[Block]) -> str:
    """For a notebook. Its styles reach nothing outside it."""
    return _style() + _article(parts)


def _style() -> str:
    return tag("style", stylesheet("figures"), stylesheet("page"))


def _article(parts: Iterable[Block]) -> str:
    article = tag("article", tag("h1", TITLE), _all(parts))
    return tag("div", article, class_="adaboost page")


def _all(parts: Iterable[Block]) -> str:
    return "\n".join(map(_block, parts))


def _block(block: Block) -> str:
    match block:
        case document.Section(title, parts):
            return tag("section", tag("h2", escape(title)), _all(parts))
        case document.Beside(left, right):
            sides = (tag("div", _all(side)) for side in (left, right) if side)
            return tag("div", *sides, class_="beside")
        case document.Paragraph(sentences, is_aside):
            words = " ".join(map(_sentence, filter(None, sentences)))
            return words and tag("p", words, class_="aside" * is_aside)
        case document.Choice():
            return _choice(block)
        case document.Display(equations):
            return tag("dl", *map(_equation, equations), class_="equations")
        case document.Table(rows, folded_as):
            if len(rows) > _LONGEST_UNFOLDED:
                folded_as = folded_as or f"A table of {len(rows) - 1} {rows[0][0]}s"
            summary, table = tag("summary", escape(folded_as)), _table(rows)
            return tag("details", summary, table) if folded_as else table
        case document.Figures(figures):
            each = (
                tag("figure", svg, caption and tag("figcaption", escape(caption)))
                for svg, caption in figures
            )
            return tag("div", *each, class_="figures")
        case document.Code(source):
            return tag("pre", escape(source))


def _math(formula: str) -> str:
    """In parts, between which a line may break."""
    parts = (typeset(term).mathml for term in lines_of(formula, width=0))
    return "".join(tag("math", part, displaystyle="true") for part in parts)


def _sentence(sentence: str) -> str:
    parts = sentence.split("$") if isinstance(sentence, Prose) else [sentence]
    return "".join(_math(p) if j % 2 else escape(p) for j, p in enumerate(parts))


def _equation(equation: Equation) -> str:
    steps = (tag("span", _math(f" = {step}")) for step in equation.steps)
    return tag("dt", _math(equation.name)) + tag("dd", *steps)


def _rule(rule: str) -> str:
    """With a printer's signs, which `--lines` also takes."""
    rule = _LEAF_MINUS.sub(rf"\1{MINUS}", rule)
    rule = rule.replace(" <= ", " \N{LESS-THAN OR EQUAL TO} ")
    return tag("span", escape(rule), class_="outline")


def _choice(choice: Choice) -> str:
    outline, ties = "\n".join(choice.outline), "\n".join(choice.ties)
    wrong_rows = escape(choice.wrong_rows)
    return (
        tag("p", _math(choice.name), " = ", _rule(outline), class_="rule")
        + (ties and tag("p", "Tied with:", _rule(ties), class_="aside ties"))
        + (wrong_rows and tag("p", f"Wrong rows: {wrong_rows}.", class_="aside"))
    )


def _table(rows: Sequence[Sequence[str]]) -> str:
    def line(kind: str, cells: Sequence[str]) -> str:
        figures = (minus(c) if _NUMBER.fullmatch(c) else escape(c) for c in cells[:-1])
        row = (tag(kind, cell) for cell in [*figures, _rule(cells[-1])])
        return tag("tr", *row, class_="wrong" * (cells[-1] == "wrong"))

    body = tag("tbody", *(line("td", row) for row in rows[1:]))
    table = tag("table", tag("thead", line("th", rows[0])), body)
    return tag("div", table, class_="table")
