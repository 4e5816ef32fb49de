"""AdaBoost's theorems, each proved by z3 from the shipped code. In reading order:

    test_one_round       e, alpha, Z and the next weights, on any number of rows
    test_vote            the combined classifier
    test_training_error  the exponential loss, the edges and the margins
    test_loop            the plain loop, and its choice of stump
    test_variants        SAMME, M1, Real and Gentle AdaBoost
    test_engine          the engine's round is the plain one
    test_search          the search leaves out no split that could be best
    test_rounding        the weights in IEEE doubles

A theorem reads as an ordinary test, but its numbers are symbols, so each `assert` is
checked for all of their values. Above it stands a small change to the shipped code,
for which z3 must find a counterexample. `prover.py` and `symbols.py` say how it works,
and what is assumed.
"""
