"""AdaBoosts that share no code with the package: one plain, and many that are not.

Each subclass changes one thing, as a programmer might. Run as a program, this file
answers the oracle's protocol with the class named on its command line.
"""

import json
import math
import random
import struct
import sys
from functools import reduce
from itertools import pairwise


class Plain:
    sample_weight = None

    def __init__(self, n_rounds=50):
        self.n_rounds = n_rounds
        self.rounds = []

    def forget(self):
        self.rounds = []

    def thresholds(self, values):
        return [(a + b) / 2 for a, b in pairwise(values)]

    def candidates(self):
        for j in range(len(self.X[0])):
            for t in self.thresholds(sorted({x[j] for x in self.X})):
                yield from ((j, t, -1, 1), (j, t, 1, -1))
        yield from self.constants()

    def constants(self):
        return [(0, 0, -1, -1), (0, 0, 1, 1)]

    def vote(self, stump, x):
        j, t, left, right = stump
        return left if x[j] <= t else right

    def scored_vote(self, stump, x):
        return self.vote(stump, x)

    def error(self, stump):
        wrong = zip(self.w, self.X, self.y, strict=True)
        return (
            sum(w for w, x, y in wrong if self.scored_vote(stump, x) != y) / self.mass()
        )

    def mass(self):
        return sum(self.w)

    def choose(self):
        stump = min(self.candidates(), key=self.error, default=None)
        return stump, stump and self.error(stump)

    def gives_up(self, e):
        return e > 0.5 - 1e-12

    def alpha(self, e):
        return 0.5 * math.log((1 - e) / e) if e else math.inf

    def factor(self, a, y, h):
        return math.exp(-a * y * h)

    def reweigh(self, a, stump):
        rows = zip(self.w, self.X, self.y, strict=True)
        self.w = [w * self.factor(a, y, self.vote(stump, x)) for w, x, y in rows]

    def rescale(self):
        z = sum(self.w)
        self.w = [w / z for w in self.w]

    def done(self, e):
        return e == 0

    def first_weights(self):
        given = self.sample_weight or [1] * len(self.y)
        return [w / sum(given) for w in given]

    def encode(self, y):
        self.classes = sorted(set(y))
        return [1 if label == self.classes[1] else -1 for label in y]

    def fit(self, X, y):
        self.forget()
        self.X, self.y = X, self.encode(y)
        self.w = self.first_weights()
        for _ in range(self.n_rounds):
            stump, e = self.choose()
            if stump is None or self.gives_up(e):
                break
            a = self.alpha(e)
            self.rounds.append(
                {"stump": stump, "alpha": a, "error": e, "weights": self.w}
            )
            if self.done(e):
                break
            self.reweigh(a, stump)
            self.rounds[-1]["normalizer"] = sum(self.w)
            self.rescale()
        return self

    def total(self, x):
        return sum(r["alpha"] * self.vote(r["stump"], x) for r in self.rounds)

    def predict(self, X):
        return [self.classes[self.total(x) > 0] for x in X]

    def reply(self, X, y, n_rounds, fields=("votes",), **more):
        self.n_rounds, self.sample_weight = n_rounds, more.get("sample_weight")
        if "fit_first" in more:
            self.fit(**more["fit_first"])
        self.fit(X, y)
        if not self.rounds:
            return {"refused": "nothing to gain"}
        rounds = []
        for r in self.rounds:
            names = ("feature", "threshold", "left", "right")
            known = r | {
                "stump": dict(zip(names, r["stump"], strict=True)),
                "votes": [self.vote(r["stump"], x) for x in X],
            }
            rounds.append({k: known[k] for k in ("alpha", *fields) if k in known})
        reply = {"rounds": rounds, "predictions": self.predict(X)}
        if "scores" in fields:
            reply["scores"] = [self.total(x) for x in X]
        if "unseen" in more:
            reply["unseen_predictions"] = self.predict(more["unseen"])
        return reply


# Legitimate variations


class LastOfTies(Plain):
    def candidates(self):
        return reversed(list(super().candidates()))


class RandomTies(Plain):
    def candidates(self):
        stumps = list(super().candidates())
        return random.Random(len(self.rounds)).sample(stumps, len(stumps))


