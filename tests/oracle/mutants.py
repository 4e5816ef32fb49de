"""Measures the oracle on every one-edit mutant of the AdaBoosts in styles/.

    python -m tests.oracle.mutants                      # all: about 15 minutes
    python -m tests.oracle.mutants loops --sample 40    # a seeded sample of one program
    python -m tests.oracle.mutants loops:12 objects:7   # these, with their reports

Each misjudged mutant is listed with its edit. Whether a mutant is right is decided
here, by a replay that shares nothing with the package, on data of its own.
"""

import argparse
import ast
import copy
import math
import random
import re
import sys
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from adaboost_ref.oracle import ConformanceError, assert_conforms

STYLES = {p.stem: p for p in sorted(Path(__file__).with_name("styles").glob("*.py"))}
OPERATORS = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
]
NAMES = [
    ["min", "max", "sum"],
    ["log", "log2", "log10", "log1p", "sqrt"],
    ["exp", "exp2", "expm1"],
    ["sum", "mean", "max"],
    ["sorted", "list"],
    ["w", "y", "h", "wrong"],
    ["e", "least", "alpha", "say", "z", "odds"],
    ["plus", "minus"],
    ["i", "j", "k", "m"],
    ["positive", "negative"],
    ["yes", "no"],
    ["low", "high"],
    ["epsilon", "beta", "strength", "total"],
    ["mass", "label"],
]
ONE_STEP = {"error": "error or alpha", "alpha": "error or alpha"}
EDGE_CASES = {"zero-error", "constant-features", "long-run"}
SPARE_TURNS = 100  # of a `while` loop, beyond one a round, before it counts as a hang
NEVER = 3600  # seconds: hangs are counted in turns, so that load changes no verdict


def edits(node):
    """Every node that one edit makes of this one."""

    def changed(**fields):
        other = copy.deepcopy(node)
        vars(other).update(fields)
        return other

    def others(groups, item):
        return dict.fromkeys(x for g in groups if item in g for x in g if x != item)

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(op=other()) for other in others(OPERATORS, type(op)))
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in others(OPERATORS, type(op)))
        case ast.Constant(value=int() | float() as value):
            values = {value + 1, value - 1, 2 * value, -value, 0} - {value}
            yield from map(ast.Constant, sorted(values))
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (changed(id=other) for other in others(NAMES, name))
        case ast.Attribute(attr=name):
            yield from (changed(attr=other) for other in others(NAMES, name))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Call(func=ast.Name(id="range"), args=[end]):
            yield changed(args=[ast.Constant(1), end])
            yield changed(args=[ast.BinOp(end, ast.Sub(), ast.Constant(1))])
        case ast.Subscript(slice=ast.Name() as index):
            yield changed(slice=ast.Constant(0))
            yield changed(slice=ast.BinOp(index, ast.Sub(), ast.Constant(1)))
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, (ast.Assign, ast.AugAssign, ast.Break)):
        yield ast.Pass()


@dataclass(frozen=True)
class Mutant:
    name: str
    step: str  # the one that was edited
    edit: str
    source: str


def mutants(style):
    """Number 0 is the program as it stands."""
    source, step_of, step = STYLES[style].read_text(), {}, "adapter"
    for number, line in enumerate(source.splitlines(), start=1):
        if marker := re.fullmatch(r"\s+# (\w+)", line):
            step = marker[1]
        elif line.lstrip().startswith(("def ", "class ")):
            step = "adapter"
        step_of[number] = step
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    yield Mutant(f"{style}:0", "adapter", "none", source)
    for node in list(ast.walk(tree)):
        step = step_of.get(getattr(node, "lineno", 0), "adapter")
        for new in list(edits(node)) if step != "adapter" else ():
            edit = f"line {node.lineno}: {ast.unparse(node)} -> {ast.unparse(new)}"
            as_it_was = type(node), vars(node)
            node.__class__, node.__dict__ = type(new), vars(new)
            text = ast.unparse(tree)
            node.__class__, node.__dict__ = as_it_was
            if text not in seen:
                yield Mutant(f"{style}:{len(seen)}", step, edit, text)
                seen.add(text)


