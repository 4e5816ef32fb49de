"""ARFF and LIBSVM, and tables of awkward text in every layout."""

import csv
import io

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from adaboost_ref.files.datasets import training_data
from adaboost_ref.files.formats import read_table
from adaboost_ref.inputs.coding import Categories
from adaboost_ref.inputs.problem import checked_problem

ARFF = """% Weather, with a comment that isn't closed
@RELATION 'the weather'
@attribute 'sky colour' {'pale, blue', grey, "it\\'s 100%"}
@ATTRIBUTE\twind\tREAL  % in knots
@attribute grade{1,2}
@attribute play {no,yes}

@Data
"""


def read(text):
    data = training_data(read_table(text))
    return [list(row) for row in data.X], data.y


def test_arff():
    rows = "'pale, blue', 1.5, 1, yes\n% a gap\ngrey ? 2 no\n{1 4, 3 yes}\n"
    X, y = read(ARFF + rows + "'it\\'s 100%',2,?,no % late\n")
    assert X == [
        ["pale, blue", 1.5, "1"],
        ["grey", None, "2"],
        ["pale, blue", 4, "1"],
        ["it's 100%", 2, None],
    ]
    assert y == ["yes", "no", "yes", "no"]


def test_arff_parts_values_by_commas_and_spaces_alike():
    assert read(ARFF + "grey 1,2 no\ngrey,,3\t1,yes,\n")[0] == [
        ["grey", 1, "2"],
        ["grey", 3, "1"],
    ]


@pytest.mark.parametrize(
    "classes",
    [
        ["Na", "K"],
        ["a", "A"],
        ["1", "1.0"],
        [f"{i}.5" for i in range(12)],
        ["'?'", "x"],
    ],
)
def test_what_arff_declares_is_never_overruled(classes):
    cells = ["EU", "NA", "'?'", "?"] * 6
    X, y = read(
        f"@attribute place {{EU,NA,'?'}}\n"
        f"@attribute class {{{','.join(classes)}}}\n@data\n"
        + "".join(f"{c},{classes[i % len(classes)]}\n" for i, c in enumerate(cells))
    )
    assert X[:4] == [["EU"], ["NA"], ["?"], [None]]
    problem = checked_problem(X, y)
    assert problem.coding.columns == [Categories(["?", "EU", "NA"], has_holes=True)]
    assert set(problem.classes) == {label.strip("'") for label in classes}


def test_libsvm():
    table = read_table("# two rows\n+1 qid:4 1:0.5 3:-2 # a remark\n-1\n")
    data = training_data(table)
    assert (list(data.X), data.y) == ([(0.5, 0, -2), (0, 0, 0)], [1, -1])
    assert data.X.columns == ["x1", "x2", "x3"]
    assert read_table("1 0:1\n0 1:1\n").header == ["x0", "x1", "label"]


def test_times_of_day_are_not_libsvm():
    text = "when,y\n2020-01-01 10:30,1\n2020-01-01 11:30,0\n"
    assert read_table(text).header == ["when", "y"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (ARFF, "no rows"),
        (ARFF + "grey,1,1\n", "line 9: there are 3 values for 4 attributes"),
        (ARFF + "gray,1,1,no\n", "line 9: 'gray' is not a value of 'sky colour'"),
        (ARFF + "grey,calm,1,no\ngrey,1,1,yes\n" * 2, "line 9, column 2 .* 'calm'"),
        (ARFF + "grey,1,1,no,{5}\n", "line 9: a weight in braces"),
        (ARFF + "{4 1}\n", "line 9: each value needs an index"),
        ("@attribute bag relational\n", "line 1: an attribute .* 'relational'"),
        ("@attribute a {p,q} {0.5}\n", "line 1: a weight in braces"),
        (ARFF + "grey,1 2,1,no\n", "line 9: there are 5 values"),
        ("@attribute s string\n@data\n{}\n", "line 3: .* give the text of 's'"),
        ("1,2 1:1\n3 1:2\n", "line 1 starts with '1,2'"),
        ("1:1 2:1\n1:2 2:3\n", "line 1 starts with '1:1'"),
        ("1:0.5 1:1\n0:2 1:2\n", "line 1 starts with '1:0.5'"),
        ("1 1:1\n0 3000000:1\n", "100,000 columns"),
        ("@attribute a real\n1\n", "line 2: only declarations"),
        ("1 1:1\n0 1:1 1:2\n", "line 2: '1:2' repeats an index"),
        ("1 1:1\n0 1:1 2:1 3\n", "line 2: '3' is not of the form"),
        ("1 1:1\n0 1:x\n", "line 2, column 1 .* 'x'"),
        ("1 1:1\n0 999999999:1\n", "20,000,000 cells"),
    ],
)
def test_bad_files(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        read(text)


def delimited(separator, quoting=csv.QUOTE_MINIMAL, end="\n"):
    def write(rows):
        file = io.StringIO()
        style = {"delimiter": separator, "quoting": quoting, "lineterminator": end}
        csv.writer(file, **style).writerows(rows)
        return file.getvalue()

    return write


def as_pandas(rows):
    return delimited(",")([[i - 1 if i else "", *row] for i, row in enumerate(rows)])


def as_r(rows):
    named = [rows[0], *([i, *row] for i, row in enumerate(rows[1:], start=1))]
    return delimited(" ", csv.QUOTE_ALL)(named)


def as_arff(rows):
    def quoted(cell):
        escaped = cell.replace("'", "\\'").replace("\n", "\\n")
        return f"'{escaped}'" if cell else "?"

    lines = [f"@attribute {quoted(name)} string" for name in rows[0]]
    return "\n".join([*lines, "@data", *(",".join(map(quoted, r)) for r in rows[1:])])


LAYOUTS = [
    *map(delimited, ",;\t|"),
    delimited(",", csv.QUOTE_ALL, "\r\n"),
    delimited(" ", csv.QUOTE_ALL),
    as_pandas,
    as_r,
    as_arff,
]
pieces = st.sampled_from([*"ab#\"',;|% \t\né", " # ", "# ", "--", "a7"])
awkward = st.lists(pieces, max_size=4).map("".join).map(str.strip)
awkward = awkward.filter(
    lambda text: "  #" not in text and "\t#" not in text
)  # a remark


@st.composite
def tables(draw):
    """A column of numbers, among columns of any text."""
    width = draw(st.integers(1, 3))
    cells = st.lists(awkward, min_size=width, max_size=width)
    names = [f"{name}n{j}" for j, name in enumerate(draw(cells))]
    rows = [names, *draw(st.lists(cells, min_size=2, max_size=6))]
    place = draw(st.integers(0, width))
    for i, row in enumerate(rows):
        row.insert(place, f"{i}.5" if i else "size")
    return rows


@settings(max_examples=250)
@given(tables(), st.sampled_from(LAYOUTS))
def test_a_table_comes_back_cell_for_cell_or_is_refused(rows, write):
    try:
        table = read_table(write(rows))
    except ValueError as error:
        event("refused")
        assert "line " in str(error) or "no rows" in str(error)
    else:
        columns = [(column.name, *column.cells) for column in table.columns]
        assert list(map(list, zip(*columns, strict=True))) == rows
