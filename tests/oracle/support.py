import pytest

from adaboost_ref.oracle import ConformanceError

VOTES, STUMP = ("votes",), ("stump",)
EVERYTHING = ("stump", "votes", "error", "normalizer", "weights", "scores")
SIX = ["search", "error", "alpha", "update", "vote", "stop"]


def fit_of(kind, fields=VOTES):
    model = kind()
    return lambda X, y, n_rounds, **more: model.reply(X, y, n_rounds, fields, **more)


def record_of(kind, X, y, n_rounds, fields=VOTES):
    return {"X": X, "y": y} | kind().reply(X, y, n_rounds, fields)


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


def failure(assertion, *arguments, **options):
    with pytest.raises(ConformanceError) as caught:
        assertion(*arguments, **options)
    return caught.value.report


def found(report):
    """Each finding as its step and the names of its causes."""
    return [" ".join([f.step, *(c.name for c in f.causes)]) for f in report.findings]


def having(outcome, report):
    return [step for step, each in report.steps.items() if each == outcome]