class NoConstants(Plain):
    def constants(self):
        return []


class Gini(Plain):
    def impurity(self, minus, plus):
        return minus * plus / (minus + plus)

    def sides(self, j, t):
        sides = [[0, 0], [0, 0]]
        for w, x, y in zip(self.w, self.X, self.y, strict=True):
            sides[x[j] > t][y > 0] += w
        return sides

    def splits(self):
        return [(j, t) for j, t, left, right in self.candidates() if left < right]

    def labelled(self, j, t):
        return (j, t, *(1 if plus > minus else -1 for minus, plus in self.sides(j, t)))

    def cost(self, split):
        return sum(self.impurity(*side) for side in self.sides(*split))

    def choose(self):
        split = min(self.splits(), key=self.cost, default=None)
        stump = (
            self.labelled(*split) if split else min(self.constants(), key=self.error)
        )
        return stump, self.error(stump)


class Entropy(Gini):
    def impurity(self, minus, plus):
        return -sum(w * math.log(w / (minus + plus)) for w in (minus, plus) if w)


class GiniWithOppositeLabels(Gini):
    def gives_up(self, e):
        return False

    def labelled(self, j, t):
        return min((j, t, -1, 1), (j, t, 1, -1), key=self.error)


class AtValues(NoConstants):
    def thresholds(self, values):
        return values


class StrictlyBelow(AtValues):
    def vote(self, stump, x):
        j, t, left, right = stump
        return left if x[j] < t else right


class PolarityAndStrictTests(AtValues):
    def vote(self, stump, x):
        j, t, left, right = stump
        return 1 if x[j] == t else left if x[j] < t else right


class Grid(NoConstants):
    def thresholds(self, values):
        return [values[0] + k * (values[-1] - values[0]) / 10 for k in range(-1, 11)]


def float32(x):
    return struct.unpack("f", struct.pack("f", x))[0]


class Float32(AtValues):
    def thresholds(self, values):
        return [float32(value) for value in values]

    def vote(self, stump, x):
        return super().vote(stump, [float32(value) for value in x])


class WrongRowsOnly(Plain):
    def alpha(self, e):
        return 2 * super().alpha(e)

    def factor(self, a, y, h):
        return 1 if y == h else math.exp(a)


class RightRowsOnly(WrongRowsOnly):
    def factor(self, a, y, h):
        return math.exp(-a) if y == h else 1


class TotalOfN(Plain):
    def first_weights(self):
        return [1.0] * len(self.y)

    def rescale(self):
        super().rescale()
        self.w = [w * len(self.w) for w in self.w]


class NeverStops(Plain):
    def alpha(self, e):
        return 0.5 * math.log((1 - e + 1e-10) / (e + 1e-10))

    def gives_up(self, e):
        return False

    def done(self, e):
        return False


class EpsilonInTheDivisor(NeverStops):
    def alpha(self, e):
        return 0.5 * math.log((1 - e) / (e + 1e-7))


class HalfSteps(NoConstants):
    def thresholds(self, values):
        return [values[0] + k / 2 for k in range(int(2 * (values[-1] - values[0])))]


class AlphaOneWhenPerfect(Plain):
    def alpha(self, e):
        return super().alpha(e) if e else 1


class StopsWhenAllRight(Plain):
    def done(self, e):
        return all(self.total(x) * y > 0 for x, y in zip(self.X, self.y, strict=True))


class KeepsTheChanceRound(NeverStops):
    def done(self, e):
        return e > 0.5 - 1e-12


class NegativeAlphas(NeverStops):
    def choose(self):
        rising = [s for s in self.candidates() if s[3] == 1]
        stump = max(rising, key=lambda s: abs(self.error(s) - 0.5))
        return stump, self.error(stump)


class ZeroVoteIsPlus(Plain):
    def predict(self, X):
        return [self.classes[self.total(x) >= -1e-12] for x in X]


class ZeroVoteIsZero(Plain):
    def predict(self, X):
        labels = zip(super().predict(X), X, strict=True)
        return [label if abs(self.total(x)) > 1e-12 else 0 for label, x in labels]


