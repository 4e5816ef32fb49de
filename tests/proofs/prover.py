"""Runs a theorem once for each way that its comparisons can come out.

Whenever the theorem or the shipped code compares two symbols, z3 is asked which
answers are possible, given the answers so far. If both are, both are followed. So a
theorem is proved if no run ends in a failed `assert`, and a run that does end so comes
with numbers that lead there: a counterexample.
"""

import inspect
import textwrap
from contextlib import contextmanager

import pytest
import z3

from tests.proofs.symbols import Symbol

EFFORT = 20_000_000  # for one question, in z3's own count of steps and not in seconds


class Refuted(Exception):
    """z3 found numbers for which a claim is false, or a formula undefined."""


class Unproved(Exception):
    """z3 gave up, or the assumptions contradict each other."""


class _Excluded(Exception):
    """This run breaks an assumption."""


class _Finished(Exception):
    """This run was one part of an induction."""


class Proof:
    """One run. It repeats the `turns` of an earlier run, and then goes its own way."""

    def __init__(self, context, turns):
        self._context, self._planned = context, turns
        self._turns, self._facts, self._names = [], {}, []
        self.cases, self.untried = (), []

    def number(self, value, kind=Symbol):
        return kind(self, None).lift(value)

    def real(self, name, kind=Symbol):
        self._names.append(name)
        return kind(self, z3.Real(name + "'" * (self._names.count(name) - 1)))

    def positive(self, name, kind=Symbol):
        number = self.real(name, kind)
        self.know(number.term > 0)
        return number

    def either(self, *cases):
        """One of the cases. The theorem is run for each."""
        case = self._turn(lambda: range(len(cases)))
        self.cases += (case,)
        return cases[case]

    def assume(self, condition):
        if not condition:
            raise _Excluded

    def by_induction(self, claim, step, **start):
        """Shows that the claim holds at the start, and that the step keeps it.

        Returns the numbers as they are after any number of steps: all that is known
        of them is the claim.
        """
        part = self.either("base", "step", "conclusion")
        if part == "base":
            assert claim(*(self.number(0) + value for value in start.values()))
            raise _Finished
        so_far = [self.real(name) for name in start]
        self.assume(claim(*so_far))
        if part == "step":
            assert claim(*step(*so_far))
            raise _Finished
        return so_far

    def know(self, fact):
        self._facts[fact.sexpr()] = fact

    def branch(self, condition):
        def possible():
            if self.example(z3.Not(condition)) is None:
                return [True]
            return [False] if self.example(condition) is None else [True, False]

        answer = self._turn(possible)
        self.know(condition if answer else z3.Not(condition))
        return answer

    def _turn(self, options):
        if len(self._turns) < len(self._planned):
            turn = self._planned[len(self._turns)]
        else:
            turn, *others = options()
            self.untried += [[*self._turns, other] for other in others]
        self._turns.append(turn)
        return turn

    def example(self, *conditions):
        """Numbers that fit this run and the conditions, or None if there are none."""
        # Unlike z3's default tactic, this one never looks at the clock.
        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set(rlimit=EFFORT)
        solver.add(z3.And(*self._facts.values(), *conditions).translate(self._context))
        answer = solver.check()
        if answer == z3.unknown:
            raise Unproved(f"z3 gave up on {conditions}")
        return solver.model() if answer == z3.sat else None


def prove(statement):
    context = z3.Context()  # a new one, so that earlier theorems cannot sway z3
    untried, begun, finished = [[]], set(), set()
    while untried:
        proof = Proof(context, untried.pop())
        if _reaches_the_end(statement, proof) and proof.example() is not None:
            finished |= {proof.cases[:n] for n in range(len(proof.cases) + 1)}
        begun.add(proof.cases)
        untried += proof.untried
    if begun - finished:
        raise Unproved("no numbers fit the assumptions, in one case at least")


def _reaches_the_end(statement, proof):
    try:
        statement(proof)
    except _Excluded:
        return False
    except _Finished:
        pass
    except (AssertionError, ArithmeticError) as failure:
        if (numbers := proof.example()) is None:
            raise Unproved("the facts contradict each other") from failure
        raise Refuted(numbers.sexpr()) from failure
    return True


@contextmanager
def changed(function, old, new):
    """Inside this, every caller of the function gets it with `new` for `old`."""
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(old) == 1, f"{old!r} is not in {function.__name__} just once"
    scope, shipped = dict(function.__globals__), function.__code__
    exec(source.replace(old, new), scope)
    function.__code__ = scope[function.__name__].__code__
    try:
        yield
    finally:
        function.__code__ = shipped


def theorem(*, fails_if):
    """Proves the statement, and refutes it once `fails_if` = (function, old, new)."""

    def as_a_test(statement):
        @pytest.mark.parametrize("code", ["shipped", "changed"])
        def test(code):
            if code == "shipped":
                prove(statement)
            else:
                with changed(*fails_if), pytest.raises(Refuted):
                    prove(statement)

        return test

    return as_a_test
