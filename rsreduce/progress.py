"""A way for the command line to watch a search without every layer passing it along."""

from collections.abc import Callable
from contextvars import ContextVar

# Called with the number of subsets just scored.
on_scored: ContextVar[Callable[[int], object]] = ContextVar("on_scored", default=lambda _: None)
