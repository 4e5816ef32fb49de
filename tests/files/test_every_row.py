"""No row is dropped or added, and no row is read by the company that it keeps."""

import csv
import io
import random

import pytest

from adaboost_ref import AdaBoost
from adaboost_ref.files.datasets import training_data
from adaboost_ref.files.formats import read_table
from adaboost_ref.files.new_rows import Trained
from adaboost_ref.files.roles import Choices
from adaboost_ref.files.table import Expected

TABLES = 200
KINDS_OF_COLUMN = [
    ["+", "++", "-", "--"],
    ["---", "===", "-", ":-:", "```"],
    ["#", "#1", "# 2", "a # b", "%"],
    ["New York", "San Jose", "York", "Area 51"],
    ["a,b", "c;d", "e|f", 'say "g"', "h\ti", "j\nk"],
    ["sun", "rain", "?", "", "NA"],
    ["c0", "c1", "kind", "Total"],
    ["0", "1", "2", "-1"],
    ["950", "1.200", "2.500", "0.5", ""],
    ["950", "1,200", "2,500", "0,5", "?"],
]


def written(rows, separator):
    file = io.StringIO()
    quoting = csv.QUOTE_ALL if separator == " " else csv.QUOTE_MINIMAL
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    return file.getvalue()


def random_table(draw):
    kinds = draw.choices(KINDS_OF_COLUMN, k=draw.randint(1, 3))
    labels = draw.choice([["a", "b"], ["+", "-"], ["0", "1"], ["--", "=="]])
    cells = [draw.sample(kind, draw.randint(2, len(kind))) for kind in kinds]
    rows = [[*map(draw.choice, [*cells, labels])] for _ in range(draw.randint(6, 14))]
    return [*(f"c{j}" for j in range(len(kinds))), "kind"], rows


def trained(text, has_header, width, decimal=None):
    choices = Choices(keep=[str(j + 1) for j in range(width)], decimal=decimal)
    return training_data(read_table(text, Expected(has_header)), choices)


@pytest.mark.parametrize("separator", ",;\t| ")
def test_training_takes_every_row_or_refuses(separator):
    draw, read = random.Random(separator), 0
    for _ in range(TABLES):
        names, rows = random_table(draw)
        has_header = draw.random() < 0.5
        text = written([names, *rows] if has_header else rows, separator)
        try:
            data = trained(text, draw.choice([None, has_header]), len(names))
        except ValueError:
            continue
        read += 1
        assert list(map(data.layout.spelled, data.y)) == [r[-1] for r in rows], text
    assert read > TABLES / 2


@pytest.mark.parametrize("separator", ",;\t| ")
def test_some_rows_are_read_as_among_all_the_rows_or_refused(separator):
    draw, read = random.Random(separator), 0
    for _ in range(TABLES // 4):
        names, rows = random_table(draw)
        has_names, decimal = draw.random() < 0.5, draw.choice([None, None, ".", ","])
        text = written([names, *rows] if has_names else rows, separator)
        try:
            data = trained(text, has_names, len(names), decimal)
            model = AdaBoost(1).fit(data.X, data.y)
        except ValueError:
            continue
        reader = Trained(model.coding_.of_file(data.layout), model.classes_)
        for n in 1, 1, 2, 3:
            chosen, end = draw.sample(range(len(rows)), n), draw.choice([None, -1])
            if not all(any(rows[i][:end]) for i in chosen):
                continue  # an empty line is blank
            top = [names[:end]] * (has_names and draw.random() < 0.5)
            new = written(top + [rows[i][:end] for i in chosen], separator)
            try:
                X = reader.new_rows(read_table(new, reader.expected(None))).X
            except ValueError:
                continue
            read += 1
            whole, part = map(model.coding_.encode, (data.X, X))
            assert [whole[i] for i in chosen] == list(part), (text, new)
    assert read > TABLES / 4
