"""What is running now: it keeps a stage's bar moving, and names slow steps in the log."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import NamedTuple, Self

from rsreduce.base.progress import listening
from rsreduce.base.run_progress import task_bar

SLOW_SECONDS = 10.0  # a step is named in the log after this long, and again each time that it has tripled
_NOTICED_SECONDS = 2  # beside the bar, after this long
_LOOK_SECONDS = 0.25

logger = logging.getLogger("rsreduce")


class Activity(NamedTuple):
    """The step that one worker is at."""

    name: str
    since: float  # by time.monotonic
    progress: str = ""


class Monitor:
    """Watches one stage from a thread of its own, since the run's thread may be busy with a task."""

    def __init__(self, title: str, n_tasks: int) -> None:
        self._bar = task_bar(title, n_tasks)
        self._activities: dict[Hashable, Activity | None] = {}
        self._next_mention: dict[str, float] = {}
        self._over, self._drawing = threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._thread.join()
        self._bar.set_postfix_str("", refresh=False)
        self._bar.close()

    def report(self, worker: Hashable, activity: Activity | None) -> None:
        """Say what a worker is doing, from any thread."""
        self._activities[worker] = activity

    def count_task(self) -> None:
        with self._drawing:
            self._bar.update(1)

    def _watch(self) -> None:
        while not self._over.wait(_LOOK_SECONDS):
            now, beside_bar = time.monotonic(), ""
            activities = filter(None, self._activities.copy().values())
            for name, since, progress in sorted(activities, key=lambda activity: activity.since):
                seconds = now - since
                if seconds > _NOTICED_SECONDS and not beside_bar:
                    beside_bar = ", ".join(filter(None, [f"{name}: {seconds:,.0f} s", progress]))
                if seconds > self._next_mention.get(name, SLOW_SECONDS):
                    self._next_mention[name] = 3 * seconds
                    logger.warning("Still running after %.0f s: %s.", seconds, name)
            with self._drawing:
                self._bar.set_postfix_str(beside_bar, refresh=False)
                self._bar.update(0)


class StepProgress:
    """Puts into words what a search says of its progress, a few times a second at most."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self.restart()

    def restart(self) -> None:
        self._subsets, self._told_at = 0, time.monotonic()

    def listening(self) -> AbstractContextManager[None]:
        return listening(self._count, self._maybe_tell)

    def _count(self, subsets: int) -> None:
        self._subsets += subsets
        self._maybe_tell()

    def _maybe_tell(self, share_of_pass: float | None = None) -> None:
        if time.monotonic() > self._told_at + _LOOK_SECONDS:
            self._told_at = time.monotonic()
            in_pass = "" if share_of_pass is None else f", this pass {share_of_pass:.0%}"
            self._tell(f"{self._subsets:,} subsets{in_pass}")
