"""The process in which a submission runs. It speaks JSON, one object to a line.

It first says how the loading went. Then it answers each case with the adapter's reply,
or with the trouble that there was. The submission gets no input, and prints to nowhere.
"""

import builtins
import json
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NoReturn, SupportsFloat

from adaboost_ref.grading.loading import load
from adaboost_ref.oracle.subjects import Trouble, guarded


def main(adapter: str, submission: str, start_up: str, megabytes: str) -> None:
    """With no submission, it only shows whether the adapter loads."""
    cases, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    _confine(int(megabytes))

    def say(**message: object) -> None:
        print(json.dumps(message), file=replies)

    try:
        fit = _fit_of(Path(adapter), float(start_up))
        if not submission:
            return say(faults=[], skipped=[])
        sys.path.append(str(Path(submission).parent))  # last, so that it hides nothing
        loaded = load(Path(submission), "submission", float(start_up))
    except ValueError as error:
        return say(unloadable=str(error))
    say(faults=loaded.faults, skipped=loaded.skipped)

    def reply(X: object, y: object, n_rounds: object, **more: object) -> str:
        return json.dumps(fit(loaded.module, X, y, n_rounds, **more), default=_plain)

    for case, seconds in map(json.loads, cases):
        answer = guarded(partial(reply, **case), seconds)
        if isinstance(answer, Trouble):
            say(kind=answer.kind, message=answer.message, output=answer.output)
        else:
            say(reply=answer)
    return None


def _confine(megabytes: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    vars(builtins)["input"] = _no_input
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        limit = megabytes << 20 if most < 0 else min(megabytes << 20, most)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, most))


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("it asks for input, and there is nobody to type it")


def _fit_of(adapter: Path, seconds: float) -> Callable[..., object]:
    sys.path.append(str(adapter.parent))
    loaded = load(adapter, "adapter", seconds)
    fit: object = getattr(loaded.module, "fit", None)
    if problems := [*loaded.faults, *loaded.skipped]:
        raise ValueError(problems[0])
    if not callable(fit):
        raise ValueError("it must define fit(submission, X, y, n_rounds)")
    return fit


def _plain(value: object) -> object:
    """NumPy's arrays and the like, as JSON can hold them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    return float(value) if isinstance(value, SupportsFloat) else repr(value)
