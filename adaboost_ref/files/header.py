"""Parts the lines of a table into titles, a header and rows.

A line is judged by the lines below it. Words above numbers, or words that never come
again, make it a header. Numbers, or words that do come again, make it a row. A line
with signs of both, or of neither, is a question.
"""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from adaboost_ref.files.lines import SPACES, Line
from adaboost_ref.files.table import Doubt, Expected
from adaboost_ref.inputs.cells import DRESSED, is_blank, is_number

_WIDE_GAP = re.compile(r"\s{2,}|\t")  # between aligned names, which may hold a space
_LINES_COMPARED = 1000
_ROWS_TO_TELL = 10  # in fewer, a row may well be unlike all the others
_FEW = 1 / 8  # of the rows
_MAYBE_PLACES, _SURELY_PLACES = 3, 8  # columns headed 0, 1, 2


class Parts(NamedTuple):
    header: Line | None
    rows: Sequence[Line]
    doubt: Doubt | None = None


class _Signs(NamedTuple):
    """How many cells of a line are of each kind, beside the lines below it."""

    numbers: int = 0
    known: int = 0  # words that come again in their columns
    names: int = 0  # words above numbers
    new: int = 0  # words that do not come again, in columns that repeat others
    lone: int = 0  # words in columns that repeat nothing


def parts_of(
    lines: Sequence[Line], width: int, separator: str, expected: Expected
) -> Parts:
    start = 0
    while _is_title(lines, start, width, expected):
        start += 1
    first, rows, below = lines[start], lines[start:], _below(lines, start, width)
    if expected.has_header is False or not first.fits(width):
        return Parts(None, rows)
    is_header = _is_header(first, below, expected)
    title = lines[start - 1] if start and not is_header else None
    if title and (parts := _under_uneven_header(title, rows, width, separator)):
        return parts._replace(doubt=None) if expected.has_header else parts
    if expected.has_header:
        if is_header is False and first.cells[-1] in (row.cells[-1] for row in below):
            raise ValueError(f"line {first.number} is a row of data; drop --header")
        return Parts(first, rows[1:])
    if is_header is False:
        return Parts(None, rows)
    second = _signs(below[0], below[1:], expected) if below[_ROWS_TO_TELL:] else None
    if second and 0 < second.names + second.new == sum(second):
        raise ValueError(
            f"lines {first.number} and {below[0].number} both look like column names; "
            "delete one, or say --header if the second is a row"
        )
    return Parts(first, rows[1:], None if is_header else _doubt(first, "a row of data"))


def _doubt(line: Line, other: str) -> Doubt:
    place = f"line {line.number}, {reprlib.repr(line.cells)},"
    return Doubt(f"{place} may be column names or {other}", "--header", "--no-header")


def _below(lines: Sequence[Line], i: int, width: int) -> list[Line]:
    """Without a few copies of line i, which is how joined files repeat their header."""
    below = [line for line in lines[i + 1 : i + _LINES_COMPARED] if line.fits(width)]
    others = [line for line in below if line.cells != lines[i].cells]
    return others if len(below) - len(others) < _FEW * len(below) else below


def _signs(line: Line, below: Sequence[Line], expected: Expected) -> _Signs:
    def sign(j: int, cell: str) -> str:
        if is_number(cell) or DRESSED.fullmatch(cell):
            return "numbers"
        column = [row.cells[j] for row in below if j < len(row.cells)]
        values = [value for value in set(column) if not is_blank(value)]
        if cell in expected.words or cell in values:
            return "known"
        numbers = sum(map(is_number, values))
        if numbers and len(values) - numbers <= 1 + numbers // _ROWS_TO_TELL:
            return "names"
        return "new" if len(set(column)) < len(column) else "lone"

    cells = enumerate(line.cells)
    return _Signs(**Counter(sign(j, cell) for j, cell in cells if not is_blank(cell)))


