"""Each variant, through fit, predict and explain."""

import math
import re

import pytest

from adaboost_ref import (
    AdaBoost,
    AdaBoostM1,
    AdaBoostR2,
    GentleAdaBoost,
    RealAdaBoost,
    Tree,
    load_model,
)
from adaboost_ref.explain import explain
from tests.in_process import call, output
from tests.support import random_data, refusal

X, Y = random_data(1, 14, 2, 9, (0, 1))
TEXT = "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True))
THREE = [[x] for x in range(7)], list("aaabbbc")


def flat(explanation):
    return " ".join(str(explanation).split())


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ("--depth 2 --criterion entropy", AdaBoost(4, learner=Tree(2, "entropy"))),
        ("--variant m1 --exact", AdaBoostM1(4, arithmetic="exact")),
        ("--variant real --learning-rate 0.5", RealAdaBoost(4, 0.5)),
        ("--variant gentle --depth 2", GentleAdaBoost(4, learner=Tree(2))),
        ("--variant r2 --loss square --seed 3", AdaBoostR2(4, loss="square", seed=3)),
    ],
)
def test_the_commands_run_the_model_of_python(options, model, tmp_path):
    saved = tmp_path / "m.json"
    output(f"fit - --rounds 4 {options} --save", saved, stdin=TEXT)
    assert load_model(saved).rounds_ == model.fit(X, Y).rounds_
    done = call("predict --variant", model.name, saved, "-", stdin=TEXT)
    assert list(map(float, done.stdout.split())) == model.predict(X)
    assert f": {model.score(X, Y):.4f} (" in done.stderr
    explanation = explain(X, Y, model=model)
    told = output(f"explain - --rounds 4 {options}", stdin=TEXT)
    assert (
        told.partition("Round 1")[2].strip()
        == str(explanation).partition("Round 1")[2].strip()
    )
    for form in str(explanation), explanation.html(), explanation.markdown():
        assert f"{float(model.rounds_[0].normalizer):.6g}" in form and "nan" not in form


def test_m1_has_no_factor_for_the_classes():
    assert "= 1/2 ln(2 (1 - 1/7) / (1/7))" in flat(explain(*THREE))
    told = flat(explain(*THREE, model=AdaBoostM1(1)))
    assert "(AdaBoost.M1)" in told and "= 1/2 ln((1 - 1/7) / (1/7))" in told


def test_a_leaf_is_worked_out_from_its_weights():
    assert "1/2 ln(0.375 / 0.625) = -0.255413" in flat(explain(model=RealAdaBoost(1)))
    gentle = flat(explain(model=GentleAdaBoost(1)))
    assert "(0.3 - 0.5) / (0.3 + 0.5) = -0.25" in gentle
    assert "+1 if X <= 2.5, else -0.25" in gentle


def test_no_bound_is_claimed_where_none_holds():
    for told in (
        explain(*THREE, model=RealAdaBoost(2)),
        explain(X, range(14), model=AdaBoostR2(2)),
    ):
        assert "bound" not in str(told) and "product of" not in told.html()


def test_r2_shows_numbers_that_follow_from_one_another():
    told = flat(explain(X, range(14), model=AdaBoostR2(1, learner=Tree(4))))
    e, alpha = map(float, re.search(r"(\S+) alpha_1 .*?\) = (\d\S+) Z", told).groups())
    assert alpha == pytest.approx(math.log((1 - e) / e), rel=1e-4)


class Timid(AdaBoost):
    """A variant of the user's own, for which the equations it inherits are false."""

    name, title = "timid", "Timid"

    def alpha(self, e, n_classes):
        return 1 - 2 * e


class TimidLeaves(RealAdaBoost):
    def leaf(self, class_weights):
        shares = self.shares(class_weights)
        return tuple(shares) if len(shares) > 2 else shares[1] - shares[0]


class OwnR2(AdaBoostR2):
    def losses(self, targets, outputs):
        return [float(abs(h - y) > 2) for h, y in zip(outputs, targets, strict=True)]


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (Timid(2), (X, Y)),
        (Timid(2, arithmetic="decimal"), THREE),
        (TimidLeaves(2), (X, Y)),
        (TimidLeaves(2), THREE),
        (OwnR2(2), (X, range(14))),
    ],
)
def test_a_variant_with_no_equations_gets_its_numbers_and_no_false_formula(model, data):
    explanation = explain(*data, model=model, test=data)
    told = flat(explanation)
    for m, r in enumerate(model.fit(*data).rounds_, start=1):
        assert f"= {float(r.error):g} alpha_{m} = {float(r.alpha):g} " in told
    z = float(model.rounds_[0].normalizer)
    assert f"Z_1 = sum of w_i exp(-alpha_1 s_i) over all rows = {z:g}" in told
    for form in told, explanation.markdown(), explanation.html().split("</style>")[1]:
        assert vars(type(model)).get("title", type(model).__name__) in form
        assert not re.search(r"\bln\b|bound", form)


