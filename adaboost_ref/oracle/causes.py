"""The name, description and remedy of each cause that the oracle can identify."""

from adaboost_ref.oracle.report import Cause

_UPDATE = "multiply each weight by exp(-alpha y h(x)), with alpha = 1/2 ln((1 - e) / e)"

INEQUALITY = Cause(
    "inequality-mismatch",
    "a stump is scored with one inequality and applied with another",
    "score and apply stumps with one function; the opposite of x < t is x >= t",
)
STALE_SIDE_LABELS = Cause(
    "stale-side-labels",
    "the stump's side labels are not those that were scored, as when they come from "
    "the last threshold tried",
    "store the side labels together with the best threshold",
)
UNNORMALISED_ERROR = Cause(
    "unnormalised-error",
    "the error is read from weights that no longer sum to 1",
    "divide the weights by their sum after each update",
)
UNDERFLOW = Cause(
    "weights-never-rescaled",
    "the weights are never rescaled, and underflow or overflow",
    "divide the weights by their sum after each update",
)
VANISHED_WEIGHTS = Cause(
    "vanished-weights",
    "some weights underflow to zero, and cannot grow back when their rows go wrong",
    "keep the weights as logarithms, or stop when one reaches zero",
)
ALPHA_TWICE = Cause(
    "alpha-twice",
    "alpha is applied twice in the exponent",
    "reweight by the plain vote h(x), not by a vote already multiplied by alpha",
)
ENSEMBLE_UPDATE = Cause(
    "reweighted-by-ensemble",
    "rows are reweighted by the ensemble's prediction",
    "reweight by the votes of this round's classifier alone",
)
HALF_STEP = Cause(
    "half-step",
    "alpha is 1/2 ln, but only the wrong rows (or only the right ones) are reweighted",
    "reweight both groups, or multiply the wrong rows by exp(2 alpha)",
)
DOUBLE_STEP = Cause(
    "double-step", "the full ln is used in the two-sided update", _UPDATE
)
REVERSED_UPDATE = Cause("reversed-update", "the update's sign is reversed", _UPDATE)
CLAMPED_ERROR = Cause(
    "clamped-error",
    "the error is clamped to at least 1/2n",
    "use the error as it is, and treat only e = 0 specially",
)
LARGE_EPSILON = Cause(
    "large-epsilon",
    "an epsilon of 1e-6 or more is added to the error",
    "use 1e-10, or treat only e = 0 specially",
)
WRONG_RATIO = Cause(
    "wrong-ratio",
    "alpha is computed from (1 + e) / (1 - e)",
    "use (1 - e) / e; the other ratio takes the edge, 1 - 2e, in place of e",
)
BASE_TEN = Cause(
    "base-10-log", "alpha uses the base-10 logarithm", "use the natural logarithm"
)
BASE_TWO = Cause("base-2-log", "alpha uses the base-2 logarithm", BASE_TEN.remedy)
NO_UPDATE = Cause("no-update", "the weights are never updated", _UPDATE)
WEIGHTS_A_ROUND_LATE = Cause(
    "weights-after-update",
    "the recorded weights are those of the next round",
    "the run itself is right; record each round's weights before its update",
)
UNWEIGHTED_ERROR = Cause(
    "unweighted-error",
    "the error ignores the weights",
    "add up the weights of the wrong rows, in place of counting them",
)
SAMPLE_WEIGHTS_IGNORED = Cause(
    "sample-weights-ignored",
    "the run starts from equal weights, not from sample_weight",
    "start from the sample weights divided by their sum",
)
TWO_CLASS_ALPHA = Cause(
    "two-class-alpha",
    "alpha lacks SAMME's ln(K - 1), as in AdaBoost.M1",
    "for SAMME, use ln((K - 1) (1 - e) / e)",
)
ZERO_ONE_LABELS = Cause(
    "labels-0-1",
    "labels 0 and 1 are used as if they were -1 and +1",
    "map the labels to -1 and +1 before fitting, and back when predicting",
)
ZERO_ERROR = Cause(
    "zero-error",
    "an error of zero is not handled: it raises, is dropped, or ruins the weights",
    "at e = 0, keep the classifier with a positive alpha and stop",
)
SECOND_FIT = Cause(
    "second-fit",
    "a second fit keeps the first one's stumps",
    "clear the stumps and alphas at the start of fit",
)
MISSED_SPLIT = Cause(
    "missed-split",
    "the threshold search misses splits",
    "try every gap between distinct values of every feature, with both side labels",
)
UNWEIGHTED_SEARCH = Cause(
    "unweighted-search",
    "the stump search ignores the current weights",
    "pass each round's weights to the weak learner",
)
MIXED_CRITERIA = Cause(
    "mixed-criteria",
    "the choices fit one criterion on some cases and another on this one",
    "choose by one of error, Gini and entropy, or waive this with --criterion any",
)
EQUAL_VOTES = Cause(
    "equal-votes",
    "the final vote ignores the alphas",
    "multiply each classifier's vote by its alpha",
)
REVERSED_PREDICTIONS = Cause(
    "reversed-predictions",
    "the final vote has its labels exchanged",
    "give the greater label to a positive vote",
)


def undeclared(name: str, description: str, value: object) -> Cause:
    """Not a fault, perhaps: the numbers fit a setting that was not declared."""
    remedy = (
        f"if that is meant, declare it: --{name} {value}, or "
        f"{name.replace('-', '_')}={value!r} in Python"
    )
    return Cause(f"undeclared-{name}", f"the numbers fit {description}", remedy)
