"""From the misses in one run or many, to the faulty steps and their causes.

| Module | Job |
|---|---|
| `faults` | The table: each cause's name, step, words, remedy and formula |
| `searches`, `signs` | The formulas that are too long for a row |
| `explaining` | Which rows reproduce a subject's numbers |
| `failure` | A faulty step, and the table of what hides what |
| `blame` | Which step a wrong number is charged to |
| `checks` | The checks of the search, the vote, the stop and an error of zero |
| `scorecard` | What passes, what fails and what is hidden |
| `summary`, `waivers` | The scorecard as a report; the failures that are known |
"""

from typing import Unpack

from adaboost_ref.oracle.declared import Declarations, Declared
from adaboost_ref.oracle.diagnosis.checks import Standard
from adaboost_ref.oracle.diagnosis.scorecard import score
from adaboost_ref.oracle.diagnosis.summary import summarise
from adaboost_ref.oracle.diagnosis.waivers import Waivers
from adaboost_ref.oracle.record import read_record
from adaboost_ref.oracle.report import Finding, Report, outcomes


def check(record: object, **declarations: Unpack[Declarations]) -> Report:
    """Judge a record, given as JSON-like data. Raises ValueError if it is malformed."""
    return check_record(record, Declared(**declarations))


def check_record(document: object, declared: Declared) -> Report:
    waivers = Waivers(declared.known_failures)
    record = read_record(document, declared.terms())
    if not record.rounds:
        finding = Finding("rounds", "there are no rounds to judge", step="stop")
        return Report(outcomes([], [finding]), [finding])
    card = score([record], Standard(declared, declared.criteria(())))
    report = summarise(card.passed, card.findings(), card.runs, card.criteria)
    return waivers.applied_to(report)
