"""What a step of the engine holds, and when two steps are equal."""

from dataclasses import FrozenInstanceError, fields, replace

import pytest

from adaboost_ref import AdaBoost, GentleAdaBoost, Stop
from adaboost_ref.boosting import Step as PlainStep
from adaboost_ref.boosting import adaboost
from adaboost_ref.engine.loop import Outcome
from tests.support import line


def test_a_step_equals_only_one_that_agrees_in_everything():
    """The tests that hold the engine to the plain algorithm rest on this."""
    first, second = AdaBoost(2).fit_steps(*line("+-+"))
    names = [each.name for each in fields(PlainStep)]
    plain = PlainStep(*(getattr(first, name) for name in names))
    assert first == plain
    for name in names:
        assert first != replace(plain, **{name: getattr(second, name)})
    assert first != "a step"


def test_a_step_prints_its_numbers_and_no_functions():
    (step,) = AdaBoost(1).fit_steps(*line("+-+"))
    assert "error=0.333" in repr(step)
    assert "partial" not in repr(step)


def test_a_step_has_each_rows_vote_and_margin():
    (step,) = AdaBoost(1).fit_steps(*line("+-+"))
    assert (step.votes, step.margins) == ([+1, -1, -1], [+1, +1, -1])


def test_an_outcome_and_a_plain_step_are_frozen():
    (plain,) = adaboost([[0]], [+1], lambda w: lambda x: +1, 1, float)
    for thing in Outcome(0.25, 1.0, [+1]), plain:
        with pytest.raises(FrozenInstanceError):
            thing.alpha = 2.0


def test_a_last_round_with_a_finite_alpha_has_its_true_z():
    model = GentleAdaBoost().fit(*line("-+"))
    assert model.stop_ is Stop.PERFECT
    assert model.rounds_[0].normalizer == pytest.approx(0.36788, abs=1e-5)  # exp(-1)
