"""An AdaBoost with one bug, for the oracle to find.

adaboost-ref test -- python homework.py
"""

import json
import math
import sys


def votes(stump, X):
    feature, threshold, side = stump
    return [side if x[feature] > threshold else -side for x in X]


class Homework:
    def __init__(self, n_rounds):
        self.n_rounds = n_rounds

    def fit(self, X, y):
        self.stumps, self.alphas = [], []
        candidates = [(j, t, s) for x in X for j, t in enumerate(x) for s in (-1, 1)]
        weights = [1 / len(y)] * len(y)

        def error(stump):
            rows = zip(weights, y, votes(stump, X), strict=True)
            return sum(w for w, label, h in rows if h != label)

        for _ in range(self.n_rounds):
            stump = min(candidates, key=error)
            e = error(stump)
            alpha = 0.5 * math.log((1 - e) / max(e, 1e-10))
            self.stumps.append(stump)
            self.alphas.append(alpha)
            says = [alpha * h for h in votes(stump, X)]
            rows = zip(weights, y, says, strict=True)
            raised = [w * math.exp(-alpha * label * h) for w, label, h in rows]
            weights = [w / sum(raised) for w in raised]
        return self

    def predict(self, X):
        totals = [0] * len(X)
        for stump, alpha in zip(self.stumps, self.alphas, strict=True):
            totals = [
                f + alpha * h for f, h in zip(totals, votes(stump, X), strict=True)
            ]
        return [1 if f > 0 else -1 for f in totals]


if __name__ == "__main__":
    for case in map(json.loads, sys.stdin):
        model = Homework(case["n_rounds"]).fit(case["X"], case["y"])
        pairs = zip(model.stumps, model.alphas, strict=True)
        rounds = [{"alpha": a, "votes": votes(h, case["X"])} for h, a in pairs]
        print(json.dumps({"rounds": rounds, "predictions": model.predict(case["X"])}))
