"""The names that `adaboost_ref` offers, gathered from where they live."""

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.boosting import Classifier, Step
from adaboost_ref.engine.loop import boost
from adaboost_ref.estimator.adaboost import AdaBoost, AdaBoostM1
from adaboost_ref.estimator.bagging import Bagging
from adaboost_ref.estimator.rating import GentleAdaBoost, RealAdaBoost
from adaboost_ref.estimator.regression import AdaBoostR2
from adaboost_ref.examples import load_example
from adaboost_ref.inputs.cells import Category
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.protocol import Chooser, Learner, Round, Stop, TrainingSet
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Branch
from adaboost_ref.saving.models import load_model, save_model
from adaboost_ref.stumps import Stump

__all__ = [
    "AdaBoost",
    "AdaBoostM1",
    "AdaBoostR2",
    "Bagging",
    "Branch",
    "Category",
    "Chooser",
    "Classifier",
    "Exact",
    "FixedLines",
    "GentleAdaBoost",
    "InexactError",
    "Learner",
    "LeastError",
    "Pool",
    "RandomFeature",
    "Real",
    "RealAdaBoost",
    "Round",
    "Step",
    "Stop",
    "Stump",
    "TrainingSet",
    "Tree",
    "boost",
    "load_example",
    "load_model",
    "save_model",
]
