"""A first config for a user's table."""

import json
from pathlib import Path

import numpy as np

from rsreduce.data.files.loading import UserFile
from rsreduce.data.files.options import FileOptions
from rsreduce.data.preparation.encoding import encode
from rsreduce.experiment.config_file import relative_path

_WIDE = 500  # with more attributes, the prefilter is on
_GENES_KEPT = 100
_TALL = 3000  # with more rows, there is one repeat

_ON_DISCRETE_VALUES = "  - aripa-ipr\n  - entropy"
_ON_NUMBERS = "  - {name: nrs, radius: {from: 0.05, to: 0.3, step: 0.05}}"

_TEMPLATE = """\
# Run with `rsreduce run` and this file's name. Paths start from this file's folder.
datasets:
{dataset}
    # groups: patient      # keeps the rows of a subject in one fold
    # drop: [note]         # columns to leave out
    # nominal: [zip code]  # numbers that are really codes
    # keep: [age]          # columns that every subset must hold
    # scale: rank          # for skewed columns, or ones with outliers

# `rsreduce algorithms` lists them all. A list or a range of values is a sweep.
algorithms:
  - none  # all attributes, for comparison
  - auto  # the default of `rsreduce reduce`
{reducts}
  - {{name: random, size: auto}}  # as many attributes as auto keeps, drawn at random
  # - {{name: "my_method.py:reduce", label: Mine}}  # your own code, which the run executes

{prefilter}prefilter: {{fisher: {kept}}}  # search only the attributes with the best Fisher scores
classifiers: [knn, svm, cart]
select: nested  # a sweep's value is chosen inside each training fold
cv: {{folds: {folds}, repeats: {repeats}, seed: 0}}  # use 10 repeats for a paper
"""


def starter_config(path: Path, file: UserFile, options: FileOptions, folder: Path) -> str:
    """The text of a config, to be saved in `folder`, for the table that was read from `path` with `options`."""
    dataset, roles = file.dataset, file.roles
    table = encode(dataset.X, dataset.y).table
    entry = {"path": relative_path(path, folder)} | options.model_dump(exclude_unset=True)
    if roles.target:
        name = roles.names[roles.target[0]]
        entry["target"] = name if roles.sheet.names and roles.names.count(name) == 1 else roles.target[0]
    if options.labels:
        entry["labels"] = relative_path(Path(options.labels), folder)
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items()]
    discrete = bool(table.nominal.all())
    units = table.n_rows if dataset.groups is None else len(np.unique(dataset.groups.astype(str)))
    return _TEMPLATE.format(
        dataset="  - " + "\n    ".join(lines),
        reducts=_ON_DISCRETE_VALUES if discrete else _ON_NUMBERS,
        prefilter="" if table.n_attributes > _WIDE else "# ",
        kept=_GENES_KEPT,
        folds=max(2, min(10, units)),
        repeats=1 if table.n_rows > _TALL else 3,
    )
