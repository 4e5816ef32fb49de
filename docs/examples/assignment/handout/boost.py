"""Assignment: AdaBoost on the stump of stump.py. Fill in the two functions.

X is a NumPy array with one row for each example, and y holds -1 and +1.
"""


def train(X, y, n_rounds):
    """A list with a pair (alpha, stump) for each round."""
    raise NotImplementedError


def predict(model, X):
    """-1 or +1 for each row, by the list that `train` returned."""
    raise NotImplementedError
