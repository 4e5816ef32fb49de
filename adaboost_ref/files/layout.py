"""What a model remembers of its training file, and what that says of a new file."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from adaboost_ref.files.numerals import Notation


@dataclass(frozen=True)
class Layout:
    other_columns: Sequence[int] = ()  # the label, then the rest that are no feature
    label_name: str | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)  # by str(label)
    separator: str | None = None
    notation: Notation = field(default_factory=Notation)
    ignores_case: bool = False

    def spelled(self, label: object) -> str:
        """The label as the file wrote it, such as +1 or 007."""
        return self.spellings.get(str(label), str(label))


class Expected(NamedTuple):
    """What is known before a file is read. All but the first come from a model."""

    has_header: bool | None = None
    width: int = 0
    separator: str | None = None
    names: Set[str] = frozenset()  # in their plain form
    words: Set[str] = frozenset()  # its categories and labels
