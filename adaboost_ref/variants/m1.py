"""AdaBoost.M1 (Freund and Schapire, 1997): the two-class algorithm on any K classes.

Each round:
1. The learner returns h_m, which gives each row one of the K labels.
2. e_m is the weight of the wrong rows. If it is 1/2 or more, give up.
3. alpha_m = 1/2 ln((1 - e_m) / e_m), however many classes there are.
4. Right rows shrink by e_m / (1 - e_m) against wrong ones, as in `formulas/update.py`.

G(x) is the class with the greatest sum of alphas. The paper's vote is twice this alpha.
"""

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.engine.equations import HALF_LOG_ODDS, Equations
from adaboost_ref.engine.loop import Outcome
from adaboost_ref.formulas import alpha, weighted_error
from adaboost_ref.learners.fits import Fit
from adaboost_ref.learners.protocol import Stop
from adaboost_ref.variants.discrete import AdaBoost, C


class AdaBoostM1(AdaBoost[C]):
    name = "m1"
    title = "AdaBoost.M1"

    def alpha(self, e: Real, n_classes: int) -> Real:
        return alpha(e)

    def assess(self, fit: Fit[Real, int, int], m: int) -> Outcome[Real] | Stop:
        e = weighted_error(fit.weights, fit.labels, fit.outputs)
        return Stop.CHANCE if 2 * e * (1 + noise(e)) >= 1 else super().assess(fit, m)

    def _failure(self, stop: Stop) -> str:
        advice = ", which for M1 is an error of 1/2; try deeper trees, or SAMME"
        return super()._failure(stop) + (advice if stop is Stop.CHANCE else "")

    def equations(self, k: int) -> Equations:
        return super().equations(k)._replace(method=self.title, alpha=HALF_LOG_ODDS)
