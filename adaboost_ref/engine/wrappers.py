"""What can be put around a run: an early stop, or the care of its arithmetic."""

from collections.abc import Generator, Sequence
from decimal import Decimal

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.exact import Exact, InexactError
from adaboost_ref.arithmetic.rounding import digits, noise
from adaboost_ref.engine.booster import advance
from adaboost_ref.engine.loop import Step
from adaboost_ref.engine.voting import RunningVote, Voice, winners
from adaboost_ref.formulas import weighted_error
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.limits import MAX_EXACT_ROUNDS


def until_good_enough(
    steps: Generator[Step[Real, int], None, Stop],
    data: TrainingSet,
    first_weights: Sequence[Real],
    learning_rate: Real,
    threshold: Real,
) -> Generator[Step[Real, int], None, Stop]:
    """The run ends once the combined classifier's training error is below this."""
    vote = RunningVote(data.matrix, len(data.classes), learning_rate)
    while not isinstance(step := advance(steps), Stop):
        yield step
        if step.normalizer:  # or else it decides alone, and the run is over anyway
            vote.add([Voice(step.alpha, step.classifier)])
            error = weighted_error(first_weights, data.labels, winners(vote.scores()))
            if error * (1 + noise(error)) < threshold:
                return Stop.GOOD_ENOUGH
    return step


def with_precision(
    steps: Generator[Step[Decimal, int], None, Stop], precision: int
) -> Generator[Step[Decimal, int], None, Stop]:
    while True:
        with digits(precision):  # set anew each round, so the caller's is left alone
            step = advance(steps)
        if isinstance(step, Stop):
            return step
        yield step


def while_exact(
    steps: Generator[Step[Exact, int], None, Stop],
) -> Generator[Step[Exact, int], None, Stop]:
    """A run that cannot stay exact names the round, and the way out."""
    m = 1
    try:
        while not isinstance(step := advance(steps), Stop):
            if m > MAX_EXACT_ROUNDS:
                raise InexactError(
                    f"an exact run has at most {MAX_EXACT_ROUNDS:,} rounds"
                )
            yield step
            m += 1
    except InexactError as error:
        fewer = f"stop at round {m - 1}, or " if m > 1 else ""
        raise InexactError(
            f"round {m}: {error}; {fewer}use decimal or float arithmetic"
        ) from None
    return step
