"""The engine's round is the plain algorithm's, in real numbers.

The engine merges the rows that agree in label and in vote, works out one factor for
each merged row, and multiplies each weight by its factor.
"""

from types import SimpleNamespace

from adaboost_ref import AdaBoost
from adaboost_ref.boosting import adaboost
from adaboost_ref.engine.loop import reweighting, run_rounds
from adaboost_ref.formulas import alpha, next_weights
from adaboost_ref.learners.fits import Group, MergedFit, merged_fit
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.stumps import Stump
from tests.proofs.prover import theorem
from tests.proofs.rows import any_weights, z_of
from tests.proofs.symbols import tangent

STUMP = Stump(feature=0, threshold=1, left=-1, right=+1)


@theorem(fails_if=(reweighting, "next_weights(ones", "next_weights(weights"))
def test_merged_rows_give_the_plain_round_on_any_number_of_rows(proof):
    """Given what each class weighs under each vote, the engine finds the plain e,
    alpha, Z and next weights, for any learning rate.

    Each of the four rows here stands for any one row of its label and vote.
    """
    data = TrainingSet([[1], [1], [2], [2]], [-1, +1, -1, +1])
    h, rate = STUMP, proof.positive("rate")
    sums, w = any_weights(proof, 4), [proof.positive("w") for _ in data.rows]
    groups = [Group(h(x), i % 2, [i], sums[i]) for i, x in enumerate(data.rows)]
    fit = MergedFit(h, groups, data)
    (step,) = run_rounds(lambda _: fit, AdaBoost().assess, w, 1, rate)

    assert step.error == sums[1] + sums[2]
    tangent(AdaBoost().alpha(step.error, 2) - alpha(step.error))
    assert step.alpha == rate * alpha(step.error)
    assert step.normalizer == z_of(step.error, step.alpha)
    votes = [h(x) for x in data.rows]
    assert step.next_weights == next_weights(
        w, step.alpha, data.labels, votes, step.normalizer
    )


@theorem(fails_if=(merged_fit, "[c].append(i)", "[c] = [i]"))
def test_the_engine_takes_the_plain_loops_step(proof):
    """Offered the same classifier, with 0 < e < 1/2, the two loops take the same step.

    Shown on five rows of any weights, of which the engine merges two.
    """
    data = TrainingSet([[0], [1], [1], [2], [2]], [-1, -1, +1, -1, +1])
    h, weights = proof.either(STUMP, STUMP.__call__), any_weights(proof, 5)
    proof.assume(weights[2] + weights[3] < 1 / 2)

    def learn(w):
        w[:] = weights  # in place of the plain loop's own 1/n
        return h

    (plain,) = adaboost(data.rows, data.labels, learn, 1, proof.number)
    learner = SimpleNamespace(start=lambda _: lambda w: h)
    (step,) = AdaBoost(1, learner=learner).boost(data, weights)
    tangent(step.alpha - plain.alpha)
    assert step == plain
