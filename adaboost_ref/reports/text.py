"""The worked solution as ASCII text, 80 columns wide."""

import textwrap
from collections.abc import Iterator, Sequence

from adaboost_ref.reports.solution import Solution, WorkedRound
from adaboost_ref.reports.wording import count, table, value

_WIDTH = 80
AGREEMENT = "s_i is +1 if the round's classifier is right on row i, and -1 if not."
MANY_CLASS_VOTE = (
    "G(x) is the class k with the greatest f_k(x), where s_m(x) is +1 if h_m(x) = k, "
    "and -1 if not."
)


def as_text(solution: Solution) -> str:
    lines = _wrapped(solution.names.summary(len(solution.row_numbers)))
    if len(solution.data.classes) > 2:
        lines += _wrapped(AGREEMENT)
    for round_ in solution.rounds:
        lines += ["", *_round(round_, solution.row_numbers)]
    lines += ["", *_wrapped(stopped(solution)), "", *_result(solution)]
    return "\n".join(lines)


def stopped(solution: Solution) -> str:
    return f"Stopped after {count(len(solution.rounds), 'round')}: {solution.stop}."


def outcome(solution: Solution) -> str:
    n, wrong = len(solution.row_numbers), sum(solution.is_wrong())
    return (
        f"G gets {n - wrong:,} of the {n:,} rows right. The training error is "
        f"{solution.training_errors[-1]:.4g}; its bound, the product of the Z's, is "
        f"{solution.bounds[-1]:.4g}."
    )


def votes_by_row(solution: Solution) -> list[list[str]]:
    """A header, then each row's vote. Features are listed if there are few."""
    names, data = solution.names, solution.data
    few = slice(3 if len(names.features) <= 3 else 0)
    vote = "f(x)" if len(data.classes) == 2 else "best f_k(x)"
    rows = [
        ["row", *(name[:16] for name in names.features[few]), vote, "G(x)", "y", ""]
    ]
    for i, x in enumerate(data.rows):
        g, y = solution.predictions[i], data.labels[i]
        labels = [names.vote(g), names.vote(y), "" if g == y else "wrong"]
        f = f"{solution.votes[i]:+z.4f}"
        rows.append([str(solution.row_numbers[i]), *map(value, x[few]), f, *labels])
    return rows


def _wrapped(text: str, first: str = "") -> list[str]:
    later = " " * len(first)
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )


def _formula(text: str, first: str) -> list[str]:
    """Wrapped, with breaks only before a plus sign."""
    glued = text.replace(" ", "\0").replace("\0+\0", " +\0")
    return [line.replace("\0", " ") for line in _wrapped(glued, first)]


def _round(round_: WorkedRound, row_numbers: Sequence[int]) -> Iterator[str]:
    yield f"Round {round_.number}"
    yield from _wrapped(round_.rule, f"{f'h_{round_.number}(x)':>12} = ")
    for j, tie in enumerate(round_.ties):
        yield from _wrapped(tie, f"{'' if j else 'tied with':>12}   ")
    yield from _wrapped(round_.wrong_rows, f"{'wrong rows':>12}   ")
    for name, steps in round_.equations:
        if not name.text.startswith("if "):
            yield ""
        for j, step in enumerate(steps):
            yield from _formula(step.text, f"{'' if j else name.text:>12} = ")
    columns = [
        [f"{i}{'*' * wrong}", before, after]
        for i, wrong, before, after in zip(
            row_numbers,
            round_.wrong,
            round_.weights_shown,
            round_.next_weights_shown,
            strict=False,  # the last three are empty if there are many rows
        )
    ]
    if columns:
        fit = (_WIDTH - 14) // (2 + max(len(cell) for c in columns for cell in c))
        heads = [f"{head:>12}" for head in ("row (*wrong)", "w", "next w")]
        parts = -(-len(columns) // fit)
        each = -(-len(columns) // parts)
        for start in range(0, len(columns), each):
            yield ""
            yield from table(
                list(zip(heads, *columns[start : start + each], strict=True))
            )


def _result(solution: Solution) -> Iterator[str]:
    yield "The combined classifier"
    if len(solution.data.classes) == 2:
        yield from _formula(solution.vote_formula.text, f"{'f(x)':>12} = ")
        yield f"{'G(x)':>12} = sign(f(x)), and -1 if f(x) = 0"
    else:
        yield from _formula(solution.vote_formula.text, f"{'f_k(x)':>12} = ")
        yield from _wrapped(MANY_CLASS_VOTE, "  ")
    yield ""
    yield from _wrapped(outcome(solution), "  ")
    yield ""
    yield from (
        "  " + line for line in table(votes_by_row(solution), last_is_text=True)
    )
