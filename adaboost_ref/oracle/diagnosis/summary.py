"""Turns findings into a report, with what was checked and the conventions met."""

import math
from collections.abc import Iterable, Iterator, Sequence

from adaboost_ref.oracle.declared import Criterion
from adaboost_ref.oracle.judging import votes
from adaboost_ref.oracle.judging.conventions import is_float32
from adaboost_ref.oracle.judging.heeding import stalled_at
from adaboost_ref.oracle.judging.replay import Run
from adaboost_ref.oracle.report import Finding, Report, Step, outcomes

_BEST = "each classifier is a best one"


def summarise(
    passed: Iterable[Step],
    findings: Sequence[Finding],
    runs: Sequence[Run],
    criteria: Sequence[Criterion],
) -> Report:
    steps, records = outcomes(passed, findings), [run.record for run in runs]
    rounds = [each for record in records for each in record.rounds]
    voted = {name for run in runs for name in votes.judged_fields(run)}
    # For each optional field, whether it was recorded and whether a check looked at it.
    fields = {
        "errors": (any(r.error is not None for r in rounds), True),
        "normalizers": (any(r.normalizer is not None for r in rounds), True),
        "weights": (any(r.weights is not None for r in rounds), True),
        "stumps against votes": (any(r.stump and r.votes for r in rounds), True),
        **{
            name: (any(getattr(record, name) for record in records), name in voted)
            for name in ("predictions", "scores", "probabilities")
        },
        "n_rounds": (any(r.n_rounds for r in records), steps["stop"] != "not checked"),
    }
    if any(record.unseen for record in records):
        fields["unseen_predictions"] = True, steps["unseen-rows"] != "not checked"
    checked = [name for name, both in fields.items() if all(both)]
    not_checked = [
        f"{name} ({'the record cannot settle it' if is_there else 'not recorded'})"
        for name, (is_there, _) in fields.items()
        if name not in checked
    ]
    if steps["alpha"] == "pass":
        rules = runs[0].rules
        each = "leaf" if rules.has_leaves else "alpha"
        checked.insert(0, f"every {each}, to within {rules.tolerance:g}")
    if steps["search"] == "pass" and criteria:
        checked.append(f"{_BEST} by {' and '.join(criteria)}")
    else:
        reason = "" if criteria else " (no criterion was given)"
        not_checked.append(f"whether {_BEST}{reason}")
    unread = _merged(record.unread for record in records)
    not_checked += [f"the unknown field {name!r}" for name in unread]
    conventions = _merged(map(_conventions, runs))
    pairs = (
        pair
        for run in runs
        for pair in zip(run.alphas[: run.n_held], run.record.rounds, strict=False)
        if not run.zero_error_miss
    )
    if perfect := next((recorded for a, recorded in pairs if a == math.inf), None):
        conventions.append(f"alpha = {perfect.alpha:.4g} at e = 0")
    if is_float32(records) or any(run.rules.float32 for run in runs):
        conventions.append("arithmetic in float32")
    stalls = [m for run in runs if len(runs) == 1 and (m := stalled_at(run))]
    notes = _merged(map(_notes, runs)) + [
        f"from round {m}, nearly every classifier is at chance and adds nothing, "
        "as when the learner has no better one, or is not given the weights"
        for m in stalls
    ]
    if any(f.or_steps and f.kind in ("alpha", "error", "outputs") for f in findings):
        notes.append(
            "to settle which step it is, record each round's error and weights"
        )
    return Report(steps, findings, (), checked, not_checked, conventions, notes)


def _merged(texts: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(text for each in texts for text in each))


def _conventions(run: Run) -> Iterator[str]:
    rules, reading, k = run.rules, run.rules.reading, len(run.record.classes)
    told = [] if rules.has_leaves else [m for m in run.telling if m <= run.n_held]
    applies = {
        f"alpha as {rules.scale}": told,
        f"the variant {rules.variant}": rules.variant != "discrete",
        f"SAMME with {k} classes": k > 2 and rules.variant == "discrete",
        f"the {rules.loss} loss": rules.variant == "r2",
        f"learning rate {rules.learning_rate:g}": rules.learning_rate != 1,
        f"weights raised to at least {rules.weight_floor:.3g}": rules.weight_floor,
        "class-balanced first weights": rules.class_balanced,
        f"weights trimmed to {rules.trim:g}": rules.trim,
        f"shares clipped at {rules.clip:.3g}": rules.clip,
        f"a value on a threshold goes {reading[0]}": reading.on_threshold != "left",
        f"{reading.in_float32} in float32": reading.in_float32 != "nothing",
        "a small epsilon in alpha": run.has_epsilon,
        "a negative alpha for a classifier worse than chance": any(
            run.alphas[m - 1] < 0 for m in told
        ),
    }
    yield from (text for text, holds in applies.items() if holds)


def _notes(run: Run) -> Iterator[str]:
    record = run.record
    if run.misses or run.zero_error_miss or record.targets:
        return
    alphas = [each.alpha for each in record.rounds]
    if math.inf in run.alphas and not votes.Vote(run, alphas).fits_every_row():
        yield (
            f"round {run.alphas.index(math.inf) + 1} is perfect but is outvoted, "
            "so a training row comes out wrong"
        )
    has_zero = len(record.classes) == 2 and 0 in (record.predictions or ())
    if has_zero and not votes.wrong_vote(run):
        yield "a zero vote is predicted as 0, which is no label"
