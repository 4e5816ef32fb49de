"""The conformance suite, on implementations that are right and wrong on purpose."""

import time

import pytest

from adaboost_ref import AdaBoost
from adaboost_ref.oracle import (
    ConformanceError,
    assert_conforms,
    assert_estimator_conforms,
    to_record,
)
from tests.oracle import subjects
from tests.oracle.subjects import FAULTY, LEGITIMATE, UNLISTED

STYLES = [("votes",), ("stump",), ("stump", "votes", "error", "normalizer", "weights")]
LABELS_STAY_RIGHT = (
    subjects.NeverRescales,
    subjects.ClampsTheError,
    subjects.LargeEpsilon,
)
in_each_style = pytest.mark.parametrize("fields", STYLES, ids=["votes", "stump", "all"])


def fit_of(kind, fields=("votes",)):
    model = kind()
    return lambda X, y, n_rounds: model.reply(X, y, n_rounds, fields)


def failure(assertion, *arguments, **options):
    with pytest.raises(ConformanceError) as caught:
        assertion(*arguments, **options)
    return caught.value.report


def causes(report):
    return [cause.name for cause in report.findings[0].causes]


@in_each_style
@pytest.mark.parametrize("kind", FAULTY)
def test_each_known_fault_is_caught_and_named(kind, fields):
    report = failure(assert_conforms, fit_of(kind, fields))
    assert FAULTY[kind] in causes(report)
    assert set(causes(report)) <= {FAULTY[kind], *subjects.LOOKALIKES.get(kind, ())}
    assert len(report.witness["y"]) <= 6
    assert len(str(report).splitlines()) <= 24
    with pytest.raises(ConformanceError):
        names = {"assert_conforms": assert_conforms, "my_fit": fit_of(kind, fields)}
        exec(report.reproduction, names)


@pytest.mark.parametrize("kind", UNLISTED)
def test_faults_in_no_list_are_caught_and_given_no_false_name(kind):
    report = failure(assert_conforms, fit_of(kind))
    assert set(causes(report)) <= set(subjects.LOOKALIKES.get(kind, ()))


@pytest.mark.parametrize("fields", STYLES[1:], ids=["stump", "all"])
@pytest.mark.parametrize("kind", LEGITIMATE)
def test_no_false_alarm(kind, fields):
    assert assert_conforms(fit_of(kind, fields)).verdict == "pass"


def test_the_reference_passes_and_the_pass_says_what_was_checked():
    report = assert_conforms(lambda X, y, n: to_record(AdaBoost(n).fit(X, y), X, y))
    assert "each classifier is a best one by error" in report.checked
    assert "weights (not recorded)" in report.not_checked
    assert "alpha as 1/2 ln" in report.conventions


def test_a_choice_that_was_not_questioned_is_not_said_to_be_checked():
    case = {"X": [[0.1], [0.2]], "y": [-1, 1], "n_rounds": 1}
    report = assert_conforms(fit_of(subjects.Plain), case=case)
    assert "whether each classifier is a best one" in report.not_checked


def test_declarations():
    def halved(X, y, n_rounds):
        return {"rounds": to_record(AdaBoost(n_rounds, 0.5).fit(X, y), X, y)["rounds"]}

    assert "undeclared-learning-rate" in causes(failure(assert_conforms, halved))
    assert assert_conforms(halved, learning_rate=0.5)
    gini = failure(assert_conforms, fit_of(subjects.Gini), criterion="error")
    assert "undeclared-criterion" in causes(gini)
    assert assert_conforms(fit_of(subjects.SwitchesCriterion), criterion="any")


@pytest.mark.parametrize(
    ("fit", "kind", "words"),
    [
        (lambda *_: {"refused": "no"}, "refusal", "though a split has an error of 0"),
        (lambda *_: {"rounds": []}, "refusal", "no rounds"),
        (lambda *_: None, "output", "reply must be an object"),
        (lambda *_: {"rounds": [{"alpha": 1}]}, "output", "rounds[0].votes"),
        (lambda *_: {}["w"], "crash", "KeyError: 'w'"),
        (lambda *_: time.sleep(60), "hang", "no reply in 0.2 s"),
    ],
)
def test_nothing_passes_for_lack_of_evidence(fit, kind, words):
    (finding,) = failure(assert_conforms, fit, timeout=0.2).findings
    assert (finding.kind, finding.case) == (kind, "zero-error")
    assert words in finding.message


def test_known_failures():
    known = {"long-run": "underflows"}
    report = assert_conforms(fit_of(subjects.NeverRescales), known_failures=known)
    assert "known failure long-run, on 1 of the cases: underflows" in report.notes
    with pytest.warns(UserWarning, match="long-run .* now passes"):
        assert_conforms(fit_of(subjects.Plain), known_failures=known)
    with pytest.raises(ValueError, match="'long' is the id of no case"):
        assert_conforms(fit_of(subjects.Plain), known_failures={"long": "typo"})
    assert not failure(assert_conforms, lambda *_: None, known_failures={"*": "all"})


@pytest.mark.parametrize("kind", [*LEGITIMATE, AdaBoost])
def test_no_false_alarm_from_labels_alone(kind):
    assert "weaker check" in str(assert_estimator_conforms(kind))


@pytest.mark.parametrize("kind", [k for k in FAULTY if k not in LABELS_STAY_RIGHT])
def test_most_faults_show_in_the_labels(kind):
    assert "weaker check" in str(failure(assert_estimator_conforms, kind))


def test_label_coding_and_refitting_are_named_from_labels_alone():
    for kind, cause in [
        (subjects.TakesLabelsAsTheyCome, "labels-0-1"),
        (subjects.KeepsOldStumps, "second-fit"),
    ]:
        report = failure(assert_estimator_conforms, kind)
        assert causes(report) == [cause]
        with pytest.raises(AssertionError):
            exec(report.reproduction, {"make": kind})
