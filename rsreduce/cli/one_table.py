"""Commands on a single table."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rsreduce.base.errors import InputError, RsreduceError, listed
from rsreduce.cli.table_options import description, file_options, load_table, settings_of, table_options
from rsreduce.cli.watching import showing_progress

if TYPE_CHECKING:
    from rsreduce.algorithms import Algorithm
    from rsreduce.api.reduction import Result

FILE = click.Path(dir_okay=False, path_type=Path)
table_argument = click.argument("table", metavar="FILE_OR_KEY")
set_option = click.option(
    "--set", "assignments", metavar="KEY=VALUE", multiple=True, help="A parameter, such as radius=0.1. Repeatable."
)
algorithm_option = click.option(
    "--algorithm",
    help="A name from `rsreduce algorithms`, or file.py:function.  [default: auto, or nrs if one of its parameters "
    "is set]",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as JSON, and the rest to standard error."
)


# How the remedies in a result's notes are typed on the command line.
_AS_OPTIONS = {
    "Set keep_identifiers": "Add --set keep_identifiers=true",
    "Set keep_empty_rows": "Add --set keep_empty_rows=true",
    "set scale to rank": "add --set scale=rank",
    "Set keep to": "Add --set keep=NAME to",
}
_MOST_NAMES = 200
_MOST_CUTS = 30  # of one attribute, and the attributes whose cuts are shown


@click.command("reduce")
@table_argument
@algorithm_option
@set_option
@json_option
@click.option("-o", "--output", type=FILE, help="Write the reduced table: .csv, .tsv, .xlsx, .arff or .parquet.")
@table_options
def reduce_command(
    table: str, algorithm: str | None, assignments: tuple[str, ...], as_json: bool, output: Path | None, **given: Any
) -> None:
    """Reduce one table and explain the result.

    Besides an algorithm's parameters, --set takes size=5 for the first five picks, keep=NAME for a column that must
    stay, and scale=rank for skewed data. On discrete values, discretise=mdl chooses how numbers are cut, and
    theta=0.9 asks for an approximate reduct.
    """
    from rsreduce.api.reduction import algorithm_for, reduce
    from rsreduce.data.files.writing import check_output, write_reduced

    params = settings_of(assignments)
    if reserved := params.keys() & {"X", "y", "algorithm"}:
        raise InputError(f"--set cannot set {min(reserved)}")
    chosen = algorithm_for(algorithm, params)
    if output:
        check_output(output, [table, given["labels"]])
    dataset, file = load_table(table, given)
    click.echo("\n".join(description(dataset, file)), err=as_json)
    with showing_progress(), blaming_own_code(chosen):
        result = reduce(dataset.X, dataset.y, chosen, **params)
    show_notes([note for note in result.notes if note not in result.warnings], err=as_json)
    if as_json:
        click.echo(_json_of(result))
    else:
        click.echo(f"\n{heading(chosen, params)}")
        _explain(result, dataset.X.shape[1])
        show_cuts({name: result.cuts[name] for name in result.names if name in result.cuts})
    show_notes([f"\nNote: {warning}" for warning in result.warnings], err=as_json)
    if output:
        write_reduced(output, dataset, file, result.attributes)
        click.echo(f"Wrote {output}", err=True)


@contextmanager
def blaming_own_code(algorithm: "Algorithm") -> Iterator[None]:
    """Turn the failure of a user's algorithm into a message."""
    from rsreduce.algorithms.user.code import described

    try:
        yield
    except (Exception, SystemExit) as error:
        if algorithm.fidelity != "own code" or isinstance(error, RsreduceError):
            raise
        raise RsreduceError(f"{algorithm.name} failed: {described(error)}") from None


def show_notes(notes: list[str], err: bool) -> None:
    """Print the library's notes, with their remedies as options of the command line."""
    for note in notes:
        for wording, option in _AS_OPTIONS.items():
            note = note.replace(wording, option)
        click.echo(note, err=err)


def show_cuts(cuts: dict[str, list[Any]], err: bool = False) -> None:
    """Where some columns were cut, in their own units."""
    from rsreduce.base.wording import value_text

    if not cuts:
        return
    click.echo("Cuts:", err=err)
    width = max(map(len, cuts))
    for name, points in islice(cuts.items(), _MOST_CUTS):
        click.echo(
            f"      {name:{width}}  {listed([value_text(each) for each in points], _MOST_CUTS) or 'none'}", err=err
        )
    if len(cuts) > _MOST_CUTS:
        click.echo(f"      and those of {len(cuts) - _MOST_CUTS:,} more attributes", err=err)


def heading(algorithm: "Algorithm", params: dict[str, Any]) -> str:
    """The algorithm with the parameters that are in effect."""
    from rsreduce.api.problem import idle_parameters

    name = f"{algorithm.name} (our reconstruction)" if algorithm.fidelity == "reconstructed" else algorithm.name
    values = algorithm.defaults | params
    idle = idle_parameters(values) - params.keys() if "discretise" in values else set()
    settings = [f"{key}={value}" for key, value in values.items() if value is not None and key not in idle]
    return f"{name}: {', '.join(settings)}" if settings else name


def _json_of(result: "Result") -> str:
    from rsreduce.base.wording import value_text

    def finite(score: float | None) -> float | None:
        return score if score is not None and math.isfinite(score) else None

    scores = {"scores": [finite(score) for score in result.scores], "full_score": finite(result.full_score)}
    bound = {} if result.lower_bound is None else {"lower_bound": result.lower_bound}
    fields = {"attributes": result.attributes, "names": result.names, **scores, "stop_reason": result.stop_reason}
    cuts = {"cuts": result.cuts} if result.cuts else {}
    return json.dumps(fields | bound | cuts, ensure_ascii=False, default=value_text)


def _explain(result: "Result", n_attributes: int) -> None:
    kept = f"Kept {len(result.names):,} of {n_attributes:,} attributes"
    if result.scores:
        click.echo(f"{kept}, with the score after each:")
        width = max(map(len, result.names))
        for number, (name, score) in enumerate(zip_longest(result.names, result.scores), 1):
            click.echo(f"{number:4}  {name}" if score is None else f"{number:4}  {name:{width}}  {score:.6g}")
    else:
        click.echo(f"{kept}:\n{listed(result.names, _MOST_NAMES)}")
    if result.full_score is not None:
        click.echo(f"All attributes score {result.full_score:.6g}.")
    click.echo(f"Stopped: {result.stop_reason}.")


@click.command()
@click.argument("table", metavar="FILE")
@click.option("-o", "--output", type=FILE, help="The config to write.  [default: NAME.yaml, here]")
@table_options
def init(table: str, output: Path | None, **given: Any) -> None:
    """Write a commented starter config for your own table."""
    from rsreduce.base.output import write_whole
    from rsreduce.experiment.starter import starter_config

    output = output or Path(f"{Path(table).name.partition('.')[0] or 'config'}.yaml")
    if output.exists():
        raise InputError(f"{output} is already there; choose another name with -o")
    dataset, file = load_table(table, given)
    if file is None:
        raise InputError(f"there is no file {table}; a config can name this data set of the catalog as it is")
    click.echo("\n".join(description(dataset, file)), err=True)
    write_whole(output, starter_config(Path(table), file, file_options(given), output.parent))
    click.echo(f"Wrote {output}. Run it with: rsreduce run {output}")
