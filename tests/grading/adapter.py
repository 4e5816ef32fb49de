"""The adapter for the class in submissions.py."""

import numpy as np


def fit(submission, X, y, n_rounds):
    X, y = np.array(X, dtype=float), np.array(y)
    model = submission.train(X, y, n_rounds)
    rounds = [{"alpha": a, "votes": submission.stump_votes(h, X)} for a, h in model]
    return {"rounds": rounds, "predictions": submission.predict(model, X)}
