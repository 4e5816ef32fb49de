"""Whether a column is a feature at all, or only tells the rows apart.

Words that hardly repeat are names, and a column headed "id" is one. Both are left out.
A column that only resembles these is a question.
"""

import re
from collections.abc import Collection, Container, Sequence
from enum import Enum

from adaboost_ref.files.table import Doubt, Table, plain
from adaboost_ref.inputs.cells import is_number

_ID = re.compile(r"(?i:id|row[ ._]?names?|unnamed: ?0(\.[0-9]+)?|\W*#)")
_SOME_ID = re.compile(r".*[a-z](Id|ID)|(?i:.*[\W_]id)")
_HINT_OF_ID = re.compile(
    r"(?i)(.*[\W_])?(idx|index|no|nr|num|number|point|example)\.?|id[\W_].*|i"
    r"|(row|user|cust|customer|client|patient|student|emp|employee|t)(id)?|rownum(ber)?"
    r"|serial|sno|obs|observation|case|sample|instance|record|day|item|person|subject"
    r"|编号|序号|样本"
)
_VARIABLE = re.compile(r"[xyzt][0-9]*|X[0-9]+")
_NUMBER_INSIDE = re.compile(r"(?<![\w#<>=≤≥.-])-?[0-9]")  # but not in D1, A-12 or <=30

_MOST_ROWS_OF_AN_EXERCISE, _ROWS_TO_TELL = 12, 50
_NEVER_REPEATS, _SELDOM_REPEATS = 0.9, 0.7  # different values, as a share of the rows
_MOST_GROUPS, _MOST_RANGES = 20, 12  # that may go by an id or a name, and by numbers
_LEAST_SERIAL = 100_000


class LeftOut(Enum):
    ASKED = "as asked"
    ID = "an id"
    NAMES = "text that hardly repeats"
    EMPTY = "empty"


def column_doubt(
    table: Table, j: int, problem: str, may_be_slip: bool = False
) -> Doubt:
    options = table.option("--ignore", j), table.option("--keep", j)
    return Doubt(problem, *options, may_be_slip=may_be_slip)


def is_id(table: Table, j: int) -> bool:
    is_some_id = _SOME_ID.fullmatch(table.name(j)) and _never_repeats(table.columns[j])
    return bool(is_some_id or _ID.fullmatch(table.name(j)))


def holds_names(table: Table, j: int, values: Collection[str]) -> bool:
    """Of a column of words. It raises a `Doubt` if that is unclear."""
    name, n_rows = table.name(j), len(table.columns[j])
    numbered = [text for text in values if _NUMBER_INSIDE.search(text)]
    are_many = len(values) > min(_MOST_RANGES, n_rows / 2)
    if 2 * len(numbered) > len(values) and are_many and j not in table.categories:
        problem = f"{table.place(j, numbered[0])} is text with a number inside"
        raise column_doubt(table, j, problem)
    if _never_repeats(table.columns[j]):
        return j not in table.categories or n_rows > _MOST_ROWS_OF_AN_EXERCISE
    is_headed_so = _SOME_ID.fullmatch(name) or plain(name).endswith("name")
    seldom_repeats = len(values) > _SELDOM_REPEATS * max(n_rows, _ROWS_TO_TELL)
    if seldom_repeats or (is_headed_so and len(values) > _MOST_GROUPS):
        raise column_doubt(table, j, f"{table.title(j)} may only name the rows")
    return False


def may_number_the_rows(table: Table, j: int) -> bool:
    """Of whole numbers that hardly repeat, if two of three signs say so.

    They count the rows, they are headed like an id, or they are too many for chance.
    """
    name, cells = table.name(j), table.columns[j]
    if not all(map(str.isdecimal, cells)) or _VARIABLE.fullmatch(name):
        return False
    numbers, n_rows = set(map(float, cells)), len(cells)
    if not _never_repeats(cells):  # a patient may come twice
        return bool(_SOME_ID.fullmatch(name)) and len(numbers) > _MOST_GROUPS
    has_few_gaps = (max(numbers) - min(numbers)) * _NEVER_REPEATS < n_rows
    is_counting = len(numbers) == n_rows and has_few_gaps
    is_hinted = bool(_HINT_OF_ID.fullmatch(name))
    if name in ("", "X") and n_rows >= _ROWS_TO_TELL:  # X is R's word for no name
        is_hinted = j == 0 or min(numbers) >= _LEAST_SERIAL
    return is_counting + is_hinted + (n_rows > _MOST_ROWS_OF_AN_EXERCISE) >= 2


def naming_column(table: Table, used: Container[object]) -> Sequence[str] | None:
    """The first column of ids or names that is not otherwise used."""
    for j, cells in enumerate(table.columns):
        if j in used or not all(cells):
            continue
        are_names = _never_repeats(cells) and not all(map(is_number, cells))
        if are_names or is_id(table, j):
            return cells
    return None


def _never_repeats(cells: Sequence[str]) -> bool:
    return len(set(cells)) >= _NEVER_REPEATS * len(cells)
