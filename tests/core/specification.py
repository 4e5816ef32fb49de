"""What the default learner must choose, found by trying everything."""

from itertools import pairwise, permutations
from math import isclose, lcm

from adaboost_ref import AdaBoost, Exact, Stop, Stump
from adaboost_ref.weak import class_codes
from tests.support import stumps


def candidates(X, classes):
    """In the order of the tie rule."""
    for feature, values in enumerate(zip(*X, strict=True)):
        for low, high in pairwise(sorted(set(values))):
            for left, right in permutations(classes, 2):
                yield Stump(feature, (low + high) / 2, left, right)
    yield from map(Stump.constant, classes)


class BruteForce:
    def __init__(self, X, y):
        classes = sorted(set(y))
        codes = class_codes(len(classes))
        self.k, labels = len(classes), [codes[classes.index(label)] for label in y]
        self._wrong_rows = {
            h: [i for i, label in enumerate(labels) if h(X[i]) != label]
            for h in candidates(X, codes)
        }

    def best(self, weights):
        """The stumps of least error, and whether they beat chance."""
        bottom = lcm(*(w.coefficient.denominator for w in weights))
        whole = [int(w.coefficient * bottom) for w in weights]
        errors = {
            h: sum(whole[i] for i in rows) for h, rows in self._wrong_rows.items()
        }
        least = min(errors.values())
        tied = [h for h, error in errors.items() if error == least]
        return tied, self.k * least < (self.k - 1) * sum(whole)


def run(model, X, y, sample_weight=None):
    """The steps, of which there are none if round 1 is at chance."""
    try:
        return list(model.fit_steps(X, y, sample_weight))
    except ValueError as error:
        assert "in round 1, no stump beats chance" in str(error)
        return []


def assert_meets_the_specification(X, y, n_rounds):
    """The exact run is the brute-force one, and the float run is the exact one."""
    exact, rounded = AdaBoost(n_rounds, arithmetic="exact"), AdaBoost(n_rounds)
    steps, specification = run(exact, X, y), BruteForce(X, y)
    assert len(run(rounded, X, y)) == len(steps)
    for step in steps:
        tied, beat_chance = specification.best(step.weights)
        assert (step.classifier, True) == (tied[0], beat_chance)
    if not steps:
        assert not specification.best([Exact(1)] * len(y))[1]
        return
    if exact.stop_ is Stop.CHANCE:
        assert not specification.best(steps[-1].next_weights)[1]
    assert (stumps(rounded), rounded.stop_) == (stumps(exact), exact.stop_)
    assert rounded.predict(X) == exact.predict(X)
    for got, step in zip(rounded.rounds_, steps, strict=True):
        assert isclose(got.alpha, float(step.alpha), abs_tol=1e-13)
