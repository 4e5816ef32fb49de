"""Whether the predictions and scores follow from a run's own classifiers and alphas."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from operator import add

from adaboost_ref.engine.medians import weighted_median
from adaboost_ref.formulas import combined_vote
from adaboost_ref.formulas.samme import class_vote
from adaboost_ref.oracle.judging.conventions import FLOAT32_UNIT, last_place, says
from adaboost_ref.oracle.judging.runs import Run
from adaboost_ref.oracle.record import Numbers, RecordedRound
from adaboost_ref.oracle.report import Finding
from adaboost_ref.stumps import Row, Stump

_ROUNDS_AT_A_TIME = 128  # so that memory does not grow with rows times rounds


def totals(
    alphas: Sequence[float], votes: Sequence[Sequence[int]], codes: Sequence[int]
) -> list[Sequence[float]]:
    """For each class and row, the sum of the alphas for it, give or take a constant."""
    rows = list(zip(*votes, strict=True))
    if len(codes) == 2:
        return [[0.0] * len(rows), [combined_vote(alphas, h) for h in rows]]
    return [[class_vote(alphas, h, k) / 2 for h in rows] for k in codes]


def deciding(alphas: Sequence[float]) -> Sequence[float]:
    """Infinite alphas decide alone, as do those that are too large to add up."""
    if any(abs(a) > 1e300 for a in alphas):
        return [math.copysign(1, a) if abs(a) > 1e300 else 0.0 for a in alphas]
    return alphas


class Vote:
    """The combined vote on the training rows, of the first len(alphas) rounds."""

    def __init__(self, run: Run, alphas: Sequence[float]) -> None:
        self.run, self.alphas = run, deciding(alphas)
        sums = [[0.0] * len(run.record.X) for _ in run.record.codes]
        for m in range(0, len(alphas), _ROUNDS_AT_A_TIME):
            some = self.alphas[m : m + _ROUNDS_AT_A_TIME]
            parts = self._totals(some, run.record.rounds[m : m + len(some)])
            sums = [list(map(add, *pair)) for pair in zip(sums, parts, strict=True)]
        self.totals: list[Numbers] = list(zip(*sums, strict=True))

    def _totals(
        self, alphas: Sequence[float], rounds: Sequence[RecordedRound]
    ) -> Sequence[Sequence[float]]:
        record = self.run.record
        if not rounds[0].outputs:
            votes = [self.run.convention.votes(round_, record.X) for round_ in rounds]
            return totals(alphas, votes, record.codes)
        by_row = zip(*(round_.outputs for round_ in rounds), strict=True)
        sums = [
            [
                sum(a * f for a, f in zip(alphas, fs, strict=True))
                for fs in zip(*row, strict=True)
            ]
            for row in by_row
        ]
        return list(zip(*map(_for_each_class, sums), strict=True))

    @cached_property
    def margin(self) -> float:
        """Totals nearer than this are tied: the subject's rounding could turn them."""
        sizes, run = list(map(abs, self.alphas)), self.run
        margin = min(run.tolerance, 1e-6 * max(sizes)) + 1e-7 * sum(sizes)
        if run.misses or run.record.rounds[0].outputs:  # no replay stands in for these
            place = last_place(says([run.record]))
            margin += place * math.sqrt(len(sizes)) if place <= 0.01 else 0
        return margin

    @cached_property
    def winners(self) -> list[list[int]]:
        """For each row, every label that may win."""
        codes, winners = self.run.record.codes, []
        for sums in self.totals:
            least = max(sums) - self.margin
            winners.append(
                [k for k, f in zip(codes, sums, strict=True) if not f < least]
            )
        return winners

    def misfits(self, predictions: Sequence[float]) -> list[int]:
        rows = enumerate(zip(predictions, self.winners, strict=True))
        return [i for i, (got, allowed) in rows if not _is_among(got, allowed)]

    def fits_every_row(self) -> bool:
        record = self.run.record
        rows = zip(record.y, self.winners, record.sample_weight, strict=True)
        return all(y in allowed for y, allowed, w in rows if w)

    def factors(self) -> Iterator[float]:
        """Each factor by which some library multiplies the totals, to give scores."""
        k, rate = len(self.run.record.codes), self.run.record.terms.learning_rate
        sums = {1, sum(map(abs, self.alphas)) or 1, sum(self.alphas) or 1}
        shapes = (1, 2, 1 / 2, 1 / (k - 1), k / (k - 1), k / (k - 1) ** 2)
        for whole, shape, shrink in product(sorted(sums), shapes, (1, rate)):
            yield shape * shrink / whole

    def gives_scores(self, scores: Sequence[Numbers]) -> bool:
        given = [_from_the_first(_for_each_class(row)) for row in scores]
        right = [_from_the_first(row) for row in self.totals]
        return any(
            self._near([[c * f for f in row] for row in right], given, c)
            for c in self.factors()
        )

    def gives_probabilities(self, probabilities: Sequence[Numbers]) -> bool:
        """As each class's share of the alphas, or as a softmax of some scores."""
        given = [
            (1 - row[0], row[0]) if len(row) == 1 else row for row in probabilities
        ]
        whole = sum(self.alphas) or 1
        shares = [
            [1 / len(row) + (f - sum(row) / len(row)) / whole for f in row]
            for row in self.totals
        ]
        return self._near(shares, given, 1 / abs(whole)) or any(
            self._near([_softmax(c, row) for row in self.totals], given, c)
            for c in self.factors()
        )

    def _near(
        self, right: Sequence[Sequence[float]], given: Sequence[Numbers], factor: float
    ) -> bool:
        tolerance = each_round = self.run.tolerance
        if self.run.convention.float32:
            each_round += FLOAT32_UNIT * sum(map(abs, self.alphas))
        drift = self.margin + each_round * math.sqrt(len(self.alphas))
        allowed = 2 * tolerance + 2 * abs(factor) * drift
        return all(
            math.isclose(a, b, rel_tol=1e-6, abs_tol=allowed)
            for rows in zip(right, given, strict=True)
            for a, b in zip(*rows, strict=True)
        )


