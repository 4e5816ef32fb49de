"""The teacher's work is never lost."""

import csv
import re
from pathlib import Path

import pytest

from adaboost_ref.grading.gradebook import Gradebook
from adaboost_ref.grading.rubric import Grade
from adaboost_ref.oracle import Finding

BOOK = Path("out/gradebook.csv")


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()


def grade_of(name, vote="pass"):
    findings = [Finding("crash", "a; =b", step="vote")] if vote == "fail" else []
    return Grade(name, {"alpha": "pass", "vote": vote}, findings, [], [])


def enter(*names, vote="pass"):
    Gradebook(BOOK.parent, names).write([grade_of(name, vote) for name in names])


def rows():
    with BOOK.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def unstamped():
    return re.sub("[0-9a-f]{8}/[0-9a-f]{8}", "STAMP", BOOK.read_bytes().decode())


def test_a_new_gradebook_opens_in_excel():
    enter("zoë.py", vote="fail")
    assert unstamped() == (
        "\ufeffsubmission,verdict,alpha,vote,score,reason,feedback,stamp\n"
        'zoë.py,fail,pass,fail,0.5,"vote: a; =b",zoë.txt,STAMP\n'
    )


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_our_cells_in_the_graded_rows_change(separator, mark, newline):
    def saved(*lines):
        return "".join(line + newline for line in lines).replace("|", separator)

    above = (
        "Autumn term",
        "",
        "mark|submission|verdict|alpha|vote|score|reason|feedback",
    )
    below = '"late\nby a day"|b.py|fail|x|y|=1+1||', "||||", "=SUM(A4:A5)|Total"
    before = saved(*above, "007|./a.py|||||||unheaded", *below)
    BOOK.write_bytes((mark + before).encode())
    enter("a.py", "c.py", vote="fail")
    cells = f'fail|pass|fail|0{"," if separator == ";" else "."}5|"vote: a; =b"'
    cells = cells.replace("0,5", '"0,5"')
    assert unstamped() == "\ufeff" + saved(
        *above[:2],
        above[2] + "||stamp",
        f"007|./a.py|{cells}|a.txt|unheaded|STAMP",
        *below,
        f"|c.py|{cells}|c.txt||STAMP",
    )


def test_a_late_submission_leaves_the_class_and_its_feedback():
    enter("a/hw.py", "b-hw.py")
    enter("b/hw.py", vote="fail")
    enter(str(Path("a/hw.py").absolute()))
    assert [row["verdict"] for row in rows()] == ["pass", "pass", "fail"]
    titles = [Path("out", row["feedback"]).read_text().split()[3] for row in rows()]
    assert titles == ["a/hw.py", "b-hw.py", "b/hw.py"]


def test_a_row_is_found_from_any_folder_and_after_the_course_has_moved(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path / "out")
    Gradebook(Path("grades"), ["a/hw.py"]).write([grade_of("a/hw.py", "fail")])
    monkeypatch.chdir(tmp_path)
    Path("out").rename("moved")
    Gradebook(Path("moved/grades"), ["moved/a/hw.py"]).write(
        [grade_of("moved/a/hw.py")]
    )
    Path("moved/grades").rename("out")
    assert [(row["submission"], row["verdict"]) for row in rows()] == [
        ("a/hw.py", "pass")
    ]
    assert [path.name for path in BOOK.parent.glob("*.txt")] == ["a-hw.txt"]


def test_students_graded_each_in_their_own_folder_do_not_share_a_row(
    tmp_path, monkeypatch
):
    for student, vote in ("a", "pass"), ("b", "fail"):
        (tmp_path / student).mkdir()
        monkeypatch.chdir(tmp_path / student)
        Gradebook(Path("../out"), ["hw.py"]).write([grade_of("hw.py", vote)])
    monkeypatch.chdir(tmp_path)
    assert [row["verdict"] for row in rows()] == ["pass", "fail"]
    assert len({row["submission"] for row in rows()}) == 2
    assert len(list(BOOK.parent.glob("*.txt"))) == 2


def test_a_grade_that_has_been_cleared_is_written_again():
    enter("a.py", vote="fail")
    cleared = 'fail,pass,fail,0.5,"vote: a; =b",a.txt'
    BOOK.write_bytes(BOOK.read_bytes().replace(cleared.encode(), b",,,,,"))
    enter("a.py")
    assert [(row["score"], row["feedback"]) for row in rows()] == [("1", "a.txt")]


def test_an_edit_made_while_grading_runs_is_kept():
    book = Gradebook(BOOK.parent, ["a.py"])
    BOOK.write_text("submission,verdict,mark\na.py,,9\n")
    book.write([grade_of("a.py")])
    assert [(row["mark"], row["score"]) for row in rows()] == [("9", "1")]


def test_headings_may_be_restyled():
    BOOK.write_text("Submission, Verdict\n a.py,\n")
    enter("a.py")
    assert [(row["Submission"], row[" Verdict"]) for row in rows()] == [
        (" a.py", "pass")
    ]


