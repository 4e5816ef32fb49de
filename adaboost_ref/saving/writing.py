"""Writing a file without destroying another, or half of this one."""

import errno
import os
import shutil
from pathlib import Path
from typing import NamedTuple

_OPENING = 400  # the bytes in which a file shows its kind


class Kind(NamedTuple):
    """What a command writes, and the text near its start by which it is known again."""

    name: str
    mark: str


MODEL = Kind("a saved model", '"adaboost_ref.model"')
PAGE = Kind("a page written by explain", "<title>AdaBoost, round by round</title>")


def check_target(path: str | Path, kind: Kind) -> None:
    """Refuse a path that cannot be written, or that holds anything but this kind."""
    target = Path(path)
    if _is_stream(target):
        return
    try:
        with target.open("rb") as file:
            opening = file.read(_OPENING)
    except FileNotFoundError:
        if target.parent.is_dir():
            return
        raise
    if opening and kind.mark.encode() not in opening:
        raise ValueError(
            f"{path} is not {kind.name}, so it is left as it is; name another file"
        )
    # Its mode too, since the superuser has access to everything.
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise OSError(errno.EACCES, "the file is read-only", str(path))


def write_text(path: str | Path, text: str, kind: Kind) -> None:
    """Replace the file whole, or leave it as it was."""
    check_target(path, kind)
    if _is_stream(Path(path)):
        with Path(path).open("a", encoding="utf-8") as stream:
            stream.write(text)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or the like of /dev/stdout, wherever the shell has sent it."""
    open_already = path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return path.is_fifo() or path.is_char_device() or (open_already and path.is_file())
