"""Copy what a reader opens from results/NAME to results/reference/NAME, which git tracks.

A whole results folder can take tens of megabytes. The page, the LaTeX and most figures are left out, since
`rsreduce run NAME` makes them again.
"""

import csv
import shutil
from pathlib import Path

import click

RESULTS = Path(__file__).parent.parent / "results"
PAPERS = ("sun2019", "song2023", "yan2022")  # only their summaries are kept, for `rsreduce verify`
KEPT = (
    "provenance.json",
    "resolved-config.yaml",
    "tables/*.csv",
    "paper-protocol/tables/accuracy.csv",
    "paper-protocol/tables/classification_stability.csv",
    "paper-protocol/tables/recall.csv",
    "paper-protocol/tables/size.csv",
    "figures/accuracy-size.png",
    "figures/critical-difference-*.png",
    "figures/radius-sonar.png",
    "figures/radius-climate.png",
    "figures/time-rows-soybean-large.png",
)
TOO_LONG = ("picks.csv", "recall_by_class.csv")  # a line for each attribute or class, and each algorithm
SUMMARIES = ("summary.csv", "paper-protocol/summary.csv")


def copy_headline_rows(source: Path, target: Path) -> None:
    """The other rows, one for each value of a sweep, are nine tenths of a summary. tables/sweep.csv has their gist."""
    with source.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    headline = header.index("headline")
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *(row for row in rows if row[headline] == "1")])


@click.command(help=__doc__)
@click.argument("name", type=click.Choice([*PAPERS, "minimum", "auto", "baselines"]))
def main(name: str) -> None:
    source, target = RESULTS / name, RESULTS / "reference" / name
    if not (source / "summary.csv").is_file():
        raise click.ClickException(f"{source} holds no results; first run: rsreduce run {name}")
    for pattern in (*KEPT, *SUMMARIES):
        for earlier in list(target.glob(pattern)):
            earlier.unlink()
        for path in source.glob(pattern):
            if path.name in TOO_LONG or (pattern in SUMMARIES and name not in PAPERS):
                continue
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if pattern in SUMMARIES:
                copy_headline_rows(path, copy)
            else:
                shutil.copyfile(path, copy)


if __name__ == "__main__":
    main()
