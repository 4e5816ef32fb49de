"""A variant of one's own: AdaBoost with a target margin (Rätsch and Warmuth, 2005).

Plain AdaBoost asks each classifier to beat an error of 1/2. This asks it to beat
(1 - rho) / 2, which drives every row's margin up towards rho, if any vote can reach it.

Each round:
1. e_m is the weight of the wrong rows. If it is (1 - rho) / 2 or more, stop.
2. alpha_m = 1/2 ln((1 - e_m) / e_m) - 1/2 ln((1 + rho) / (1 - rho))
3. The update and the vote are AdaBoost's.
"""

from dataclasses import dataclass

from adaboost_ref import AdaBoost, Fit, Outcome, Real, Stop
from adaboost_ref.arithmetic import convert
from adaboost_ref.formulas import alpha, weighted_error


@dataclass(kw_only=True)
class TargetMargin(AdaBoost):
    name = "target-margin"
    title = "AdaBoost with a target margin"

    rho: float = 0.1  # each field is an argument

    def error_to_beat(self, like: Real) -> Real:
        return (1 - convert(self.rho, like)) / 2

    def alpha(self, e: Real, n_classes: int) -> Real:
        return alpha(e) - alpha(self.error_to_beat(like=e))

    def assess(self, fit: Fit[Real, int, int], m: int) -> Outcome[Real] | Stop:
        e = weighted_error(fit.weights, fit.labels, fit.outputs)
        if e >= self.error_to_beat(like=e):
            return Stop.CHANCE
        return super().assess(fit, m)
