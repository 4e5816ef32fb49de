"""Works out an exercise that has no features or labels, only classifiers' mistakes."""

import copy

from adaboost_ref.engine.voting import Stage
from adaboost_ref.inputs.mistakes import Mistakes
from adaboost_ref.reports.solution import Grid
from adaboost_ref.reports.wording import count
from adaboost_ref.reports.workings.base import Context
from adaboost_ref.reports.workings.voting import VotingWorking
from adaboost_ref.variants import AnyBooster
from adaboost_ref.variants.discrete import AdaBoost


class MistakesWorking(VotingWorking):
    def __init__(
        self, model: AnyBooster, mistakes: Mistakes, sample_weight: object = None
    ) -> None:
        if not isinstance(model, AdaBoost) or model.learner is not None:
            raise ValueError(
                "a pool of mistakes is its own learner, and suits only the variants "
                "discrete and m1"
            )
        model, self._mistakes = copy.copy(model), mistakes
        model.learner = mistakes
        model.check_settings()
        context = Context(row_names=mistakes.rows)
        super().__init__(model, mistakes.problem(sample_weight), context)

    def summary(self) -> str:
        rows, pool = len(self.problem.kept), len(self._mistakes.pool)
        return f"{count(rows, 'row')}, and a pool of {count(pool, 'classifier')}."

    def vote_remark(self) -> str:
        return (
            "A row is right if y f(x) > 0: the alphas of the classifiers that get it "
            "right outweigh the others. A tie counts here as wrong."
        )

    def votes_by_row(self, stage: Stage) -> Grid:
        rows = [
            [self.row_name(i), f"{f:+z.4f}", "" if f > 0 else "wrong" if f else "tie"]
            for i, f in enumerate(stage.scores[0])
        ]
        return [["row", "y f(x)", ""], *rows]
