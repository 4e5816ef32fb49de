"""Decides what parts the cells of a table: once, from the lines near its top.

It is the separator that gives the most lines the same number of cells. Names hold
spaces too, so spaces give way to any other, unless that leaves numbers in one cell.
"""

from collections.abc import Sequence
from itertools import accumulate, dropwhile, islice, takewhile
from typing import NamedTuple

from adaboost_ref.files.lines import COMMENT, QUOTED, SPACES, Line, split, usual_width
from adaboost_ref.files.table import Expected, plain
from adaboost_ref.inputs.cells import is_number

SEPARATORS = "\t", ";", "|", ",", "\N{FULLWIDTH COMMA}", SPACES  # a draw goes in order
_NONE = "\0"  # for a table of one column
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 100_000


class _Fitness(NamedTuple):
    """Each field settles a draw in those before it."""

    parts_the_lines: bool
    is_strongest: bool
    lines_alike: int
    parts_all_numbers: bool
    has_numbers: bool  # or is a tab, which no cell holds by chance


def separator_of(texts: Sequence[str], expected: Expected) -> str:
    """The one that fits best, but a model's own unless another reads better."""
    sample = _sample(texts)
    lines = {s: list(split(sample, s)) for s in (*SEPARATORS, _NONE)}
    scores = {s: _fitness(lines[s], s) for s in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if not scores[best].parts_the_lines:
        best = _NONE
    if best == "," and scores[best] == scores[SPACES] and not expected.width:
        raise ValueError("a row's comma may part cells or be decimal; add a header")

    def is_known(cell: str) -> bool:
        return (
            is_number(cell) or cell in expected.words or plain(cell) in expected.names
        )

    def readability(separator: str) -> tuple[bool, int]:
        is_wide = any(len(line.cells) >= expected.width for line in lines[separator])
        return is_wide, sum(all(map(is_known, line.cells)) for line in lines[separator])

    choices = [expected.separator, best] if expected.separator else [best, _NONE]
    return max(choices, key=readability) if expected.width else best


def _sample(texts: Sequence[str]) -> list[str]:
    """Without quotes: what is in them is one cell under any separator."""
    rows = dropwhile(COMMENT.match, filter(str.strip, texts))
    top = list(islice(rows, _SAMPLE_LINES))
    sizes = takewhile(_SAMPLE_CHARACTERS.__gt__, accumulate(map(len, top)))
    text = "\n".join(top[: len(list(sizes)) + 3])
    masked = QUOTED.sub(lambda m: "0" if is_number(m[1]) else "text", text)
    return masked.replace('"', "'").split("\n")


def _fitness(lines: Sequence[Line], separator: str) -> _Fitness:
    lines = [line for line in lines if line.filled and not line.is_comment]
    rows = lines[len(lines) // 2 :]  # which are below any titles
    cells = [cell for line in rows[-3:] for cell in line.cells]
    words = [cell for cell in cells if cell and not is_number(cell)]
    width = usual_width(rows)
    if separator == "," and not any(", " in line.text for line in rows):
        lines = [line for line in lines if ", " not in line.text]  # those are prose
    return _Fitness(
        2 * sum(len(line.cells) > 1 for line in rows) >= len(rows) > 0,
        separator != SPACES or {*"".join(words)}.isdisjoint(SEPARATORS),
        sum(line.fits(width) and len(line.cells) > 1 for line in lines),
        not any(all(map(is_number, word.split())) for word in words),
        separator == "\t" or any(map(is_number, cells)),
    )
