"""LIBSVM's format: a label, and then index:value for each feature that is not zero."""

import re
import reprlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from adaboost_ref.files.table import Column, Table, check_size

_LABEL = r"[-+.\w]++(?:[,:][-+.0-9eE]++)*+"  # with the forms that are refused
_START = re.compile(rf"{_LABEL} (?:qid:\S++ )?[0-9]++:[-+.0-9eE]++(?: |$)")
_PAIR = re.compile(r"([0-9]{1,9}):(\S+)")
_SAMPLE = 20


def is_libsvm(lines: Sequence[str]) -> bool:
    """Whether a line at the top starts like one, and none has a plain second cell."""
    sample = [words[:3] for _, words in islice(_rows(lines), _SAMPLE)]
    return all(":" in word for words in sample for word in words[1:]) and any(
        _START.match(" ".join(words)) for words in sample
    )


def read_libsvm(lines: Sequence[str]) -> Table:
    """The feature of index 3 is called x3, and the label becomes the last column."""
    given: dict[int, dict[int, str]] = defaultdict(dict)  # by index, and then by row
    labels: list[str] = []
    line_numbers: list[int] = []
    for i, (number, (label, *pairs)) in enumerate(_rows(lines)):
        if "," in label or ":" in label:
            raise ValueError(
                f"line {number} starts with {reprlib.repr(label)}, but a LIBSVM row "
                "starts with one label: not with several, with none, or with a weight"
            )
        labels.append(label)
        line_numbers.append(number)
        for word in pairs:
            pair = _PAIR.fullmatch(word)
            if pair and i not in given[int(pair[1])]:
                given[int(pair[1])][i] = pair[2]
            elif not word.startswith("qid:"):
                problem = "repeats an index" if pair else "is not of the form 3:0.5"
                raise ValueError(f"line {number}: {reprlib.repr(word)} {problem}")
    indices = range(min(1, *given), max(given) + 1) if given else range(0)
    check_size(len(labels), len(indices) + 1)
    columns = []
    for j, index in enumerate(indices):
        cells = [given[index].get(i, "0") for i in range(len(labels))]
        columns.append(Column(j, f"x{index}", cells, line_numbers, "numbers"))
    label_column = Column(len(columns), "label", labels, line_numbers)
    return Table([*columns, label_column], is_sparse=True)


def _rows(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        if words := line.partition("#")[0].split():
            yield number, words
