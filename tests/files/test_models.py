"""Saved models and records. The files in tests/formats/ must never be rewritten."""

import json
import os
import random
import shutil
import subprocess
from fractions import Fraction
from math import isfinite

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from adaboost_ref import (
    AdaBoost,
    GentleAdaBoost,
    RandomFeature,
    RealAdaBoost,
    Tree,
    load_model,
    save_model,
)
from adaboost_ref.files.text import parse_json
from adaboost_ref.oracle import check, to_record
from tests.strategies import damaged, data_sets, uneven_weights
from tests.support import ROOT, absent, line, random_data, run_steps

FORMATS = ROOT / "tests" / "formats"
MODELS = sorted(FORMATS.glob("model-*.json"))
RECORD = json.loads((FORMATS / "record-1.json").read_text())


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """For files that the tests write, which the product would not replace."""
    return tmp_path_factory.mktemp("models") / "model.json"


@pytest.fixture(scope="module")
def saved(path):
    return path.with_name("saved.json")


@pytest.mark.parametrize("arithmetic", ["float", "decimal", "exact"])
def test_a_version_1_model_opens_whole(arithmetic):
    model = load_model(FORMATS / f"model-1-{arithmetic}.json")
    assert (model.arithmetic, model.feature_names_in_) == (arithmetic, ["size", "age"])
    assert [f"{r.alpha:.3f}" for r in model.rounds_] == ["0.424", "0.650", "0.923"]
    assert model.predict(RECORD["X"]) == RECORD["y"]


@pytest.mark.parametrize(
    ("variant", "row", "expected", "errors"),
    [
        ("discrete", ["fog", None], "yes", [1 / 3] * 3),
        ("m1", ["sun", 16], "maybe", [2 / 9, 1 / 14]),
        ("real", ["sun", None], "no", [1 / 3, 0.333436]),
        ("gentle", [8, 7], 1, [0.3, 0.178565]),
        ("r2", [5, 1], 7, [0.238462, 0.212714]),
    ],
)
def test_a_version_2_model_opens_whole(variant, row, expected, errors):
    model = load_model(FORMATS / f"model-2-{variant}.json")
    assert (model.name, model.predict([row])) == (variant, [expected])
    assert [float(r.error) for r in model.rounds_] == pytest.approx(errors, abs=1e-6)


def test_a_version_1_model_keeps_its_learner_and_more_digits_than_a_run_may_have(path):
    assert load_model(FORMATS / "model-1-exact.json").learner.lines.startswith("size=")
    old = json.loads((FORMATS / "model-1-decimal.json").read_text())
    path.write_text(json.dumps(old | {"precision": 10_000, "lines": None, "seed": 4}))
    model = load_model(path)
    assert (model.precision, model.learner) == (10_000, RandomFeature(4))
    assert model.predict(RECORD["X"]) == RECORD["y"]


def test_a_version_1_record_opens_whole():
    report = check(RECORD, criterion="error")
    assert report and {"errors", "normalizers", "predictions"} <= set(report.checked)
    assert not any("unknown" in text for text in report.not_checked)


@given(data_sets(), st.sampled_from(["float", "decimal", "exact"]))
def test_a_model_survives_a_round_trip(saved, data, arithmetic):
    model, X = AdaBoost(4, arithmetic=arithmetic), data[0]
    assume(run_steps(model, *data))
    save_model(model, saved)
    loaded = load_model(saved)
    assert vars(loaded) == vars(model)
    assert loaded.decision_function(X) == model.decision_function(X)


@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (AdaBoost(9, Fraction(1, 3), stop_below=0.01), ["a", "b", "\xe9"]),
        (AdaBoost(9, 0.3, learner=RandomFeature(4)), [False, True]),
    ],
)
def test_settings_and_labels_are_saved_and_rows_are_not(saved, model, classes):
    X, y = random_data(0, 500, 2, 10**6, classes)
    save_model(model.fit(X, y), saved)
    assert vars(load_model(saved)) == vars(model)
    assert saved.stat().st_size < 3000


@given(data_sets(weights=uneven_weights))
def test_a_record_survives_a_round_trip_and_passes(data):
    model = AdaBoost(6)
    assume(run_steps(model, *data))
    record = to_record(model, *data)
    read = parse_json(json.dumps(record, allow_nan=False))
    assert read == record
    assert (report := check(read, criterion="error")), report


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.json"
    save_model(AdaBoost().fit(*line("+-")), path)
    old = path.read_text()
    with pytest.raises(ValueError, match="only text and numbers"):
        save_model(AdaBoost().fit([[0], [1]], [(0,), (1,)]), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*model\.json"):
        save_model(AdaBoost().fit(*line("+-+")), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], old)


