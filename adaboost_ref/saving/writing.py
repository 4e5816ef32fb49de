"""The one rule for writing: replace only a file that we wrote and nobody has changed.

Each file ends with a stamp that holds a digest of the rest, by which it is known again.
"""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from adaboost_ref.limits import MAX_FILE_BYTES

_DIGEST_LENGTH = 16
_OPEN_FILES = Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")


class Kind(NamedTuple):
    """A kind of file, and where its format has room for the stamp."""

    name: str
    stamp: str = "\n({})\n"
    closing: str = ""  # the end of the text, which must come after the stamp

    def stamped(self, body: str) -> str:
        # Git and Windows change the ends of lines, which loses nothing.
        content = (self.name + body).replace("\r", "").encode(errors="replace")
        digest = hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]
        return body + self.stamp.format(f"adaboost-ref {digest}") + self.closing

    def is_intact(self, text: str) -> bool:
        return text == self.stamped(text[: -len(self.stamped(""))])


MODEL = Kind("a model", ',\n "stamp": "{}"', closing="\n}\n")
PAGE = Kind("a page", "<!-- {} -->\n")
MARKDOWN = Kind("a Markdown solution", "\n<!-- {} -->\n")


def check_target(path: str | Path, kind: Kind) -> None:
    """Call this before the work: it refuses whatever `write_text` would."""
    if not may_replace(path, kind):
        raise ValueError(
            f"{path} is not {kind.name} with adaboost-ref's stamp, or has been "
            "changed since, so it is left as it is; move it, or name another file"
        )


def may_replace(path: str | Path, kind: Kind) -> bool:
    """Whether nothing would be lost. Raises OSError if it cannot be written at all."""
    target = Path(path)
    if _is_stream(target):
        return True
    check_writable(path)
    if not target.exists():
        return True
    with target.open(encoding="utf-8", errors="replace", newline="") as file:
        text = file.read(MAX_FILE_BYTES).replace("\r", "")
    return not text or kind.is_intact(text)


def write_text(path: str | Path, text: str, kind: Kind) -> None:
    check_target(path, kind)
    if _is_stream(Path(path)):
        with Path(path).open("a", encoding="utf-8") as stream:
            stream.write(text)
    else:
        replace_text(path, kind.stamped(text.removesuffix(kind.closing)))


def check_writable(path: str | Path) -> None:
    with _draft_beside(path):
        try:
            mode = Path(path).stat().st_mode
        except FileNotFoundError:
            return
    # Its mode too, since the superuser has access to everything.
    if not (os.access(path, os.W_OK) and mode & 0o222):
        raise OSError(errno.EACCES, "the file is read-only", str(path))


def replace_text(path: str | Path, text: str) -> None:
    """Whole or not at all. With no stamp, so the text must keep all that was there."""
    with _draft_beside(path) as draft:
        if Path(path).exists():
            shutil.copymode(path, draft)
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(os.path.realpath(path))


@contextmanager
def _draft_beside(path: str | Path) -> Iterator[Path]:
    """A new, empty file. Any complaint names the user's path, and not the draft's."""
    draft = Path(os.path.realpath(path)).parent / f".{os.urandom(8).hex()}.tmp"
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or the like of /dev/stdout, wherever the shell has sent it."""
    is_open_already = path.parent in _OPEN_FILES and path.is_file()
    return path.is_fifo() or path.is_char_device() or is_open_already
