"""The weights in IEEE doubles, so long as nothing overflows or underflows.

U is 2^-53, about 1.1e-16. `Double`, in symbols.py, lists what is assumed of doubles.
The sums in the claims are exact: they measure the doubles, and do not round again.
"""

from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaboost_ref import AdaBoost, GentleAdaBoost, Pool, RealAdaBoost, Tree
from adaboost_ref.arithmetic import total
from adaboost_ref.boosting import adaboost
from adaboost_ref.engine.loop import reweighting
from adaboost_ref.formulas import next_weights, normalizer
from adaboost_ref.learners.fits import Group, MergedFit
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.stumps import Stump, best_stump, every_stump
from tests.proofs.prover import changed, prove, theorem
from tests.proofs.rows import any_sign
from tests.proofs.symbols import Double, U, rounded
from tests.strategies import data_sets
from tests.support import line, random_data

PLAIN_DRIFT = 2 * U / (1 - U)
SAMPLED_D = 32 * U  # what the search's sums keep within, in the runs below
RULES = ",".join(f"{name}{side}1" for name in "XYZ" for side in ("<=", ">"))
BY_THE_RECIPROCAL = next_weights, "h) / z", "h) * (1 / z)"  # one more rounding


@theorem(fails_if=(adaboost, "number(1) / len(X)", "number(1) / 3 / len(X) * 3"))
def test_the_first_weights_sum_to_one_within_u(proof):
    """On any number of rows up to 2^53, the first weights sum to 1 within U."""
    n, first = proof.positive("n", Double), []

    def learn(w):
        first.extend(w)
        return lambda x: +1

    # The weights are all alike, so one row stands for all n.
    with patch("adaboost_ref.boosting.len", lambda X: n, create=True):
        next(adaboost([[0]], [+1], learn, 1, lambda x: proof.number(x, Double)))
    assert abs(n.exactly * first[0].exactly - 1) <= U


@theorem(fails_if=BY_THE_RECIPROCAL)
def test_the_next_weights_sum_to_one_within_two_u(proof):
    """After any round, on any number of rows, the weights sum to 1 within 2U / (1 - U).

    The round may start from any positive weights, so the bound does not grow with the
    rounds. Alpha may be any double, and exp need not be accurate: Z and the update
    work out the very same terms, so the terms' errors cancel.
    """
    a, z = proof.real("alpha", Double), proof.positive("Z", Double)

    def claim(terms, weights):
        return (1 - U) * terms <= weights * z.exactly <= (1 + U) * terms

    def one_more_row(terms, weights):
        row = [proof.positive("w", Double)], a, [any_sign(proof)], [any_sign(proof)]
        (next_w,) = next_weights(*row, z)
        assert next_w > 0
        return terms + normalizer(*row).unrounded, weights + next_w.exactly

    terms, weights = proof.by_induction(claim, one_more_row, terms=0, weights=0)
    proof.assume(z == rounded(terms))  # `total` rounds once, after the last row
    assert abs(weights - 1) <= PLAIN_DRIFT


@theorem(fails_if=BY_THE_RECIPROCAL)
def test_the_engines_weights_sum_to_one_within_four_u_and_its_sums_error(proof):
    """Let each merged row's weight be within a share d < 1 of the true sum of its rows.

    Then after any round of any variant, on any number of rows, the engine's weights sum
    to 1 within about 4U + d; `engine_bounds` says it exactly. That does not grow with
    the rounds. With a user's learner it adds with `total`, and d is U. Its own learners
    give the search's sums, whose d is not proved.
    """
    a, z = proof.real("alpha", Double), proof.positive("Z", Double)
    d = proof.positive("d")
    proof.assume(d < 1)
    least, most = engine_bounds(d)

    def claim(terms, weights):
        return least * (1 + U) * terms <= weights * z.exactly <= most * (1 - U) * terms

    def one_more_merged_row(terms, weights):
        merged, margin = proof.positive("merged", Double), proof.real("s", Double)
        # Z is that of all the merged rows, and not of this one alone.
        with patch("adaboost_ref.engine.loop.normalizer", return_value=z) as asked:
            _, (factor,) = reweighting([merged], a, [margin])
        term = normalizer(*asked.call_args.args).unrounded
        before, after = sums_of_its_rows(proof, merged, factor)
        proof.assume((1 - d) * before <= merged.exactly <= (1 + d) * before)
        assert claim(term, after)
        return terms + term, weights + after

    terms, weights = proof.by_induction(claim, one_more_merged_row, terms=0, weights=0)
    proof.assume(z == rounded(terms))
    assert least <= weights <= most


def engine_bounds(d):
    four_roundings = ((1 + U) / (1 - U)) ** 2
    return 1 / (four_roundings * (1 + d)), four_roundings / (1 - d)


def sums_of_its_rows(proof, merged, factor):
    """What the rows of one merged row weigh in all, before the update and after it"""
    data = TrainingSet([[0]], [-1])
    fit = MergedFit(Stump.constant(-1), [Group(-1, 0, [0], merged)], data)

    def claim(before, after):
        unrounded = before * factor.exactly
        return (1 - U) * unrounded <= after <= (1 + U) * unrounded

    def one_more_row(before, after):
        w = proof.positive("w", Double)
        (next_w,) = fit.reweigh([w], [factor])
        return before + w.exactly, after + next_w.exactly

    return proof.by_induction(claim, one_more_row, before=0, after=0)


def test_real_numbers_cannot_tell_the_refused_update_from_the_shipped_one():
    def statement(proof):
        row = [proof.positive("w")], proof.real("alpha"), [1], [any_sign(proof)]
        z = proof.positive("Z")
        with changed(*BY_THE_RECIPROCAL):
            refused = next_weights(*row, z)
        assert refused == next_weights(*row, z)

    prove(statement)


# The tests below are sampled. They hold real doubles to what was assumed and proved.


def drift(weights):
    return abs(sum(map(Fraction, weights)) - 1)


@given(st.lists(st.floats(0, 1), max_size=30))
def test_total_rounds_once(terms):
    assert total(terms, like=1.0) == float(sum(map(Fraction, terms)))


@given(data_sets(learnable=True))
def test_plain_runs_keep_within_the_bound(data):
    X, y, _ = data
    stumps = list(every_stump(X))
    steps = list(adaboost(X, y, lambda w: best_stump(stumps, X, y, w), 12, float))
    assert drift(steps[0].weights) <= U
    assert max(drift(step.next_weights) for step in steps) <= PLAIN_DRIFT


def test_a_long_plain_run_keeps_within_the_bound():
    X, y = line("+-++-+-")
    stumps = list(every_stump(X))
    steps = list(adaboost(X, y, lambda w: best_stump(stumps, X, y, w), 2000, float))
    assert len(steps) == 2000
    assert max(drift(step.next_weights) for step in steps) <= PLAIN_DRIFT


@pytest.mark.parametrize("variant", [AdaBoost, RealAdaBoost, GentleAdaBoost])
@pytest.mark.parametrize(
    ("learner", "d"), [(Pool(RULES), U), (Tree(2), SAMPLED_D), (None, SAMPLED_D)]
)
@pytest.mark.parametrize(("n", "values"), [(30, 30), (1000, 1000), (1000, 3)])
def test_the_engines_runs_keep_within_the_bound(variant, learner, d, n, values):
    least, most = engine_bounds(d)
    X, y = random_data(seed=n, n=n, width=3, values=values)
    for step in variant(8, learner=learner).fit_steps(X, y):
        assert least <= sum(map(Fraction, step.next_weights)) <= most
