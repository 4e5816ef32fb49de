"""Test accuracy on a seeded, stratified 80/20 split."""

import random
from collections.abc import Sequence

from adaboost_ref.engine.bagging import Bagging
from adaboost_ref.examples import ExampleData
from adaboost_ref.inputs.labels import Label
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.variants.discrete import AdaBoost


def stratified_split(y: Sequence[Label], seed: int) -> tuple[list[int], list[int]]:
    """The training rows and the test rows, which are a fifth of each class."""
    draw = random.Random(seed)
    test: set[int] = set()
    for label in dict.fromkeys(y):
        members = [i for i, other in enumerate(y) if other == label]
        test.update(draw.sample(members, round(len(members) / 5)))
    return [i for i in range(len(y)) if i not in test], sorted(test)


def compare_methods(data: ExampleData, n_rounds: int, seed: int) -> dict[str, float]:
    rows = list(data.X)
    train, test = (
        ([rows[i] for i in part], [data.y[i] for i in part])
        for part in stratified_split(data.y, seed)
    )
    models: dict[str, AdaBoost | Bagging] = {
        "one stump": AdaBoost(1),
        "bagging": Bagging(n_rounds, seed),
        "AdaBoost, random feature": AdaBoost(n_rounds, learner=RandomFeature(seed)),
        "AdaBoost, least error": AdaBoost(n_rounds),
    }
    return {name: model.fit(*train).score(*test) for name, model in models.items()}
