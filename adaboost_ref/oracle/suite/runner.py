"""Judges the steps in order, and goes on after a failure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from adaboost_ref.inputs.features import as_list
from adaboost_ref.oracle.declared import EXTRAS, Declared, Terms
from adaboost_ref.oracle.diagnosis import causes, score
from adaboost_ref.oracle.diagnosis.arithmetic import is_a_second_fit
from adaboost_ref.oracle.diagnosis.charges import ARITHMETIC
from adaboost_ref.oracle.diagnosis.failure import Failure
from adaboost_ref.oracle.diagnosis.steps import Scorecard
from adaboost_ref.oracle.diagnosis.summary import (
    CAUSE_NAMES,
    check_waivers,
    summarise,
    waivers_of,
    with_waivers,
)
from adaboost_ref.oracle.judging.conventions import Convention, Scale, last_place, says
from adaboost_ref.oracle.judging.runs import Run, follow
from adaboost_ref.oracle.judging.stops import too_many_rounds
from adaboost_ref.oracle.judging.votes import votes_with_no_say
from adaboost_ref.oracle.record import Record
from adaboost_ref.oracle.report import (
    EDGES,
    ORDINARY,
    STEPS,
    Cause,
    Finding,
    Report,
    Step,
    unchecked,
)
from adaboost_ref.oracle.subjects import Subject
from adaboost_ref.oracle.suite import witness
from adaboost_ref.oracle.suite.case import Case, read_case
from adaboost_ref.oracle.suite.cases import (
    cases_for,
    ordinary_cases,
    small_cases,
    suite_cases,
)
from adaboost_ref.oracle.suite.examiner import Answers, Examiner, is_alike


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
    return runner.report()


def case_patterns(known: Mapping[str, str], ids: Sequence[str]) -> list[str]:
    """The known failures that name cases, and not a step or a cause."""
    others = [name for name in known if name not in (*STEPS, *CAUSE_NAMES)]
    patterns = [p for p in others if any(fnmatchcase(id_, p) for id_ in ids)]
    check_waivers(known, patterns)
    return patterns


class _Runner:
    def __init__(self, subject: Subject, declared: Declared) -> None:
        self._examiner, self._declared = Examiner(subject, declared), declared
        self._known = declared.known_failures or {}
        ids = [case.id for case in suite_cases(EXTRAS)] if self._known else []
        self._patterns = case_patterns(self._known, ids)
        self._met: dict[str, str] = {}
        self._steps, self._findings = unchecked(), list[Finding]()
        self._runs: list[Run] = []
        self._ordinary_troubles: list[Finding] = []
        self._n_cases = 0
        # The ordinary cases settle these, and the other cases are held to them.
        self._criteria = self._examiner.criteria
        self._scale: Scale | None = None

    def judge_all(self) -> None:
        if not self._judge_ordinary():
            return
        extras = [step for step in EXTRAS if step in self._declared.supports]
        for step in *EDGES, *extras:
            if step != "long-run" or self._steps["update"] == "pass":
                self._judge_edge(step)
        if all(waivers_of(finding, self._known) for finding in self._findings):
            self._judge_small()
            self._try_known_cases(suite_cases(extras))

    def _is_hidden(self, *steps: Step) -> bool:
        """Whether a fault in one of these steps is already on the scorecard."""
        return any({f.step, *f.or_steps} & set(steps) for f in self._findings)

    def _unknown(self, cases: Sequence[Case]) -> list[Case]:
        return [
            c for c in cases if not any(fnmatchcase(c.id, p) for p in self._patterns)
        ]

    def _score(self, answers: Answers) -> Scorecard | None:
        self._n_cases += len(answers.records) + answers.refusals
        if not answers.records:
            return None
        records = [record for _, record in answers.records]
        card = score(records, self._declared, self._criteria, self._scale)
        self._runs += card.runs
        return card

    def _add(self, finding: Finding) -> None:
        self._findings.append(finding)
        self._steps[finding.step] = "fail"

    def _add_failure(self, failure: Failure, card: Scorecard, answers: Answers) -> None:
        runs = [
            (case, run)
            for (case, _), run in zip(answers.records, card.runs, strict=True)
        ]
        self._add(witness.of_failure(self._examiner, failure, runs))

    def _judge_ordinary(self) -> bool:
        """False if there is no point in going on."""
        cases = self._unknown(ordinary_cases())
        answers = self._examiner.ask(cases[:2])
        if self._keeps_old_stumps(answers):
            return False
        self._examiner.ask(cases[2:], after=answers)
        troubles = [(case, self._placed(case, t)) for case, t in answers.troubles[:1]]
        self._ordinary_troubles = [trouble for _, trouble in troubles]
        if not answers.is_complete and troubles[0][1].step == "update":
            answers = Answers(answers.records)
            self._examiner.ask([replace(c, n_rounds=1) for c in cases], after=answers)
        if card := self._score(answers):
            self._criteria, self._scale = card.criteria, card.runs[0].convention.scale
            if answers.is_complete:
                self._steps.update({step: card.steps[step] for step in ORDINARY})
            for failure in card.failures:
                self._add_failure(failure, card, answers)
        for case, trouble in troubles:
            # Wrong numbers can lead to a crash, which is then no finding of its own.
            if not self._is_hidden(trouble.step, "search", *ARITHMETIC):
                passed = [s for s in trouble.or_steps if self._steps[s] == "pass"]
                self._steps.update(dict.fromkeys(passed, "not checked"))
                self._add(witness.of_trouble(self._examiner, case, trouble))
        return card is not None and answers.is_complete

    def _keeps_old_stumps(self, answers: Answers) -> bool:
        """Then no later reply means anything."""
        runs = [self._followed(record) for _, record in answers.records[1:]]
        if not any(too_many_rounds(run) and is_a_second_fit(run) for run in runs):
            return False
        pair = [case for case, _ in answers.records]
        smaller = [replace(case, X=case.X[:3], y=case.y[:3]) for case in pair]
        again = self._examiner.ask(smaller).records[1:]
        if any(too_many_rounds(self._followed(record)) for _, record in again):
            pair = smaller
        message = "a second fit has more rounds than were asked for"
        finding = Finding("refit", "rounds", message, causes=[causes.SECOND_FIT])
        shown = witness.Witness(pair[1], None, finding)
        self._add(witness.with_reproduction(self._examiner, shown, pair))
        return True

    def _followed(self, record: Record) -> Run:
        return follow(record, Convention(), self._declared.tolerance)

    def _placed(self, case: Case, trouble: Finding) -> Finding:
        """With no numbers to go by, see whether one round gets an answer."""
        if trouble.step != "search":
            return trouble
        one_round = [replace(case, n_rounds=1)]
        if (
            trouble.kind in ("crash", "refusal")
            and self._examiner.ask(one_round).records
        ):
            return replace(trouble, step="update", or_steps=["stop"])
        return replace(trouble, or_steps=ORDINARY[1:])

    def _judge_edge(self, step: Step) -> None:
        """What goes wrong on its cases is this step's failure, unless seen before."""
        cases = self._unknown(cases_for(step))
        answers = self._examiner.ask(cases[:1])  # alone, so that a hang is met once
        self._examiner.ask(cases[1:], after=answers)
        has_hung = any(trouble.kind == "hang" for _, trouble in answers.troubles)
        if self._judge_answers(step, answers, self._ordinary_troubles):
            self._steps[step] = "pass"
        elif self._steps[step] != "fail" and step != "long-run" and not has_hung:
            # An earlier fault may spoil only the later rounds.
            answers = self._examiner.ask([replace(c, n_rounds=1) for c in cases])
            met = [each for each in self._ordinary_troubles if each.step != "update"]
            if self._judge_answers(step, answers, met) and step == "constant-features":
                self._steps[step] = "pass"

    def _judge_answers(
        self, step: Step, answers: Answers, met: Sequence[Finding]
    ) -> bool:
        """Add the step's finding, if there is a new one. True if all is well."""
        card = self._score(answers)
        failures = card.failures if card else []
        new = [failure for failure in failures if not self._is_explained(failure)]
        troubles = [(c, t) for c, t in answers.troubles if not self._explains(t, met)]
        if troubles:
            case, trouble = troubles[0]
            found = _causes_of_trouble(step, troubles)
            trouble = replace(trouble, step=step, causes=found)
            self._add(witness.of_trouble(self._examiner, case, trouble))
        elif card and new:
            failure = min(new, key=lambda f: all(cause.guess for cause in f.causes))
            found = list(failure.causes)
            if step == "zero-error" and failure.step in ("zero-error", "vote"):
                found = [causes.ZERO_ERROR]
            self._add_failure(Failure(step, failure.probe, found), card, answers)
        is_vote_hidden = self._findings and self._steps["vote"] == "not checked"
        if card and is_vote_hidden and any(map(votes_with_no_say, card.runs)):
            is_rounded = last_place(says([run.record for run in self._runs])) > 1e-12
            if not is_rounded:  # or those alphas may only be printed as 0
                failure = Failure("vote", votes_with_no_say, [causes.EQUAL_VOTES])
                self._add_failure(failure, card, answers)
        return card is not None and not failures and not answers.troubles

    def _is_explained(self, failure: Failure) -> bool:
        """Whether a fault that is already on the scorecard would show like this."""
        if failure.step == "vote":
            return self._is_hidden("vote")
        if failure.step != "zero-error":
            return self._is_hidden(failure.step, "search", *ARITHMETIC)
        named = {cause for finding in self._findings for cause in finding.causes}
        is_not_positive_at_0 = {causes.WRONG_RATIO, causes.NEGATED_ALPHA} & named
        return bool(is_not_positive_at_0) or self._is_hidden("search", "error")

    def _explains(self, trouble: Finding, met: Sequence[Finding]) -> bool:
        """Whether the ordinary cases met the same trouble, or would explain it."""
        if trouble.step == "stop":
            return self._is_hidden("search", "error", "stop")
        return any(is_alike(trouble, other) for other in met)

    def _judge_small(self) -> None:
        """The last net: these count only if the cases made for a step found nothing."""
        if self._is_hidden("search", *ARITHMETIC):
            return
        cases = self._unknown(small_cases())
        if self._findings:
            cases = [case for case in cases if not self._is_hidden(*case.edges)]
        answers = self._examiner.ask(cases)
        card = self._score(answers)
        for failure in card.failures if card else ():
            if card and not self._is_hidden(failure.step):
                self._add_failure(failure, card, answers)
        for case, trouble in answers.troubles[:1]:
            if case.edges:
                trouble = replace(trouble, step=case.edges[0])
            else:
                trouble = replace(self._placed(case, trouble), or_steps=())
            if not self._is_hidden(trouble.step):
                self._add(witness.of_trouble(self._examiner, case, trouble))

    def _try_known_cases(self, cases: Sequence[Case]) -> None:
        for pattern in self._patterns:
            answers = self._examiner.ask(
                [c for c in cases if fnmatchcase(c.id, pattern)]
            )
            records = [record for _, record in answers.records]
            if answers.troubles or (
                records
                and score(records, self._declared, self._criteria, self._scale).failures
            ):
                self._met[pattern] = f"known failure {pattern}: {self._known[pattern]}"

    def judge_given(self, cases: Sequence[Case]) -> None:
        *_, (case, outcome) = self._examiner.outcomes(cases)
        findings = []
        if isinstance(outcome, Finding):
            findings = [replace(outcome, step=case.edges[0]) if case.edges else outcome]
        elif outcome is None:
            self._n_cases, self._steps["stop"] = 1, "pass"
        elif card := self._score(Answers([(case, outcome)])):
            self._steps, self._criteria = card.steps, card.criteria
            findings = [
                found for f in card.failures if (found := f.finding(card.runs[0]))
            ]
        again = self._examiner.reproduction(cases)
        for finding in findings:
            self._add(
                replace(
                    finding, case=case.id, witness=case.as_json(), reproduction=again
                )
            )

    def report(self) -> Report:
        if not self._findings and "pass" not in self._steps.values():
            self._add(
                Finding("search", "rounds", "no case passed, so there is no evidence")
            )
        findings = sorted(self._findings, key=lambda found: found.step not in ORDINARY)
        report = summarise(self._steps, findings, self._runs, self._criteria)
        undeclared = [step for step in EXTRAS if step not in self._declared.supports]
        declared = vars(Terms()) | self._declared.terms()
        ignored = [
            f"a reply cannot set {name}; if its {value!r:.30} is meant, declare it"
            for name, value in self._examiner.ignored.items()
            if findings and str(value) != str(declared[name])
        ]
        report = replace(
            report,
            checked=[
                f"{self._n_cases} case{'s' * (self._n_cases != 1)}",
                *report.checked,
            ],
            not_checked=[
                *report.not_checked,
                *(f"{s} (not declared)" for s in undeclared),
            ],
            notes=[*report.notes, *ignored],
        )
        return with_waivers(report, self._known, self._met)


def _causes_of_trouble(
    step: Step, troubles: Sequence[tuple[Case, Finding]]
) -> list[Cause]:
    """The subject answers ordinary cases, and these differ from them in one thing."""
    cases, has_hung = [case for case, _ in troubles], troubles[0][1].kind == "hang"
    if step == "zero-error" and any(len(case.y) >= 8 for case in cases):
        return [causes.ZERO_ERROR]
    if step == "constant-features" and all(c.has_a_constant_feature() for c in cases):
        return [causes.CONSTANT_COLUMN]
    if step == "long-run" and cases[0].n_rounds > 1000 and not has_hung:
        return [replace(causes.NEVER_RESCALED, guess=True)]
    return []
