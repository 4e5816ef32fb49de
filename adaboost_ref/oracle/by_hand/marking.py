"""From an answer's text to the scorecard."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product

from adaboost_ref.oracle.by_hand.answer import read_answer
from adaboost_ref.oracle.by_hand.hands import Convention, Mark, marks
from adaboost_ref.oracle.by_hand.slips import STEPS, Exercise, Paper
from adaboost_ref.oracle.declared import Criterion, Declared
from adaboost_ref.oracle.diagnosis.waivers import Waivers
from adaboost_ref.oracle.judging.replay import first_round
from adaboost_ref.oracle.judging.rulebook import Rules, right_alpha
from adaboost_ref.oracle.report import Finding, Report, Step, unchecked

_CONVENTIONS = [Convention(*c) for c in product((True, False), (1, 2), (0, +1, -1))]


def mark_answer(text: str, exercise: Exercise, declared: Declared) -> Report:
    data = exercise.data
    start = first_round(data, Rules(**vars(data.terms)))
    weights, alpha = list(map(math.exp, start.logs)), partial(right_alpha, start)
    answer = read_answer(text, weights, exercise.votes_of)
    marked = partial(marks, answer.rounds, data.y, weights, alpha)
    convention = _convention(marked, len(answer.rounds))
    paper = Paper(exercise, answer.rounds, convention, list(marked(convention)))
    report = _report(paper, *declared.criteria(()))
    unread = [f"the column {name!r}" for name in answer.unread]
    report = replace(report, not_checked=[*report.not_checked, *unread])
    return Waivers(declared.known_failures).applied_to(report)


def check_declarations(declared: Declared) -> None:
    Waivers(declared.known_failures)
    allowed = Declared(
        variant=declared.variant if declared.variant in ("discrete", "m1") else None,
        learning_rate=declared.learning_rate,
        class_balanced=declared.class_balanced,
        criterion=declared.criterion,
        known_failures=declared.known_failures,
    )
    for name, value in vars(declared).items():
        if value != getattr(allowed, name):
            option = f"--{name.replace('_', '-')} {value}"
            raise ValueError(f"{option} is for a record, not an answer worked by hand")


def _convention(
    marked: Callable[[Convention], Iterator[Mark]], n_rounds: int
) -> Convention:
    """The one that the answer follows furthest and, of those, with the fewest slips.

    Weights that do not sum to 1 are a slip, unless every later error allows for it.
    """

    def slips(convention: Convention) -> Iterator[int]:
        return (i for i, mark in enumerate(marked(convention)) if mark.slip is not None)

    reach = {}
    for convention in _CONVENTIONS:
        first = next(slips(convention), None)
        if first is None and (convention.divides_by_z or n_rounds > 1):
            return convention
        if first is not None and convention.divides_by_z:
            reach[convention] = first
    furthest = [each for each in reach if reach[each] == max(reach.values())]
    return min(furthest, key=lambda convention: len(list(slips(convention))))


def _judged(paper: Paper) -> Iterator[Mark]:
    """After a slip in weights that are not written, only alpha can be judged."""
    knows_weights = True
    for mark in paper.marks:
        if paper.written(mark) and (knows_weights or mark.stage == "alpha"):
            yield mark
            if mark.slip is not None and paper.hides_weights_behind(mark):
                knows_weights = False
        knows_weights |= mark.stage == "next weights" and bool(paper.written(mark))


def _report(paper: Paper, criterion: Criterion | None = None) -> Report:
    judged, last = list(_judged(paper)), paper.marks[-1].round
    errors = [mark for mark in judged if mark.stage == "error"]
    choices = (paper.bad_choice(mark, criterion or "error") for mark in errors)
    bad_choices = list(islice(filter(None, choices), 1))
    found = [
        *(bad_choices if criterion else ()),
        *(paper.finding(mark) for mark in judged if mark.slip is not None),
        *paper.wrong_alpha_at_zero(),
    ]
    firsts: dict[Step, Finding] = {}
    # Wrong weights tell more than the wrong Z that comes with them.
    for finding in sorted(found, key=lambda f: (f.round, f.kind == "normalizer")):
        firsts.setdefault(finding.step, finding)

    shown: dict[Step, object] = {STEPS[mark.stage]: True for mark in judged}
    shown |= {"search": criterion, "zero-error": paper.is_perfect(last)}
    shown["update"] = shown.get("update") or len(errors) > 1
    shown |= {step: False for finding in found for step in finding.or_steps}
    steps = unchecked()
    steps.update((step, "pass") for step in shown if shown[step])
    steps.update((step, "fail") for step in firsts)

    stages = ", ".join(dict.fromkeys(mark.stage for mark in judged))
    checked, not_checked, notes = [f"{stages}, to the digits written"], [], []
    if criterion:
        checked.append(f"each classifier is a best one by {criterion}")
    else:
        not_checked.append(
            "whether each classifier is a best one: add --criterion error"
        )
        notes = [f"in round {each.round}, {each.message}" for each in bad_choices]
    if last < len(paper.rounds):
        not_checked.append(f"the rounds after {last}, which leaves no weights to use")
    scale = "alpha as ln" if paper.convention.scale == 2 else "alpha as 1/2 ln"
    return Report(steps, [*firsts.values()], (), checked, not_checked, [scale], notes)
