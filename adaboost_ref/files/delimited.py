"""Finds the table in a text file whose cells are parted by a separator."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from adaboost_ref.files.header import Parts, parts_of
from adaboost_ref.files.lines import SPACES, Line, split, usual_width
from adaboost_ref.files.separator import separator_of
from adaboost_ref.files.table import Expected, Table, check_size
from adaboost_ref.inputs.cells import is_blank, is_number

# A comment, a code fence or a drawn line, which is skipped if it is too short or long.
_ASIDE = re.compile(r"\s*+(?:#|```|[-=+|:\s]{3,}+$)")
_UNDERLINE = {"|": re.compile(":?-++:?"), SPACES: re.compile("[-=]{3,}+")}


def read_delimited(texts: Sequence[str], expected: Expected) -> Table:
    separator = separator_of(texts, expected)
    every_line = list(split(texts, separator))
    lines = [line for line in every_line if line.filled and not line.is_comment]
    if not lines:
        raise ValueError("there are no rows")
    parted = [line for line in lines if line.filled > 1 or not _ASIDE.match(line.text)]
    width = usual_width(parted or lines)
    check_size(len(lines), width)
    lines = [line for line in lines if line.fits(width) or not _ASIDE.match(line.text)]
    first = next(line for line in lines if line.filled == width)
    above = every_line[: every_line.index(first)]
    if above and _is_hashed_header(above[-1], first, separator):
        lines.insert(lines.index(first), above[-1])
    if underline := _underline(lines, width, separator):
        i = lines.index(underline)
        header, rows, doubt = Parts(lines[i - 1], lines[i + 1 :])
    else:
        header, rows, doubt = parts_of(lines, width, separator, expected)
    if not rows:
        raise doubt or ValueError("there are no rows below the header")
    _check_rows(rows, width, None if doubt else header)
    columns = list(zip(*(line.cells for line in rows), strict=False))
    start = header.number if header else 0
    comments = [line for line in every_line if line.is_comment and line.number > start]
    _check_comments(comments, columns, start or rows[0].number)

    used = {start, underline and underline.number, *(line.number for line in rows)}
    unused = [line for line in every_line if line.number not in used]
    empty = [line.number for line in unused if not line.filled]
    if width == 1:  # a spreadsheet saves an empty cell as a blank line
        empty += [n for n, text in enumerate(texts, start=1) if not text.strip()]
    table = Table(
        header.cells if header else None,
        columns,
        [line.number for line in rows],
        separator,
        skipped=[line.number for line in unused if line.filled],
        gaps=sorted(n for n in empty if start < n < rows[-1].number),
        doubt=doubt,
    )
    return _without_margins(table) if header else table


def _is_hashed_header(comment: Line, first: Line, separator: str) -> bool:
    """Such as "# of rooms,price", or one from NumPy's savetxt, above numbers."""
    is_prose = separator == SPACES or f"{separator} " in comment.text
    are_names = comment.filled > 1 and not any(map(is_number, comment.cells))
    is_over_a_row = first.fits(comment.filled) and any(map(is_number, first.cells))
    return comment.is_comment and are_names and is_over_a_row and not is_prose


def _check_rows(rows: Sequence[Line], width: int, header: Line | None) -> None:
    for line in rows:
        if not line.fits(width):
            raise ValueError(line.misfit(width))
        if header and line.cells == header.cells:
            raise ValueError(
                f"line {line.number} repeats the names in line {header.number}; delete "
                "it, or say --no-header if both are rows"
            )


def _without_margins(table: Table) -> Table:
    """Empty columns with no name go, and the row names of pandas and R go apart."""
    pairs = zip(table.header or (), table.columns, strict=False)
    named = [(name, cells) for name, cells in pairs if name or any(cells)]
    row_names = named.pop(0)[1] if named[1:] and not named[0][0] else None
    header, columns = [name for name, _ in named], [cells for _, cells in named]
    return replace(table, header=header, columns=columns, row_names=row_names)


def _underline(lines: Sequence[Line], width: int, separator: str) -> Line | None:
    """The second line of a Markdown table, whose dashes are like no cell below them."""
    fitting = (line for line in lines if line.fits(width))
    second, dashes = next(islice(fitting, 1, None), None), _UNDERLINE.get(separator)
    if not (second and dashes and all(map(dashes.fullmatch, second.cells))):
        return None
    below = {cell for line in fitting for cell in line.cells}
    is_framed = second.text.lstrip().startswith("|")
    return second if is_framed or below.isdisjoint(second.cells) else None


def _check_comments(
    comments: Sequence[Line], columns: Sequence[Sequence[str]], start: int
) -> None:
    """A comment could not be a row if it has another width, or a word among numbers."""
    fitting = [line for line in comments if line.fits(len(columns))]
    values = [{c for c in {*each} if not is_blank(c)} for each in columns if fitting]
    numeric = [j for j, each in enumerate(values) if each and all(map(is_number, each))]
    for line in fitting:
        cells = line.cells[: len(columns)]
        is_like_a_row = any(is_number(c) or c in values[j] for j, c in enumerate(cells))
        could_be_row = all(is_number(cells[j]) or is_blank(cells[j]) for j in numeric)
        if could_be_row and (is_like_a_row or line.number > start):
            raise ValueError(
                f"line {line.number}: the # may start a comment or belong to a cell; "
                "delete the comment, or put the cell in quotes"
            )
