"""Splits the lines of a text table into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from adaboost_ref.inputs.cells import is_number

SPACES = " "  # stands for any run of spaces and tabs
_MOST_SHAPES = 50

COMMENT = re.compile(r"\s*+#(?:[#\s]|$)")
_FRAMED = re.compile(r"\s*+\|.*\|\s*+")
QUOTED = re.compile(r'(?<![^\s;|,])"((?:[^"]++|"")*+)"')
_SPACED_CELL = re.compile(rf"{QUOTED.pattern}(?!\S)|(\S++)")


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    filled: int  # the count of cells, without the empty ones at the end
    is_comment: bool

    def fits(self, width: int) -> bool:
        return self.filled <= width <= len(self.cells)

    def misfit(self, width: int) -> str:
        n = self.filled if self.filled > width else len(self.cells)
        return f"line {self.number} has {n} cells, but the table has {width}"


def split(texts: Sequence[str], separator: str) -> Iterator[Line]:
    """Each line that is not blank. A quoted cell may span lines."""
    is_framed = separator == "|" and all(  # as a table is in Markdown
        _FRAMED.fullmatch(text) for text in texts if "|" in text
    )
    source = enumerate(texts, start=1)
    for number, whole in source:
        if not whole.strip(" "):
            continue
        is_comment = "#" in whole and COMMENT.match(whole) is not None
        text = whole if is_comment else _without_remark(whole, separator)
        if is_framed:
            text = text.strip().removeprefix("|").removesuffix("|")
        if '"' not in text or (is_comment and separator == SPACES):
            row = text.split(None if separator == SPACES else separator)
        elif separator == SPACES:
            row = _spaced_cells(text, number)
        else:
            more = None if is_comment else (t for _, t in source)
            row = _quoted_cells(text, more, separator, number)
        cells = list(map(str.strip, row))
        filled = len(cells)
        while filled and not cells[filled - 1] and separator != SPACES and text != '""':
            filled -= 1
        yield Line(number, whole, cells, filled, is_comment)


def _without_remark(text: str, separator: str) -> str:
    """One space before a # is not enough after a word: "Plant # 1" is a name."""
    if "# " not in text:
        return text
    spaced = text if separator == "\t" else text.replace("\t#", "  #")
    before, mark, _ = spaced.partition(" # ")
    last_cell = before.rpartition(separator)[2]
    stands_apart = last_cell.endswith((" ", '"')) or is_number(last_cell.strip())
    outside_quotes = mark and before.count('"') % 2 == 0
    return before if outside_quotes and (separator == SPACES or stands_apart) else text


def _spaced_cells(text: str, number: int) -> list[str]:
    found = _SPACED_CELL.findall(text)
    if any(bare.startswith('"') for _, bare in found):
        raise ValueError(f"line {number}: a quote is left open")
    return [bare or quoted.replace('""', '"') for quoted, bare in found]


def _quoted_cells(
    text: str, more: Iterable[str] | None, separator: str, number: int
) -> list[str]:
    """It takes more lines only if a quote is open at the end of this one."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    try:
        cells = next(read([text + "\n"]))
        if more and cells[-1].endswith("\n"):  # strictly, lest it swallow the next rows
            cells = next(read((t + "\n" for t in chain([text], more)), strict=True))
    except csv.Error:
        raise ValueError(f"line {number}: a quote is left open") from None
    return cells


def usual_width(lines: Sequence[Line]) -> int:
    """The count of cells that fits most lines. In a draw, it fits the last of them."""
    shapes = Counter((line.filled, len(line.cells)) for line in reversed(lines))

    def fitting(width: int) -> int:
        return sum(n for (least, most), n in shapes.items() if least <= width <= most)

    widths = [least for (least, _), _ in shapes.most_common(_MOST_SHAPES)]
    return max(widths, key=fitting, default=0)
