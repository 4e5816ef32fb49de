"""Whether a column is a feature at all, and whether the last is the label."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum

from adaboost_ref.files.table import Doubt, Table, plain
from adaboost_ref.inputs.cells import Category, folded, is_number, value_of

_ID = re.compile(r"(?i:id|row[ ._]?names?|unnamed: ?0(\.[0-9]+)?|\W*#)")
_SOME_ID = re.compile(r".*[a-z](Id|ID)|(?i:.*[\W_]id)")
_HINT_OF_ID = re.compile(
    r"(?i)(.*[\W_])?(idx|index|no|nr|num|number)\.?|id[\W_].*|row(num(ber)?|id)?|serial"
    r"|sno|obs|case|sample|instance|example|record|编号|序号"
    r"|(user|cust|customer|client|patient|student|emp|employee)id"
)
_ROW_OF_AN_EXERCISE = re.compile(
    r"(?i)i|(\w+ )?(point|example)|day|item|observation|patient|person|student|subject"
    r"|customer|.id|样本"
)
_VARIABLE = re.compile(r"[xyzt][0-9]*|X[0-9]+")
_NUMBER_INSIDE = re.compile(r"(?<![\w#<>=≤≥.-])-?[0-9]")  # but not in D1, A-12 or <=30

_LABEL = re.compile(
    r"(class|label|target)(e?s)?([\W_]?(label|class|name))?|.*[\W_](label|target)"
)
_OUTCOME = re.compile(
    r"y|outcome|output|response|result|decision|diagnosis|species|survived|churn|attrition"
)
_WEIGHT = re.compile(r"w|((sample|initial)[ _]?)?weights?")

_MOST_ROWS_OF_AN_EXERCISE, _MOST_COLUMNS_OF_AN_EXERCISE, _ROWS_TO_TELL = 12, 5, 50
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
    name, cells = table.name(j), table.columns[j]
    return bool(
        _ID.fullmatch(name) or (_SOME_ID.fullmatch(name) and _never_repeats(cells))
    )


def holds_names(table: Table, j: int) -> bool:
    """Of a column of words. A `Doubt` if it may be names, or numbers among words."""
    name, cells, values = table.name(j), table.columns[j], table.counts(j)
    numbered = [text for text in values if _NUMBER_INSIDE.search(text)]
    are_many = len(values) > min(_MOST_RANGES, len(cells) / 2)
    if 2 * len(numbered) > len(values) and are_many and j not in table.categories:
        problem = f"{table.place(j, numbered[0])} is text with a number inside"
        raise column_doubt(table, j, problem)
    if _never_repeats(cells):
        return j not in table.categories or len(cells) > _MOST_ROWS_OF_AN_EXERCISE
    is_headed_so = _SOME_ID.fullmatch(name) or plain(name).endswith("name")
    most = (
        _MOST_GROUPS
        if is_headed_so
        else _SELDOM_REPEATS * max(len(cells), _ROWS_TO_TELL)
    )
    if len(values) > most:
        raise column_doubt(table, j, f"{table.title(j)} may only name the rows")
    return False


def may_number_the_rows(table: Table, j: int) -> bool:
    name, cells = table.name(j), table.columns[j]
    if not all(map(str.isdecimal, cells)) or _VARIABLE.fullmatch(name):
        return False
    numbers = set(map(float, cells))
    if not _never_repeats(cells):  # a patient may come twice
        return bool(_SOME_ID.fullmatch(name)) and len(numbers) > _MOST_GROUPS
    is_counting = (
        len(numbers) == len(cells)
        and max(numbers) - min(numbers) < len(cells) / _NEVER_REPEATS
    )
    is_headed_so = _HINT_OF_ID.fullmatch(name)
    if len(cells) <= _MOST_ROWS_OF_AN_EXERCISE:
        return is_counting and bool(is_headed_so or _ROW_OF_AN_EXERCISE.fullmatch(name))
    may_be_serials = name in ("", "X") and (j == 0 or min(numbers) >= _LEAST_SERIAL)
    return bool(is_counting or is_headed_so) or (
        may_be_serials and len(cells) >= _ROWS_TO_TELL
    )


def _never_repeats(cells: Sequence[str]) -> bool:
    return len(set(cells)) >= _NEVER_REPEATS * len(cells)


def presumed_label(
    table: Table, last: int, read: Mapping[int, object], regression: bool
) -> tuple[int, Doubt | None]:
    """The last column, or the likeliest with a doubt. `read` has the features."""

    def either(likeliest: int, other: int, problem: str) -> tuple[int, Doubt]:
        options = (table.option("--label", j) for j in (likeliest, other))
        return likeliest, Doubt(problem, *options)

    claims = {j: _claim(table, j, last) for j in read}
    are_words = {
        j: Category in map(type, cells)
        for j, cells in read.items()
        if j != last and isinstance(cells, list)
    }
    first, rival = next(iter(are_words), 0), max(claims, key=claims.__getitem__)
    if rival != last and claims[rival]:
        both = f"{table.title(rival)} or {table.title(last)}"
        return either(rival, last, f"the label may be {both}")
    values = table.counts(last)
    is_words = last in table.categories or not all(map(is_number, values))
    is_of_its_own_kind = is_words != regression and is_words not in are_words.values()
    is_wide = len(are_words) >= _MOST_COLUMNS_OF_AN_EXERCISE
    is_one_of_many = is_wide and (
        regression or _is_one_of_many(table, last, [*are_words])
    )
    is_binary = _has_two_values(table, last) and not is_one_of_many
    problem = f"nothing shows that the last column, {table.title(last)}, is the label"
    if _WEIGHT.fullmatch(plain(table.name(last))) and not (is_words or regression):
        problem += f", and it may be meant for {table.option('--weight', last)}"
    elif claims[last] or is_of_its_own_kind or is_binary:
        return last, None
    has_holes = sum(values.values()) < len(table.line_numbers)
    is_unlikely = has_holes or is_one_of_many or len(values) > _MOST_GROUPS
    if is_unlikely and _has_two_values(table, first) and not regression:
        return either(first, last, problem)
    return either(last, first, problem)


def _claim(table: Table, j: int, last: int) -> int:
    """How much the column is headed like a label: 0, 1 or 2."""
    name = plain(table.name(j))
    if name == "y" and j != last and table.called("x"):
        return 0  # it is a coordinate
    return 2 if _LABEL.fullmatch(name) else 1 if _OUTCOME.fullmatch(name) else 0


def _is_one_of_many(table: Table, last: int, others: Sequence[int]) -> bool:
    """Whether it ends a run of yes and no, or is like others in a table of them."""
    values = table.counts(last).keys()
    compared = others if _has_two_values(table, others[0]) else others[-1:]
    return len(values) == 2 and any(table.counts(j).keys() == values for j in compared)


def _has_two_values(table: Table, j: int) -> bool:
    """Or more spellings of two, such as 1, +1 and 0."""
    cells = table.counts(j)
    meant = {value_of(folded(c)) for c in cells if len(cells) <= _MOST_GROUPS}
    return len(cells) == 2 or len(meant) == 2
