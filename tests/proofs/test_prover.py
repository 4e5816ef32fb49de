"""The prover refuses what it should."""

import pytest

from adaboost_ref.arithmetic import exp, ln
from adaboost_ref.formulas import alpha
from tests.proofs import prover
from tests.proofs.prover import Refuted, Unproved, changed, lemma, prove
from tests.proofs.symbols import Double, U


def test_a_claim_that_fails_for_one_number_is_refuted_by_that_number():
    def statement(proof):
        assert 3 * proof.real("x") != 21

    with pytest.raises(Refuted, match=r"x .*\s+7\.0"):
        prove(statement)


def test_every_branch_and_every_case_is_followed():
    seen = set()

    def statement(proof):
        x = proof.real("x")
        seen.add((proof.either("a", "b"), x > 0, x > 1))

    prove(statement)
    possible = [(False, False), (True, False), (True, True)]
    assert seen == {(case, *answers) for case in "ab" for answers in possible}


def test_two_numbers_of_one_name_may_differ():
    def statement(proof):
        assert proof.real("x") == proof.real("x")

    with pytest.raises(Refuted):
        prove(statement)


@pytest.mark.parametrize("risk", [ln, lambda x: x / x])
def test_an_operation_that_may_be_undefined_is_refuted(risk):
    with pytest.raises(Refuted):
        prove(lambda proof: risk(proof.real("x")))


@pytest.mark.parametrize(("start", "change"), [(-1, 1), (0, -1)], ids=["base", "step"])
def test_an_induction_needs_both_its_parts(start, change):
    def statement(proof):
        proof.by_induction(lambda x: x >= 0, lambda x: [x + change], x=start)

    with pytest.raises(Refuted):
        prove(statement)


def test_assumptions_that_contradict_each_other_in_one_case_prove_nothing():
    with pytest.raises(Unproved, match="no numbers fit"):
        prove(lambda proof: proof.assume(proof.positive("x") < proof.either(1, 0)))


def test_running_out_of_effort_proves_nothing(monkeypatch):
    monkeypatch.setattr(prover, "EFFORT", 1)
    with pytest.raises(Unproved, match="gave up"):
        prove(lambda proof: exp(proof.real("x")) > 0)


@lemma
def squares_keep_order(proof, x, y):
    proof.assume(0 <= x <= y)
    assert x * x <= y * y


def test_a_lemma_applies_only_where_its_assumptions_hold():
    def statement(least):
        def run(proof):
            a, b = proof.real("a"), proof.positive("b")
            proof.assume(a >= least)
            squares_keep_order(proof, a, a + b)
            assert b * (2 * a + b) >= 0

        return run

    prove(statement(least=0))
    with pytest.raises(Unproved, match="does not follow"):
        prove(statement(least=-1))


def test_a_false_lemma_is_refuted():
    @lemma
    def false(proof, x):
        assert x * x > 0

    with pytest.raises(Refuted):
        prove(lambda proof: false(proof, proof.positive("a")))


@pytest.mark.parametrize("sign", [-1, +1])
def test_a_double_may_be_rounded_either_way_by_u_and_no_more(sign):
    def within(bound):
        def statement(proof):
            x, y = proof.real("x", Double), proof.real("y", Double)
            true = x.exactly * y.exactly
            assert sign * ((x * y).exactly - true) <= bound * abs(true)

        return statement

    prove(within(U))
    with pytest.raises(Refuted):
        prove(within(U * 99 / 100))


def test_a_change_to_the_shipped_code_is_undone():
    shipped = alpha(0.3)
    with changed(alpha, "e) / 2", "e)"):
        assert alpha(0.3) == 2 * shipped
    assert alpha(0.3) == shipped
