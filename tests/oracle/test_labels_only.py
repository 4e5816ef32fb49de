"""The weaker check, which sees only fit and predict."""

import pytest

from adaboost_ref import AdaBoost
from adaboost_ref.oracle import assert_estimator_conforms
from tests.oracle import subjects
from tests.oracle.support import failure, found, having


@pytest.mark.parametrize("kind", [*subjects.LEGITIMATE, AdaBoost])
def test_no_false_alarm(kind):
    assert "weaker check" in str(assert_estimator_conforms(kind))


@pytest.mark.parametrize(
    "kind",
    [
        subjects.FlipsWithAnotherInequality,
        subjects.SkipsTheFirstGap,
        subjects.AlphaTwice,
        subjects.HalfAlphaWrongRowsOnly,
        subjects.ErrorOfUnnormalisedWeights,
        subjects.Log10,
        subjects.NeverUpdates,
        subjects.VotesBackwards,
    ],
)
def test_most_faults_show_in_the_labels(kind):
    finding = failure(assert_estimator_conforms, kind).findings[0]
    assert finding.step == "vote" and "update" in finding.or_steps and finding.undecided


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (subjects.TakesLabelsAsTheyCome, "labels labels-0-1"),
        (subjects.KeepsOldStumps, "refit second-fit"),
        (subjects.DividesByZero, "zero-error"),
    ],
)
def test_some_steps_can_be_told_from_labels_alone(kind, expected):
    report = failure(assert_estimator_conforms, kind)
    assert found(report) == [expected] and "vote" in having("pass", report)
    with pytest.raises((AssertionError, ZeroDivisionError)):
        exec(report.reproduction, {"make": kind})


def test_a_model_is_held_only_to_the_labels_that_it_claims():
    assert assert_estimator_conforms(subjects.TakesLabelsAsTheyCome, labels=(-1, 1))
    with pytest.raises(ValueError, match="two labels"):
        assert_estimator_conforms(subjects.Plain, labels=(0, 1, 2))


@pytest.mark.parametrize("name", ["second-fit", "second-*", "refit"])
def test_known_failures(name):
    report = assert_estimator_conforms(
        subjects.KeepsOldStumps, known_failures={name: "x"}
    )
    assert f"known failure {name}: x" in report.notes
