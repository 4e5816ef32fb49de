"""A right submission, in two files."""

import numpy as np
from formulas import amount_of_say, reweighted
from stump import Stump


def train(X, y, n_rounds):
    weights, model = np.ones(len(y)) / len(y), []
    for _ in range(n_rounds):
        stump = Stump().fit(X, y, weights)
        missed = stump.predict(X) != y
        say = amount_of_say(weights @ missed)
        weights = reweighted(weights, missed, say)
        model.append((say, stump))
    return model


def predict(model, X):
    return np.sign(sum(say * stump.predict(X) for say, stump in model))
