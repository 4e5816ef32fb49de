"""Judges other implementations of AdaBoost, and names their faults."""

from adaboost_ref.files.records import to_record
from adaboost_ref.oracle.black_box import assert_estimator_conforms
from adaboost_ref.oracle.judge import check
from adaboost_ref.oracle.report import Cause, Finding, Report
from adaboost_ref.oracle.scikit_learn import from_sklearn
from adaboost_ref.oracle.suite import ConformanceError, assert_conforms

__all__ = [
    "Cause",
    "ConformanceError",
    "Finding",
    "Report",
    "assert_conforms",
    "assert_estimator_conforms",
    "check",
    "from_sklearn",
    "to_record",
]