class AlphasThatSumToOne(NeverStops):
    def fit(self, X, y):
        whole = sum(r["alpha"] for r in super().fit(X, y).rounds) or 1
        self.rounds = [r | {"alpha": r["alpha"] / whole} for r in self.rounds]
        return self


class Float32Sums(Plain):
    """As in C: a running sum along the sorted rows, rounded at each addition."""

    def choose(self):
        best = (math.inf, None)
        for j in range(len(self.X[0])):
            rows = sorted(zip([x[j] for x in self.X], self.y, self.w, strict=True))
            e = self.add(w for _, y, w in rows if y < 0)
            for (x, y, w), (following, *_) in pairwise(rows):
                e = float32(e + y * w)
                for cost, left in (e, -1), (float32(1 - e), 1):
                    if x < following and cost < best[0]:
                        best = max(cost, 0), (j, x, left, -left)
        return best[::-1]

    def add(self, terms):
        return reduce(lambda total, term: float32(total + term), terms, 0)

    def first_weights(self):
        return list(map(float32, super().first_weights()))

    def alpha(self, e):
        return float32(super().alpha(e))

    def rescale(self):
        z = self.add(map(float32, self.w))
        self.w = [float32(float32(w) / z) for w in self.w]


# Variations that touch different methods share a run of the suite.
LEGITIMATE_TOGETHER = [
    (AlphasThatSumToOne,),
    (Float32Sums,),
    (LastOfTies, WrongRowsOnly, ZeroVoteIsPlus),
    (RandomTies, NoConstants, RightRowsOnly, ZeroVoteIsZero),
    (Gini, TotalOfN, AlphaOneWhenPerfect),
    (Entropy, StopsWhenAllRight),
    (GiniWithOppositeLabels,),
    (AtValues, KeepsTheChanceRound),
    (HalfSteps, EpsilonInTheDivisor),
    (StrictlyBelow,),
    (PolarityAndStrictTests, NeverStops),
    (Grid,),
    (Float32,),
    (NegativeAlphas,),
]
LEGITIMATE = [Plain, *(kind for kinds in LEGITIMATE_TOGETHER for kind in kinds)]


# Known faults


class FlipsWithAnotherInequality(PolarityAndStrictTests, NeverStops):
    def scored_vote(self, stump, x):
        return StrictlyBelow.vote(self, stump, x)


class SideLabelsOfLastThreshold(NoConstants):
    def choose(self):
        best, e = super().choose()
        if best is None:
            return None, None
        last = min(
            [s for s in self.candidates() if s[0] == best[0]][-2:], key=self.error
        )
        return (*best[:2], *last[2:]), e


class NeverRescales(Plain):
    def rescale(self):
        pass


class ErrorOfUnnormalisedWeights(NeverRescales):
    def mass(self):
        return 1


class AlphaTwice(Plain):
    def factor(self, a, y, h):
        return math.exp(-a * y * (a * h))


class ReweighsByEnsemble(Plain):
    def reweigh(self, a, stump):
        rows = zip(self.w, self.X, self.y, strict=True)
        self.w = [
            w * self.factor(a, y, 1 if self.total(x) > 0 else -1) for w, x, y in rows
        ]


class HalfAlphaWrongRowsOnly(Plain):
    factor = WrongRowsOnly.factor


class DividesByZero(Plain):
    def alpha(self, e):
        return 0.5 * math.log((1 - e) / e)


class ZeroErrorRuinsWeights(Plain):
    def done(self, e):
        return False

    def mass(self):
        return 1

    def rescale(self):
        z = sum(self.w) + 1e-300
        self.w = [w / z for w in self.w]


class ZeroErrorMakesNaN(Plain):
    done = ZeroErrorRuinsWeights.done

    def rescale(self):
        z = sum(self.w)
        self.w = [w / z if z else math.nan for w in self.w]

    def error(self, stump):
        return math.nan if math.isnan(self.w[0]) else super().error(stump)


class DropsThePerfectStump(Plain):
    def gives_up(self, e):
        return e == 0 or super().gives_up(e)


class SkipsTheFirstGap(Plain):
    def thresholds(self, values):
        return super().thresholds(values)[1:]


