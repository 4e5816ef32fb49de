"""How a subject is asked, and when it is out of time."""

import math
import signal
import time
from fractions import Fraction
from types import SimpleNamespace

import pytest

from adaboost_ref.oracle import ConformanceError, assert_conforms
from adaboost_ref.subjects import Function, Program, clock, guarded, program
from tests.oracle.subjects import Plain
from tests.support import peer

CASE = {"X": [[0], [1], [2]], "y": [1, -1, 1], "n_rounds": 2}
with_alarms = pytest.mark.skipif(
    not hasattr(signal, "setitimer"), reason="a function cannot be interrupted here"
)


def spin():
    while True:
        pass


def answer(fit, case=CASE, **settings):
    (only,) = Function(fit, **settings).answers([case])
    return only


@pytest.mark.parametrize(
    ("share_of_a_core", "seconds_on_the_wall"),
    [(1, 10), (1 / 8, 80), (1 / 50, 500), (16, 10), (0, 30), (1 / 1000, 30)],
)
def test_a_subject_pays_for_its_own_time(
    monkeypatch, share_of_a_core, seconds_on_the_wall
):
    now = 0
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: now))
    watch = clock.Clock(10, lambda: now * share_of_a_core)
    while not watch.has_run_out():
        now += 1
    assert now == seconds_on_the_wall + 1


@with_alarms
@pytest.mark.parametrize("hang", [spin, lambda: time.sleep(600)])
def test_a_hang_is_tried_twice_and_shown_where_it_is(hang):
    tries = []
    trouble = guarded(lambda: (tries.append(1), hang()), 0.05)
    assert (trouble.kind, len(tries)) == ("hang", 2)
    assert "needs a longer timeout" in trouble.message and __file__ in trouble.output


@with_alarms
def test_a_second_try_gets_the_case_as_it_was():
    tries = [spin, list]

    def fit(X, y, n_rounds):
        return [y.pop(), *tries.pop(0)()]

    assert answer(fit, timeout=0.5) == [1]


@with_alarms
def test_a_hang_is_charged_to_its_step_and_not_met_again():
    hangs = []

    def fit(X, y, n_rounds):
        reply = Plain().reply(X, y, n_rounds)
        if reply.get("rounds", [{}])[0].get("alpha") == math.inf:
            hangs.append(y)
            spin()
        return reply

    with pytest.raises(ConformanceError) as caught:
        assert_conforms(fit, timeout=1)
    (finding,) = caught.value.report.findings
    assert (finding.step, finding.kind, len(hangs)) == ("zero-error", "hang", 2)


def test_a_generator_that_raises_is_a_crash():
    trouble = answer(lambda *_: {"rounds": (1 / n for n in (1, 0))})
    assert (trouble.kind, "ZeroDivisionError" in trouble.message) == ("crash", True)


def test_a_reply_becomes_plain_data():
    np, pandas = peer("numpy"), peer("pandas")
    reply = {
        "numbers": (np.longdouble(0.5), Fraction(1, 4), np.int8(1), np.bool_(True)),
        "table": np.ones((1, 2), np.longdouble),
        "labels": map(np.str_, "ab"),
        "frame": pandas.DataFrame({"h": [1, -1]}),
    }
    assert repr(answer(lambda *_: reply)) == repr(
        {
            "numbers": [0.5, 0.25, 1, True],
            "table": [[1.0, 1.0]],
            "labels": ["a", "b"],
            "frame": [[1], [-1]],
        }
    )


def test_convert_wraps_all_rows_labels_and_weights():
    def fit(X, y, n_rounds, sample_weight, unseen, fit_first):
        given = X, y, sample_weight, unseen, *fit_first.values(), n_rounds
        return [type(each).__name__ for each in given]

    more = {"sample_weight": [1], "unseen": [[3]], "fit_first": {"X": [], "y": []}}
    assert answer(fit, CASE | more, convert=tuple) == [*["tuple"] * 6, "int"]


def test_a_reproduction_names_what_converts():
    again = Function(print, 3, peer("numpy").array).reproduction([], {"trim": 0.5})
    assert again == "assert_conforms(print, trim=0.5, convert=numpy.array, timeout=3)"


def test_a_command_for_windows_has_no_single_quotes(monkeypatch):
    monkeypatch.setattr(program, "sys", SimpleNamespace(platform="win32"))
    again = Program(["my boost.exe"]).reproduction([{"n_rounds": 1}], {})
    assert again == r'adaboost-ref test --case "{\"n_rounds\": 1}" -- "my boost.exe"'
