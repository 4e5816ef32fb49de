"""Follows a record under each legitimate convention, and keeps the best fit."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import cached_property

from adaboost_ref.oracle.conventions import (
    Convention,
    Declared,
    plain_conventions,
    readings,
)
from adaboost_ref.oracle.predictions import Vote
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.replay import Expected, Replay
from adaboost_ref.oracle.report import Finding
from adaboost_ref.oracle.rounds import KINDS, Comparison


@dataclass
class Trace:
    """A record followed as far as its first departure, if it has one."""

    record: Record
    convention: Convention
    tolerance: float
    wide: bool = False  # whether floats lack the range, so that Decimals are used
    errors: list[float] = field(default_factory=list)
    alphas: list[float] = field(default_factory=list)
    last: Expected | None = None
    finding: Finding | None = None

    def steps(self, record: Record | None = None) -> Iterable[Expected]:
        record = record or self.record
        if not self.wide:
            return Replay(record, self.convention, 1.0)
        return _with_wide_range(Replay(record, self.convention, Decimal(1)))

    @cached_property
    def vote(self) -> Vote:
        """A tie is any vote that the subject's own rounding could have turned."""
        recorded = [round_.alpha for round_ in self.record.rounds]
        pairs = list(zip(self.alphas, recorded, strict=True))
        alphas = [got if math.isinf(a) else a for a, got in pairs]
        drift = sum(abs(a - got) for a, got in pairs if math.isfinite(a))
        blur = min(self.tolerance, 1e-6 * max(map(abs, alphas))) + drift
        return Vote(self.record, self.convention, alphas, blur)

    def fit(self) -> tuple[int, int, bool, float]:
        """Greater for a later departure, then no epsilon, then a nearer miss."""
        plain = not (self.convention.added or self.convention.clipped)
        if self.finding is None or self.finding.kind not in KINDS:
            return len(self.errors), len(KINDS), plain, 0
        expected, got = self.finding.expected, self.finding.got
        miss = 0.0
        if (
            isinstance(expected, float)
            and isinstance(got, float)
            and not math.isnan(got)
        ):
            miss = abs(expected - got)
        return len(self.errors), KINDS.index(self.finding.kind), plain, -miss


def _with_wide_range(replay: Iterable[Expected]) -> Iterator[Expected]:
    steps, wide = iter(replay), Context(60, Emin=MIN_EMIN, Emax=MAX_EMAX)
    while True:
        with localcontext(wide):
            step = next(steps, None)
        if step is None:
            return
        yield step


def follow(record: Record, convention: Convention, tolerance: float) -> Trace:
    for wide in (False, True):
        trace = Trace(record, convention, tolerance, wide)
        try:
            for step, finding in Comparison(record, convention, tolerance).run(
                trace.steps()
            ):
                trace.errors.append(step.error)
                trace.alphas.append(step.alpha)
                trace.last, trace.finding = step, finding
                if finding:
                    return trace
        except (ArithmeticError, ValueError):  # math.log's way to refuse a rounded 0
            continue
        if record.predictions is not None:
            trace.finding = trace.vote.finding()
        return trace
    raise ValueError(f"rounds[{len(trace.errors)}] is beyond the range of the replay")


def traces(record: Record, declared: Declared) -> Iterator[Trace]:
    """Each trace with no departure, plainest first; failing that, the nearest one."""
    followed: list[Trace] = []

    def conventions() -> Iterator[Convention]:
        plain = list(plain_conventions(record, declared))
        yield from plain
        for reading in readings(record)[1:]:
            yield from (replace(convention, reading=reading) for convention in plain)
        for trace in followed.copy():
            # An epsilon is felt only at a small error.
            if trace.finding and any(0 < e < 0.25 for e in trace.errors):
                yield from trace.convention.with_epsilons()

    for convention in conventions():
        followed.append(follow(record, convention, declared.tolerance))
        if followed[-1].finding is None:
            yield followed[-1]
    if all(trace.finding for trace in followed):
        yield max(followed, key=Trace.fit)


def follows_the_formulas(record: Record, declared: Declared) -> bool:
    try:
        return next(traces(record, declared)).finding is None
    except ValueError:  # the replay went out of range
        return False
