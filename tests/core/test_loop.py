"""The loop's special cases, and each of its reasons for stopping."""

import dataclasses
import math
from decimal import Decimal, getcontext

import pytest

from adaboost_ref import (
    AdaBoost,
    Exact,
    FixedLines,
    InexactError,
    LeastError,
    RandomFeature,
    Stop,
    Stump,
    TrainingSet,
    boost,
    formulas,
    load_example,
)
from adaboost_ref.boosting import adaboost
from adaboost_ref.stumps import every_stump
from tests.core.plain import assert_the_engine_is_plain
from tests.support import line, random_data, stumps

TEN = load_example("ten-points")
in_each_arithmetic = pytest.mark.parametrize(
    "arithmetic", ["float", "decimal", "exact"]
)


class Given:
    def __init__(self, *classifiers):
        self.classifiers = classifiers

    def start(self, data):
        remaining = iter(self.classifiers)
        return lambda weights: next(remaining, Stop.NO_MORE_LINES)


def test_the_generator_yields_each_round_and_returns_the_stop():
    run = boost(TrainingSet(*line("+-+")), [1 / 3] * 3, LeastError(), n_rounds=2)
    first, second = next(run), next(run)
    assert first.alpha == pytest.approx(math.log(2) / 2)
    assert (first.votes, first.weights) == ([1, -1, -1], [1 / 3] * 3)
    assert second.weights == first.next_weights == pytest.approx([0.25, 0.25, 0.5])
    with pytest.raises(StopIteration) as end:
        next(run)
    assert end.value.value is Stop.ROUNDS


@in_each_arithmetic
@pytest.mark.parametrize("side", [1, -1], ids=["e=0", "e=1"])
def test_a_perfect_classifier_decides_alone(arithmetic, side):
    X, y = line("--+")
    learner = Given(Stump.constant(-1), Stump(0, 1.5, -side, side), Stump.constant(1))
    model = AdaBoost(learner=learner, arithmetic=arithmetic).fit(X, y)
    _, last = model.rounds_
    assert (float(last.alpha), last.normalizer) == (side * math.inf, 0)
    assert model.stop_ is Stop.PERFECT
    assert model.decision_function(X) == [-math.inf, -math.inf, math.inf]
    assert model.predict_proba(X) == [[1, 0], [1, 0], [0, 1]]
    assert list(model.staged_predict(X)) == [[-1, -1, -1], y]


@pytest.mark.parametrize("labels", ["--+", "+-+", "+--+"])
def test_the_engine_is_the_plain_algorithm_at_both_its_stops(labels):
    X, y = line(labels)
    assert_the_engine_is_plain(X, y, n_rounds=3)
    assert_the_engine_is_plain([[0]] * len(y), y, n_rounds=3)


def test_the_plain_algorithm_stops_at_a_classifier_that_is_worse_than_chance():
    assert list(adaboost(*line("+-+"), lambda w: Stump.constant(-1), 3, float)) == []


def test_rows_of_different_lengths_have_no_stumps():
    with pytest.raises(ValueError, match="shorter"):
        list(every_stump([[0, 1], [0]]))


def test_of_three_classes_a_classifier_that_is_always_wrong_decides_nothing():
    learner = Given(Stump(0, 0.5, 0, 1), lambda x: (int(x[0]) + 1) % 3)
    model = AdaBoost(learner=learner).fit([[0], [1], [2]], [0, 1, 2])
    assert (len(model.rounds_), model.stop_) == (1, Stop.CHANCE)


def test_the_weights_do_not_drift_when_every_error_is_near_one():
    X, y = line("+" * 50 + "-")
    wrong = [Stump.constant(-1), lambda x: -1 if x[0] < 49 else 1] * 100
    for step in AdaBoost(200, 0.01, learner=Given(*wrong)).fit_steps(X, y):
        assert math.fsum(step.next_weights) == pytest.approx(1, abs=1e-15)


def test_the_formulas_take_a_real_valued_vote():
    weights, labels, votes = [0.5, 0.5], [1, -1], [0.9, 0.2]
    z = formulas.normalizer(weights, 1.0, labels, votes)
    assert z == pytest.approx((math.exp(-0.9) + math.exp(0.2)) / 2)
    first, _ = formulas.next_weights(weights, 1.0, labels, votes, z)
    assert first == pytest.approx(math.exp(-0.9) / 2 / z)


@in_each_arithmetic
def test_a_round_at_chance_is_dropped(arithmetic):
    for y in [0, 0, 1], [0, 0, 0, 1], [0, 0, 1, 2]:
        model = AdaBoost(arithmetic=arithmetic).fit([[0]] * len(y), y)
        assert (len(model.rounds_), model.stop_) == (1, Stop.CHANCE)


@in_each_arithmetic
@pytest.mark.parametrize("n", [1, 3, 5, 6, 49])
def test_chance_in_round_one_is_an_error(arithmetic, n):
    with pytest.raises(ValueError, match="round 1, no classifier beats chance"):
        AdaBoost(arithmetic=arithmetic).fit([[0]] * 2 * n, [0, 1] * n)


