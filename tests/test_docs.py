"""Runs every example in the manual, and holds the manual to the code."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest

import adaboost_ref
from adaboost_ref import limits, oracle
from adaboost_ref.cli import main
from adaboost_ref.explain import explain
from tests.support import ENVIRONMENT, PROGRAM, ROOT, absent, peer

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The peer that an example needs, by a word that shows it.
PEERS = {"from sklearn": "sklearn", "assignment": "numpy"}
on_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(.*)\n((?s:.*?))^```$", page.read_text(), re.MULTILINE)


def text_of(name):
    return (ROOT / "docs" / name).read_text()


def run_session(text):
    """Each command with its output, in which ... stands for anything."""
    prelude = (
        f'adaboost_ref() {{ {shlex.join(PROGRAM)} "$@"; }}\n'
        "alias adaboost-ref=adaboost_ref\n"
    )
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        done = subprocess.run(
            ["sh", "-c", prelude + command],
            env=ENVIRONMENT | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert (done.stderr, done.returncode) == (
            "",
            int(bool(re.search("^fail", expected, re.I | re.M))),
        )
        matches = doctest.OutputChecker().check_output
        assert matches(expected, done.stdout, doctest.ELLIPSIS), done.stdout


@on_each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "docs" / "examples")
    names, left_out = {}, False
    for kind, text in blocks(page):
        assert kind in (
            "python",
            "pycon",
            "console",
            "python mypy",
            "python cell",
            "sh",
            "text",
        )
        if any(sign in text and not find_spec(name) for sign, name in PEERS.items()):
            left_out = True
            imports = re.findall(r"^from adaboost_ref.*", text, re.MULTILINE)
            exec("\n".join(imports), names)
        elif kind == "python":
            exec(text, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        elif kind == "console":
            if not shutil.which("sh"):
                absent("there is no sh to run the commands")
            run_session(text)
    if left_out:
        absent("a peer is not installed, so its examples did not run")


def test_the_readmes_cell_shows_a_scorecard_in_jupyter():
    peer("numpy"), peer("ipykernel")
    (_, cell), (_, shown), *_ = blocks(PAGES[0])
    start = peer("jupyter_client.manager").start_new_kernel
    kernel, client = start(startup_timeout=300, env=ENVIRONMENT)
    messages = []
    try:
        for code in text_of("examples/student.py"), cell:
            reply = client.execute_interactive(code, output_hook=messages.append)
            assert reply["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    (result,) = (m["content"] for m in messages if m["msg_type"] == "execute_result")
    matches = doctest.OutputChecker().check_output
    assert matches(shown, result["data"]["text/plain"] + "\n", doctest.ELLIPSIS)


def mypy_errors(source, folder):
    (folder / "user.py").write_text(source)
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "user.py"],
        cwd=folder,
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert "source file" in done.stdout, done.stderr
    return set(re.findall(r"^.*:(\d+): error: .*\[([a-z-]+)\]$", done.stdout, re.M))


def test_mypy_takes_the_readme_and_catches_each_marked_mistake(tmp_path):
    """In one file, since each start of mypy takes seconds."""
    typing = blocks(ROOT / "docs" / "code.md")
    source = "".join(text for kind, text in typing if kind == "python mypy")
    examples = [
        example.source
        for kind, text in blocks(PAGES[0])
        for example in doctest.DocTestParser().get_examples(text)
    ]
    assert examples
    if find_spec("numpy"):
        arrays = "numpy.eye(2), numpy.arange(2), numpy.ones(2)"
        examples.append(f"import numpy\nAdaBoost().fit({arrays})\n")
    source += text_of("examples/target_margin.py")
    source += "def readme() -> None:\n" + textwrap.indent("".join(examples), "    ")
    marked = {
        (str(number), line.partition("# error: ")[2])
        for number, line in enumerate(source.splitlines(), start=1)
        if "# error: " in line
    }
    assert marked and mypy_errors(source, tmp_path) == marked


@on_each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text()):
        name, _, heading = target.partition("#")
        assert (linked := page.parent / name if name else page).exists(), target
        if heading:
            assert f"## {heading.replace('-', ' ')}\n" in linked.read_text().lower()


def test_the_figure_is_current():
    """To redraw it, write explain().svg() to that file."""
    assert (ROOT / "docs" / "ten-points.svg").read_text("utf-8") == explain().svg()


def test_ci_runs_the_readmes_test_command():
    (command,) = (text for kind, text in blocks(PAGES[0]) if kind == "sh")
    assert command.splitlines()[-1] in (ROOT / ".ci" / "run").read_text()


def test_every_formula_is_listed():
    for module in (ROOT / "adaboost_ref" / "formulas").glob("[!_]*.py"):
        for function in re.findall(r"^def (\w+)", module.read_text(), re.MULTILINE):
            assert f"`{function}` | [`formulas/{module.name}`]" in text_of(
                "tutorial.md"
            )


def test_every_name_option_and_limit_is_listed(capsys):
    manual = "".join(page.read_text() for page in PAGES if page.name != "changelog.md")
    for name in [*adaboost_ref.__all__, *oracle.__all__]:
        assert re.search(rf"`(oracle\.)?{name}\b", manual), name
    for command in "demo", "fit", "predict", "explain", "check", "test", "grade":
        with pytest.raises(SystemExit):
            main([command, "--help"])
        for option in re.findall(r"--[a-z]+(?:-[a-z]+)*", capsys.readouterr().out):
            keyword = option[2:].replace("-", "_")
            assert f"`{option}" in manual or f"| `{keyword}` |" in manual, option
    for name, limit in vars(limits).items():
        assert not name.startswith("MAX_") or f" {limit:,}" in manual, name


def test_every_test_file_cited_exists():
    for name in re.findall(r"`([\w/]*test_\w+\.py)`", text_of("verification.md")):
        assert list((ROOT / "tests").rglob(name)), name
