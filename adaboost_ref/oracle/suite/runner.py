"""Judges the steps in order, and goes on after a failure.

The ordinary cases judge the six steps of the loop. Each further step has cases of its
own, which differ from those in one thing, so what goes wrong there is that step's
fault, unless a fault that is already known could have brought it on. Last come many
small cases of every nature.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from adaboost_ref.inputs.features import as_list
from adaboost_ref.oracle.declared import Declared, Terms
from adaboost_ref.oracle.diagnosis import faults
from adaboost_ref.oracle.diagnosis.checks import Standard
from adaboost_ref.oracle.diagnosis.failure import Failure, is_hidden, suspects
from adaboost_ref.oracle.diagnosis.scorecard import Scorecard, score
from adaboost_ref.oracle.diagnosis.summary import summarise
from adaboost_ref.oracle.diagnosis.waivers import Waivers
from adaboost_ref.oracle.judging import stops
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.report import EXTRAS, ORDINARY, Finding, Miss, Report, Step
from adaboost_ref.oracle.suite import troubles, witness
from adaboost_ref.oracle.suite.case import Case, read_case
from adaboost_ref.oracle.suite.cases import (
    LEAST_ORDINARY_ROWS,
    cases_for,
    ordinary_cases,
    small_cases,
    suite_cases,
    with_features,
)
from adaboost_ref.oracle.suite.examiner import Answers, Examiner, is_alike, is_costly
from adaboost_ref.subjects import Subject

# A further step passes only if its cases put this step to the test.
_NEEDS: Mapping[Step, Step] = {
    "zero-error": "zero-error",
    "unseen-rows": "unseen-rows",
    "long-run": "stop",
}
_NOT_TRIED: Mapping[Step, str] = {
    "labels": "labels other than -1 and +1",
    "classes": "more than two classes",
    "sample-weights": "sample weights",
    "unseen-rows": "new rows",
    "refit": "a second fit",
}


def run_suite(subject: Subject, declared: Declared, only: object = None) -> Report:
    """`only` is a case as JSON-like data, or a list of them, to judge the last."""
    if declared.variant == "r2":
        raise ValueError("the suite has no regression cases; judge r2 with check")
    if declared.variant == "gentle" and "classes" in declared.supports:
        raise ValueError("Gentle AdaBoost has two classes, so cannot support classes")
    runner = _Runner(subject, declared)
    if only is None:
        runner.judge_all()
    else:
        given = [only] if isinstance(only, Mapping) else as_list(only, "case")
        runner.judge_given([read_case(each) for each in given or [None]])
    return runner.report(is_whole=only is None)


class _Runner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self.examiner, self.declared = Examiner(subject, declared), declared
        every = suite_cases(EXTRAS) if declared.known_failures else []
        self.waivers = Waivers(declared.known_failures, (case.id for case in every))
        self.standard = Standard(declared, self.examiner.criteria)
        self.passed, self.findings = set[Step](), list[Finding]()
        self.runs, self.troubles, self.failed_cases = (
            list[Run](),
            list[Miss](),
            list[str](),
        )
        self.n_cases = self.n_excused = 0

    def judge_all(self) -> None:
        if not self._judge_ordinary():
            return
        further = [step for step in self.declared.steps if step not in ORDINARY]
        for step in further:
            if step != "long-run" or "update" in self.passed - self.standard.failed:
                self._judge_further(step)
        if all(map(self.waivers.of_finding, self.findings)):
            self._judge_small()
            self._try_known_cases(suite_cases([s for s in further if s in EXTRAS]))

    def judge_given(self, cases: Sequence[Case]) -> None:
        *_, (case, outcome) = self.examiner.outcomes(cases)
        is_refusal = isinstance(outcome, Miss) and outcome.kind == "refusal"
        findings = []
        if outcome is None or (is_refusal and self.examiner.ask([case]).excused):
            self.n_cases, self.passed = 1, {"stop"}
        elif isinstance(outcome, Miss):
            findings = [troubles.placed(self.examiner, case, outcome)]
        elif card := self._score(Answers({case: outcome})):
            self.standard = replace(self.standard, criteria=card.criteria)
            self.passed, findings = card.passed, card.findings()
        for finding in findings:
            self._add(self.examiner.shown_on(finding, case, cases))

    def _chosen(self, cases: Sequence[Case]) -> list[Case]:
        """Of the declared width, and without those that are known to fail."""
        unknown = [case for case in cases if not self.waivers.of_case(case.id)]
        return with_features(unknown, self.declared.features)

    def _score(self, answers: Answers, is_survey: bool = False) -> Scorecard | None:
        self.n_cases += len(answers.records) + answers.n_refused
        self.n_excused += len(answers.excused)
        if not answers.records:
            return None
        standard = replace(self.standard, is_survey=is_survey)
        card = score(list(answers.records.values()), standard)
        self.runs += card.runs
        return card

    def _add(self, finding: Finding) -> None:
        if all(finding.step != other.step for other in self.findings):
            self.findings.append(finding)
            named = {cause.name for each in self.findings for cause in each.causes}
            failed = suspects(self.findings)
            self.standard = replace(self.standard, failed=failed, named=named)

    def _add_trouble(self, case: Case, trouble: Miss, finding: Finding) -> None:
        self.troubles.append(trouble)
        self._add(witness.of_trouble(self.examiner, case, trouble, finding))

    def _new_troubles(self, answers: Answers) -> list[Case]:
        """The cases whose trouble no fault that is already known could bring on."""
        failed = self.standard.failed
        return [
            case
            for case, trouble in answers.troubles.items()
            if not is_hidden(troubles.symptom_of(case, trouble), failed)
            and not any(is_alike(trouble, known) for known in self.troubles)
            # A faulty search may find nothing at all in a few rows.
            and not ("search" in failed and len(case.y) < LEAST_ORDINARY_ROWS)
        ]

    def _add_all(self, answers: Answers, card: Scorecard | None) -> None:
        """Each to the step that it shows in."""
        for failure in card.failures if card else ():
            self._add(witness.of_failure(self.examiner, failure, answers))
        for case in self._new_troubles(answers)[:1]:
            finding = troubles.placed(self.examiner, case, answers.troubles[case])
            self._add_trouble(case, answers.troubles[case], finding)

    def _judge_ordinary(self) -> bool:
        """False if there is no point in going on."""
        examiner, cases = self.examiner, self._chosen(ordinary_cases())
        answers = examiner.ask(cases)
        for probe in troubles.kept_old_stumps, troubles.fixed_width:
            if finding := probe(examiner, answers):  # then other replies mean nothing
                self._add(finding)
                return False
        answers = troubles.less_zero_errors(examiner, answers, cases)
        if not (answers.is_complete or any(map(is_costly, answers.troubles.values()))):
            short = examiner.ask(_one_round(cases))  # which may still be judged
            answers.records |= short.records
            answers.is_complete = short.is_complete
        if card := self._score(answers, is_survey=True):
            scale = card.runs[0].rules.scale
            self.standard = replace(self.standard, criteria=card.criteria, scale=scale)
            self.passed = card.passed & {*ORDINARY} if answers.is_complete else set()
        self._add_all(answers, card)
        self.troubles += answers.troubles.values()
        return card is not None and answers.is_complete

    def _judge_further(self, step: Step) -> None:
        cases = self._chosen(cases_for(step))
        answers = self.examiner.ask(cases)
        holds = self._holds(step, answers)
        is_costly_again = any(map(is_costly, answers.troubles.values()))
        if not (
            holds or is_costly_again or step in ("long-run", *self.standard.failed)
        ):
            # An earlier fault may spoil only the later rounds.
            holds = self._holds(step, self.examiner.ask(_one_round(cases)))
            holds &= step == "constant-features"  # the others need those rounds
        if holds:
            self.passed.add(step)

    def _holds(self, step: Step, answers: Answers) -> bool:
        """Add the step's finding, if there is a new one. True if all is well."""
        card = self._score(answers)
        if new := self._new_troubles(answers):
            trouble = answers.troubles[new[0]]
            causes = troubles.causes_of(step, new, trouble.kind)
            finding = trouble.charged_to(step, causes=causes)
            if trouble.formula == "stop" and not self._learns_like_a_stump():
                finding = replace(finding, or_steps=["search"], undecided=True)
            self._add_trouble(new[0], trouble, finding)
        if new or card is None:
            return False
        if failure := _failure_of(step, card):
            finding = witness.of_failure(self.examiner, failure, answers)
            shown = [case for case in answers.records if case.id == finding.case]
            usual = troubles.causes_of(failure.step, shown, finding.kind)
            self._add(replace(finding, causes=finding.causes or usual))
        # A wrong number leaves no doubt if the fault that gives it has been named.
        doubts = [
            each
            for each in card.hidden
            if each.symptom != "numbers"
            or step == "long-run"
            or not any(cause.name in self.standard.named for cause in each.causes)
        ]
        # Another draw cannot tell a refusal from a ValueError that came after e = 0.
        if step == "zero-error" and self.declared.resamples and answers.excused:
            return False
        is_tested = step not in _NEEDS or _NEEDS[step] in card.tested
        return is_tested and not (failure or doubts or answers.troubles)

    def _learns_like_a_stump(self) -> bool:
        """If not, the learner may be at chance wherever the subject gives no rounds."""
        firsts = (next(run.rounds()) for run in self.runs)
        is_any = self.declared.has_any_learner
        return not is_any or all(map(stops.is_as_good_as_a_stump, firsts))

    def _judge_small(self) -> None:
        """The last net: these count only if the cases made for a step found nothing."""
        failed = self.standard.failed
        if not is_hidden("numbers", failed):
            cases = self._chosen(small_cases())
            answers = self.examiner.ask(
                [case for case in cases if not (failed and failed & {*case.edges})]
            )
            self._add_all(answers, self._score(answers))

    def _try_known_cases(self, cases: Sequence[Case]) -> None:
        for pattern in self.waivers.patterns:
            known = [case for case in cases if pattern in self.waivers.of_case(case.id)]
            answers = self.examiner.ask(with_features(known, self.declared.features))
            records = list(answers.records.values())
            if answers.troubles or (records and score(records, self.standard).failures):
                self.failed_cases.append(known[0].id)

    def report(self, is_whole: bool) -> Report:
        if not (self.findings or self.passed):
            miss = Miss("rounds", "no case passed, so there is no evidence")
            self._add(miss.charged_to(*ORDINARY, undecided=True))
        findings = sorted(self.findings, key=lambda found: found.step not in ORDINARY)
        report = summarise(self.passed, findings, self.runs, self.standard.criteria)
        declared = vars(Terms()) | self.declared.terms()
        notes = [
            f"a reply cannot set {name}; if its {value!r:.30} is meant, declare it"
            for name, value in self.examiner.ignored.items()
            if findings and str(value) != str(declared[name])
        ]
        if self.n_excused:
            notes.append(
                f"it refused {self.n_excused} cases that a stump can learn, as it may "
                "if its own learner is at chance there"
            )
        untried = [step for step in _NOT_TRIED if step not in self.declared.supports]
        if untried and is_whole and not findings:
            notes.append(
                f"not tried: {'; '.join(_NOT_TRIED[step] for step in untried)}. To try "
                f"them, add --supports {','.join(untried)}, or supports=[...] in Python"
            )
        undeclared = [f"{step} (not declared)" for step in untried]
        report = replace(
            report,
            checked=[
                f"{self.n_cases} case{'s' * (self.n_cases != 1)}",
                *report.checked,
            ],
            not_checked=[*report.not_checked, *undeclared],
            notes=[*report.notes, *notes],
            supports=[step for step in self.declared.steps if step in EXTRAS],
        )
        return self.waivers.applied_to(report, self.failed_cases)


def _one_round(cases: Sequence[Case]) -> list[Case]:
    return [replace(case, n_rounds=1) for case in cases]


def _failure_of(step: Step, card: Scorecard) -> Failure | None:
    """A fault that a step's cases are made to show is its own, whatever else failed."""
    own = [
        failure
        for failure in card.hidden
        if step in EXTRAS
        and any(c.step == step and not c.guess for c in failure.causes)
    ]
    if not (every := [*card.failures, *own]):
        return None
    failure = min(every, key=lambda each: all(cause.guess for cause in each.causes))
    alike = [f for f in (*card.failures, *card.hidden) if f.symptom == failure.symptom]
    causes = [cause for each in alike for cause in each.causes]
    if step == "zero-error" and failure.step == "vote":
        causes = [faults.ZERO_ERROR.cause()]
    step = "zero-error" if failure.step == "zero-error" else step
    return replace(failure, step=step, causes=causes, or_steps=(), undecided=False)
