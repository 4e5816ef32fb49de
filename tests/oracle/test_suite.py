"""The conformance suite, on implementations that are right and wrong on purpose."""

import math
import time

import pytest

from adaboost_ref import AdaBoost
from adaboost_ref.oracle import ConformanceError, assert_conforms, to_record
from adaboost_ref.oracle.diagnosis.faults import CAUSE_NAMES
from adaboost_ref.oracle.suite.cases import cases_for, ordinary_cases
from tests.oracle import subjects
from tests.oracle.subjects import FAULTY, LEGITIMATE, UNLISTED, Plain
from tests.oracle.support import (
    EVERYTHING,
    SIX,
    STUMP,
    VOTES,
    failure,
    fit_of,
    found,
    having,
)
from tests.support import ROOT, line

EDGES = ["zero-error", "constant-features", "long-run"]
EXTRAS = ["sample-weights", "classes", "labels", "unseen-rows", "refit"]


def reproduces(finding, fit):
    with pytest.raises(ConformanceError):
        names = {"assert_conforms": assert_conforms, "my_fit": fit, fit.__name__: fit}
        exec(finding.reproduction, names)
    return True


@pytest.mark.parametrize(("kind", "expected"), (FAULTY | UNLISTED).items())
def test_each_fault_fails_its_own_step_alone_and_gets_no_false_name(kind, expected):
    report = failure(assert_conforms, fit_of(kind))
    assert found(report) == [expected]
    assert having("fail", report) == expected.split()[:1]
    needs_more = (
        subjects.SwitchesCriterion,
        subjects.StopsAtEqualErrors,
        subjects.CapsAlpha,
    )
    assert len(report.witness["y"]) <= (9 if kind in needs_more else 6)
    assert reproduces(report, fit_of(kind))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (subjects.FlipsWithAnotherInequality, "search inequality-mismatch"),
        (subjects.CountsErrors, "error unweighted-error"),
        (subjects.LinearAlpha, "alpha"),
        (subjects.NeverUpdates, "update no-update"),
        (subjects.DividesByTheOldSum, "update stale-normalizer"),
        (subjects.NeverReweighsTheLastRow, "update"),
    ],
)
def test_errors_and_weights_settle_the_step(kind, expected):
    report = failure(assert_conforms, fit_of(kind, EVERYTHING))
    assert found(report) == [expected] and not report.findings[0].or_steps


def test_every_cause_is_met_in_a_test():
    text = "".join(p.read_text() for p in (ROOT / "tests" / "oracle").glob("*.py"))
    assert [
        name
        for name in CAUSE_NAMES
        if f'{name}"' not in text and f"{name} " not in text
    ] == []


@pytest.mark.parametrize(("i", "kind"), list(enumerate(LEGITIMATE)))
def test_no_false_alarm(i, kind):
    report = assert_conforms(fit_of(kind, [STUMP, EVERYTHING, VOTES][i % 3]))
    assert having("pass", report)[:8] == [*SIX, *EDGES[:2]]
    assert ("arithmetic in float32" in report.conventions) == (
        kind is subjects.Float32Sums
    )


@pytest.mark.parametrize(
    "kind", [subjects.NeverStops, subjects.NoConstants, subjects.GiniWithOppositeLabels]
)
def test_no_false_alarm_on_any_tiny_case(kind, small_cases):
    assert assert_conforms(fit_of(kind))


def test_ordinary_cases_meet_no_edge_and_edge_cases_meet_their_own():
    sizes = [len(case.y) for case in ordinary_cases()]
    assert (min(sizes), max(sizes)) == (8, 300)
    assert not any(case.edges for case in ordinary_cases())
    for step in EDGES[:2]:
        assert all(case.edges == [step] for case in cases_for(step))


def reference(X, y, n_rounds, sample_weight=None, unseen=None, fit_first=None):
    model = AdaBoost(n_rounds)
    if fit_first:
        model.fit(**fit_first)
    reply = to_record(model.fit(X, y, sample_weight), X, y, sample_weight)
    reply["scores"] = model.decision_function(X)
    reply["probabilities"] = model.predict_proba(X)
    return reply | ({"unseen_predictions": model.predict(unseen)} if unseen else {})


def test_the_reference_passes_and_the_pass_says_what_was_checked(long_run, small_cases):
    report = assert_conforms(reference, supports=EXTRAS)
    assert having("pass", report) == [*SIX, *EDGES, *EXTRAS]
    assert "each classifier is a best one by error" in report.checked
    assert "weights (not recorded)" in report.not_checked
    assert "alpha as 1/2 ln" in report.conventions
    assert repr(report) == str(report) and "PASS\n  search " in str(report)