def load(mutant):
    """Its names, with a `fit` that raises where a `while` loop would never end."""
    tree, turns_left, grown = ast.parse(mutant.source), 0, []
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.body[:0] = ast.parse("turn()").body

    def turn():
        nonlocal turns_left
        turns_left -= 1
        if turns_left < 0:
            raise RuntimeError("it would hang")

    def fit(X, y, n_rounds):
        nonlocal turns_left
        turns_left = n_rounds + SPARE_TURNS
        grown.clear()
        return names["fit"](X, y, n_rounds)

    def grow(examples):
        grown.append(own_grow(examples))
        return grown[-1]

    def learn(X, y, weights, n_kept):
        """The tree that it dropped, if any: a tie may go another way when regrown."""
        if len(grown) > n_kept:
            return list(map(grown[-1], X))
        return list(map(own_grow(list(map(names["Example"], X, y, weights))), X))

    exec(compile(tree, mutant.name, "exec"), names := {"turn": turn})
    if own_grow := names.get("grow") if "DECLARED" in names else None:
        names |= {"grow": grow, "learn": learn}
    return names | {"fit": fit}


def cuts_of(X):
    return [
        [side if x[j] <= t else -side for x in X]
        for j in range(len(X[0]))
        for t in sorted({x[j] for x in X})[:-1]
        for side in (1, -1)
    ]


@cache
def data_sets():
    """Each with what a mutant is called if this is the first that it gets wrong."""
    draw, found = random.Random(2024), []
    for number in range(150):
        n, width, low = draw.randint(5, 24), draw.randint(1, 3), draw.randint(-9, 3)
        X = [[low + draw.randrange(8) / 2 for _ in range(width)] for _ in range(n)]
        y = [-1, 1, *draw.choices([-1, 1], k=n - 2)]
        if number % 10 == 9:
            y = [(1 if x[0] > X[0][0] else -1) * (-1) ** n for x in X]
        if len(set(y)) == 2:
            found.append((X, y, 7, "zero-error" if y in cuts_of(X) else "wrong"))
    ordinary = [case for case in found if case[-1] == "wrong"]
    return [
        *sorted(found, key=lambda case: case[-1]),
        *(
            ([[0, *x] for x in X], y, n, "constant-features")
            for X, y, n, _ in ordinary[:5]
        ),
        ([[0], [0], [0]], [-1, 1, 1], 1, "constant-features"),
        ([[0], [1], [2], [3]], [-1, 1, -1, 1], 4000, "long-run"),
    ]


def replay(X, y, n_rounds, reply, learn):
    """ "right", "wrong", or "poor learner" if it is at chance where a stump is not.

    Alpha may be 1/2 ln or ln; ties go either way; constants are optional. If there is
    a `learn`, any classifier will do, and the run may stop where that is at chance.
    """
    cuts, is_poor = cuts_of(X), False
    w, totals, scales, e = [1 / len(y)] * len(y), [0.0] * len(y), {1, 2}, 0.25

    def error(h):
        return math.fsum(v for v, p, q in zip(w, h, y, strict=True) if p != q)

    def best():
        return min(map(error, cuts), default=0.5)

    def at_chance(e):
        return e > 0.5 - 1e-6

    for round_ in reply["rounds"]:
        a, h = float(round_["alpha"]), list(round_["votes"])
        if a < 0:  # the reverse of a classifier, with the reverse of its alpha
            a, h = -a, [-vote for vote in h]
        e, is_stump = error(h), h in cuts or set(h) in ({1}, {-1})
        is_allowed = set(h) <= {1, -1} if learn else is_stump and e <= best() + 1e-9
        if not is_allowed or math.isnan(a) or (e == 0 and a == 0):
            return "wrong"
        is_poor |= at_chance(e) and not at_chance(best())
        totals = [f + a * vote for f, vote in zip(totals, h, strict=True)]
        if e == 1:
            return "wrong"
        if e:
            right = math.log((1 - e) / e) / 2
            scales = {k for k in scales if abs(a - k * right) < 1e-6}
            rows = zip(w, h, y, strict=True)
            w = [v / (2 * (1 - e) if p == q else 2 * e) for v, p, q in rows]
            whole = math.fsum(w)
            w = [v / whole for v in w]
    made = len(reply["rounds"])
    fits = all(f * q > 0 for f, q in zip(totals, y, strict=True))
    if made < n_rounds and not (e == 0 or at_chance(e) or at_chance(best()) or fits):
        if not (learn and at_chance(error(learn(X, y, w, made)))):
            return "wrong"
        is_poor = True
    votes_hold = all(
        p * f > 0 and p in (1, -1) if abs(f) > 1e-6 else p in (1, 0, -1)
        for f, p in zip(totals, reply["predictions"], strict=True)
    )
    if not (scales and votes_hold and made <= n_rounds):
        return "wrong"
    return "poor learner" if is_poor else "right"


