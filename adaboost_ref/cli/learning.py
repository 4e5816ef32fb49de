"""The commands that train and predict: demo, fit, predict and explain."""

import errno
import io
import json
import os
import sys
from argparse import Namespace
from pathlib import Path

from adaboost_ref.cli.progress import progress
from adaboost_ref.estimator.adaboost import AdaBoost
from adaboost_ref.estimator.problem import (
    Problem,
    check_positive,
    check_whole,
    checked_problem,
)
from adaboost_ref.examples import EXAMPLES, load_example
from adaboost_ref.examples.experiment import compare_methods, stratified_split
from adaboost_ref.files.datasets import Dataset, rows_to_predict, training_data
from adaboost_ref.files.models import load_saved, save_model
from adaboost_ref.files.records import to_record
from adaboost_ref.files.table import Table
from adaboost_ref.files.text import naming, read_text, write_text
from adaboost_ref.learners.fixed_lines import FixedLines
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.limits import MAX_LEARNING_RATE, MAX_ROUNDS, PRECISIONS
from adaboost_ref.reports.rounds import points_table, rounds_table
from adaboost_ref.reports.wording import Names, printable, table


def demo(options: Namespace) -> int:
    example, data = EXAMPLES[options.name], load_example(options.name)
    print(example.title, end="\n\n")
    if options.name == "breast-cancer":
        train, test = map(len, stratified_split(data.y, options.seed))
        print(f"{train} rows to train on and {test} to test on (seed {options.seed});")
        print(f"{example.n_rounds} rounds for each ensemble.\n")
        scores = compare_methods(data, example.n_rounds, options.seed)
        rows = [[f"{score:.4f}", name] for name, score in scores.items()]
        print(*table([["test accuracy", "method"], *rows], last_is_text=True), sep="\n")
        return 0
    learner = FixedLines(example.lines) if example.lines else None
    model = AdaBoost(example.n_rounds, learner=learner).fit(data.X, data.y)
    problem = checked_problem(data.X, data.y)
    names = Names.of(problem)
    print(*rounds_table(model, names, places=3), "", sep="\n")
    print(*points_table(model, names, problem.data), "", sep="\n")
    print(_tally(model, problem))
    return 0


def fit(options: Namespace) -> int:
    model = _model(options)
    _check_target(options.save, options.data)
    data, problem = _training_data(options)
    with progress("round", model.n_estimators) as show:
        for m, _ in enumerate(model.fit_steps(data.X, data.y, data.sample_weight)):
            show(m + 1)
    if options.save:
        save_model(model, options.save, data.other_columns)
    if options.json:
        record = to_record(model, data.X, data.y, data.sample_weight)
        print(json.dumps(record, allow_nan=False))
    else:
        names = Names.of(problem)
        print(names.summary(len(problem.kept)), "", sep="\n")
        print(*rounds_table(model, names), _tally(model, problem), sep="\n")
    return 0


def predict(options: Namespace) -> int:
    model, other_columns = load_saved(options.model)
    with naming(options.data):
        rows = rows_to_predict(_table(options), model, other_columns)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8", errors="backslashreplace"
        )  # as data is
    shown = {label: printable(label) for label in model.classes_}
    print("\n".join(shown[label] for label in model.predict(rows)))
    return 0


def explain(options: Namespace) -> int:
    # Only this command needs the drawing code, so the others do not wait for it.
    from adaboost_ref.explain import Explanation
    from adaboost_ref.reports.solution import solve

    model = _model(options)
    _check_target(options.html, options.data)
    data, _ = _training_data(options)
    with progress("round", model.n_estimators) as show:
        explanation = Explanation(
            solve(model, data.X, data.y, data.sample_weight, show)
        )
    if options.html:
        write_text(options.html, explanation.html())
    else:
        print(explanation)
    return 0


COMMANDS = {"demo": demo, "fit": fit, "predict": predict, "explain": explain}


def _model(options: Namespace) -> AdaBoost:
    """Checked here too, so that a complaint names the option as it was typed."""
    model = AdaBoost(options.default_rounds, options.learning_rate)
    check_positive("--learning-rate", options.learning_rate, MAX_LEARNING_RATE)
    if options.lines is not None:
        model.learner = FixedLines(options.lines)
        model.n_estimators = options.lines.count(",") + 1
    if options.random_feature is not None:
        model.learner = RandomFeature(options.random_feature)
    if options.rounds is not None:
        check_whole("--rounds", options.rounds, 1, MAX_ROUNDS)
        model.n_estimators = options.rounds
    if options.stop_below is not None:
        check_positive("--stop-below", options.stop_below, 1)
        model.stop_below = options.stop_below
    if options.exact:
        model.arithmetic = "exact"
    if options.digits is not None:
        check_whole("--digits", options.digits, *PRECISIONS)
        model.arithmetic, model.precision = "decimal", options.digits
    return model


def _table(options: Namespace) -> Table:
    built_in = options.data in EXAMPLES and not Path(options.data).exists()
    path = EXAMPLES[options.data].path if built_in else options.data
    return Table(read_text(path), options.header)


def _training_data(options: Namespace) -> tuple[Dataset, Problem]:
    with naming(options.data):
        data = training_data(_table(options), options.label, options.weight)
        return data, checked_problem(data.X, data.y, data.sample_weight)


def _check_target(target: str | None, data: str) -> None:
    """Before the work is done, not after."""
    if target is None:
        return
    path = Path(target)
    if path.is_dir() or not path.parent.is_dir():
        code = errno.EISDIR if path.is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), target)
    if path.exists() and Path(data).exists() and path.samefile(data):
        raise ValueError(f"{target} is the data file; writing there would destroy it")


def _tally(model: AdaBoost, problem: Problem) -> str:
    rows, labels = problem.data.rows, problem.data.labels
    right = round(model.score(rows, map(model.label_of, labels)) * len(rows))
    return f"{right:,} of the {len(rows):,} rows come out right."
