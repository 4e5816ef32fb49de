"""A notebook defines what it defines in IPython."""

import json
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from adaboost_ref.grading.loading import Loader
from tests.grading.submissions import notebook
from tests.support import peer

# Each is a notebook's cells, which leave x at 1.
FORMS = [
    ["%config Completer.greedy=False\nx = int(1\n!= 2)"],
    ["!echo\nx = (7\n% 2)"],
    ["!echo one \\\n  two\nx = 1"],
    ["?len\nx = 1"],
    ["len??\nstr.join?\n%time?\nx = 1"],
    ["    y = 0\n    if not y:\n        x = 1"],
    ["\n\n  x = 1\n"],
    [">>> def f():\n...     return 1\n...\n>>> x = f()"],
    ["In [1]: def f():\n   ...:     return 1\n   ...:\nIn [2]: x = f()"],
    ["import asyncio\nx = await asyncio.sleep(0, 1)"],
    ["%time x = 1"],
    ["x = %time 3 - 2"],
    ["for j in [1]:\n    %time x = j\n    !echo it is {j}"],
    ["files = !echo\na, b = 1, 2\nx = a"],
    ["d = {}\nd[str(dict(a=1))] = !echo\nx = len(d)"],
    ["if __name__ == '__main__':\n    import math", "x = math.floor(1.5)"],
    ["x = 1", "%%writefile draft.py\nx = 2"],
    ["x = 1", "%%timeit -n1 -r1\nx = 2"],
    ["x = 1", "%timeit -n1 -r1 x = 2"],
    ["x = 1", "%%html\nx = 2"],
    [
        "%%writefile mine.py\nx = 0",
        "%%writefile -a mine.py\nx += 1",
        "from mine import x",
    ],
    ["%%file ran.py\nx = 1", "%run ran.py"],
    ["\n%%time\n%%capture\n!echo\nx = 1"],
    ["text = '''\n%time\n!ls\n>>> a?\n'''\n!echo\nx = text.count('!ls')"],
    ["!echo \"it's\" '(' # why?\nx = 1  # really?"],
    ["def f():\n    !echo\n    return 1\r\nx = f()\r\n"],
    ["x = 1", "x = 2\nthis is no Python"],
    ["x = 1", "x = (2\n% % 2)"],
    ["x = 1", "raise SystemExit"],
    ["from __future__ import annotations", "def f(a: Gone): return 1\nx = f(0)"],
]
IN_IPYTHON = """
import json, pathlib, sys
from IPython.core.interactiveshell import InteractiveShell
shell, found = InteractiveShell.instance(), []
for cells in json.load(sys.stdin):
    shell.user_ns.pop("x", None)
    for cell in cells:
        shell.run_cell(cell)
    found.append(shell.user_ns.get("x"))
pathlib.Path("found.json").write_text(json.dumps(found))
"""


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def loaded(cells):
        Path("hw.ipynb").write_text(notebook(*cells))
        loader, module = Loader(1000), ModuleType("__main__")
        loader.run(Path("hw.ipynb"), module)
        return loader, module

    return loaded


@pytest.mark.parametrize("cells", FORMS)
def test_each_form_defines_what_it_should(loaded, cells):
    loader, module = loaded(cells)
    assert (vars(module).get("x"), loader.faults) == (1, []), loader.skipped


def test_the_peer_ipython_defines_the_same(tmp_path, monkeypatch):
    peer("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command, forms = [sys.executable, "-c", IN_IPYTHON], json.dumps(FORMS).encode()
    subprocess.run(command, input=forms, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads((tmp_path / "found.json").read_text()) == [1] * len(FORMS)


def test_what_is_skipped_is_named_by_its_cell_and_line(loaded):
    loader, _ = loaded(["%%time\n!echo \\\n a\n1 / 0", "\na b c", "%%bash\nls"])
    assert loader.skipped == [
        "hw.ipynb, cell 2, line 4: ZeroDivisionError: division by zero",
        "hw.ipynb, cell 3, line 2 does not parse: invalid syntax",
        "hw.ipynb, cell 4: a %%bash cell defines nothing",
    ]


def test_pylab_brings_numpy(loaded):
    peer("numpy")
    _, module = loaded(["%pylab inline", "x = np.sum(ones(1))"])
    assert module.x == 1
