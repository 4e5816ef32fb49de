"""Test rows: the error after each round, the best round, and worked votes."""

import json
import re

import pytest

from adaboost_ref import (
    AdaBoost,
    AdaBoostM1,
    AdaBoostR2,
    GentleAdaBoost,
    RealAdaBoost,
    Tree,
)
from adaboost_ref.explain import Mistakes, explain
from adaboost_ref.inputs.features import Frame
from tests.in_process import call, output
from tests.support import random_data, refusal

TWO, THREE, NUMBERS = ("no", "yes"), "abc", range(3, 40, 3)
MODELS = [
    ("", AdaBoost(6), TWO),
    ("--exact", AdaBoost(6, arithmetic="exact"), THREE),
    ("--variant m1 --depth 3", AdaBoostM1(6, learner=Tree(3)), THREE),
    ("--variant real --learning-rate 0.5", RealAdaBoost(6, 0.5), TWO),
    ("--variant real", RealAdaBoost(6), THREE),
    ("--variant gentle", GentleAdaBoost(6), TWO),
    ("--variant r2", AdaBoostR2(6), NUMBERS),
]


def flat(explanation):
    return " ".join(str(explanation).split())


def table(X, y):
    rows = zip(X, y, strict=True)
    return "u,v,label\n" + "".join(f"{a},{b},{label}\n" for (a, b), label in rows)


@pytest.fixture
def training(tmp_path):
    (tmp_path / "train.csv").write_text(table(*random_data(0, 30, 2, 9, TWO)))
    return tmp_path / "train.csv"


@pytest.mark.parametrize(("options", "model", "labels"), MODELS)
def test_each_round_has_the_score_of_the_model_so_far(options, model, labels, tmp_path):
    train, test = random_data(0, 30, 2, 9, labels), random_data(1, 25, 2, 9, labels)
    scores = list(model.fit(*train).staged_score(*test))
    shown = [f"{s if labels is NUMBERS else 1 - s:.4f}" for s in scores]
    best = f"The best round is {scores.index(max(scores)) + 1}, with"
    (tmp_path / "test.csv").write_text(table(*test))
    words = f"- --rounds 6 {options} --test {tmp_path / 'test.csv'}"

    fitted = output(f"fit {words}", stdin=table(*train))
    assert re.findall(r"^ +\d .*  (-?\d\.\d{4})  ", fitted, re.MULTILINE) == shown
    assert best in fitted
    page = explain(*train, model=model, test=test).html()
    assert best in page and 'class="curve test"' in page
    assert all(cell.lstrip("-") in page for cell in shown)
    told = flat(output(f"explain {words}", stdin=table(*train)))
    assert re.findall(r"The test \S+ is (-?\d\.\d+)", told)[:6] == shown


@pytest.mark.parametrize(("options", "model", "labels"), MODELS[:-1])
def test_a_worked_vote_adds_up_to_the_models_score(options, model, labels):
    train, new = random_data(0, 30, 2, 9, labels), [[0, 0], [4.5, 8], [20, -3]]
    told = flat(explain(*train, model=model, test=(new, None))).split("test rows")[1]
    assert re.findall(r"G says (\w+):", told) == model.fit(*train).predict(new)
    sums = re.findall(r"f(?:_\d)?\(x\) = (.*?) = (\S+)", told)
    scores = model.decision_function(new)
    expected = scores if labels is TWO else [f for row in scores for f in row]
    for (terms, total), score in zip(sums, expected, strict=True):
        pairs = re.findall(r"(?:([\d.]+) )?\((\S+)\)", terms)
        added = sum(float(alpha or 1) * float(h) for alpha, h in pairs)
        assert [added, float(total)] == pytest.approx([score] * 2, abs=1e-3)


def test_a_vote_on_the_ten_points():
    told = flat(explain(test=([[3, 6], [7, 1]], [1, 1])))
    assert "f(x) = 0.423649 (-1) + 0.649641 (+1) + 0.922913 (+1) = 1.14891" in told
    assert "2 7 1 -0.6969 -1 +1 wrong" in told


def test_a_regression_lists_what_its_median_is_of():
    X, y = random_data(0, 30, 2, 9, NUMBERS)
    model = AdaBoostR2(3, learner=Tree(5))
    told = flat(explain(X, y, model=model, test=([[2, 2]], None)))
    terms = [
        f"{r.classifier([2, 2]):g} with weight {r.alpha:g}"
        for r in model.fit(X, y).rounds_
    ]
    assert f"{', '.join(terms)} = {model.predict([[2, 2]])[0]:g}" in told


def test_only_labelled_rows_count_and_an_unknown_label_is_wrong():
    test = [[0]] * 4, ["a", None, "cat", "a"]
    told = flat(explain([[0], [1], [2]], [*"abc"], test=test))
    assert "On 3 labelled test rows, the error after round 3 is 0.3333" in told
    assert "such as 'cat'" in told


def test_a_new_category_is_not_shown_as_an_old_one():
    X = Frame(["sky"], [["sun"], ["fog"], ["sun"]])
    told = flat(explain(X, [1, -1, 1], test=([["hail"]], None)))
    assert re.search(r"test rows row sky f\(x\) G\(x\) 1 unseen ", told)


def test_a_record_stays_alone_on_stdout(training):
    done = call("fit --json", training, "--test", training)
    assert json.loads(done.stdout) and "The best round is" in done.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("u,w,label\n1,2,no\n", "'v'"),
        ("u,v,label\n1,2,no\n1,x,no\n", "line 3"),
        ("u,v\n1,2\n", "too few labels"),
        ("u,v,label\n1,2,no\n3,4,1\n", "'1' is neither 'no' nor 'yes'"),
    ],
)
def test_a_bad_test_file_is_named_and_nothing_is_saved(text, complaint, training):
    test, saved = training.with_name("test.csv"), training.with_name("model.json")
    test.write_text(text)
    message = refusal(call("fit", training, "--test", test, "--save", saved))
    assert "test.csv" in message and complaint in message and not saved.exists()


def test_stdin_is_read_only_once():
    assert "both" in refusal(call("explain - --test -"))


@pytest.mark.parametrize(
    ("X", "test", "complaint"),
    [
        (None, [[1, 2]], r"must be \(X, y\)"),
        (None, ([[1, 2, 3]], None), "test: "),
        (None, ([[1, 2]], [1, 1]), "test: X has 1 rows, but y has 2"),
        (None, ([[1, 2]], [[1]]), r"test: y\[0\]"),
        (None, ([[1, 2]], [0]), "test: the label 0 is neither -1 nor 1"),
        (Mistakes({"h": [1]}, rows=3), ([[1]], None), "no features"),
    ],
)
def test_bad_test_rows(X, test, complaint):
    with pytest.raises(ValueError, match=complaint):
        explain(X, test=test)
