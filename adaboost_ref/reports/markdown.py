"""Formats blocks as Markdown, with tables and with mathematics in LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence

from adaboost_ref.reports import document
from adaboost_ref.reports.document import (
    TITLE,
    Block,
    Choice,
    Equation,
    Prose,
    RowTable,
)
from adaboost_ref.reports.notation import terms_of
from adaboost_ref.reports.typesetting import typeset

# Whatever could begin markup, mathematics, a link, an emoji or a typographer's mark.
_SPECIAL = re.compile(
    r"""[\\`*_\[\]{}$#|~^&@"']|<(?![=\s])|:(?=\S)|(?<=-)-|(?<=\.)\.|(?<=www)\."""
)
_LONGEST_DISPLAY, _ROWS_ABREAST = 90, 10  # in characters of plain text; in rows of data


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
                yield _table([list(map(_text, row)) for row in rows], last=":--")
            case document.RowTable():
                yield from _row_tables(block)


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
    lines = [equation.name]
    for step in (f" = {step}" for step in equation.steps):
        for part in terms_of(step) if len(step) > _LONGEST_DISPLAY else [step]:
            fits = lines == [equation.name] or len(lines[-1] + part) <= _LONGEST_DISPLAY
            lines.append(lines.pop() + part if fits else part)
    return lines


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


def _table(rows: Sequence[Sequence[str]], last: str = "--:") -> str:
    """The cells are Markdown already."""
    rule = [*["--:"] * (len(rows[0]) - 1), last]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def _row_tables(block: RowTable) -> Iterator[str]:
    for start in range(0, len(block.row_names), _ROWS_ABREAST):
        part = slice(start, start + _ROWS_ABREAST)
        rows = [["row", *map(_text, block.row_names[part])]]
        if block.wrong:
            rows.append(["wrong", *("yes" * wrong for wrong in block.wrong[part])])
        rows += [[name, *map(_inline, cells[part])] for name, cells in block.lines]
        yield _table(rows)
