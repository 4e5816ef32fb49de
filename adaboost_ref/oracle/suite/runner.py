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
from adaboost_ref.oracle.diagnosis.failure import LOOP, Failure, is_hidden
from adaboost_ref.oracle.diagnosis.scorecard import Scorecard, Standard, score
from adaboost_ref.oracle.diagnosis.summary import (
    check_waivers,
    summarise,
    waivers_of,
    with_waivers,
)
from adaboost_ref.oracle.judging.replay import Run, follow
from adaboost_ref.oracle.judging.rulebook import Rules
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import (
    EXTRAS,
    ORDINARY,
    STEPS,
    Cause,
    Finding,
    Miss,
    Report,
    Step,
    unchecked,
)
from adaboost_ref.oracle.subjects import Subject
from adaboost_ref.oracle.suite import witness
from adaboost_ref.oracle.suite.case import Case, read_case
from adaboost_ref.oracle.suite.cases import (
    LEAST_ORDINARY_ROWS,
    cases_for,
    ordinary_cases,
    small_cases,
    suite_cases,
    with_features,
)
from adaboost_ref.oracle.suite.examiner import Answers, Examiner, is_alike

_USUAL_WIDTHS = (2, 3, 4, 1)
_CASES_OF_A_WIDTH = 4
_LONG_RUN = 1000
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


def _one_round(cases: Sequence[Case]) -> list[Case]:
    return [replace(case, n_rounds=1) for case in cases]


