"""Finds the table in a text file: its separator, its header and its rows."""

import csv
import io
import re
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from adaboost_ref.limits import MAX_CELLS

NUMBER = re.compile(r"[+-]?(?:[0-9]*+[.,][0-9]++|[0-9]++\.?)(?:[eE][+-]?[0-9]++)?")
MISSING = ("", "?", "na", "n/a", "#n/a", "nan", "null", "inf", "-inf")

_STARTS_LIKE_A_NUMBER = re.compile(r"[+-]?[.,]?[0-9]")
# A spreadsheet's #N/A or #DIV/0! is a bad cell, and a lone # a column's name.
_COMMENT = re.compile(r"^\s*+#(?![,;]|N/A|[A-Z/0]++[!?]).*|\s#\s[^\"\n]*+$")
# A cell of a drawn line, such as the one under a Markdown table's header.
_RULE = re.compile(r"(?:[|:+\s]*+[-=`]{2}[\s|:+=`-]*+)?")
_SEPARATORS = "\t;,| "  # a space stands for any run of spaces and tabs
_SAMPLE = 200  # the lines from which the layout is judged


class Line(NamedTuple):
    number: int
    cells: list[str]
    blanks: int = 0  # the empty cells that came after these

    def padded(self, width: int) -> "Line":
        short = min(self.blanks, width - len(self.cells))
        return Line(self.number, self.cells + [""] * short) if short > 0 else self


@dataclass(frozen=True)
class Grid:
    header: list[str] | None
    lines: list[Line]
    separator: str


def find_grid(text: str, has_header: bool | None = None) -> Grid:
    if "\0" in text:
        raise ValueError("this is not a UTF-8 text file; save it as UTF-8")
    if len(text) > MAX_CELLS and _most_cells(text) > MAX_CELLS:
        raise ValueError(f"the file is over the limit of {MAX_CELLS:,} cells")
    text = text.replace("\N{MINUS SIGN}", "-").replace("\N{NO-BREAK SPACE}", " ")
    raw = [
        _COMMENT.sub("", line, count=1) if "#" in line else line
        for line in io.StringIO(text, newline=None)
    ]
    separator = _separator([line for line in raw if line and not line.isspace()])
    lines = _without_margin(list(_split(raw, separator)))
    header, body = _header_and_body(lines, has_header, separator)
    if header is not None and not header[0]:  # row names, as pandas and R write them
        header, body = header[1:], [Line(n, cells[1:]) for n, cells, _ in body]
    return Grid(header, body, separator)


def _most_cells(text: str) -> int:
    """Under any separator, counted without holding the cells in memory."""
    marks = max(map(text.count, "\r\n")) + max(map(text.count, "\t;,|"))
    pieces = (text[i : i + 2**20] for i in range(0, len(text), 2**20))
    return max(marks, sum(len(piece.split()) for piece in pieces))


def _split(raw: Iterable[str], separator: str) -> Iterator[Line]:
    """The lines that have any cell, without their trailing empty ones."""
    if separator == " ":
        raw = (line.replace("\t", " ") for line in raw)
    reader = csv.reader(raw, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells and not all(map(_RULE.fullmatch, cells)):
                yield Line(start, cells, len(row) - len(cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {start}: {error}; is a quote left open?") from None


def _separator(lines: Sequence[str]) -> str:
    """Whichever yields the most numbers, unless a header shows that it is the tab."""
    sample = [line[:2000] for line in lines[-_SAMPLE:]]
    if lines and not any(map(str.isdigit, lines[0])):
        tabs = {line.strip().count("\t") for line in (lines[0], *lines[-_SAMPLE:])}
        if len(tabs) == 1 and lines[0].strip().count("\t"):
            return "\t"

    def fitness(separator: str) -> tuple[int, bool]:
        rows = [line.cells for text in sample for line in _split([text], separator)]
        return sum(map(_count_numbers, rows)), any(len(row) > 1 for row in rows)

    return max(_SEPARATORS, key=fitness)


def _count_numbers(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if NUMBER.fullmatch(cell))


def _without_margin(lines: list[Line]) -> list[Line]:
    """Drop the empty columns to the left of a spreadsheet's table."""
    margin = min(
        (next(j for j, cell in enumerate(line.cells) if cell) for line in lines),
        default=0,
    )
    if not margin:
        return lines
    return [line._replace(cells=line.cells[margin:]) for line in lines]


def _header_and_body(
    lines: list[Line], has_header: bool | None, separator: str
) -> tuple[list[str] | None, list[Line]]:
    """Titles are dropped. Whatever might be a mistyped row stays, to be reported."""
    counts = [_count_numbers(line.cells) for line in lines[:_SAMPLE]]
    numeric = [i for i, count in enumerate(counts) if count]
    if not numeric:
        last = (
            f"; line {lines[-1].number} holds {reprlib.repr(lines[-1].cells)}"
            if lines
            else ""
        )
        raise ValueError(f"there are no rows of numbers{last}")
    width = Counter(len(lines[i].cells) for i in numeric).most_common(1)[0][0]
    full = [i for i in numeric if len(lines[i].cells) == width]
    first = next((i for i in full if 2 * counts[i] >= width), full[0])
    if first and not counts[first - 1]:  # a header may name columns left blank
        named_width = len(lines[first - 1].cells)
        if width < named_width <= width + lines[first].blanks:
            width = named_width
    below = [line.cells for line in lines[first : first + _SAMPLE]]

    def is_data(cells: list[str]) -> bool:
        digits = [bool(_STARTS_LIKE_A_NUMBER.match(cell)) for cell in cells]
        repeats = (
            a == b != "" for row in below for a, b in zip(cells, row, strict=False)
        )
        if 2 * sum(digits) > len(cells) or any(repeats):
            return True
        if len(cells) != width:
            return digits[0]
        return bool(_count_numbers(cells)) or {c.lower() for c in cells} <= {*MISSING}

    above = lines[:first]
    named = [
        i
        for i, line in enumerate(above)
        if len(line.cells) == width and (has_header or not is_data(line.cells))
    ]
    header = None
    if named and has_header is not False:
        header, start = lines[named[-1]].cells, named[-1] + 1
    elif has_header:
        header, start = lines[first].cells, first + 1
    else:
        rows = (i for i, line in enumerate(above) if i in named or is_data(line.cells))
        start = next(rows, first)
        if (
            start
            and separator != " "
            and len(lines[start - 1].cells) > max(1, width - 2)
        ):
            start -= 1  # a header of the wrong width, rather than a title

    if start == len(lines):
        raise ValueError("there are no rows below the header")
    body = [line.padded(width) for line in lines[start:]]
    for number, cells, _ in body:
        if len(cells) != width:
            raise ValueError(
                f"line {number} has {len(cells)} cells, but the table has {width}"
            )
    return header, body
