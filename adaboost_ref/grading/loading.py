"""Makes a module of a student's file, so that one bad statement loses no other."""

import __future__

import ast
import linecache
import re
import sys
import time
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType

from adaboost_ref.files.fields import Fields
from adaboost_ref.files.text import parse_json, read_text
from adaboost_ref.oracle.subjects import Trouble, guarded

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_MAGIC = re.compile(r"^([ \t]*)(?:[%!].*|\w+ *= *[%!].*|[\w.]+\?+)$", re.MULTILINE)
_FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|prun|writefile)")


@dataclass
class Loaded:
    module: ModuleType
    skipped: list[str] = field(default_factory=list)  # statements that raised
    faults: list[str] = field(default_factory=list)  # those that fail the submission


def load(path: Path, name: str, seconds: float) -> Loaded:
    """Once the seconds are used up, only definitions and call-free statements run."""
    loaded = Loaded(sys.modules.setdefault(name, ModuleType(name)))
    loaded.module.__file__ = str(path)
    statements = list(_statements(path, loaded.skipped))
    deadline = time.monotonic() + seconds
    for place, statement, code in statements:
        left = deadline - time.monotonic()
        if isinstance(statement, _DEFINITIONS):
            left = seconds
        elif left <= 0 and _may_take_long(statement):
            continue
        outcome = guarded(partial(_run, code, loaded.module), max(left, 1))
        if isinstance(outcome, Trouble):
            loaded.faults.append(f"{place} hung, or ran for over {seconds:g} s")
        elif fault := _fault(outcome):
            loaded.faults.append(f"{place} {fault}")
        elif outcome is not None:
            loaded.skipped.append(
                f"{place}: {type(outcome).__name__}: {outcome!s:.200}"
            )
    return loaded


def _run(code: CodeType, module: ModuleType) -> BaseException | None:
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        return error.with_traceback(None)  # which lets go of any memory that it ate
    return None


def _fault(error: BaseException | None) -> str | None:
    # An exit that answers another error, such as a missing file, is only that error.
    if isinstance(error, SystemExit) and error.__context__ is None:
        return "exits the program"
    if isinstance(error, MemoryError):
        return "runs out of memory"
    return "asks for input" if isinstance(error, EOFError) else None


def _may_take_long(statement: ast.stmt) -> bool:
    slow = (ast.Call, ast.While, ast.For)
    return any(isinstance(node, slow) for node in ast.walk(statement))


def _statements(
    path: Path, skipped: list[str]
) -> Iterator[tuple[str, ast.stmt, CodeType]]:
    """A file must parse. A notebook's cell that does not is left out, as in Jupyter."""
    is_notebook, flags = path.suffix.lower() == ".ipynb", 0
    for cell, source in _cells(path) if is_notebook else [("", _source(path))]:
        title = f"{path.name}, {cell}".rstrip(", ")  # never the teacher's folders
        linecache.cache[title] = len(source), None, source.splitlines(True), title
        try:
            flags |= compile(source, title, "exec").co_flags & _LAZY_ANNOTATIONS
        except SyntaxError as error:
            complaint = f"{cell}line {error.lineno} does not parse: {error.msg}"
            if not is_notebook:
                raise ValueError(complaint) from None
            skipped.append(complaint)
            continue
        for statement in ast.parse(source).body:
            code = compile(ast.Module([statement], []), title, "exec", flags)
            yield f"{cell}line {statement.lineno}", statement, code


_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


def _source(path: Path) -> str:
    if path.suffix.lower() != ".py":
        raise ValueError("it is neither a .py file nor a notebook")
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeError):
        raise ValueError("it is not UTF-8 text; save it as UTF-8") from None


def _cells(path: Path) -> Iterator[tuple[str, str]]:
    cells = Fields(parse_json(read_text(path))).children("cells")
    for number, cell in enumerate(cells, start=1):
        if cell["cell_type"] == "code":
            given = cell["source"]
            lines = [given] if isinstance(given, str) else cell.items("source")
            yield f"cell {number}, ", _without_magics("".join(map(str, lines)))


def _without_magics(source: str) -> str:
    with suppress(SyntaxError):
        ast.parse(source)
        return source  # any % that starts a line is then Python's own
    return "" if _FOREIGN_CELL.match(source) else _MAGIC.sub(r"\1pass", source)
