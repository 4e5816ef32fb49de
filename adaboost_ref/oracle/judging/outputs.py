"""The variants whose weak classifiers give numbers: Real, Gentle and R2."""

import math
from collections.abc import Sequence

from adaboost_ref.formulas import next_weights, normalizer
from adaboost_ref.learners.trees import Output
from adaboost_ref.oracle.judging.conventions import EPSILON, Convention
from adaboost_ref.oracle.judging.replay import Replay
from adaboost_ref.oracle.judging.rounds import Comparison, Replayed
from adaboost_ref.oracle.record import Numbers, Record, RecordedRound
from adaboost_ref.oracle.report import Step
from adaboost_ref.variants import r2
from adaboost_ref.variants.gentle import GentleAdaBoost
from adaboost_ref.variants.real import RealAdaBoost, margin

_ROUNDING_OF_1_LESS_P = 2**-54


class _FloatReplay(Replay[float]):
    def __init__(self, record: Record, convention: Convention) -> None:
        super().__init__(record, convention, 1.0)

    def guard(self) -> None:
        """These variants run in floats, so their own weights underflow alike."""


class RegressionReplay(_FloatReplay):
    """R2 is the discrete round, with a loss from 0 to 1 in place of right or wrong."""

    def begin(self, recorded: RecordedRound) -> None:
        super().begin(recorded)
        targets = self.record.targets
        rows = zip(recorded.outputs, targets, self.record.sample_weight, strict=True)
        outputs = [h if given else y for (h,), y, given in rows]
        self._losses = r2.AdaBoostR2(loss=self.record.terms.loss).losses(
            targets, outputs
        )

    def error(self) -> float:
        return r2.mean_loss(self.weights, self._losses)

    def alpha(self, e: float) -> float:
        if e >= 1 / 2 and len(self.record.rounds) == 1:
            return 0.0  # it gives up at once, and keeps its only tree
        if not 0 < e < 1:
            return math.inf if e == 0 else -math.inf
        return self.rate * r2.r2_alpha(e) / 2

    def update(self, a: float, e: float) -> float:
        ones, s = [1] * len(self._losses), [1 - loss for loss in self._losses]
        z = normalizer(self.weights, 2 * a, ones, s)
        self.weights = next_weights(self.weights, 2 * a, ones, s, z)
        return z


