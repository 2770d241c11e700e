"""The classical algorithms against the programs that people use for them, each in an environment of its own."""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from bench import tables
from bench.families import YAN, alone
from bench.measuring import Row, faster_by, gigabytes, seconds, timed
from rsreduce import all_reducts, load_dataset
from rsreduce.base.table import Array
from rsreduce.search.exact.minimum import PROVEN

ENVIRONMENTS = Path("build/peers")
_FIRST_RELEASE = "92fdec0"  # the commit of 0.1.0
_REQUIREMENTS = {
    "frfs": ["fuzzy-rough-learn==0.2.2"],
    "entropy": ["scikit-rough==0.1.3", "scikit-learn<1.7"],
    "fast-select": ["fast-select==0.3.0"],
}


def python_with(peer: str) -> Path:
    folder = ENVIRONMENTS / peer
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "psutil", *_REQUIREMENTS[peer]], check=True)
        (folder / "installed").touch()
    return python


def first_release() -> Path:
    """A folder with the code of 0.1.0, from the repository's history."""
    folder = ENVIRONMENTS / "rsreduce-0.1.0"
    if not (folder / "installed").exists():
        words = ["git", "archive", "--format=zip", _FIRST_RELEASE]
        zipfile.ZipFile(io.BytesIO(subprocess.check_output(words))).extractall(folder)
        (folder / "installed").touch()
    return folder


def in_python(python: Path, module: str, question: Any, folder: Path = Path()) -> Any:
    """Run a module of bench/ with this interpreter, in this folder. A file carries the question and the answer."""
    with TemporaryDirectory() as scratch:
        exchange = Path(scratch, "exchange")
        exchange.write_bytes(pickle.dumps(question))
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parent.parent)}
        subprocess.run([python.absolute(), "-m", f"bench.{module}", exchange], check=True, env=environment, cwd=folder)
        return pickle.loads(exchange.read_bytes())


def timed_peer(python: Path, job: str, X: Array, y: Array) -> dict[str, Any]:
    """What a job of `peer_job` reports. The table goes as an .npz file's bytes, which any NumPy can read."""
    table = io.BytesIO()
    np.savez(table, X=X, y=y)
    return in_python(python, "peer_job", (job, table.getvalue()))


def _memory_of_frfs(X: Array, y: Array, peer: dict[str, Any]) -> Row:
    own = timed_peer(Path(sys.executable), "our_frfs", X, y)
    share = own["peak"] / peer["peak"]
    result = f"{share:.1%}; {own['added'] / peer['added']:.1%} of the growth"
    peaks = gigabytes(own["peak"]), gigabytes(peer["peak"])
    return Row("frfs, segmentation, peak memory", *peaks, result, "10%", share <= 0.1)


def classical() -> Iterator[Row]:
    """Against fuzzy-rough-learn 0.2.2 (frfs) and scikit-rough 0.1.3 (entropy, whose sets are taken over 20 seeds)."""
    for job, keys, least in (
        ("frfs", ("sonar", "wdbc", "segmentation"), 20),
        ("entropy", ("dermatology", "mushroom"), 10),
    ):
        for key in keys:
            X, y = tables.arrays(key)
            if job == "entropy":  # the peer takes every value as it is, gaps and ages included
                X = np.column_stack([np.unique(column, return_inverse=True)[1] for column in X.T])
            peer = timed_peer(python_with(job), job, X, y)
            work = partial(alone, X, y, job, nominal="all" if job == "entropy" else ())
            ours, result = timed(work)
            yield faster_by(f"{job}, {key}", ours, peer["seconds"], least, sorted(result.attributes) in peer["answers"])
            if key == "segmentation":
                yield _memory_of_frfs(X, y, peer)
    mushroom = load_dataset("mushroom")
    time, reducts = timed(lambda: list(all_reducts(*mushroom, gaps="value")), 1)
    yield Row(
        "all reducts, mushroom",
        seconds(time),
        result=f"{len(reducts)} reducts",
        target="0.3 s",
        met=time < 0.3,
        agrees=len(reducts) == 292,
    )
    for key in YAN:
        time, result = timed(partial(alone, *load_dataset(key), "minimum"))
        met = time < 10 and result.stop_reason == PROVEN
        yield Row(
            f"minimum, {key}",
            seconds(time),
            result=f"{len(result.attributes)} attributes",
            target="proven in 10 s",
            met=met,
        )
    time = timed(partial(alone, *load_dataset("pendigits"), "auto"))[0]
    yield Row("auto, pendigits", seconds(time), target="5 s", met=time < 5)
