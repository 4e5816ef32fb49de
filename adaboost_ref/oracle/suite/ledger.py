"""What the suite has found so far, and its report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from adaboost_ref.oracle.declared import Terms
from adaboost_ref.oracle.diagnosis.checks import Standard
from adaboost_ref.oracle.diagnosis.failure import suspects
from adaboost_ref.oracle.diagnosis.scorecard import Scorecard, score
from adaboost_ref.oracle.diagnosis.summary import summarise
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.report import EXTRAS, ORDINARY, Finding, Miss, Report, Step
from adaboost_ref.oracle.suite.examiner import Answers

_NOT_TRIED: Mapping[Step, str] = {
    "labels": "labels other than -1 and +1",
    "classes": "more than two classes",
    "sample-weights": "sample weights",
    "unseen-rows": "new rows",
    "refit": "a second fit",
}


@dataclass
class Ledger:
    standard: Standard
    passed: set[Step] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    troubles: list[Miss] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    n_cases: int = 0
    n_excused: int = 0

    def score(self, answers: Answers, is_survey: bool = False) -> Scorecard | None:
        self.n_cases += len(answers.records) + answers.n_refused
        self.n_excused += len(answers.excused)
        if not answers.records:
            return None
        standard = replace(self.standard, is_survey=is_survey)
        card = score(list(answers.records.values()), standard)
        self.runs += card.runs
        return card

    def add(self, finding: Finding) -> None:
        """Each step keeps its first finding."""
        if all(finding.step != other.step for other in self.findings):
            self.findings.append(finding)
            named = {cause.name for each in self.findings for cause in each.causes}
            failed = suspects(self.findings)
            self.standard = replace(self.standard, failed=failed, named=named)

    def report(self, ignored: Mapping[str, object], is_whole: bool) -> Report:
        """`ignored` holds the terms that replies tried to set."""
        declared = self.standard.declared
        findings = sorted(self.findings, key=lambda found: found.step not in ORDINARY)
        if not (findings or self.passed):
            miss = Miss("rounds", "no case passed, so there is no evidence")
            findings = [miss.charged_to(*ORDINARY, undecided=True)]
        terms = vars(Terms()) | declared.terms()
        notes = [
            f"a reply cannot set {name}; if its {value!r:.30} is meant, declare it"
            for name, value in ignored.items()
            if findings and str(value) != str(terms[name])
        ]
        if self.n_excused:
            notes.append(
                f"it refused {self.n_excused} cases that a stump can learn, as it may "
                "if its own learner is at chance there"
            )
        untried = [step for step in _NOT_TRIED if step not in declared.supports]
        if untried and is_whole and not findings:
            notes.append(
                f"not tried: {'; '.join(_NOT_TRIED[step] for step in untried)}. To try "
                f"them, add --supports {','.join(untried)}, or supports=[...] in Python"
            )
        cases = "1 case" if self.n_cases == 1 else f"{self.n_cases} cases"
        undeclared = [f"{step} (not declared)" for step in untried]
        report = summarise(self.passed, findings, self.runs, self.standard.criteria)
        return replace(
            report,
            checked=[cases, *report.checked],
            not_checked=[*report.not_checked, *undeclared],
            notes=[*report.notes, *notes],
            supports=[step for step in declared.steps if step in EXTRAS],
        )
