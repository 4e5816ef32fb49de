"""Whether the last column may be taken for the label without asking.

It may if no other is headed like a label, and it stands out: by its heading, by having
two values, or as the only column of words. A regression's is the only one of numbers.
"""

import re
from collections.abc import Mapping, Sequence

from adaboost_ref.files.table import Doubt, Table, plain
from adaboost_ref.inputs.cells import Category, folded, is_blank, is_number, value_of

_LABEL = re.compile(
    r"(class|label|target)(e?s)?([\W_]?(label|class|name))?|.*[\W_](label|target)"
)
_OUTCOME = re.compile(
    "y|outcome|output|response|result|decision|diagnosis|species|survived|churn|attrition"
)
_WEIGHT = re.compile(r"w|((sample|initial)[ _]?)?weights?")
_MOST_FEATURES_OF_AN_EXERCISE, _MOST_LIKELY_CLASSES = 4, 20


def presumed_label(
    table: Table, last: int, read: Mapping[int, object], regression: bool
) -> tuple[int, Doubt | None]:
    """The last column, or the likeliest with a doubt. `read` has the features."""

    def either(likeliest: int, other: int, problem: str) -> tuple[int, Doubt]:
        options = (table.option("--label", j) for j in (likeliest, other))
        return likeliest, Doubt(problem, *options)

    claims = {j: _claim(table, j, last) for j in read}
    rival = max(claims, key=claims.__getitem__)
    if rival != last and claims[rival]:
        both = f"{table.title(rival)} or {table.title(last)}"
        return either(rival, last, f"the label may be {both}")

    others = {j: c for j, c in read.items() if j != last and isinstance(c, list)}
    values = table.counts(last).keys()
    is_words = last in table.categories or not all(map(is_number, values))
    has_own_kind = all((Category in map(type, c)) != is_words for c in others.values())
    is_wide = len(others) > _MOST_FEATURES_OF_AN_EXERCISE
    blends_in = is_wide and (regression or _is_like_another(table, last, [*others]))
    is_binary = _has_two_values(table, last) and not blends_in
    problem = f"nothing shows that the last column, {table.title(last)}, is the label"
    if _WEIGHT.fullmatch(plain(table.name(last))) and not (is_words or regression):
        problem += f", and it may be meant for {table.option('--weight', last)}"
    elif claims[last] or is_binary or (has_own_kind and is_words != regression):
        return last, None
    first = min(others, default=0)
    is_unlikely = len(values) == 2 or len(values) > _MOST_LIKELY_CLASSES
    if is_unlikely and _has_two_values(table, first) and not regression:
        return either(first, last, problem)
    return either(last, first, problem)


def _claim(table: Table, j: int, last: int) -> int:
    """How much the column is headed like a label: 0, 1 or 2."""
    name = plain(table.name(j))
    if name == "y" and j != last and table.called("x"):
        return 0  # it is a coordinate
    return 2 if _LABEL.fullmatch(name) else 1 if _OUTCOME.fullmatch(name) else 0


def _is_like_another(table: Table, last: int, others: Sequence[int]) -> bool:
    """With no header a label is at one end, so only the columns at the ends count."""
    values = table.counts(last).keys()
    compared = others if table.header else (others[0], others[-1])
    # The first cell mostly tells, which spares a count of the whole column.
    tops = {j: table.columns[j][0] for j in compared}
    alike = (j for j, top in tops.items() if top in values or is_blank(top))
    return any(table.counts(j).keys() == values for j in alike)


def _has_two_values(table: Table, j: int) -> bool:
    """Or more spellings of two, such as 1, +1 and 0."""
    cells = table.counts(j)
    meant = {value_of(folded(c)) for c in cells if len(cells) <= _MOST_LIKELY_CLASSES}
    return len(cells) == 2 or len(meant) == 2
