"""Commands that answer exact questions about one table's positive region."""

import json
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from rsreduce.cli.one_table import json_option, set_option, show_cuts, show_notes, table_argument
from rsreduce.cli.table_options import description, load_table, settings_of, table_options
from rsreduce.cli.watching import showing_progress

if TYPE_CHECKING:
    from rsreduce.api.inquiry import Inquiry

_RELATION = "Rows are compared on discrete values, or by neighborhoods with --set radius=R."


def _inquiry(table: str, assignments: tuple[str, ...], given: dict[str, Any]) -> "Inquiry":
    from rsreduce.api.inquiry import Inquiry

    params = settings_of(assignments)
    dataset, file = load_table(table, given)
    with showing_progress():  # which must be over before anything is printed, or the two would share a line
        inquiry = Inquiry(dataset.X, dataset.y, **params)
        notes = inquiry.notes()
    show_notes([*description(dataset, file), *notes], err=True)
    show_cuts(inquiry.problem.cuts(inquiry.relation.discretised), err=True)
    return inquiry


def _show(inquiry: "Inquiry", columns: list[int], as_json: bool) -> None:
    names = inquiry.problem.encoded.names_of(columns)
    if as_json:
        click.echo(json.dumps({"attributes": columns, "names": names}, ensure_ascii=False))
    else:
        click.echo(", ".join(names) or "(empty)")


@click.command(epilog=_RELATION)
@table_argument
@set_option
@json_option
@table_options
def core(table: str, assignments: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Print the attributes that every reduct holds."""
    inquiry = _inquiry(table, assignments, given)
    with showing_progress():
        columns = inquiry.core()
    _show(inquiry, columns, as_json)


@click.command(epilog=_RELATION)
@table_argument
@click.option("--limit", type=click.IntRange(1), default=1000, show_default=True, help="The most to print.")
@set_option
@json_option
@table_options
def reducts(table: str, limit: int, assignments: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Print every reduct, one to a line."""
    inquiry, count = _inquiry(table, assignments, given), 0
    found = inquiry.reducts()
    for columns in islice(found, limit):
        _show(inquiry, columns, as_json)
        count += 1
    if next(found, None) is None:
        click.echo(f"That is all of them: {count:,}.", err=True)
    else:
        click.echo(f"Stopped at the limit of {limit:,}; there are more. Raise it with --limit.", err=True)


@click.command(epilog=_RELATION)
@table_argument
@click.argument("columns", metavar="ATTRIBUTE...", nargs=-1, required=True)
@set_option
@json_option
@table_options
def check(table: str, columns: tuple[str, ...], assignments: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Say whether some attributes are a reduct. Give their names, or their positions from 0 among the attributes."""
    inquiry = _inquiry(table, assignments, given)
    encoded = inquiry.problem.encoded
    with showing_progress():
        result = inquiry.check(
            [int(each) if each.isdecimal() and each not in encoded.names else each for each in columns]
        )
    if as_json:
        click.echo(json.dumps(asdict(result) | {"is_reduct": result.is_reduct}))
        return
    rows = f"{result.positive_rows:,} of the {result.positive_rows_of_all:,} rows that all attributes make positive"
    click.echo(f"Keeps the positive region: {'yes' if result.keeps_positive_region else 'no'}, with {rows}.")
    spare = ", ".join(encoded.names_of(result.redundant))
    click.echo("Minimal: yes." if result.is_minimal else f"Minimal: no. Any one of these can go: {spare}.")
    click.echo(f"It is {'a' if result.is_reduct else 'not a'} reduct.")
