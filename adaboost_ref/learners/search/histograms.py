"""Each class's weight in each block. Adding up all the rows is slow, so it is rare.

A round multiplies most of a class's rows by one factor, so only the others are added
again. In a tree, the larger side of a branch has what the smaller side leaves.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import mul, sub

from adaboost_ref.learners.fits import Group, Out, usual_values
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.criteria import Shares, Side

RowsByClass = Sequence[Sequence[int]]

_MOST_TURNOVER = 4096  # times the weight that is left. Past it, sums are made afresh
_SENSITIVITY = 256  # a cost moves less than this many times as far as its sums do


@dataclass(frozen=True)
class Histogram:
    """Rough sums: they hold the rounding of all the weight that has been in them."""

    blocks: Blocks
    shares: Shares  # floats, whatever the weights are, and never all tiny
    unit: float  # the weight whose share is 1
    turnover: Sequence[float]  # for each class, all the shares that have been in them
    sums: Sequence[list[float]] = ()  # by class and slot. Few rows need none

    @staticmethod
    def afresh(
        blocks: Blocks, rows: RowsByClass, weights: Sequence[float], totals: Side
    ) -> "Histogram":
        unit = sum(totals)
        shares = {i: weights[i] / unit for i in chain(*rows)}
        empty = Histogram(blocks, shares, unit, [total / unit for total in totals])
        return empty._of(rows) if len(shares) > blocks.few_rows else empty

    def parted(self, left: RowsByClass, right: RowsByClass) -> list["Histogram"]:
        """One for each side of a split of its rows."""
        n_left, n_right = sum(map(len, left)), sum(map(len, right))
        if n_left > n_right:
            return self.parted(right, left)[::-1]
        if n_right <= self.blocks.few_rows:
            return [replace(self, sums=())] * 2
        smaller = self._of(left)
        pairs = zip(self.sums, smaller.sums, strict=True)
        return [smaller, replace(self, sums=[list(map(sub, *pair)) for pair in pairs])]

    def reweighed(
        self,
        groups: Sequence[Group[float, Out]],
        factors: Sequence[float],
        next_weights: Sequence[float],
    ) -> "Histogram":
        """Once each group's rows have been multiplied by its factor."""
        usual = usual_values(groups, factors, len(self.sums))
        scales = [factor * self.unit for factor in usual]
        sums = [[f * w for w in own] for f, own in zip(scales, self.sums, strict=True)]
        turnover = list(map(mul, scales, self.turnover))
        for (_, c, rows, weight), factor in zip(groups, factors, strict=True):
            turnover[c] += weight * (usual[c] + factor)
            if factor != usual[c]:
                self._add(sums[c], rows, times=(factor - usual[c]) * self.unit)
        return Histogram(self.blocks, next_weights, 1.0, turnover, sums)

    def _of(self, rows: RowsByClass) -> "Histogram":
        sums = [[0.0] * self.blocks.n_slots for _ in rows]
        for own_sums, own_rows in zip(sums, rows, strict=True):
            self._add(own_sums, own_rows, times=1.0)
        return replace(self, sums=sums)

    def _add(self, sums: list[float], rows: Sequence[int], times: float) -> None:
        slots_by_row, shares = self.blocks.slots_by_row, self.shares
        for i in rows:
            if w := times * shares[i]:
                for slot in slots_by_row[i]:
                    sums[slot] = sums[slot] + w  # which is quicker than +=

    def is_rough_for(self, totals: Side) -> bool:
        return sum(self.turnover) > _MOST_TURNOVER * (sum(totals) / self.unit)

    @property
    def margin(self) -> float:
        """The most by which rounding can move a cost that is made of these sums."""
        rounding = self.blocks.additions * sys.float_info.epsilon * sum(self.turnover)
        return _SENSITIVITY * rounding

    def completed(self, totals: Side) -> list[list[float]]:
        """The sums, with the slots filled in that no row is added to.

        A spare slot takes the total back, so that one running sum over all the slots
        starts each column from zero.
        """
        completed = [own.copy() for own in self.sums]
        for sums, total in zip(completed, totals, strict=True):
            for slot, column in self.blocks.common_slots:
                sums[slot] = total - sum(sums[column])
            for slot in self.blocks.spare_slots[1:]:
                sums[slot] = -total
        return completed
