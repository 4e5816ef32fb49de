"""Data files as people save them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaboost_ref.files.datasets import training_data
from adaboost_ref.files.table import Table
from adaboost_ref.files.text import read_text

ROWS, LABELS = [[1.5, 5], [2, -3], [3, 1]], [1, -1, 1]
BODY = "1.5,5,1\n2,-3,-1\n3,1,1\n"


def read(text, header=None, **roles):
    data = training_data(Table(text, header), **roles)
    return [list(row) for row in data.X], data.y


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        BODY.strip(),
        BODY.replace(",", " "),
        BODY.replace(",", "\t"),
        BODY.replace(",", " \t  "),
        BODY.replace(",", ", "),
        BODY.replace(",", ";"),
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", "\t").replace(".", ","),
        BODY.replace(",", "|"),
        BODY.replace("\n", "\r\n"),
        BODY.replace("\n", "\r"),
        BODY.replace("\n", "\n\n"),
        BODY.replace("\n", ",,\n,,,,\n"),
        BODY.replace("-", "\N{MINUS SIGN}"),
        "\N{BYTE ORDER MARK}" + BODY,
        "a,b,label\n" + BODY,
        "Survey of 2024\n\na,b,label\n" + BODY,
        "Survey,,\n,,\na,b,label\n" + BODY,
        "# a comment\n" + BODY.replace("-1\n", "-1  # another\n"),
        '"a, in cm","b","y"\n"1.5","5","1"\n"2","-3","-1"\n"3","1","1"\n',
        ",a,b,y\n0,1.5,5,1\n1,2,-3,-1\n2,3,1,1\n",
        "|a|b|y|\n|---|--:|:--|\n| 1.5 | 5 | 1 |\n| 2 | -3 | -1 |\n| 3 | 1 | 1 |\n",
        "```\n" + BODY + "```\n",
        "15e-1 +5 +1\n2. -3 -1.0\n3 1 1.0\n",
    ],
)
def test_the_same_table_however_it_is_saved(text, tmp_path):
    (tmp_path / "data").write_bytes(text.encode())
    assert read(read_text(tmp_path / "data")) == (ROWS, LABELS)


def test_text_labels_with_and_without_a_header():
    body = "1,iris setosa\n2,other\n"
    expected = [[1], [2]], ["iris setosa", "other"]
    assert read(body) == read("length,kind\n" + body) == expected


def test_a_header_may_start_with_a_hash_or_stand_over_a_rule():
    assert Table("#,x,y\n1,2,3\n").header == ["#", "x", "y"]
    assert Table("|x|y|\n|---|---|\n|1|2|\n").header == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("x;y\n1,5;yes\n2,5;no\n", ["yes", "no"]),
        ("1,5\tyes\n2,5\tno\n", ["yes", "no"]),
        ("1,5;1\n2,5;0\n", [1, 0]),
        ("x\ty\n1.5\t1 star\n2.5\t5 stars\n", ["1 star", "5 stars"]),
        ("x,y\n1.5,1 star\n2.5,5 stars\n", ["1 star", "5 stars"]),
        ("x, y\n1.5, class 1\n2.5, class 2\n", ["class 1", "class 2"]),
    ],
)
def test_one_feature_is_enough_to_find_the_separator(text, labels):
    assert read(text) == ([[1.5], [2.5]], labels)


def test_a_small_table_may_start_with_a_class_of_one_row():
    assert read("0 a\n1 b\n2 b\n3 c\n4 c\n")[1] == list("abbcc")


def test_the_label_and_weight_by_name_or_number():
    table = Table("Kind,w,x\na,2,5\nb,1,6\n")
    for roles in ("kind", "W"), ("1", "2"):
        data = training_data(table, *roles)
        assert (list(data.X), data.y) == ([(5,), (6,)], ["a", "b"])
        assert data.sample_weight == [2, 1]


def test_a_header_of_numbers_is_queried_and_can_be_declared():
    text = "0,1,2\n" + BODY + BODY
    with pytest.raises(ValueError, match=r"line 1.*--header"):
        read(text)
    assert read(text, header=True) == (ROWS * 2, LABELS * 2)
    assert len(read(text, header=False)[1]) == 7


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no rows"),
        ("a,b,y\n", "no rows"),
        ("1\n2\n", "at least one feature"),
        ("1.5x,5,1\n" + BODY, "line 1, column 1: '1.5x'"),
        ("l.5,5,1\n" + BODY, "line 1, column 1: 'l.5'"),
        ("1.5,5\n" + BODY, "line 1 has 2 cells, but the table has 3"),
        ("a,b\n" + BODY, "line 1 has 2 cells"),
        (BODY + "4,4,4,1\n", "line 4 has 4 cells"),
        ("a,b,y\n" + BODY + "4,,1\n", r"line 5, column 2 \('b'\): the cell is empty"),
        (BODY + "4,nan,1\n", "line 4, column 2: 'nan'"),
        (BODY + "4,-inf,1\n", "line 4, column 2: '-inf'"),
        (BODY + "4,1e999999999,1\n", "line 4, column 2: .* too large"),
        (BODY + "4,1_0,1\n", "line 4, column 2"),
        (BODY + "#N/A,1,1\n", "line 4, column 1"),
        (BODY + "4,1,?\n", "line 4, column 3: '\\?' stands for a missing label"),
        (BODY + "4,1,l\n", "line 4, column 3: 'l' is unlike the other labels"),
        ('"1,234",1\n2.5,0\n', "line 1, column 1: .* thousands or a decimal"),
        ('1,a\n2,"b\n3,a\n', "open quote"),
        ("kind,x\na,1\nb,2\n", "line 2, column 1 .* say --label 1"),
        ("x,y\n1,\n2,\n", r"line 2, column 2 \('y'\): the cell is empty"),
        ("1,2 +\n2,3 -\n", "line 1: '2 \\+' may be two cells"),
        ("a;y\n950;no\n1.200;yes\n", "line 3, column 1 .* thousands or a decimal"),
        ("2019,2020,class\n1,2,yes\n2,3,no\n3,1,yes\n", "line 1.*--header"),
        ("10%,a\n20%,b\n", "line 2 holds .*20%"),
        ("1\0,2\0", "UTF-8"),
    ],
)
def test_bad_tables(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        read(text)


def test_other_encodings_are_named(tmp_path):
    (tmp_path / "data").write_bytes("1,a\n2,\xe9\n".encode("cp1252"))
    with pytest.raises(ValueError, match="line 2 is not UTF-8"):
        read_text(tmp_path / "data")


pieces = st.sampled_from([*'01-+.,;e \t\n\r"#|a', "1,", "2\n", "nan", "1e999", "y\n"])


@settings(max_examples=1000)
@given(st.text() | st.lists(pieces).map("".join), st.sampled_from([None, True, False]))
def test_any_text_gives_data_or_one_clear_line(text, header):
    try:
        X, y = read(text, header)
    except ValueError as error:
        assert type(error) is ValueError and "\n" not in str(error)
        assert any(word in str(error) for word in ("line ", "row", "UTF-8"))
    else:
        assert len(X) == len(y) and len({len(row) for row in X}) == 1
