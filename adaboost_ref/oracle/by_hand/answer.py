"""Reads an answer's table: a row for each round, under the usual headings."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from adaboost_ref.files.formats import read_table
from adaboost_ref.files.table import Expected, Table, plain
from adaboost_ref.files.text import naming
from adaboost_ref.limits import MAX_MARKED_WEIGHTS
from adaboost_ref.oracle.by_hand.written import Written, read_number

STAGES = ("error", "alpha", "Z", "next weights")  # of a round, in the order of work

_WEIGHTS = r"((sample|row|normali[sz]ed) )?(weights|distribution|[wd])( normali[sz]ed)?"
# Each column's names, in lower case and with no signs. A heading may give two of them.
_NAMES = {
    "round": r"round|iter(ation)?|step|stage|no|[tmkin]",
    "classifier": r"((weak|base|best|chosen|decision) )?"
    r"(classifier|learner|hypothesis|stump|rule|split|line)|[hg]",
    "error": r"(weighted (training )?|total )?err(or)?( rate)?|e|ε|(var)?eps(ilon)?",
    "alpha": r"alpha|a|\N{GREEK SMALL LETTER ALPHA}|(amount of )?say|voting power"
    r"|(classifier|stump|vote|voting) weight|coefficient",
    "Z": r"z|normali[sz](er|ation|ing)( factor| constant)?",
    "weights": _WEIGHTS,
    "next weights": rf"(next|new|updated) ({_WEIGHTS}|weight)"
    rf"|{_WEIGHTS} (next|new|after( update)?)",
}
_INDEX = r"( ?[tmk])?( [ix])?"  # as in h_t(x)
_LONGEST_HEADING, _MOST_TITLES = 60, 50  # characters; lines above the table
_UNDERLINE = re.compile(r"[ |:]*-[- :]*\|[- |:]*")  # of Markdown
_GAP = re.compile(" {2,}")  # between columns that are aligned by spaces
_BLANK = re.compile(r"[-\N{EN DASH}\N{EM DASH}]*|n/?a", re.IGNORECASE)
_BETWEEN_WEIGHTS = (";", r",\s+", r"\s+", r"[,\s]+")  # the first that gives one a row
# Each pattern in a rule, and what `--lines` calls it.
_RULE_SPELLINGS = {
    r"[$`]|^\*+|\*+$": "",
    r"\\leq?\b": "<=",
    r"\\geq?\b": ">=",
    r"[,;]? (\S+) otherwise$": r", else \1",
    r"^[hHG]_?\d*(\(x\)\s*=|\s*:)\s*": "",
    r"^[iI]f (.+?),? then (\S+?),? else ": r"\2 if \1, else ",
    r"([<>=≤≥]\s*-?\d+),(?=\d)": r"\1.",
}


@dataclass(frozen=True)
class WorkedRound:
    """`numbers` has the error, alpha, Z and next weights, where they are written."""

    lines: Mapping[str, int]  # of each cell
    votes: Sequence[int]
    numbers: Mapping[str, Sequence[Written]]


@dataclass(frozen=True)
class Answer:
    rounds: Sequence[WorkedRound]
    unread: Sequence[str]  # the headings of the other columns


def read_answer(
    text: str, first_weights: Sequence[float], votes_of: Callable[[str], list[int]]
) -> Answer:
    """`votes_of` gives a rule's vote on each row."""
    table = _table(text)
    n, lines, places = len(first_weights), table.columns[0].lines, _places(table)
    if n * len(lines) > MAX_MARKED_WEIGHTS:
        raise ValueError(
            f"{len(lines):,} rounds on {n:,} rows are over the limit of "
            f"{MAX_MARKED_WEIGHTS:,} weights for an answer by hand"
        )
    cells = {name: _cells(table, j, lines) for name, j in places.items()}
    _check_order(cells.pop("round", []))
    if weights := cells.pop("weights", []):  # before each round, or after it
        with naming(f"line {lines[0]}, weights"):
            first = zip(_weights(weights[0][1], n), first_weights, strict=False)
        are_before = all(written.may_be(w, w) for written, w in first)
        cells["next weights"] = [*weights[1:], (0, "")] if are_before else weights
    rounds = [
        _round(dict(zip(cells, row, strict=True)), n, votes_of)
        for row in zip(*cells.values(), strict=True)
    ]
    others = [c.name for c in table.columns if c.index not in places.values()]
    return Answer(rounds, list(filter(None, others)))


