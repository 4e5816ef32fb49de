"""Judging one recorded run."""

import copy
import json
import math
from itertools import pairwise

import pytest

from adaboost_ref import AdaBoost, load_example
from adaboost_ref.oracle import check, to_record
from tests.oracle import subjects
from tests.oracle.test_suite import STYLES, causes
from tests.support import line, random_data, refusal, run

TEN = load_example("ten-points")


def record_of(kind, X, y, n_rounds, fields=("votes",)):
    return {"X": X, "y": y} | kind().reply(X, y, n_rounds, fields)


@pytest.fixture
def record():
    return record_of(subjects.Plain, [list(x) for x in TEN.X], TEN.y, 3, STYLES[2])


@pytest.mark.parametrize("nudge", [1e-4, -1e-4])
def test_one_alpha_moved_in_any_round_is_caught_there(nudge):
    data = load_example("breast-cancer")
    X, y = [row[:4] for row in data.X][::4], data.y[::4]
    right = to_record(AdaBoost(30).fit(X, y), X, y)
    assert check(right, criterion="error")
    for m in range(30):
        moved = copy.deepcopy(right)
        moved["rounds"][m]["alpha"] += nudge
        (finding,) = check(moved).findings
        assert (finding.kind, finding.round, finding.causes) == ("alpha", m + 1, [])
        assert finding.got - finding.expected == pytest.approx(nudge)


@pytest.mark.parametrize(
    ("field", "value", "kind"),
    [
        ("alpha", math.nan, "alpha"),
        ("alpha", "inf", "alpha"),
        ("alpha", math.log(11 / 3), "alpha"),  # the other scale, in mid-run
        ("error", 0.2143, "error"),
        ("error", math.nan, "error"),
        ("normalizer", 0.82, "normalizer"),
        ("weights", [1] * 10, "weights"),
        ("weights", [0] * 10, "weights"),
        ("votes", [1] * 10, "stump"),
    ],
)
def test_every_field_is_checked(record, field, value, kind):
    assert check(record)
    record["rounds"][1][field] = value
    (finding,) = check(record).findings
    assert (finding.kind, finding.round) == (kind, 2)


def test_right_alphas_do_not_excuse_wrong_predictions(record):
    record["predictions"][4] *= -1
    assert "predictions[4] does not follow" in str(check(record))
    record["predictions"] = [-y for y in record["y"]]
    assert causes(check(record)) == ["reversed-predictions"]


def test_no_rounds_is_a_failure(record):
    assert not check(record | {"rounds": []})


def test_a_pass_says_what_it_did_not_check(record):
    record["rounds"][0]["eror"] = 0.9
    not_checked = "; ".join(check(record).not_checked)
    assert "no criterion" in not_checked and "'eror'" in not_checked


def test_undeclared_settings_name_their_option(record):
    rounded = record_of(subjects.Plain, record["X"], TEN.y, 3)
    for round_ in rounded["rounds"]:
        round_["alpha"] = round(round_["alpha"], 3)
    assert "--tolerance 0.001" in str(check(rounded))
    assert check(rounded, tolerance=0.001)
    slow = to_record(AdaBoost(3, 0.3).fit(TEN.X, TEN.y), TEN.X, TEN.y)
    del slow["learning_rate"]
    assert "--learning-rate 0.3" in str(check(slow))
    assert check(slow, learning_rate=0.3)


def test_a_choice_is_questioned_only_on_request():
    gini = record_of(subjects.Gini, *line("----+--+-+"), 1)
    assert check(gini) and check(gini, criterion="gini")
    assert check(gini, criterion="error").findings[0].kind == "choice"


def test_labels_used_as_they_come():
    taken = record_of(subjects.TakesLabelsAsTheyCome, [[0], [1], [2]], [1, 0, 1], 3)
    assert "labels-0-1" in causes(check(taken))


def test_ignored_sample_weights(record):
    weighted = record | {"sample_weight": [1, 2] * 5}
    assert causes(check(weighted)) == ["sample-weights-ignored"]


def test_weights_recorded_after_the_update(record):
    for round_, later in pairwise(record["rounds"]):
        round_["weights"] = later["weights"]
    assert causes(check(record)) == ["weights-after-update"]


def test_many_classes():
    X, y = random_data(0, 40, 3, 9, "abcd")
    right = to_record(AdaBoost(20).fit(X, y), X, y)
    assert check(right, criterion="error")
    X, y = [[0], [1], [2], [3]], list("aabc")
    m1 = {"X": X, "y": y, "rounds": [{"alpha": math.log(3), "votes": list("aabb")}]}
    assert "two-class-alpha" in causes(check(m1))


def test_a_perfect_round_that_is_outvoted_gets_a_note():
    votes = [[1, 1, 1, 1], [1, 1, 1, -1]]
    rounds = [
        {"alpha": a, "votes": v} for a, v in zip([math.log(3), 1], votes, strict=True)
    ]
    X, y = line("+++-")
    assert "outvoted" in str(check({"X": X, "y": y, "rounds": rounds}))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"y": [1, -1]}, "y has 2 labels"),
        ({"X": "data.csv"}, "X must be a list"),
        ({"rounds": [{"votes": [1] * 10}]}, "rounds[0].alpha is missing"),
        ({"rounds": [{"alpha": "big", "votes": [1] * 10}]}, "rounds[0].alpha must be"),
        ({"rounds": [{"alpha": 1, "votes": [1]}]}, "rounds[0].votes has 1 items"),
        ({"rounds": [{"alpha": 1, "votes": [7] * 10}]}, "rounds[0].votes holds 7"),
        ({"rounds": [{"alpha": 1, "stump": {}}]}, "rounds[0].stump.left is missing"),
        ({"predictions": [1]}, "predictions has 1 items"),
        ({"format": "adaboost_ref.record", "version": 2}, "needs a newer"),
    ],
)
def test_a_malformed_record_is_bad_input(record, change, complaint):
    assert complaint in refusal(run("check", "-", stdin=json.dumps(record | change)))


def test_the_command_gives_its_verdict_as_status_and_as_json(record):
    passed = run("check", "-", "--json", stdin=json.dumps(record))
    assert (passed.returncode, json.loads(passed.stdout)["verdict"]) == (0, "pass")
    record["rounds"][2]["alpha"] = math.inf  # written as Infinity
    failed = run("check", "-", "--json", stdin=json.dumps(record))
    (finding,) = json.loads(failed.stdout)["findings"]
    assert (failed.returncode, finding["round"], finding["got"]) == (1, 3, "inf")


def test_the_vectors_are_right_and_mark_ties():
    vectors = {v["id"]: v for v in map(json.loads, run("vectors").stdout.splitlines())}
    assert len(vectors) > 400 and "refused" in vectors["chance-xor"]
    assert vectors["zero-vote"]["zero_votes"] == [0, 1, 2, 3, 4]
    first, _, third = vectors["ten-points"]["rounds"]
    assert (len(first["ties"]), third["ties"]) == (4, [])
    assert third["exact"]["alpha"] == "1/2 ln(19/3)"
    for vector in vectors.values():
        if "rounds" in vector:
            parts = {k: vector.get(k) for k in ("X", "y", "rounds", "predictions")}
            assert check(parts, criterion="error")
