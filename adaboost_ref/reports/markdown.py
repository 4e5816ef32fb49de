"""Formats blocks as Markdown, with tables and with mathematics in LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence

from adaboost_ref.reports import document
from adaboost_ref.reports.document import TITLE, Block, Choice, Equation, Prose
from adaboost_ref.reports.notation import lines_of
from adaboost_ref.reports.typesetting import typeset

# Whatever could begin markup, mathematics, a link, an emoji or a typographer's mark.
_SPECIAL = re.compile(
    r"""[\\`*_\[\]{}$#|~^&@"']|<(?![=\s])|:(?=\S)|(?<=-)-|(?<=\.)\.|(?<=www)\."""
)
_LONGEST_DISPLAY = 90  # in characters of plain text


def as_markdown(parts: Iterable[Block]) -> str:
    return "\n\n".join([f"# {TITLE}", *filter(None, _paragraphs(parts))]) + "\n"


def _paragraphs(parts: Iterable[Block]) -> Iterator[str]:
    for block in parts:
        match block:
            case document.Section(title, inner):
                yield from [f"## {_text(title)}", *_paragraphs(inner)]
            case document.Beside(left, right):
                yield from _paragraphs([*left, *right])
            case document.Paragraph(sentences):
                yield " ".join(map(_sentence, filter(None, sentences)))
            case document.Choice():
                yield from _choice(block)
            case document.Display(equations):
                for equation in equations:
                    yield from (f"$${typeset(s).latex}$$" for s in _displays(equation))
            case document.Table(rows):
                yield _table(rows)


def _text(words: str) -> str:
    """Words that may be the user's, as nothing but text."""
    return _SPECIAL.sub(r"\\\g<0>", words)


def _inline(formula: str) -> str:
    return f"${typeset(formula).latex}$"


def _sentence(sentence: str) -> str:
    parts = sentence.split("$") if isinstance(sentence, Prose) else [sentence]
    return "".join(_inline(p) if j % 2 else _text(p) for j, p in enumerate(parts))


def _displays(equation: Equation) -> list[str]:
    """One for each line, since Markdown would eat half of LaTeX's line break."""
    return lines_of(" = ".join([equation.name, *equation.steps]), _LONGEST_DISPLAY)


def _choice(choice: Choice) -> Iterator[str]:
    outline = "\n".join(choice.outline)
    if len(choice.outline) == 1:
        yield f"{_inline(choice.name)} is {_text(outline)}."
    else:
        fence = "```" + max(re.findall("`*", outline), key=len)
        yield f"{_inline(choice.name)} is this tree:"
        yield f"{fence}\n{outline}\n{fence}"
    if choice.ties:
        yield f"Tied with: {_text('; '.join(choice.ties))}."
    if choice.wrong_rows:
        yield f"Wrong rows: {_text(choice.wrong_rows)}."


def _table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = ([*map(_text, row)] for row in rows)
    alignment = [*["--:"] * (len(header) - 1), ":--"]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignment, *body])
