"""AdaBoost's formulas, one to a module, in the order in which a round uses them.

Row i has the label y_i, which is -1 or +1, and the weight w_i. The weights sum to 1.
The round's weak classifier h gives row i the vote h(x_i), also -1 or +1.
"""

from adaboost_ref.formulas.alpha import alpha
from adaboost_ref.formulas.combine import combined_vote, sign
from adaboost_ref.formulas.error import weighted_error
from adaboost_ref.formulas.normalizer import normalizer
from adaboost_ref.formulas.update import next_weights

__all__ = [
    "alpha",
    "combined_vote",
    "next_weights",
    "normalizer",
    "sign",
    "weighted_error",
]
