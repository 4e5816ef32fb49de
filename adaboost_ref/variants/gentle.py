"""Gentle AdaBoost (Friedman, Hastie and Tibshirani, 2000), for two classes.

Each round:
1. The learner fits y by weighted least squares, which parts the rows into leaves.
2. Each leaf outputs its weighted mean of y. It needs no alpha, and no clipping.
3. Each weight is multiplied by exp(-y h) and divided by Z, as in `formulas/update.py`.

G(x) is the sign of the sum of the outputs.
"""

from collections.abc import Sequence

from adaboost_ref.arithmetic import Real
from adaboost_ref.engine.equations import BY_SIGN, Equations, Formula
from adaboost_ref.engine.model import Weights
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.variants.real import LeafBooster


def leaf_mean(minus: Real, plus: Real) -> Real:
    """h = (W_plus - W_minus) / (W_plus + W_minus)

    >>> leaf_mean(minus=0.25, plus=0.75)
    0.5
    """
    return (plus - minus) / (plus + minus)


class GentleAdaBoost(LeafBooster):
    name = "gentle"
    title = "Gentle AdaBoost"

    def leaf(self, class_weights: Sequence[float]) -> float:
        return leaf_mean(*class_weights)

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem:
        problem = super().problem(X, y, sample_weight)
        if len(problem.classes) > 2:
            raise ValueError(
                f"Gentle AdaBoost takes two classes, not {len(problem.classes)}; "
                "Real AdaBoost takes more"
            )
        return problem

    def equations(self, k: int) -> Equations:
        return Equations(
            self.title,
            BY_SIGN,
            "$W_+$ and $W_-$ are the weights of the two classes in a leaf.",
            leaf=Formula("h_m(x)", "(W_+ - W_-) / (W_+ + W_-)", leaf_mean),
            leaf_symbols=lambda weights: {"W_-": weights[0], "W_+": weights[1]},
        )
