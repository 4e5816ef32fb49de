"""How each kind of run is worked out. The kinds part here, and nowhere else.

| Module | Works out a run whose weak hypotheses |
|---|---|
| `voting` | vote for labels: discrete AdaBoost, SAMME and M1 |
| `mistakes` | vote, and are known only by the rows that they get wrong |
| `rating` | give real values: Real AdaBoost, SAMME.R and Gentle AdaBoost |
| `regression` | estimate a number: R2 |
"""

from adaboost_ref.engine.booster import Weights
from adaboost_ref.inputs.features import Rows
from adaboost_ref.reports.workings.base import Context, Working
from adaboost_ref.reports.workings.rating import RatingWorking
from adaboost_ref.reports.workings.regression import RegressionWorking
from adaboost_ref.reports.workings.voting import VotingWorking
from adaboost_ref.variants import AnyBooster
from adaboost_ref.variants.r2 import AdaBoostR2
from adaboost_ref.variants.real import LeafBooster as RatingBooster


def working_for(
    model: AnyBooster, X: Rows, y: object, sample_weight: Weights, context: Context
) -> Working:
    """This checks the settings and the data. Running it fits the model."""
    model.check_settings()
    if isinstance(model, AdaBoostR2):
        return RegressionWorking(model, model.problem(X, y, sample_weight), context)
    problem = model.problem(X, y, sample_weight)
    if isinstance(model, RatingBooster):
        return RatingWorking(model, problem, context)
    return VotingWorking(model, problem, context)
