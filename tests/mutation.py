"""Shows that the tests bite. It needs the test and mutation extras, and fork().

    python -m tests.mutation [FILE...]

Cosmic Ray makes the mutants. A mutant of formulas/ faces the proofs first, and counts
as refuted only if z3 finds numbers that break a claim.
"""

import os
import re
import resource
import signal
import sys
import tomllib
from collections import Counter
from importlib.machinery import SourceFileLoader
from itertools import count, zip_longest
from multiprocessing import get_context
from pathlib import Path

import hypothesis.strategies  # noqa: F401  (loaded once here, and not in every child)
import pytest
import z3  # noqa: F401
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "adaboost_ref"
PATTERNS = ["formulas/*.py", "boosting.py", "stumps.py", "engine/loop.py"]
PATTERNS += ["engine/least_error.py", "engine/search/*.py"]
# Quickest first. Each file is collected only if those before it have passed.
PROOFS = [f"tests/proofs/test_{name}.py" for name in ("vote", "one_round")]
TESTS = [
    f"tests/core/test_{name}.py"
    for name in ("floors", "blocks", "loop", "search", "trees", "variants")
]
SLOW = "every_pattern or break_ties or the_loss or two_classes_is or saves or seeded"
# Such operators on floats or lists only crash, which would flatter the count.
LEFT_OUT = re.compile(
    r"_(Mod|Pow|[LR]Shift|Bit\w+|Is|IsNot|Invert|Not)$(?<!Delete_Not)"
)


def mutants(path):
    source = path.read_text()
    for name in operator_names():
        operator = get_operator(name)
        if not operator.arguments() and not LEFT_OUT.search(name):
            for occurrence in count():
                if (mutant := mutate_code(source, operator(), occurrence)) is None:
                    break
                yield path, mutant


def change(path, source):
    """The line as it is, and as the mutant has it."""
    lines = zip_longest(path.read_text().split("\n"), source.split("\n"), fillvalue="")
    return next((old.strip(), new.strip()) for old, new in lines if old != new)


class FirstFailure:
    """A pytest plugin that ends the process with a status for the kind of failure."""

    REFUTED, OTHER = 10, 11

    def pytest_runtest_setup(self):
        signal.setitimer(signal.ITIMER_PROF, 4)  # a mutant may loop without end

    def pytest_runtest_makereport(self, call):
        if call.excinfo:
            os._exit(self.REFUTED if call.excinfo.typename == "Refuted" else self.OTHER)


def status(path, source, tests):
    """Of the tests, in a child process that imports `source` in place of the file."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(source, path, "exec")
        if loader.path == str(path)
        else get_code(loader, name)
    )
    options = ["--assert=plain", "-p", "no:cacheprovider", "-k", f"not ({SLOW})"]
    os._exit(any(pytest.main([*options, test], [FirstFailure()]) for test in tests))


def fate(mutant):
    if mutant[0].parent.name == "formulas":
        if (outcome := status(*mutant, PROOFS)) == FirstFailure.REFUTED:
            return "refuted by z3"
        if outcome:
            return "stopped by the proofs, with no counterexample"
    return "killed by other tests" if status(*mutant, TESTS) else "survived"


def main(files):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    listed = tomllib.loads((ROOT / "tests/surviving_mutants.toml").read_text())
    excused = {
        (module, entry["line"], new): entry["kind"]
        for module, entries in listed.items()
        for entry in entries
        for new in entry["mutants"]
    }
    for tests in PROOFS, TESTS:
        assert not status(files[0], files[0].read_text(), tests), "it fails unmutated"
    every, fates = [mutant for path in files for mutant in mutants(path)], Counter()
    with get_context("fork").Pool() as pool:
        for (path, source), outcome in zip(every, pool.imap(fate, every), strict=True):
            if outcome == "survived":
                outcome = excused.get((path.stem, *change(path, source)), outcome)
            if outcome == "survived":
                print(path.stem, *change(path, source), sep="\t", flush=True)
            fates[outcome] += 1
    print(f"{len(every)} mutants: {dict(fates)}")
    return 1 if fates["survived"] else 0


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]]
    sys.exit(
        main(named or [p for each in PATTERNS for p in sorted(PACKAGE.glob(each))])
    )