def _is_header(line: Line, below: Sequence[Line], expected: Expected) -> bool | None:
    """None if it could be either."""
    n = _signs(line, below, expected)
    numbers = list(filter(is_number, line.cells))
    if len(numbers) >= _SURELY_PLACES and _are_places(numbers):
        return True
    if expected.is_named_by(line.cells):
        return not all(is_number(c) or c in expected.words for c in line.cells) or None
    if n.names:
        return (n.names > n.known and not n.numbers) or None
    if n.known:
        # A name may be a value too, as "play" is, but then a model would know the name.
        return False if n.numbers or n.known > 2 * n.new or expected.names else None
    if n.numbers:
        return None if below and _may_be_names(line, below) else False
    # To a model, unknown words may be new categories. One word may be a title.
    is_sure = not expected.width and line.filled > 1 and bool(n.new or not below)
    return (is_sure or None) if any(n) else False


def _may_be_names(line: Line, below: Sequence[Line]) -> bool:
    """Numbers may be names if they count up, as years do, or stand beside no label."""
    cells = list(filter(None, line.cells))
    are_several = len(cells) >= _MAYBE_PLACES
    if _are_places(cells):
        return are_several or all("." in row.cells[0] for row in below)
    labels = Counter(row.cells[line.filled - 1] for row in below)
    steps = {b - a for a, b in pairwise(map(float, filter(str.isdecimal, cells)))}
    all_repeat = len(below) >= _ROWS_TO_TELL and min(labels.values()) > 1
    is_odd = (are_several and steps == {1}) or (all_repeat and not is_number(cells[-1]))
    return is_odd and cells[-1] not in labels


def _are_places(cells: Sequence[str]) -> bool:
    """Whether they are 0, 1, 2 and so on, which pandas writes for want of names."""
    return cells == list(map(str, range(len(cells))))


def _is_title(lines: Sequence[Line], i: int, width: int, expected: Expected) -> bool:
    """Whatever might be a mistyped row is none: it stays, to be reported."""
    line, below = lines[i], _below(lines, i, width)
    n = _signs(line, below, expected)
    is_like_a_row = not below or n.known or 2 * n.numbers > line.filled
    if expected.is_named_by(line.cells) and len(line.cells) + 1 < width:
        return False  # a header that is too short, even for row names
    if not line.fits(width):
        counts_the_rows = line.cells[0] == str(len(lines) - i - 1)
        return counts_the_rows or not is_like_a_row
    # A line as wide as the table is a title only if a better header follows it.
    full = [each for each in below if each.filled == width]
    if is_like_a_row or expected.is_named_by(line.cells) or not full:
        return False
    if line.filled < width:  # a spreadsheet pads a title with empty cells
        is_one_name = n.names == line.filled == 1
        return is_one_name or bool(_is_header(full[0], full[1:], expected))
    n = _signs(full[0], full[1:], expected)
    return n.names > 0 and n.names + n.new + n.lone == width


def _under_uneven_header(
    title: Line, rows: Sequence[Line], width: int, separator: str
) -> Parts | None:
    """The parts if the last title is a header after all, though of another width."""
    if is_number(title.cells[0]) or title.fits(width):
        return None
    aligned = _WIDE_GAP.split(title.text.strip())
    if separator == SPACES and len(aligned) == width:
        return Parts(title._replace(cells=aligned), rows)
    if _tops_row_names(title, rows):
        header, first = title._replace(cells=["", *title.cells]), rows[0].cells[0]
        if title.text.startswith(('"', " ")) or not is_number(first):
            return Parts(header, rows)
        numbers = [float(row.cells[0]) for row in rows]
        if separator != SPACES or numbers == sorted(numbers):
            return Parts(header, rows, _doubt(title, "a title"))
    if separator != SPACES and title.filled > max(1, width - 2):
        raise ValueError(f"{title.misfit(width)}; --no-header skips it")
    return None


def _tops_row_names(title: Line, rows: Sequence[Line]) -> bool:
    """R writes a name before each row and none above them, and pandas prints so."""
    names = [row.cells[0] for row in rows]
    if len(title.cells) + 1 != len(rows[-1].cells) or len(set(names)) < len(names):
        return False
    are_names = all(map(str.isdecimal, names)) or not any(map(is_number, names))
    return title.text.startswith('"') or (are_names and title.filled > 1)
