"""The options that say how to read a table, shared by the commands that take one."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rsreduce.base.errors import InputError, listed, unknown_name
from rsreduce.cli.watching import counting

if TYPE_CHECKING:
    from rsreduce.data.dataset import Dataset
    from rsreduce.data.files.loading import UserFile
    from rsreduce.data.files.options import FileOptions

_OPTIONS = [
    click.option("--target", metavar="COLUMN", help="The class column: a name, a position from 0, first or last."),
    click.option("--drop", metavar="COLUMN", multiple=True, help="A column to leave out. Repeatable."),
    click.option(
        "--nominal", metavar="COLUMN", multiple=True, help="A column of numbers that are codes, or all. Repeatable."
    ),
    click.option("--groups", metavar="COLUMN", help="The column that names each row's subject."),
    click.option("--missing", metavar="TEXT", multiple=True, help="Another mark for a gap, such as -999. Repeatable."),
    click.option("--transpose", is_flag=True, help="The file has attributes in rows and samples in columns."),
    click.option("--labels", metavar="FILE", help="A file of classes: by sample name, one a line, or CLS."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option("--skip", type=click.IntRange(0), metavar="N", help="Lines to pass over at the top."),
    click.option("--separator", metavar="CHARACTER", help="Or tab, or space."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="The order in 01/02/2024."),
    click.option("--case", type=click.Choice(["fold", "keep"]), help="Whether Aa and aa are one value or two."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252 or utf-16.  [default: UTF-8]"),
    click.option("--sheet", metavar="NAME", help="The Excel sheet, or the MATLAB or R variable."),
    click.option("--format", metavar="NAME", help="Such as text, arff or libsvm, if the ending misleads."),
]


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def file_options(given: dict[str, Any]) -> "FileOptions":
    """The options that the user typed, checked."""
    from pydantic import ValidationError

    from rsreduce.algorithms.registry import complaint
    from rsreduce.data.files.options import FileOptions

    chosen = {name: value for name, value in given.items() if value not in (None, ())}
    if not chosen.get("transpose"):  # a flag that was not given is False
        chosen.pop("transpose", None)
    try:
        return FileOptions(**chosen)
    except ValidationError as error:
        raise InputError(f"--{error.errors()[0]['loc'][0]} {complaint(error.errors()[0])}") from None


def load_table(name: str, given: dict[str, Any]) -> "tuple[Dataset, UserFile | None]":
    """A file, or else a data set of the catalog."""
    options = file_options(given)
    if Path(name).exists() and not _is_folder_named_as_a_key(name):
        from rsreduce.data.files.loading import load_file

        with counting("Read", "lines"):
            file = load_file(Path(name), options)
        return file.dataset, file
    from rsreduce.data import catalog

    if name.lower() not in catalog.catalog_keys():
        hint = "" if Path(name).suffix else ", and it is an " + unknown_name("data set", name, catalog.catalog_keys())
        raise InputError(f"there is no file {name}{hint}")
    if options.model_fields_set:
        raise InputError(f"--{min(options.model_fields_set)} is for a file; the catalog sets it for {name}")
    return catalog.load(name), None


def _is_folder_named_as_a_key(name: str) -> bool:
    """Such as a results folder `wine`, which must not hide the catalog's wine."""
    if not Path(name).is_dir():
        return False
    from rsreduce.data import catalog

    return name.lower() in catalog.catalog_keys()


def settings_of(assignments: tuple[str, ...]) -> dict[str, Any]:
    """--set values, read as a config reads them."""
    if not assignments:
        return {}
    from rsreduce.experiment.config_file import yaml_value

    settings = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals or name in settings:
            raise InputError(f"--set {assignment}: give each parameter once, as KEY=VALUE")
        settings[name] = yaml_value(value)
    return settings


def description(dataset: "Dataset", file: "UserFile | None") -> list[str]:
    """What was read, so that a misreading cannot pass unseen."""
    X, y = dataset.X, dataset.y
    nominal = [str(name) for name, dtype in X.dtypes.items() if dtype.name == "category"]
    dates = [str(name) for name, dtype in X.dtypes.items() if dtype.kind == "M"]
    gaps = X.isna().to_numpy().sum(axis=0)
    with_gaps = [str(name) for name in X.columns[gaps > 0]]
    classes = [f"{label} ({count:,})" for label, count in y.value_counts().sort_index().items()]
    lines = [
        f"Read {len(X):,} rows and {X.shape[1]:,} attributes.",
        f"Target: {y.name}, with classes {listed(classes)}.",
        f"Nominal: {listed(nominal) or 'none'}.",
        f"Gaps: {gaps.sum():,}, in {listed(with_gaps)}." if with_gaps else "Gaps: 0.",
    ]
    if dates:
        lines.append(f"Dates, compared as numbers of days: {listed(dates)}.")
    if file:
        lines += _description_of_file(file)
    return lines + dataset.notes


def _description_of_file(file: "UserFile") -> list[str]:
    roles, lines = file.roles, []
    if not roles.sheet.names:
        lines.append("The file has no header, so columns are named x0, x1 and so on by their position.")
    if roles.groups is not None:
        lines.append(f"Subjects: {roles.names[roles.groups]}.")
    if left_out := [*(roles.names[position] for position in roles.dropped), *roles.sheet.non_samples]:
        lines.append(f"Left out: {listed(left_out)}.")
    return lines
