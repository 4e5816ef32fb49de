"""The rows that the theorems speak of."""

from adaboost_ref.formulas import next_weights, normalizer

# Any number of rows, merged into two: all the right ones, and all the wrong ones.
# The first theorem of test_one_round.py shows that this loses nothing.
LABELS, VOTES = [+1, +1], [+1, -1]


def any_sign(proof):
    return proof.either(-1, +1)


def any_error(proof):
    e = proof.positive("e")
    proof.assume(e < 1)
    return e


def any_weights(proof, n):
    """They are positive, and sum to 1."""
    weights = [proof.positive(f"w{i}") for i in range(1, n)]
    last = proof.number(1) - sum(weights)
    proof.assume(last > 0)
    return [*weights, last]


def z_of(e, a):
    """Z, for a classifier that has the error e and is given the alpha a"""
    return normalizer([1 - e, e], a, LABELS, VOTES)


def reweighted(e, a):
    """What the right rows weigh after that round, and what the wrong rows weigh"""
    return next_weights([1 - e, e], a, LABELS, VOTES, z_of(e, a))
