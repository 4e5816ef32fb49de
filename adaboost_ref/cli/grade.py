"""The grade command."""

import multiprocessing
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from adaboost_ref.cli.judging import add_suite_options, declared
from adaboost_ref.cli.progress import progress
from adaboost_ref.files.text import naming, parse_json
from adaboost_ref.grading.gradebook import Grade, Gradebook
from adaboost_ref.grading.submission import Setup, Submission, Unloadable
from adaboost_ref.inputs.settings import check_whole
from adaboost_ref.oracle.declared import Declared
from adaboost_ref.oracle.report import Report
from adaboost_ref.oracle.suite.runner import run_suite
from adaboost_ref.reports.wording import count, printable

_MOST_JOBS = 256


def _grade_options(grade: ArgumentParser) -> None:
    add = grade.add_argument
    add("submissions", nargs="+", metavar="SUBMISSION", help="a .py file or a notebook")
    add(
        "--adapter",
        required=True,
        metavar="FILE",
        help="a .py file that defines fit(submission, X, y, n_rounds)",
    )
    add(
        "--out",
        metavar="DIR",
        help="for gradebook.csv and the feedback (default: print the feedback)",
    )
    add("--jobs", type=int, metavar="N", help="how many at once (default: one a core)")
    add(
        "--memory",
        type=int,
        default=2000,
        metavar="MB",
        help="the most that a submission may use, on Linux (default 2000)",
    )
    add("--case", metavar="JSON", help="run this case alone")
    add_suite_options(grade)


def grade(options: Namespace) -> int:
    names = list(dict.fromkeys(options.submissions))
    setup = Setup(options.adapter, options.timeout, options.start_up, options.memory)
    jobs = os.cpu_count() or 1 if options.jobs is None else options.jobs
    check_whole("--jobs", jobs, 1, _MOST_JOBS)
    with naming("--case"):
        case = None if options.case is None else parse_json(options.case)
    judge = partial(_judged, setup, declared(options), case)
    for name in options.adapter, *names:
        Path(name).open("rb").close()  # a slip of the teacher's is no student's failure
    book = None if options.out is None else Gradebook(Path(options.out), names)
    setup.check_adapter()

    found: dict[str, Grade] = {}
    with (
        multiprocessing.Pool(min(jobs, len(names)), _start_worker) as pool,
        progress("submission", len(names)) as show,
    ):
        for each in pool.imap_unordered(judge, names):
            found[each.name] = each
            show(len(found))
        # Leaving the block signals each worker, which is noisy in one already ending.
        pool.close()
        pool.join()
    grades = [found[name] for name in names]
    if book:
        book.write(grades)
        print(_summary(grades, book))
    else:
        print(*(each.feedback() for each in grades), sep="\n", end="")
    return 0 if all(each.verdict == "pass" for each in grades) else 1


COMMANDS = {"grade": (_grade_options, grade)}


def _start_worker() -> None:
    """Ctrl-C is for the main process, which then asks each worker to end its host."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


def _judged(setup: Setup, terms: Declared, case: object, name: str) -> Grade:
    with Submission(setup, name) as submission:
        try:
            submission.start()
            report = run_suite(submission, terms, case)
        except Unloadable as error:
            return Grade(name, Report(), [str(error)], [])
    return Grade(name, report, submission.faults, submission.skipped)


def _summary(grades: Sequence[Grade], book: Gradebook) -> str:
    lines = [
        f"{g.verdict}  {printable(g.name)}  {printable(g.brief())}" for g in grades
    ]
    passed = sum(each.verdict == "pass" for each in grades)
    closing = f"{passed} of {count(len(grades), 'submission')} passed. See {book.path}."
    return "\n".join([*map(str.rstrip, lines), closing])
