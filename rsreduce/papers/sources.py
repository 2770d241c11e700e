"""Where our numbers come from: small experiments that are replayed from an empty store, and stored runs."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rsreduce.analysis.estimates import Estimates
from rsreduce.analysis.results import Results, read_results
from rsreduce.base.errors import InputError, RsreduceError
from rsreduce.experiment import runner
from rsreduce.experiment.plan import make_plan
from rsreduce.experiment.store import open_store
from rsreduce.papers.verdicts import PAPERS

# None of the papers keeps a subject's rows, or the copies of a row, in one fold.
_REPLAY_DEFAULTS = {"select": "mean", "timing": {"folds": 0}, "protocol": {"subjects": "split", "copies": "split"}}


def replay(name: str, config: dict[str, Any], jobs: int | None, datasets: Sequence[str] = ()) -> Results:
    """Run a config, or some of its data sets, on folds made as the papers make them. Nothing is kept on disk."""
    plan = replace(make_plan(_REPLAY_DEFAULTS | config, datasets), name=name)
    with TemporaryDirectory() as folder:
        with open_store(Path(folder), create=True) as store:
            problems = runner.run(plan, store, jobs).problems()
        if problems:
            raise RsreduceError("\n".join(problems))
        return read_results(Path(folder))


@dataclass(frozen=True)
class StoredRun:
    """A paper's whole experiment, which takes too long to replay."""

    main: Estimates
    paper: Estimates  # under the paper's own protocol
    description: str


def stored_runs(folders: Sequence[Path]) -> dict[str, StoredRun]:
    """A run for each paper, empty if no folder has one. It is read from summary.csv, so it needs no store."""
    runs = {
        paper: StoredRun(Estimates(), Estimates(), f"It needs a run: `rsreduce run {paper}`, then verify again.")
        for paper in PAPERS
    }
    for folder in folders:
        try:
            about = json.loads((folder / "provenance.json").read_text(encoding="utf-8"))
            name, repeats, version = about["config"], about["repeats"], about["software"]["rsreduce"]
            main = paper = Estimates.from_csv(folder / "summary.csv")
            if (folder / "paper-protocol" / "summary.csv").is_file():
                paper = Estimates.from_csv(folder / "paper-protocol" / "summary.csv")
        except (OSError, ValueError, KeyError, TypeError, csv.Error) as error:
            raise InputError(f"{folder} is not a results folder: {error}") from None
        if name not in PAPERS:
            raise InputError(f"{folder} holds a run of {name}, not of {', '.join(PAPERS)}")
        count = "1 repeat" if repeats == 1 else f"{repeats} repeats"
        runs[name] = StoredRun(main, paper, f"Read from a {name} run of {count} by rsreduce {version}.")
    return runs
