"""What the package imports, and that it works once installed."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections import Counter

import pytest

from adaboost_ref import __version__
from tests.support import ROOT

PACKAGE = ROOT / "adaboost_ref"
PLAIN = ["boosting", "stumps", "ten_points"]
LAYERS = [
    ["__version__", "limits"],
    ["arithmetic"],
    ["formulas"],
    PLAIN,
    ["learners"],
    ["inputs"],
    ["engine"],
    ["variants"],
    ["examples", "explain", "files", "saving", "reports"],
    ["subjects"],
    ["oracle"],
    ["grading"],
    ["__init__", "__main__", "_public", "cli"],
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imports(path):
    """Those inside functions too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            is_root = node.module == "adaboost_ref"
            for alias in node.names:
                yield f"{node.module}.{alias.name}" if is_root else node.module


def test_imports_are_of_the_standard_library_or_point_down():
    for path in PACKAGE.rglob("*.py"):
        own = HEIGHT[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
        for module in imports(path):
            top, *rest = module.split(".")
            if top == "adaboost_ref":
                assert HEIGHT[rest[0]] <= own, (path, module)
            else:
                assert top in sys.stdlib_module_names, (path, module)
                # Only students' code may be loaded by a name that this test cannot see.
                assert top != "importlib" or path.parent.name == "grading", path


def test_the_oracle_never_loads_the_engine_or_its_search():
    script = "import sys, adaboost_ref.oracle; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT, text=True
    )
    assert not re.search(r"adaboost_ref\.(engine|variants|learners\.search)", loaded)
    for path in PACKAGE.glob("oracle/**/*.py"):
        assert not any(re.search(r"\.(engine|learners)", m) for m in imports(path)), (
            path
        )


def test_the_plain_algorithm_is_short_and_loads_nothing_above_it():
    plain = [
        *PACKAGE.glob("formulas/*.py"),
        *(PACKAGE / f"{name}.py" for name in PLAIN),
    ]
    assert sum(len(path.read_text().splitlines()) for path in plain) < 300
    script = "".join(f"import adaboost_ref.{name}\n" for name in PLAIN)
    command = [sys.executable, "-c", f"{script}import sys; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True)
    parts = set(re.findall(r"adaboost_ref\.(\w+)", loaded))
    assert parts == {"limits", "arithmetic", "formulas", *PLAIN}


def test_each_escape_from_typing_has_its_reason():
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text()
        assert source.count("type: ignore") == source.count("# The ignore: "), path
        assert len(re.findall(r"\bcast\(", source)) == source.count("# The cast: "), (
            path
        )
        names = {n.id for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name)}
        assert not {"Any", "__import__"} & names, path


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_runs_outside_the_checkout(route, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"

    def call(*words, cwd=tmp_path):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            words, cwd=cwd, env=env, check=True, stdout=subprocess.PIPE
        ).stdout

    shutil.copytree(PACKAGE, source / PACKAGE.name)
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "-q"]
    if route == "wheel":
        call(*pip, "wheel", source)
        (origin,) = tmp_path.glob("*.whl")
    else:
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in ["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Test"]:
            call("git", *words, cwd=source)
        origin = f"git+{source.as_uri()}"
    call(*pip, "install", "--target", site, origin)

    assert (site / "adaboost_ref" / "py.typed").exists()
    command = [sys.executable, "-S", site / "bin" / "adaboost-ref"]
    assert b"0.923" in call(*command)
    assert call(*command, "--version").decode().split() == ["adaboost-ref", __version__]
    call(*command, "explain", "breast-cancer", "--html", "page.html")
    assert "<style>" in (tmp_path / "page.html").read_text("utf-8")


def test_no_two_modules_share_a_name():
    names = Counter(path.name for path in PACKAGE.rglob("[!_]*.py"))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("module", ["explain", "oracle", "formulas", "boosting"])
def test_each_public_module_can_be_the_first_import(module):
    subprocess.run(
        [sys.executable, "-c", f"import adaboost_ref.{module}"], cwd=ROOT, check=True
    )


def test_the_sdist_holds_all_that_the_tests_read(tmp_path):
    junk = shutil.ignore_patterns(
        "__pycache__", "*.egg-info", ".[!c]*", ".coverage*", "build", "dist"
    )
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=junk)
    wanted = {
        path.relative_to(source).as_posix()
        for path in source.glob("*/**/*")
        if path.is_file()
    }
    subprocess.run([sys.executable, "-m", "build", "--sdist"], cwd=source, check=True)
    with tarfile.open(source / f"dist/adaboost_ref-{__version__}.tar.gz") as sdist:
        assert wanted <= {name.partition("/")[2] for name in sdist.getnames()}