def test_a_fault_at_zero_error_hides_no_other():
    alone = failure(assert_conforms, fit_of(subjects.DividesByZero))
    assert having("pass", alone) == [*SIX, *EDGES[1:]]

    faults = (subjects.DividesByZero, subjects.UpdatesBackwards, subjects.VotesEqually)
    report = failure(
        assert_conforms, fit_of(type("Three", faults, {}), ("votes", "scores"))
    )
    assert found(report) == [
        "update reversed-update",
        "vote equal-votes",
        "zero-error zero-error",
    ]
    assert having("pass", report) == ["search", "error", "alpha", "stop", EDGES[1]]
    # A reversed update picks one stump for ever, so labels cannot show equal votes.
    report = failure(assert_conforms, fit_of(type("Three", faults, {})))
    assert report.steps["vote"] == "not checked"
    faults = (subjects.DividesByZero, subjects.AlphaTwice, subjects.VotesEqually)
    report = failure(assert_conforms, fit_of(type("Three", faults, {})))
    assert having("fail", report) == ["update", "vote", "zero-error"]


def test_three_faults_show_though_the_update_brings_on_a_crash_of_its_own():
    class Three(subjects.UpdatesBackwards, subjects.VotesEqually, subjects.NoConstants):
        alpha, gives_up = subjects.DividesByZero.alpha, subjects.NeverStops.gives_up
        done = subjects.NeverStops.done

    report = failure(assert_conforms, fit_of(Three))
    assert found(report) == [
        "update reversed-update",
        "vote equal-votes",
        "zero-error zero-error",
    ]
    assert all(reproduces(finding, fit_of(Three)) for finding in report.findings)


def test_recorded_errors_let_a_wrong_update_show_behind_a_wrong_alpha():
    both = type("Both", (subjects.OddEpsilon, subjects.LeavesOutY), {})
    hidden = failure(assert_conforms, fit_of(both))
    assert (found(hidden), hidden.steps["update"]) == (
        ["alpha large-epsilon"],
        "not checked",
    )
    assert "an epsilon of 5e-05" in str(hidden)
    assert having(
        "fail", failure(assert_conforms, fit_of(both, ("votes", "error")))
    ) == [
        "alpha",
        "update",
    ]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (subjects.LeavesOutY, ["search inequality-mismatch", "update"]),
        (subjects.OneOverE, ["alpha constant-numerator", "search"]),
        (subjects.VotesEqually, ["search inequality-mismatch", "vote equal-votes"]),
    ],
)
def test_a_second_fault_beside_one_in_the_search(other, expected):
    both = type("Both", (subjects.FlipsWithAnotherInequality, other), {})
    assert found(failure(assert_conforms, fit_of(both))) == expected


def test_weights_that_are_never_rescaled(long_run):
    class Shrinks(subjects.NeverRescales, subjects.RightRowsOnly):
        pass

    report = failure(assert_conforms, fit_of(Shrinks))
    assert found(report) == ["long-run weights-never-rescaled"]
    assert not report.findings[0].causes[0].guess


def test_a_crash_in_the_long_run_alone(long_run):
    class Overflows(subjects.NeverRescales, subjects.WrongRowsOnly):
        def mass(self):
            return math.fsum(w**2 for w in self.w) and super().mass()

    report = failure(assert_conforms, fit_of(Overflows))
    assert found(report) == ["long-run weights-never-rescaled"]
    assert "a guess" in str(report)


def test_a_finding_says_what_the_numbers_show():
    (finding,) = failure(assert_conforms, fit_of(subjects.AlphaTwice)).findings
    assert "gained 1.272 times on the right ones; it should be 2" in finding.message

    class SkipsARow(subjects.NeverStops):
        def choose(self):
            stump, e = super().choose()
            return stump, e * (1 - 1 / len(self.y))

    report = failure(assert_conforms, fit_of(SkipsARow))
    assert "alpha is that of an error of 0.222222" in report.findings[0].message
    assert (found(report), report.findings[0].or_steps) == (["error"], ["alpha"])
    assert "error and weights to settle it" in " ".join(str(report).split())


def test_votes_that_are_no_stumps():
    def copies_y(X, y, n_rounds):
        return {"rounds": [{"alpha": 1, "votes": y}], "predictions": y}

    for criterion in None, "any":
        report = failure(assert_conforms, copies_y, criterion=criterion)
        assert "are the same, but get different votes" in report.findings[0].message
    X, y = line("+-+")
    case = {"X": X, "y": y, "n_rounds": 1}
    assert "no threshold" in str(failure(assert_conforms, copies_y, case=case))


