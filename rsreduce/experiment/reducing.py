"""The reducts of one training set. Settings that differ only in `size` share one run wherever that is exact."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rsreduce.algorithms.sizing import Sizing, count_for, cut_to
from rsreduce.base.errors import InputError
from rsreduce.base.table import Table
from rsreduce.data.preparation.searched import gaps_are_values, prepared
from rsreduce.experiment import provenance
from rsreduce.experiment.cases import Training
from rsreduce.experiment.imported import Imported
from rsreduce.experiment.keys import subset_key
from rsreduce.experiment.methods import Setting
from rsreduce.experiment.store import Record, ReductRecord, TimingRecord
from rsreduce.experiment.timing import steady_seconds
from rsreduce.search.reducer import Reduct


class _Run(NamedTuple):
    reduct: Reduct
    timing: tuple[float, int] | None  # its seconds alone, and the number of runs behind them
    size: int = 0  # the size that it was asked for, if other sizes may be cut from it

    def serves(self, size: int, is_timed: bool) -> bool:
        """Whether a run to this size can be saved. A time must be that of the same work done alone."""
        if is_timed:
            return self.timing is not None and size == self.size
        return size <= self.size


def _radius(setting: Setting) -> float:
    radius = setting.params.get("radius")
    return radius if isinstance(radius, int | float) else 0


class Reductions:
    """Reduces one training set with setting after setting.

    Args:
        training: The training set.
        table: Its table, which keeps whatever the settings can share.
        timed: The keys of the settings that are to be timed.
        sizes: By setting, the sizes of the reducts that are stored already.
        before_call: Is told each time that an algorithm is about to be called.
    """

    def __init__(
        self,
        training: Training,
        table: Table,
        timed: Collection[str],
        sizes: dict[str, int],
        before_call: Callable[[], object],
    ) -> None:
        self._training, self._table, self._timed, self._before_call = training, table, timed, before_call
        self._sizes = dict(sizes)
        self._longest: dict[str, _Run] = {}  # by `Setting.key_at_any_size`

    def in_order(self, settings: Iterable[Setting]) -> Iterator[Setting]:
        """Leaders before their followers, and the largest size or radius first, whose work may serve smaller ones.

        Reduce each before taking the next.
        """
        for follows in (False, True):
            stage = [setting for setting in settings if (setting.leader is not None) == follows]
            yield from sorted(stage, key=lambda setting: (self._ranked_count(setting), _radius(setting)), reverse=True)

    def _ranked_count(self, setting: Setting) -> float:
        # A user's code is first loaded within a step, where a failure is caught.
        if not setting.algorithm.traits.ranker or setting.params.get("size") is None:
            return 0
        size = self._sizes.get(setting.leader, 0) if setting.leader else setting.params["size"]
        return size * self._table.n_attributes if size < 1 else size

    def records(self, setting: Setting) -> list[Record]:
        """The setting's time, if it is timed, and then its reduct."""
        training = self._training
        keep_empty_rows = training.keep_empty_rows or gaps_are_values(setting.params)
        searched, columns = self._table.derived(prepared, setting.fisher, keep_empty_rows)
        reduct, timing, _ = self._answer(setting, searched)
        attributes = columns[np.asarray(reduct.attributes)]
        self._sizes[setting.key] = len(attributes)
        about = reduct.stop_reason, reduct.subsets_scored, reduct.rows_examined, reduct.lower_bound
        record = ReductRecord(training.key, setting.key, attributes, subset_key(attributes), *about)
        if setting.key not in self._timed or timing is None:
            return [record]
        return [TimingRecord(training.key, setting.key, provenance.host(), provenance.releases(), *timing), record]

    def _answer(self, setting: Setting, searched: Table) -> _Run:
        params = setting.params
        if setting.leader:
            if setting.leader not in self._sizes:
                raise InputError("the algorithm whose size it takes has failed")
            params = params | {"size": self._sizes[setting.leader]}
        sizing = setting.algorithm.sizing(params)
        if sizing is Sizing.SEPARATE:
            return self._run(setting, params, searched)
        count = count_for(params["size"], searched)
        needed = searched.n_attributes if sizing is Sizing.CUT else count
        longest = self._longest.get(setting.key_at_any_size)
        if longest is not None and longest.serves(needed, setting.key in self._timed):
            run = longest
        else:
            run = self._run(setting, params | {"size": needed}, searched)._replace(size=needed)
            if longest is None or needed >= longest.size:
                self._longest[setting.key_at_any_size] = run
        return run._replace(reduct=cut_to(run.reduct, count))

    def _run(self, setting: Setting, params: dict[str, Any], searched: Table) -> _Run:
        reducer, timing = self._reducer(setting, params), None
        if setting.key in self._timed:
            reduct, seconds, runs = steady_seconds(reducer, searched, self._before_call)
            timing = seconds, runs
        else:
            self._before_call()
            reduct = reducer(searched)
        # What explains a reduct holds on to its relation, which may be large.
        return _Run(replace(reduct, relation=None, explain=Reduct.explain), timing)

    def _reducer(self, setting: Setting, params: dict[str, Any]) -> Callable[[Table], Reduct]:
        algorithm, training = setting.algorithm, self._training
        if isinstance(algorithm, Imported):
            return lambda table: algorithm.answer(training.place, training.check, table.n_attributes)
        return algorithm.reducer(params)
