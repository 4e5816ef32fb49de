"""Finds each student's files. A slip of the teacher's is refused, and fails nobody."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

_CODE = (".py", ".ipynb")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")


class Work(NamedTuple):
    """What one student has handed in."""

    name: str  # as the teacher typed it
    folder: Path
    entry: Path  # the file to load, from that folder
    files: Sequence[Path]  # all that is surely this student's, from that folder
    neighbours: Path | None = None  # of a lone file: where else it may import from


def roster(
    names: Sequence[str], entry: str | None, teachers_folders: Collection[Path]
) -> list[Work]:
    typed = {Path(name).resolve(): name for each in names for name in _expanded(each)}
    works = [find_work(name, entry, teachers_folders) for name in typed.values()]
    if len(works) > 1 and not any(work.entry in work.files for work in works):
        raise ValueError(f"no submission holds {entry}; check --entry")
    return works


def _expanded(name: str) -> list[str]:
    """Windows leaves wildcards to the program."""
    matches = [] if Path(name).exists() else glob.glob(name)  # noqa: PTH207
    return sorted(matches) or [name]


def find_work(name: str, entry: str | None, teachers_folders: Collection[Path]) -> Work:
    path = Path(name).absolute()
    if path.is_dir():
        if entry is None:
            raise ValueError(f"{name} is a folder; name the file to load with --entry")
        return _in_folder(name, path, entry)
    Path(name).open("rb").close()
    _refuse_archives([Path(name)])
    if entry is not None:
        raise ValueError(
            f"{name} is a file, but --entry takes folders, as in submissions/*/"
        )
    is_among_teachers = path.parent.resolve() in teachers_folders
    neighbours = None if is_among_teachers else path.parent
    return Work(name, path.parent, Path(path.name), [Path(path.name)], neighbours)


def find_solution(name: str, entry: str | None) -> Work:
    """It may be named by its folder, or by its file."""
    path = Path(name).absolute()
    if entry and path.is_file() and path.match(entry):
        return _in_folder(name, path.parents[len(Path(entry).parts) - 1], entry)
    return find_work(name, entry if path.is_dir() else None, ())


def handed_out(names: Sequence[str]) -> list[Path]:
    """A folder stands for what it holds, unless it is a package."""
    given = []
    for path in (Path(name).resolve(strict=True) for name in names):
        is_whole = path.is_file() or (path / "__init__.py").exists()
        given += [path] if is_whole else sorted(path.glob("[!.]*"))
    return given


def _in_folder(name: str, folder: Path, entry: str) -> Work:
    """The entry may lie deeper, in a zipped folder, and have any letter case."""
    files = list(_files_below(folder))
    code = [file for file in files if file.suffix.lower() in _CODE]
    alike = [file for file in code if Path(str(file).lower()).match(entry.lower())]
    found = [file for file in alike if file.match(entry)] or alike
    if not code:
        _refuse_archives([Path(name, file) for file in files])
    depth = min((len(file.parts) for file in found), default=0)
    first, *others = [f for f in found if len(f.parts) == depth] or [Path(entry)]
    if others:
        raise ValueError(
            f"{name} holds both {first} and {others[0]}; give a folder for each "
            "student, with one file that --entry matches"
        )
    return Work(name, folder, first, code)


def _files_below(folder: Path) -> Iterator[Path]:
    """Without hidden files, or what macOS and virtual environments leave."""
    for place, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
        folders[:] = sorted(f for f in folders if not f.startswith((".", "__MACOSX")))
        paths = (Path(place, name) for name in sorted(names) if name[0] != ".")
        yield from (path.relative_to(folder) for path in paths if path.is_file())


def _refuse_archives(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() in _ARCHIVES:
            raise ValueError(f"{path} is an archive; unzip it first")
