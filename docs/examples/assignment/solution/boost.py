"""The teacher's solution."""

import numpy as np
from stump import Stump


def train(X, y, n_rounds):
    w, model = np.full(len(y), 1 / len(y)), []
    for _ in range(n_rounds):
        stump = Stump().fit(X, y, w)
        votes = stump.predict(X)
        e = w[votes != y].sum()
        if e == 0:
            return [*model, (np.inf, stump)]
        alpha = np.log((1 - e) / e) / 2
        model.append((alpha, stump))
        w = w * np.exp(-alpha * y * votes)
        w /= w.sum()
    return model


def predict(model, X):
    return np.where(sum(alpha * h.predict(X) for alpha, h in model) > 0, 1, -1)
