"""Decides what parts the cells of a table: once, from the lines near its top."""

import re
from collections.abc import Sequence
from itertools import islice

from adaboost_ref.files.lines import COMMENT, SPACES, Line, split, usual_width
from adaboost_ref.files.table import Expected, plain
from adaboost_ref.inputs.cells import is_number

SEPARATORS = "\t", ";", "|", ",", "\N{FULLWIDTH COMMA}", SPACES  # a draw goes in order
_NONE = "\0"  # for a table of one column
_QUOTED = re.compile(r'(?<![^\s;|,])"((?:[^"]++|"")*+)"')
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _ROWS_SEEN = 200, 100_000, 3


def separator_of(texts: Sequence[str], expected: Expected) -> str:
    """The one that fits best, but a model's own unless the other reads more rows."""
    sample = _sample(texts)
    lines = {s: [x for x in split(sample, s) if x.filled] for s in (*SEPARATORS, _NONE)}
    fitness = {s: _fitness(lines[s], s) for s in SEPARATORS}
    best = max(fitness, key=fitness.__getitem__) if any(fitness.values()) else _NONE
    if expected.width:
        choices = [expected.separator, best] if expected.separator else [best, _NONE]
        return max(choices, key=lambda s: _readability(lines[s], expected))
    if best == "," and fitness[best] == fitness[SPACES]:
        raise ValueError("a row's comma may part cells or be decimal; add a header")
    return best


def _sample(texts: Sequence[str]) -> list[str]:
    """Without quotes: what is in them is one cell under any separator."""
    lines = (text for text in texts if text.strip() and not COMMENT.match(text))
    top = list(islice(lines, _SAMPLE_LINES))
    n_short = "\n".join(top).count("\n", 0, _SAMPLE_CHARACTERS)
    text = "\n".join(top[: n_short + _ROWS_SEEN])
    masked = _QUOTED.sub(lambda m: "0" if is_number(m[1]) else "text", text)
    return masked.replace('"', "'").split("\n")


def _fitness(lines: Sequence[Line], separator: str) -> tuple[int, ...]:
    """Above all, how many lines get the same number of cells. Empty if it is unfit."""
    rows = lines[len(lines) // 2 :]  # which are below any titles
    if 2 * sum(len(line.cells) > 1 for line in rows) < max(len(rows), 1):
        return ()
    width = usual_width(rows)
    cells = [cell for line in rows[-_ROWS_SEEN:] for cell in line.cells]
    words = [cell for cell in cells if cell and not is_number(cell)]
    if separator == "," and not any(", " in line.text for line in rows):
        lines = [line for line in lines if ", " not in line.text]  # those are prose
    # Names hold spaces, so spaces give way to any other separator that a word holds.
    gives_way = separator == SPACES and not {*"".join(words)}.isdisjoint(SEPARATORS)
    lines_alike = sum(line.fits(width) and len(line.cells) > 1 for line in lines)
    joins_numbers = any(all(map(is_number, word.split())) for word in words)
    finds_numbers = separator == "\t" or any(map(is_number, cells))
    return not gives_way, lines_alike, not joins_numbers, finds_numbers


def _readability(lines: Sequence[Line], expected: Expected) -> tuple[bool, int]:
    """Whether any line is wide enough for the model, and how many it knows in full."""

    def is_known(cell: str) -> bool:
        return (
            is_number(cell) or cell in expected.words or plain(cell) in expected.names
        )

    is_wide = any(len(line.cells) >= expected.width for line in lines)
    return is_wide, sum(all(map(is_known, line.cells)) for line in lines)