class SkipsTheOuterGaps(NoConstants):
    def thresholds(self, values):
        return super().thresholds(values)[1:-1]


class CrashesWithoutCandidates(SkipsTheOuterGaps):
    def choose(self):
        stump = min(self.candidates(), key=self.error)
        return stump, self.error(stump)


class ClampsTheError(Plain):
    def alpha(self, e):
        return super().alpha(max(e, 1 / (2 * len(self.y))))


class TakesLabelsAsTheyCome(NeverStops):
    def encode(self, y):
        return y

    def predict(self, X):
        return [(self.total(x) > 0) - (self.total(x) < 0) for x in X]


class ReweighsByZeroAndOne(Plain):
    """Its stumps vote 0 and 1, as scikit-learn's do on such labels."""

    def factor(self, a, y, h):
        return math.exp(-a * max(y, 0) * max(h, 0))


class KeepsOldStumps(Plain):
    def forget(self):
        pass


class AlphaFromOnePlusE(Plain):
    def alpha(self, e):
        return 0.5 * math.log((1 + e) / (1 - e)) if e else math.inf


class CountsErrors(Plain):
    def error(self, stump):
        rows = zip(self.X, self.y, strict=True)
        return sum(self.vote(stump, x) != y for x, y in rows) / len(self.y)


class UpdatesBackwards(Plain):
    def factor(self, a, y, h):
        return math.exp(a * y * h)


class FullLogBothWays(WrongRowsOnly):
    factor = Plain.factor


class Log10(Plain):
    def alpha(self, e):
        return 0.5 * math.log10((1 - e) / e) if e else math.inf


class Log2(Plain):
    def alpha(self, e):
        return 0.5 * math.log2((1 - e) / e) if e else math.inf


class LargeEpsilon(NeverStops):
    def alpha(self, e):
        return 0.5 * math.log((1 - e) / (e + 1e-5))


class NeverUpdates(Plain):
    def factor(self, a, y, h):
        return 1


def with_alpha(name, formula, base=NeverStops):
    """`formula` takes the error, with the usual epsilon, and the number of rows."""

    def alpha(self, e):
        return 0.5 * formula(max(e, 1e-10), len(self.y))

    return type(name, (base,), {"alpha": alpha})


def with_factor(name, formula):
    return type(name, (Plain,), {"factor": staticmethod(formula)})


Negated = with_alpha("Negated", lambda e, n: math.log(e / (1 - e)), Plain)
OneOverE = with_alpha("OneOverE", lambda e, n: math.log(1 / e))
Smooths = with_alpha("Smooths", lambda e, n: math.log((n - n * e + 1) / (n * e + 1)))
OddEpsilon = with_alpha("OddEpsilon", lambda e, n: math.log((1 - e) / (e + 5e-5)))
ClampsTheErrorHigh = with_alpha("High", lambda e, n: math.log(min(1.5, (1 - e) / e)))
Doubles = with_factor("Doubles", lambda a, y, h: 1 if y == h else 2)
ThirdOfAStep = with_factor("ThirdOfAStep", lambda a, y, h: math.exp(-a * y * h / 3))
LeavesOutY = with_factor("LeavesOutY", lambda a, y, h: math.exp(-a * h))
LeavesOutH = with_factor("LeavesOutH", lambda a, y, h: math.exp(-a * y))


class DividesByTheOldSum(ErrorOfUnnormalisedWeights):
    def reweigh(self, a, stump):
        before = sum(self.w)
        super().reweigh(a, stump)
        self.w = [w / before for w in self.w]


class TakesTheMean(Plain):
    def mass(self):
        return len(self.w)


class StartsAtOne(Plain):
    first_weights = TotalOfN.first_weights
    mass = ErrorOfUnnormalisedWeights.mass
    gives_up = NeverStops.gives_up

    def alpha(self, e):
        return super().alpha(e) if e < 1 else -math.inf if e == 1 else math.nan

    def done(self, e):
        return True


class FlushesTinyWeights(Plain):
    def rescale(self):
        super().rescale()
        self.w = [w if w > 1e-15 else 0 for w in self.w]


class SearchesWithoutWeights(NeverStops):
    def choose(self):
        stump = min(self.candidates(), key=lambda s: CountsErrors.error(self, s))
        return stump, self.error(stump)


