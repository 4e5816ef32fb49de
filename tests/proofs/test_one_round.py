"""One round, on any number of rows whose weights are positive and sum to 1.

The classifier's error e is above 0 and below 1. test_loop.py covers e = 0.
"""

import ast
import inspect

import pytest

from adaboost_ref.formulas import (
    alpha,
    combined_vote,
    next_weights,
    normalizer,
    weighted_error,
)
from tests.proofs.prover import theorem
from tests.proofs.rows import LABELS, VOTES, any_error, any_sign, reweighted, z_of
from tests.proofs.symbols import tangent


@theorem(fails_if=(weighted_error, "if h != y", "if h != 1"))
def test_any_number_of_rows_act_as_one_right_row_and_one_wrong_row(proof):
    """e is the weight of the wrong rows. Z, and the next weight of the right rows and
    of the wrong rows, are the same as if each kind were merged into one row.

    This holds for any alpha. So the theorems below need only those two rows.
    """
    a, divisor = proof.real("alpha"), proof.positive("Z")

    def claim(right, wrong, e, z, next_right, next_wrong):
        merged = [right, wrong], a, LABELS, VOTES
        return (
            e == wrong
            and z == normalizer(*merged)
            and [next_right, next_wrong] == next_weights(*merged, divisor)
        )

    def one_more_row(right, wrong, e, z, next_right, next_wrong):
        w, y, h = proof.positive("w"), any_sign(proof), any_sign(proof)
        e += weighted_error([w], [y], [h])
        z += normalizer([w], a, [y], [h])
        (next_w,) = next_weights([w], a, [y], [h], divisor)
        if h == y:
            return right + w, wrong, e, z, next_right + next_w, next_wrong
        return right, wrong + w, e, z, next_right, next_wrong + next_w

    proof.by_induction(
        claim, one_more_row, right=0, wrong=0, e=0, z=0, next_right=0, next_wrong=0
    )


@theorem(fails_if=(normalizer, "-alpha * y", "alpha * y"))
def test_the_next_weights_are_positive_and_sum_to_one(proof):
    """Whatever alpha is, the next weights are positive and sum to 1."""
    e, a = any_error(proof), proof.real("alpha")
    w, y, h = proof.positive("w"), any_sign(proof), any_sign(proof)
    (next_w,) = next_weights([w], a, [y], [h], z_of(e, a))
    assert next_w > 0
    assert sum(reweighted(e, a)) == 1


@theorem(fails_if=(alpha, "e) / 2", "e)"))
def test_alpha_minimises_z(proof):
    """alpha = 1/2 ln((1 - e) / e) gives a smaller Z than any other number does."""
    e, change = any_error(proof), proof.real("change")
    proof.assume(change != 0)
    tangent(change)
    assert z_of(e, alpha(e)) < z_of(e, alpha(e) + change)


@theorem(fails_if=(alpha, "ln((1 - e) / e)", "ln(1 / e)"))
def test_z_is_twice_the_root_of_e_times_one_minus_e(proof):
    """Z = 2 sqrt(e (1 - e)), which is below 1 unless e = 1/2."""
    e = any_error(proof)
    z = z_of(e, alpha(e))
    assert z > 0 and z * z == 4 * e * (1 - e)
    assert z < 1 or e == 1 / 2


@theorem(fails_if=(next_weights, "-alpha * y", "alpha * y"))
def test_the_update_needs_no_exp(proof):
    """A wrong row's weight becomes w / 2e, and a right row's becomes w / 2(1 - e)."""
    e = any_error(proof)
    w, y, h = proof.positive("w"), any_sign(proof), any_sign(proof)
    (next_w,) = next_weights([w], alpha(e), [y], [h], z_of(e, alpha(e)))
    assert next_w == (w / (2 * e) if h != y else w / (2 * (1 - e)))


@theorem(fails_if=(alpha, "e) / 2", "e)"))
def test_the_update_leaves_the_classifier_at_chance(proof):
    """Under the next weights, the round's classifier has an error of exactly 1/2."""
    e = any_error(proof)
    assert weighted_error(reweighted(e, alpha(e)), LABELS, VOTES) == 1 / 2


@theorem(fails_if=(alpha, "ln((1 - e) / e)", "ln(1 / e)"))
def test_alpha_is_positive_exactly_below_one_half(proof):
    """alpha > 0 if e < 1/2, and not otherwise."""
    e = any_error(proof)
    tangent(alpha(e))
    assert (alpha(e) > 0) == (e < 1 / 2)


@theorem(fails_if=(alpha, "ln((1 - e) / e)", "ln(e / (1 - e))"))
def test_alpha_falls_as_the_error_rises(proof):
    """Of two classifiers, the one with the smaller error gets the greater alpha."""
    low, high = any_error(proof), any_error(proof)
    proof.assume(low < high)
    tangent(alpha(low) - alpha(high))
    assert alpha(low) > alpha(high)


@theorem(fails_if=(alpha, "e) / 2", "e)"))
def test_the_least_error_gives_the_least_z(proof):
    """The stump of least error, with its alpha, has a Z that no stump beats with any.

    The opposite of a stump is a stump too, so the least error is at most 1 - e as
    well as e. test_loop.py shows that `best_stump` finds such a stump.
    """
    least, e, a = any_error(proof), any_error(proof), proof.real("alpha")
    proof.assume(least <= e and least <= 1 - e)
    assert z_of(least, alpha(least)) <= z_of(e, a)


@pytest.mark.parametrize(
    "formula", [weighted_error, normalizer, next_weights, combined_vote]
)
def test_a_formula_works_out_each_term_by_itself(formula):
    """Each formula is a sum or a list of terms, each of which sees only its own row.

    That is why a step of an induction may run it on one more row, or round, alone.
    This is read from the syntax tree, and not proved by z3.
    """
    (function,) = ast.parse(inspect.getsource(formula)).body
    _, zipping, returning = function.body
    lists = {name.id for name in zipping.value.args}
    assert ast.unparse(zipping.value.func) == "zip"
    terms = returning.value
    if isinstance(terms, ast.Call):
        assert ast.unparse(terms.func) == "total"
        (terms,) = terms.args
    (loop,) = terms.generators
    assert loop.iter.id == zipping.targets[0].id
    used = [node for part in (terms.elt, *loop.ifs) for node in ast.walk(part)]
    assert not any(isinstance(node, ast.NamedExpr) for node in used)
    assert not {n.id for n in used if isinstance(n, ast.Name)} & {*lists, loop.iter.id}
