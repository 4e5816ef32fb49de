"""Times the package beside scikit-learn and OpenCV. It needs the peers extra.

    python -m tests.benchmark [fits] [more_fits] [other] [scale] [grading]

Each figure is the least of several runs, which take turns so that a busy moment
falls on all alike. Everything runs on one thread and gets its native input.
"""

import runpy
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from sklearn.datasets import load_diabetes, load_digits, make_friedman1
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from adaboost_ref import (
    AdaBoost,
    AdaBoostR2,
    GentleAdaBoost,
    Tree,
    load_example,
    load_model,
    save_model,
)
from adaboost_ref.explain import explain
from adaboost_ref.oracle import assert_conforms, check, to_record
from tests.grading.submissions import ADAPTER, CLASS
from tests.oracle.subjects import Plain

ROOT = Path(__file__).parent.parent
opencv_train = runpy.run_path(str(ROOT / "docs/examples/opencv_subject.py"))["train"]


def least_times(*jobs, seconds=4):
    times, start = [[] for _ in jobs], time.perf_counter()
    while len(times[0]) < 3 or time.perf_counter() < start + seconds:
        for job, taken in zip(jobs, times, strict=True):
            job_start = time.perf_counter()
            while True:  # short jobs repeat, so that none is timed on a cold cache
                before = time.perf_counter()
                job()
                taken.append(time.perf_counter() - before)
                if time.perf_counter() > job_start + 0.05:
                    break
    return [min(taken) for taken in times]


def row(work, *jobs):
    """The jobs are ours, then scikit-learn's and OpenCV's, if they do this work."""
    ours, *peers = least_times(*jobs)
    ratios = [theirs / ours for theirs in peers]
    cells = [f"{ms(ours)} ms", *(f"{ratio:.2f}" for ratio in ratios), "", ""]
    print(f"| {work} | {' | '.join(cells[:3])} |", flush=True)
    return ratios


def ms(seconds):
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def example(name):
    data = load_example(name)
    return np.array(list(data.X)), np.where(np.array(data.y) == data.y[0], 1, -1)


def spheres(n, width, seed=0):
    X = np.random.default_rng(seed).normal(size=(n, width))
    return X, np.where((X**2).sum(axis=1) > width - 2 / 3, 1, -1)


def slope(n, width, above=0):
    draw = np.random.default_rng(1)
    X = draw.normal(size=(n, width))
    score = X @ draw.normal(size=width) / width**0.5 + draw.normal(size=n) / 2
    return X, np.where(score > above, 1, -1)


def bands(n, width, k):
    X, _ = slope(n, width)
    score = X[:, :4].sum(axis=1) + np.random.default_rng(2).normal(size=n)
    return X, np.digitize(score, np.quantile(score, np.arange(1, k) / k))


def fitting(X, y, ours, theirs):
    jobs = partial(ours.fit, X.tolist(), y.tolist()), partial(theirs.fit, X, y)
    assert len(jobs[0]().rounds_) == len(jobs[1]().estimators_) == ours.n_estimators
    return jobs


def stumps(X, y, n_rounds):
    theirs = AdaBoostClassifier(n_estimators=n_rounds, random_state=0)
    jobs = fitting(X, y, AdaBoost(n_rounds), theirs)
    opencv = partial(opencv_train, np.float32(X), y, n_rounds)
    return (*jobs, opencv) if len(set(y)) == 2 else jobs


def trees(X, y, n_rounds, depth, criterion="gini", kind=AdaBoost):
    tree = DecisionTreeClassifier(max_depth=depth, criterion=criterion)
    theirs = AdaBoostClassifier(tree, n_estimators=n_rounds, random_state=0)
    return fitting(X, y, kind(n_rounds, learner=Tree(depth, criterion)), theirs)


def regression(X, y, n_rounds):
    theirs = AdaBoostRegressor(n_estimators=n_rounds, random_state=0)
    return fitting(X, y, AdaBoostR2(n_rounds), theirs)


def python(*words):
    command = [sys.executable, *words]
    return partial(subprocess.run, command, cwd=ROOT, check=True, capture_output=True)


def fits():
    (X, y), digits = slope(15_000, 16), load_digits(return_X_y=True)
    friedman = make_friedman1(2000, noise=1, random_state=0)
    ratios = [
        row(
            "Breast cancer, 569 x 30, 100 rounds",
            *stumps(*example("breast-cancer"), 100),
        ),
        row("2,500 x 10, 100 rounds", *stumps(*spheres(2500, 10), 100)),
        row("15,000 x 16, 50 rounds", *stumps(X, y, 50)),
        row("The same as whole numbers", *stumps(X.round(), y, 50)),
        row("35,000 x 2, 50 rounds", *stumps(*slope(35_000, 2), 50)),
        row("160 x 1,400, 50 rounds", *stumps(*slope(160, 1400), 50)),
        row("Digits, 10 classes, 50 rounds", *stumps(*digits, 50)),
        row("Digits, depth 3, 20 rounds", *trees(*digits, 20, depth=3)),
        row("5,000 x 16, depth 3, 20 rounds", *trees(*slope(5000, 16), 20, depth=3)),
        row(
            "Gentle, 5,000 x 16, 50 rounds",
            *trees(*slope(5000, 16), 50, 1, kind=GentleAdaBoost),
        ),
        row("R2, 2,000 x 10, 30 rounds", *regression(*friedman, 30)),
    ]
    scikit_learn = geometric_mean(each[0] for each in ratios)
    opencv = geometric_mean(each[1] for each in ratios if len(each) > 1)
    print(f"| Geometric mean | | {scikit_learn:.2f} | {opencv:.2f} |")