class TriesOnePolarity(NeverStops):
    def candidates(self):
        return [s for s in super().candidates() if s[2] <= s[3]]


class LabelsByHeadCount(NeverStops):
    def candidates(self):
        def heads(stump, side):
            rows = zip(self.X, self.y, strict=True)
            return sum(y * side for x, y in rows if self.vote(stump, x) == side) >= 0

        return [s for s in super().candidates() if heads(s, -1) and heads(s, 1)]


class KeepsAnOldThreshold(NeverStops):
    def choose(self):
        stump, e = super().choose()
        return (stump[0], self.X[0][stump[0]], *stump[2:]), e


class CutsAmongEquals(NeverStops):
    def choose(self):
        best = (math.inf, None)
        for j in range(len(self.X[0])):
            e = sum(w for w, y in zip(self.w, self.y, strict=True) if y < 0)
            for i in sorted(range(len(self.y)), key=lambda i: self.X[i][j]):
                e += self.y[i] * self.w[i]
                for cost, left in (e, -1), (1 - e, 1):
                    best = min(best, (max(cost, 0), (j, self.X[i][j], left, -left)))
        return best[::-1]


class UsesTheLastError(NeverStops):
    def choose(self):
        return super().choose()[0], self.error(list(self.candidates())[-1])


class VotesEqually(Plain):
    def total(self, x):
        return sum(self.vote(r["stump"], x) for r in self.rounds)


class VotesBackwards(Plain):
    def total(self, x):
        return -super().total(x)


class LastStumpDecides(Plain):
    def total(self, x):
        return self.vote(self.rounds[-1]["stump"], x)


class PredictsWithAnotherInequality(AtValues):
    def total(self, x):
        vote = StrictlyBelow.vote
        return sum(r["alpha"] * vote(self, r["stump"], x) for r in self.rounds)


class StopsAtEqualErrors(Plain):
    def gives_up(self, e):
        repeats = self.rounds and abs(e - self.rounds[-1]["error"]) < 1e-10
        return repeats or super().gives_up(e)


class NeedsTwoValues(Plain):
    def thresholds(self, values):
        return [(values[0] + values[1]) / 2, *super().thresholds(values[1:])]


class SwitchesCriterion(Gini):
    def choose(self):
        return (Gini if len(self.y) % 2 else Plain).choose(self)


class Resamples(NeverStops):
    def drawn(self):
        n, draw = len(self.y), random.Random(f"{self.y}{len(self.rounds)}")
        rows = draw.choices(range(n), self.chances(), k=n)
        return [rows.count(i) for i in range(n)]

    def chances(self):
        return self.w

    def choose(self):
        weights, self.w = self.w, self.drawn()
        stump, _ = super().choose()
        self.w = weights
        return stump, self.error(stump)


class ResamplesEvenly(Resamples):
    def chances(self):
        return None


class BalancesTheClasses(Plain):
    def first_weights(self):
        return [1 / (2 * self.y.count(y)) for y in self.y]


class ShrinksAlpha(Plain):
    def alpha(self, e):
        return 0.3 * super().alpha(e)


class MisplacesTheCut(NeverStops):
    """It scores the cut after each sorted row, and puts the threshold before it."""

    def choose(self):
        e, (j, t, *sides) = CutsAmongEquals.choose(self)[::-1]
        return (j, t - 1e-3, *sides), e


class ScoresAmongEquals(NeverStops):
    """The loop works the error out afresh."""

    def choose(self):
        stump, _ = CutsAmongEquals.choose(self)
        return stump, self.error(stump)


class TriesTheOtherPolarity(NeverStops):
    def candidates(self):
        return [s for s in super().candidates() if s[2] > s[3]]


class SplitsByHeadCount(Gini, NeverStops):
    """The leaves are labelled by weight."""

    def choose(self):
        weights, self.w = self.w, [1] * len(self.w)
        split = min(self.splits(), key=self.cost, default=(0, math.inf))
        self.w = weights
        stump = self.labelled(*split)
        return stump, self.error(stump)


