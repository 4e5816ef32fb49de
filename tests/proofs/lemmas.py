"""The algebra behind the Gini bounds, in pieces that are small enough for z3.

A split has the weight w on its left, out of `whole`. A class's lead is how far its
weight on the left is from its fair share. The shipped bounds add a tiny `pad` to each
side's weight, so that they never divide by zero.
"""

from tests.proofs.prover import lemma


def gini(side):
    """W (1 - the sum of the classes' squared shares) / 2, for a side of weight W"""
    return (sum(side) - sum(w * w for w in side) / sum(side)) / 2


def gini_cost(left, totals):
    right = [total - w for total, w in zip(totals, left, strict=True)]
    return gini(left) + gini(right)


def sizes(w, whole, pad):
    """The product of the two sides' weights"""
    return (pad + w) * (pad + whole - w)


@lemma
def gini_counts_unlike_pairs(proof, x, y, z):
    proof.assume(x + y + z > 0)
    assert gini([x, y, z]) == (x * y + x * z + y * z) / (x + y + z)


@lemma
def a_pad_adds_little_impurity(proof, x, y, z, pad):
    w, squares = x + y + z, x * x + y * y + z * z
    proof.assume(x >= 0 and y >= 0 and z >= 0 and w > 0 and pad > 0)
    assert squares / (w + pad) <= squares / w <= squares / (w + pad) + pad


@lemma
def sizes_are_least_at_an_end(proof, light, w, heavy, whole, pad):
    proof.assume(0 <= light <= w <= heavy <= whole and pad > 0)
    at_the_ends = min(sizes(light, whole, pad), sizes(heavy, whole, pad))
    assert 0 < at_the_ends <= sizes(w, whole, pad)


@lemma
def a_class_gains_by_its_lead(proof, left, total, w, whole, pad):
    right, rest = total - left, whole - w
    proof.assume(0 <= left <= w and 0 <= right <= rest and 0 < w < whole and pad > 0)
    lead = left - total / whole * w
    gain = left * left / w + right * right / rest - total * total / whole
    assert gain <= whole * lead * lead / sizes(w, whole, pad) + pad


@lemma
def the_lead_grows_with_its_own_class(proof, own, others, more, fewer, total, whole):
    proof.assume(own <= more and fewer <= others and 0 <= total <= whole and whole > 0)
    share = total / whole
    assert own - share * (own + others) <= more - share * (more + fewer)


@lemma
def a_wider_lead_gains_more(proof, lead, lowest, highest, size, least_size, whole):
    proof.assume(lowest <= lead <= highest and 0 < least_size <= size and whole > 0)
    widest = highest if highest > -lowest else lowest
    assert whole * lead * lead / size <= whole * widest * widest / least_size


# With two classes, of weights M and P with m and p on the left, one lead does for both.


def two_class_gain(m, p, minus, plus, pad):
    lead = p * minus - m * plus
    return lead * lead / sizes(m + p, minus + plus, pad)


@lemma
def two_classes_gain_by_their_lead(proof, m, p, minus, plus, pad):
    w, whole = m + p, minus + plus
    proof.assume(0 <= m <= minus and 0 <= p <= plus and pad > 0)
    gain = two_class_gain(m, p, minus, plus, pad)
    proof.assume(0 < w < whole)
    cost, per_size = gini_cost([m, p], [minus, plus]), 1 / sizes(w, whole, pad)
    gini_counts_unlike_pairs(proof, minus, plus, 0)
    a_class_gains_by_its_lead(proof, m, minus, w, whole, pad)
    a_class_gains_by_its_lead(proof, p, plus, w, whole, pad)
    two_leads_are_opposite(proof, m, p, minus, plus, per_size)
    assert (minus * plus - gain) / whole <= cost + pad


@lemma
def a_pad_lowers_the_gain(proof, m, p, minus, plus, pad):
    w, whole, lead = m + p, minus + plus, p * minus - m * plus
    proof.assume(0 <= m <= minus and 0 <= p <= plus and pad > 0 and 0 < w < whole)
    gain = two_class_gain(m, p, minus, plus, pad)
    the_gain_with_no_pad(proof, m, p, minus, plus)
    larger_sides_gain_less(proof, lead, w, whole, pad)
    assert gini_cost([m, p], [minus, plus]) <= (minus * plus - gain) / whole


@lemma
def the_gain_with_no_pad(proof, m, p, minus, plus):
    proof.assume(0 < m + p < minus + plus)
    gain = two_class_gain(m, p, minus, plus, 0)
    assert gini_cost([m, p], [minus, plus]) == (minus * plus - gain) / (minus + plus)


@lemma
def larger_sides_gain_less(proof, lead, w, whole, pad):
    proof.assume(0 < w < whole and pad > 0)
    padded, true = (lead * lead / sizes(w, whole, x) / whole for x in (pad, 0))
    assert padded <= true


@lemma
def a_quotient_is_within_a_limit(proof, x, whole, limit):
    proof.assume(whole > 0)
    assert (x / whole <= limit) == (x <= limit * whole)


@lemma
def two_leads_are_opposite(proof, m, p, minus, plus, scale):
    w, whole, lead = m + p, minus + plus, p * minus - m * plus
    proof.assume(whole > 0)
    for own in m - minus / whole * w, p - plus / whole * w:
        assert whole * own * own * scale == lead * lead * scale / whole


@lemma
def the_corner_gains_most(proof, m, p, minus, plus, fewer, more, pad):
    """Where plus leads, to put more plus and fewer minus on the left gains more."""
    proof.assume(0 <= fewer <= m <= minus and 0 <= p <= more <= plus and pad > 0)
    here = two_class_gain(m, p, minus, plus, pad)
    there = two_class_gain(fewer, more, minus, plus, pad)
    lead, wider = p * minus - m * plus, more * minus - fewer * plus
    proof.assume(lead >= 0)
    near, far = pad + m + p, pad + minus + plus - m - p
    assert lead <= minus * near and lead <= plus * far and lead <= wider
    the_lead_outgrows_each_side(
        proof, lead, minus, plus, near, far, m - fewer, more - p
    )
    moved = (more - p) - (m - fewer)
    so_the_gain_grows(proof, lead, wider, near, far, near + moved, far - moved)
    assert here <= (there if wider > 0 else 0)


@lemma
def the_lead_outgrows_each_side(proof, lead, minus, plus, near, far, out, taken):
    proof.assume(0 <= lead <= minus * near and lead <= plus * far)
    proof.assume(near > 0 and far > 0 and out >= 0 and taken >= 0)
    wider = lead + out * plus + taken * minus
    assert wider * near >= lead * (near + taken - out)
    assert wider * far >= lead * (far + out - taken)


@lemma
def so_the_gain_grows(proof, lead, wider, near, far, new_near, new_far):
    proof.assume(lead >= 0 and near > 0 and far > 0 and new_near > 0 and new_far > 0)
    proof.assume(wider * near >= lead * new_near and wider * far >= lead * new_far)
    here, there = lead * lead / (near * far), wider * wider / (new_near * new_far)
    assert here <= (there if wider > 0 else 0)


@lemma
def division_keeps_order(proof, x, y, whole):
    proof.assume(x <= y and whole > 0)
    assert x / whole <= y / whole
