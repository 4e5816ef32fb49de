"""Shows that the tests bite. It needs the test and mutation extras.

    python -m tests.mutation [FILE...]

Cosmic Ray makes the mutants, and each is tested in a copy of the project. A changed
arithmetic operator in formulas/ has only the proofs to catch it.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "adaboost_ref"
SEARCH = ["least_error.py", "columns.py", "many_classes.py"]
FILES = [
    *sorted(PACKAGE.glob("formulas/*.py")),
    PACKAGE / "boosting.py",
    *(PACKAGE / "learners" / name for name in SEARCH),
]
PROOFS = ["tests/proofs/test_vote.py", "tests/proofs/test_round.py"]
QUICK_TESTS = [
    *(f"tests/core/test_{name}.py" for name in ("loop", "published", "search")),
    *("tests/proofs/test_vote.py", "-k", "not thousand and not break_ties"),
]
EQUIVALENT = tomllib.loads((ROOT / "tests/equivalent_mutants.toml").read_text())


def mutants(path):
    source = path.read_text()
    for name in operator_names():
        operator = get_operator(name)
        if not operator.arguments():
            for occurrence in count():
                if (mutant := mutate_code(source, operator(), occurrence)) is None:
                    break
                yield path, name, mutant


def passes(path, source, tests):
    with TemporaryDirectory() as copy:
        for folder in "adaboost_ref", "tests":
            shutil.copytree(ROOT / folder, Path(copy, folder))
        Path(copy, path.relative_to(ROOT)).write_text(source)
        pytest = f"{sys.executable} -m pytest -xq --tb=no"
        # A mutant may loop or grow without end, so memory and time are capped.
        command = ["sh", "-c", f'ulimit -v 2000000; ulimit -t 60; {pytest} "$@"', "sh"]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(
            [*command, *tests], cwd=copy, env=environment, capture_output=True
        )
    return done.returncode == 0


def fate(path, operator, source):
    arithmetic = "BinaryOperator" in operator or "UnaryOperator" in operator
    proofs_alone = arithmetic and path.parent.name == "formulas"
    if not passes(path, source, PROOFS if proofs_alone else QUICK_TESTS):
        return "killed by the proofs alone" if proofs_alone else "killed"
    lines = zip_longest(path.read_text().split("\n"), source.split("\n"), fillvalue="")
    old, new = next((old, new) for old, new in lines if old != new)
    for piece in EQUIVALENT.get(path.stem, ()):
        if old.count(piece) > new.count(piece):
            return "equivalent"
    print(f"{path.name}: {old.strip()}  ->  {new.strip()}", flush=True)
    return "survived"


if __name__ == "__main__":
    files = [Path(name).resolve() for name in sys.argv[1:]] or FILES
    for tests in PROOFS, QUICK_TESTS:
        assert passes(files[0], files[0].read_text(), tests), "it fails unmutated"
    every = [mutant for path in files for mutant in mutants(path)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        fates = Counter(pool.map(lambda mutant: fate(*mutant), every))
    print(f"{len(every)} mutants: {dict(fates)}")
    sys.exit(1 if fates["survived"] else 0)
