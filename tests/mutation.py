"""Shows that the tests bite. It needs the test and mutation extras, and fork().

    python -m tests.mutation [FILE...]

Cosmic Ray makes the mutants. The tests are collected once. Each mutant then gets a
copy of that warm process, which stops at the first test that fails. The run fails
unless the survivors are exactly those of surviving_mutants.toml.
"""

import ast
import gc
import inspect
import os
import re
import resource
import signal
import sys
import time
import tomllib
from collections import Counter
from importlib.machinery import SourceFileLoader
from multiprocessing import RawValue, get_context
from pathlib import Path
from typing import NamedTuple

import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names
from hypothesis import Phase, settings

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "adaboost_ref"
PLAIN = [*sorted(PACKAGE.glob("formulas/*.py")), PACKAGE / "boosting.py"]
PLAIN += [PACKAGE / "stumps.py"]
FAST = [PACKAGE / "engine/loop.py", *sorted(PACKAGE.glob("learners/search/*.py"))]

CORE = "splits", "steps", "search", "trees", "loop"
TESTS = ["tests/proofs", "tests/test_ten_points.py"]
TESTS += [f"tests/core/test_{name}.py" for name in CORE]
LEFT_OUT = re.compile(
    r"test_prover|\[changed"  # these are about the prover
    r"|gini_bound|by_gini|rough_gini"  # their lemmas fit no looser bound or cost
    # Each survivor must pass every test, and these are slow:
    r"|runs_keep_within|break_ties|every_tied_stump|whole_runs|many_classes\[(?!8)"
    r"|runs_refuse|tree_takes_the.*\[(?!25|12)|every_place_in|fewer_rows_than"
    r"|error_bound_for_three|scan_by_error|ties_are_made_only|are_kept_hold"
)
OPTIONS = ["--assert=plain", "-p", "no:cacheprovider", "--capture=no", "-qq"]

# These only crash on floats, lists or types, which would flatter the count.
CRASHING = re.compile(r"_(Mod|Pow|[LR]Shift|Bit\w+|Is|IsNot|Invert|(?<!Delete_)Not)$")
MEMORY = 2 << 30  # bytes
PATIENCE = 20  # a test may take this many times its usual processor time, plus 1 s

SURVIVED, REFUTED, STOPPED, FAILED = range(10, 14)  # a copy's exit status
FATES = {
    SURVIVED: "survived",
    REFUTED: "refuted by z3",
    STOPPED: "stopped by a proof, with no counterexample",
    FAILED: "failed a test",
    -signal.SIGPROF: "ran out of processor time",
}


class Mutant(NamedTuple):
    path: Path
    source: str
    function: str | None  # the one whose body is changed

    def edit(self):
        """The module's name, the line as it is, and the line as the mutant has it."""
        old, new = self.path.read_text().split("\n"), self.source.split("\n")
        at = next(i for i, line in enumerate(old) if line != new[i])
        if len(new) < len(old):  # a decorator is removed
            return self.path.stem, "\n".join(old[at : at + 2]).strip(), "no decorator"
        return self.path.stem, old[at].strip(), new[at].strip()


def mutants(path):
    source = path.read_text()
    nodes, bodies = list(ast_nodes(get_ast(source))), function_at_each_line(source)
    for name in operator_names():
        if get_operator(name).arguments() or CRASHING.search(name):
            continue
        operator = get_operator(name)()
        places = [at for node in nodes for at, _ in operator.mutation_positions(node)]
        for occurrence, (line, _) in enumerate(places):
            mutated = mutate_code(source, operator, occurrence)
            # A zip's strictness only guards against a bug, so that mutant is left out.
            if mutated.count("strict=False") == source.count("strict=False"):
                yield Mutant(path, mutated, bodies.get(line))


def function_at_each_line(source):
    return {
        line: node.name
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef)
        for line in range(node.body[0].lineno, node.end_lineno + 1)
    }


def swap_functions(mutant, functions):
    """Gives each loaded function of the mutant's file the mutant's code."""
    codes, unopened = {}, [compile(mutant.source, mutant.path, "exec")]
    while unopened:
        code = unopened.pop()
        codes[code.co_qualname, code.co_firstlineno] = code
        unopened += filter(inspect.iscode, code.co_consts)
    for function in functions:
        old = function.__code__
        if old.co_filename == str(mutant.path):
            function.__code__ = codes[old.co_qualname, old.co_firstlineno]


