"""Time the product against its baselines, peers and targets, and write results/benchmark/SECTION.md.

Run it with nothing else running. It exits with 1 if a result disagrees or a section fails; a missed target is only
shown. Each section has a process of its own, so the others go on if it fails, and its file keeps the rows so far.
"""

import multiprocessing
import os
import sys
import time
from pathlib import Path
from typing import Any

for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[_variable] = "1"

import click  # noqa: E402

_HEADER = ["Job", "Ours", "Other", "Result", "Target", "Met", "Same result"]
_WORDS = {True: "yes", False: "NO", None: ""}
# The module of bench/ that holds each. It is imported late, since every new process imports this file again.
SECTIONS = {
    "neighborhood": "families",
    "pruning": "families",
    "threads": "families",
    "incomplete": "families",
    "granular": "families",
    "sweeps": "sweeps",
    "svm": "sweeps",
    "classical": "peers",
    "commands": "commands",
    "runs": "runs",
    "kernels": "kernels",
    "interfaces": "interfaces",
    "breadth": "breadth",
    "rules": "rules",
    "filters": "filters_and_balls",
    "balls": "filters_and_balls",
    "recipes": "recipes",
    "adaptive": "recipes",
}


def _write_section(name: str, out: Path) -> None:
    """A section gives either `Row`s, or lists of cells of which the first is the header."""
    from importlib import import_module
    from inspect import getdoc

    from rsreduce.experiment import provenance

    section: Any = getattr(import_module(f"bench.{SECTIONS[name]}"), name)
    versions = ", ".join(map(" ".join, provenance.software().items()))
    about = f"# Benchmark: {name}\n\n{getdoc(section)}\n\nMachine: {provenance.machine()}. Software: {versions}.\n\n"
    table: list[list[str]] = []

    def write(ending: str) -> None:
        ruled = [table[0], ["---"] * len(table[0]), *table[1:]] if table else []
        lines = "".join(f"| {' | '.join(cells)} |\n" for cells in ruled)
        (out / f"{name}.md").write_text(about + lines + ending, encoding="utf-8")

    unfinished = "\nThis section did not finish.\n"
    write(unfinished)
    for row in section():
        if isinstance(row, list):
            table.append(row)
        else:
            if not table:
                table.append(_HEADER)
            table.append([row.job, row.ours, row.other, row.result, row.target, _WORDS[row.met], _WORDS[row.agrees]])
        print(" | ".join(table[-1]), flush=True)
        write(unfinished)
    write("")
    if any(cells[-1] == _WORDS[False] for cells in table):
        sys.exit("A result disagrees.")


def _compile_kernels() -> None:
    from rsreduce.algorithms import ALGORITHMS
    from rsreduce.algorithms.warm_up import warm_up

    warm_up(ALGORITHMS.values())


def _succeeds(title: str, work: Any, *arguments: Any) -> bool:
    print(f"\n== {title}", flush=True)
    start, process = time.perf_counter(), multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()
    print(f"== {title}: {time.perf_counter() - start:.0f} s, exit code {process.exitcode}", flush=True)
    return process.exitcode == 0


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--out", type=click.Path(path_type=Path), default="results/benchmark")
def main(names: tuple[str, ...], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if not names:
        _succeeds("compiling", _compile_kernels)
    failed = [name for name in names or SECTIONS if not _succeeds(name, _write_section, name, out)]
    if failed:
        sys.exit(f"These sections failed, or have a result that disagrees: {' '.join(failed)}")


if __name__ == "__main__":
    main()
