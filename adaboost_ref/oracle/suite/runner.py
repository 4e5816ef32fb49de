"""Judges the steps in order, and goes on after a failure.

The ordinary cases judge the six steps of the loop. Each further step has cases of its
own, which differ from those in one thing, so what goes wrong there is that step's
fault, unless a fault that is already known could have brought it on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from adaboost_ref.inputs.features import as_list
from adaboost_ref.oracle.declared import Declared, Terms
from adaboost_ref.oracle.diagnosis import faults
from adaboost_ref.oracle.diagnosis.checks import Standard
from adaboost_ref.oracle.diagnosis.failure import Failure, is_hidden, suspects
from adaboost_ref.oracle.diagnosis.scorecard import Scorecard, score
from adaboost_ref.oracle.diagnosis.summary import (
    check_waivers,
    summarise,
    waivers_of,
    with_waivers,
)
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.judging.rulebook import Scale
from adaboost_ref.oracle.report import (
    EXTRAS,
    ORDINARY,
    STEPS,
    Finding,
    Miss,
    Report,
    Step,
    unchecked,
)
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
        raise ValueError(
            "the suite has no regression cases; judge an r2 run with check"
        )
    if declared.variant == "gentle" and "classes" in declared.supports:
        raise ValueError(
            "Gentle AdaBoost has two classes, so it cannot support classes"
        )
    runner = _Runner(subject, declared)
    if only is None:
        runner.judge_all()
    else:
        given = [only] if isinstance(only, Mapping) else as_list(only, "case")
        runner.judge_given([read_case(each) for each in given or [None]])
    return runner.report(is_whole=only is None)


def case_patterns(known: Mapping[str, str], ids: Sequence[str]) -> list[str]:
    """The known failures that name cases, and not a step or a cause."""
    others = [name for name in known if name not in (*STEPS, *faults.CAUSE_NAMES)]
    patterns = [p for p in others if any(fnmatchcase(id_, p) for id_ in ids)]
    check_waivers(known, patterns)
    return patterns


class _Runner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self._examiner, self._declared = Examiner(subject, declared), declared
        self._known = declared.known_failures or {}
        ids = [case.id for case in suite_cases(EXTRAS)] if self._known else []
        self._patterns = case_patterns(self._known, ids)
        self._met: dict[str, str] = {}  # a note for each of those that was needed
        self._steps, self._findings = unchecked(), list[Finding]()
        self._runs: list[Run] = []
        self._n_cases = self._n_excused = 0
        # The ordinary cases settle these.
        self._criteria = self._examiner.criteria
        self._scale: Scale | None = None
        self._usual_troubles: list[Miss] = []

    def judge_all(self) -> None:
        if not self._judge_ordinary():
            return
        further = [step for step in self._declared.steps if step not in ORDINARY]
        for step in further:
            if step != "long-run" or self._steps["update"] == "pass":
                self._judge_further(step)
        if all(waivers_of(finding, self._known) for finding in self._findings):
            self._judge_small()
            self._try_known_cases(suite_cases([s for s in further if s in EXTRAS]))

    @property
    def _standard(self) -> Standard:
        failed = {s for f in self._findings for s in suspects(f.step, f.or_steps)}
        named = {cause.name for found in self._findings for cause in found.causes}
        return Standard(self._declared, self._criteria, self._scale, failed, named)

    def _chosen(self, cases: Sequence[Case]) -> list[Case]:
        """Of the declared width, and without those that are known to fail."""
        known = {c.id for c in cases for p in self._patterns if fnmatchcase(c.id, p)}
        return with_features(
            [c for c in cases if c.id not in known], self._declared.features
        )

    def _score(self, answers: Answers, is_survey: bool = False) -> Scorecard | None:
        self._n_cases += len(answers.records) + answers.n_refused
        self._n_excused += len(answers.excused)
        if not answers.records:
            return None
        records = [record for _, record in answers.records]
        card = score(records, replace(self._standard, is_survey=is_survey))
        self._runs += card.runs
        return card

    def _add(self, finding: Finding) -> None:
        if self._steps[finding.step] != "fail":
            doubted = [step for step in finding.or_steps if self._steps[step] == "pass"]
            self._steps.update(dict.fromkeys(doubted, "not checked"))
            self._steps[finding.step] = "fail"
            others = [step for step in finding.or_steps if step != finding.step]
            self._findings.append(replace(finding, or_steps=others))

    def _judge_ordinary(self) -> bool:
        """False if there is no point in going on."""
        examiner, cases = self._examiner, self._chosen(ordinary_cases())
        answers = examiner.ask(cases)
        # After either of these, the other replies mean nothing.
        if found := troubles.kept_old_stumps(examiner, answers) or troubles.fixed_width(
            examiner, answers
        ):
            self._add(found)
            return False
        answers = troubles.less_zero_errors(examiner, answers, cases)
        first = [
            (c, t, troubles.placed(examiner, c, t)) for c, t in answers.troubles[:1]
        ]
        if not answers.is_complete and first[0][2].step == "update":
            short = examiner.ask(troubles.one_round(cases))
            answers = replace(short, records=answers.records + short.records)
        if card := self._score(answers, is_survey=True):
            self._criteria, self._scale = card.criteria, card.runs[0].rules.scale
            passed = [step for step in ORDINARY if card.steps[step] == "pass"]
            self._steps.update(dict.fromkeys(passed * answers.is_complete, "pass"))
            for failure in card.failures:
                self._add(witness.of_failure(examiner, failure, answers))
        for case, trouble, finding in first:
            self._usual_troubles.append(trouble)
            if not is_hidden("crash", self._standard.failed):
                self._add(witness.of_trouble(examiner, case, trouble, finding))
        return card is not None and answers.is_complete

    def _judge_further(self, step: Step) -> None:
        cases = self._chosen(cases_for(step))
        answers = self._examiner.ask(cases)
        is_sound = self._is_sound(step, answers)
        may_retry = step != "long-run" and not any(
            is_costly(t) for _, t in answers.troubles
        )
        if may_retry and not is_sound and self._steps[step] != "fail":
            # An earlier fault may spoil only the later rounds.
            answers = self._examiner.ask(troubles.one_round(cases))
            is_sound = self._is_sound(step, answers) and step == "constant-features"
        if is_sound and self._steps[step] != "fail":
            self._steps[step] = "pass"

    def _is_sound(self, step: Step, answers: Answers) -> bool:
        """Add the step's finding, if there is a new one. True if all is well."""
        card, named = self._score(answers), self._standard.named
        if new := [pair for pair in answers.troubles if self._is_new(step, *pair)]:
            case, trouble = new[0]
            causes = troubles.causes_of(step, [each for each, _ in new], trouble.kind)
            finding = trouble.charged_to(step, causes)
            self._add(witness.of_trouble(self._examiner, case, trouble, finding))
        if new or card is None:
            return False
        if failure := _failure_of(step, card):
            finding = witness.of_failure(self._examiner, failure, answers)
            charged = "zero-error" if failure.step == "zero-error" else step
            shown = [case for case, _ in answers.records if case.id == finding.case]
            usual = troubles.causes_of(charged, shown, finding.kind) if shown else []
            causes = [*finding.causes] or [cause for cause in usual if cause.guess]
            self._add(replace(finding, step=charged, or_steps=(), causes=causes))
        # A wrong number leaves no doubt if the fault that gives it has been named.
        doubts = [
            f
            for f in card.hidden
            if f.symptom != "numbers"
            or step == "long-run"
            or not any(c.name in named for c in f.causes)
        ]
        is_tested = step not in _NEEDS or _NEEDS[step] in card.tested
        # Another draw cannot tell a refusal from a ValueError that came after e = 0.
        if step == "zero-error" and self._declared.resamples and answers.excused:
            return False
        return is_tested and not (failure or doubts or answers.troubles)

    def _is_new(self, step: Step, case: Case, trouble: Miss) -> bool:
        """Whether no fault that is already known could have brought this trouble on."""
        failed = self._standard.failed
        if self._declared.has_any_learner and "zero-error" in failed:
            return False  # which such a learner may meet on any case
        if trouble.formula == "stop":
            return not is_hidden("refusal", failed)
        if any(is_alike(trouble, usual) for usual in self._usual_troubles):
            return case.n_rounds == 1 and self._steps["update"] == "fail"
        if "search" in failed and len(case.y) < LEAST_ORDINARY_ROWS:
            return False
        is_before_any_update = step == "zero-error" or case.n_rounds == 1
        return is_before_any_update or not is_hidden("crash", failed)

    def _judge_small(self) -> None:
        """The last net: these count only if the cases made for a step found nothing."""
        examiner, failed = self._examiner, set(self._standard.failed)
        if is_hidden("numbers", failed):
            return
        cases = [
            c
            for c in self._chosen(small_cases())
            if not (failed and failed & set(c.edges))
        ]
        answers = examiner.ask(cases)
        for failure in card.failures if (card := self._score(answers)) else ():
            self._add(witness.of_failure(examiner, failure, answers))
        for case, trouble in answers.troubles[:1]:
            step = self._placed(case, trouble).step
            if self._steps[step] != "fail" and self._is_new(step, case, trouble):
                self._add(
                    witness.of_trouble(
                        examiner, case, trouble, trouble.charged_to(step)
                    )
                )

    def _placed(self, case: Case, trouble: Miss) -> Finding:
        if case.edges:
            return trouble.charged_to(case.edges[0])
        return troubles.placed(self._examiner, case, trouble)

    def _try_known_cases(self, cases: Sequence[Case]) -> None:
        for pattern in self._patterns:
            matched = [case for case in cases if fnmatchcase(case.id, pattern)]
            answers = self._examiner.ask(
                with_features(matched, self._declared.features)
            )
            records = [record for _, record in answers.records]
            if answers.troubles or (
                records and score(records, self._standard).failures
            ):
                self._met[pattern] = f"known failure {pattern}: {self._known[pattern]}"

    def judge_given(self, cases: Sequence[Case]) -> None:
        *_, (case, outcome) = self._examiner.outcomes(cases)
        is_refusal = isinstance(outcome, Miss) and outcome.kind == "refusal"
        findings = []
        if outcome is None or (is_refusal and self._examiner.ask([case]).excused):
            self._n_cases, self._steps["stop"] = 1, "pass"
        elif isinstance(outcome, Miss):
            findings = [self._placed(case, outcome)]
        elif card := self._score(Answers([(case, outcome)])):
            self._criteria, findings = card.criteria, card.findings()
            self._steps.update({s: o for s, o in card.steps.items() if o == "pass"})
        for finding in findings:
            self._add(witness.shown_on(self._examiner, finding, case, cases))

    def report(self, is_whole: bool) -> Report:
        if not self._findings and "pass" not in self._steps.values():
            self._add(
                Finding("search", "rounds", "no case passed, so there is no evidence")
            )
        findings = sorted(self._findings, key=lambda found: found.step not in ORDINARY)
        report = summarise(self._steps, findings, self._runs, self._criteria)
        declared = vars(Terms()) | self._declared.terms()
        notes = [
            f"a reply cannot set {name}; if its {value!r:.30} is meant, declare it"
            for name, value in self._examiner.ignored.items()
            if findings and str(value) != str(declared[name])
        ]
        if self._n_excused:
            notes.append(
                f"it refused {self._n_excused} cases that a stump can learn, as it may "
                "if its own learner is at chance there"
            )
        untried = [step for step in _NOT_TRIED if step not in self._declared.supports]
        if untried and is_whole and not findings:
            notes.append(
                f"not tried: {'; '.join(_NOT_TRIED[step] for step in untried)}. To try "
                f"them, add --supports {','.join(untried)}, or supports=[...] in Python"
            )
        report = replace(
            report,
            checked=[
                f"{self._n_cases} case{'s' * (self._n_cases != 1)}",
                *report.checked,
            ],
            not_checked=[
                *report.not_checked,
                *(f"{s} (not declared)" for s in untried),
            ],
            notes=[*report.notes, *notes],
            supports=[step for step in self._declared.steps if step in EXTRAS],
        )
        return with_waivers(report, self._known, self._met)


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
    return replace(failure, causes=causes)