def _is_among(prediction: float, winners: Sequence[int]) -> bool:
    return prediction in winners or (prediction == 0 and list(winners) == [-1, 1])


def _for_each_class(numbers: Sequence[float]) -> Numbers:
    """With two classes, one number stands for the second's lead over the first."""
    return (0.0, numbers[0]) if len(numbers) == 1 else tuple(numbers)


def _from_the_first(numbers: Numbers) -> Numbers:
    return tuple(f - numbers[0] for f in numbers)


def _softmax(factor: float, sums: Numbers) -> list[float]:
    scores = [factor * f for f in sums]
    raised = [math.exp(f - max(scores)) for f in scores]
    return [p / sum(raised) for p in raised]


def recorded_alphas(run: Run) -> list[float]:
    return [round_.alpha for round_ in run.record.rounds]


def can_be_judged(run: Run) -> bool:
    record = run.record
    given = record.predictions or record.scores or record.probabilities
    followed = not any(miss.kind == "stump" for miss in run.misses)
    has_nan = any(map(math.isnan, recorded_alphas(run)))
    return bool(given and record.rounds) and followed and not has_nan


def right_votes(run: Run) -> Iterator[Vote]:
    """By the recorded alphas; or by the replay's, if the record misstates them."""
    recorded = recorded_alphas(run)
    yield Vote(run, recorded)
    is_whole = len(run.alphas) == len(recorded) and not any(map(math.isnan, run.alphas))
    if is_whole and not run.record.rounds[0].outputs:
        pairs = zip(run.alphas, recorded, strict=True)
        yield Vote(run, [got if math.isinf(a) else a for a, got in pairs])


def wrong_vote(run: Run) -> Finding | None:
    if not can_be_judged(run):
        return None
    if run.record.targets:
        return _wrong_median(run)
    return _wrong_label(run) or _wrong_scores(run) or _wrong_unseen_label(run)


def _wrong_label(run: Run) -> Finding | None:
    record, predictions = run.record, run.record.predictions
    if predictions is None:
        return None
    wrong = set(range(len(predictions)))
    for vote in right_votes(run):
        wrong &= set(vote.misfits(predictions))
        if not wrong:
            return None
    i = min(wrong)
    sums = ", ".join(f"{f:.6g}" for f in vote.totals[i])
    equation = f"G(x) = the class with the greatest vote, of {sums}"
    if len(record.codes) == 2:
        lead = vote.totals[i][1] - vote.totals[i][0]
        equation = f"G(x) = sign(sum of alpha h(x)) = sign({lead:.6g})"
    message = f"predictions[{i}] does not follow from the rounds"
    if len(wrong) > 1:
        message += f", nor do {len(wrong) - 1} more of the {len(predictions)}"
    shown = record.label_of(vote.winners[i][0]), record.label_of(predictions[i])
    return Finding("vote", "prediction", message, None, equation, *shown)


