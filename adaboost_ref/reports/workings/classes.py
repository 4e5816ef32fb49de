"""What the workings of the variants that predict classes share."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, compress
from operator import eq, mul, ne

from adaboost_ref.engine.voting import Stage
from adaboost_ref.formulas import sign, weighted_error
from adaboost_ref.inputs.problem import Problem
from adaboost_ref.learners.given import FixedLines, Pool, given_stumps
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.rules import RuleReader, rules_in
from adaboost_ref.learners.trees import Branch, Hypothesis
from adaboost_ref.learners.vocabulary import Measure
from adaboost_ref.reports.notation import (
    WEIGHT,
    Equation,
    Math,
    call,
    summation,
    symbol,
)
from adaboost_ref.reports.solution import Drawing, Ending, Grid, Regions, WorkedRound
from adaboost_ref.reports.wording import listed, printable
from adaboost_ref.reports.workings.base import Working
from adaboost_ref.stumps import Row, Stump
from adaboost_ref.variants.discrete import AdaBoost
from adaboost_ref.variants.gentle import GentleAdaBoost
from adaboost_ref.variants.real import RealAdaBoost

AnyVoting = AdaBoost
_MOST_WRONG_ROWS = 20


class ClassWorking(Working):
    model: AnyVoting | RealAdaBoost | GentleAdaBoost
    problem: Problem
    many_class_vote: str

    @property
    def has_two_classes(self) -> bool:
        return len(self.problem.data.classes) == 2

    @abstractmethod
    def method(self) -> str:
        """The variant's name on these classes, or nothing for plain AdaBoost."""

    @abstractmethod
    def has_bound(self) -> bool:
        """Whether the product of the Z's bounds the training error."""

    @abstractmethod
    def vote_terms(self, rounds: Sequence[WorkedRound]) -> Math:
        """The sum that is f(x), or f_k(x)."""

    @abstractmethod
    def whole_vote(self) -> float:
        """The largest size that f(x) could have."""

    def summary(self) -> str:
        classes, method = self.problem.classes, self.method()
        text = self.size() + (
            "" if self.has_two_classes else f", {len(classes)} classes"
        )
        text += f" ({method})." if method else "."
        if not self.has_two_classes or classes == [-1, 1]:
            return text
        plus, minus = self.names.label(+1), self.names.label(-1)
        return f"{text} +1 stands for {plus} and -1 for {minus}."

    def opening(self) -> list[str]:
        sentences, learner = super().opening(), self.model.learner
        if isinstance(learner, (FixedLines, Pool)):
            reader = RuleReader(self.names.words)
            stumps = given_stumps(learner.lines, self.problem.data)
            given = zip(rules_in(learner.lines), stumps, strict=True)
            idle = [r for r, h in given if h.left == h.right and reader.bare_line(r)]
            if idle:
                sentences.append(
                    f"By head count, both sides of {printable(listed(idle))} get the "
                    "same label; write <= or > to say which side votes +1."
                )
        return sentences

    def tally(self) -> str:
        data = self.problem.data
        stage = next(self.model.stages(data.matrix, [len(self.model.rounds_)]))
        right = sum(map(eq, stage.winners, data.labels))
        return f"{right:,} of the {len(data.labels):,} rows come out right."

    def wrong_rows(self, is_wrong: Sequence[bool]) -> str:
        wrong = list(compress(range(len(is_wrong)), is_wrong))
        names = [self.row_name(i) for i in wrong[:_MOST_WRONG_ROWS]]
        return (
            listed(names + [""] * (len(wrong) - len(names)), _MOST_WRONG_ROWS) or "none"
        )

    def vote_equations(self, terms: Math) -> list[Equation]:
        x = symbol("x")
        if not self.has_two_classes:
            return [Equation(call(symbol("f", "k"), x), [terms])]
        f = call("f", x)
        return [Equation(f, [terms]), Equation(call("G", x), [call("sign", f)])]

    def ending(self, rounds: Sequence[WorkedRound]) -> Ending:
        data, first = self.problem.data, self.problem.first_weights(1.0)
        errors = []
        for stage in self.model.stages(data.matrix):
            errors.append(weighted_error(first, data.labels, stage.winners))
        normalizers = [r.normalizer for r in rounds] if self.has_bound() else []
        bounds = list(accumulate(normalizers, mul))
        wrong = list(map(ne, stage.winners, data.labels))
        outcome = (
            f"G gets {wrong.count(False):,} of the {len(wrong):,} rows right. "
            f"The training error is {errors[-1]:.4g}"
        )
        if bounds:
            outcome += f"; its bound, the product of the Z's, is {bounds[-1]:.4g}"
        return Ending(
            "The combined classifier",
            self.vote_equations(self.vote_terms(rounds)),
            self.vote_remark(),
            f"{outcome}.",
            self.votes_by_row(stage),
            "training error",
            lambda: dict(enumerate(errors, start=1)),
            bounds,
            _margins(stage, data.labels, self.whole_vote()),
            self._drawing(wrong),
        )

    def vote_remark(self) -> str:
        if self.has_two_classes:
            return "If f(x) = 0, then G(x) = -1."
        return self.many_class_vote

    def votes_by_row(self, stage: Stage) -> Grid:
        vote, labels = self.names.vote, self.problem.data.labels
        rows = zip(zip(*stage.scores, strict=True), stage.winners, labels, strict=True)
        return self.by_row(
            ["f(x)" if self.has_two_classes else "best f_k(x)", "G(x)", "y", ""],
            [
                [f"{max(f):+z.4f}", vote(g), vote(y), "" if g == y else "wrong"]
                for f, g, y in rows
            ],
        )

    def _drawing(self, wrong: Sequence[bool]) -> Drawing | None:
        data, features = self.problem.data, self.names.words.features
        is_flat = len(features) <= 2 and all(isinstance(f, Measure) for f in features)
        every_h = [round_.classifier for round_ in self.model.rounds_]
        trees = [h for h in every_h if isinstance(h, (Stump, Branch))]
        if not (is_flat and self.is_small and self.has_two_classes):
            return None
        if len(trees) < len(every_h):
            return None

        def of_round(m: int) -> Regions:
            return _regions([trees[m]], lambda rows: [sign(trees[m](x)) for x in rows])

        def winners(rows: Sequence[Row]) -> Sequence[int]:
            return next(self.model.stages(Matrix.of(rows), [len(every_h)])).winners

        combined = _regions(trees, winners)
        return Drawing(
            self.names.columns, data.rows, data.labels, of_round, combined, wrong
        )


