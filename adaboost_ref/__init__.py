"""A reference AdaBoost. Read `formulas/` and then `boosting.py` for the algorithm."""

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.boosting import Round, Step, boost
from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.estimator.bagging import Bagging
from adaboost_ref.examples import load_example
from adaboost_ref.files.models import load_model, save_model
from adaboost_ref.learners.fixed_lines import FixedLines
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.weak import Chooser, Classifier, Learner, Stop, Stump, TrainingSet

__all__ = [
    "AdaBoost",
    "Bagging",
    "Chooser",
    "Classifier",
    "Exact",
    "FixedLines",
    "InexactError",
    "Learner",
    "LeastError",
    "RandomFeature",
    "Real",
    "Round",
    "Step",
    "Stop",
    "Stump",
    "TrainingSet",
    "boost",
    "load_example",
    "load_model",
    "save_model",
]
