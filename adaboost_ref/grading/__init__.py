"""Many submissions, judged through one adapter.

| Module | Job |
|---|---|
| `loading` | Makes a module of a `.py` file or a notebook, one statement at a time |
| `host` | The process in which a submission runs |
| `submission` | That process, as a subject for the oracle's suite |
| `gradebook` | The spreadsheet, and each student's feedback |
"""
