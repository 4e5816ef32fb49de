"""The worked solution as Markdown, through a real converter."""

import html
import json
import re
import shutil
import subprocess

import pytest

from adaboost_ref import AdaBoost, AdaBoostR2, RealAdaBoost, Tree
from adaboost_ref.explain import explain
from adaboost_ref.inputs.features import Frame
from tests.in_process import call, output
from tests.support import absent, peer, random_data, refusal

MARKUP = r"<b>*a*</b> $x$ [l](u) `c` | \input{f} &amp; ~s~ ^t^ @k :cat: -- ... 'q' _e_"
THREE = random_data(0, 12, 2, 9, "abc")


def pandoc(markdown, *options):
    program = shutil.which("pandoc") or absent("pandoc is not on the PATH")
    command = [program, "--fail-if-warnings", *options]
    done = subprocess.run(
        command, input=markdown, capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from nodes(branch)


NEW = [[1, 2], [3, 4]], None
on_each_kind_of_run = pytest.mark.parametrize(
    "explanation",
    [
        lambda: explain(model=AdaBoost(14), test=NEW),
        lambda: explain([[0], [1]], [0, 1]),
        lambda: explain(*THREE, model=AdaBoost(2, 0.5, learner=Tree(2))),
        lambda: explain(*THREE, model=RealAdaBoost(2), test=NEW),
        lambda: explain(model=RealAdaBoost(2)),
        lambda: explain(THREE[0], range(12), model=AdaBoostR2(2, loss="square")),
    ],
)


@on_each_kind_of_run
def test_pandoc_reads_all_the_mathematics_and_the_tables(explanation):
    page = pandoc(explanation().markdown(), "--mathml")
    assert "<mfrac>" in page and "<table" in page
    assert "$" not in page and "| " not in page.partition("<annotation")[0]


@on_each_kind_of_run
def test_githubs_parser_leaves_the_mathematics_whole(explanation):
    """GitHub looks for it only afterwards, and then refuses some macros."""
    markdown, formula = explanation().markdown(), re.compile(r"\$\$?([^$]+)\$\$?")
    page = peer("cmarkgfm").github_flavored_markdown_to_html(markdown)
    assert formula.findall(html.unescape(page)) == formula.findall(markdown) != []
    assert all(markdown[m.start() - 1].isspace() for m in formula.finditer(markdown))
    macros = "alpha cdots exp frac infty left ln mathrm right sqrt sum text times"
    assert set(re.findall(r"\\([a-z]+)", markdown)) <= set(macros.split())


def test_it_has_the_numbers_of_the_text():
    markdown = explain().markdown()
    assert r"\frac{1}{2} \ln \left(\frac{7}{3}\right) = 0.423649" in markdown
    assert "| 5 | 1/10 | 0.152753 | 1/6 | wrong |" in markdown
    assert "Wrong rows: 5, 7, 8." in markdown


@pytest.mark.parametrize("dialect", ["markdown", "gfm"])
def test_names_stay_text(dialect):
    X = Frame([MARKUP], [[MARKUP], ["b"], ["b"], [MARKUP]])
    names = ["*r*", "$r$", "<i>|", "[^1]"]
    markdown = explain(X, [MARKUP, "b", MARKUP, MARKUP], row_names=names).markdown()
    tree = json.loads(pandoc(markdown, "--from", dialect, "--to", "json"))
    inline = {"Str", "Space", "SoftBreak", "Math", "InlineMath", "DisplayMath"}
    blocks = {"Header", "Para", "Plain", "Table"}
    kinds = {node["t"] for node in nodes(tree) if "t" in node} - inline - blocks
    assert all(kind.startswith(("Align", "ColWidth")) for kind in kinds), kinds
    words = "".join(
        n.get("c", " ") for n in nodes(tree) if n.get("t") in ("Str", "Space")
    )
    assert all(name in words for name in [MARKUP, json.dumps(MARKUP), *names])


def test_a_name_cannot_close_the_outline_of_a_tree():
    X = Frame(["```"], [[x] for x in range(4)])
    told = explain(X, [0, 1, 0, 1], model=AdaBoost(1, learner=Tree(3))).markdown()
    assert pandoc(told, "--mathml").count("<pre>") == 1


def test_the_command_replaces_only_its_own_file(tmp_path):
    answer, notes = tmp_path / "answer.md", tmp_path / "notes.md"
    notes.write_text("# Mine\n")
    for name in "li-hang", "ten-points":
        assert output(f"explain {name} --markdown", answer) == ""
    assert answer.read_text().startswith(explain().markdown())
    assert output("explain --markdown -") == explain().markdown()
    assert "left as it is" in refusal(call("explain --markdown", notes))
    assert notes.read_text() == "# Mine\n"