def test_a_reply_cannot_set_its_own_terms():
    def slow(X, y, n_rounds):
        return to_record(AdaBoost(n_rounds, 0.3).fit(X, y), X, y)

    report = failure(assert_conforms, slow)
    assert found(report) == ["alpha undeclared-learning-rate"]
    assert "a reply cannot set learning_rate" in report.notes[0]
    assert assert_conforms(slow, learning_rate=0.3)
    never = fit_of(subjects.NeverUpdates)
    assert not failure(
        assert_conforms, lambda *case: never(*case) | {"weight_floor": 1}
    )


def test_declarations():
    gini = failure(assert_conforms, fit_of(subjects.Gini), criterion="error")
    assert found(gini) == ["search undeclared-criterion"]
    assert reproduces(gini, fit_of(subjects.Gini))
    anything = assert_conforms(fit_of(subjects.SwitchesCriterion), criterion="any")
    assert anything.steps["search"] == "not checked"
    assert assert_conforms(fit_of(subjects.BalancesTheClasses), class_balanced=True)
    gives_up = type("GivesUp", (subjects.Resamples,), {"gives_up": Plain.gives_up})
    for kind in subjects.Resamples, gives_up:
        assert assert_conforms(fit_of(kind), resamples=True).steps["search"] == "pass"


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (subjects.ResamplesEvenly, {"resamples": True}),
        (subjects.SearchesWithoutWeights, {"criterion": "any"}),
    ],
)
def test_no_declaration_excuses_a_learner_that_ignores_the_weights(kind, options):
    report = failure(assert_conforms, fit_of(kind), **options)
    assert found(report) == ["search unweighted-search"]
    assert reproduces(report, fit_of(kind))


class IgnoresSampleWeights(Plain):
    def first_weights(self):
        return [1 / len(self.y)] * len(self.y)


class CentresEachBatch(Plain):
    def predict(self, X):
        shift = min(x[0] for x in X) - min(x[0] for x in self.X)
        return super().predict([[x[0] - shift, *x[1:]] for x in X])


def with_a_new_model(kind, fields=VOTES):
    return lambda X, y, n_rounds, **more: kind().reply(X, y, n_rounds, fields, **more)


def without_ln_k_less_1(X, y, n_rounds):
    k = len(set(y))
    rounds = reference(X, y, n_rounds)["rounds"]
    if k > 2:
        rounds = [rounds[0] | {"alpha": rounds[0]["alpha"] - math.log(k - 1) / 2}]
    return {"rounds": rounds}


@pytest.mark.parametrize(
    ("fit", "expected"),
    [
        (fit_of(IgnoresSampleWeights), "sample-weights sample-weights-ignored"),
        (without_ln_k_less_1, "classes undeclared-variant two-class-alpha"),
        (fit_of(CentresEachBatch), "unseen-rows"),
        (fit_of(CentresEachBatch, STUMP), "unseen-rows"),
        (with_a_new_model(subjects.KeepsOldStumps), "refit second-fit"),
    ],
)
def test_the_steps_that_are_judged_on_the_callers_word(fit, expected):
    step = expected.split()[0]
    report = failure(assert_conforms, fit, supports=[step])
    assert found(report) == [expected] and reproduces(report, fit)


def test_other_labels_and_unseen_rows_on_a_threshold():
    for fields in VOTES, STUMP:
        assert assert_conforms(
            fit_of(subjects.StrictlyBelow, fields), supports=EXTRAS[2:]
        )
    report = failure(
        assert_conforms, fit_of(subjects.TakesLabelsAsTheyCome), supports=["labels"]
    )
    assert having("fail", report) == ["labels"]


def test_a_given_case_keeps_its_sample_weights():
    X, y = line("+-+")
    case = {"X": X, "y": y, "n_rounds": 2, "sample_weight": [1, 2, 4]}
    assert assert_conforms(fit_of(Plain), case=case)
    assert not failure(assert_conforms, fit_of(IgnoresSampleWeights), case=case)
    with pytest.raises(ValueError, match="is it sample_weight"):
        assert_conforms(fit_of(Plain), case=case | {"sample_weights": [1, 1, 1]})


def test_a_choice_that_was_not_questioned_is_not_said_to_be_checked():
    case = {"X": [[0.1], [0.2]], "y": [-1, 1], "n_rounds": 1}
    assert assert_conforms(fit_of(Plain), case=case).steps["search"] == "not checked"
    assert (
        assert_conforms(fit_of(Plain), case=case | {"X": [[0], [0]]}).steps["stop"]
        == "pass"
    )