def test_saving_keeps_a_private_file_private(saved):
    saved.touch()
    saved.chmod(0o600)
    before = saved.stat().st_mode
    save_model(AdaBoost().fit(*line("+-+")), saved)
    assert saved.stat().st_mode == before


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version": 1', '"version": 4', "needs a newer"),
        ("adaboost_ref.model", "other", "format must be"),
        ('"feature": 1', '"feature": 2', r"rounds\[2\].stump.feature must be"),
        ('"left": -1', '"left": 0', r"rounds\[2\].stump.left must be"),
        ('"threshold": 2.5', '"threshold": NaN', r"rounds\[0\].stump.threshold"),
        ('"alpha"', '"beta"', r"rounds\[0\].alpha is missing"),
        ('"yes"', '"no"', "classes must be"),
        ('"stop":', '"rounds": [], "stop":', "'rounds' is given twice"),
        ("\n}", "", "not JSON: .* line"),
    ],
)
def test_damage_is_named(path, old, new, complaint):
    path.write_text((FORMATS / "model-1-float.json").read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"model.json: .*{complaint}"):
        load_model(path)


@settings(max_examples=250)
@given(st.one_of(damaged(json.loads(model.read_text())) for model in MODELS))
def test_any_damage_gives_a_working_model_or_one_line(path, document):
    path.write_text(json.dumps(document))
    try:
        model = load_model(path)
    except ValueError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        (label,) = model.predict([[0] * model.n_features_in_])
        assert (
            label in model.classes_ if hasattr(model, "classes_") else isfinite(label)
        )


@settings(max_examples=250)
@given(damaged(RECORD), st.sampled_from([None, "gini"]))
def test_any_damage_gives_a_verdict_or_one_line(document, criterion):
    try:
        report = check(document, criterion=criterion)
    except ValueError as error:
        assert "\n" not in str(error) and "math" not in str(error)
    else:
        assert str(report).startswith(report.verdict.upper())
        json.dumps(report.as_json(), allow_nan=False)


@given(st.text() | st.text('[]{}",:1e-\\'))
def test_any_text_is_json_or_is_called_not_json(text):
    try:
        value = parse_json(text)
    except ValueError as error:
        assert "JSON" in str(error) or "twice" in str(error)
    else:
        assert repr(value) == repr(json.loads(text))


def test_a_model_saved_again_remembers_its_file_until_it_is_fitted_again(tmp_path):
    model, copy = load_model(FORMATS / "model-3-discrete.json"), tmp_path / "copy"
    save_model(model, copy)
    assert copy.read_text() == (FORMATS / "model-3-discrete.json").read_text()
    save_model(model.fit(*line("+-+")), copy)
    assert json.loads(copy.read_text())["separator"] is None


def test_a_version_3_model_opens_whole():
    model = load_model(FORMATS / "model-3-discrete.json")
    layout = model.coding_.layout
    assert model.predict([["FOG", 1200], ["sun", None], ["Rain", 950]]) == [1, -1, -1]
    assert (layout.separator, layout.notation) == (";", (",", True))
    assert (layout.spelled(1), layout.label_name) == ("+1", "play")


@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (AdaBoost(9), 2),
        (AdaBoost(9), 3),
        (AdaBoost(5, 0.5, learner=Tree(2), arithmetic="decimal"), 3),
        (AdaBoost(50, learner=Tree(12)), 2),  # which ends on an infinite alpha
        (RealAdaBoost(5, 0.5), 3),
        (GentleAdaBoost(5, learner=Tree(2)), 2),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_predictor_in_javascript_gives_the_same_scores(model, n_classes, saved):
    node = shutil.which("node") or absent("node is not installed")
    draw = random.Random(0)
    X = [
        [draw.choice([None, 1, 2.5, 4]), draw.choice(["p", "q", None]), draw.random()]
        for _ in range(40)
    ]
    save_model(model.fit(X, draw.choices("abc"[:n_classes], k=len(X))), saved)
    X.append([3, "unseen", None])
    command = [node, ROOT / "docs" / "examples" / "predict.js", saved]
    reply = subprocess.check_output(command, input=json.dumps(X), text=True)
    ours = [f if n_classes > 2 else [f] for f in model.decision_function(X)]
    for line_, label, scores in zip(reply.split(), model.predict(X), ours, strict=True):
        their_label, *theirs = line_.split(",")
        assert (their_label, [*map(float, theirs)]) == (label, pytest.approx(scores))
