import importlib
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, "-m", "adaboost_ref"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


def absent(reason):
    """A missing peer skips a test on a developer's machine, and fails it in CI."""
    (pytest.fail if os.environ.get("REQUIRE_PEERS") else pytest.skip)(reason)


def peer(module):
    try:
        return importlib.import_module(module)
    except ImportError:
        absent(f"{module} is not installed; it comes with the peers extra")


def run(*words, stdin="", env=None, **options):
    return subprocess.run(
        [*PROGRAM, *map(str, words)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=ENVIRONMENT | (env or {}),
        timeout=120,
        **options,
    )


def signs(text):
    return [1 if sign == "+" else -1 for sign in text]


def line(labels):
    """One feature, x = 0, 1, 2 and so on."""
    return [[x] for x in range(len(labels))], signs(labels)


def random_data(seed, n, width, values, classes=(-1, 1)):
    draw = random.Random(seed)
    X = [[draw.randrange(values) for _ in range(width)] for _ in range(n)]
    return X, [*classes, *draw.choices(classes, k=n - len(classes))]


def stumps(model):
    return [round_.classifier for round_ in model.rounds_]


def refusal(done):
    """The one line with which a command turned down its input."""
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    return message


def run_steps(model, X, y, sample_weight=None):
    """The steps, of which there are none if round 1 is at chance."""
    try:
        return list(model.fit_steps(X, y, sample_weight))
    except ValueError as error:
        assert "in round 1, no classifier beats chance" in str(error)
        return []


def wait_until(condition):
    """The limit is met only if the condition never holds."""
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
