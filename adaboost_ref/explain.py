"""The worked solution of a data set, to print, save or show in a notebook."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass

from adaboost_ref.engine.booster import Booster
from adaboost_ref.engine.model import Weights
from adaboost_ref.examples import load_example
from adaboost_ref.inputs.features import Rows, as_list
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.solution import Solution
from adaboost_ref.reports.terminal import as_text
from adaboost_ref.variants import AnyBooster
from adaboost_ref.variants.discrete import AdaBoost

__all__ = ["Explanation", "Mistakes", "explain"]


@dataclass(frozen=True, repr=False)
class Explanation:
    """Each form imports its own code, so that plain text waits for none of it."""

    solution: Solution

    def __repr__(self) -> str:
        return as_text(self.solution.in_full())

    def markdown(self) -> str:
        from adaboost_ref.reports.markdown import as_markdown

        return as_markdown(self.solution.in_full())

    def html(self) -> str:
        from adaboost_ref.reports.illustrated import illustrated
        from adaboost_ref.reports.page import as_page

        return as_page(illustrated(self.solution))

    def _repr_html_(self) -> str:
        from adaboost_ref.reports.illustrated import illustrated
        from adaboost_ref.reports.page import as_fragment

        return as_fragment(illustrated(self.solution))

    def svg(self) -> str:
        from adaboost_ref.reports.pictures import Pictures

        return Pictures(self.solution).sheet()


def explain(
    X: Rows | Mistakes | str | None = None,
    y: Iterable[object] | None = None,
    sample_weight: Weights = None,
    *,
    model: AnyBooster | None = None,
    row_names: Iterable[object] | None = None,
    test: tuple[Rows, Iterable[object] | None] | None = None,
) -> Explanation:
    """X is a table, a pool of mistakes or an example's name: by default, ten-points.

    A copy of the model is run. With none, that is three rounds of `AdaBoost`.
    `test` is (X, y) for held-out rows, or (X, None) if they have no labels.
    """
    model = AdaBoost(3) if model is None else copy.copy(model)
    if not isinstance(model, Booster):
        raise ValueError(f"model must be one such as AdaBoost(3), not {model!r}")
    model.check_settings()
    if X is None or isinstance(X, (str, Mistakes)):
        if y is not None:
            raise ValueError("y is given, so X must be a table")
        if not isinstance(X, Mistakes):
            X, y = load_example("ten-points" if X is None else X)
    if isinstance(X, Mistakes):
        run = Run.of_mistakes(model, X, sample_weight)
    else:
        labels = as_list(y, "y")
        names = None if row_names is None else as_list(row_names, "row_names")
        if names is not None and len(names) != len(labels):
            sizes = f"{len(labels)} labels, but row_names has {len(names)}"
            raise ValueError(f"y has {sizes}")
        run = Run(model, model.problem(X, labels, sample_weight), names)
    if test is not None:
        if not isinstance(test, (tuple, list)) or len(test) != 2:
            raise ValueError(
                "test must be (X, y), or (X, None) for rows with no labels"
            )
        try:
            run.hold_out(*test)
        except ValueError as error:
            raise ValueError(f"test: {error}") from None
    return Explanation(Solution(run))
