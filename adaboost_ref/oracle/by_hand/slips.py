"""Puts a slip into words. The oracle's replay and table of faults find its cause."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from statistics import pstdev
from typing import NamedTuple

from adaboost_ref.oracle.by_hand.answer import WorkedRound
from adaboost_ref.oracle.by_hand.hands import Convention, Mark, Numbers
from adaboost_ref.oracle.by_hand.written import Written
from adaboost_ref.oracle.declared import Criterion
from adaboost_ref.oracle.diagnosis import faults
from adaboost_ref.oracle.diagnosis.explaining import swapped
from adaboost_ref.oracle.judging.choices import is_best
from adaboost_ref.oracle.judging.in_words import equations
from adaboost_ref.oracle.judging.replay import Run, first_round, follow, replay
from adaboost_ref.oracle.judging.rulebook import Round, Rules, ln
from adaboost_ref.oracle.precision import DOUBLE_NOISE, GREATEST_DOUBLE
from adaboost_ref.oracle.record import Record, RecordedRound
from adaboost_ref.oracle.report import Cause, Finding, Kind, Step
from adaboost_ref.stumps import Stump

STEPS: dict[str, Step] = {
    "error": "error",
    "alpha": "alpha",
    "Z": "update",
    "next weights": "update",
}
_KINDS: dict[str, Kind] = {
    "error": "error",
    "alpha": "alpha",
    "Z": "normalizer",
    "next weights": "weights",
}
# The other faults are programs' own, and would fit a short number only by luck.
_HUMAN = {
    *("weights-start-at-one", "unweighted-error"),
    *("negated-alpha", "base-10-log", "base-2-log", "two-class-alpha"),
    *("unnormalised-error", "no-update", "reversed-update", "half-step", "double-step"),
}
_HUMAN_FAULTS = [fault for fault in faults.OF_NUMBERS if fault.name in _HUMAN]
_DEVIATIONS = 2  # of the hands' numbers: how far rounding may move a fault's own


class Exercise(NamedTuple):
    """The oracle knows nothing of rules in words, so the caller translates them."""

    data: Record  # with no rounds
    votes_of: Callable[[str], list[int]]
    rule_of: Callable[[Stump], str]


@dataclass(frozen=True)
class Paper:
    """An answer with its marks."""

    exercise: Exercise
    rounds: Sequence[WorkedRound]
    convention: Convention
    marks: Sequence[Mark]

    def written(self, mark: Mark) -> Sequence[Written]:
        return self.rounds[mark.round - 1].numbers.get(mark.stage, ())

    def hides_weights_behind(self, mark: Mark) -> bool:
        """Whether this number comes from an update whose weights are not written."""
        m = {"error": mark.round - 1, "Z": mark.round}.get(mark.stage)
        return bool(m and "next weights" not in self.rounds[m - 1].numbers)

    def finding(self, mark: Mark) -> Finding:
        causes = self._causes(mark)
        steps = [cause.step for cause in causes if cause.step in STEPS.values()]
        unexplained: list[Step] = ["update"] if self.hides_weights_behind(mark) else []
        step, *others = dict.fromkeys(steps or [STEPS[mark.stage], *unexplained])
        i, line = mark.slip or 0, self.rounds[mark.round - 1].lines[mark.stage]
        names = {"error": "the error", "next weights": f"row {i + 1}'s next weight"}
        name, got = names.get(mark.stage, mark.stage), self.written(mark)[i]
        message = f"{name}, {got.text} on line {line}, is off by more than rounding"
        seen = _KINDS[mark.stage], message, mark.round, self._equation(mark)
        return Finding(step, *seen, mark.work[0][1][i], got.span.value, causes, others)

    def bad_choice(self, mark: Mark, criterion: Criterion) -> Finding | None:
        """A classifier is a best one if it is so by any hand's weights."""
        if mark.slip is not None and self.hides_weights_behind(mark):
            return None  # it was chosen by weights that are not known
        r = next(self._run(mark.round, mark.round).rounds())
        each = dict.fromkeys(tuple(hand.kept["next weights"]) for hand, _ in mark.work)
        if any(is_best(replace(r, seen=weights), [criterion]) for weights in each):
            return None
        message = f"the classifier is not a best one by {criterion}"
        for best, e in islice(r.choice.allowed(criterion), 1):
            rule = self.exercise.rule_of(best)
            message += f": its error is {r.error:.4g}, and that of '{rule}' is {e:.4g}"
        return Finding("search", "choice", message, mark.round)

    def is_perfect(self, m: int) -> bool:
        return list(self.rounds[m - 1].votes) == list(self.exercise.data.y)

    def wrong_alpha_at_zero(self) -> Iterator[Finding]:
        m = self.marks[-1].round
        for alpha in self.rounds[m - 1].numbers.get("alpha", ()):
            if self.is_perfect(m) and alpha.span.value <= 0:
                message = "a perfect classifier needs a positive alpha"
                yield Finding("zero-error", "alpha", message, m)

    def _kept(self, m: int, stage: str) -> Numbers:
        """The student's own, as round m goes on from it."""
        kept = [mark.work[0][0].kept for mark in self.marks if mark.round == m]
        return kept[-1].get(stage, [1.0])

    def _run(self, first: int, last: int) -> Run:
        """These rounds as a record, from the student's own weights and alphas."""
        weights, scale = self._kept(first, "next weights"), self.convention.scale
        rounds = [
            RecordedRound(self._kept(m, "alpha")[0] / scale, self.rounds[m - 1].votes)
            for m in range(first, last + 1)
        ]
        given = [w / (max(map(abs, weights)) or 1) for w in weights]
        terms = self.exercise.data.terms
        rules = Rules(terms.variant, terms.learning_rate, follows_record=True)
        return follow(
            replace(self.exercise.data, sample_weight=given, rounds=rounds), rules
        )

    def _causes(self, mark: Mark) -> list[Cause]:
        """The faults that come nearest the written numbers, if within rounding."""
        written = self.written(mark)
        fine = (own for hand, own in mark.work if hand.digits >= mark.digits)
        pairs = zip(written, zip(*fine, strict=True), strict=False)
        spreads = [_DEVIATIONS * pstdev(own) * w.is_rounded for w, own in pairs]
        fitting = []
        for cause, numbers in self._faulty_numbers(mark):
            rows = list(zip(written, numbers, spreads, strict=False))
            if rows and all(number.may_be(x - d, x + d) for number, x, d in rows):
                gap = max(abs(number.span.value - x) for number, x, _ in rows)
                fitting.append((gap, cause))
        least = min((gap for gap, _ in fitting), default=0)
        return [*dict.fromkeys(c for gap, c in fitting if gap - least < DOUBLE_NOISE)]

    def _faulty_numbers(self, mark: Mark) -> Iterator[tuple[Cause, Numbers]]:
        """What each fault would give at this stage, if that is not what is right."""
        is_late = mark.stage == "error" and self.hides_weights_behind(mark)
        run = self._run(mark.round - is_late, mark.round)
        steps = {STEPS[mark.stage], "update" if is_late else None}
        right = self._stage_of([*run.rounds()][-1], mark)
        for fault in (each for each in _HUMAN_FAULTS if each.step in steps):
            for swap, c in product(fault.swaps, fault.constants):
                rules = swapped(run.rules, fault, swap, c)
                with suppress(OverflowError):
                    *_, r = replay(first_round(run.record, rules))
                    found = self._stage_of(r, mark)
                    if r.number > is_late and found != right:
                        yield from ((fault.cause(run, c), each) for each in found)

    def _stage_of(self, r: Round, mark: Mark) -> list[Numbers]:
        if mark.stage == "error":
            return [[r.error]]
        if mark.stage == "alpha":  # a wrong one does not show whether 1/2 is meant
            alpha = r.rules.alpha(r, *self._kept(mark.round, "error"))
            return [[alpha], [2 * alpha]]
        if mark.stage == "Z":
            logs: Numbers = [r.log_z + self.convention.shift * r.rules.step(r)]
        else:
            logs = r.next_logs
        return [[math.exp(min(log, ln(GREATEST_DOUBLE))) for log in logs]]

    def _equation(self, mark: Mark) -> str:
        if mark.stage == "error":
            rows = zip(
                self.rounds[mark.round - 1].votes, self.exercise.data.y, strict=True
            )
            wrong = [str(i) for i, (h, y) in enumerate(rows, start=1) if h != y]
            return f"e = the weight of the wrong rows: {', '.join(wrong) or 'none'}"
        if mark.stage == "Z":
            return "Z = the sum of the reweighted rows"
        words = equations(self.exercise.data, self.exercise.data.terms)
        return words.alpha if mark.stage == "alpha" else words.update
