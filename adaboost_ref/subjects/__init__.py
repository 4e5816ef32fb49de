"""The one way of talking to a subject. Nothing here knows of AdaBoost or its steps.

| Module | Job |
|---|---|
| `subject` | What a subject is: it answers each case with a reply or with trouble |
| `clock` | When a subject is out of time, however busy the machine is |
| `function` | The subject that is a Python function |
| `process` | Watches over one running program |
| `program` | The subject that is a program |
"""

from adaboost_ref.subjects.clock import START_UP, TIMEOUT
from adaboost_ref.subjects.function import Function, guarded
from adaboost_ref.subjects.program import Program
from adaboost_ref.subjects.subject import Subject, Trouble

__all__ = [
    "START_UP",
    "TIMEOUT",
    "Function",
    "Program",
    "Subject",
    "Trouble",
    "guarded",
]
