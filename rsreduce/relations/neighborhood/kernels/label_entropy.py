"""The reduction behind κ: how much a row's neighbors disagree with it on each attribute's pseudo-label.

Every chosen attribute has to be counted under every candidate. So the neighbors are taken in *runs*, with one
bit for each: one word says which are inside under a candidate, another which disagree on a chosen attribute,
and the count is that of the bits they share.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, with_inlined_methods
from rsreduce.base.lanes import LANES, bit_count, fill_lanes, if_at_most, if_equal, load_lanes, plus, store, times
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.kernels.candidates import Tile
from rsreduce.relations.neighborhood.kernels.found import Found
from rsreduce.relations.neighborhood.kernels.reductions import fill

_RUN = 52  # as many bits as a float holds exactly, so that vectors of floats can gather them
_BIT = 2.0 ** np.arange(_RUN)


class PseudoLabels(NamedTuple):
    """What the threads of one walk share."""

    of_chosen: Array  # tiles × rows × LANES, like the candidates' values
    of_candidates: Array
    candidate_weight: float  # 1 when they are added, -1 when removed, 0 for the chosen attributes alone
    logarithms: Array  # of 1, 2, 3 and so on


class Agreement(NamedTuple):
    """One row's counts of neighbors."""

    sizes: Array  # by slot: all of them
    agreeing: Array  # by slot: those that share the row's label on the candidate
    disagreeing: Array  # chosen attributes × slots: those that do not on a chosen attribute; all 0 between rows
    disputed: Array  # by chosen attribute: whether any neighbor disagrees
    inside_bits: Array  # runs × slots
    differing_bits: Array  # by chosen attribute, for the run in hand
    total: Array  # by slot


def agreement_for(n_rows: int, n_chosen: int, n_slots: int) -> Agreement:
    """Scratch space for one thread."""
    return Agreement(
        sizes=np.empty(n_slots),
        agreeing=np.empty(n_slots),
        disagreeing=np.zeros((n_chosen, n_slots), np.int64),
        disputed=np.zeros(n_chosen, bool),
        inside_bits=np.empty((n_rows // _RUN + 1, n_slots)),
        differing_bits=np.empty(n_chosen + LANES),
        total=np.empty(n_slots),
    )


@with_inlined_methods
class LabelEntropy(NamedTuple):
    """Σ c ln(|N| / c) over a subset's attributes, c being the rows of the granule N that share the row's label."""

    entropies: Array  # candidates × rows
    labels: PseudoLabels
    counts: Agreement

    @property
    def batches(self) -> tuple[int, int]:
        n_rows = self.entropies.shape[1]
        return n_rows, n_rows  # all the neighbors at once, so that runs start at 0

    def begin(self) -> None:
        fill(self.counts.sizes, 0.0)
        fill(self.counts.agreeing, 0.0)

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        if self.labels.candidate_weight == 0:  # every row found is a neighbor, and needs no test
            return
        counts, labels = self.counts, self.labels.of_candidates
        my_label = tile.values_of(labels, tile.row)
        size = agreeing = fill_lanes(0.0)
        for first in range(start, stop, _RUN):
            bits = fill_lanes(0.0)
            for at in range(first, min(first + _RUN, stop)):
                inside = if_at_most(tile.distances_to(found, at), tile.candidates.limit, 1.0, 0.0)
                label = tile.values_of(labels, found.rows[np.uint64(at)])
                size = plus(size, inside)
                agreeing = plus(agreeing, if_equal(label, my_label, inside, 0.0))
                bits = plus(bits, times(inside, _BIT[np.uint64(at - first)]))
            store(counts.inside_bits, first // _RUN * len(counts.sizes) + tile.first_slot, bits)
        store(counts.sizes, tile.first_slot, size)
        store(counts.agreeing, tile.first_slot, agreeing)

    def needed_reach(self, row: int, limit: float) -> float:
        return limit

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        counts, labels = self.counts, self.labels
        sizes, total = counts.sizes, counts.total[: len(self.entropies)]
        if labels.candidate_weight == 0:
            sizes[0] = counts.agreeing[0] = count
        for first in range(0, count, _RUN):
            _mark_differing(labels.of_chosen, row, found.rows[first : min(first + _RUN, count)], counts.differing_bits)
            _count_disagreeing(counts, counts.inside_bits[first // _RUN], labels.candidate_weight == 0)
        for slot in range(len(total)):
            total[slot] = labels.candidate_weight * entropy_of_counts(
                sizes[slot], counts.agreeing[slot], labels.logarithms
            )
        for chosen in range(len(counts.disputed)):
            if counts.disputed[chosen]:
                disagreeing = counts.disagreeing[chosen]
                for slot in range(len(total)):
                    total[slot] += entropy_of_counts(sizes[slot], sizes[slot] - disagreeing[slot], labels.logarithms)
                disagreeing[:] = 0
                counts.disputed[chosen] = False
        for slot in range(len(total)):
            self.entropies[slot, row] = total[slot]


@inlined
def _mark_differing(of_chosen: Array, row: int, run: Array, differing_bits: Array) -> None:
    """For each chosen attribute, set the bits of the run's rows whose label is not the row's."""
    for tile in range(len(of_chosen)):
        labels = of_chosen[tile]
        my_label, bits = load_lanes(labels, row * LANES), fill_lanes(0.0)
        for index in range(len(run)):
            bits = plus(bits, if_equal(load_lanes(labels, run[index] * LANES), my_label, 0.0, _BIT[index]))
        store(differing_bits, tile * LANES, bits)


@inlined
def _count_disagreeing(counts: Agreement, inside_bits: Array, all_inside: bool) -> None:
    for chosen in range(len(counts.disputed)):
        differing, disagreeing = np.uint64(counts.differing_bits[chosen]), counts.disagreeing[chosen]
        if not differing:
            continue
        counts.disputed[chosen] = True
        if all_inside:
            disagreeing[0] += bit_count(differing)
            continue
        for slot in range(len(disagreeing)):
            disagreeing[slot] += bit_count(differing & np.uint64(inside_bits[slot]))


def logarithms_up_to(n_rows: int) -> Array:
    """The table that `entropy_of_counts` reads."""
    return np.log(np.arange(1.0, n_rows + 1))


@inlined
def entropy_of_counts(size: float, agreeing: float, logarithms: Array) -> float:
    """c ln(|N| / c), from counts that still lack the row itself."""
    return (agreeing + 1) * (logarithms[np.uint64(size)] - logarithms[np.uint64(agreeing)])
