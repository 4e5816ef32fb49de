"""The plain loop and the plain search, run whole on three rows of any weights."""

from adaboost_ref.boosting import adaboost
from adaboost_ref.formulas import weighted_error
from adaboost_ref.stumps import best_stump, every_stump
from tests.proofs.prover import theorem
from tests.proofs.rows import any_sign, any_weights

X, Y = [[0], [1], [2]], [+1, -1, +1]


def wrong_on(rows):
    return lambda x: -Y[x[0]] if x[0] in rows else Y[x[0]]


def two_rounds(proof, h, weights):
    """The loop is offered h twice. Round 1 has these weights in place of its own."""
    offered = []

    def learn(w):
        if not offered:
            w[:] = weights
        offered.append(w)
        return h

    return list(adaboost(X, Y, learn, 2, proof.number)), offered


@theorem(fails_if=(adaboost, "w = next_w\n", "w = w\n"))
def test_the_loop_hands_each_formula_the_right_things(proof):
    """With 0 < e < 1/2, a round has the e, Z and next weights of test_one_round.py.

    The next round starts from those weights, so the same classifier ends the run.
    """
    w, wrong = any_weights(proof, 3), proof.either({0}, {1}, {1, 2})
    e = sum(w[i] for i in wrong)
    proof.assume(e < 1 / 2)
    steps, offered = two_rounds(proof, wrong_on(wrong), w)
    assert len(steps) == 1
    assert steps[0].error == e
    assert steps[0].normalizer * steps[0].normalizer == 4 * e * (1 - e)
    expected = [w[i] / (2 * e if i in wrong else 2 * (1 - e)) for i in range(3)]
    assert steps[0].next_weights == offered[1] == expected


@theorem(fails_if=(adaboost, "e >= number(1)", "e > number(1)"))
def test_the_loop_stops_at_chance(proof):
    """A classifier with e >= 1/2 ends the run, and is left out."""
    w = any_weights(proof, 3)
    proof.assume(w[0] >= 1 / 2)
    steps, _ = two_rounds(proof, wrong_on({0}), w)
    assert not steps


@theorem(fails_if=(adaboost, "if e == 0:", "if e < 0:"))
def test_a_perfect_round_is_the_last(proof):
    """A classifier with e = 0 gets an infinite alpha and Z = 0, and ends the run."""
    w = any_weights(proof, 3)
    (step,), _ = two_rounds(proof, wrong_on(set()), w)
    assert str(step.alpha) == "inf"
    assert step.normalizer == 0
    assert step.next_weights == w


@theorem(fails_if=(every_stump, "permutations(classes, 2)", "[classes]"))
def test_the_search_finds_a_stump_of_least_error(proof):
    """No threshold, labelled either way round, has less error than `best_stump`."""
    w, y = any_weights(proof, 3), [+1, any_sign(proof), any_sign(proof)]
    best = best_stump(every_stump(X), X, y, w)
    least = weighted_error(w, y, [best(x) for x in X])
    threshold = proof.real("threshold")
    e = weighted_error(w, y, [+1 if x <= threshold else -1 for (x,) in X])
    assert least <= e and least <= 1 - e
