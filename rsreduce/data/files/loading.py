"""A user's own file as a data set."""

from dataclasses import dataclass, replace
from pathlib import Path

from rsreduce.data.dataset import Dataset
from rsreduce.data.files.formats import read_sheet, reading
from rsreduce.data.files.labels import labels_by_name, labels_in_order, listed_labels
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.roles import Roles


@dataclass(frozen=True)
class UserFile:
    """A file's data set, and which of the file's columns went where."""

    path: Path
    dataset: Dataset
    roles: Roles


def load_file(path: Path, options: FileOptions, folder: Path = Path()) -> UserFile:
    """Read a table. `folder` is where the path of `options.labels` starts from."""
    labels_path = folder / Path(options.labels or "").expanduser()
    listed = None
    if options.labels:
        with reading(labels_path, options):
            listed = listed_labels(labels_path, options)
        if listed is None:  # the first column names the samples
            options = options.model_copy(update={"drop": [0, *options.drop]})
    with reading(path, options):
        roles = Roles(read_sheet(path, options), options)
        dataset = roles.dataset()
    if options.labels:
        with reading(labels_path, options):
            if listed is None:
                dataset = replace(dataset, y=labels_by_name(labels_path, roles.columns[0], options))
            else:
                dataset = replace(dataset, y=labels_in_order(listed, len(dataset.X), options))
    return UserFile(path, dataset, roles)
