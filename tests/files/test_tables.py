"""Data files as people save them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaboost_ref.files.datasets import training_data
from adaboost_ref.files.formats import read_table
from adaboost_ref.files.roles import Choices
from adaboost_ref.files.table import Doubt, Expected
from adaboost_ref.files.text import read_text

ROWS, LABELS = [[1.5, 5], [2, -3], [3, 1]], [1, -1, 1]
BODY = "1.5,5,1\n2,-3,-1\n3,1,1\n"


def read(text, header=None, **roles):
    data = training_data(read_table(text, Expected(header)), Choices(**roles))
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
        BODY.replace(",", "\N{FULLWIDTH COMMA}"),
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
        "|a|b|y|  # cm\n|-|-|-|\n| 1.5 | 5 | 1 |\n| 2 | -3 | -1 |\n| 3 | 1 | 1 |\n",
        "a | b | y\n-|-|-\n" + BODY.replace(",", " | "),
        "a    b    y\n---  ---  ---\n" + BODY.replace(",", "  "),
        "+---+\n|a|b|y|\n+===+\n|1.5|5|1|\n|2|-3|-1|\n|3|1|1|\n+---+\n",
        "a,b,y\n" + BODY.replace("-1\n", "-1\n#a note\n# so, on, then\n"),
        "```\n" + BODY + "```\n",
        "15e-1 +5 +1\n2. -3 -1.0\n3 1 1.0\n",
    ],
)
def test_the_same_table_however_it_is_saved(text, tmp_path):
    (tmp_path / "data").write_bytes(text.encode())
    assert read(read_text(tmp_path / "data")) == (ROWS, LABELS)


@pytest.mark.parametrize(
    "text",
    [
        '"a" "b" "y"\n"1" 1.5 5 1\n"2" 2 -3 -1\n"7" 3 1 1\n',
        "a b y\nAnn 1.5 5 1\nBob 2 -3 -1\nCy 3 1 1\n",
        "3\n" + BODY.replace(",", " "),
        "     a  b  y\n0  1.5  5  1\n1  2.0 -3 -1\n2  3.0  1  1\n",
        "     a  b  y\n7  1.5  5  1\n1  2.0 -3 -1\n4  3.0  1  1\n",
        "Exported,today,\nsizes,sizes,target\na,b,y\n" + BODY,
        "a,b,y,\n" + BODY,
        ",,,\n,a,b,y\n,1.5,5,1\n,2,-3,-1\n,3,1,1\n",
        "#cyl,hp,y\n#a note\n" + BODY + "# 9,9,1\n\x1a",
        "1.5\t\t5\t1\n2\t-3\t-1\n3\t1\t1\n",
        "1.5 5\t1\n2 -3\t-1\n3 1\t1\n",
        "1,5 5 1\n2,0 -3 -1\n3,0 1 1\n",
    ],
)
def test_row_names_counts_and_margins_are_no_data(text):
    assert read(text) == (ROWS, LABELS)


@pytest.mark.parametrize(
    "text",
    [
        "a b y\n1 1.5 5 1\n2 2 -3 -1\n3 3 1 1\n",
        "a b y\n1 1.5 5 1\n7 2 -3 -1\n3 3 1 1\n",
        "a,b,y\n1,1.5,5,1\n7,2,-3,-1\n3,3,1,1\n",
    ],
)
def test_a_header_one_cell_short_over_row_numbers_is_queried(text):
    with pytest.raises(ValueError, match=r"line 1, .* column names or a title"):
        read(text)
    assert read(text, header=True) == (ROWS, LABELS)
    assert read(text, header=False)[0][0] == [1, 1.5, 5]


@pytest.mark.parametrize("text", [BODY, "3\n" + BODY, "p,a\nq,b\np,a\nq,b\n"])
def test_the_header_option_never_takes_a_row_of_data(text):
    with pytest.raises(ValueError, match="is a row of data; drop --header"):
        read(text, header=True)


def test_a_header_over_text_is_told_by_words_that_do_not_come_again():
    body = "y,n,a\nn,n,b\ny,y,a\nn,y,b\n"
    assert read(body) == read("first,second,kind\n" + body)
    with pytest.raises(ValueError, match="say --header or --no-header"):
        read("y,z,kind\n" + body)
    assert read("y,z,class\n" + body, header=True) == read(body)


def test_a_title_as_wide_as_a_table_of_text_is_queried():
    with pytest.raises(ValueError, match="lines 1 and 2 both look like column names"):
        read("Tennis days\nsky play\n" + "sun no\nrain yes\n" * 6)


def test_text_labels_with_and_without_a_header():
    body = "1,iris setosa\n2,other\n"
    expected = [[1], [2]], ["iris setosa", "other"]
    assert read(body) == read("length,kind\n" + body) == expected


def test_a_header_may_start_with_a_hash_or_stand_over_a_rule():
    assert read_table("#,x,y\n1,2,3\n").header == ["#", "x", "y"]
    assert read_table("# of rooms,y\n1,2\n").header == ["# of rooms", "y"]
    assert read_table("#cyl,y\n1,2\n").header == ["#cyl", "y"]
    assert read_table("|x|y|\n|---|---|\n|1|2|\n").header == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("x;y\n1,5;yes\n2,5;no\n", ["yes", "no"]),
        ("1,5\tyes\n2,5\tno\n", ["yes", "no"]),
        ("Sizes, in cm\n1,5;yes\n2,5;no\n", ["yes", "no"]),
        ("1.500, 1\n2.500, 0\n", [1, 0]),
        ("1,5;1\n2,5;0\n", [1, 0]),
        ("x\ty\n1.5\t1 star\n2.5\t5 stars\n", ["1 star", "5 stars"]),
        ("x,y\n1.5,1 star\n2.5,5 stars\n", ["1 star", "5 stars"]),
        ("1.5\tclass 1\n2.5\tclass 2\n", ["class 1", "class 2"]),
        ("x, y\n1.5, class 1\n2.5, class 2\n", ["class 1", "class 2"]),
    ],
)
def test_one_feature_is_enough_to_find_the_separator(text, labels):
    assert read(text) == ([[1.5], [2.5]], labels)


def test_a_number_among_the_words_of_a_cell_does_not_make_spaces_the_separator():
    assert read("Area 51\tno\nArea 52\tyes\n" * 2, keep="1")[0][0] == ["Area 51"]


def test_a_small_table_may_start_with_a_class_of_one_row():
    assert read("0 a\n1 b\n2 b\n3 c\n4 c\n")[1] == list("abbcc")


def test_the_label_and_weight_by_name_or_number():
    table = read_table("Kind,w,x\na,2,5\nb,1,6\n")
    for roles in ("kind", "W"), ("1", "2"):
        data = training_data(table, Choices(*roles))
        assert (list(data.X), data.y) == ([(5,), (6,)], ["a", "b"])
        assert data.sample_weight == [2, 1]


def test_a_header_of_numbers_is_queried_and_can_be_declared():
    text = "0,1,2\n" + BODY + BODY
    with pytest.raises(ValueError, match=r"line 1.*--header"):
        read(text)
    assert read(text, header=True) == (ROWS * 2, LABELS * 2)
    assert len(read(text, header=False, label="3")[1]) == 7


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no rows"),
        ("a,b,y\n", "no rows"),
        ("1\n2\n", "at least one feature"),
        ("1.5x,5,1\n" + BODY, "line 1, .*'1.5x'.* --header or --no-header"),
        ("l.5,5,1\n" + BODY, "line 1, .*'l.5'"),
        ("1.5,5\n" + BODY, "line 1 has 2 cells, but the table has 3"),
        ("a,b\n" + BODY, "line 1 has 2 cells"),
        (BODY + "4,4,4,1\n", "line 4 has 4 cells"),
        (BODY + "4,-inf,1\n", "line 4, column 2: '-inf'"),
        (BODY + "4,1e999999999,1\n", "line 4, column 2: .* too large"),
        (BODY + "4,1_0,1\n", "line 4, column 2"),
        (BODY + "#DIV/0!,1,1\n", "line 4, column 1"),
        (BODY + "4,1,?\n", "line 4, column 3: '\\?' stands for a missing label"),
        (BODY + "4,1,l\n", "line 4, column 3: 'l' is unlike the other labels"),
        ('"1,234",1\n2.5,0\n', "line 1, column 1: .* thousands or a decimal"),
        ('1,a\n2,"b\n3,a\n', "line 2: a quote is left open"),
        ('1,"p,a\n2,"q,b\n3,r,a\n', "line 1: a quote is left open"),
        ('1 "a\n2 "b"\n3 "a"\n', "line 1: a quote is left open"),
        ("1,5,a,,\n2,6,6,b,,\n3,7,a,,\n", "line 2 has 4 cells, but the table has 3"),
        ("kind,x\na,1\nb,2\n", "no feature is left: column 1 .* --keep"),
        ("x,y\n1,\n2,\n", r"line 2, column 2 \('y'\): the cell is empty"),
        ("1,2 +\n2,3 -\n", "may part cells or be decimal"),
        ("a;y\n950;no\n1.200;yes\n", "line 3, column 1 .* thousands or a decimal"),
        ("2019,2020,class\n1,2,yes\n2,3,no\n3,1,yes\n", "line 1.*--header"),
        ("land,code,2019,2020\nPeru,P,1,2\nMali,M,3,4\n", "line 1.*--header"),
        ("10%,a\n20%,b\n", "line 1, column 1: '10%'"),
        ("c,y\np,a\n# q,b\np,b\n", "line 3: the # may start a comment"),
        ("x,y\n1,cat\n2,cat # a stray\n3,dog\n", "line 3, .* more than a label"),
        ("x;z;y\n1,5;1;a\n2;2.5;b\n", "line 3, .* does not fit the decimal mark"),
        ("P1 = (2, 7, +1)\nP2 = (3, 1, +1)\nP3 = (6, 4, -1)\n", "a number inside"),
        ("x,y\n1,+1)\n2,-1)\n", "line 2, .* more than a label"),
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


@settings(max_examples=300)
@given(st.text() | st.lists(pieces).map("".join), st.sampled_from([None, True, False]))
def test_any_text_gives_data_or_one_clear_line(text, header):
    try:
        X, y = read(text, header)
    except ValueError as error:
        assert type(error) in (ValueError, Doubt) and "\n" not in str(error)
        assert any(word in str(error) for word in ("line ", "row", "column", "UTF-8"))
    else:
        assert len(X) == len(y) and len({len(row) for row in X}) == 1


def test_aligned_names_may_hold_a_space():
    table = read_table("Leg length  Wing span  Kind\n" + BODY.replace(",", "    "))
    assert table.header == ["Leg length", "Wing span", "Kind"]


@pytest.mark.parametrize("rows", ["sun,no\nrain,yes\n", "1,no\n2,yes\n"])
def test_the_header_of_a_second_file_is_no_row(rows):
    with pytest.raises(ValueError, match="line 10 repeats the names in line 1"):
        read(("sky,play\n" + rows * 4) * 2)


def test_names_that_are_also_values_are_queried():
    text = "sky,windy,play\n" + "sun,windy,play\nrain,calm,stay\n" * 2
    with pytest.raises(ValueError, match="say --header or --no-header"):
        read(text)
    assert read(text, header=True)[1] == ["play", "stay"] * 2


@pytest.mark.parametrize("separator", ",;\t| ")
def test_a_row_of_dashes_is_a_row(separator):
    rows = ["++,+,+", "--,+,+", "+,--,-", "-,-,-", "+,+,+", "--,--,-", "-,++,+"]
    text = "\n".join(["price,taste,buy", *rows]).replace(",", separator)
    X, y = read(text, header=True)
    assert [",".join([*x, label]) for x, label in zip(X, y, strict=True)] == rows


def test_a_first_line_that_counts_the_rows_is_a_title_unless_it_may_be_a_header():
    table = read_table("2,4,no,yes\n1,2,3,4,0\n4,5,6,7,1\n")
    assert (table.header, table.skipped, table.columns[0].lines) == (None, [1], [2, 3])
    with pytest.raises(ValueError, match="say --header or --no-header"):
        read("2,3,no,yes\n1,2,3,0\n4,5,6,1\n")


@pytest.mark.parametrize(
    "top", ["a,b,y\nc,c,d\n,,class\n", "a,b,y\n,,class\n", "a,b,y\ncm,cm,\n"]
)
def test_more_lines_of_names_below_a_header_are_no_rows(top):
    with pytest.raises(ValueError, match="both look like column names"):
        read(top + "1,5,p\n2,6,q\n3,5,r\n" * 4)


def test_a_padded_title_above_a_column_of_words_is_no_row():
    with pytest.raises(ValueError, match=r"line 1, .* say --header or --no-header"):
        read("My data,,\n" + "sun,5,p\nrain,6,q\n" * 3)


def test_a_hashed_header_may_follow_a_title():
    assert read_table("Survey\n# a,b,y\n" + BODY).header == ["# a", "b", "y"]


def test_the_header_of_a_second_file_is_found_among_few_rows_too():
    with pytest.raises(ValueError, match="line 4 repeats the names in line 1"):
        read("a,b,y\n1,2,0\n3,4,1\n" * 2)


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        (
            "city      temp  go\nNew York  3     no\nRome  9  yes\nOslo  1  no\n",
            "a space",
        ),
        ("city,temp,go\nRome,9,yes\nParis, Texas,3,no\nOslo,1,no\n", "','"),
    ],
)
def test_a_cell_that_holds_the_separator_is_told_to_take_quotes(text, mark):
    with pytest.raises(ValueError, match=f"4 cells.* holds {mark} in double quotes"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "x 0 1 2 3 4 5 6 7 8 9\ny 1 1 1 -1 -1 -1 1 1 1 -1\n",
        "hours,2,7,3,9\npassed,0,1,0,1\n",
        "a 1 5 2 7 3\nb 4 4 1 0 2\ny + - + - -\n",
    ],
)
def test_a_table_on_its_side_is_not_learned(text):
    with pytest.raises(ValueError, match="on its side"):
        read(text)


def test_a_few_long_named_rows_that_end_in_a_word_are_upright():
    assert read("Ann,2,7,3,9,no\nBob,0,1,0,1,yes\n")[1] == ["no", "yes"]


def test_a_few_long_rows_are_read_once_their_label_is_named():
    assert read("p,2,7,3,9\nq,0,1,0,1\n", label="1")[1] == ["p", "q"]
