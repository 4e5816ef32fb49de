"""Formats blocks as plain text, 80 columns wide."""

import textwrap
from collections.abc import Iterable, Iterator

from adaboost_ref.reports import document
from adaboost_ref.reports.document import Block, Equation, Prose
from adaboost_ref.reports.notation import lines_of
from adaboost_ref.reports.wording import table

_WIDTH, _MARGIN = 80, 12


def as_text(parts: Iterable[Block], indent: str = "") -> str:
    return "\n\n".join(filter(None, ("\n".join(_lines(b, indent)) for b in parts)))


def _lines(block: Block, indent: str) -> Iterator[str]:
    match block:
        case document.Section(title, parts):
            yield from [title, as_text(parts, indent="  ")]
        case document.Beside(left, right):
            yield as_text([*left, *right], indent)
        case document.Paragraph(sentences):
            plain = list(map(_plain, filter(None, sentences)))
            for line in [" ".join(plain)] if indent else plain:
                yield from _wrapped(line, indent)
        case document.Choice(name, outline, ties, wrong_rows):
            yield from _headed(name, outline, " = ")
            yield from _headed("tied with", ties)
            yield from _headed("wrong rows", [wrong_rows])
        case document.Display(equations):
            for j, equation in enumerate(equations):
                yield from [""] if j and not equation.continues else []
                yield from _equation(equation)
        case document.Table(rows):
            yield from (indent + line for line in table(rows))


def _plain(sentence: str) -> str:
    return sentence.replace("$", "") if isinstance(sentence, Prose) else sentence


def _wrapped(text: str, first: str) -> list[str]:
    if text and len(first + text) <= _WIDTH:  # as most are, and textwrap is slow
        return [first + text]
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _headed(heading: str, lines: Iterable[str], between: str = "   ") -> Iterator[str]:
    for j, line in enumerate(lines):
        first = f"{heading:>{_MARGIN}}{between}" if j == 0 else " " * (_MARGIN + 3)
        yield from _wrapped(line, first)


def _equation(equation: Equation) -> Iterator[str]:
    for j, step in enumerate(equation.steps):
        lines = map(str.strip, lines_of(step, _WIDTH - _MARGIN - 3))
        yield from _headed("" if j else equation.name, lines, " = ")