def import_afresh(mutant):
    """The slow way, for a change that takes effect when the module is imported."""
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(mutant.source, mutant.path, "exec")
        if loader.path == str(mutant.path)
        else get_code(loader, name)
    )
    for name in list(sys.modules):
        if name.partition(".")[0] in ("adaboost_ref", "tests"):
            del sys.modules[name]


def is_proof(test):
    return test.endswith("[shipped]")


class Suite:
    """A pytest plugin that holds the tests, and calls `work` instead of them."""

    def collect(self, work):
        self.work = work
        pytest.main([*OPTIONS, *TESTS], [self])

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self):
        unshrunk = [Phase.explicit, Phase.generate]
        settings.register_profile("unshrunk", settings(), phases=unshrunk)
        settings.load_profile("unshrunk")

    def pytest_runtestloop(self, session):
        self.items = {
            item.nodeid: item
            for item in session.items
            if not LEFT_OUT.search(item.nodeid)
        }
        if not session.testsfailed:
            self.work()
        return True

    def pytest_runtest_makereport(self, call):
        self.failure = self.failure or call.excinfo

    def failure_of(self, test):
        item, self.failure = self.items[test], None
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return self.failure

    def warm_up(self):
        """Runs each test, to learn what it costs and which functions it calls."""
        self.seconds, self.calls, self.kills = {}, {}, Counter()
        for test in self.items:
            start, called = time.process_time(), set()
            sys.settrace(lambda frame, *_, note=called.add: note(frame.f_code))
            assert not self.failure_of(test), f"{test} fails with no mutant"
            sys.settrace(None)
            self.seconds[test] = time.process_time() - start
            self.calls[test] = {(code.co_filename, code.co_name) for code in called}
        self.functions = list(filter(inspect.isfunction, gc.get_objects()))
        gc.freeze()  # or each copy of the process would copy all its memory too

    def tests_for(self, mutant):
        """Those that reach it, with the most kills a second first.

        The plain algorithm faces the proofs before the other tests, and the rest after.
        """

        def place(test):
            is_later = is_proof(test) != (mutant.path in PLAIN)
            return is_later, self.seconds[test] / (1 + self.kills[test])

        function = str(mutant.path), mutant.function
        reaching = [t for t in self.calls if function in self.calls[t]]
        return sorted(reaching or self.calls, key=place)


SUITE = Suite()


def fate(mutant):
    order, running = SUITE.tests_for(mutant), RawValue("i")

    def run_the_tests():
        for running.value, test in enumerate(order):
            signal.setitimer(signal.ITIMER_PROF, 1 + PATIENCE * SUITE.seconds[test])
            if failure := SUITE.failure_of(test):
                proof = REFUTED if failure.typename == "Refuted" else STOPPED
                os._exit(proof if is_proof(test) else FAILED)
        os._exit(SURVIVED)

    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        SUITE.kills[order[running.value]] += status != SURVIVED
        return FATES[status]
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        if mutant.function:
            swap_functions(mutant, SUITE.functions)
            run_the_tests()
        import_afresh(mutant)
        SUITE.collect(run_the_tests)
    finally:
        os._exit(FAILED)


def listed_survivors(paths):
    listed = tomllib.loads((ROOT / "tests/surviving_mutants.toml").read_text())
    return {
        (path.stem, entry["line"], new): entry["kind"]
        for path in paths
        for entry in listed.get(path.stem, [])
        for new in entry["mutants"]
    }


def try_every_mutant(paths):
    SUITE.warm_up()
    every = [mutant for path in paths for mutant in mutants(path)]
    listed, fates, survivors = listed_survivors(paths), Counter(), set()
    with get_context("fork").Pool() as pool:
        for mutant, outcome in zip(every, pool.imap(fate, every), strict=True):
            if outcome == FATES[SURVIVED]:
                survivors.add(mutant.edit())
                outcome += f": {listed.get(mutant.edit(), 'not listed')}"
            fates[outcome] += 1
    for edit in sorted(survivors ^ listed.keys()):
        print("not listed" if edit in survivors else "no survivor", *edit, sep="\t")
    for outcome, count in [*sorted(fates.items()), ("mutants", len(every))]:
        print(f"{count:6} {outcome}")
    return survivors == listed.keys()


def main(paths):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    passed = []
    SUITE.collect(lambda: passed.append(try_every_mutant(paths)))
    return 0 if passed == [True] else 1


if __name__ == "__main__":
    sys.exit(main([Path(name).resolve() for name in sys.argv[1:]] or PLAIN + FAST))
