"""A class of thirty NumPy submissions, in three styles, each with its faulty steps."""

import json
from pathlib import Path

ADAPTER = Path(__file__).with_name("adapter.py")

MATRIX = """
import numpy as np

def stump_votes(stump, X):
    feature, threshold, side = stump
    return np.where(X[:, feature] > threshold, side, -side)

def best_stump(X, y, w):
    found = []
    for feature, values in enumerate(X.T):
        thresholds = np.unique(values)
        errors = w @ ((values[:, None] > thresholds) != (y[:, None] > 0))
        for side, error in (1, errors), (-1, 1 - errors):
            found.append((error.min(), feature, thresholds[error.argmin()], side))
    return min(found)[1:]

def train(X, y, n_rounds):
    w, model = np.full(len(y), 1 / len(y)), []
    for _ in range(n_rounds):
        stump = best_stump(X, y, w)
        votes = stump_votes(stump, X)
        e = w[votes != y].sum()
        if e == 0:
            return [*model, (np.inf, stump)]
        alpha = np.log((1 - e) / e) / 2
        model.append((alpha, stump))
        w = w * np.exp(-alpha * y * votes)
        w /= w.sum()
    return model

def predict(model, X):
    return np.where(sum(a * stump_votes(h, X) for a, h in model) > 0, 1, -1)
"""

SORTING = """
import numpy as np
from dataclasses import dataclass

@dataclass
class Stump:
    column: int
    cut: float
    sign: int

def stump_votes(stump, X):
    return stump.sign * np.where(X[:, stump.column] > stump.cut, 1, -1)

def search(X, y, D):
    top, found = -1, None
    for column in range(X.shape[1]):
        order = np.argsort(X[:, column])
        xs, sums = X[order, column], np.cumsum((D * y)[order])
        edges = (sums[-1] - 2 * sums) * np.append(xs[1:] > xs[:-1], True)
        i = np.abs(edges).argmax()
        if abs(edges[i]) > top:
            top, found = abs(edges[i]), Stump(column, xs[i], 1 if edges[i] > 0 else -1)
    return found

def train(X, y, n_rounds):
    D, ensemble = np.ones(len(X)), []
    for t in range(n_rounds):
        D = D / D.sum()
        stump = search(X, y, D)
        missed = stump_votes(stump, X) != y
        eps = np.clip(D @ missed, 1e-12, 1)
        say = np.log((1 - eps) / eps)
        D = D * np.exp(say * missed)
        ensemble.append((say, stump))
    return ensemble

def predict(model, X):
    score = np.sum([say * stump_votes(stump, X) for say, stump in model], axis=0)
    return np.where(score >= 0, 1, -1)
"""

LOOPS = """
import math
import numpy as np

def stump_votes(stump, X):
    out = np.ones(X.shape[0])
    if stump[2] == "lt":
        out[X[:, stump[0]] <= stump[1]] = -1.0
    else:
        out[X[:, stump[0]] > stump[1]] = -1.0
    return out

def train(X, y, n_rounds):
    m, n = X.shape
    weights = np.ones(m) / m
    learners = []
    for k in range(n_rounds):
        lowest = float("inf")
        for j in range(n):
            for value in set(X[:, j]):
                for direction in ["lt", "gt"]:
                    guess = stump_votes((j, value, direction), X)
                    err = np.sum(weights[guess != y])
                    if err < lowest:
                        lowest, best, best_guess = err, (j, value, direction), guess
        alpha = 0.5 * math.log((1.0 - lowest) / max(lowest, 1e-16))
        print("round", k, "error", lowest)
        learners.append((alpha, best))
        weights = weights * np.exp(-alpha * y * best_guess)
        weights = weights / np.sum(weights)
    return learners

def predict(model, X):
    total = np.zeros(X.shape[0])
    for alpha, stump in model:
        total += alpha * stump_votes(stump, X)
    return np.sign(total)
"""


def notebook(*cells):
    code = [{"cell_type": "code", "source": each.splitlines(True)} for each in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Hi"}, *code]})


def edited(source, *old_and_new):
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


REVERSED = "np.exp(-alpha", "np.exp(alpha"
NO_GUARD = "(1.0 - lowest) / max(lowest, 1e-16)", "1 / float(lowest) - 1"
EQUAL_VOTES = "total += alpha * ", "total += "

# By file name: the source, and the steps that are at fault. None stands for a hang.
CLASS = {
    f"student{number:02}.py": entry
    for number, entry in enumerate(
        [
            (MATRIX, []),
            (SORTING, []),
            (LOOPS, []),
            (MATRIX + "X = np.loadtxt('gone.csv')\nprint(train(X, X, 5))", []),
            (edited(SORTING, "score >= 0", "score > 0"), []),
            (edited(LOOPS, "err < lowest", "err <= lowest"), []),
            (
                edited(
                    MATRIX,
                    "w /= w.sum()",
                    "w /= 2 * np.sqrt(e * (1 - e)); w /= w.sum()",
                ),
                [],
            ),
            (edited(SORTING, "np.exp(say * missed)", "np.exp(-say * ~missed)"), []),
            (edited(MATRIX, *REVERSED), ["update"]),
            (edited(MATRIX, "-alpha * y * votes", "-alpha * y"), ["update"]),
            (edited(MATRIX, "w = w * np", "w = w + np"), ["update"]),
            (edited(MATRIX, "np.log(", "np.log2("), ["alpha"]),
            (edited(MATRIX, "(1 - e) / e", "1 / e"), ["alpha"]),
            (
                edited(MATRIX, "a * stump_votes(h, X) for", "stump_votes(h, X) for"),
                ["vote"],
            ),
            (edited(MATRIX, ", (-1, 1 - errors):", ",:"), ["search"]),
            (edited(MATRIX, "range(n_rounds)", "range(n_rounds + 1)"), ["stop"]),
            (edited(MATRIX, "[*model, (np.inf, stump)]", "model"), ["zero-error"]),
            (
                edited(SORTING, "np.exp(say * missed)", "np.exp(say * missed / 2)"),
                ["update"],
            ),
            (
                edited(
                    SORTING, "search(X, y, D)\n        m", "search(X, y, 1)\n        m"
                ),
                ["search"],
            ),
            (edited(SORTING, "range(X.shape[1])", "range(1)"), ["search"]),
            (
                edited(SORTING, "np.log((1 - eps) / eps)", "np.log10((1 - eps) / eps)"),
                ["alpha"],
            ),
            (edited(SORTING, "score >= 0", "score <= 0"), ["vote"]),
            (edited(SORTING, "in model]", "in model[-1:]]"), ["vote"]),
            (edited(LOOPS, *NO_GUARD), ["zero-error"]),
            (
                edited(LOOPS, *NO_GUARD, *REVERSED, *EQUAL_VOTES),
                ["update", "vote", "zero-error"],
            ),
            (edited(LOOPS, "y * best_guess", "y * guess"), ["update"]),
            (edited(LOOPS, "weights / np.sum(weights)", "weights"), ["update"]),
            (edited(LOOPS, "max(lowest, 1e-16)", "(lowest + 0.01)"), ["alpha"]),
            (
                edited(
                    LOOPS, "for k in range(n_rounds):", "k = 0\n    while k < n_rounds:"
                ),
                None,
            ),
            (
                edited(
                    MATRIX, "    found = []", "    while X.size: pass\n    found = []"
                ),
                None,
            ),
        ],
        start=1,
    )
}
