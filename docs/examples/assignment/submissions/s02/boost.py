"""A submission with two faults."""

import numpy as np
from stump import Stump


def train(X, y, n_rounds):
    weights, model = np.ones(len(y)) / len(y), []
    while len(model) < n_rounds:
        stump = Stump().fit(X, y, weights)
        wrong = stump.predict(X) != y
        error = weights[wrong].sum()
        alpha = 0.5 * np.log((1 - error) / (error + 1e-10))
        model.append((alpha, stump))
        weights[wrong] *= np.exp(alpha)
        weights = weights / weights.sum()
    return model


def predict(model, X):
    return np.where(sum(stump.predict(X) for _, stump in model) > 0, 1, -1)
