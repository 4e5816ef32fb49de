"""The names that `adaboost_ref` offers, gathered from where they live."""

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.boosting import Classifier
from adaboost_ref.engine.bagging import Bagging
from adaboost_ref.engine.loop import Outcome, Round, Step
from adaboost_ref.examples import load_example
from adaboost_ref.inputs.cells import Category
from adaboost_ref.learners.fits import Fit
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.protocol import Chooser, Learner, Stop, TrainingSet
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import Branch
from adaboost_ref.saving.models import load_model, save_model
from adaboost_ref.stumps import Stump
from adaboost_ref.variants.discrete import AdaBoost, boost
from adaboost_ref.variants.gentle import GentleAdaBoost
from adaboost_ref.variants.m1 import AdaBoostM1
from adaboost_ref.variants.r2 import AdaBoostR2
from adaboost_ref.variants.real import LeafBooster, RealAdaBoost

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
    "Fit",
    "FixedLines",
    "GentleAdaBoost",
    "InexactError",
    "LeafBooster",
    "Learner",
    "LeastError",
    "Outcome",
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
