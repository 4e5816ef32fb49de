"""Why boosting works, for any number of rows and of rounds.

Each row has a first weight, which is 1/n in the textbooks and any positive number
here. A mean or a share of the rows is weighted by it. A row's vote f is the sum of
alpha h over the rounds. Each theorem may use those above it.
"""

from adaboost_ref.arithmetic import exp, ln
from adaboost_ref.formulas import (
    alpha,
    combined_vote,
    next_weights,
    normalizer,
    sign,
    weighted_error,
)
from tests.proofs.prover import theorem
from tests.proofs.rows import any_error, any_sign, z_of
from tests.proofs.symbols import tangent


@theorem(fails_if=(next_weights, "h) / z", "h)"))
def test_a_weight_is_its_rows_exponential_loss(proof):
    """A row's weight is its first weight times exp(-y f), over the product of the Z's.

    This holds for any alphas.
    """
    first, y = proof.positive("first"), any_sign(proof)

    def claim(w, f, product):
        return product > 0 and w == first * exp(-y * f) / product

    def one_more_round(w, f, product):
        a, h, z = proof.real("alpha"), any_sign(proof), proof.positive("Z")
        (next_w,) = next_weights([w], a, [y], [h], z)
        return next_w, f + combined_vote([a], [h]), product * z

    proof.by_induction(claim, one_more_round, w=first, f=0, product=1)


@theorem(fails_if=(normalizer, "w * exp(-alpha * y * h)", "w * exp(-alpha * h)"))
def test_the_mean_exponential_loss_is_the_product_of_the_zs(proof):
    """The mean of exp(-y f) over the rows equals the product of the Z's.

    This holds for any alphas. The rows are added up in the last round.
    """
    earlier_zs, a = proof.positive("product"), proof.real("alpha")

    def claim(mean_loss, last_z):
        return mean_loss == earlier_zs * last_z

    def one_more_row(mean_loss, last_z):
        first, y, h = proof.positive("first"), any_sign(proof), any_sign(proof)
        earlier_f = proof.real("f")
        w = first * exp(-y * earlier_f) / earlier_zs  # by the theorem above
        f = earlier_f + combined_vote([a], [h])
        return mean_loss + first * exp(-y * f), last_z + normalizer([w], a, [y], [h])

    proof.by_induction(claim, one_more_row, mean_loss=0, last_z=0)


@theorem(fails_if=(sign, "1 if f > 0", "1 if f > 1"))
def test_the_training_error_is_at_most_the_product_of_the_zs(proof):
    """The training error is at most the mean of exp(-y f): the product of the Z's."""

    def claim(error, mean_loss):
        return error <= mean_loss

    def one_more_row(error, mean_loss):
        first, y, f = proof.positive("first"), any_sign(proof), proof.real("f")
        tangent(f)
        error += weighted_error([first], [y], [sign(f)])
        return error, mean_loss + first * exp(-y * f)

    proof.by_induction(claim, one_more_row, error=0, mean_loss=0)


@theorem(fails_if=(alpha, "e) / 2", "e)"))
def test_the_training_error_falls_exponentially_with_the_edges(proof):
    """The product of the Z's, and so the training error, is at most
    exp(-2 times the sum of the squared edges). A round's edge is 1/2 - e.

    Freund and Schapire, 1997.
    """

    def claim(product, squares):
        return 0 < product <= exp(-2 * squares)

    def one_more_round(product, squares):
        edge = proof.real("edge")
        e = 1 / 2 - edge
        proof.assume(0 < e < 1)
        z = z_of(e, alpha(e))
        tangent(4 * edge * edge)
        assert z * z <= 1 - 4 * edge * edge
        assert z <= exp(-2 * edge * edge)
        return product * z, squares + edge * edge

    proof.by_induction(claim, one_more_round, product=1, squares=0)


@theorem(fails_if=(combined_vote, "[alpha * h for", "[-alpha * h for"))
def test_few_rows_have_a_small_margin(proof):
    """For any theta, the share of rows with a margin of at most theta is at most
    exp(theta A) times the product of the Z's.

    A is the sum of the alphas, which must be positive. A row's margin is y f / A.
    """
    theta, all_alphas = proof.real("theta"), proof.positive("A")
    earlier_zs, a = proof.positive("product"), proof.real("alpha")

    def claim(share, last_z):
        return share <= exp(theta * all_alphas) * earlier_zs * last_z

    def one_more_row(share, last_z):
        first, y, h = proof.positive("first"), any_sign(proof), any_sign(proof)
        earlier_f = proof.real("f")
        w = first * exp(-y * earlier_f) / earlier_zs  # by the first theorem
        f = earlier_f + combined_vote([a], [h])
        tangent(theta * all_alphas - y * f)
        if y * f / all_alphas <= theta:
            share += first
        return share, last_z + normalizer([w], a, [y], [h])

    proof.by_induction(claim, one_more_row, share=0, last_z=0)


@theorem(fails_if=(alpha, "ln((1 - e) / e)", "ln(1 / e)"))
def test_the_margin_bound(proof):
    """The bound above is the product, over the rounds, of
    2 sqrt(e^(1 - theta) (1 - e)^(1 + theta)).

    Schapire, Freund, Bartlett and Lee, 1998.
    """
    theta = proof.real("theta")

    def claim(all_alphas, product, bound):
        return exp(theta * all_alphas) * product == bound

    def one_more_round(all_alphas, product, bound):
        e = any_error(proof)
        a, z = alpha(e), z_of(e, alpha(e))
        gap = a - (ln(1 - e) - ln(e)) / 2
        tangent(gap)
        assert gap == 0
        tangent(theta * gap)
        factor = 2 * exp(((1 - theta) * ln(e) + (1 + theta) * ln(1 - e)) / 2)
        assert exp(theta * a) * z == factor
        return all_alphas + a, product * z, bound * factor

    proof.by_induction(claim, one_more_round, all_alphas=0, product=1, bound=1)
