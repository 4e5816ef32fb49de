"""Reads the text of a data file, in whichever of the three formats it is."""

import io
import re
import unicodedata

from adaboost_ref.files.arff import read_arff
from adaboost_ref.files.delimited import read_delimited
from adaboost_ref.files.libsvm import is_libsvm, read_libsvm
from adaboost_ref.files.lines import SPACES
from adaboost_ref.files.separator import SEPARATORS
from adaboost_ref.files.table import Expected, Table, check_size
from adaboost_ref.limits import MAX_CELLS

_ARFF = re.compile(r"^[ \t]*+@attribute\s", re.IGNORECASE | re.MULTILINE)
_END_OF_FILE = "\x1a"  # as DOS wrote it


def read_table(text: str, expected: Expected | None = None) -> Table:
    if "\0" in text:
        raise ValueError("this is not a UTF-8 text file; save it as UTF-8")
    if len(text) > MAX_CELLS:
        check_size(_most_cells(text))
    text = unicodedata.normalize("NFC", text.rstrip(_END_OF_FILE))
    text = io.StringIO(text, newline=None).read()  # every line now ends alike
    lines = text.split("\n")
    if "@" in text and _ARFF.search(text):
        return read_arff(lines)
    if is_libsvm(lines):
        return read_libsvm(lines)
    return read_delimited(lines, expected or Expected())


def _most_cells(text: str) -> int:
    """Under any separator, counted without holding the cells in memory."""
    line_ends = max(map(text.count, "\r\n"))
    marks = line_ends + max(map(text.count, {*SEPARATORS} - {SPACES}))
    pieces = (text[i : i + 2**20] for i in range(0, len(text), 2**20))
    return max(marks, sum(len(piece.split()) for piece in pieces))
