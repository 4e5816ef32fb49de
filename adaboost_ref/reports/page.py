"""The worked solution as HTML, with inline SVG and MathML and nothing to fetch."""

import inspect
from collections.abc import Iterator, Sequence
from html import escape

from adaboost_ref import formulas
from adaboost_ref.formulas import samme
from adaboost_ref.reports import text
from adaboost_ref.reports.curves import error_curves, margin_histogram
from adaboost_ref.reports.equations import Equation, general_equations
from adaboost_ref.reports.notation import Math, after, call, symbol, word
from adaboost_ref.reports.panels import Panels
from adaboost_ref.reports.solution import MOST_ROWS_LISTED, Solution, WorkedRound
from adaboost_ref.reports.svg import minus, stylesheet, tag

MOST_ROUNDS_DRAWN = 12
_MOST_ROUNDS_UNDRAWN, _MOST_ROUNDS_TABLED = 3, 200
_ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
_KEY = (
    "In each picture a point's area shows its weight, the hatched side votes "
    "\N{MINUS SIGN}1, and a ring marks a point that the classifier gets wrong. "
    "Small figures are row numbers. Rows with equal values are drawn a little apart."
)


def as_page(solution: Solution) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        "<title>AdaBoost, round by round</title></head>\n"
        f'<body style="margin:0">{as_fragment(solution)}</body></html>\n'
    )


def as_fragment(solution: Solution) -> str:
    """Its styles reach nothing outside it, so it can sit in a notebook."""
    panels = solution.regions and Panels(solution, solution.regions)
    worked = solution.rounds[: MOST_ROUNDS_DRAWN if panels else _MOST_ROUNDS_UNDRAWN]
    opening = [
        solution.names.summary(len(solution.row_numbers)),
        text.stopped(solution),
    ]
    parts = [
        tag("h1", "AdaBoost, round by round"),
        _paragraph(" ".join([*opening, _KEY if panels else ""])),
        _paragraph(" ".join(_omissions(solution, len(worked))), "aside"),
        _paragraph(text.AGREEMENT if len(solution.data.classes) > 2 else ""),
        *(_round(round_, solution, panels) for round_ in worked),
        _combined(solution, panels),
        _progress(solution),
        _sources(solution),
    ]
    style = tag("style", stylesheet("figures"), stylesheet("page"))
    return tag("div", style, tag("article", "\n".join(parts)), class_="adaboost page")


def _omissions(solution: Solution, worked: int) -> Iterator[str]:
    n_rounds = len(solution.rounds)
    if solution.regions is None:
        yield (
            "There are no pictures of the rounds: those take stumps, two classes, one "
            f"or two features and at most {MOST_ROWS_LISTED} rows."
        )
    if worked < n_rounds:
        yield f"Only the first {worked} of the {n_rounds:,} rounds are worked out."
    if n_rounds > _MOST_ROUNDS_TABLED:
        yield f"The table of rounds stops at {_MOST_ROUNDS_TABLED}."
    if len(solution.row_numbers) > MOST_ROWS_LISTED:
        yield "Each row's weights and vote are left out."


def _paragraph(words: str, style: str = "") -> str:
    return tag("p", escape(words), class_=style) if words else ""


def _math(formula: Math) -> str:
    return "".join(tag("math", piece, displaystyle="true") for piece in formula.pieces)


def _equations(equations: Sequence[Equation]) -> str:
    cells = []
    for name, steps in equations:
        spans = [tag("span", _math(after("=", step))) for step in steps]
        cells += [tag("dt", _math(name)), tag("dd", *spans)]
    return tag("dl", *cells, class_="equations")


def _table(rows: Sequence[Sequence[str]], style: str = "") -> str:
    head = tag("tr", *(tag("th", escape(cell)) for cell in rows[0]))
    body = (tag("tr", *(tag("td", escape(cell)) for cell in row)) for row in rows[1:])
    return tag(
        "div",
        tag("table", tag("thead", head), tag("tbody", *body)),
        class_=f"table {style}",
    )


def _rule(rule: str) -> str:
    return (
        rule.replace(" <= ", " \N{LESS-THAN OR EQUAL TO} ")
        .replace("else -1", "else \N{MINUS SIGN}1")
        .replace("-1 if ", "\N{MINUS SIGN}1 if ")
    )


