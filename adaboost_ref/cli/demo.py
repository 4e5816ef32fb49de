"""The demo command. Its small examples run through the plain algorithm."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from adaboost_ref.arithmetic.exact import Exact
from adaboost_ref.boosting import Step, adaboost, classify
from adaboost_ref.engine.loop import Round
from adaboost_ref.examples import EXAMPLES, load_example
from adaboost_ref.formulas import combined_vote
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.reports.round_table import round_rows, stopped
from adaboost_ref.reports.wording import Names, table
from adaboost_ref.stumps import Row, best_stump, every_stump
from adaboost_ref.ten_points import LABELS, LINES, POINTS


def _demo_options(demo: ArgumentParser) -> None:
    demo.add_argument("name", nargs="?", default="ten-points", choices=EXAMPLES)
    demo.add_argument("--seed", type=int, default=0, help="of the breast cancer split")


def demo(options: Namespace) -> int:
    name, example = options.name, EXAMPLES[options.name]
    if name == "breast-cancer":
        lines = _compared(name, example.n_rounds, options.seed)
    else:
        lines = _worked(name, example.n_rounds)
    print(example.title, "", *lines, sep="\n")
    return 0


COMMANDS = {"demo": (_demo_options, demo)}


def _worked(name: str, n_rounds: int) -> Iterator[str]:
    X: Sequence[Row] = POINTS
    y: Sequence[int] = LABELS
    stumps, names = list(LINES), Names.of(TrainingSet(X, y))
    if name != "ten-points":
        frame, labels = load_example(name)
        X, y = frame.rows, [1 if label == 1 else -1 for label in labels]
        names = Names.of(TrainingSet(X, y, names=frame.columns))
        stumps = list(every_stump(X))
    steps = list(adaboost(X, y, lambda w: best_stump(stumps, X, y, w), n_rounds, Exact))

    rounded = [
        Round(s.classifier, float(s.error), float(s.alpha), float(s.normalizer))
        for s in steps
    ]
    yield from [*table(round_rows(rounded, names, places=3)), ""]
    yield stopped(len(steps), Stop.ROUNDS)
    yield from ["", *_votes_table(steps, X, y, names), ""]
    right = sum(classify(steps, x) == label for x, label in zip(X, y, strict=True))
    yield f"{right} of the {len(y)} rows come out right."


def _votes_table(
    steps: Sequence[Step[Exact]], X: Sequence[Row], y: Sequence[int], names: Names
) -> list[str]:
    rows = [["row", *names.columns, "vote", "combined", "true"]]
    for i, (x, label) in enumerate(zip(X, y, strict=True)):
        f = combined_vote([s.alpha for s in steps], [s.votes[i] for s in steps])
        labels = f"{classify(steps, x):+d}", f"{label:+d}"
        rows.append([str(i + 1), *(f"{each:g}" for each in x), f"{f:+z.3f}", *labels])
    return table([*row, ""] for row in rows)


def _compared(name: str, n_rounds: int, seed: int) -> Iterator[str]:
    # Imported on demand, so that the small examples do not wait for the engine.
    from adaboost_ref.examples.experiment import compare_methods, stratified_split

    data = load_example(name)
    train, test = map(len, stratified_split(data.y, seed))
    yield f"{train} rows to train on and {test} to test on (seed {seed});"
    yield f"{n_rounds} rounds for each ensemble.\n"
    scores = compare_methods(data, n_rounds, seed)
    rows = [[f"{score:.4f}", method] for method, score in scores.items()]
    yield from table([["test accuracy", "method"], *rows])