def error_equation(m: int | str) -> Equation:
    return Equation(symbol("e", m), [summation("wrong rows", WEIGHT)])


def _margins(stage: Stage, labels: Sequence[int], whole: float) -> list[float]:
    """By how much of the whole vote each row's true class leads, from -1 to 1."""
    leads = [
        y * f[0] if len(f) == 1 else _lead(f[y], max([*f[:y], *f[y + 1 :]]))
        for f, y in zip(zip(*stage.scores, strict=True), labels, strict=True)
    ]
    if math.isinf(whole):
        return [math.copysign(1, lead) if lead else 0 for lead in leads]
    return [lead / whole if lead else 0 for lead in leads]


def _lead(own: float, rival: float) -> float:
    return 0 if own == rival else (own - rival) / 2


def _regions(
    trees: Iterable[Hypothesis], votes: Callable[[Sequence[Row]], Sequence[int]]
) -> Regions:
    splits = [
        split
        for h in trees
        for split in (h.branches() if isinstance(h, Branch) else [h])
        if isinstance(split, (Stump, Branch)) and split.left != split.right
    ]
    x_cuts, y_cuts = (
        sorted({split.threshold for split in splits if split.feature == j})
        for j in (0, 1)
    )
    # A threshold belongs to the region below it, so it can stand for that region.
    xs, ys = [*x_cuts, math.inf], [*y_cuts, math.inf]
    labels = votes([(x, y) for y in ys for x in xs])
    rows = [labels[j : j + len(xs)] for j in range(0, len(labels), len(xs))]
    return Regions(x_cuts, y_cuts, rows)
