"""Many submissions, judged through one adapter.

| Module | Job |
|---|---|
| `roster` | Finds each student's files |
| `notebooks` | Turns a notebook's cells into Python |
| `loading` | Makes a module of a file, one statement at a time |
| `host` | The process in which a submission runs |
| `submission` | That process, as a subject for the oracle's suite |
| `rubric` | Which steps count, and the grade that follows |
| `feedback` | A grade in words, for the student |
| `gradebook` | The teacher's spreadsheet, and the feedback files beside it |
"""
