"""The commands that train: fit and explain."""

import json
import sys
from argparse import ArgumentParser, Namespace

from adaboost_ref.cli.data_options import (
    DATA,
    add_columns,
    has_data_options,
    read_training,
)
from adaboost_ref.cli.model_options import add_settings, model_from
from adaboost_ref.cli.progress import progress
from adaboost_ref.cli.streams import data_path, print_data
from adaboost_ref.files.datasets import Dataset
from adaboost_ref.files.mistakes import read_mistakes
from adaboost_ref.files.text import naming, read_text
from adaboost_ref.oracle.record import to_record
from adaboost_ref.reports.rounds import rounds_table
from adaboost_ref.reports.workings import working_for
from adaboost_ref.reports.workings.base import Context, Working
from adaboost_ref.reports.workings.mistakes import MistakesWorking
from adaboost_ref.saving.models import save_model
from adaboost_ref.saving.writing import MARKDOWN, MODEL, PAGE, check_target, write_text
from adaboost_ref.variants import AnyBooster


def _fit_options(fit: ArgumentParser) -> None:
    fit.add_argument("data", metavar="DATA", help=DATA)
    add_settings(fit, rounds=50)
    add_columns(fit)
    fit.add_argument("--json", action="store_true", help="print a record for `check`")
    fit.add_argument("--save", metavar="MODEL", help="write the model to this file")


def fit(options: Namespace) -> int:
    model = model_from(options)
    if options.save:
        check_target(options.save, MODEL)
    if options.mistakes and (options.save or options.json):
        raise ValueError("--mistakes has no features, so it has no model or record")
    working, data = _working(model, options)
    with progress("round", model.n_estimators) as show:
        for m, _ in enumerate(working.steps(), start=1):
            show(m)
    if data and options.save:
        save_model(model, options.save, data.layout)
    if data and options.json:
        record = to_record(model, data.X, data.y, data.sample_weight)
        print(json.dumps(record, allow_nan=False))
        if data.left_out or not model.coding_.is_plain:  # X is then not the file's
            print(*working.opening(), sep="\n", file=sys.stderr)
    else:
        rounds = rounds_table(working.model.rounds_, working.model.stop_, working.names)
        print(*working.opening(), "", *rounds, working.tally(), sep="\n")
    return 0


def _explain_options(explain: ArgumentParser) -> None:
    add = explain.add_argument
    add("data", metavar="DATA", nargs="?", default="ten-points", help=DATA)
    add_settings(explain, rounds=3)
    add_columns(explain)
    add("--html", metavar="FILE", help="write a page with pictures")
    add("--markdown", metavar="FILE", help="write Markdown with LaTeX mathematics")


def explain(options: Namespace) -> int:
    # Only this command needs the drawing code, so the others do not wait for it.
    from adaboost_ref.explain import Explanation

    model = model_from(options)
    forms = [
        (path, kind, render)
        for path, kind, render in (
            (options.html, PAGE, Explanation.html),
            (options.markdown, MARKDOWN, Explanation.markdown),
        )
        if path is not None
    ]
    for path, kind, _ in forms:
        if path != "-":
            check_target(path, kind)
    working, _ = _working(model, options)
    with progress("round", model.n_estimators) as show:
        explanation = Explanation(working.solve(show))
    for path, kind, render in forms:
        if path == "-":
            print_data(render(explanation))
        else:
            write_text(path, render(explanation), kind)
    if not forms:
        print(explanation)
    return 0


COMMANDS = {"fit": (_fit_options, fit), "explain": (_explain_options, explain)}


def _working(model: AnyBooster, options: Namespace) -> tuple[Working, Dataset | None]:
    if options.mistakes:
        with naming(options.data):
            if has_data_options(options):
                raise ValueError("--mistakes has no columns to choose or to read")
            text = read_text(data_path(options.data))
            return MistakesWorking(model, read_mistakes(text)), None
    data = read_training(options.data, options, options.variant)
    context = Context(data.notes, data.row_names, data.layout.spelled)
    with naming(options.data):
        return working_for(model, data.X, data.y, data.sample_weight, context), data
