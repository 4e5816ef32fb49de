"""The weaker check, for an object that shows nothing but fit and predict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain
from operator import add
from sys import float_info
from typing import Protocol

from adaboost_ref.formulas import next_weights, sign
from adaboost_ref.inputs.features import as_list
from adaboost_ref.inputs.settings import check_positive
from adaboost_ref.oracle.best_splits import Choice
from adaboost_ref.oracle.declared import STUMP_CRITERIA, Criterion
from adaboost_ref.oracle.diagnosis.faults import SECOND_FIT, ZERO_ONE_LABELS
from adaboost_ref.oracle.diagnosis.summary import with_waivers
from adaboost_ref.oracle.judging.rulebook import half_ln
from adaboost_ref.oracle.precision import DOUBLE_NOISE, SAME_ERROR, TOLERANCE
from adaboost_ref.oracle.report import Cause, Finding, Report, Step, unchecked
from adaboost_ref.oracle.suite import asserted
from adaboost_ref.oracle.suite.case import Case, reweighted
from adaboost_ref.oracle.suite.cases import suite_cases
from adaboost_ref.oracle.suite.examiner import missed
from adaboost_ref.oracle.suite.runner import case_patterns
from adaboost_ref.subjects import TIMEOUT, Trouble, guarded

_WEAKER = (
    "this is the weaker check: it sees only labels, and many faults leave the labels "
    "right; assert_conforms judges every round"
)
_CODINGS = {"labels-0-1": (0, 1), "labels-text": ("no", "yes")}
_BEHIND_THE_LABELS: Sequence[Step] = ("search", "error", "alpha", "update", "stop")
_TIE = 0


class Estimator(Protocol):
    """Its methods may be typed for lists, arrays or frames: `convert` makes those."""

    @property
    def fit(self) -> Callable[..., object]: ...
    @property
    def predict(self) -> Callable[..., object]: ...


@dataclass(frozen=True)
class _Trial:
    step: Step
    case: Case
    signs: Sequence[int]  # that every right AdaBoost gives
    coding: Sequence[object]
    causes: Sequence[Cause] = ()

    def coded(self, signs: Sequence[object]) -> list[object]:
        return [self.coding[sign == 1] for sign in signs]

    def fits(self) -> list[tuple[object, list[object]]]:
        cases = [case for case in (self.case.fit_first, self.case) if case]
        return [(case.as_json()["X"], self.coded(case.y)) for case in cases]

    def finding(self, got: list[object] | Finding) -> Finding:
        fits, wanted = self.fits(), self.coded(self.signs)
        if not isinstance(got, Finding):
            message = "its labels are not those that every right AdaBoost gives"
            got = Finding(self.step, "prediction", message, None, None, wanted, got)
        lines = [f"model = make({self.case.n_rounds})"]
        lines += [f"model.fit({X}, {y})" for X, y in fits]
        lines.append(f"assert list(model.predict({fits[-1][0]})) == {wanted}")
        return replace(
            got,
            step=self.step,
            causes=self.causes,
            or_steps=_BEHIND_THE_LABELS if self.step == "vote" else (),
            case=self.case.id,
            witness=self.case.given() | {"y": fits[-1][1]},
            reproduction="\n".join(lines),
        )


def assert_estimator_conforms(
    make: Callable[[int], Estimator],
    *,
    labels: Sequence[object] | None = None,
    convert: Callable[..., object] = list,
    known_failures: Mapping[str, str] | None = None,
    timeout: float = TIMEOUT,
) -> Report:
    """`make(n_rounds)` gives a new model. `convert` is applied to X and y."""
    __tracebackhide__ = True
    check_positive("timeout", timeout, 1e6)

    def predictions(trial: _Trial) -> list[object] | Finding:
        def run() -> list[object]:
            model = make(trial.case.n_rounds)
            for X, y in trial.fits():
                model.fit(convert(X), convert(y))
            return as_list(
                model.predict(convert(trial.fits()[-1][0])), "predict's result"
            )

        got = guarded(run, timeout)
        return missed(got).charged_to(trial.step) if isinstance(got, Trouble) else got

    trials, known = list(_trials(labels)), known_failures or {}
    patterns = case_patterns(
        known, [each.id for each in (*suite_cases(), *(t.case for t in trials))]
    )
    steps, findings, notes = unchecked(), list[Finding](), [_WEAKER]
    met: dict[str, str] = {}
    for trial in trials:
        if steps[trial.step] == "fail" or (
            findings and trial.step in ("refit", "labels") and steps["vote"] == "fail"
        ):
            continue
        got = predictions(trial)
        if got == trial.coded(trial.signs):
            steps[trial.step] = "pass"
        elif isinstance(got, Finding) and got.kind != "hang" and trial.step == "labels":
            notes.append(f"it declines the labels {list(trial.coding)}")
        elif matched := [p for p in patterns if fnmatchcase(trial.case.id, p)]:
            met |= {p: f"known failure {p}: {known[p]}" for p in matched}
        else:
            steps[trial.step] = "fail"
            findings.append(trial.finding(got))
    checked = [f"the labels on {len(trials)} cases"]
    report = Report(
        steps, findings, (), checked, ["the rounds"], (), list(dict.fromkeys(notes))
    )
    return asserted(with_waivers(report, known, met))


def _trials(labels: Sequence[object] | None) -> Iterator[_Trial]:
    """With `labels` given, no other labels are tried."""
    coding = (-1, 1) if labels is None else labels
    if len(coding) != 2:
        raise ValueError(f"labels must be two labels, the lesser first, not {labels!r}")
    settled = [
        _Trial(case.edges[0] if case.edges else "vote", case, signs, coding)
        for case, signs in _settled_cases()
        if len(case.edges) < 2
    ]
    ordinary = [trial for trial in settled if trial.step == "vote"]
    yield from sorted(settled, key=lambda trial: trial.step != "vote")
    # Each of these changes one thing in a case that has passed, so that is the cause.
    for trial in ordinary[:: len(ordinary) // 4]:
        case = trial.case
        negated = replace(case, y=[1 if y == -1 else -1 for y in case.y])
        second = replace(case, id="second-fit", fit_first=negated)
        yield replace(trial, step="refit", case=second, causes=[SECOND_FIT.cause()])
        for name, other in _CODINGS.items() if labels is None else ():
            found = [ZERO_ONE_LABELS.cause()] if other == (0, 1) else []
            yield _Trial("labels", replace(case, id=name), trial.signs, other, found)


@cache
def _settled_cases() -> Sequence[tuple[Case, Sequence[int]]]:
    """The small cases on which every legitimate variation gives the same labels."""
    settled = []
    for case in sorted(suite_cases(), key=lambda case: len(case.y)):
        if len(case.y) <= 8 and not case.has_fine_gaps():
            for n_rounds in range(min(case.n_rounds, 4), 2, -1):
                shorter = replace(case, n_rounds=n_rounds)
                outcomes = chain(_outcomes(shorter), _outcomes_of_real(shorter))
                first = next(outcomes)
                if _TIE not in first and all(other == first for other in outcomes):
                    settled.append((shorter, first))
                    break
    return settled


def _outcomes(case: Case) -> Iterator[Sequence[int]]:
    """The labels under each criterion, choice among ties and place to stop."""
    record = case.empty_record()
    X, y, n = record.X, record.y, len(record.y)

    def explore(
        criterion: Criterion, weights: list[float], sums: Sequence[float], m: int
    ) -> Iterator[Sequence[int]]:
        signs = _signs(sums)
        if m == case.n_rounds:
            yield signs
            return
        if m and all(s in (_TIE, label) for s, label in zip(signs, y, strict=True)):
            yield y  # it may stop at a training error of zero
        choice = Choice(record.search, weights)
        errors = {tuple(map(h, X)): e for h, e in choice.allowed(criterion)}
        if (
            max([choice.least_error_with_two_labels, *errors.values()])
            > 1 / 2 - SAME_ERROR
        ):
            yield signs
        for votes, e in errors.items():
            if e < DOUBLE_NOISE:
                yield y
            elif e < 1 / 2 + SAME_ERROR:
                a, later = half_ln(1 - e, e), reweighted(weights, record, votes, e)
                after = [f + a * h for f, h in zip(sums, votes, strict=True)]
                yield from explore(criterion, later, after, m + 1)

    for criterion in STUMP_CRITERIA:
        yield from explore(criterion, [1 / n] * n, [0.0] * n, 0)


def _outcomes_of_real(case: Case) -> Iterator[Sequence[int]]:
    """The same for Real AdaBoost as scikit-learn ran it, by default, up to 1.5."""
    record, least = case.empty_record(), float_info.epsilon
    X, y, n = record.X, record.y, len(record.y)

    def explore(
        weights: Sequence[float], sums: Sequence[float], m: int
    ) -> Iterator[Sequence[int]]:
        if m == case.n_rounds:
            yield _signs(sums)
            return
        for j, value, *sides in Choice(record.search, weights).best("gini"):
            shares = [[max(w / sum(side), least) for w in side] for side in sides]
            low, high = (half_ln(plus, minus) for minus, plus in shares)
            outputs = [low if x[j] <= value else high for x in X]
            raised = next_weights(weights, 1.0, y, outputs, 1.0)
            after = [max(w / sum(raised), least) for w in raised]
            yield from explore(after, list(map(add, sums, outputs)), m + 1)

    return explore([1 / n] * n, [0.0] * n, 0)


def _signs(sums: Sequence[float]) -> list[int]:
    return [sign(f) if abs(f) > TOLERANCE else _TIE for f in sums]
