"""`check --data`: reads an exercise and an answer to it, for the oracle to mark."""

from argparse import Namespace
from dataclasses import replace

from adaboost_ref.cli.data_options import read_training
from adaboost_ref.files.text import naming, read_text
from adaboost_ref.inputs.problem import checked_problem
from adaboost_ref.learners.given import given_stumps
from adaboost_ref.learners.vocabulary import vocabulary_of
from adaboost_ref.oracle.by_hand.marking import check_declarations, mark_answer
from adaboost_ref.oracle.by_hand.slips import Exercise
from adaboost_ref.oracle.declared import Declared
from adaboost_ref.oracle.record import read_record
from adaboost_ref.oracle.report import Report


def mark(options: Namespace, declared: Declared) -> Report:
    check_declarations(declared)
    if options.record == options.data == "-":
        raise ValueError("the answer and the data cannot both come from stdin")
    dataset = read_training(options.data, options, declared.variant)
    with naming(options.data):
        problem = checked_problem(dataset.X, dataset.y, dataset.sample_weight)
    rows = problem.data.rows

    def votes_of(rule: str) -> list[int]:
        h, *others = given_stumps(rule, problem.data)
        if others:
            raise ValueError(f"{rule!r} is more than one rule")
        return list(map(h, rows))

    given = {"X": list(rows), "y": problem.data.labels, "rounds": []}
    record = read_record(
        given | {"sample_weight": problem.first_weights(1.0)}, declared.terms()
    )
    exercise = Exercise(record, votes_of, vocabulary_of(problem.data).rule)
    with naming(options.record):
        report = mark_answer(read_text(options.record), exercise, declared)
    return replace(report, notes=[*report.notes, *dataset.notes])
