"""What a model remembers of how its training file was written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Notation(NamedTuple):
    mark: str | None = None  # the decimal mark, if the file shows one
    has_thousands: bool = False  # marks between thousands are read only on request


@dataclass(frozen=True)
class Layout:
    # The label, and then the other columns that are no feature.
    other_columns: Sequence[int] = field(default_factory=list)
    label_name: str | None = None
    spellings: Mapping[str, str] = field(default_factory=dict)  # by str(label)
    separator: str | None = None
    notation: Notation = field(default_factory=Notation)
    ignores_case: bool = False

    def spelled(self, label: object) -> str:
        """The label as the file wrote it, such as +1 or 007."""
        return self.spellings.get(str(label), str(label))
