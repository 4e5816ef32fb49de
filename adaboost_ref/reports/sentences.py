"""The sentences that `fit` and `explain` say of a run as a whole."""

from collections.abc import Iterator

from adaboost_ref.engine.scoring import r_squared
from adaboost_ref.learners.given import FixedLines, Pool, given_stumps
from adaboost_ref.learners.rules import RuleReader, rules_in
from adaboost_ref.reports.reading import findings
from adaboost_ref.reports.run import Run
from adaboost_ref.reports.wording import count, listed, printable


def opening(run: Run) -> list[str]:
    found = findings(run.problem.coding, run.problem.data.matrix)
    return [_size(run), *map(printable, run.notes), *found, *_idle_lines(run)]


def _size(run: Run) -> str:
    text, method = count(len(run.problem.kept), "row"), run.equations.method
    if run.pool:
        return f"{text}, and a pool of {count(len(run.pool.pool), 'classifier')}."
    text += f", {count(run.problem.coding.n_columns, 'feature')}"
    text += f", {run.k} classes" if run.k > 2 else ""
    text += f" ({method})." if method else "."
    if run.k != 2 or run.problem.classes == [-1, 1]:
        return text
    plus, minus = run.names.label(+1), run.names.label(-1)
    return f"{text} +1 stands for {plus} and -1 for {minus}."


def _idle_lines(run: Run) -> Iterator[str]:
    if isinstance(learner := run.model.learner, (FixedLines, Pool)):
        reader = RuleReader(run.names.words)
        stumps = given_stumps(learner.lines, run.classified)
        given = zip(rules_in(learner.lines), stumps, strict=True)
        if idle := [r for r, h in given if h.left == h.right and reader.bare_line(r)]:
            yield (
                f"By head count, both sides of {printable(listed(idle))} get the "
                "same label; write <= or > to say which side votes +1."
            )


def tally(run: Run) -> str:
    targets, weights = run.problem.data.labels, run.problem.first_weights(1.0)
    if run.k:
        return (
            f"{run.wrong.count(False):,} of the {len(targets):,} rows come out right."
        )
    score = r_squared(targets, run.final.predictions, weights)
    return f"On the {len(targets):,} training rows, R^2 is {score:.4f}."


def so_far(run: Run, m: int, lead: str) -> str:
    """How the first m rounds do together."""
    error = run.training_errors[m - 1]
    text = f"{lead} training {run.measure} is "
    text += f"{error:.4g}" if run.k else f"{1 - error:.4f}"
    if run.bounds:
        text += f"; its bound, the product of the Z's, is {run.bounds[m - 1]:.4g}"
    if run.test_errors:
        text += f". The test {run.measure} is {_on_test(run, m)}"
    return f"{text}."


def held_out(run: Run) -> Iterator[str]:
    yield from map(printable, run.test.notes if run.test else ())
    if run.test and run.test_errors:
        rows = count(len(run.test.targets), "labelled test row")
        last, best = len(run.test_errors), run.best_round()
        score = _on_test(run, last)
        yield f"On {rows}, the {run.measure} after round {last:,} is {score}."
        yield f"The best round is {best:,}, with {_on_test(run, best)}."


def _on_test(run: Run, m: int) -> str:
    error = run.test_errors[m - 1]
    return f"{error:.4f} (accuracy {1 - error:z.4f})" if run.k else f"{1 - error:.4f}"
