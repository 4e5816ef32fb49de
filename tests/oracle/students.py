"""Simulated students, who work AdaBoost by hand with no help from the package.

`python -m tests.oracle.students` measures the marking on many of them.
"""

import json
import math
import random
import tempfile
from collections import Counter
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

from tests.in_process import call

SLIPS = {  # each, and the step that it belongs to
    "miscounted": "error",
    "misread alpha": "alpha",
    "base-10-log": "alpha",
    "unnormalised-error": "update",
    "reversed-update": "update",
    "half-step": "update",
    "no-update": "update",
}


class Student:
    """Each stage is rounded, cut or carried in full, by a habit of its own."""

    def __init__(self, seed, digits):
        self.draw = draw = random.Random(seed)
        self.digits, self.mode = digits, draw.choice([ROUND_HALF_UP] * 3 + [ROUND_DOWN])
        stages = "first", "error", "odds", "alpha", "factor", "product", "Z", "weights"
        share = draw.choice([0, 0.5, 0.5, 1])
        self.carried = {
            stage: digits + draw.choice([0, 0, 0, 1])
            for stage in stages
            if draw.random() < share
        }
        self.scale = draw.choice([1, 1, 2])
        self.way = draw.choice(["sum", "sum", "formula", "halves"])
        self.columns = ["error", "alpha"]
        self.columns += [c for c in ("Z", "next weights") if draw.random() < 0.5]
        n = draw.randint(6, 12)
        self.y = [1, -1, 1, *draw.choices([1, -1], k=n - 3)]

    def text(self, x, digits=None):
        unit = Decimal(10) ** -(digits or self.digits)
        return str(Decimal(f"{x:.12f}").quantize(unit, self.mode))

    def keep(self, stage, x):
        return float(self.text(x, self.carried[stage])) if stage in self.carried else x

    def stump(self, w):
        """A best one by their own weights, with a tie broken at random."""
        rules = {
            f"x{sign}{t + 0.5}": [
                ((x < t + 0.5) == (sign == "<")) != (y > 0)
                for x, y in enumerate(self.y)
            ]
            for t in range(len(self.y) - 1)
            for sign in "<>"
        }
        errors = {r: sum(map(float.__mul__, w, map(float, rules[r]))) for r in rules}
        least = min(errors.values())
        rule = self.draw.choice([r for r in rules if errors[r] < least + 1e-12])
        return rule, rules[rule], errors[rule]

    def work(self, n_rounds, slip=None, at=1):
        """The table's rows. After a slip in round `at`, the work is consistent."""
        w, rows = [self.keep("first", 1 / len(self.y))] * len(self.y), []
        for m in range(1, n_rounds + 1):
            now = slip if m == at else None
            rule, wrong, e = self.stump(w)
            e = self.keep("error", e + (now == "miscounted") * max(w))
            log = math.log10 if now == "base-10-log" else math.log
            alpha = log(self.keep("odds", (1 - e) / e)) * self.scale / 2
            alpha = self.keep("alpha", alpha + (now == "misread alpha") * 0.2)
            z, w = self.update(w, wrong, e, alpha, now)
            numbers = {"error": [e], "alpha": [alpha], "Z": [z], "next weights": w}
            cells = [" ".join(map(self.text, numbers[c])) for c in self.columns]
            rows.append([rule, *cells])
        return [["classifier", *self.columns], *rows]

    def update(self, w, wrong, e, alpha, slip):
        """With alpha as ln, only the wrong rows are reweighted."""
        powers = (-alpha, alpha) if self.scale == 1 else (0, alpha)
        times = {"reversed-update": -1, "half-step": 1 / 2, "no-update": 0}.get(slip, 1)
        factors = [self.keep("factor", math.exp(times * p)) for p in powers]
        raw = [
            self.keep("product", v * factors[k]) for v, k in zip(w, wrong, strict=True)
        ]
        way, z = "sum" if slip else self.way, sum(raw)
        if way != "sum":
            z = 2 * math.sqrt(e * (1 - e)) if self.scale == 1 else 2 * (1 - e)
        z = self.keep("Z", z)
        w = [
            v / 2 / (e if k else 1 - e) if way == "halves" else u / z
            for v, u, k in zip(w, raw, wrong, strict=True)
        ]
        return z, [
            self.keep("weights", v)
            for v in (raw if slip == "unnormalised-error" else w)
        ]


def marked(folder, student, *slip):
    """The report on four rounds of their work, in which the stumps must be best."""
    data = Path(folder, "data.csv")
    data.write_text(
        "x,label\n" + "".join(f"{x},{y}\n" for x, y in enumerate(student.y))
    )
    answer = "\n".join(map(",".join, student.work(4, *slip)))
    done = call("check - --json --criterion error --data", data, stdin=answer)
    return json.loads(done.stdout)


def measure(folder, digits, seeds):
    counts = Counter()
    for seed in seeds:
        slip = list(SLIPS)[seed % len(SLIPS)]
        right = marked(folder, Student(seed, digits))
        wrong = marked(folder, Student(seed, digits), slip, 1 + seed % 3)
        steps = [[f["step"], *f["or_steps"]] for f in wrong["findings"]]
        causes = {c["name"] for f in wrong["findings"] for c in f["causes"]}
        seen = {
            "students": True,
            "false alarm": right["findings"],
            "false pass": not steps,
            "another step failed": any(SLIPS[slip] not in each for each in steps),
            "cause named": slip in causes,
            "only false causes named": causes and slip not in causes,
        }
        counts.update(name for name, happened in seen.items() if happened)
    return counts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for digits in 2, 3, 4:
            print(digits, "digits:", dict(measure(folder, digits, range(1000, 1140))))
