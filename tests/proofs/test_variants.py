"""The variants' own formulas."""

from adaboost_ref.formulas import alpha, next_weights, normalizer, weighted_error
from adaboost_ref.formulas.samme import samme_alpha
from adaboost_ref.variants.gentle import leaf_mean
from adaboost_ref.variants.m1 import AdaBoostM1
from adaboost_ref.variants.real import class_values, leaf_value
from tests.proofs.prover import theorem
from tests.proofs.rows import LABELS, VOTES, any_error, reweighted
from tests.proofs.symbols import tangent


@theorem(fails_if=(samme_alpha, "(n_classes - 1)", "n_classes"))
def test_samme_with_two_classes_has_the_same_alpha(proof):
    """With K = 2, SAMME's alpha is the two-class alpha."""
    e = any_error(proof)
    tangent(samme_alpha(e, 2) - alpha(e))
    assert samme_alpha(e, 2) == alpha(e)


@theorem(fails_if=(samme_alpha, "(n_classes - 1)", "n_classes"))
def test_samme_leaves_its_classifier_at_chance(proof):
    """With any K classes, the round's classifier is left with an error of 1 - 1/K."""
    e, k = any_error(proof), 1 + proof.positive("K - 1")
    after = reweighted(e, samme_alpha(e, k))
    assert weighted_error(after, LABELS, VOTES) == 1 - 1 / k


@theorem(fails_if=(AdaBoostM1.alpha, "return alpha(e)", "return 2 * alpha(e)"))
def test_m1_shrinks_right_rows_by_the_papers_beta(proof):
    """With any K classes, right rows shrink against wrong ones by e / (1 - e)."""
    e, k = any_error(proof), 1 + proof.positive("K - 1")
    right, wrong = reweighted(e, AdaBoostM1().alpha(e, k))
    assert (right / (1 - e)) / (wrong / e) == e / (1 - e)


@theorem(fails_if=(leaf_value, "minus) / 2", "minus)"))
def test_real_adaboosts_leaf_value_minimises_z(proof):
    """Before clipping, h = 1/2 ln(W+ / W-) gives a leaf a smaller part of Z than any
    other output does. That part is 2 sqrt(W+ W-).
    """
    minus, plus = proof.positive("W-"), proof.positive("W+")
    best, change = leaf_value(minus, plus), proof.real("change")
    proof.assume(change != 0)
    tangent(change)

    def z(h):
        return normalizer([minus, plus], proof.number(1), [-1, +1], [h, h])

    assert z(best) < z(best + change)
    assert z(best) * z(best) == 4 * minus * plus


@theorem(fails_if=(class_values, "(k - 1) * (log", "k * (log"))
def test_samme_r_with_two_classes_is_real_adaboost(proof):
    """With K = 2, SAMME.R's leaf values are -h and h, where h is Real AdaBoost's."""
    shares = [proof.positive("p-"), proof.positive("p+")]
    minus, plus = class_values(shares)
    tangent(plus - leaf_value(*shares))
    assert plus == leaf_value(*shares) == -minus


@theorem(fails_if=(leaf_mean, "(plus - minus) /", "plus /"))
def test_gentle_adaboosts_leaf_value_minimises_the_squared_error(proof):
    """h = (W+ - W-) / (W+ + W-) has less squared error than any other output."""
    minus, plus = proof.positive("W-"), proof.positive("W+")
    best, other = leaf_mean(minus, plus), proof.real("other")

    def squared_error(h):
        return minus * (-1 - h) * (-1 - h) + plus * (1 - h) * (1 - h)

    assert other == best or squared_error(best) < squared_error(other)


@theorem(fails_if=(normalizer, "-alpha * y * h", "-alpha * y"))
def test_the_weights_sum_to_one_under_any_outputs(proof):
    """The next weights sum to 1 whatever real numbers take the place of the votes,
    as in Real AdaBoost, Gentle AdaBoost and R2. This holds for any number of rows.
    """
    a, divisor = proof.real("alpha"), proof.positive("Z")

    def claim(z, weights):
        return weights == z / divisor

    def one_more_row(z, weights):
        row = [proof.positive("w")], a, [proof.either(-1, +1)], [proof.real("h")]
        return z + normalizer(*row), weights + sum(next_weights(*row, divisor))

    z, weights = proof.by_induction(claim, one_more_row, z=0, weights=0)
    proof.assume(divisor == z)
    assert weights == 1
