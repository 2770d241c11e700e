"""The folds of a plan, for programs in other languages."""

import io
import re

import numpy as np
from scipy.io import savemat

from rsreduce.base.errors import InputError
from rsreduce.data.files.writing import delimited_bytes
from rsreduce.experiment.cases import LoadedCase, load_case
from rsreduce.experiment.imported import COLUMNS
from rsreduce.experiment.plan import Plan

TEMPLATE = "reducts.csv"


def exported_files(plan: Plan) -> dict[str, bytes]:
    """By name, each data set with its folds, and a template for the reducts."""
    files: dict[str, bytes] = {}
    lines: list[list[object]] = [list(COLUMNS)]
    protocol = plan.protocols["main"]
    for case in plan.cases:
        if "flip" in case.noise:
            raise InputError(f"{case.label} has other labels in every training fold, so it cannot be exported")
        loaded = load_case(plan, case)
        folds = np.zeros((loaded.table.n_rows, loaded.cv.repeats), int)  # 0 for a row that a repeat does not test
        for repeat, fold in loaded.split_numbers():
            folds[loaded.test_rows(protocol, repeat)[fold], repeat] = fold + 1
        name, tables = re.sub(r"[^\w.=-]+", "_", case.label), _tables(loaded, folds)
        taken = {each.lower() for each in (*files, TEMPLATE)}
        if any(f"{name}.{ending}".lower() in taken for ending in tables):
            name += f"-{len(files)}"
        files |= {f"{name}.{ending}": content for ending, content in tables.items()}
        trainings = [loaded.split(protocol, *numbers).training for numbers in loaded.split_numbers()]
        if not loaded.data.test:
            trainings.append(loaded.whole_table)
        lines += [[case.label, *(each.place or ()), each.check, ""] for each in trainings]
    return files | {TEMPLATE: delimited_bytes(lines)}


def _tables(loaded: LoadedCase, folds: np.ndarray) -> dict[str, bytes]:
    """The content of a data set's files, by their endings."""
    # A given test row that is not scored would pass for a training row.
    takes_part = folds.any(axis=1) | (np.arange(len(folds)) < loaded.n_own_rows)
    values, labels, folds = loaded.table.values[takes_part], loaded.table.labels[takes_part], folds[takes_part]
    names = loaded.encoded.names_of(loaded.encoded.positions)
    variables = {
        "X": values,
        "Y": labels[:, None] + 1.0,
        "folds": folds.astype(float),
        "nominal": loaded.table.nominal,
    }
    savemat(matlab := io.BytesIO(), variables | {"names": np.array(names, object)}, do_compression=True)
    data = np.column_stack([values, labels + 1])
    numbers = [f"repeat {repeat + 1}" for repeat in range(folds.shape[1])]
    return {
        "mat": matlab.getvalue(),
        "csv": delimited_bytes([[*names, "class"], *data.tolist()]),
        "folds.csv": delimited_bytes([numbers, *folds.tolist()]),
    }
