"""A run's rounds, one to a line."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.learners.protocol import Stop
from adaboost_ref.reports.wording import Names, count, table

if TYPE_CHECKING:  # the demo prints rounds without loading any estimator
    from adaboost_ref.engine.loop import Round

_LONGEST_IN_A_TABLE = 24


def rounds_table(
    rounds: Sequence["Round"],
    stop: Stop,
    names: Names,
    places: int = 6,
    more: Mapping[str, Sequence[float]] = {},
) -> Iterator[str]:
    """Exact numbers and Decimals are written in full, below if they are long."""
    rows = [["round", "error", "alpha", "Z", *more, "classifier"]]
    in_full: list[str] = []
    for m, round_ in enumerate(rounds, start=1):
        cells = []
        numbers = round_.error, round_.alpha, round_.normalizer
        for name, number in zip(rows[0][1:], numbers, strict=False):
            rounded = float(number)
            tiny_or_huge = rounded and not 1e-4 <= abs(rounded) < 1e6
            cell = f"{rounded:.2e}" if tiny_or_huge else f"{rounded:z.{places}f}"
            if isinstance(number, Exact) and len(str(number)) <= _LONGEST_IN_A_TABLE:
                cell = str(number)
            elif not isinstance(number, float):
                in_full.append(f"round {m}: {name} = {number}")
            cells.append(cell)
        cells += [f"{column[m - 1]:z.4f}" for column in more.values()]
        first, *rest = names.rule(round_.classifier)
        blanks = [""] * (1 + len(cells))
        rows += [[str(m), *cells, first], *([*blanks, line] for line in rest)]
    yield from table(rows, last_is_text=True)
    if in_full:
        yield from ["", *in_full]
    yield f"\n{stopped(len(rounds), stop)}"


def stopped(n_rounds: int, stop: Stop) -> str:
    return f"Stopped after {count(n_rounds, 'round')}: {stop}."
