"""Parts the lines of a table into titles, a header and rows."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from adaboost_ref.files.layout import Expected
from adaboost_ref.files.lines import SPACES, Line
from adaboost_ref.files.table import Doubt, plain
from adaboost_ref.inputs.cells import DRESSED, is_blank, is_number

_WIDE_GAP = re.compile(r"\s{2,}|\t")  # between aligned names, which may hold a space
_ROWS_COMPARED = 1000
_ROWS_TO_TELL = 10  # in fewer, a row may well be unlike all the others
_FEW = 1 / 8  # of the rows
_MAYBE_NUMBERING, _SURELY_NUMBERING = 3, 8  # columns headed 0, 1, 2, as by pandas


class Parts(NamedTuple):
    header: Line | None
    rows: Sequence[Line]
    doubt: Doubt | None = None


class _Signs(NamedTuple):
    """How many cells of a line are of each kind, beside the rows below it."""

    numbers: int = 0
    known: int = 0  # words that come again in their columns
    names: int = 0  # words above numbers
    new: int = 0  # words that do not come again, in columns that repeat others
    lone: int = 0  # words in columns that repeat nothing


def parts_of(
    lines: Sequence[Line], width: int, separator: str, expected: Expected
) -> Parts:
    """Whatever might be a mistyped row stays among the rows, to be reported."""
    first, *below = _top_of_table(lines, width, expected)
    start, is_header = lines.index(first), _is_header(first, below, expected)

    def is_title(line: Line) -> bool:
        n = _signs(line, below, expected)
        counts_the_rows = line.cells[0] == str(len(lines) - start)
        if line.fits(width) and not is_header:
            return n.names > 0 and (counts_the_rows or not n.numbers)
        return counts_the_rows or not (n.known or 2 * n.numbers > line.filled)

    titles = list(takewhile(is_title, lines[:start]))
    rows = lines[len(titles) :]
    if expected.has_header is False:
        return Parts(None, rows)
    if titles and not is_header:
        title = titles[-1]
        if separator == SPACES and title.filled > width:
            names = _WIDE_GAP.split(title.text.strip())
            title = title._replace(cells=names, filled=len(names))
        if _may_head(title, rows, width, separator):
            return _below_short_header(title, rows, width, expected)
    if is_header is False and not expected.has_header:
        return Parts(None, rows)
    if is_header is False and first.cells[-1] in (row.cells[-1] for row in below):
        raise ValueError(f"line {first.number} is a row of data; drop --header")
    is_sure = is_header or expected.has_header
    rows = [line for line in rows if line is not first]
    return Parts(first, rows, None if is_sure else _doubt(first, "a row of data"))


def _doubt(line: Line, other: str) -> Doubt:
    place = f"line {line.number}, {reprlib.repr(line.cells)},"
    return Doubt(f"{place} may be column names or {other}", "--header", "--no-header")


def _top_of_table(lines: Sequence[Line], width: int, expected: Expected) -> list[Line]:
    """From the first full line, but of two lines of names from the lower."""
    start = next(i for i, line in enumerate(lines) if line.filled == width)
    top = [line for line in lines[start : start + _ROWS_COMPARED] if line.fits(width)]
    counts, classes = top[0].cells[:2], top[0].cells[2:]  # as in scikit-learn's files
    is_shape = counts == [str(len(lines) - start - 1), str(width - 1)]
    if is_shape and top[1:] and classes[1:] and not any(map(is_number, classes)):
        top.pop(0)
    while top[2:] and not _has_names(top[0], expected):
        n = _signs(top[1], top[2:], expected)
        is_wordy = n.names + n.new + n.lone == width
        if not is_wordy or _is_header(top[0], top[1:], expected) is False:
            break
        if n.names:
            top.pop(0)
        elif n.new == width and top[_ROWS_TO_TELL:] and expected.has_header is None:
            raise ValueError(
                f"lines {top[0].number} and {top[1].number} both look like column "
                "names; delete one, or say --header if the second is a row"
            )
        else:
            break
    return top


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


def _has_names(line: Line, expected: Expected) -> bool:
    return bool(expected.names) and expected.names <= set(map(plain, line.cells))


def _is_header(line: Line, below: Sequence[Line], expected: Expected) -> bool | None:
    """None if it could be either."""
    others = [row for row in below if row.cells != line.cells]
    copies = len(below) - len(others)  # a few are the headers of files that were joined
    n = _signs(line, others if copies < len(below) * _FEW else below, expected)
    numbers = [cell for cell in line.cells if is_number(cell)]
    is_numbering = numbers == list(map(str, range(len(numbers))))
    enough = _MAYBE_NUMBERING if n.names else _SURELY_NUMBERING
    if is_numbering and len(numbers) >= enough:
        return True
    if _has_names(line, expected):
        return not all(is_number(c) or c in expected.words for c in line.cells) or None
    if n.names:
        return (n.names > n.known and not n.numbers) or None
    if n.numbers:
        return None if below and not n.known and _may_be_names(line, below) else False
    if n.known or not n.new + n.lone:
        # A name may be a value too, as "play" is, but then a model would know the name.
        return False if n.known > 2 * n.new or not n.new or expected.names else None
    # To a model, unknown words may be new categories.
    return (not expected.width and bool(n.new or not below)) or None


def _may_be_names(line: Line, below: Sequence[Line]) -> bool:
    """Numbers may be names if they count up, as years do, or stand beside no label."""
    cells = line.cells[: line.filled]
    are_several = len(cells) >= _MAYBE_NUMBERING
    if cells == list(map(str, range(len(cells)))):
        return are_several or all("." in row.cells[0] for row in below)
    labels = Counter(row.cells[line.filled - 1] for row in below)
    numbers = list(filter(is_number, cells))
    whole = map(float, numbers if all(map(str.isdecimal, numbers)) else ())
    count_up = are_several and {b - a for a, b in pairwise(whole)} == {1}
    all_repeat = len(below) >= _ROWS_TO_TELL and min(labels.values()) > 1
    is_word = not is_number(cells[-1])
    return cells[-1] not in labels and (count_up or (all_repeat and is_word))


def _may_head(title: Line, rows: Sequence[Line], width: int, separator: str) -> bool:
    """Whether the last title is too like a header to be skipped."""
    if is_number(title.cells[0]):
        return False
    is_wide = title.filled > max(1, width - 2)
    is_padded = title.fits(width) and title.filled > 1
    return (
        is_padded or (is_wide and separator != SPACES) or _tops_row_names(title, rows)
    )


def _tops_row_names(title: Line, rows: Sequence[Line]) -> bool:
    """R writes a name before each row and none above them, as pandas prints."""
    names = [row.cells[0] for row in rows]
    if len(title.cells) + 1 != len(rows[-1].cells) or len(set(names)) < len(names):
        return False
    if title.text.startswith('"'):
        return True
    are_numbers = all(map(str.isdecimal, names)) and names == sorted(names, key=float)
    return title.filled > 1 and (are_numbers or not any(map(is_number, names)))


def _below_short_header(
    title: Line, rows: Sequence[Line], width: int, expected: Expected
) -> Parts:
    if title.fits(width):
        return Parts(title, rows)
    if not _tops_row_names(title, rows):
        raise ValueError(f"{title.misfit(width)}; --no-header skips it")
    is_set_off = title.text.startswith(('"', " "))
    is_sure = expected.has_header or is_set_off or not is_number(rows[0].cells[0])
    header = title._replace(cells=["", *title.cells])
    return Parts(header, rows, None if is_sure else _doubt(title, "a title"))
