"""Makes a module of a student's file, so that one bad statement loses no other."""

import __future__

import ast
import inspect
import linecache
import sys
import time
import tokenize
from collections.abc import Iterator, Sequence
from functools import partial
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple, NoReturn

from adaboost_ref.files.text import naming
from adaboost_ref.grading.notebooks import as_python, code_cells
from adaboost_ref.subjects import Trouble, guarded

PACKAGE = "__student__"  # the student's folder, as relative imports see it
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_LEAST_SECONDS = 1.0  # for a statement, however little of the whole time is left


class _Statement(NamedTuple):
    place: str
    tree: ast.stmt
    code: CodeType


class _AsksForInput(EOFError):
    pass


def no_input(prompt: object = "") -> NoReturn:
    raise _AsksForInput("it asks for input, and there is nobody to type it")


class Loader:
    def __init__(self, seconds: float) -> None:
        self.skipped: list[str] = []  # what did not run, and costs nothing
        self.faults: list[str] = []  # what fails the submission
        self._seconds, self._deadline = seconds, time.process_time() + seconds

    def serve_imports(self, folders: Sequence[Path]) -> None:
        """From now on, the modules in these folders are loaded in the same way."""
        run = self.run

        class Import(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                run(Path(self.path), module)

        class Finder:
            def find_spec(
                self, name: str, path: Sequence[str] | None, _: object = None, /
            ) -> ModuleSpec | None:
                spec = PathFinder.find_spec(name, path)
                if spec and isinstance(spec.loader, SourceFileLoader):
                    depth = name.removeprefix(f"{PACKAGE}.").count(".")
                    depth += spec.loader.is_package(name)
                    if Path(spec.loader.path).parents[depth] in folders:
                        spec.loader = Import(name, spec.loader.path)
                return spec

        sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder())

    def run(self, path: Path, module: ModuleType) -> None:
        for place, tree, code in self._statements(path):
            left = self._deadline - time.process_time()
            seconds = self._seconds if isinstance(tree, _DEFINITIONS) else left
            run = partial(_error_of, code, module)
            outcome = guarded(run, max(seconds, _LEAST_SECONDS))
            if isinstance(outcome, Trouble):
                self._deadline = 0  # though it may have slept, and used no time
            if isinstance(outcome, Trouble) and seconds <= 0:
                self.skipped.append(f"{place}: there was no time left for it")
            elif fault := self._fault(outcome, module):
                notes = self.skipped if _is_main_block(tree) else self.faults
                notes.append(f"{place} {fault}")
            elif outcome is not None:
                error = f"{type(outcome).__name__}: {outcome!s:.200}"
                self.skipped.append(f"{place}: {error}")

    def _fault(self, outcome: object, module: ModuleType) -> str | None:
        if isinstance(outcome, Trouble):
            return f"hung, or ran for over {self._seconds:g} s"
        if isinstance(outcome, MemoryError):
            return "runs out of memory"
        # IPython outlives an exit. And one that answers an error is only that error.
        is_exit = isinstance(outcome, SystemExit) and outcome.__context__ is None
        if is_exit and module.__name__ != "__main__":
            return "exits the program"
        return "asks for input" if isinstance(outcome, _AsksForInput) else None

    def _statements(self, path: Path) -> Iterator[_Statement]:
        """A file must parse. A cell that does not is left out, as in Jupyter."""
        # A traceback will show this title, and so never the teacher's folders.
        is_below = path.is_relative_to(Path.cwd())
        title = path.relative_to(Path.cwd()).as_posix() if is_below else path.name
        if not is_notebook(path):
            yield from _compiled(title, _source(path), 0)
            return
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for number, cell in code_cells(path):
            invalidate_caches()  # the last cell may have written a module
            place = f"{title}, cell {number}"
            try:
                with naming(place):
                    source = as_python(cell)
                for statement in _compiled(place, source, flags):
                    flags |= statement.code.co_flags & _LAZY_ANNOTATIONS
                    yield statement
            except ValueError as error:
                self.skipped.append(str(error))


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def _compiled(title: str, source: str, flags: int) -> Iterator[_Statement]:
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[title] = len(source), None, lines, title
    try:
        flags |= compile(source, title, "exec", flags).co_flags & _LAZY_ANNOTATIONS
    except SyntaxError as error:
        place = f"{title}, line {error.lineno}"
        raise ValueError(f"{place} does not parse: {error.msg}") from None
    for tree in ast.parse(source).body:
        code = compile(ast.Module([tree], []), title, "exec", flags)
        yield _Statement(f"{title}, line {tree.lineno}", tree, code)


def _source(path: Path) -> str:
    if path.suffix.lower() != ".py":
        raise ValueError(f"{path.name} is neither a .py file nor a notebook")
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeError):
        raise ValueError(f"{path.name} is not UTF-8 text; save it as UTF-8") from None


def _is_main_block(tree: ast.stmt) -> bool:
    """A notebook runs it and a file does not, so it must not fail either."""
    return isinstance(tree, ast.If) and "__name__" in ast.unparse(tree.test)


def _error_of(code: CodeType, module: ModuleType) -> BaseException | None:
    try:
        result = eval(code, vars(module))
        if inspect.iscoroutine(result):
            import asyncio  # here, because it is slow to import and seldom needed

            asyncio.run(result)
    except (Exception, SystemExit) as error:
        return error.with_traceback(None)  # which lets go of any memory that it ate
    return None