def test_a_tree_is_printed_as_an_outline():
    rows = "c,x,y\np,1,a\np,2,b\nq,1,b\nq,2,b\nq,1,b\n"
    lines = output("fit - --depth 2", stdin=rows).split("classifier\n")[1].splitlines()
    start = lines[0].index("if c")
    assert [line[start:] for line in lines[:4]] == [
        "if c is p:",
        "  -1 if x <= 1.5, else +1",
        "else:",
        "  +1",
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--variant real --exact", "--exact does not apply to Real AdaBoost"),
        ("--loss square", "--loss does not apply"),
        ("--variant r2 --pool X<=2", "no learner option but --depth"),
        ("--depth 2 --lines X<=2", "no other learner"),
        ("--variant ada", "--variant: invalid choice"),
        ("--variant r2 --loss huber", "--loss must be"),
        ("--criterion gnii", "--criterion: invalid choice"),
        ("--depth 0", "--depth must be"),
    ],
)
def test_options_that_do_not_go_together(options, complaint):
    assert complaint in refusal(call(f"fit ten-points {options}"))


@pytest.mark.parametrize(
    ("variant", "labels"),
    [
        ("real", "ab"),
        ("gentle", "ab"),
        ("real", "abc"),
        ("real", ["a, +1", "b c", "-2 x"]),
    ],
)
def test_rules_with_real_values_can_be_given_back(variant, labels):
    rows, y = random_data(2, 30, 2, 9, tuple(labels))
    text = "".join(f'{a},{b},"{c}"\n' for (a, b), c in zip(rows, y, strict=True))
    told = output(f"fit - --variant {variant} --rounds 8", stdin=text)
    rules = re.findall(
        r"\d  (\S.* if .*)", re.sub(r" +[\d.]+ +[\d.]+  1\.0+", "", told)
    )
    assert len(rules) == 8
    again = output(
        f"fit - --variant {variant}", f"--lines={', '.join(rules)}", stdin=text
    )
    assert again == told


def test_there_is_one_r_squared_with_sample_weights():
    y, weights, model = [i * 7 % 11 for i in range(14)], range(1, 15), AdaBoostR2(3)
    r_squared = f"R^2 is {model.fit(X, y, weights).score(X, y, weights):.4f}."
    assert r_squared != f"R^2 is {model.score(X, y):.4f}."
    assert r_squared in flat(explain(X, y, weights, model=model)).split("Stopped")[1]
    rows = zip(X, weights, y, strict=True)
    text = "a,b,w,y\n" + "".join(f"{a},{b},{w},{t}\n" for (a, b), w, t in rows)
    assert r_squared in output("fit - --variant r2 --rounds 3 --weight w", stdin=text)


@pytest.mark.parametrize(
    "model", [AdaBoost(2, 0.7), RealAdaBoost(2), GentleAdaBoost(2), AdaBoostR2(2)]
)
def test_the_unnormalized_weights_add_up_to_z(model):
    rounds = str(explain(X, Y, model=model)).split("Round ")[1:]
    for told, round_ in zip(rounds, model.fit(X, Y).rounds_, strict=True):
        table = told.partition("unnormalized")[2].partition("\n\n")[0]
        cells = [row.removesuffix("wrong").split()[-2] for row in table.split("\n")[1:]]
        assert len(cells) == len(X)
        assert sum(map(float, cells)) == pytest.approx(round_.normalizer, rel=1e-3)


def test_a_regression_on_one_row_is_explained():
    assert "R^2 is 1.0000" in str(explain([[0]], [3], model=AdaBoostR2(1)))


def test_a_leaf_whose_value_is_a_whole_number_is_no_label():
    class Bold(GentleAdaBoost):
        def leaf(self, class_weights):
            return 2 if class_weights[1] > class_weights[0] else -2

    assert "wrong rows 5, 7, 8 " in flat(explain(model=Bold(1)))
