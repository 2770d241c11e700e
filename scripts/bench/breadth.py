"""Every algorithm on every shape of table."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from bench import tables
from bench.families import alone
from bench.measuring import gigabytes, in_a_new_process, timed
from rsreduce.algorithms import ALGORITHMS

RADII = (0.05, 0.4)
MANY_CLASSES = "40 classes, 3,000 × 16"
SHAPES = {
    "tall, 10,000 × 12": partial(tables.clusters, 10_000, 12, 2),
    MANY_CLASSES: partial(tables.clusters, 3000, 16, 40),
    "wide, 100 × 1,500": partial(tables.clusters, 100, 1500, 3),
    "mixed with gaps, 3,000 × 20": partial(tables.mixed, 3000),
}


def milliseconds(times: Iterable[float]) -> str:
    return " / ".join(f"{1000 * each:,.{int(each < 0.01)}f}" for each in times)


def _on_every_shape(name: str) -> list[str]:
    defaults = ALGORITHMS[name].defaults
    settings = [{"radius": radius} for radius in RADII] if "radius" in defaults else [{}]
    limit: dict[str, Any] = {"time_limit": 1} if "time_limit" in defaults else {}
    tables.warmed(name)
    alone(*tables.mixed(200), name, **limit)  # the kernels for gaps
    return [
        milliseconds(timed(partial(alone, *table, name, **params, **limit), 0.05)[0] for params in settings)
        for table in (make() for make in SHAPES.values())
    ]


def breadth() -> Iterator[list[str]]:
    """Milliseconds of `reduce()` on generated tables, at radius 0.05 / 0.4 where there is one. `minimum` gets 1 s."""
    yield ["Algorithm", *SHAPES, "Peak memory"]
    for name in ALGORITHMS:
        cells, peak = in_a_new_process(_on_every_shape, name)
        yield [f"`{name}`", *cells, gigabytes(peak)]
