"""Tasks on a Dask cluster.

The run chooses the worker for each task. That way a worker gets none until its software has been checked, whenever
it joins, and every worker that passes has a task for as long as any is left.
"""

import logging
import pickle
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple, Self

from rsreduce.algorithms.user.libraries import DifferentCodeError
from rsreduce.base.errors import InputError, RsreduceError
from rsreduce.experiment.plan import Plan
from rsreduce.experiment.store import Record
from rsreduce.experiment.tasks import Task
from rsreduce.experiment.workers.guarded import SOFTWARE
from rsreduce.experiment.workers.local import why_it_must_run_here
from rsreduce.experiment.workers.monitor import Activity, Monitor

CONNECT_SECONDS = 5
ANSWER_SECONDS = 30  # for a scheduler that has answered before
WORKER_SECONDS = 60
_STRAGGLER_SECONDS = 10  # at the start, for the other workers to be checked once one has passed
_CENSUS_SECONDS = 0.5
_MOST_LOSSES = 5  # of workers under one task
_RESUME = "Finished work is stored, and the same command resumes the run"

logger = logging.getLogger("rsreduce")


class _Assignment(NamedTuple):
    future: Any
    task: Task | None  # None while the worker's software is checked


class ClusterWorkers:
    """The workers of the scheduler at an address, which may come and go."""

    def __init__(self, plan: Plan, address: str) -> None:
        if obstacle := why_it_must_run_here(plan):
            raise InputError(f"the run cannot use a cluster, since {obstacle}")
        self._address, self._time_limit = address, plan.config.time_limit
        self._run = f"rsreduce-{uuid.uuid4().hex}"
        # Each of these three is by the worker's address.
        self._admitted: dict[str, tuple[str, str]] = {}  # with the description and the digest of its machine
        self._refused: dict[str, str] = {}  # with the reason
        self._busy: dict[str, _Assignment] = {}
        self._returned: list[Task] = []  # by workers that left or were refused
        self._losses = Counter[str]()
        self._counted_at = 0.0
        self._empty_since: float | None = None
        self._monitor: Monitor | None = None
        self._something_finished, self._exits = threading.Event(), ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            self._connect(exits)
            self._wait_for_first_workers()
            self._exits = exits.pop_all()
        self.machine = min(self._admitted.values())
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def _connect(self, exits: ExitStack) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask; run: pip install "dask[distributed]"') from None
        # Dask logs tracebacks and warns of the very things that we put into words.
        for dask_log in map(logging.getLogger, ("distributed", "distributed.client")):
            exits.callback(dask_log.setLevel, dask_log.level)
            dask_log.setLevel(logging.CRITICAL + 1)
        exits.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="distributed")
        try:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RsreduceError(f"no Dask scheduler answers at {self._address}: {error}") from None
        exits.callback(self._disconnect)
        self._client.subscribe_topic(self._run, self._on_activity)

    def _disconnect(self) -> None:
        with suppress(OSError, CancelledError):
            self._client.close(timeout=_CENSUS_SECONDS)

    def _wait_for_first_workers(self) -> None:
        deadline = float("inf")
        while not self._admitted or (self._busy and time.monotonic() < deadline):
            list(self._attend())
            if self._admitted:
                deadline = min(deadline, time.monotonic() + _STRAGGLER_SECONDS)
            elif self._refused and not self._busy:
                raise self._no_worker_error("has no worker that can do this run")

    def prepare(self, n_tasks: int) -> None:
        """Nothing is compiled or computed on this machine, which may be a login node."""

    def perform_all(self, tasks: Iterable[Task], monitor: Monitor) -> Iterator[tuple[Task, list[Record]]]:
        """Each task with its records, as they finish."""
        self._monitor, left = monitor, iter(tasks)
        upcoming = next(left, None)
        while upcoming or self._returned or any(assignment.task for assignment in self._busy.values()):
            for worker in self._admitted.keys() - self._busy.keys():
                if self._returned:
                    self._assign(worker, self._returned.pop())
                elif upcoming:
                    self._assign(worker, upcoming)
                    upcoming = next(left, None)
            yield from self._attend()

    def _assign(self, worker: str, task: Task | None) -> None:
        name, arguments = ("perform", [pickle.dumps(task), self._time_limit]) if task else ("introduce", [])
        key = f"rsreduce-{name}-{uuid.uuid4().hex}"
        try:
            future = self._client.submit(_remote(name), self._run, SOFTWARE, *arguments, key=key, workers=[worker])
        except Exception:
            self._threads_by_worker()  # raises if the scheduler is the cause
            raise
        future.add_done_callback(lambda _: self._something_finished.set())
        self._busy[worker] = _Assignment(future, task)

    def _attend(self) -> Iterator[tuple[Task, list[Record]]]:
        """Wait a little, see who has come or gone, and give the tasks that have finished."""
        self._something_finished.wait(_CENSUS_SECONDS)
        self._something_finished.clear()
        if time.monotonic() > self._counted_at + _CENSUS_SECONDS:
            self._take_census()
        for worker, (future, task) in list(self._busy.items()):
            if future.done() and (records := self._collect(worker)) is not None and task:
                yield task, records

    def _collect(self, worker: str) -> list[Record] | None:
        """Free a worker that has finished. Gives its task's records, unless the task must be done again."""
        from distributed import KilledWorker

        future, task = self._busy[worker]
        try:
            answer = future.result(timeout=ANSWER_SECONDS)
        except (KilledWorker, CancelledError, OSError):
            self._lose(worker)
            return None
        except Exception as error:
            if task and not isinstance(error, DifferentCodeError):
                raise
            is_ours = isinstance(error, RsreduceError)
            self._refuse(worker, str(error) if is_ours else f"it lacks this version of rsreduce ({error})")
            return None
        self._release(worker)
        if task is None:
            self._admitted[worker] = tuple(answer)
            return None
        return pickle.loads(answer)

    def _release(self, worker: str) -> Task | None:
        """Gives the task that the worker had, if any."""
        if worker not in self._busy:
            return None
        future, task = self._busy.pop(worker)
        future.release()
        if self._monitor:
            self._monitor.report(future.key, None)
        return task

    def _lose(self, worker: str) -> None:
        self._admitted.pop(worker, None)
        self._refused.pop(worker, None)
        if task := self._release(worker):
            self._returned.append(task)
            self._losses[task.training.key] += 1
            if self._losses[task.training.key] >= _MOST_LOSSES:
                raise RsreduceError(
                    f"{_MOST_LOSSES} workers were lost during one task on {task.case}; see their logs. {_RESUME}"
                )

    def _refuse(self, worker: str, reason: str) -> None:
        if reason not in self._refused.values():  # once is enough for a hundred workers alike
            logger.warning("The worker %s gets no work: %s.", worker, reason)
        self._admitted.pop(worker, None)
        self._refused[worker] = reason
        if task := self._release(worker):
            self._returned.append(task)

    def _threads_by_worker(self) -> dict[str, int]:
        with suppress(OSError, CancelledError):
            if self._client.status == "running" and (scheduler := self._client.scheduler):
                return self._client.sync(scheduler.ncores, callback_timeout=ANSWER_SECONDS)
        raise RsreduceError(f"the Dask scheduler at {self._address} no longer answers. {_RESUME}")

    def _take_census(self) -> None:
        present, self._counted_at = self._threads_by_worker(), time.monotonic()
        known = {*self._admitted, *self._refused, *self._busy}
        for worker in known - present.keys():
            self._lose(worker)
        for worker in present.keys() - known:
            if present[worker] > 1:
                self._refuse(worker, "start each Dask worker with --nthreads 1, and use more workers instead")
            else:
                self._assign(worker, None)
        if self._admitted or self._busy:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._counted_at
            logger.warning("The cluster has no worker for this run. Waiting up to %g s for one.", WORKER_SECONDS)
        elif self._counted_at > self._empty_since + WORKER_SECONDS:
            raise self._no_worker_error(f"has had no worker for this run for {WORKER_SECONDS:g} s. {_RESUME}")

    def _no_worker_error(self, problem: str) -> RsreduceError:
        reasons = [f"Refused: {reason}" for reason in dict.fromkeys(self._refused.values())]
        return RsreduceError("\n".join([f"the cluster at {self._address} {problem}", *reasons]))

    def _on_activity(self, event: tuple[float, dict[str, Any]]) -> None:
        """Called on Dask's thread, and possibly after the task has finished."""
        key, (name, seconds, progress) = event[1]["key"], event[1]["activity"]
        if self._monitor and any(future.key == key for future, _ in self._busy.copy().values()):
            self._monitor.report(key, Activity(name, time.monotonic() - seconds, progress))


def _remote(name: str) -> Callable[..., Any]:
    """A function of remote.py, in a form that a scheduler or a worker without rsreduce can still unpickle."""

    def call(*arguments: object) -> object:
        from rsreduce.experiment.workers import remote

        return getattr(remote, name)(*arguments)

    return call
