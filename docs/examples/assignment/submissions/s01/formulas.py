import numpy as np


def amount_of_say(error):
    return np.log((1 - error) / max(error, 1e-16))


def reweighted(weights, missed, say):
    raised = weights * np.exp(say * missed)
    return raised / raised.sum()
