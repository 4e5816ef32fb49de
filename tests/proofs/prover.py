"""Runs a theorem once for each way that its comparisons can come out.

Whenever the theorem or the shipped code compares two symbols, z3 is asked which
answers are possible, given the answers so far. If both are, both are followed. So a
theorem is proved if no run ends in a failed `assert`, and a run that does end so comes
with numbers that lead there: a counterexample.
"""

import inspect
import textwrap
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

import pytest
import z3

from tests.proofs.symbols import Symbol, linear

EFFORT = 20_000_000  # for one question, in z3's own count of steps and not in seconds


class Refuted(Exception):
    """z3 found numbers for which a claim is false, or a formula undefined."""


class Unproved(Exception):
    """z3 gave up, the lemmas fall short, or the assumptions contradict each other."""


class _Excluded(Exception):
    """This run breaks an assumption."""


class _Finished(Exception):
    """This run was one part of an induction."""


class Proof:
    """One run. It repeats the `turns` of an earlier run, and then goes its own way."""

    def __init__(self, context, turns, special_case):
        self._context, self._planned, self.special_case = context, turns, special_case
        self._turns, self._facts, self._names = [], {}, []
        self.cases, self.untried, self.shown, self.lemmas = (), [], [], []

    def number(self, value, kind=Symbol):
        return kind(self, None).lift(value)

    def real(self, name, kind=Symbol):
        if name in self.special_case:
            return self.number(self.special_case[name], kind)
        self._names.append(name)
        return kind(self, z3.Real(name + "'" * (self._names.count(name) - 1)))

    def positive(self, name, kind=Symbol):
        number = self.real(name, kind)
        self.know(number.term > 0)
        return number

    def know_in_order(self, *numbers):
        """Like `assume(a <= b <= c)`, but quicker."""
        for low, high in pairwise(self.number(0) + number for number in numbers):
            self.know(low.term <= high.term)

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
        """Which way the comparison comes out in this run."""
        if z3.is_true(plain := z3.simplify(condition)) or z3.is_false(plain):
            return z3.is_true(plain)
        outcomes = {True: condition, False: z3.Not(condition)}

        def possible():
            for answer in True, False:
                if self.example(outcomes[not answer]) is None:
                    facts = z3.And(*self._facts.values())
                    self.shown.append(z3.Implies(facts, outcomes[answer]))
                    return [answer]
            return [True, False]

        answer = self._turn(possible)
        self.know(outcomes[answer])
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
        """Numbers that fit this run and the conditions, or None if there are none.

        Once a lemma is used, z3 only adds up inequalities, and is not told what a
        product is. None is as sure as before, but an example may then be a false one.
        """
        formulas = [*self._facts.values(), *self.lemmas, *conditions]
        # Unlike z3's default tactic, these two never look at the clock.
        tactic = "smt" if self.lemmas else "qfnra-nlsat"
        question = z3.And([*map(linear, formulas)] if self.lemmas else formulas)
        solver = z3.Tactic(tactic, self._context).solver()
        solver.set(rlimit=EFFORT)
        solver.add(question.translate(self._context))
        answer = solver.check()
        if answer == z3.unknown:
            raise Unproved("z3 gave up")
        return solver.model() if answer == z3.sat else None


def prove(statement, special_case=None):
    """Raises unless the statement holds. Returns what was shown on the way."""
    context = z3.Context()  # a new one, so that earlier theorems cannot sway z3
    untried, begun, finished, shown = [[]], set(), set(), []
    while untried:
        proof = Proof(context, untried.pop(), special_case or {})
        if _reaches_the_end(statement, proof) and proof.example() is not None:
            finished |= {proof.cases[:n] for n in range(len(proof.cases) + 1)}
        begun.add(proof.cases)
        untried += proof.untried
        shown += proof.shown
    if begun - finished:
        raise Unproved("no numbers fit the assumptions, in one case at least")
    return z3.And(shown)


def _reaches_the_end(statement, proof):
    try:
        statement(proof)
    except _Excluded:
        return False
    except _Finished:
        pass
    except (AssertionError, ArithmeticError) as failure:
        if proof.lemmas:
            raise Unproved("this does not follow from the lemmas") from failure
        if (numbers := proof.example()) is None:
            raise Unproved("the facts contradict each other") from failure
        raise Refuted(numbers.sexpr()) from failure
    return True


def lemma(statement):
    """A piece of algebra in a few variables, for a theorem with too many for z3.

    It is proved for all reals. To call it puts the theorem's numbers in their place.
    """
    _, *names = inspect.signature(statement).parameters

    @cache
    def in_general():
        return prove(lambda proof: statement(proof, *map(proof.real, names)))

    def use(proof, *numbers):
        if not proof.special_case:
            terms = [(proof.number(0) + number).term for number in numbers]
            pairs = zip(map(z3.Real, names), terms, strict=True)
            proof.lemmas.append(z3.substitute(in_general(), *pairs))

    return use


@contextmanager
def changed(function, old, new):
    """Inside this, every caller of the function gets it with `new` for `old`."""
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(old) == 1, f"{old!r} is not in {function.__name__} just once"
    scope, shipped = dict(function.__globals__), function.__code__
    exec(source.replace(old, new), scope)
    function.__code__ = inspect.unwrap(scope[function.__name__]).__code__
    try:
        yield
    finally:
        function.__code__ = shipped


def theorem(*, fails_if, special_case=None):
    """Proves the statement, and refutes it once `fails_if` = (function, old, new).

    A theorem that uses lemmas needs a special case: values for enough of its variables
    that z3 can do without the lemmas, and so find true examples and counterexamples.
    """

    def as_a_test(statement):
        @pytest.mark.parametrize("code", ["shipped", "changed"])
        def test(code):
            if code == "changed":
                with changed(*fails_if), pytest.raises(Refuted):
                    prove(statement, special_case)
                return
            if special_case:
                prove(statement, special_case)
            prove(statement)

        return test

    return as_a_test
