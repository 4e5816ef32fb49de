"""Known failures. Each names a step, a cause or some cases, and gives its reason."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase

from adaboost_ref.oracle.diagnosis.faults import CAUSE_NAMES
from adaboost_ref.oracle.report import STEPS, Finding, Report


class Waivers:
    def __init__(
        self, reasons: Mapping[str, str] | None, case_ids: Iterable[str] = ()
    ) -> None:
        self.reasons = reasons or {}
        self.patterns = [n for n in self.reasons if n not in (*STEPS, *CAUSE_NAMES)]
        matched = {name for id_ in case_ids for name in self.of_case(id_)}
        for name, reason in self.reasons.items():
            known = f"the known failure {name!r}"
            if name in self.patterns and name not in matched:
                raise ValueError(f"{known} is the id of no case, step or cause")
            if not reason:
                raise ValueError(f"{known} needs a reason")

    def of_case(self, id_: str) -> list[str]:
        return [pattern for pattern in self.patterns if fnmatchcase(id_, pattern)]

    def of_finding(self, finding: Finding) -> list[str]:
        names = [finding.step, *(cause.name for cause in finding.causes)]
        return [name for name in names if name in self.reasons]

    def applied_to(self, report: Report, failed_cases: Iterable[str] = ()) -> Report:
        met = {name for id_ in failed_cases for name in self.of_case(id_)}
        met |= {name for each in report.findings for name in self.of_finding(each)}
        is_evidence = "pass" in report.steps.values()  # nothing passes for lack of it
        waived = [f for f in report.findings if is_evidence and self.of_finding(f)]
        findings = [finding for finding in report.findings if finding not in waived]
        unjudged = [step for step in STEPS if report.steps[step] == "not checked"]
        idle = [n for n in self.reasons if not (findings or n in met or n in unjudged)]
        notes = [
            *report.notes,
            *(
                f"known failure {n}: {why}"
                for n, why in self.reasons.items()
                if n in met
            ),
            *(f"{name} is listed as a known failure, but now passes" for name in idle),
        ]
        return replace(
            report, findings=findings, waived=waived, notes=notes, idle_waivers=idle
        )