class _Runner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self._examiner, self._declared = Examiner(subject, declared), declared
        self._standard = Standard(declared, self._examiner.criteria)
        self._known = declared.known_failures or {}
        ids = [case.id for case in suite_cases(EXTRAS)] if self._known else []
        self._patterns = case_patterns(self._known, ids)
        self._met: dict[str, str] = {}
        self._steps, self._findings = unchecked(), list[Finding]()
        self._runs: list[Run] = []
        self._troubles: list[Miss] = []  # that the ordinary cases met
        self._n_cases = self._n_excused = 0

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
    def _failed(self) -> set[Step]:
        return {s for found in self._findings for s in (found.step, *found.or_steps)}

    @property
    def _named(self) -> set[str]:
        return {cause.name for found in self._findings for cause in found.causes}

    def _chosen(self, cases: Sequence[Case]) -> list[Case]:
        """Of the declared width, and without those that are known to fail."""
        kept = [
            c for c in cases if not any(fnmatchcase(c.id, p) for p in self._patterns)
        ]
        return with_features(kept, self._declared.features)

    def _score(self, answers: Answers, is_survey: bool = False) -> Scorecard | None:
        self._n_cases += len(answers.records) + answers.n_refused
        self._n_excused += len(answers.excused)
        if not answers.records:
            return None
        standard = replace(
            self._standard, failed=self._failed, named=self._named, is_survey=is_survey
        )
        card = score([record for _, record in answers.records], standard)
        self._runs += card.runs
        return card

    def _add(self, finding: Finding) -> None:
        if self._steps[finding.step] != "fail":
            self._findings.append(finding)
            self._steps[finding.step] = "fail"

    def _add_failure(
        self, failure: Failure, answers: Answers, step: Step | None = None
    ) -> None:
        finding = witness.of_failure(self._examiner, failure, answers)
        self._add(replace(finding, step=step, or_steps=()) if step else finding)

    def _add_trouble(self, case: Case, trouble: Miss, finding: Finding) -> None:
        self._add(witness.of_trouble(self._examiner, case, trouble, finding))

    def _judge_ordinary(self) -> bool:
        """False if there is no point in going on."""
        cases = self._chosen(ordinary_cases())
        if self._keeps_old_stumps(cases[:2]):
            return False
        answers = self._examiner.ask(cases)
        if self._has_a_fixed_width(answers):
            return False
        answers = self._less_zero_errors(answers, cases)
        troubles = [(c, t, self._placed(c, t)) for c, t in answers.troubles[:1]]
        self._troubles += [trouble for _, trouble, _ in troubles]
        if not answers.is_complete and troubles[0][2].step == "update":
            first_rounds = self._examiner.ask(_one_round(cases))
            answers = replace(
                first_rounds, records=answers.records + first_rounds.records
            )
        if card := self._score(answers, is_survey=True):
            scale = card.runs[0].rules.scale
            self._standard = replace(
                self._standard, criteria=card.criteria, scale=scale
            )
            for failure in card.failures:
                self._add_failure(failure, answers)
            passed = [
                s for s in ORDINARY if card.steps[s] == "pass" and answers.is_complete
            ]
            self._steps.update(dict.fromkeys(passed, "pass"))
        for case, trouble, finding in troubles:
            self._steps.update(
                {
                    s: "not checked"
                    for s in (finding.step, *finding.or_steps)
                    if self._steps[s] == "pass" and not is_hidden("crash", self._failed)
                }
            )
            if not is_hidden("crash", self._failed):
                self._add_trouble(case, trouble, finding)
        return card is not None and answers.is_complete

    def _keeps_old_stumps(self, pair: Sequence[Case]) -> bool:
        """The two mirror each other. After this fault, no later reply means anything."""

        def has_too_many(answers: Answers) -> list[Record]:
            second = answers.records[1:]
            return [record for case, record in second if record.rounds[case.n_rounds :]]

        answers = self._examiner.ask(pair)
        if any(trouble.kind == "hang" for _, trouble in answers.troubles):
            ((case, trouble),) = answers.troubles[-1:]
            self._add_trouble(case, trouble, self._placed(case, trouble))
            return True
        runs = [follow(r, Rules(**vars(r.terms))) for r in has_too_many(answers)]
        if not any(map(faults.SECOND_FIT.fits, runs)):
            return False
        smaller = [replace(case, X=case.X[:3], y=case.y[:3]) for case in pair]
        pair = smaller if has_too_many(self._examiner.ask(smaller)) else pair
        miss = Miss("rounds", "a second fit has more rounds than were asked for")
        finding = miss.charged_to("refit", [faults.SECOND_FIT.cause()])
        self._add(witness.shown_on(self._examiner, finding, pair[1], pair))
        return True

    def _has_a_fixed_width(self, answers: Answers) -> bool:
        """Whether it answers no case as wide as one that it failed, and all of another."""

        def answered(width: int) -> Answers:
            cases = with_features(ordinary_cases()[::-4], width)[-_CASES_OF_A_WIDTH:]
            return self._examiner.ask(cases)

        for case, trouble in (answers.troubles or answers.excused)[:1]:
            if (
                self._declared.features
                or trouble.kind == "hang"
                or "flooded" in trouble.message
            ):
                return False
            if answered(len(case.X[0])).records:
                return False
            for width in _USUAL_WIDTHS:
                if len(answered(width).records) == _CASES_OF_A_WIDTH:
                    finding = trouble.charged_to(
                        "search", [faults.FEATURES.cause(c=width)]
                    )
                    self._add(witness.shown_on(self._examiner, finding, case, [case]))
                    return True
        return False

    def _less_zero_errors(self, answers: Answers, cases: Sequence[Case]) -> Answers:
        """A learner that is stronger than a stump meets e = 0 on ordinary data too."""
        first = [
            trouble for _, trouble in answers.troubles[:1] if trouble.kind != "hang"
        ]
        if not (first and self._declared.criterion == "any"):
            return answers
        separable = self._examiner.ask(self._chosen(cases_for("zero-error"))).troubles
        if not any(is_alike(first[0], trouble) for _, trouble in separable):
            return answers
        if not answers.is_complete:
            answers = self._examiner.ask(cases, is_patient=True)
        if not any(record.rounds[1:] for _, record in answers.records):
            return answers
        others = [pair for pair in answers.troubles if not is_alike(pair[1], first[0])]
        return replace(answers, troubles=others, is_complete=answers.is_complete)

    def _placed(self, case: Case, trouble: Miss) -> Finding:
        """With no numbers to go by, see whether one round gets an answer."""
        if (
            trouble.formula == "stop"
        ):  # for want of a good stump or a right error, perhaps
            return trouble.charged_to("stop", (), ["search", "error"])
        if trouble.formula:
            return trouble.charged_to(trouble.formula)
        if (
            trouble.kind in ("crash", "refusal")
            and self._examiner.ask(_one_round([case])).records
        ):
            return trouble.charged_to("update", (), ["stop"])
        return trouble.charged_to("search", (), ORDINARY[1:])

    def _judge_further(self, step: Step) -> None:
        cases = self._chosen(cases_for(step))
        answers = self._examiner.ask(cases)
        if self._is_sound(step, answers):
            self._steps[step] = "fail" if self._steps[step] == "fail" else "pass"
        elif (
            self._steps[step] != "fail"
            and step != "long-run"
            and self._failed & {*LOOP}
        ):
            # An earlier fault may spoil only the later rounds.
            has_hung = any(trouble.kind == "hang" for _, trouble in answers.troubles)
            answers = self._examiner.ask([] if has_hung else _one_round(cases))
            if self._is_sound(step, answers) and step == "constant-features":
                self._steps[step] = "pass"

    def _is_sound(self, step: Step, answers: Answers) -> bool:
        """Add the step's finding, if there is a new one. True if all is well."""
        card, named = self._score(answers), self._named
        if troubles := [pair for pair in answers.troubles if self._is_new(step, *pair)]:
            (case, trouble), causes = troubles[0], _causes_of_trouble(step, troubles)
            self._add_trouble(case, trouble, trouble.charged_to(step, causes))
        if troubles or card is None:
            return False
        # A fault that these cases are made to show is this step's, whatever else failed.
        own = [
            f
            for f in card.hidden
            if any(c.step == step and not c.guess for c in f.causes) and f.step != step
        ]
        for failure in sorted(
            card.failures or own, key=lambda f: all(c.guess for c in f.causes)
        )[:1]:
            causes = [
                c
                for f in (*card.failures, *card.hidden)
                if f.symptom == failure.symptom
                for c in f.causes
            ]
            if step == "zero-error" and failure.step == "vote":
                causes = [faults.ZERO_ERROR.cause()]
            charged = "zero-error" if failure.step == "zero-error" else step
            self._add_failure(replace(failure, causes=causes), answers, charged)
        is_familiar = step != "long-run" and all(
            f.symptom == "numbers"
            and f.step != step
            and any(c.name in named for c in f.causes)
            for f in card.hidden
        )
        needs: Step = (
            step
            if step in ("zero-error", "unseen-rows")
            else "stop"
            if step == "long-run"
            else step
        )
        is_tested = needs in card.tested or step not in (
            "zero-error",
            "unseen-rows",
            "long-run",
        )
        return (
            is_tested
            and not (card.failures or own or answers.troubles)
            and (is_familiar or not card.hidden)
        )

    def _is_new(self, step: Step, case: Case, trouble: Miss) -> bool:
        """Whether no fault that is already known could have brought this trouble on."""
        failed = self._failed
        if trouble.formula == "stop":
            return not (
                is_hidden("refusal", failed)
                or (self._declared.has_any_learner and "zero-error" in failed)
            )
        if any(is_alike(trouble, other) for other in self._troubles) and (
            case.n_rounds > 1 or "update" not in failed
        ):
            return False
        if self._declared.criterion == "any" and "zero-error" in failed:
            return False
        if "search" in failed and len(case.y) < LEAST_ORDINARY_ROWS:
            return False
        return (
            step == "zero-error" or case.n_rounds == 1 or not is_hidden("crash", failed)
        )

    def _judge_small(self) -> None:
        """The last net: these count only if the cases made for a step found nothing."""
        if is_hidden("numbers", failed := self._failed):
            return
        cases = self._chosen(small_cases())
        if failed:
            cases = [case for case in cases if not failed & set(case.edges)]
        answers = self._examiner.ask(cases)
        for failure in card.failures if (card := self._score(answers)) else ():
            self._add_failure(failure, answers)
        for case, trouble in answers.troubles[:1]:
            finding = (
                trouble.charged_to(case.edges[0])
                if case.edges
                else self._placed(case, trouble)
            )
            if finding.step not in self._failed and self._is_new(
                finding.step, case, trouble
            ):
                self._add_trouble(case, trouble, replace(finding, or_steps=()))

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
            findings = [
                outcome.charged_to(case.edges[0])
                if case.edges
                else self._placed(case, outcome)
            ]
        elif card := self._score(Answers([(case, outcome)])):
            self._steps, self._standard = (
                card.steps,
                replace(self._standard, criteria=card.criteria),
            )
            findings = [found for f in card.failures if (found := f.finding(f.runs[0]))]
        self._findings = [
            witness.shown_on(self._examiner, f, case, cases) for f in findings
        ]
        self._steps.update({finding.step: "fail" for finding in findings})

    def report(self, is_whole: bool) -> Report:
        if not self._findings and "pass" not in self._steps.values():
            self._add(
                Finding("search", "rounds", "no case passed, so there is no evidence")
            )
        findings = sorted(self._findings, key=lambda found: found.step not in ORDINARY)
        report = summarise(self._steps, findings, self._runs, self._standard.criteria)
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


def _causes_of_trouble(
    step: Step, troubles: Sequence[tuple[Case, Miss]]
) -> list[Cause]:
    """The subject answers ordinary cases, and these differ from them in one thing."""
    cases, has_hung = [case for case, _ in troubles], troubles[0][1].kind == "hang"
    if step == "zero-error" and any(len(c.y) >= LEAST_ORDINARY_ROWS for c in cases):
        return [faults.ZERO_ERROR.cause()]
    if step == "constant-features" and all(c.has_a_constant_feature() for c in cases):
        return [faults.CONSTANT_COLUMN.cause()]
    if step == "long-run" and cases[0].n_rounds > _LONG_RUN and not has_hung:
        return [replace(faults.NEVER_RESCALED.cause(), guess=True)]
    return []
