"""What a cell of text may be, and what a column of them is: for files and Python."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_MINUSES = "\N{MINUS SIGN}\N{EN DASH}"  # as books and slides print it
_AS_HYPHENS = str.maketrans(dict.fromkeys(_MINUSES, "-"))
_SIGN = f"[-+{_MINUSES}]?"
_DECIMAL = r"(?:[0-9]*+[.,][0-9]++|[0-9]++\.?)"
NUMBER = re.compile(rf"{_SIGN}{_DECIMAL}(?:[eE]{_SIGN}[0-9]{{1,9}})?")
GROUPED = {  # by the decimal mark
    ".": re.compile(rf"{_SIGN}[1-9][0-9]{{0,2}}(?:[,\s][0-9]{{3}})++(?:\.[0-9]++)?"),
    ",": re.compile(rf"{_SIGN}[1-9][0-9]{{0,2}}(?:[.\s][0-9]{{3}})++(?:,[0-9]++)?"),
}
# As $1,200 and 10% are, or the first and last cells of a pasted list, [1.5 and 0].
DRESSED = re.compile(r"[-+(\['$€£¥\s]*+[0-9][0-9,'\s]*+(\.[0-9]*+)?[%$€£)\]'\s]*+")
_WITH_UNIT = re.compile(rf"{NUMBER.pattern} ?([^\W\d]++)")
_FRACTION = re.compile(rf"{_SIGN}([0-9]{{1,30}})/([1-9][0-9]{{0,29}})")
_INFINITE = re.compile(rf"{_SIGN}(?:inf|infinity|\N{{INFINITY}})", re.IGNORECASE)
_MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "<null>", "<na>"])
_TRUTHS = {"true": True, "false": False}

NOT_A_NUMBER = "is not a finite number"

_LEAST_BLOOD_PRESSURE = 20
_MOST_GRADES, _MOST_SIZES = 12, 5  # as in 2, 3, 4, more; and in 8 GB, 16 GB
_LEAST_REPEATS, _LEAST_SHARE = 3, 1 / 20  # of cells that are meant, and no slips


class Category(str):
    """Text that is a category whatever it looks like: `Category("3")`."""

    __slots__ = ()


class Odd(NamedTuple):
    cell: str
    problem: str


def is_blank(text: str) -> bool:
    """Whether the text stands for a missing value."""
    return not isinstance(text, Category) and text.strip().lower() in _MISSING


def plain_minus(text: str) -> str:
    return text if text.isascii() else text.translate(_AS_HYPHENS)


def is_number(text: str) -> bool:
    """Under either decimal mark, or as a fraction. A reading such as 120/80 is none."""
    if NUMBER.fullmatch(text):
        return True
    if fraction := _FRACTION.fullmatch(text):
        top, bottom = map(int, fraction.groups())
        return top <= bottom or bottom < _LEAST_BLOOD_PRESSURE
    return any(pattern.fullmatch(text) for pattern in GROUPED.values())


def value_of(text: str) -> float | str:
    """The number or the truth that the text spells, or else the text."""
    if NUMBER.fullmatch(text):
        return float(plain_minus(text).replace(",", "."))
    return _TRUTHS.get(text.lower(), text)


def odd_cell(counts: Mapping[str, int]) -> Odd | None:
    """What keeps a column from being all numbers or all words, given its cells' counts.

    A short scale of whole numbers and words, such as 2, 3, 4 and more, is all words.
    """
    words = [text for text in counts if not is_number(text)]
    if not words:
        return None
    units = {match and match[1] for match in map(_WITH_UNIT.fullmatch, words)}
    have_one_unit = len(units) == 1 and None not in units and len(words) > _MOST_SIZES
    if have_one_unit or all(map(DRESSED.fullmatch, words)):
        return Odd(words[0], NOT_A_NUMBER)
    numbers = (text.removesuffix(".0") for text in counts if is_number(text))
    is_scale = len(counts) <= _MOST_GRADES and not {*"".join(numbers)} & {*".,"}
    return stray_cell(counts, may_mix=is_scale)


def stray_cell(counts: Mapping[str, int], may_mix: bool) -> Odd | None:
    """A word among numbers, or the reverse. Where they may mix, only a rare one."""
    numbers = {text: n for text, n in counts.items() if is_number(text)}
    words = {text: n for text, n in counts.items() if text not in numbers}
    if not numbers or not words:
        return None
    if infinite := next(filter(_INFINITE.fullmatch, words), None):
        return Odd(infinite, NOT_A_NUMBER)
    fewer = min(words, numbers, key=lambda kind: sum(kind.values()))
    share = sum(fewer.values()) / sum(counts.values())
    if may_mix and min(fewer.values()) >= _LEAST_REPEATS and share >= _LEAST_SHARE:
        return None
    if len(numbers) < len(words) and fewer is numbers:
        return Odd(min(numbers, key=counts.__getitem__), "is a number among words")
    return Odd(min(words, key=counts.__getitem__), NOT_A_NUMBER)


def folded(text: str) -> str:
    """Without what tells spellings apart: case, spacing, encoding, a last full stop."""
    bare = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return "".join(c for c in bare if unicodedata.category(c) != "Cf").removesuffix(".")


def look_alikes(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two spellings of one word. A `Category` is meant as it stands."""
    spellings: dict[str, str] = {}
    for text in texts:
        first = spellings.setdefault(folded(text), text)
        if first != text and not isinstance(text, Category):
            return first, text
    return None


def check_apart(numbers: Iterable[object], floats: Iterable[float], where: str) -> None:
    """Refuse two different numbers that have become one float."""
    first_with: dict[float, object] = {}
    for number, rounded in zip(numbers, floats, strict=True):
        first = first_with.setdefault(rounded, number)
        if first != number and type(first) is type(number):
            raise ValueError(
                f"in {where}, {first} and {number} differ by less than a float can "
                "hold; shift the column, or round it"
            )
