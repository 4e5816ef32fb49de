"""The worked solution of a data set, to print, save or show in a notebook."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass

from adaboost_ref.engine.booster import Weights
from adaboost_ref.examples import load_example
from adaboost_ref.inputs.features import Rows, as_list
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.reports.markdown import as_markdown
from adaboost_ref.reports.page import MOST_ROUNDS_DRAWN, as_fragment, as_page
from adaboost_ref.reports.panels import figure
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.text import as_text
from adaboost_ref.reports.workings import working_for
from adaboost_ref.reports.workings.base import Context
from adaboost_ref.reports.workings.mistakes import MistakesWorking
from adaboost_ref.variants import AnyBooster
from adaboost_ref.variants.discrete import AdaBoost

__all__ = ["Explanation", "Mistakes", "explain"]


@dataclass(frozen=True, repr=False)
class Explanation:
    solution: Solution

    def __repr__(self) -> str:
        return as_text(self.solution)

    def html(self) -> str:
        return as_page(self.solution)

    def markdown(self) -> str:
        return as_markdown(self.solution)

    def svg(self) -> str:
        return figure(self.solution, MOST_ROUNDS_DRAWN)

    def _repr_html_(self) -> str:
        return as_fragment(self.solution)


def explain(
    X: Rows | Mistakes | str | None = None,
    y: Iterable[object] | None = None,
    sample_weight: Weights = None,
    *,
    model: AnyBooster | None = None,
    row_names: Iterable[object] | None = None,
) -> Explanation:
    """X is a table, a pool of mistakes or an example's name: by default, ten-points.

    A copy of the model is run. With none, that is three rounds of `AdaBoost`.
    """
    model = AdaBoost(3) if model is None else copy.copy(model)
    if X is None or isinstance(X, (str, Mistakes)):
        if y is not None:
            raise ValueError("y is given, so X must be a table")
        if isinstance(X, Mistakes):
            return Explanation(MistakesWorking(model, X, sample_weight).solve())
        X, y = load_example("ten-points" if X is None else X)
    labels = as_list(y, "y")
    names = None if row_names is None else as_list(row_names, "row_names")
    if names is not None and len(names) != len(labels):
        raise ValueError(f"y has {len(labels)} labels, but row_names has {len(names)}")
    working = working_for(model, X, labels, sample_weight, Context(row_names=names))
    return Explanation(working.solve())
