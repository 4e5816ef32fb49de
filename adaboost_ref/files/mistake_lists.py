"""Reads a pool of mistakes: "rows: A B C", then lines such as "h1: A C"."""

import io
import re
import unicodedata
from fractions import Fraction

from adaboost_ref.inputs.mistakes import Mistakes

_ROWS, _WEIGHTS, _NO_MISTAKES = "rows", "weights", (["none"], ["-"])
_WEIGHT = re.compile(r"[0-9]{1,30}/[1-9][0-9]{0,29}|[0-9]{0,30}\.?[0-9]{1,30}")


def read_mistakes(text: str) -> tuple[Mistakes, list[Fraction] | None]:
    """The pool, and the first weights if a line such as "weights: 1/4 3/4" has them."""
    lists: dict[str, list[str]] = {}
    line_of: dict[str, int] = {}
    lines = io.StringIO(unicodedata.normalize("NFC", text), newline=None)
    for number, line in enumerate(map(str.strip, lines), start=1):
        if not line or line.startswith(("# ", "```")) or line == "#":
            continue
        name, colon, rest = (part.strip() for part in line.rpartition(":"))
        if not colon or not name:
            raise ValueError(f"line {number} is not of the form 'h1: A C'")
        name = name.lower() if name.lower() in (_ROWS, _WEIGHTS) else name
        if name in lists:
            raise ValueError(f"line {number}: {name!r} is given twice")
        lists[name], line_of[name] = _names(rest), number
    rows, weights = lists.pop(_ROWS, None), lists.pop(_WEIGHTS, None)
    if rows is None or not lists:
        raise ValueError(
            "there must be a line such as 'rows: A B C' or 'rows: 10', and then one "
            "such as 'h1: A C' for each classifier"
        )
    for name, wrong in lists.items():
        if wrong in _NO_MISTAKES and wrong[0] not in rows:
            lists[name] = []
        elif len(wrong) == 1 and wrong[0] not in rows:
            lists[name] = wrong[0].split()
    if len(rows) == 1:
        rows = rows[0].split()
    is_count = len(rows) == 1 and re.fullmatch("[0-9]{1,18}", rows[0])
    pool = Mistakes(lists, int(rows[0]) if is_count else rows)
    if weights is None:
        return pool, None
    return pool, _weights(" ".join(weights).split(), len(pool.rows), line_of[_WEIGHTS])


def _weights(cells: list[str], n_rows: int, line: int) -> list[Fraction]:
    for cell in cells:
        if not _WEIGHT.fullmatch(cell):
            raise ValueError(
                f"line {line}: {cell!r} is not a weight such as 1/8 or 0.2"
            )
    if len(cells) != n_rows:
        given = f"{len(cells)} weight" + "s" * (len(cells) != 1)
        raise ValueError(f"line {line} has {given}, for {n_rows} rows")
    weights = list(map(Fraction, cells))
    if not any(weights):
        raise ValueError(f"line {line}: every weight is zero")
    return weights


def _names(text: str) -> list[str]:
    """Separated by commas. A list with none is split later, unless it is one name."""
    return [
        name.strip() for name in re.split("[,;]", text.strip("{}[]")) if name.strip()
    ]
