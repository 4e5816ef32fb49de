"""The worked solution of a data set, to print, save or show in a notebook."""

from dataclasses import dataclass

from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.examples import load_example
from adaboost_ref.reports.page import MOST_ROUNDS_DRAWN, as_fragment, as_page
from adaboost_ref.reports.panels import figure
from adaboost_ref.reports.solution import Solution, solve
from adaboost_ref.reports.text import as_text


@dataclass(frozen=True, repr=False)
class Explanation:
    solution: Solution

    def __repr__(self) -> str:
        return as_text(self.solution)

    def html(self) -> str:
        return as_page(self.solution)

    def svg(self) -> str:
        return figure(self.solution, MOST_ROUNDS_DRAWN)

    def _repr_html_(self) -> str:
        return as_fragment(self.solution)


def explain(
    X: object = None,
    y: object = None,
    sample_weight: object = None,
    *,
    model: AdaBoost | None = None,
) -> Explanation:
    """With no data, the ten points; with no model, three rounds of the default one."""
    if X is None and y is None:
        ten_points = load_example("ten-points")
        X, y = ten_points.X, ten_points.y
    return Explanation(solve(model or AdaBoost(3), X, y, sample_weight))
