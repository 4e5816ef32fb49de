"""Runs fixed cases against a subject, and gives a witness for each faulty step.

| Module | Job |
|---|---|
| `case`, `cases` | One case; all of them, by the step that each is for |
| `examiner` | Asks a subject, and reads its replies |
| `witness` | Shrinks a failing case, and checks that its reproduction fails |
| `troubles` | Which step a crash or a refusal is charged to |
| `runner`, `ledger` | The order of the steps, and their cases; what they have found |
| `labels_only`, `settled` | The weaker check, of fit and predict alone; its cases |
| `vectors` | The cases with exact answers |
"""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Unpack

from adaboost_ref.oracle.declared import Declarations, Declared
from adaboost_ref.oracle.reply import PlainFit, Reply, Written
from adaboost_ref.oracle.report import Extra, Report
from adaboost_ref.oracle.suite.runner import run_suite
from adaboost_ref.subjects import TIMEOUT, Function


def assert_conforms(
    fit: Callable[[list[list[float]], list[int], int], Reply | Written] | PlainFit,
    *,
    supports: Collection[Extra] = (),
    case: Mapping[str, object] | Sequence[Mapping[str, object]] | None = None,
    features: int | None = None,
    convert: Callable[..., object] | None = None,
    timeout: float = TIMEOUT,
    **declarations: Unpack[Declarations],
) -> Report:
    """Run the suite on `fit(X, y, n_rounds)`, which returns a reply."""
    __tracebackhide__ = True  # pytest then shows the report, and not this code
    declared = Declared(supports=supports, features=features, **declarations)
    return asserted(run_suite(Function(fit, timeout, convert), declared, case))


class ConformanceError(AssertionError):
    """Carries the report as data; its text is the message."""

    @property
    def report(self) -> Report:
        report: Report = self.args[0]
        return report


def asserted(report: Report) -> Report:
    __tracebackhide__ = True
    if report.findings:
        raise ConformanceError(report)
    for name in report.idle_waivers:
        warnings.warn(
            f"{name} is listed as a known failure, but now passes", stacklevel=3
        )
    return report
