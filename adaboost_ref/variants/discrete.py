"""Discrete AdaBoost (Freund and Schapire, 1997), and SAMME for K > 2 classes.

Each round:
1. The learner returns h_m, which gives each row a label.
2. e_m is the weight of the wrong rows.
3. alpha_m = 1/2 ln((K - 1) (1 - e_m) / e_m), which is below 0 past chance.
4. Right rows are multiplied by exp(-alpha_m), and wrong ones by exp(alpha_m).

G(x) is the class with the greatest sum of alphas.
"""

from collections.abc import Generator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Generic, Literal, TypeVar, get_args

from adaboost_ref.arithmetic import Real, convert, infinity
from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.boosting import Classifier
from adaboost_ref.engine.booster import check_learner, setting
from adaboost_ref.engine.equations import (
    BY_CLASS,
    BY_SIGN,
    HALF_LOG_ODDS,
    Equations,
    Formula,
)
from adaboost_ref.engine.loop import AnyReal, Outcome, Round, Step, run_rounds
from adaboost_ref.engine.voter import ClassBooster
from adaboost_ref.engine.wrappers import until_good_enough, while_exact, with_precision
from adaboost_ref.formulas import weighted_error
from adaboost_ref.formulas.samme import samme_alpha
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.inputs.settings import (
    Number,
    check_choice,
    check_positive,
    check_whole,
)
from adaboost_ref.learners.fits import Fit, fitter
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.protocol import Learner, Stop, TrainingSet
from adaboost_ref.limits import PRECISIONS
from adaboost_ref.stumps import Stump

if TYPE_CHECKING:  # mypy knows defaults, which Python itself takes only from 3.13
    C = TypeVar("C", bound=Classifier, covariant=True, default=Stump)
else:
    C = TypeVar("C", covariant=True)
Arithmetic = Literal["float", "decimal", "exact"]


@dataclass(eq=False)
class AdaBoost(ClassBooster[AnyReal, int], Generic[C]):
    """C is the type of the weak classifiers that its learner gives.

    >>> model = AdaBoost(n_estimators=3).fit([[0], [1], [2]], ["a", "b", "a"])
    >>> model.predict([[0], [1], [2]])
    ['a', 'b', 'a']
    """

    name = "discrete"
    title = "discrete AdaBoost"

    _: KW_ONLY
    learner: Learner[C] | None = setting(None, check_learner)
    stop_below: Number | None = setting(
        None, partial(check_positive, most=1), "stop at a training error below this"
    )
    arithmetic: Arithmetic = setting(
        "float", partial(check_choice, choices=get_args(Arithmetic))
    )
    precision: int = setting(
        50, partial(check_whole, least=PRECISIONS[0], most=PRECISIONS[1])
    )
    rounds_: Sequence[Round[AnyReal, C]] = field(init=False, repr=False)

    def alpha(self, e: Real, n_classes: int) -> Real:
        return samme_alpha(e, n_classes)

    def assess(self, fit: Fit[Real, int, int], m: int) -> Outcome[Real] | Stop:
        e = weighted_error(fit.weights, fit.labels, fit.outputs)
        rows = zip(fit.labels, fit.outputs, strict=True)
        margins = [+1 if h == y else -1 for y, h in rows]

        if -1 not in margins:  # h is right on every row, so it decides alone
            return Outcome(e, infinity(like=e), margins, Stop.PERFECT)
        if +1 not in margins:  # its opposite is, if there are only two classes
            opposite = Outcome(e, -infinity(like=e), margins, Stop.PERFECT)
            return opposite if fit.n_classes == 2 else Stop.CHANCE
        if e >= 1:  # only by rounding, since some row is right
            return Stop.OUT_OF_RANGE
        return Outcome(e, self.alpha(e, fit.n_classes), margins)

    def steps(self, problem: Problem) -> Generator[Step[AnyReal, int], None, Stop]:
        def run(one: Real) -> Generator[Step[Real, int], None, Stop]:
            return (yield from self.boost(problem.data, problem.first_weights(one)))

        if self.arithmetic == "decimal":
            return with_precision(run(Decimal(1)), int(self.precision))
        return while_exact(run(Exact(1))) if self.arithmetic == "exact" else run(1.0)

    def boost(
        self, data: TrainingSet, weights: Sequence[Real]
    ) -> Generator[Step[Real, int], None, Stop]:
        """The run from these weights, in their arithmetic."""
        learn = fitter(self.learner or LeastError(), data).fit
        rate = convert(self.learning_rate, like=weights[0])
        steps = run_rounds(learn, self.assess, weights, self.n_estimators, rate)
        if self.stop_below is None:
            return steps
        threshold = convert(self.stop_below, like=rate)
        return until_good_enough(steps, data, weights, rate, threshold)

    def equations(self, k: int) -> Equations:
        alpha = Formula("alpha_m", "1/2 ln((K - 1) (1 - e_m) / e_m)", samme_alpha)
        return Equations(
            "" if k == 2 else "SAMME",
            BY_SIGN if k == 2 else BY_CLASS,
            alpha=HALF_LOG_ODDS if k == 2 else alpha,
            exact_alpha=partial(self.alpha, n_classes=k),
        )


def boost(
    data: TrainingSet,
    weights: Sequence[Real],
    learner: Learner,
    n_rounds: int,
    learning_rate: Number = 1,
    stop_below: Number | None = None,
) -> Generator[Step[Real, int], None, Stop]:
    """Discrete AdaBoost on data that it does not check. The weights sum to 1."""
    model = AdaBoost(n_rounds, learning_rate, learner=learner, stop_below=stop_below)
    return model.boost(data, weights)
