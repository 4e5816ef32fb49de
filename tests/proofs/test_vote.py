"""The combined classifier, for any number of rounds and any alphas."""

from adaboost_ref.formulas import combined_vote, sign
from adaboost_ref.formulas.samme import class_vote
from tests.proofs.prover import theorem
from tests.proofs.rows import any_sign


@theorem(fails_if=(combined_vote, "[alpha * h for", "[alpha / h for"))
def test_each_round_adds_alpha_times_its_output(proof):
    """A round adds alpha h to the vote f, whatever real number h is."""
    a, h = proof.real("alpha"), proof.real("h")
    assert combined_vote([a], [h]) == a * h


@theorem(fails_if=(combined_vote, "[alpha * h for", "[alpha * alpha * h for"))
def test_the_vote_is_a_weighted_majority(proof):
    """G is +1 if the alphas that vote for +1 outweigh those for -1, and else -1."""

    def claim(f, plus, minus):
        return f == plus - minus

    def one_more_round(f, plus, minus):
        a, h = proof.real("alpha"), any_sign(proof)
        f += combined_vote([a], [h])
        return (f, plus + a, minus) if h == +1 else (f, plus, minus + a)

    f, plus, minus = proof.by_induction(claim, one_more_round, f=0, plus=0, minus=0)
    assert sign(f) == (+1 if plus > minus else -1)


@theorem(fails_if=(class_vote, "else -1 for", "else 0 for"))
def test_a_class_gains_the_alphas_for_it_and_loses_the_rest(proof):
    """SAMME's f_k is twice the alphas that vote for class k, less all the alphas.

    So the class with the most alpha wins. Shown for 3 rounds and 3 classes.
    """
    alphas = [proof.real("alpha") for _ in range(3)]
    votes = [proof.either(0, 1, 2) for _ in alphas]
    for k in 0, 1, 2:
        own = sum(a for a, h in zip(alphas, votes, strict=True) if h == k)
        assert class_vote(alphas, votes, k) == 2 * own - sum(alphas)


@theorem(fails_if=(class_vote, "[1 if h == k", "[1 if h != k"))
def test_samme_with_two_classes_has_the_same_vote(proof):
    """With two classes, f_(+1) = f and f_(-1) = -f. Shown for 3 rounds."""
    alphas = [proof.real("alpha") for _ in range(3)]
    votes = [any_sign(proof) for _ in alphas]
    for k in -1, +1:
        assert class_vote(alphas, votes, k) == k * combined_vote(alphas, votes)
