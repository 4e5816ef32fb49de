"""A right AdaBoost.M1 in classes. It boosts trees, and shrinks the right rows' weights.

Each comment names the step of the lines below.
"""

import math
from collections import defaultdict, namedtuple

DECLARED = {"criterion": "any"}
Example = namedtuple("Example", "features label mass")


def grow(examples):
    # search
    return Tree(examples, 2)


def impurity(positive, negative):
    # search
    return positive * negative / (positive + negative + 1e-300)


class Tree:
    def __init__(self, examples, depth):
        # search
        positive = sum(each.mass for each in examples if each.label == 1)
        negative = sum(each.mass for each in examples if each.label != 1)
        self.label = 1 if positive > negative else -1
        self.split = None
        splits = list(self.splits(examples, positive, negative)) if depth > 0 else []
        if splits:
            _, column, cut = min(splits)
            low = [each for each in examples if each.features[column] <= cut]
            high = [each for each in examples if each.features[column] > cut]
            self.split = column, cut, Tree(low, depth - 1), Tree(high, depth - 1)

    def splits(self, examples, positive, negative):
        # search
        for column in range(len(examples[0].features)):
            masses = defaultdict(lambda: {1: 0.0, -1: 0.0})
            for each in examples:
                masses[each.features[column]][each.label] += each.mass
            yes = no = 0.0
            for cut in sorted(masses)[:-1]:
                yes += masses[cut][1]
                no += masses[cut][-1]
                above = impurity(abs(positive - yes), abs(negative - no))
                yield impurity(yes, no) + above, column, cut

    def __call__(self, features):
        # search
        if self.split is None:
            return self.label
        column, cut, low, high = self.split
        return low(features) if features[column] <= cut else high(features)


class Booster:
    def __init__(self, X, y):
        # error
        self.examples = [
            Example(x, label, 1 / len(y)) for x, label in zip(X, y, strict=True)
        ]
        # adapter
        self.members = []

    def train(self, n_rounds):
        # stop
        for _ in range(n_rounds):
            # search
            tree = grow(self.examples)
            # error
            missed = [
                each for each in self.examples if tree(each.features) != each.label
            ]
            epsilon = sum(each.mass for each in missed)
            # stop
            if epsilon >= 0.5:
                break
            # alpha
            beta = (epsilon + 1e-300) / (1 - epsilon)
            strength = math.log(1 / beta)
            self.members.append((tree, strength))
            # stop
            if not missed:
                break
            # update
            self.reweight(tree, beta)

    def reweight(self, tree, beta):
        # update
        shrunk = [
            each.mass * beta if tree(each.features) == each.label else each.mass
            for each in self.examples
        ]
        total = sum(shrunk)
        self.examples = [
            each._replace(mass=mass / total)
            for each, mass in zip(self.examples, shrunk, strict=True)
        ]

    def classify(self, features):
        # vote
        tally = {-1: 0.0, 1: 0.0}
        for tree, strength in self.members:
            tally[tree(features)] += strength
        return max(tally, key=tally.get)


def fit(X, y, n_rounds):
    model = Booster(X, y)
    model.train(n_rounds)
    rounds = [{"alpha": a, "votes": list(map(h, X))} for h, a in model.members]
    return {"rounds": rounds, "predictions": list(map(model.classify, X))}
