"""The picture of the combined classifier's regions."""

import math
import re
from random import Random

import pytest

from adaboost_ref import AdaBoost, AdaBoostR2, RealAdaBoost, Tree
from adaboost_ref.explain import Mistakes, explain
from tests.support import random_data


class Slants:
    """A learner of the user's own, whose classifiers are neither stumps nor trees."""

    def start(self, data):
        draw = Random(0)

        def choose(weights):
            a, b, c = (draw.uniform(-1, 1) for _ in range(3))
            return lambda x: 1 if a * x[0] + b * x[1] > c else -1

        return choose


def noisy(n, classes=2):
    draw = Random(n)
    X = [[draw.gauss(0, 1), draw.gauss(0, 1)] for _ in range(n)]
    turns = [math.atan2(*x) / math.tau + draw.gauss(0, 0.1) for x in X]
    return X, [math.floor(turn * classes) % classes for turn in turns]


def within(low, position, high):
    return low - 0.1 <= position <= high + 0.1  # as positions are written to 0.1


def snapshots(page):
    """After each round drawn, the class of the region under each row's point."""
    for m, svg in re.findall(r'aria-label="After round (\d+)">(.*?)</svg>', page):
        boxes = [
            (style, *map(float, box))
            for track, style in re.findall(r'd="([^"]*)" class="tint (.*?)"', svg)
            for box in re.findall(r"M(\S+) (\S+?)H(\S+?)V(\S+?)H", track)
        ]
        points = []
        for circle, corners in re.findall(r'<circle (.*?) r=|points="(.*?)"', svg):
            numbers = list(map(float, re.findall(r"[\d.]+", circle or corners)))
            points.append([2 * sum(numbers[j::2]) / len(numbers) for j in (0, 1)])
        under = [
            {
                s
                for s, x1, y1, x2, y2 in boxes
                if within(x1, x, x2) and within(y1, y, y2)
            }
            for x, y in points
        ]
        yield int(m), under


@pytest.mark.parametrize(
    ("model", "classes", "least_share"),
    [
        (AdaBoost(20), 2, 1),
        (RealAdaBoost(5, learner=Tree(2)), 3, 1),
        # These are drawn in cells of a few pixels, which a point may straddle.
        (AdaBoost(40, learner=Tree(4)), 2, 0.95),
        (AdaBoost(12, learner=Slants()), 2, 0.95),
    ],
)
def test_each_point_lies_in_the_region_of_its_prediction(model, classes, least_share):
    X, y = noisy(200, classes)
    styles = ["minus", "plus"] if classes == 2 else [f"class-{k}" for k in range(3)]
    drawn = dict(snapshots(explain(X, y, model=model).html()))
    stages = list(model.fit(X, y).staged_predict(X))
    assert min(drawn) == 1 and max(drawn) == len(stages) and len(drawn) >= 5
    for m, regions in drawn.items():
        pairs = zip(stages[m - 1], regions, strict=True)
        assert sum(styles[g] in under for g, under in pairs) >= least_share * len(X)


def test_two_thousand_rows_are_drawn():
    page = explain(*noisy(2000), model=AdaBoost(10)).html()
    assert page.count("After round 10") == 2 and len(page) < 1_500_000


class Memorizer:
    def start(self, data):
        known = dict(zip(map(tuple, data.rows), data.labels, strict=True))
        return lambda weights: lambda x: known[tuple(x)]


@pytest.mark.parametrize(
    ("arguments", "model", "reason"),
    [
        (random_data(0, 9, 3, 9), None, "more than two features"),
        (([["a"], ["b"]], [0, 1]), None, "categories or missing values"),
        (noisy(2501), AdaBoost(1), "more than 2,500 rows"),
        (noisy(90, 9), None, "more than 8 classes"),
        (noisy(20, 9), AdaBoostR2(1), "a regression"),
        ([Mistakes({"h": [1]}, rows=3)], None, "has no features"),
        (noisy(9), AdaBoost(1, learner=Memorizer()), "between the rows: KeyError"),
    ],
)
def test_with_no_pictures_the_true_reason_is_given(arguments, model, reason):
    explanation = explain(*arguments, model=model)
    assert reason in explanation.html()
    with pytest.raises(ValueError, match=reason):
        explanation.svg()


@pytest.mark.parametrize("values", [[-1e308, 0, 1e308], [0, 5e-324, 1e-323], [7] * 3])
@pytest.mark.parametrize("learner", [None, Slants()])
def test_extreme_and_equal_values_are_drawn(values, learner):
    X = [[x, j] for j, x in enumerate(values)]
    svg = explain(X, [1, -1, 1], model=AdaBoost(3, learner=learner)).svg()
    assert "tint" in svg and not re.search(r'="[^"]*(nan|inf)', svg)


def test_a_small_point_has_no_sign_that_would_make_it_look_hollow():
    assert 'class="plus-mark"' in explain().svg()
    assert 'class="plus-mark"' not in explain(*noisy(50), model=AdaBoost(1)).svg()