def _table(text: str) -> Table:
    """Unlike data, an answer has prose around its table, and spaces in its cells."""
    lines = text.splitlines()
    if any(map(_UNDERLINE.fullmatch, lines)):
        lines = [line if "|" in line else "" for line in lines]
    elif any(_GAP.search(x.strip()) and not re.search(r"[,;|\t\d]", x) for x in lines):
        lines = [_GAP.sub("\t", line.strip()) for line in lines]
    top = (re.split("[,;|\t]", line) for line in lines[:_MOST_TITLES])
    headings = max(([*filter(_name_of, cells)] for cells in top), key=len, default=[])
    names = set(map(plain, headings))
    table = read_table("\n".join(lines), Expected(has_header=True, names=names))
    if not all(map(str.isdigit, table.row_names or ())):
        raise ValueError(
            f"line {table.columns[0].lines[0]} has more cells than there are headings; "
            "put a cell that holds a comma in double quotes"
        )
    return table


def _name_of(heading: str) -> str | None:
    heading = unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).lower()
    heading = re.sub(r"[tmk] ?\+ ?1", " next", heading.partition("=")[0])
    words = " ".join(re.findall(r"[^\W\d_]+", heading))
    for name, pattern in _NAMES.items():
        if re.fullmatch(f"(({pattern}){_INDEX}( |$))+", words):
            return name
    return None


def _places(table: Table) -> dict[str, int]:
    places: dict[str, int] = {}
    for j in range(len(table.columns)):
        if (name := _name_of(table.columns[j].name)) and places.setdefault(
            name, j
        ) != j:
            both = f"{table.columns[places[name]]} and {table.columns[j]}"
            raise ValueError(f"{both} both look like the {name}; make them one")
    if "next weights" in places:
        places.pop("weights", None)
    if missing := [x for x in ("classifier", "error", "alpha") if x not in places]:
        raise ValueError(
            f"no column is headed {missing[0]}; an answer has a row for each round, "
            "under classifier, error, alpha and, if you like, Z and next weights"
        )
    return places


def _cells(table: Table, j: int, lines: Sequence[int]) -> list[tuple[int, str]]:
    """Each with its line. A % in the heading stands for one in every cell."""
    texts = ["" if _BLANK.fullmatch(text) else text for text in table.columns[j].cells]
    if "%" in table.columns[j].name:
        texts = [re.sub(r"(\d)(?=$|[;\s]|,\s)(?! ?%)", r"\1%", text) for text in texts]
    return list(zip(lines, texts, strict=True))


def _check_order(counts: Sequence[tuple[int, str]]) -> None:
    """The first round may be called 0 or 1."""
    digits = [(line, "".join(re.findall(r"\d+", text)[:1])) for line, text in counts]
    first = 0 if digits and digits[0][1] == "0" else 1
    for m, (line, count) in enumerate(digits, start=first):
        if count not in ("", str(m)):
            raise ValueError(f"line {line}: round {m} should come here, not {count}")


def _round(
    cells: Mapping[str, tuple[int, str]], n: int, votes_of: Callable[[str], list[int]]
) -> WorkedRound:
    numbers: dict[str, list[Written]] = {}
    for name in STAGES:
        line, text = cells.get(name, (0, ""))
        with naming(f"line {line}, {name}"):
            if text:
                is_list = name == "next weights"
                numbers[name] = _weights(text, n) if is_list else [read_number(text)]
            elif name == "error" or (
                name == "alpha" and numbers["error"][0].span.value
            ):
                raise ValueError("the cell is empty")
    line, rule = cells["classifier"]
    for pattern, meaning in _RULE_SPELLINGS.items():
        rule = re.sub(pattern, meaning, rule).strip()
    with naming(f"line {line}, classifier"):
        votes = votes_of(rule)
    return WorkedRound({name: cell[0] for name, cell in cells.items()}, votes, numbers)


def _weights(text: str, n: int) -> list[Written]:
    inside = re.sub(r"^[(\[{](.*)[)\]}]$", r"\1", text.strip("$` ")).strip(" ;,")
    ways = [re.split(between, inside) for between in _BETWEEN_WEIGHTS]
    for parts in ways:
        if len(parts) == n:
            return [read_number(part.strip()) for part in parts]
    found = next((len(parts) for parts in ways if len(parts) > 1), 1)
    raise ValueError(
        f"the data have {n} rows, each with a weight, but this has {found}"
    )
