"""Words and plain-text tables that every report shares."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from adaboost_ref.inputs.cells import NUMBER
from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.learners.trees import Branch, Hypothesis, Output
from adaboost_ref.learners.vocabulary import (
    Fact,
    Vocabulary,
    numeral,
    spoken,
    vocabulary_of,
)
from adaboost_ref.stumps import Stump

_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_MOST_LISTED, _LONGEST_NAME = 12, 24


def printable(text: object) -> str:
    """Users' text, with anything that a terminal might obey spelled out."""
    if (whole := str(text)).isprintable():
        return whole
    return "".join(c if _is_harmless(c) else ascii(c)[1:-1] for c in whole)


def _is_harmless(c: str) -> bool:
    is_flag_tag = "\N{TAG SPACE}" <= c <= "\N{CANCEL TAG}"
    is_space_or_new = unicodedata.category(c) in ("Zs", "Cn")
    return c.isprintable() or c in _JOINERS or is_flag_tag or is_space_or_new


def spreadsheet_cell(label: str) -> str:
    """One cell of text to a spreadsheet: never a formula, and never two cells."""
    return quoted(never_a_formula(label))


def never_a_formula(label: str) -> str:
    text = printable(label)
    is_formula = text.lstrip().startswith(tuple("=+-@")) and text not in ("+", "-")
    return f"'{text}" if is_formula and not NUMBER.fullmatch(text) else text


def quoted(cell: str) -> str:
    """For every separator, since a spreadsheet may assume any of them."""
    return '"{}"'.format(cell.replace('"', '""')) if {*cell} & {*',;\t"\r\n'} else cell


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def listed(items: Sequence[str], most: int = _MOST_LISTED, between: str = ", ") -> str:
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return between.join([*items[:most], *rest])


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


@dataclass(frozen=True)
class Names:
    """The user's words for a run's columns, labels and classifiers."""

    words: Vocabulary

    @staticmethod
    def of(
        data: TrainingSet[int] | TrainingSet[float], spelled: Callable[[str], str] = str
    ) -> "Names":
        words = vocabulary_of(data)
        labels = {code: spelled(label) for code, label in words.labels.items()}
        return Names(replace(words, labels=labels))

    @property
    def columns(self) -> list[str]:
        features = self.words.features
        return [printable(features[first].name) for first, *_ in self.words.columns]

    def label(self, code: int) -> str:
        return printable(self.words.labels[code])

    def vote(self, code: int) -> str:
        """A vote as the formulas have it."""
        return f"{code:+d}" if len(self.words.labels) == 2 else self.label(code)

    def leaf(self, output: Output) -> str:
        """A vote, a real value, or a real value for each class."""
        if isinstance(output, int):
            return self.words.vote(output)
        if isinstance(output, tuple):
            pairs = zip(self.words.labels.values(), output, strict=True)
            return f"({', '.join(f'{spoken(k)} {h:+z.4g}' for k, h in pairs)})"
        return f"{output:+z.6g}" if self.words.labels else f"{output:z.6g}"

    def rule(self, h: Hypothesis) -> Sequence[str]:
        """One line for a stump, and an outline for a tree."""
        if isinstance(h, Stump):
            return [printable(self.words.rule(h))]
        if isinstance(h, Branch):
            return [printable(line) for line in self._outline(h)]
        return [printable(getattr(h, "__name__", h))]

    def _outline(self, tree: Branch[Output] | Output) -> Iterator[str]:
        if not isinstance(tree, Branch):
            yield self.leaf(tree)
        elif not isinstance(tree.left, Branch) and not isinstance(tree.right, Branch):
            left, right = self.leaf(tree.left), self.leaf(tree.right)
            yield self.words.choice(tree.feature, tree.threshold, left, right)
        else:
            question, is_low = self.words.question(tree.feature, tree.threshold)
            yes, no = (tree.left, tree.right) if is_low else (tree.right, tree.left)
            for heading, side in (f"if {question}:", yes), ("else:", no):
                yield heading
                for line in self._outline(side):
                    yield f"  {line}".removesuffix(" everywhere")

    def cells(self, rows: Matrix) -> Iterator[list[str]]:
        """Each of the user's columns, as their table had it, from the coded rows."""
        for column in self.words.columns:
            first, last = rows.features[column[0]], rows.features[column[-1]]
            facts = (self.words.features[j] for j in column)
            said = [
                printable(f.category or "missing") for f in facts if isinstance(f, Fact)
            ]
            if isinstance(first, Indicator):
                yield [said[code] if code >= 0 else "unseen" for code in first.codes]
            else:
                pairs = zip(first, last, strict=True)
                yield [said[0] if said and hole else numeral(x) for x, hole in pairs]


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Figures aligned on the right, and then a last column of text, of any lines."""
    *figures, texts = zip(*rows, strict=True)
    widths = [max(map(len, column)) for column in figures]
    lines = []
    for *cells, text in zip(*figures, texts, strict=True):
        start = "  ".join(map(str.rjust, cells, widths))
        for line in text.split("\n"):
            lines.append(f"{start}  {line}".rstrip())
            start = " " * len(start)
    return lines