def votes_with_no_say(run: Run) -> Finding | None:
    """At chance every alpha is 0, so the vote is too, and can tell no rows apart."""
    record, predictions = run.record, run.record.predictions or ()
    if any(recorded_alphas(run)) or len(set(predictions)) < 2:
        return None
    if Vote(run, [1.0] * len(record.rounds)).misfits(predictions):
        return None
    message = "every alpha is 0, yet the predictions follow the classifiers"
    return Finding("vote", "prediction", message)


def _wrong_median(run: Run) -> Finding | None:
    """Where the alphas part into equal halves, rounding may take either neighbour."""
    alphas, rounds = deciding(recorded_alphas(run)), run.record.rounds
    if min(alphas) < 0:
        return None
    slack = run.tolerance * math.sqrt(len(alphas))
    by_row = zip(*(round_.outputs for round_ in rounds), strict=True)
    for i, (row, got) in enumerate(
        zip(by_row, run.record.predictions or (), strict=False)
    ):
        outputs = [h for (h,) in row]
        if got == (right := weighted_median(alphas, outputs)):
            continue
        low, high = (
            weighted_median([*alphas, slack], [*outputs, end])
            for end in (min(outputs), max(outputs))
        )
        near = run.tolerance * (max(outputs) - min(outputs)) + 1e-7 * abs(right)
        if not any(abs(got - h) <= near for h in (low, right, high, (low + high) / 2)):
            message = f"predictions[{i}] does not follow from the rounds"
            equation = "G(x) = the median of the outputs, weighted by the alphas"
            return Finding("vote", "prediction", message, None, equation, right, got)
    return None


def _wrong_scores(run: Run) -> Finding | None:
    record = run.record
    if any(math.isinf(a) for a in recorded_alphas(run)):
        return None
    for name, given, gives in (
        ("scores", record.scores, Vote.gives_scores),
        ("probabilities", record.probabilities, Vote.gives_probabilities),
    ):
        if given and not any(gives(vote, given) for vote in right_votes(run)):
            sums = [_from_the_first(row) for row in next(right_votes(run)).totals]
            if len(record.codes) == 2:
                sums = [row[1:] for row in sums]
            message = f"the {name} do not follow from the rounds, on any usual scale"
            equation = f"f(x) = sum of alpha h(x) = {_first_rows(sums)}"
            return Finding(
                "vote", "scores", message, None, equation, got=_first_rows(given)
            )
    return None


def _first_rows(table: Sequence[Numbers]) -> str:
    rows = [" ".join(f"{number:.6g}" for number in row) for row in table[:4]]
    return ", ".join(rows + ["..."] * (len(table) > 4))


def _wrong_unseen_label(run: Run) -> Finding | None:
    """A label is wrong if it loses even with every doubtful vote on its side."""
    if not run.record.unseen or len(run.record.codes) != 2:
        return None
    record, vote = run.record, Vote(run, recorded_alphas(run))
    for i, (x, got) in enumerate(
        zip(record.unseen, record.unseen_predictions, strict=True)
    ):
        options = [_possible_says(run, round_, x) for round_ in record.rounds]
        rounds = list(zip(vote.alphas, options, strict=True))
        best_case = sum(max(a * f for f in fs) for a, fs in rounds if a)
        worst_case = sum(min(a * f for f in fs) for a, fs in rounds if a)
        leads = {-1: -worst_case, +1: best_case}
        allowed = [label for label, lead in leads.items() if lead >= -vote.margin]
        if not _is_among(got, allowed):
            message = f"unseen_predictions[{i}], for x = {x}, does not follow"
            shown = record.label_of(allowed[0]), record.label_of(got)
            return Finding("unseen-rows", "prediction", message, None, None, *shown)
    return None


def _possible_says(run: Run, round_: RecordedRound, x: Row) -> set[float]:
    """What x may get from a stump that gives the recorded votes or outputs."""
    if isinstance(stump := round_.stump, Stump):
        return {run.convention.reading.vote(stump, x[stump.feature])}
    given: Sequence[float] = [row[-1] - sum(row[:-1]) for row in round_.outputs]
    given = round_.votes or given
    every = set[float](given)
    leaves = [sorted(every).index(f) for f in given]
    possible = set[float]()
    for column, value in zip(run.search.columns, x, strict=True):
        if column.separates(leaves):
            below = [given[i] for i in column.order if column.x[i] <= value]
            above = [given[i] for i in column.order if column.x[i] >= value]
            possible |= {*below[-1:], *above[:1]}
            if len(every) == 1 and not (below and above):  # a cut beyond the data
                possible |= {-given[0]}
    return possible or {-math.inf, math.inf}
