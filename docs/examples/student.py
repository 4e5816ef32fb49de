"""A NumPy AdaBoost as a student writes it, on data whose labels are 0 and 1.

Its formulas are for labels of -1 and +1, and that is its one fault.
"""

import numpy as np


class Stump:
    def __init__(self, feature, threshold, polarity):
        self.feature, self.threshold, self.polarity = feature, threshold, polarity

    def predict(self, X):
        return np.where(X[:, self.feature] <= self.threshold, -1, 1) * self.polarity


class MyAdaBoost:
    def __init__(self, n_rounds):
        self.n_rounds = n_rounds

    def fit(self, X, y):
        n, width = X.shape
        w = np.full(n, 1 / n)
        every_stump = [
            Stump(j, threshold, polarity)
            for j in range(width)
            for threshold in np.unique(X[:, j])
            for polarity in (1, -1)
        ]
        self.stumps, self.alphas = [], []
        for _ in range(self.n_rounds):
            errors = [w[h.predict(X) != y].sum() for h in every_stump]
            h, e = every_stump[np.argmin(errors)], min(errors)
            alpha = 0.5 * np.log((1 - e) / (e + 1e-10))
            w = w * np.exp(-alpha * y * h.predict(X))
            w = w / w.sum()
            self.stumps.append(h)
            self.alphas.append(alpha)
        return self

    def predict(self, X):
        pairs = zip(self.stumps, self.alphas, strict=True)
        return np.sign(sum(alpha * h.predict(X) for h, alpha in pairs))


draw = np.random.default_rng(0)
X = draw.normal(size=(80, 2))
y = (X[:, 0] + X[:, 1] > -0.5).astype(int)
model = MyAdaBoost(5).fit(X, y)
