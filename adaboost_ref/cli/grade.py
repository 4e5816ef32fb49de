"""The grade command."""

import multiprocessing
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from adaboost_ref.cli.judging import add_suite_options, declared
from adaboost_ref.cli.progress import progress
from adaboost_ref.cli.streams import file_name
from adaboost_ref.files.text import naming, parse_json
from adaboost_ref.grading.feedback import feedback
from adaboost_ref.grading.gradebook import Gradebook
from adaboost_ref.grading.roster import Work, find_solution, handed_out, roster
from adaboost_ref.grading.rubric import Grade, Rubric, advice_on_imports
from adaboost_ref.grading.submission import Assignment
from adaboost_ref.inputs.settings import check_whole
from adaboost_ref.reports.wording import count, printable

_MOST_JOBS = 256


def _grade_options(grade: ArgumentParser) -> None:
    add, add_path = grade.add_argument, partial(grade.add_argument, type=file_name)
    add_path(
        "submissions",
        nargs="+",
        metavar="SUBMISSION",
        help="a .py file or a notebook; with --entry, a student's folder",
    )
    add_path(
        "--adapter",
        required=True,
        metavar="FILE",
        help="a .py file that defines fit(submission, X, y, n_rounds)",
    )
    add_path("--entry", metavar="PATH", help="the file to load in each folder")
    add_path(
        "--given",
        action="append",
        default=[],
        metavar="PATH",
        help="a file, or a folder of files, that the course hands out",
    )
    add_path("--solution", metavar="FILE", help="your own; what it fails is waived")
    add_path(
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
    jobs = _usable_cores() if options.jobs is None else options.jobs
    check_whole("--jobs", jobs, 1, _MOST_JOBS)
    with naming("--case"):
        case = None if options.case is None else parse_json(options.case)
    adapter, given = Path(options.adapter).resolve(), handed_out(options.given)
    Path(options.adapter).open("rb").close()
    limits = options.timeout, options.start_up, options.memory
    rubric = Rubric(Assignment(adapter, given, *limits), declared(options), case)
    solution = options.solution and find_solution(options.solution, options.entry)
    teachers = [adapter.parent, *([solution.folder.resolve()] if solution else [])]
    works = roster(options.submissions, options.entry, teachers)
    book = options.out and Gradebook(Path(options.out), [work.name for work in works])
    rubric.assignment.check_adapter()

    if solution:
        rubric = rubric.fitted_to(solution)
        for step, why in rubric.waived.items():
            print(printable(f"Waived {step}. In the solution: {why}"))
    grades = _all_graded(rubric, options, works, jobs)
    if book:
        book.write(grades)
        print(*map(printable, _summary(grades, book)), sep="\n")
    else:
        print(*(feedback(each, each.name) for each in grades), sep="\n", end="")
    failed = (feedback(each, each.name) for each in grades if each.verdict == "fail")
    if advice := advice_on_imports("".join(failed)):
        print(advice)
    return 0 if all(each.verdict == "pass" for each in grades) else 1


COMMANDS = {"grade": (_grade_options, grade)}


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_JOBS)
    return os.cpu_count() or 1


def _all_graded(
    rubric: Rubric, options: Namespace, works: Sequence[Work], jobs: int
) -> list[Grade]:
    found: dict[str, Grade] = {}
    with (
        multiprocessing.Pool(min(jobs, len(works)), _start_worker) as pool,
        progress("submission", len(works)) as show,
    ):
        for each in pool.imap_unordered(partial(_graded, rubric, options), works):
            found[each.name] = each
            show(len(found))
        # Leaving the block signals each worker, which is noisy in one already ending.
        pool.close()
        pool.join()
    return [found[work.name] for work in works]


def _start_worker() -> None:
    """Ctrl-C is for the main process, which then asks each worker to end its host."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


def _graded(rubric: Rubric, options: Namespace, work: Work) -> Grade:
    """A feedback file's commands are for the student's own folder, and not for this."""
    if options.out:
        adapter, entry = rubric.assignment.adapter.name, work.entry.as_posix()
        return rubric.grade(work, [f"--adapter={adapter}", f"--entry={entry}", "."])
    again = [f"--adapter={options.adapter}", *(f"--given={g}" for g in options.given)]
    again += [f"--entry={options.entry}"] if options.entry else []
    return rubric.grade(work, [*again, "--", work.name])


def _summary(grades: Sequence[Grade], book: Gradebook) -> Iterator[str]:
    for each in grades:
        brief = "; ".join([*each.faults[:1], *(f.where for f in each.findings)])
        yield f"{each.verdict}  {each.name}  {brief}".rstrip()
    passed = sum(each.verdict == "pass" for each in grades)
    yield f"{passed} of {count(len(grades), 'submission')} passed. See {book.path}."
