"""The worked solution as Markdown, with tables and with mathematics in LaTeX."""

import re
from collections.abc import Iterator, Sequence

from adaboost_ref.reports.notation import Equation, Math, shortened
from adaboost_ref.reports.solution import Candidate, Grid, Solution, WorkedRound

_TITLE = "# AdaBoost, round by round"

# Whatever could begin markup, mathematics, a link, an emoji or a typographer's mark.
_SPECIAL = re.compile(
    r"""[\\`*_\[\]{}$#|~^&@"']|<(?![=\s])|:(?=\S)|(?<=-)-|(?<=\.)\.|(?<=www)\."""
)
_OWN_SYMBOL = re.compile(r"\b([a-zA-Z])_([a-z+-])(\(x\))?|\bR\^2")
_TERMS_ON_A_LINE, _ROWS_ABREAST = 4, 10


def as_markdown(solution: Solution) -> str:
    ending = solution.ending
    blocks = [_TITLE, _text(" ".join(solution.opening)), _prose(solution.legend)]
    for round_ in solution.rounds:
        blocks += [*_round(round_), *_strips(round_, solution.row_names)]
    last = [e._replace(steps=list(map(shortened, e.steps))) for e in ending.equations]
    blocks += [
        solution.stopped,
        f"## {ending.title}",
        _equations(last),
        _prose(f"{ending.remark} {ending.outcome}"),
        _table([[_text(cell) for cell in row] for row in ending.by_row]),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(words: str) -> str:
    """Words that may be the user's, as nothing but text."""
    return _SPECIAL.sub(r"\\\g<0>", words)


def _prose(words: str) -> str:
    """The solution's own sentences, in which a word such as f_k(x) is mathematics."""
    return _OWN_SYMBOL.sub(r"$\g<0>$", words)


def _inline(formula: Math) -> str:
    return f"${formula.latex}$"


def _equations(equations: Sequence[Equation]) -> str:
    lines = []
    for equation in equations:
        for j, step in enumerate(equation.steps):
            pieces = [piece.latex for piece in step.pieces]
            for start in range(0, len(pieces), _TERMS_ON_A_LINE):
                name = "" if j or start else equation.name.latex
                terms = " ".join(pieces[start : start + _TERMS_ON_A_LINE])
                lines.append(
                    rf"&\quad {terms}" if start else f"{name} &= {terms}".strip()
                )
    return "\n".join(
        ["$$", r"\begin{aligned}", " \\\\\n".join(lines), r"\end{aligned}", "$$"]
    )


def _table(rows: Grid, first: str = "--:") -> str:
    """The cells are Markdown already."""
    rule = [first, *["--:"] * (len(rows[0]) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def _round(round_: WorkedRound) -> Iterator[str]:
    yield f"## Round {round_.number}"
    if round_.candidates:
        yield _candidates(round_.candidates)
    h = f"$h_{{{round_.number}}}(x)$"
    if len(round_.rule) == 1:
        yield f"{h} is {_text(round_.rule[0])}."
    else:
        outline = "\n".join(round_.rule)
        fence = "```" + max(re.findall("`*", outline), key=len)
        yield from [f"{h} is this tree:", f"{fence}\n{outline}\n{fence}"]
    if round_.ties:
        yield f"Tied with: {_text('; '.join(round_.ties))}."
    if round_.wrong_rows:
        yield f"Wrong rows: {_text(round_.wrong_rows)}."
    # A display for each equation with its cases, so that a page can break between.
    starts = [j for j, equation in enumerate(round_.equations) if not equation.is_case]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        yield _equations(round_.equations[start:end])


def _candidates(candidates: Sequence[Candidate]) -> str:
    rows = [
        [_text(rule), *(_inline(error) for error in errors if error)]
        for rule, *errors in candidates
    ]
    header = ["candidate", "error", "if reversed"][: len(rows[0])]
    return _table([header, *rows], first=":--")


def _strips(round_: WorkedRound, row_names: Sequence[str]) -> Iterator[str]:
    for start in range(0, len(row_names) if round_.strips else 0, _ROWS_ABREAST):
        part = slice(start, start + _ROWS_ABREAST)
        rows = [["row", *map(_text, row_names[part])]]
        if round_.wrong:
            rows.append(["wrong", *("yes" * wrong for wrong in round_.wrong[part])])
        rows += [[s.name, *map(_inline, s.values[part])] for s in round_.strips]
        yield _table(rows, first=":--")
