"""Whole files read as text or as JSON."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

from adaboost_ref.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_JSON_DEPTH

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_NOT_FINITE = re.compile(
    r'"(?:[^"\\]++|\\.)*+"|(-?\binf(?:inity)?\b)|-?\b(nan)\b', re.I
)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{'stdin' if place == '-' else place}: {error}") from None


def read_text(path: str | Path) -> str:
    """The text of a UTF-8 file, or of stdin if the path is "-"."""
    if path == "-" and sys.stdin is None:
        raise ValueError("it is closed")
    with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text; save it as UTF-8") from None


def parse_json(text: str) -> object:
    if text.count(",") + text.count("[") + text.count("{") > MAX_CELLS:
        raise ValueError(f"the JSON has over {MAX_CELLS:,} values")
    brackets = re.sub(r"[^\[\]{}]+", "", _JSON_STRING.sub("", text))
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(depth > MAX_JSON_DEPTH for depth in depths):
        raise ValueError(f"the JSON is nested over {MAX_JSON_DEPTH} deep")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error}") from None


def parse_record(text: str) -> object:
    """JSON, with infinities and NaN also as C, R and Julia print them."""

    def spelled(match: re.Match[str]) -> str:
        word = match[1] or match[2]
        return f'"{word}"' if word else match[0]

    lower = text.lower()
    has_any = "inf" in lower or "nan" in lower
    return parse_json(_NOT_FINITE.sub(spelled, text) if has_any else text)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"the field {name!r} is given twice")
        fields[name] = value
    return fields