def test_a_step_that_is_no_longer_asked_is_not_left_standing():
    grades = [Grade(name, {"refit": "fail"}, [], [], []) for name in ("a.py", "b.py")]
    Gradebook(BOOK.parent, ["a.py", "b.py"]).write(grades)
    enter("a.py")
    assert [row["refit"] for row in rows()] == ["", "fail"]


def test_names_stay_text_and_do_not_collide():
    names = ["a/hw.py", "a-hw.py", "A-HW.py", "=1+1.py", 'x,"y.py', "007", "a\nb.py"]
    for _ in range(2):
        enter(*names)
    shown = [*names[:3], "'=1+1.py", names[4], "007/", r"a\nb.py"]
    assert [row["submission"] for row in rows()] == shown
    assert len({row["feedback"].lower() for row in rows()}) == len(names)
    assert len(list(BOOK.parent.glob("*.txt"))) == len(names)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"name,mark\na,1\n", "not a CSV table with the columns"),
        (b'submission,verdict\n"a.py,pass\nb.py,fail\n', "not a CSV table"),
        (b"submission,verdict,note\nb.py,pass,caf\xe9\n", "line 2 is not UTF-8"),
        (b"submission,verdict,score,score\n", "two columns are headed score"),
        (
            b"submission,verdict,score\na.py,pass,17\n",
            "a grade of a.py",
        ),
        (b"submission,verdict,feedback\na.py,pass,Good\n", "a grade of a.py"),
    ],
)
def test_what_cannot_be_kept_is_refused_before_the_work(content, complaint):
    BOOK.write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        Gradebook(BOOK.parent, ["a.py"])
    assert BOOK.read_bytes() == content


@pytest.mark.parametrize(
    ("ours", "edited"),
    [
        (",0.5,", ",0.8,"),
        (",0.5,", ",80%,"),
        ("a.py,fail", "a.py,pass"),
        ("pass,fail", "pass,waived"),
        ("=b", "=b but nearly right"),
        pytest.param("a.txt", "See me. " * 50, id="a comment as feedback"),
    ],
)
def test_a_grade_that_the_teacher_has_overruled_is_not_replaced(ours, edited):
    enter("a.py", vote="fail")
    content = BOOK.read_bytes().replace(ours.encode(), edited.encode())
    BOOK.write_bytes(content)
    Path("out/a.txt").unlink()
    with pytest.raises(ValueError, match="grading would replace"):
        Gradebook(BOOK.parent, ["a.py"])
    enter("late.py")
    assert BOOK.read_bytes().startswith(content)


@pytest.mark.parametrize("score", ["0.667", "0.67", '"0,667"', "67%", "66.70 %"])
def test_a_row_that_a_spreadsheet_has_only_saved_is_graded_again(score):
    message = "it raised E: " + "long-" * 200 + "\n\ttwo; \x1b\\n 'é'\r\u2028x"
    marks = {"error": "pass", "alpha": "pass", "vote": "fail", "stop": "waived"}
    findings, skipped = [Finding("crash", message, step="vote")], [message] * 9
    grade = Grade("a.py", marks, findings, [f"line 1 {message}"], skipped)
    Gradebook(BOOK.parent, ["a.py"]).write([grade])
    BOOK.write_bytes(BOOK.read_bytes().replace(b"0.667", score.encode()))
    enter("a.py")
    assert rows()[0]["score"] == "1"


def test_feedback_that_the_teacher_has_added_to_is_not_replaced():
    enter("a.py")
    with Path("out/a.txt").open("a") as file:
        file.write("See me.\n")
    with pytest.raises(ValueError, match="left as it is"):
        Gradebook(BOOK.parent, ["a.py"])


def test_one_capitalised_heading_is_still_ours():
    enter("a.py", vote="fail")
    BOOK.write_bytes(BOOK.read_bytes().replace(b"score", b"Score"))
    enter("late.py")
    enter("a.py")
    assert [(row["Score"], row.get("score")) for row in rows()] == [("1", None)] * 2


def test_a_heading_like_ours_beside_ours_is_the_teachers():
    BOOK.write_text("submission,verdict,Score,score\na.py,,17,\n")
    enter("a.py")
    assert [(row["Score"], row["score"]) for row in rows()] == [("17", "1")]


def test_a_deleted_column_is_named():
    enter("a.py", vote="fail")
    without = BOOK.read_bytes().replace(b"reason,", b"").replace(b'"vote: a; =b",', b"")
    BOOK.write_bytes(without)
    with pytest.raises(ValueError, match="put back the column reason,"):
        Gradebook(BOOK.parent, ["a.py"])


def test_one_refusal_names_every_edit_and_advises_no_deletion():
    names = ["a.py", "b.py", "c.py"]
    enter(*names, vote="fail")
    BOOK.write_bytes(BOOK.read_bytes().replace(b",0.5,", b",0.8,", 2))
    for file in "b.txt", "c.txt":
        Path("out", file).write_text("See me.\n")
    told = r"of a\.py, b\.py that .*b\.txt, out.c\.txt .* another --out"
    with pytest.raises(ValueError, match=told) as refusal:
        Gradebook(BOOK.parent, names)
    assert "delete" not in str(refusal.value)
