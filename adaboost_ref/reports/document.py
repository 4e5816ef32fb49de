"""The blocks that a report is made of. Text, Markdown and HTML only format them.

A formula is plain text, such as "1/2 ln((1 - e_1) / e_1)": see `typesetting.py`.
Any other string may be a user's, and stays text.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

TITLE = "AdaBoost, round by round"


class Prose(str):
    """A sentence that has formulas between dollar signs."""

    __slots__ = ()


class Paragraph(NamedTuple):
    sentences: Sequence[str]
    is_aside: bool = False


class Choice(NamedTuple):
    """A round's classifier."""

    name: str  # a formula
    outline: Sequence[str]  # one line, unless it is a tree
    ties: Sequence[str]
    wrong_rows: str


class Equation(NamedTuple):
    """name = steps[0] = steps[1] and so on, all of them formulas."""

    name: str
    steps: Sequence[str]
    continues: bool = False  # the equation above, as one of its cases does


class Display(NamedTuple):
    equations: Sequence[Equation]


class Table(NamedTuple):
    """A header, and then the rows. The last column is text, and the rest figures."""

    rows: Sequence[Sequence[str]]
    folded_as: str = ""  # what a page shows of it until it is opened

    @staticmethod
    def of_columns(*columns: Sequence[str]) -> "Table":
        return Table(list(zip(*columns, strict=True)))


class Figure(NamedTuple):
    svg: str
    caption: str = ""


class Figures(NamedTuple):
    figures: Sequence[Figure]


class Code(NamedTuple):
    source: str


class Beside(NamedTuple):
    """Side by side on a page, and elsewhere one after the other."""

    left: Sequence["Block"]
    right: Sequence["Block"]


class Section(NamedTuple):
    title: str
    blocks: Sequence["Block"]


Block: TypeAlias = (
    Paragraph | Choice | Display | Table | Figures | Code | Beside | Section
)
