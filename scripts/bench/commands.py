"""Whole commands on one table: start-up, reading files, and memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bench import tables
from bench.measuring import Row, command, gigabytes, in_a_new_process, peak_memory, seconds, slower_by, timed
from bench.memory import with_peak_of_children
from rsreduce import load_dataset
from rsreduce.data.files.loading import load_file
from rsreduce.data.files.options import FileOptions

TALL, WIDE = (1_000_000, 20), (200, 60_000)
_BATCH = 100_000  # the rows that are turned into text; a taller file repeats them


def _csv(folder: Path, n_rows: int, n_columns: int) -> Path:
    path = folder / f"{n_rows}x{n_columns}.csv"
    values, labels = tables.clusters(min(n_rows, _BATCH), n_columns, 2)
    text = pd.DataFrame(values.round(4)).add_prefix("c").assign(label=labels).to_csv(index=False, lineterminator="\n")
    header, body = text.split("\n", 1)
    path.write_text(f"{header}\n{body * max(1, n_rows // _BATCH)}", encoding="utf-8")
    return path


def _reading(path: Path) -> tuple[float, float]:
    """The seconds, and the GB that it adds."""
    before = peak_memory()
    return timed(lambda: len(load_file(path, FileOptions()).dataset.y), 2)[0], peak_memory() - before


def _reading_by_pandas(path: Path) -> float:
    return timed(lambda: len(pd.read_csv(path)), 2)[0]


def _reading_rows(large: Path, tenth: Path, shape: tuple[int, int]) -> Iterator[Row]:
    job = f"reading a CSV of {shape[0]:,} × {shape[1]:,}"
    (time, memory), (tenth_time, tenth_memory) = (in_a_new_process(_reading, path)[0] for path in (large, tenth))
    if shape == TALL:
        yield slower_by(f"{job}, against pandas", time, in_a_new_process(_reading_by_pandas, large)[0], 2)
    growth = time / tenth_time, memory / tenth_memory
    yield Row(
        f"{job}, against a tenth",
        f"{seconds(time)}, {gigabytes(memory)}",
        f"{seconds(tenth_time)}, {gigabytes(tenth_memory)}",
        f"{growth[0]:.1f} and {growth[1]:.1f} times",
        "about 10 times",
        max(growth) < 15,
    )


def _with_memory(job: str, *arguments: object) -> Row:
    (time, _), peak = with_peak_of_children(partial(command, *arguments))
    return Row(f"rsreduce {job}", f"{seconds(time)}, {gigabytes(peak)}")


def commands() -> Iterator[Row]:
    """Whole commands, start-up included, with their peak memory. A reader's memory is what it adds to the process."""
    spent = command("--help", budget=0.5)[0]
    yield Row("rsreduce --help", seconds(spent), target="0.3 s", met=spent < 0.3)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        X, y = load_dataset("wine")
        X.join(y).to_excel(folder / "wine.xlsx", index=False, engine="xlsxwriter")
        tables.warmed("auto")
        spent = command("reduce", folder / "wine.xlsx", "--target", "class", budget=4)[0]
        yield Row("rsreduce reduce wine.xlsx", seconds(spent), target="1.5 s", met=spent < 1.5)

        tall, less_tall = _csv(folder, *TALL), _csv(folder, TALL[0] // 10, TALL[1])
        yield from _reading_rows(tall, less_tall, TALL)
        wide, less_wide = _csv(folder, *WIDE), _csv(folder, WIDE[0], WIDE[1] // 10)
        yield from _reading_rows(wide, less_wide, WIDE)

        yield _with_memory("reduce wine", "reduce", "wine")
        yield _with_memory(f"reduce, a CSV of {TALL[0] // 10:,} × {TALL[1]}", "reduce", less_tall)
        yield _with_memory(f"reduce, a CSV of {WIDE[0]} × {WIDE[1]:,}", "reduce", wide)
    command("rules", "house-votes-84", "--folds", 2)  # compiles
    yield _with_memory("rules wine", "rules", "wine")
    yield _with_memory("rules mushroom", "rules", "mushroom")
