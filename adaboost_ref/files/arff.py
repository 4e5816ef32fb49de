"""Weka's format: a line that declares each column, and then the rows."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from adaboost_ref.files.table import Column, Kind, Table, check_size
from adaboost_ref.inputs.cells import Category

# As in Weka's ArffLoader, commas and spaces alike part the words, and % ends a line.
_QUOTED = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\"""")
_WORD = re.compile(rf"{_QUOTED.pattern}|[{{}}]|%.*|[^\s,{{}}%]++")
_SPECIAL = re.compile("['\"{}%]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NO_WEIGHTS = "a weight in braces is not read; delete it, or make a column of it"


class _Attribute(NamedTuple):
    name: str
    kind: Kind
    values: Mapping[str, Category] | None = None  # of a nominal one, in their order

    def cell(self, word: str) -> str:
        """Only a bare ? is missing."""
        if word == "?":
            return ""
        if self.kind == "numbers":
            return word.strip("'\"")
        text = _unquoted(word)
        if self.values is None:
            return Category(text)
        if text not in self.values:
            raise ValueError(f"{reprlib.repr(text)} is not a value of {self.name!r}")
        return self.values[text]

    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        if self.kind == "words" and not self.values:
            raise ValueError(f"a sparse row must give the text of {self.name!r}")
        return next(iter(self.values.values())) if self.values else "0"


def read_arff(lines: Sequence[str]) -> Table:
    attributes: list[_Attribute] = []
    rows: dict[int, list[str]] = {}  # by the number of the line
    in_data = False
    for number, words in enumerate(map(_words, lines), start=1):
        try:
            if words and in_data:
                check_size(len(rows) + 1, len(attributes))
                rows[number] = _row(words, attributes)
            elif words and not words[0].startswith("@"):
                raise ValueError("only declarations and % comments come before @data")
            elif words and words[0].lower() == "@attribute":
                attributes.append(_attribute(words[1:]))
            elif words:
                in_data = words[0].lower() == "@data"
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if not rows:
        raise ValueError("there are no rows below a line that says @data")
    cells, numbers = zip(*rows.values(), strict=True), list(rows)
    named = enumerate(zip(attributes, cells, strict=True))
    return Table([Column(j, a.name, each, numbers, a.kind) for j, (a, each) in named])


def _words(line: str) -> list[str]:
    if not _SPECIAL.search(line):  # the quick way
        return line.replace(",", " ").split()
    return [word for word in _WORD.findall(line) if word[0] != "%"]


def _attribute(words: Sequence[str]) -> _Attribute:
    name, kind, *rest = *words, "", ""
    if "{" in rest:
        raise ValueError(_NO_WEIGHTS)
    if kind == "{" and words[-1] == "}":
        values = {text: Category(text) for text in map(_unquoted, words[2:-1])}
        return _Attribute(_unquoted(name), "words", values)
    if kind.lower().startswith(("numeric", "real", "integer")):
        return _Attribute(_unquoted(name), "numbers")
    if kind.lower() in ("string", "date"):
        return _Attribute(_unquoted(name), "words")
    raise ValueError(
        "an attribute has a name, in quotes if it holds a space, and then numeric, "
        f"string, date or {{a,b}}, not {reprlib.repr(kind)}"
    )


def _row(words: Sequence[str], attributes: Sequence[_Attribute]) -> list[str]:
    width = len(attributes)
    if "{" in words[1:]:
        raise ValueError(_NO_WEIGHTS)
    if words[0] != "{":
        if len(words) != width:
            raise ValueError(
                f"there are {len(words)} values for {width} attributes; write ? for a "
                "missing one, and quote one that holds a space"
            )
        return list(map(_Attribute.cell, attributes, words))
    pairs = zip(words[1:-1:2], words[2:-1:2], strict=False)
    given = {float(index): word for index, word in pairs if index.isdecimal()}
    if 2 * len(given) + 2 != len(words) or max(given, default=0) >= width:
        raise ValueError(f"each value needs an index of its own, below {width}")
    return [
        each.cell(given[j]) if j in given else each.omitted()
        for j, each in enumerate(attributes)
    ]


def _unquoted(word: str) -> str:
    """An empty text keeps its quotes, which tell it from a missing value."""
    if len(word) <= len("''") or not _QUOTED.fullmatch(word):
        return word
    return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), word[1:-1])
