"""Formats blocks as plain text, 80 columns wide."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from adaboost_ref.reports import document
from adaboost_ref.reports.document import Block, Equation, Prose, RowTable
from adaboost_ref.reports.wording import table

_WIDTH, _MARGIN = 80, 12
_GLUE = "\0"  # stands for a space at which no line may break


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
        case document.Table(rows, _, is_left):
            align = str.ljust if is_left else str.rjust
            yield from (indent + line for line in table(rows, True, align))
        case document.RowTable():
            yield "\n\n".join(_row_tables(block))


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


def _headed(heading: str, lines: Sequence[str], between: str = "   ") -> Iterator[str]:
    for j, line in enumerate(lines):
        first = f"{heading:>{_MARGIN}}{between}" if j == 0 else " " * (_MARGIN + 3)
        yield from _wrapped(line, first)


def _equation(equation: Equation) -> Iterator[str]:
    """Wrapped, with breaks only before a plus sign or after a comma."""
    for j, step in enumerate(equation.steps):
        glued = step.replace(" ", _GLUE).replace(f"{_GLUE}+{_GLUE}", f" +{_GLUE}")
        breakable = glued.replace(f",{_GLUE}", ", ")
        lines = _headed("" if j else equation.name, [breakable], " = ")
        yield from (line.replace(_GLUE, " ") for line in lines)


def _row_tables(block: RowTable) -> Iterator[str]:
    """Each in as few parts of equal length as fit the width."""
    header = ["row", *block.row_names]
    if block.wrong:
        marked = zip(block.row_names, block.wrong, strict=True)
        header = ["row (*wrong)", *(name + "*" * wrong for name, wrong in marked)]
    # Fractions get a table of their own, which long decimals do not spread out.
    tables: dict[bool, list[Sequence[str]]] = {}
    for name, cells in block.lines:
        tables.setdefault("/" in "".join(cells), [header]).append([name, *cells])
    for rows in tables.values():
        heads, *columns = zip(*rows, strict=True)
        widest = max(len(cell) for column in columns for cell in column)
        parts = -(-len(columns) // ((_WIDTH - _MARGIN - 2) // (2 + widest)))
        each = -(-len(columns) // parts)
        margin = [head.rjust(_MARGIN) for head in heads]
        for start in range(0, len(columns), each):
            part = zip(margin, *columns[start : start + each], strict=True)
            yield "\n".join(table(list(part)))