def more_fits():
    (X, y), cancer = slope(5000, 30), example("breast-cancer")
    row("The ten points, 3 rounds", *stumps(*example("ten-points"), 3))
    row("5,000 x 30 binary", *stumps(np.float64(X > 0), y, 50))
    row("5,000 x 30 sparse", *stumps(np.where(X > 1.3, X, 0), y, 50))
    row("5,000 x 30 with 1% positive", *stumps(*slope(5000, 30, above=2.4), 50))
    row("5,000 x 30 with 5 classes", *stumps(*bands(5000, 30, 5), 50))
    row("1,200 x 12 with 40 classes", *stumps(*bands(1200, 12, 40), 20))
    row("Breast cancer, by entropy", *trees(*cancer, 50, 1, "entropy"))
    row("3,000 x 20 with 5 classes, depth 3", *trees(*bands(3000, 20, 5), 20, depth=3))
    row("2,000 x 10, depth 8", *trees(*slope(2000, 10), 10, depth=8))
    row("R2, diabetes", *regression(*load_diabetes(return_X_y=True), 15))
    row("R2, 20,000 x 10", *regression(*make_friedman1(20_000, random_state=0), 10))


def other():
    ours, theirs, opencv = (fit() for fit in stumps(*spheres(2000, 10), 400))
    for work, n in ("10,000 rows", 10_000), ("one row", 1):
        X, _ = spheres(n, 10, seed=1)
        row(
            f"Predict {work}, 400 rounds",
            partial(ours.predict, X.tolist()),
            partial(theirs.predict, X),
            partial(opencv.predict, np.float32(X)),
        )
    X, y = make_friedman1(2000, noise=1, random_state=0)
    r2, their_r2 = (fit() for fit in regression(X, y, 30))
    row(
        "R2, predict 2,000 rows",
        partial(r2.predict, X.tolist()),
        partial(their_r2.predict, X),
    )

    X, y = example("breast-cancer")
    rows, labels = X.tolist(), y.tolist()
    fit, their_fit, _ = stumps(X, y, 100)
    row(
        "`check` breast cancer, against fitting it",
        partial(check, to_record(fit(), X, y)),
        their_fit,
    )
    row("The suite on a quick subject", partial(assert_conforms, Plain().reply))
    row("`explain` the ten points as a page", lambda: explain().html())
    row(
        "`explain` breast cancer as a page",
        lambda: explain(rows, labels, model=AdaBoost(100)).html(),
    )
    for arithmetic, n_rounds in ("decimal", 100), ("exact", 8):
        model = AdaBoost(n_rounds, arithmetic=arithmetic)
        row(
            f"Breast cancer, {n_rounds} {arithmetic} rounds",
            partial(model.fit, rows, labels),
        )
    row("The ten points, whole process", python("-m", "adaboost_ref"))

    with TemporaryDirectory() as folder:
        path, model = Path(folder, "data.csv"), Path(folder, "model.json")
        row("Save 400 rounds", partial(save_model, ours, model))
        row("Load them", partial(load_model, model))
        np.savetxt(path, np.column_stack(slope(20_000, 20)), "%.6g", ",")
        script = (
            "import numpy; from sklearn.ensemble import AdaBoostClassifier as A\n"
            f"data = numpy.loadtxt({str(path)!r}, delimiter=',')\n"
            "A().fit(X := data[:, :-1], y := data[:, -1]).score(X, y)"
        )
        command = python("-m", "adaboost_ref", "fit", path, "--save", model)
        row("`fit` a 20,000 x 20 file, whole process", command, python("-c", script))
        row("`predict` that file", python("-m", "adaboost_ref", "predict", model, path))

    X, y = slope(8000, 22)
    words = np.array(list("abcdefg"))[np.digitize(X, [-1.5, -1, -0.3, 0.3, 1, 1.5])]
    coded = np.concatenate([words == word for word in "abcdefg"], axis=1) * 1.0
    theirs = partial(AdaBoostClassifier().fit, coded, y)
    row("8,000 x 22 categories", partial(AdaBoost().fit, words.tolist(), y), theirs)
    many = [[f"c{i % 1000}", x] for i, x in enumerate(X[:, 0].tolist())]
    row("8,000 rows with 1,000 categories", partial(AdaBoost().fit, many, y))


def scale():
    for n in 20_000, 200_000:
        ours, theirs, _ = stumps(*slope(n, 10), 20)
        tracemalloc.start()
        ours()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        row(f"{n:,} x 10, 20 rounds (peak {peak:.0f} MB)", ours, theirs)


def grading():
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in CLASS]
        for path, (source, _) in zip(paths, CLASS.values(), strict=True):
            path.write_text(source)
        words = ["grade", "--adapter", ADAPTER, "--out", Path(folder, "out"), *paths]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "adaboost_ref", *words], cwd=ROOT)
        print(f"Graded {len(paths)} submissions in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (fits, more_fits, other, scale, grading)}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            print("\n| Work | Time | Times scikit-learn's speed | Times OpenCV's |")
            print("|---|--:|--:|--:|")
            parts[name]()