def truth(program):
    """Its verdicts, from the ordinary data to the edge cases. It is right if none."""
    found = []
    for X, y, n_rounds, blame in data_sets():
        if blame == "long-run" and "wrong" in found:
            break
        try:
            reply = program["fit"](copy.deepcopy(X), list(y), n_rounds)
            if blame not in found:
                verdict = replay(X, y, n_rounds, reply, program.get("learn"))
                found += {"right": [], "wrong": [blame]}.get(verdict, [verdict])
        except Exception:
            if blame == "wrong":
                return ["crash"]
            found.append(blame)
    return sorted(dict.fromkeys(found), key="poor learner".__eq__)


def report_on(program):
    try:
        declared = program.get("DECLARED", {})
        return assert_conforms(program["fit"], timeout=NEVER, **declared)
    except ConformanceError as error:
        return error.report


def slips(edited, verdicts, report):
    """The ways in which the oracle misjudged a mutant.

    One edit is one fault, so every other step is healthy. An edge case is the
    exception: the edit may break that too. A poor learner may pass, or fail `search`.
    """
    if not verdicts:
        return [] if report else ["false alarm"]
    if report:
        return [] if verdicts == ["poor learner"] else ["false pass"]
    if verdicts == ["crash"]:
        return []
    edited = ONE_STEP.get(edited, edited)
    first = ONE_STEP.get(report.findings[0].step, report.findings[0].step)
    failed = {ONE_STEP.get(s, s) for s, o in report.steps.items() if o == "fail"}
    outcomes = {o for s, o in report.steps.items() if ONE_STEP.get(s, s) == edited}
    broken = {edited, *verdicts, *(["search"] if "poor learner" in verdicts else [])}
    if "wrong" in verdicts:  # the replay did not go on to the long run
        broken.add("long-run")
    is_wrong = verdicts[0] == "wrong"
    seen = {
        "another step first": is_wrong and first != edited,
        "undecided": is_wrong and report.findings[0].undecided,
        "edited step not failed": is_wrong and edited not in failed,
        "edited step passed": is_wrong and outcomes == {"pass"},
        "edge case not first": verdicts[0] in EDGE_CASES and first != verdicts[0],
        "healthy step failed": not broken.issuperset(failed),
    }
    return [slip for slip, happened in seen.items() if happened]


def measure(chosen, *, with_reports):
    counts = Counter()
    for mutant in chosen:
        program = load(mutant)
        verdicts, report = truth(program), report_on(program)
        verdict, found = (*verdicts, "right")[0], slips(mutant.step, verdicts, report)
        counts.update([verdict, *found])
        if found or with_reports:
            named = [(f.step, *(c.name for c in f.causes)) for f in report.findings]
            print(f"{mutant.name} [{mutant.step}] {mutant.edit}")
            print(f"    {verdict}; {', '.join(found) or 'well judged'}: {named}")
        if with_reports:
            print(report, end="\n\n")
    return counts


def summary(name, counts):
    def share(part, whole):
        return f"{part} of {whole} ({part / max(whole, 1):.1%})"

    kinds = ["right", "poor learner", "wrong", *sorted(EDGE_CASES), "crash"]
    total, wrong = sum(counts[kind] for kind in kinds), counts["wrong"]
    first = wrong - counts["another step first"] - counts["false pass"]
    faulty = total - counts["right"] - counts["crash"]
    return f"""{name}: {", ".join(f"{counts[k]} {k}" for k in kinds if counts[k])}
  wrong verdicts        {counts["false alarm"]} false alarms, \
{counts["false pass"]} false passes, of {total}
  right step first      {share(first, wrong)}
  edited step failed    {share(wrong - counts["edited step not failed"], wrong)}
  undecided             {share(counts["undecided"], wrong)}
  healthy step failed   {share(counts["healthy step failed"], faulty)}
  edited step passed    {share(counts["edited step passed"], wrong)}"""


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*", help="programs, or mutants like loops:12")
    parser.add_argument("--sample", type=int, help="so many of each program")
    parser.add_argument("--seed", type=int, default=0)
    options, counts = parser.parse_args(), {}
    warnings.simplefilter("ignore")
    sys.stdout.reconfigure(line_buffering=True)
    for name in options.names or STYLES:
        style, _, number = name.partition(":")
        if style not in STYLES:
            parser.error(f"the programs are {', '.join(STYLES)}")
        chosen = list(mutants(style))
        if number:
            chosen = [chosen[int(number)]]
        elif options.sample:
            size = min(options.sample, len(chosen))
            chosen = random.Random(options.seed).sample(chosen, size)
        found = measure(chosen, with_reports=bool(number))
        counts[style] = counts.get(style, Counter()) + found
    every = sum(counts.values(), Counter())
    for name, found in (counts | {"all": every}).items():
        print(summary(name, found))
    return bool(every["false pass"] or every["false alarm"])


if __name__ == "__main__":
    sys.exit(main())