def _round(round_: WorkedRound, solution: Solution, panels: Panels | None) -> str:
    h = _math(call(symbol("h", round_.number), symbol("x")))
    words = [tag("p", h, " = ", escape(_rule(round_.rule)), class_="rule")]
    if round_.ties:
        ties = "<br>".join(escape(_rule(tie)) for tie in round_.ties)
        words.append(tag("p", "Tied with:", tag("span", ties), class_="aside ties"))
    words.append(_paragraph(f"Wrong rows: {round_.wrong_rows}.", "aside"))
    description = f"Round {round_.number}: {round_.rule}"
    drawn = panels.framed(panels.of_round(round_), description) if panels else ""
    cells = [
        tag(
            "div",
            tag("b", str(i)),
            tag("span", before),
            tag("span", after),
            class_="wrong" * wrong,
        )
        for i, wrong, before, after in zip(
            solution.row_numbers,
            round_.wrong,
            round_.weights_shown,
            round_.next_weights_shown,
            strict=False,  # the last three are empty if there are many rows
        )
    ]
    heads = tag("div", tag("b", "row"), tag("span", "weight"), tag("span", "next"))
    return tag(
        "section",
        tag("h2", f"Round {round_.number}"),
        tag(
            "div",
            tag("div", drawn, *words),
            _equations(round_.equations),
            class_="beside",
        ),
        tag("div", heads, *cells, class_="weights") if cells else "",
    )


def _combined(solution: Solution, panels: Panels | None) -> str:
    two, terms = len(solution.data.classes) == 2, solution.vote_formula.pieces
    if len(terms) > MOST_ROUNDS_DRAWN:
        ellipsis = after("+", word("\N{MIDLINE HORIZONTAL ELLIPSIS}"))
        terms = [*terms[:3], *ellipsis.pieces, terms[-1]]
    f, *sign = general_equations(two)[-1]
    equations = [Equation(f.name, [Math("", terms)]), *sign]
    header, *rows = text.votes_by_row(solution)
    numbers = [[minus(c) if two else c for c in row] for row in rows[:MOST_ROWS_LISTED]]
    left = [
        panels.framed(panels.combined(), "The combined classifier") if panels else "",
        _paragraph(text.outcome(solution), "aside"),
    ]
    right = [
        _equations(equations),
        _paragraph("" if two else text.MANY_CLASS_VOTE, "aside"),
        _table([header, *numbers]) if len(rows) <= MOST_ROWS_LISTED else "",
    ]
    beside = tag("div", tag("div", *left), tag("div", *right), class_="beside")
    return tag("section", tag("h2", "The combined classifier"), beside)


def _progress(solution: Solution) -> str:
    captions = (
        "The training error never exceeds the product of the normalizers.",
        "A row's margin is its true label's lead, as a share of the whole vote.",
    )
    charts = error_curves(solution), margin_histogram(solution)
    figures = (
        tag("figure", chart, tag("figcaption", escape(caption)))
        for chart, caption in zip(charts, captions, strict=True)
    )
    rows = [["round", "e", _ALPHA, "Z", "error", "bound", "classifier"]]
    for m, r in enumerate(solution.rounds[:_MOST_ROUNDS_TABLED]):
        numbers = (
            r.error,
            r.alpha,
            r.normalizer,
            solution.training_errors[m],
            solution.bounds[m],
        )
        cells = (minus(f"{x:z.4f}" if abs(x) < 1e4 else f"{x:.2g}") for x in numbers)
        rows.append([str(r.number), *cells, _rule(r.rule)])
    return tag(
        "section",
        tag("h2", "The run as a whole"),
        tag("div", *figures, class_="charts"),
        _table(rows, "rounds"),
    )


def _sources(solution: Solution) -> str:
    """Each formula beside the function that is running."""
    two = len(solution.data.classes) == 2
    pairs = []
    functions: list[Sequence[object]] = [
        [formulas.weighted_error],
        [formulas.alpha if two else samme.samme_alpha],
        [formulas.normalizer],
        [formulas.next_weights],
        [formulas.combined_vote, formulas.sign] if two else [samme.class_vote],
    ]
    for equations, shown in zip(general_equations(two), functions, strict=True):
        code = "\n\n".join(map(_source, shown))
        pairs.append(
            tag(
                "div",
                _equations(equations),
                tag("pre", escape(code)),
                class_="beside source",
            )
        )
    return tag("section", tag("h2", "The formulas and their code"), *pairs)


def _source(function: object) -> str:
    """Without the docstring, which repeats the formula."""
    assert inspect.isfunction(function)
    head, _, body = inspect.getsource(function).split('"""')
    return head.rstrip() + body.rstrip()
