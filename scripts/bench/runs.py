"""Whole experiments: two workers against one, what a run spends on storing and reporting, and its memory."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from bench.measuring import Row, command, faster_by, gigabytes, in_a_new_process, seconds, timed
from bench.memory import with_peak_of_children

_LONG_RUN_SECONDS = 60  # a shorter run has no target
_LOOK_SECONDS = 1.0  # at the memory; more often would slow the workers
SWEEPS: dict[str, Any] = {"config": "sun2019", "datasets": ["sonar", "wdbc"], "repeats": 5}
MANY_FIGURES: dict[str, Any] = {"config": "study", "repeats": 10}
SHORT: dict[str, Any] = {"config": "quickstart"}


class _Seconds(NamedTuple):
    whole: float
    storing: float
    reporting: float  # from the last task on: reading the store, the printed tables, and the report


def _timed_run(options: dict[str, Any], out: Path, jobs: int) -> _Seconds:
    start = time.perf_counter()
    from rsreduce import run
    from rsreduce.experiment.store import Store
    from rsreduce.report.console import headline_text

    add, storing, last_stored = Store.add, 0.0, start

    def timed_add(store: Store, records: Any) -> None:
        nonlocal storing, last_stored
        storing += timed(partial(add, store, records), 0)[0]
        last_stored = time.perf_counter()

    with patch.object(Store, "add", timed_add):
        run(**options, out=out, jobs=jobs, before_report=headline_text)
    end = time.perf_counter()
    return _Seconds(end - start, storing, end - last_stored)


def _overhead(job: str, options: dict[str, Any], out: Path, jobs: int) -> tuple[Row, float]:
    """Its row, and the seconds of the whole run."""
    work = partial(in_a_new_process, _timed_run, options, out, jobs)
    (spent, _), peak = with_peak_of_children(work, _LOOK_SECONDS)
    share = (spent.storing + spent.reporting) / spent.whole
    is_long = spent.whole > _LONG_RUN_SECONDS
    row = Row(
        f"{job}: storing and reporting, against the whole run",
        f"{seconds(spent.storing)} and {seconds(spent.reporting)}",
        f"{seconds(spent.whole)}, {gigabytes(peak)}",
        f"{share:.1%}",
        "10%" if is_long else "",
        share < 0.1 if is_long else None,
    )
    return row, spent.whole


def runs() -> Iterator[Row]:
    """Whole runs, imports included. Memory is the peak of the run and its workers together."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield _overhead("quickstart, two workers", SHORT, folder / "short", 2)[0]
        yield _overhead(f"study, {MANY_FIGURES['repeats']} repeats, two workers", MANY_FIGURES, folder / "study", 2)[0]
        (spent, _), peak = with_peak_of_children(partial(command, "report", folder / "study"), _LOOK_SECONDS / 4)
        yield Row("rsreduce report, of that study", f"{seconds(spent)}, {gigabytes(peak)}")
        job = f"sun2019 on sonar and wdbc, {SWEEPS['repeats']} repeats"
        row, on_two = _overhead(f"{job}, two workers", SWEEPS, folder / "two", 2)
        yield row
        row, on_one = _overhead(f"{job}, one worker", SWEEPS, folder / "one", 1)
        yield row
        same = len({(folder / name / "tables/accuracy.csv").read_bytes() for name in ("one", "two")}) == 1
        yield faster_by(f"{job}, two workers against one", on_two, on_one, 1.8, same)
