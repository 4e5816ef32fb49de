"""The combined vote, for all real alphas."""

from itertools import product

import pytest
import z3

from adaboost_ref.arithmetic import exp
from adaboost_ref.formulas import combined_vote, sign
from adaboost_ref.formulas.samme import class_vote
from tests.proofs.symbols import Proof

VOTES = [votes for m in (1, 2, 3, 4) for votes in product((-1, 1), repeat=m)]


@pytest.mark.parametrize("m", [1, 2, 3, 4])
def test_the_vote_is_the_alpha_weighted_sum(m):
    proof = Proof()
    pairs = [(proof.real(), proof.real()) for _ in range(m)]
    f = combined_vote(*zip(*pairs, strict=True))
    proof.show(f.term == z3.Sum([a.term * h.term for a, h in pairs]))


@pytest.mark.parametrize("outcome", [False, True])
def test_the_sign_is_plus_exactly_for_a_positive_vote(outcome):
    proof = Proof(outcome)
    f = proof.real()
    g = sign(f)
    proof.show(z3.If(f.term > 0, 1, -1) == g)


@pytest.mark.parametrize("outcome", [False, True])
def test_a_misclassified_row_has_a_loss_of_at_least_one(outcome):
    for votes in VOTES:
        proof = Proof(outcome)
        f = combined_vote([proof.logarithm() for _ in votes], votes)
        y = -sign(f)
        proof.show(exp(-y * f).term >= 1)


def test_samme_with_two_classes_has_the_same_vote():
    for votes in VOTES:
        proof = Proof()
        alphas = [proof.real() for _ in votes]
        f = combined_vote(alphas, votes).term
        minus, plus = (class_vote(alphas, votes, k).term for k in (-1, 1))
        proof.show(plus == f, minus == -f)


def test_a_class_gains_the_alphas_that_vote_for_it_and_loses_the_rest():
    for votes, k in product(product(range(3), repeat=3), range(3)):
        proof = Proof()
        alphas = [proof.real() for _ in votes]
        own = z3.Sum([a.term * int(h == k) for a, h in zip(alphas, votes, strict=True)])
        whole = z3.Sum([a.term for a in alphas])
        proof.show(class_vote(alphas, votes, k).term == 2 * own - whole)