def test_a_fixed_classifier_at_or_beyond_chance_follows_the_formula():
    h = Stump.constant(-1)
    model = AdaBoost(learner=Given(h, h), arithmetic="exact").fit(*line("+-+"))
    assert [r.alpha for r in model.rounds_] == [-Exact(2).ln() / 2, 0]
    assert model.stop_ is Stop.NO_MORE_LINES


@in_each_arithmetic
def test_a_vote_of_zero_gives_the_lesser_label(arithmetic):
    large = [1234, 5001] if arithmetic == "float" else []  # long sums round the most
    for copies in [*range(1, 12), *large]:
        X, y = ([[0]] * 5 + [[1]] * 3) * copies, list("aaabbaaa") * copies
        model = AdaBoost(2, arithmetic=arithmetic).fit(X, y)
        assert (model.decision_function([[0]]), model.predict([[0]])) == ([0], ["a"])


@in_each_arithmetic
@pytest.mark.parametrize(("threshold", "rounds"), [(0.31, 1), (0.3, 3), (0.2, 3)])
def test_the_training_error_threshold(arithmetic, threshold, rounds):
    model = AdaBoost(stop_below=threshold, arithmetic=arithmetic).fit(TEN.X, TEN.y)
    assert (len(model.rounds_), model.stop_) == (rounds, Stop.GOOD_ENOUGH)


def test_the_learning_rate_multiplies_alpha_in_the_vote_and_the_update():
    first, second = AdaBoost(2, 0.5).fit(*line("+-+")).rounds_
    assert first.alpha == pytest.approx(math.log(2) / 4)
    assert second.error == pytest.approx(1 / (2 + math.sqrt(2)))


@pytest.mark.parametrize("rate", [3, 100])
def test_weights_that_leave_the_range_stop_the_run(rate):
    model = AdaBoost(100, rate).fit(TEN.X, TEN.y)
    assert model.stop_ is Stop.OUT_OF_RANGE
    assert all(map(math.isfinite, model.decision_function(TEN.X)))
    wider = AdaBoost(100, rate, arithmetic="decimal").fit(TEN.X, TEN.y)
    assert len(wider.rounds_) > len(model.rounds_)


def test_an_overflow_stops_the_run():
    data = TrainingSet(*line("+-+"))
    assert list(boost(data, [0.5, 0.49, 0.01], LeastError(), 5, 1000.0)) == []


def test_an_error_that_only_rounds_to_one_is_not_perfect():
    with pytest.raises(ValueError, match="too small or too large"):
        AdaBoost(learner=Given(Stump.constant(1))).fit(*line("--+"), [1, 1, 1e-30])
    over_one, learner = [0.5, 0.5 + 2**-52, 1e-30], Given(Stump.constant(1))
    assert list(boost(TrainingSet(*line("--+")), over_one, learner, 1)) == []


def test_exact_runs_refuse_with_the_round_and_the_way_out():
    X, y = random_data(0, 200, 5, 1000)
    with pytest.raises(InexactError, match=r"round \d+: .*2,000 digits; stop at round"):
        AdaBoost(100, arithmetic="exact").fit(X, y)
    with pytest.raises(InexactError, match=r"round 1: .*rate; use decimal or float"):
        AdaBoost(3, 0.5, arithmetic="exact").fit(X, y)
    with pytest.raises(InexactError, match=r"round 1001: .*at most 1,000 rounds"):
        AdaBoost(2000, arithmetic="exact").fit(*line("+-+"))


def test_decimals_have_the_digits_asked_for_and_leave_the_context_alone():
    before = getcontext().prec
    for step in AdaBoost(1, arithmetic="decimal", precision=40).fit_steps(*line("+-+")):
        assert getcontext().prec == before
        half_ln_2 = Decimal("0.3465735902799726547086160607290882840378")
        assert abs(step.alpha - half_ln_2) < Decimal("1e-38")


def test_what_a_run_hands_out_is_frozen():
    step = next(AdaBoost().fit_steps(*line("+-+")))
    (round_,) = AdaBoost(1).fit(*line("+-+")).rounds_
    frozen = step, round_, step.classifier, LeastError(), TrainingSet([[0]], [1])
    for thing in frozen:
        assert thing.__dataclass_params__.frozen
    with pytest.raises(dataclasses.FrozenInstanceError):
        round_.alpha = 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: formulas.weighted_error([0.5, 0.5], [1, 1], [1]),
        lambda: formulas.normalizer([0.5, 0.5], 1.0, [1, 1], [1]),
        lambda: formulas.next_weights([0.5, 0.5], 1.0, [1, 1], [1], 1.0),
        lambda: formulas.combined_vote([0.5, 0.5], [1]),
    ],
)
def test_the_formulas_refuse_lists_of_different_lengths(call):
    with pytest.raises(ValueError, match="shorter"):
        call()


