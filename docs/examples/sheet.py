"""Prints a small exercise for one student, or its model answer, as Markdown.

    python sheet.py alice > question.md
    python sheet.py alice --answer > answer.md

The seed is any text, and always gives the same sheet. In each round one stump is
better than all the others, so the exercise has just one right answer.
"""

from argparse import ArgumentParser
from random import Random

from adaboost_ref import AdaBoost
from adaboost_ref.explain import explain
from adaboost_ref.formulas import weighted_error
from adaboost_ref.stumps import every_stump

ROWS, ROUNDS, SIDE = "ABCDEFGH", 3, 6  # the points lie on a grid of SIDE x SIDE


def has_one_answer(X: list[tuple[int, int]], y: list[int]) -> bool:
    """Every round has a line to find, no two stumps tie, and no vote is zero."""
    model = AdaBoost(ROUNDS, arithmetic="exact")
    try:
        steps = list(model.fit_steps(X, y))
    except ValueError:  # no stump beats chance
        return False
    if len(steps) < ROUNDS or any(len(set(step.votes)) == 1 for step in steps):
        return False
    votes = [[h(x) for x in X] for h in every_stump(X)]
    for step in steps:
        errors = [weighted_error(step.weights, y, each) for each in votes]
        if errors.count(step.error) > 1:
            return False
    return 0 not in model.decision_function(X)


def exercise(seed: str) -> tuple[list[tuple[int, int]], list[int]]:
    draw = Random(seed)
    grid = [(a + 1, b + 1) for a in range(SIDE) for b in range(SIDE)]
    while True:
        X = sorted(draw.sample(grid, len(ROWS)))
        y = [-1, +1, *draw.choices([-1, +1], k=len(ROWS) - 2)]
        draw.shuffle(y)
        if has_one_answer(X, y):
            return X, y


def question(X: list[tuple[int, int]], y: list[int]) -> str:
    lines = [
        f"# Run {ROUNDS} rounds of AdaBoost",
        "",
        "Start from equal weights. Use stumps that cut midway between two values.",
        "For each round give the classifier and its error and alpha.",
        "",
        "| id | X | Y | label |",
        "|---|--:|--:|--:|",
    ]
    for name, (a, b), label in zip(ROWS, X, y, strict=True):
        lines.append(f"| {name} | {a} | {b} | {label:+d} |")
    return "\n".join(lines)


if __name__ == "__main__":
    parser = ArgumentParser(description="an AdaBoost exercise with no ties")
    parser.add_argument("seed", help="any text, such as the student's name")
    parser.add_argument("--answer", action="store_true", help="print the model answer")
    options = parser.parse_args()
    X, y = exercise(options.seed)
    answer = explain(X, y, model=AdaBoost(ROUNDS), row_names=list(ROWS))
    print(answer.markdown() if options.answer else question(X, y))