class LeafComparison(Comparison[float]):
    """Rows with equal outputs form a leaf, whose value stands in for alpha."""

    def __init__(
        self, record: Record, convention: Convention, tolerance: float
    ) -> None:
        super().__init__(_FloatReplay(record, convention), tolerance)
        self._is_gentle = record.terms.variant == "gentle"
        # With no clip, a pure leaf may have any value that favours its class.
        real = RealAdaBoost(clip=record.terms.clip or 1e-300)
        self._rules = GentleAdaBoost() if self._is_gentle else real

    def say(self, round_: Replayed) -> bool:
        record, replay, outputs = self.record, self.replay, round_.recorded.outputs
        leaves = {output: leaf for leaf, output in enumerate(dict.fromkeys(outputs))}
        round_.votes = [leaves[output] for output in outputs]
        sides = [[0.0] * len(record.codes) for _ in leaves]
        for leaf, y, w in zip(round_.votes, record.y, round_.weights, strict=True):
            sides[leaf][record.codes.index(y)] += w
        recorded = list(map(_as_output, leaves))
        if round_.number == 1:
            self._find_scale(recorded, sides)
        pairs = zip(recorded, sides, strict=True)
        values = [self._value(round_, _times(1 / self.scale, h), s) for h, s in pairs]
        margins = [
            margin(y, values[leaf])
            for y, leaf in zip(record.y, round_.votes, strict=True)
        ]
        if any(math.isnan(m) or m == -math.inf for m in margins):
            return False
        self._judge_error(round_, values)
        round_.alpha = min(max(map(abs, margins)), 1.0)
        ones = [1] * len(margins)
        if z := normalizer(replay.weights, replay.rate, ones, margins):
            replay.weights = next_weights(replay.weights, replay.rate, ones, margins, z)
        if round_.recorded.normalizer is not None and not round_.misses:
            self.judge_normalizer(round_, round_.recorded.normalizer, z, 0.0)
        return True

    def _find_scale(
        self, recorded: Sequence[Output], sides: Sequence[Sequence[float]]
    ) -> None:
        """The outputs may have been multiplied by the learning rate."""
        rate = self.record.terms.learning_rate
        for h, side in zip(recorded, sides, strict=True):
            if min(side) > 0:
                right, got = self._rules.leaf(side), _each(h)
                if math.dist(got, _each(_times(rate, right))) < math.dist(
                    got, _each(right)
                ):
                    self.scale = rate

    def _value(self, round_: Replayed, got: Output, side: Sequence[float]) -> Output:
        """Judge one leaf. Returns the value to reweight by."""
        if not sum(side) > 1e-290:
            return got
        right = self._rules.leaf(side)
        if math.dist(_each(right), _each(got)) <= self.tolerance * math.sqrt(len(side)):
            return got if self.convention.follows_record else right
        if self._is_within_rounding(round_, got, right, side):
            return got
        if not any(miss.kind == "outputs" for miss in round_.misses):
            formula = "(K - 1) (ln p_k - the mean of the ln p)"
            if len(side) == 2:
                formula = (
                    "(W+ - W-) / (W+ + W-)" if self._is_gentle else "1/2 ln(W+ / W-)"
                )
            weights = ", ".join(f"{w:.6g}" for w in side)
            equation = f"h = {formula}, where the classes weigh {weights}"
            step: Step = "alpha" if round_.weights_are_known else "update"
            self.miss(
                round_, step, "outputs", "a leaf's value is wrong", equation, right, got
            )
        return got if self.convention.follows_record else right

    def _is_within_rounding(
        self, round_: Replayed, got: Output, right: Output, side: Sequence[float]
    ) -> bool:
        """Whether it is right for class weights that are off by a sum's rounding."""
        clip, whole = self.record.terms.clip, sum(side)
        less = self.convention.rounding(len(self.record.X), round_.number)
        more = less + (0 if clip else EPSILON)
        if self._is_gentle:
            return math.dist(_each(got), _each(right)) <= 2 * (
                self.tolerance + more / whole
            )

        def log_share(w: float, rounding: float) -> float:
            share = min(max(w / whole, clip), 1 - clip) + rounding
            return math.log(share) if share > 0 else -math.inf

        # Each output over K - 1 is its class's log share, plus one constant for all.
        logs = [h / (len(side) - 1) for h in _each(got)]
        lows, highs = [], []
        for log, w in zip(logs, side, strict=True):
            if w or clip:
                lows.append(log - log_share(w + more, _ROUNDING_OF_1_LESS_P))
                highs.append(log - log_share(w - less, -_ROUNDING_OF_1_LESS_P))
            elif not log < max(logs):
                return False
        is_centred = len(side) == 2 or abs(sum(logs)) <= self.tolerance * len(side)
        return is_centred and max(lows) <= min(highs) + 2 * self.tolerance

    def _judge_error(self, round_: Replayed, values: Sequence[Output]) -> None:
        """The error of the labels that the leaves favour. No formula uses it."""
        record, got = self.record, round_.recorded.error
        labels = [record.codes[_each(h).index(max(_each(h)))] for h in values]
        self.replay.votes = [labels[leaf] for leaf in round_.votes]
        round_.error = self.replay.error()
        if (
            got is not None
            and not round_.misses
            and not abs(got - round_.error) <= self.tolerance
        ):
            equation = "e = the weight of the rows whose leaf favours another class"
            self.miss(
                round_,
                "error",
                "error",
                "the error is wrong",
                equation,
                round_.error,
                got,
            )


def _as_output(numbers: Numbers) -> Output:
    """Two classes need one number, though SAMME.R writes two."""
    if len(numbers) == 2:
        return (numbers[1] - numbers[0]) / 2
    return numbers[0] if len(numbers) == 1 else numbers


def _each(h: Output) -> Numbers:
    return h if isinstance(h, tuple) else (-h, h)


def _times(factor: float, h: Output) -> Output:
    return tuple(factor * f for f in h) if isinstance(h, tuple) else factor * h


class _OtherShape(Comparison[float]):
    def say(self, round_: Replayed) -> bool:
        message = f"these are not the rounds of {self.record.terms.variant}"
        self.miss(round_, "alpha", "outputs", message)
        round_.weights = ()  # so that nothing else is read from this round
        return False


def comparison(
    record: Record, convention: Convention, tolerance: float
) -> Comparison[float]:
    """The one for the record's variant, in floats."""
    variant, has_outputs = (
        record.terms.variant,
        any(r.outputs for r in record.rounds[:1]),
    )
    if record.targets:
        if variant == "r2":
            return Comparison(RegressionReplay(record, convention), tolerance)
    elif has_outputs:
        if variant == "real" or (variant == "gentle" and len(record.codes) == 2):
            return LeafComparison(record, convention, tolerance)
    elif variant in ("discrete", "m1") or not record.rounds:
        return Comparison(Replay(record, convention, 1.0), tolerance)
    return _OtherShape(_FloatReplay(record, convention), tolerance)