def test_the_formulas_take_one_row_and_compare_labels_by_value():
    labels, votes = [int("1000")], [int("1000")]  # equal, but not the same object
    assert formulas.weighted_error([1.0], labels, votes) == 0
    assert formulas.samme.class_vote([1.0], votes, labels[0]) == 1


def test_any_callable_can_be_a_classifier():
    learner = Given(lambda x: 1 if x[0] != 1 else -1)
    assert AdaBoost(learner=learner).fit(*line("+-+")).predict([[1], [5]]) == [-1, 1]
    with pytest.raises(ValueError, match=r"round 1: .* must vote one of \[-1, 1\]"):
        AdaBoost(learner=Given(lambda x: int(x[0] == 0))).fit(*line("+-+"))


def test_fixed_lines_label_their_sides_by_head_count():
    model = AdaBoost(learner=FixedLines("x=1.5")).fit(*line("+-++-"), [9, 1, 1, 1, 9])
    assert stumps(model) == [Stump(0, 1.5, -1, 1)]  # a draw on the left


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("X", "not of the form"),
        ("X=nan", "not of the form"),
        ("X=2.5,", "not of the form"),
        ("X=1, Z=1", "in the rule 'Z=1', no feature is called 'Z'"),
        (["X=1"], "must be text"),
    ],
)
def test_bad_lines(lines, complaint):
    with pytest.raises(ValueError, match=complaint):
        AdaBoost(learner=FixedLines(lines)).fit(TEN.X, TEN.y)


def test_features_with_no_names_are_axes_or_numbered():
    assert TrainingSet([[0, 0]], [1]).feature_names() == ["X", "Y"]
    assert TrainingSet([[0, 0, 0]], [1]).feature_names() == ["x1", "x2", "x3"]


def test_lines_go_by_column_name_before_axis_name():
    data = TrainingSet([[0, 0, 0], [1, 1, 1]], [-1, 1], names=["y", "a", "a"])
    assert FixedLines("Y = 0.5").start(data)([0.5, 0.5]).feature == 0
    assert data.feature_names() == ["y", "a", "a"]
    assert FixedLines("x3=0.5").start(data)([0.5, 0.5]).feature == 2
    with pytest.raises(ValueError, match="more than one feature"):
        FixedLines("a=0").start(data)


def test_the_random_feature_learner_keeps_the_best_split_with_its_own_labels():
    X, y = random_data(3, 40, 4, 12)

    def majority(side):
        return 1 if sum(side) > 0 else -1

    def by_head_count(j, t):
        left = [label for x, label in zip(X, y, strict=True) if x[j] <= t]
        return Stump(j, t, majority(left), majority([sum(y) - sum(left)]))

    steps = list(AdaBoost(12, learner=RandomFeature(5)).fit_steps(X, y))
    for step in steps:
        j = step.classifier.feature
        usable = [by_head_count(j, t) for t in sorted({x[j] for x in X})[:-1]]
        errors = [
            formulas.weighted_error(step.weights, y, [h(x) for x in X])
            for h in usable
            if h.left != h.right
        ]
        assert step.classifier == by_head_count(j, step.classifier.threshold)
        assert step.error == pytest.approx(min(errors))
    assert len({step.classifier.feature for step in steps}) > 1
    again = AdaBoost(12, learner=RandomFeature(5)).fit(X, y)
    assert stumps(again) == [step.classifier for step in steps]


def test_the_random_feature_learner_refuses_what_it_cannot_split():
    with pytest.raises(ValueError, match="no split has a different majority"):
        AdaBoost(learner=RandomFeature()).fit(*line("++-++"))
    with pytest.raises(ValueError, match="two classes only"):
        AdaBoost(learner=RandomFeature()).fit([[0], [1], [2]], [0, 1, 2])


@in_each_arithmetic
def test_samme(arithmetic):
    X, y = [[0], [1], [2]], ["a", "b", "c"]
    model = AdaBoost(3, arithmetic=arithmetic).fit(X, y)
    assert float(model.rounds_[0].alpha) == pytest.approx(math.log(4) / 2)
    assert model.predict(X) == y
    for f, p in zip(model.decision_function(X), model.predict_proba(X), strict=True):
        assert p == pytest.approx([math.exp(s) / sum(map(math.exp, f)) for s in f])


@pytest.mark.parametrize(
    ("labels", "stop"), [("--+", Stop.PERFECT), ("+-+", Stop.ROUNDS)]
)
def test_a_threshold_that_is_not_what_ends_the_run(labels, stop):
    assert AdaBoost(2, stop_below=0.1).fit(*line(labels)).stop_ is stop


def test_a_search_can_be_called_as_any_chooser_can():
    choose = LeastError().start(TrainingSet([[0], [0], [1]], [-1, 1, 1]))
    assert choose([0.4, 0.2, 0.4]) == Stump(0, 0.5, -1, 1)
    assert (
        LeastError().start(TrainingSet([[0], [0]], [-1, 1]))([0.5, 0.5]) is Stop.CHANCE
    )
