"""An option that writes a file may replace only its own, unchanged output."""

import os
import subprocess

import pytest

from adaboost_ref.cli import main
from tests.support import ENVIRONMENT, PROGRAM

TABLE = "x,y\n0,a\n1,b\n2,a\n"
WRITERS = {
    "model": ["fit", "li-hang", "--rounds", "1", "--save"],
    "page": ["explain", "--rounds", "1", "--html"],
    "markdown": ["explain", "--rounds", "1", "--markdown"],
}
with_each_writer = pytest.mark.parametrize("words", WRITERS.values(), ids=WRITERS)
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "target"


@with_each_writer
def test_a_table_is_left_alone(words, path, capsys):
    path.write_text(TABLE)
    assert main([*words, str(path)]) == 2
    assert (path.read_text(), "left as it is" in capsys.readouterr().err) == (
        TABLE,
        True,
    )


@with_each_writer
def test_a_file_is_replaced_by_its_own_kind_alone(words, path):
    assert main([*words, str(path)]) == 0
    written = path.read_text("utf-8")
    statuses = [main([*other, str(path)]) for other in WRITERS.values()]
    assert statuses == [0 if other is words else 2 for other in WRITERS.values()]
    assert path.read_text("utf-8") == written


@with_each_writer
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "My notes:\n" + text,
        lambda text: text + "My notes\n",
        lambda text: text.replace("1", "2", 1),
        lambda text: text[:400],
    ],
    ids=["before", "after", "inside", "quoted"],
)
def test_a_file_that_was_changed_is_left_alone(words, edit, path):
    main([*words, str(path)])
    path.write_text(edited := edit(path.read_text("utf-8")), "utf-8")
    assert (main([*words, str(path)]), path.read_text("utf-8")) == (2, edited)


@with_each_writer
def test_other_line_ends_are_no_change(words, path):
    main([*words, str(path)])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert main([*words, str(path)]) == 0


def test_a_folder_that_cannot_be_written_is_noticed_first(path, monkeypatch, capsys):
    def denied(*_, **__):  # as for anyone but the superuser
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(path), "touch", denied)
    assert main(["fit", "never-read.csv", "--save", str(path)]) == 2
    assert capsys.readouterr().err == f"adaboost-ref: {path}: Permission denied\n"


@with_each_writer
def test_a_read_only_file_is_left_alone(words, path, capsys):
    main([*words, str(path)])
    path.chmod(0o444)
    before = path.stat().st_ino
    assert main([*words, str(path)]) == 2
    assert "read-only" in capsys.readouterr().err and path.stat().st_ino == before


@on_posix
@with_each_writer
def test_a_loop_of_links_or_a_folder_gets_one_line(words, path, capsys):
    path.symlink_to(path)
    for target in path, path.parent, path.parent / "gone" / "file":
        assert main([*words, str(target)]) == 2
        assert capsys.readouterr().err.startswith(f"adaboost-ref: {target}: ")


@on_posix
def test_standard_output_that_goes_to_a_log_is_added_to(path):
    path.write_text("earlier\n")
    with path.open("a") as log:
        command = [*PROGRAM, "explain", "--html", "/dev/stdout"]
        subprocess.run(command, stdout=log, env=ENVIRONMENT, check=True)
    assert path.read_text("utf-8").startswith("earlier\n<!DOCTYPE html>")
