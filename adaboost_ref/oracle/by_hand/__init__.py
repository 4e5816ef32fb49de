"""Marks an answer that was worked by hand, to the digits that it was written with.

| Module | Job |
|---|---|
| `written` | One number, and what it may stand for |
| `answer` | The table |
| `hands` | Which numbers no rounding explains |
| `marking` | The scorecard, with the oracle's causes and its search |
"""
