"""The worked solution in a terminal."""

import re
import subprocess
import sys
from itertools import takewhile

import pytest
from hypothesis import assume, given, settings

from adaboost_ref import AdaBoost, FixedLines, RandomFeature, load_example
from adaboost_ref.examples import EXAMPLES
from adaboost_ref.explain import explain
from adaboost_ref.inputs.features import Frame
from tests.in_process import call
from tests.strategies import data_sets, uneven_weights
from tests.support import ROOT, line, random_data, refusal, run, run_steps


def test_each_step_has_its_formula_numbers_and_result():
    text = " ".join(str(explain()).split())
    for step in [
        "h_1(x) = +1 if X <= 2.5, else -1 tied with +1 if X <= 7.5, else -1",
        "wrong rows 5, 7, 8",
        "e_2 = sum of w_i over wrong rows = 1/14 + 1/14 + 1/14 = 3/14",
        "alpha_3 = 1/2 ln((1 - e_3) / e_3) = 1/2 ln((1 - 3/22) / (3/22))",
        "= 1/2 ln(19/3) = 0.922913",
        "= 7/10 exp(-0.423649) + 3/10 exp(0.423649) = 1/5 sqrt(21) = 0.916515",
        "row w unnormalized next w 1 1/10 0.065465 1/14",
        "5 1/10 0.152753 1/6 wrong",
        "training error is 0.3; its bound, the product of the Z's, is 0.7521. Round 3",
        "f(x) = 0.423649 h_1(x) + 0.649641 h_2(x) + 0.922913 h_3(x)",
        "10 8 2 -1.9962 -1 -1",
    ]:
        assert step in text


def test_fractions_give_way_to_decimals():
    text = str(explain(*random_data(0, 30, 3, 30), model=AdaBoost(30)))
    first, last = text.split("Round 2\n")[0], text.split("Round 30\n")[1]
    assert "sqrt" in first and "sqrt" not in last


@pytest.mark.parametrize("seed", range(8))
def test_the_fractions_of_a_run_in_floats_are_those_of_the_exact_run(seed):
    data = random_data(seed, 9, 2, 5)
    rounds = AdaBoost(12, arithmetic="exact").fit(*data).rounds_
    told = " ".join(str(explain(*data, model=AdaBoost(12))).split())
    shown = re.findall(r"= (\d+/\d+) = [\d.]+ alpha_", told)
    short = takewhile(lambda r: r.error.coefficient.denominator < 10_000, rounds)
    assert shown == [str(r.error) for r in short if r.error]


def test_an_error_that_only_tends_to_a_fraction_is_not_shown_as_one():
    last = str(explain(model=AdaBoost(300))).split("Round 300")[1]
    assert not re.search(r"\d/\d", last.replace("1/2 ln", ""))


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_is_ascii_within_80_columns(name):
    done = call("explain", name, "--rounds", 12)
    assert done.returncode == 0 and done.stdout.isascii()
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_names_that_a_code_page_lacks_or_a_terminal_obeys_are_spelled_out():
    rows = "\N{GREEK SMALL LETTER LAMDA}\x1b[2J,y\n0,a\n1,b\n"
    done = run("explain", "-", stdin=rows, env={"PYTHONIOENCODING": "cp1252"})
    assert r"\u03bb\x1b[2J <= 0.5" in done.stdout


@pytest.mark.parametrize(
    "model",
    [
        AdaBoost(4, 0.5),
        AdaBoost(4, arithmetic="exact"),
        AdaBoost(4, arithmetic="decimal"),
        AdaBoost(4, learner=RandomFeature()),
        AdaBoost(learner=FixedLines("X=2.5,X=4.5")),
    ],
)
def test_it_shows_the_run_that_the_model_makes_and_leaves_the_model_alone(model):
    ten = load_example("ten-points")
    explanation = explain(ten.X, ten.y, model=model)
    assert not hasattr(model, "rounds_")
    for round_ in model.fit(ten.X, ten.y).rounds_:
        digits = f"{abs(round_.alpha):.4f}"[:4]
        assert digits in str(explanation) and digits in explanation.html()


def test_a_run_in_decimals_may_pass_the_range_of_a_float():
    told = str(explain(model=AdaBoost(3, 30, arithmetic="decimal")))
    assert "Round 3" in told and "nan" not in told


def test_explain_can_be_a_programs_first_import():
    command = [sys.executable, "-c", "from adaboost_ref.explain import explain"]
    assert subprocess.run(command, cwd=ROOT).returncode == 0


def test_a_notebook_gets_the_page_without_its_shell():
    explanation = explain(Frame(["x"], line("+-+")[0]), [1, 0, 1])
    fragment = explanation._repr_html_()
    style, end, article = fragment.partition("</style>")
    assert style + end in explanation.html() and article in explanation.html()
    assert "<article" in article and "<body" not in fragment


@settings(max_examples=50)
@given(data_sets(weights=uneven_weights))
def test_any_run_can_be_explained(data):
    assume(run_steps(AdaBoost(3), *data))
    explanation = explain(*data)
    assert "nan" not in str(explanation) and "nan" not in explanation.html()


@pytest.mark.parametrize("words", ["fit ten-points --save", "explain --html"])
def test_an_empty_file_name_is_refused(words):
    assert "the name is empty" in refusal(call(words, ""))


def test_two_forms_are_not_written_to_one_file(tmp_path):
    both = tmp_path / "answer"
    message = refusal(call("explain --html", both, "--markdown", both))
    assert "a file of their own" in message and not both.exists()


def test_a_class_is_no_model():
    with pytest.raises(ValueError, match="model must be"):
        explain(model=AdaBoost)
