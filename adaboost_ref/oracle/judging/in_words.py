"""Each variant's formulas in words, for findings and remedies."""

from typing import NamedTuple

from adaboost_ref.oracle.declared import Terms
from adaboost_ref.oracle.record import Record


class Equations(NamedTuple):
    alpha: str
    update: str
    vote: str


_TWO_CLASSES = Equations(
    "alpha = 1/2 ln((1 - e) / e)",
    "next w = w exp(-alpha y h(x)) / Z, with alpha = 1/2 ln((1 - e) / e)",
    "G(x) = sign(sum of alpha h(x))",
)
_SAMME = Equations(
    "alpha = ln((K - 1) (1 - e) / e)",
    "next w = w exp(alpha) / Z on a wrong row and w / Z on a right one, with "
    "alpha = ln((K - 1) (1 - e) / e)",
    "G(x) = the class with the greatest sum of alphas",
)
_M1 = Equations(*(text.replace("(K - 1) ", "") for text in _SAMME))
_REAL = Equations(
    "h = 1/2 ln(W+ / W-)", "next w = w exp(-y h(x)) / Z", "G(x) = sign(sum of h(x))"
)
_GENTLE = _REAL._replace(alpha="h = (W+ - W-) / (W+ + W-)")
_SAMME_R = Equations(
    "h_k = (K - 1) (ln p_k - the mean of the ln p)",
    "next w = w exp(-h_y(x) / (K - 1)) / Z",
    "G(x) = the class with the greatest sum of h_k(x)",
)
_R2 = Equations(
    "alpha = ln((1 - e) / e)",
    "next w = w exp(-alpha (1 - L)) / Z, with alpha = ln((1 - e) / e)",
    "G(x) = the median of the outputs, weighted by the alphas",
)
_OF_TWO = {"real": _REAL, "gentle": _GENTLE, "r2": _R2}
_OF_MORE = {"m1": _M1, "real": _SAMME_R}


def equations(record: Record, terms: Terms) -> Equations:
    if len(record.classes) > 2:
        found = _OF_MORE.get(terms.variant, _SAMME)
    else:
        found = _OF_TWO.get(terms.variant, _TWO_CLASSES)
    if terms.learning_rate == 1:
        return found
    shrunk = f", times the learning rate of {terms.learning_rate:g}"
    if terms.has_leaves:
        return found._replace(update=f"{found.update}, with h{shrunk[1:]}")
    return Equations(found.alpha + shrunk, found.update + shrunk, found.vote)
