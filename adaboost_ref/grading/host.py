"""The process in which a submission runs. It speaks JSON, one value to a line.

It first says how the loading went. Then it answers each case with the adapter's reply,
or with the trouble that there was. The submission gets no input, and prints to nowhere.
"""

import builtins
import json
import os
import random
import sys
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from adaboost_ref.grading.loading import PACKAGE, Loader, is_notebook, no_input
from adaboost_ref.subjects import Function, Trouble

_ADAPTER, _SUBMISSION = "__adapter__", "__submission__"  # names that no student uses


def main() -> None:
    heard, said = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    setup = json.loads(next(heard))
    _confine(setup["megabytes"])

    def say(**message: object) -> None:
        print(json.dumps(message), file=said)

    try:
        fit = _fit_of(Path(setup["adapter"]), setup["teachers"], setup["start_up"])
        if setup["entry"] is None:  # only the adapter is being tried
            return say(faults=[], skipped=[])
        loader = Loader(setup["start_up"])
        module = _loaded(loader, Path(setup["entry"]), setup["neighbours"])
    except ValueError as error:
        return say(unloadable=str(error))
    say(faults=loader.faults, skipped=loader.skipped)
    _seed()
    subject = Function(partial(fit, module), setup["timeout"])
    for answer in map(subject.answer, map(json.loads, heard)):
        say(**{"trouble" if isinstance(answer, Trouble) else "reply": answer})
    return None


def _confine(megabytes: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    vars(builtins).update(input=no_input, display=print)  # the second is IPython's
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        limit = megabytes << 20 if most < 0 else min(megabytes << 20, most)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, most))


def _seed() -> None:
    """So that a submission which draws lots gets the same grade each time."""
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)


def _fit_of(
    adapter: Path, teachers: list[str], seconds: float
) -> Callable[..., object]:
    """The adapter may import the teacher's modules, which are then put out of reach."""
    module = sys.modules[_ADAPTER] = ModuleType(_ADAPTER)
    module.__file__, loader = str(adapter), Loader(seconds)
    libraries, loaded = [p for p in sys.path if p not in teachers], set(sys.modules)
    sys.path += teachers
    loader.run(adapter, module)
    sys.path[:] = libraries
    own = {path.stem for folder in teachers for path in Path(folder).iterdir()}
    for name in sys.modules.keys() - loaded:
        top = name.partition(".")[0]
        if top in own and not PathFinder.find_spec(top):  # or a library has that name
            del sys.modules[name]
    if problems := [*loader.faults, *loader.skipped]:
        raise ValueError(problems[0])
    fit: object = getattr(module, "fit", None)
    if not callable(fit):
        raise ValueError(f"{adapter.name} must define fit(submission, X, y, n_rounds)")
    return fit


def _loaded(loader: Loader, entry: Path, neighbours: str | None) -> ModuleType:
    """The entry can import from each folder above it, and relatively."""
    root = Path.cwd()
    own = [Path(neighbours)] if neighbours else []
    own += [root / folder for folder in entry.parents]
    loader.serve_imports(own)
    # What may be a classmate's, or is inside a package, must not hide a library.
    first = [f for f in own if not (neighbours or (f / "__init__.py").exists())]
    sys.path[:0] = map(str, first)
    sys.path += [str(folder) for folder in own if folder not in first]

    package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
    package.__path__ = [neighbours, str(root)] if neighbours else [str(root)]
    name = ".".join([PACKAGE, *entry.parent.parts, _SUBMISSION])
    module = module_from_spec(ModuleSpec(name, None))
    module.__name__ = "__main__" if is_notebook(entry) else _SUBMISSION
    sys.modules[module.__name__] = module
    module.__file__ = str(root / entry)
    loader.run(root / entry, module)
    return module
