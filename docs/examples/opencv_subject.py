"""OpenCV's discrete Boost as a subject. It needs opencv-contrib-python-headless.

adaboost-ref test -- python opencv_subject.py
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np


def train(X, y, n_rounds, trim_rate=0):
    model = cv2.ml.Boost_create()
    model.setBoostType(cv2.ml.BOOST_DISCRETE)
    model.setWeakCount(n_rounds)
    model.setMaxDepth(1)
    # By default the lightest rows are hidden, and ten rows or fewer are not split.
    model.setWeightTrimRate(trim_rate)
    model.setMinSampleCount(1)
    model.train(np.float32(X), cv2.ml.ROW_SAMPLE, np.int32(y))
    return model


def read_round(nodes):
    """A tree is a root and two leaves, or a bare leaf. A leaf's value is +-alpha."""
    leaves = [nodes.at(1), nodes.at(2)] if nodes.size() == 3 else [nodes.at(0)] * 2
    left, right = (
        2 * int(leaf.getNode("norm_class_idx").real()) - 1 for leaf in leaves
    )
    stump = {"feature": 0, "threshold": 0, "left": left, "right": right}
    if nodes.size() == 3:
        split = nodes.at(0).getNode("splits").at(0)
        stump["feature"] = int(split.getNode("var").real())
        stump["threshold"] = split.getNode("le").real()
    return {"alpha": left * leaves[0].getNode("value").real(), "stump": stump}


def reply(model, X):
    with TemporaryDirectory() as folder:  # the trees can be read only from a saved file
        path = str(Path(folder, "model.yml"))
        model.save(path)
        storage = cv2.FileStorage(path, cv2.FILE_STORAGE_READ)
        trees = storage.getFirstTopLevelNode().getNode("trees")
        rounds = [read_round(trees.at(m).getNode("nodes")) for m in range(trees.size())]
    predictions = model.predict(np.float32(X))[1].ravel().tolist()
    return {"rounds": rounds, "predictions": predictions}


def fit(X, y, n_rounds):
    return reply(train(X, y, n_rounds), X)


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(fit(**json.loads(line))), flush=True)
