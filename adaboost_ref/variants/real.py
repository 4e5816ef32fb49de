"""Real AdaBoost (Friedman, Hastie and Tibshirani, 2000), and SAMME.R for more classes.

Each round:
1. The learner parts the rows into leaves. p_k is class k's share of a leaf's weight.
2. Each leaf outputs h = 1/2 ln(p_plus / p_minus). It needs no alpha.
3. Each weight is multiplied by exp(-y h) and divided by Z, as in `formulas/update.py`.

G(x) is the sign of the sum of the outputs. In SAMME.R (Zhu, Rosset, Zou and Hastie,
2006) a leaf has an output for each class, and the class with the greatest sum wins.
"""

from abc import abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

from adaboost_ref.arithmetic import Real, ln, total
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.engine.booster import check_learner, setting
from adaboost_ref.engine.equations import (
    BY_SIGN,
    BY_VALUES,
    Equations,
    Formula,
    Symbols,
)
from adaboost_ref.engine.loop import Outcome, Step, run_rounds
from adaboost_ref.engine.voter import ClassBooster
from adaboost_ref.formulas import sign, weighted_error
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.inputs.settings import check_positive
from adaboost_ref.learners.fits import Fit, fitter
from adaboost_ref.learners.protocol import Learner, Stop
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Output


def leaf_value(minus: Real, plus: Real) -> Real:
    """h = 1/2 ln(p_plus / p_minus)

    >>> round(leaf_value(minus=0.3, plus=0.7), 3)
    0.424
    """
    return ln(plus / minus) / 2


def class_values(shares: Sequence[Real]) -> list[Real]:
    """h_k = (K - 1) (ln p_k - the mean of the ln p)

    >>> [round(h, 3) for h in class_values([0.3, 0.7])]
    [-0.424, 0.424]
    """
    k, logs = len(shares), [ln(p) for p in shares]
    mean = total(logs, like=logs[0]) / k
    return [(k - 1) * (log - mean) for log in logs]


def margin(y: int, h: Output) -> float:
    """y h; with more classes h_y / (K - 1), where y is the row's class"""
    return h[y] / (len(h) - 1) if isinstance(h, tuple) else y * h


def favourite(h: Output) -> int:
    """The class that an output speaks for."""
    return h.index(max(h)) if isinstance(h, tuple) else sign(h)


@dataclass(eq=False)
class LeafBooster(ClassBooster[float, Output]):
    """Steps 1 and 3, for any rule that gives a leaf its output."""

    _: KW_ONLY
    learner: Learner | None = setting(None, check_learner)

    @abstractmethod
    def leaf(self, class_weights: Sequence[float]) -> Output:
        """A leaf's output, from the weight that each class has in it, least first."""

    def steps(self, problem: Problem) -> Generator[Step[float, Output], None, Stop]:
        learner = fitter(self.learner or Tree(), problem.data)
        learn = partial(learner.fit_leaves, value=self.leaf)
        rounding = noise(1.0, len(problem.kept)) * len(problem.classes)

        def assess(fit: Fit[float, Output, int], m: int) -> Outcome[float] | Stop:
            margins = list(map(margin, fit.labels, fit.outputs))
            if max(map(abs, margins)) <= rounding:  # every output is zero
                return Stop.CHANCE
            e = weighted_error(fit.weights, fit.labels, [*map(favourite, fit.outputs)])
            # A later round with no error may be outvoted, so the run then goes on.
            return Outcome(e, 1.0, margins, Stop.PERFECT if e == 0 and m == 1 else None)

        weights, rate = problem.first_weights(1.0), float(self.learning_rate)
        return run_rounds(learn, assess, weights, self.n_estimators, rate)

    def _score_unit(self) -> float:
        return len(self.classes_) - 1


@dataclass(eq=False, kw_only=True)
class RealAdaBoost(LeafBooster):
    name = "real"
    title = "Real AdaBoost"

    clip: float = setting(
        1e-5, partial(check_positive, most=0.25), "a class's least share of a leaf"
    )

    def shares(self, class_weights: Sequence[float]) -> list[float]:
        """A pure leaf would be infinite, so each p is held within `clip` of 0 and 1."""
        whole, clip = sum(class_weights), float(self.clip)
        return [min(max(w / whole, clip), 1 - clip) for w in class_weights]

    def leaf(self, class_weights: Sequence[float]) -> Output:
        p = self.shares(class_weights)
        return leaf_value(*p) if len(p) == 2 else tuple(class_values(p))

    def equations(self, k: int) -> Equations:
        def symbols(class_weights: Sequence[float]) -> Symbols:
            p = self.shares(class_weights)
            mean = sum(map(ln, p)) / k
            return {"p_-": p[0], "p_+": p[1], "p_k": tuple(p), "M": mean}

        share = f"share of a leaf's weight, held within {float(self.clip):g} of 0 and 1"
        if k == 2:
            legend = f"$p_+$ and $p_-$ are each class's {share}."
            leaf = Formula("h_m(x)", "1/2 ln(p_+ / p_-)", leaf_value)
            return Equations(self.title, BY_SIGN, legend, leaf, symbols)
        legend = (
            f"$h$ has a value for each class $k$. $p_k$ is that class's {share}, and "
            "$M$ is the mean of the $ln p_k$. $s_i$ is the value for row $i$'s own "
            "class, divided by $K - 1$."
        )
        leaf = Formula("h_m(x)", "(K - 1) (ln p_k - M)", class_values)
        return Equations("SAMME.R", BY_VALUES, legend, leaf, symbols)
