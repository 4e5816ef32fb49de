"""The weak learner that the course hands out. To be quick, it tries few thresholds."""

import numpy as np


class Stump:
    def fit(self, X, y, weights):
        found = []
        for feature, values in enumerate(X.T):
            low, high = values.min(), values.max()
            for threshold in np.linspace(low, high, 5):
                error = weights[np.where(values > threshold, 1, -1) != y].sum()
                found.append((error, feature, threshold, 1))
                found.append((weights.sum() - error, feature, threshold, -1))
        _, self.feature, self.threshold, self.side = min(found)
        return self

    def predict(self, X):
        return np.where(X[:, self.feature] > self.threshold, self.side, -self.side)
