"""Every reduct, as the minimal hitting sets of the needs found so far (Murakami and Uno's search).

A *need* is a set of attributes of which every reduct has one, because only those part some pair of rows. A subset
*meets* a need if it has one of them. A subset that meets all known needs is checked against the table: either it
keeps the positive region, or the pairs that it misses give new needs.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from rsreduce.base.integers import without_lowest_bit
from rsreduce.search.exact.discernibility import Discernibility, needed_among

_PAIRS_PER_FAILURE = 2
_NEEDS_COMPARED = 24  # in looking for the unmet need that leaves fewest branches


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits = without_lowest_bit(bits)


class _Enumeration:
    """Sets of attributes, and sets of needs, are the bits of integers."""

    def __init__(self, discernibility: Discernibility) -> None:
        self.discernibility = discernibility
        self.needs: list[int] = []
        self.met_by = [0] * discernibility.n_attributes  # for each attribute, the needs that it meets
        self.found: set[int] = set()

    def reducts(self) -> Iterator[list[int]]:
        # A need that turns up late can make a reduct of a branch that was cut, so passes go on until none does.
        known = -1
        while known < len(self.needs):
            known = len(self.needs)
            yield from self._below([], (1 << len(self.met_by)) - 1)

    def _below(self, chosen: list[int], allowed: int) -> Iterator[list[int]]:
        """The new reducts that hold the `chosen` attributes, and otherwise only `allowed` ones."""
        met = twice = 0  # the needs that are met at least once, and more than once
        for attribute in chosen:
            twice |= met & self.met_by[attribute]
            met |= self.met_by[attribute]
        if any(not self.met_by[attribute] & ~twice for attribute in chosen):
            return  # an attribute that meets no need alone is spare, here and in any larger subset
        if met == self._all_needs():
            subset = sum(1 << attribute for attribute in chosen)
            if subset in self.found:
                return
            if not self._learn_from(chosen):
                self.found.add(subset)
                yield sorted(chosen)
                return
        unmet = islice(_members(self._all_needs() & ~met), _NEEDS_COMPARED)
        options = min((self.needs[need] & allowed for need in unmet), key=int.bit_count)
        allowed &= ~options
        for attribute in _members(options):
            yield from self._below([*chosen, attribute], allowed)
            allowed |= 1 << attribute

    def _all_needs(self) -> int:
        return (1 << len(self.needs)) - 1

    def _learn_from(self, subset: list[int]) -> bool:
        """Whether the subset fails, in which case some needs that it does not meet are added."""
        lost = self.discernibility.lost_rows(subset)
        if not len(lost):
            return False
        pairs = self.discernibility.missed_pairs(subset, lost, _PAIRS_PER_FAILURE)
        for attributes in dict.fromkeys(tuple(np.flatnonzero(needed_among(pair, subset)).tolist()) for pair in pairs):
            for attribute in attributes:
                self.met_by[attribute] |= 1 << len(self.needs)
            self.needs.append(sum(1 << attribute for attribute in attributes))
        return True


def every_reduct(discernibility: Discernibility) -> Iterator[list[int]]:
    """One at a time. Without a positive region the one answer is all attributes, as from any search."""
    if not discernibility.positive.any():
        return iter([list(range(discernibility.n_attributes))])
    return _Enumeration(discernibility).reducts()