class AddsUpBareImpurities(Gini, NeverStops):
    def impurity(self, minus, plus):
        return minus * plus / (minus + plus) ** 2


class WeighsSidesByRows(AddsUpBareImpurities):
    def cost(self, split):
        j, t = split
        n_right = sum(x[j] > t for x in self.X)
        left, right = (self.impurity(*side) for side in self.sides(j, t))
        return (len(self.X) - n_right) * left + n_right * right


def blind_to(is_missed):
    """`is_missed` takes a feature, the number of features, a gap and that of gaps."""

    def candidates(self):
        for j, width in ((j, len(self.X[0])) for j in range(len(self.X[0]))):
            gaps = self.thresholds(sorted({x[j] for x in self.X}))
            for k, t in enumerate(gaps):
                if not is_missed(j, width, k, len(gaps)):
                    yield from ((j, t, -1, 1), (j, t, 1, -1))
        yield from self.constants()

    return type("Blind", (NeverStops,), {"candidates": candidates})


class PredictsZeroAndOne(Plain):
    def predict(self, X):
        return [int(self.total(x) > 0) for x in X]


class VotesZeroAndOne(Plain):
    def reply(self, *case):
        reply = super().reply(*case)
        for round_ in reply.get("rounds", ()):
            round_["votes"] = [max(h, 0) for h in round_["votes"]]
        return reply


class RecordsTheNextWeights(Plain):
    def rescale(self):
        super().rescale()
        self.rounds[-1]["weights"] = self.w


class ShrinksForEver(NeverRescales, RightRowsOnly):
    pass


class NeedsTwoFeatures(Plain):
    def fit(self, X, y):
        return super().fit([[a, b] for a, b in X], y)


# Faults that the oracle has no name for


class LinearAlpha(Plain):
    def alpha(self, e):
        return 1 - 2 * e


class SmoothsTheWeights(Plain):
    def rescale(self):
        self.w = [w + 0.001 for w in self.w]
        super().rescale()


class NeverReweighsTheLastRow(Plain):
    def reweigh(self, a, stump):
        last = self.w[-1]
        super().reweigh(a, stump)
        self.w[-1] = last


class CapsAlpha(Plain):
    def alpha(self, e):
        return min(super().alpha(e), 3)


class OneRoundShort(Plain):
    def done(self, e):
        return e == 0 or len(self.rounds) == self.n_rounds - 1


class OneRoundOver(Plain):
    def fit(self, X, y):
        self.n_rounds += 1
        return super().fit(X, y)


class NeverRepeatsAStump(Plain):
    def candidates(self):
        used = [r["stump"] for r in self.rounds]
        return [s for s in super().candidates() if s not in used]


class IgnoresTheThirdFeature(Plain):
    def candidates(self):
        return [s for s in super().candidates() if s[0] < 2]


class CapsTheRounds(Plain):
    def done(self, e):
        return e == 0 or len(self.rounds) == 50


class OffersOnlyAConstant(NoConstants):
    def thresholds(self, values):
        return values[-1:]


class SortsAsText(Plain):
    def thresholds(self, values):
        return super().thresholds(sorted(values, key=str))


class NoNegativeThresholds(Plain):
    def thresholds(self, values):
        return [t for t in super().thresholds(values) if t >= 0]


class StoresAConstantAtMinusOne(NoConstants):
    def choose(self):
        constant = min([(0, -math.inf, -s, s) for s in (-1, 1)], key=self.error)
        stump, e = super().choose()
        if stump is None or self.error(constant) < e:
            return (0, -1, *constant[2:]), self.error(constant)
        return stump, e


class ScoresEqualityTests(NeverStops):
    def scored_vote(self, stump, x):
        j, t, left, right = stump
        return left if math.isclose(x[j], t, abs_tol=0.8) else right

    def choose(self):
        stump, e = super().choose()
        return (*stump[:2], -1, -1) if stump[2] != stump[3] else stump, e


class Float32WithAnEpsilon(Float32Sums):
    def alpha(self, e):
        return super().alpha(e + 1e-4)


if __name__ == "__main__":
    model = globals()[sys.argv[1]]()
    for text in sys.stdin:
        print(json.dumps(model.reply(**json.loads(text))), flush=True)
