"""Turns a notebook's cells into Python that defines what IPython would define.

Python's parser says which line is not Python, and only that line is rewritten.
"""

import ast
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import parse_json, read_text

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_PROMPT = re.compile(r"^[ \t]*(>>>|In \[\d+\]:|\.{3,}:?)( |$)", re.MULTILINE)
_ESCAPE = re.compile(r"(\s*)([^!%#]+= *(?=[!%]))?([!%?,;/].*|[^#]*\?)\s*")
_PYLAB = "import numpy, numpy as np; from numpy import *; import pylab as plt, pylab"


def code_cells(path: Path) -> Iterator[tuple[int, str]]:
    """Each with its number among all the cells."""
    cells = Fields(parse_json(read_text(path))).children("cells")
    for number, cell in enumerate(cells, start=1):
        if cell["cell_type"] == "code":
            given = cell["source"]
            lines = [given] if isinstance(given, str) else cell.items("source")
            yield number, "".join(map(str, lines)).replace("\r\n", "\n")


def as_python(cell: str) -> str:
    """Each line keeps its number. A ValueError says why the cell defines nothing."""
    source = textwrap.dedent(cell)
    if magic := _CELL_MAGIC.match(source):
        name, words, body = magic[1], magic[2].split(), source[magic.end() :]
        if name in ("time", "capture", "prun"):
            return "\n" * magic[0].count("\n") + as_python(body)
        if name in ("writefile", "file") and words:
            mode = "a" if {"-a", "--append"} & set(words) else "w"
            file = words[-1].strip("'\"")
            opened = f"open({file!r}, {mode!r}, encoding='utf-8')"
            return f"with {opened} as _file: print({body[1:]!r}, file=_file)"
        raise ValueError(f"a %%{name} cell defines nothing")
    while True:
        try:
            ast.parse(source)
            return source
        except SyntaxError as error:
            mended = _mended(source.split("\n"), (error.lineno or 1) - 1)
            if mended == source:
                return source
            source = mended


def _mended(lines: list[str], at: int) -> str:
    """The cell with the line that is not Python rewritten, if IPython knows it."""
    line = lines[at] if at < len(lines) else ""
    if _PROMPT.match(line):
        return textwrap.dedent(_PROMPT.sub("", "\n".join(lines)))
    if line[:1].isspace() and not "".join(lines[:at]).strip():
        indent = line[: -len(line.lstrip())]
        return "\n".join(each.removeprefix(indent) for each in lines)
    end = at + 1
    while line.endswith("\\") and end < len(lines):
        line, end = f"{line[:-1]} {lines[end]}", end + 1
    if escape := _ESCAPE.fullmatch(line):
        indent, target, command = escape.groups("")
        python = indent + target + _effect_of(command)
        lines = [*lines[:at], python, *[""] * (end - at - 1), *lines[end:]]
    return "\n".join(lines)


def _effect_of(command: str) -> str:
    """Most magics, and all shell commands and calls for help, define nothing."""
    name, _, rest = command.partition(" ")
    if name == "%time" and rest.strip():
        return rest.strip()
    if name == "%pylab":
        return _PYLAB
    if name == "%run" and (script := re.search(r"([^\W\d]\w*)\.py\b", rest)):
        return f"from {script[1]} import *"
    return "None"