def test_a_reproduction_fails_even_if_state_outlives_a_fit():
    class KeepsItsTotals(Plain):
        def predict(self, X):
            before = vars(self).get("totals", [])
            before = before if len(before) == len(X) else [0] * len(X)
            self.totals = [
                2 * f + self.total(x) for f, x in zip(before, X, strict=True)
            ]
            return [1 if f > 0 else -1 for f in self.totals]

    report = failure(assert_conforms, fit_of(KeepsItsTotals))
    assert report.findings[0].step == "vote"
    assert reproduces(report, fit_of(KeepsItsTotals))


class CrashesInTheUpdate(Plain):
    def choose(self):
        return self.lost if self.rounds else super().choose()


def garbled_labels(X, y, n_rounds):
    return Plain().reply(X, y, n_rounds) | {"predictions": [1]}


@pytest.mark.parametrize(
    ("fit", "step", "kind", "words"),
    [
        (lambda *_: {"refused": "no"}, "stop", "refusal", "a split has an error of"),
        (lambda *_: {"rounds": []}, "stop", "refusal", "no rounds"),
        (lambda *_: None, "search", "output", "reply must be an object"),
        (lambda *_: {"rounds": [{"alpha": 1}]}, "search", "output", "rounds[0].votes"),
        (lambda *_: {}["w"], "search", "crash", "KeyError: 'w'"),
        (lambda *_: time.sleep(60), "search", "hang", "needs a longer timeout"),
        (garbled_labels, "vote", "output", "predictions has 1 items"),
    ],
)
def test_nothing_passes_for_lack_of_evidence(fit, step, kind, words):
    report = failure(assert_conforms, fit, timeout=0.2, known_failures={step: "known"})
    (finding,) = report.findings
    assert (finding.step, finding.kind, having("pass", report)) == (step, kind, [])
    assert words in finding.message


def test_round_1_is_judged_though_round_2_crashes():
    report = failure(assert_conforms, fit_of(CrashesInTheUpdate))
    assert (found(report), report.witness["n_rounds"]) == (["update"], 2)
    assert having("pass", report)[:3] == ["search", "error", "alpha"]


def test_a_hang_is_waited_for_once():
    hangs = []

    def fit(X, y, n_rounds):
        reply = Plain().reply(X, y, min(n_rounds, 200))
        if reply.get("rounds", [{}])[0].get("alpha") == math.inf:
            hangs.append(y)
            time.sleep(60)
        return reply

    report = failure(assert_conforms, fit, timeout=1)
    assert (report.findings[0].step, len(hangs)) == ("zero-error", 1)


@pytest.mark.parametrize("trouble", ["stops", "raises"])
def test_a_fault_on_tiny_data_alone_is_still_caught(trouble):
    def fit(X, y, n_rounds):
        if len(y) == 5 and trouble == "raises":
            raise IndexError
        return Plain().reply(X, y, 1 if len(y) == 5 else n_rounds)

    assert len(failure(assert_conforms, fit).witness["y"]) == 5


def test_known_failures():
    crashes = fit_of(subjects.DividesByZero)
    report = assert_conforms(crashes, known_failures={"zero-error": "no guard"})
    assert "known failure zero-error: no guard" in report.notes
    assert report.steps["zero-error"] == "fail" and "fail (known)" in str(report)
    by_cause = {"alpha-twice": "to be mended"}
    assert assert_conforms(fit_of(subjects.AlphaTwice), known_failures=by_cause).waived
    by_case = {"tiny-weights:*": "flushed", "reweighting": "?"}
    with pytest.warns(UserWarning, match="reweighting .* now passes"):
        report = assert_conforms(
            fit_of(subjects.FlushesTinyWeights), known_failures=by_case
        )
    assert "known failure tiny-weights:*: flushed" in report.notes
    assert not failure(assert_conforms, lambda *_: None, known_failures={"*": "all"})


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"known_failures": {"long": "typo"}}, "'long' is the id of no case"),
        ({"known_failures": {"long-run": ""}}, "needs a reason"),
        ({"criterion": "gnii"}, "criterion must be"),
        ({"supports": ["weights"]}, "supports must be"),
        ({"variant": "r2"}, "with check"),
        ({"variant": "gentle", "supports": ["classes"]}, "two classes"),
        ({"case": {"X": [[0]], "y": [1], "n_rounds": 1}}, "two classes are needed"),
    ],
)
def test_bad_declarations(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        assert_conforms(fit_of(Plain), **options)
