"""Writing the files of a results folder."""

import json
from functools import partial
from pathlib import Path

import yaml

from rsreduce.analysis.estimates import SUMMARY_COLUMNS
from rsreduce.analysis.results import Results
from rsreduce.base.generated_files import GeneratedFiles
from rsreduce.base.output import csv_text
from rsreduce.base.processes import map_in_workers
from rsreduce.experiment.store import FORMAT_VERSION, Manifest
from rsreduce.report import drawing
from rsreduce.report.captions import protocol_caption, protocol_notes, sentences
from rsreduce.report.drawing.style import rendered
from rsreduce.report.figures import Chart, charts_of
from rsreduce.report.figures.chart import figure_width
from rsreduce.report.findings import findings
from rsreduce.report.latex.document import document
from rsreduce.report.latex.floats import figure_file, table_files
from rsreduce.report.latex.protocol import protocol_files
from rsreduce.report.layout import ReportTable
from rsreduce.report.page import html_page
from rsreduce.report.standings import deciding_standings
from rsreduce.report.tables import main_tables, paper_tables, tables_of_every_run

PAPER_FOLDER = "paper-protocol/"
_TOP_FILES = (
    "summary.csv",
    "report.tex",
    "protocol.tex",
    "references.bib",
    "report.html",
    "resolved-config.yaml",
    "provenance.json",
)
_FEWEST_CHARTS_FOR_WORKERS = 8


def check_report_folder(folder: Path) -> None:
    """Refuse, before any work is done, a folder in which a report would cost the user a file.

    Files whose names depend on the results, such as the figures, are checked only when they are written.
    """
    tables = [f"tables/{name}.{kind}" for name in tables_of_every_run() for kind in ("csv", "tex")]
    GeneratedFiles(folder).check([*_TOP_FILES, *tables])


def write_report(results: Results, folder: Path, jobs: int | None = None) -> None:
    """Put the report of these results in the place of the folder's last, drawing on `jobs` processes."""
    manifest, paper, options = results.manifest, results.paper_protocol, results.manifest.report
    all_standings = deciding_standings(results)
    tables = main_tables(results, all_standings)
    files = _table_files(results, tables, "")
    inputs = [f"tables/{table.name}.tex" for table in tables]
    under_paper_protocol = []
    if paper:
        under_paper_protocol = paper_tables(paper)
        files |= _table_files(paper, under_paper_protocol, PAPER_FOLDER)
        inputs += [f"{PAPER_FOLDER}tables/{table.name}.tex" for table in under_paper_protocol]

    formats: list[str] = list(options.figure_format)
    if formats == ["svg"]:  # which LaTeX cannot include
        formats.append("pdf")
    drawn = _drawn(charts_of(results, all_standings), formats, jobs)
    for chart, by_format in drawn:
        files |= {f"figures/{chart.name}.{kind}": by_format[kind] for kind in formats}
        files[f"figures/{chart.name}.tex"] = figure_file(chart.name, chart.caption, figure_width(options), options)
    figures = [f"figures/{chart.name}.tex" for chart, _ in drawn]
    files["report.tex"] = document(manifest.title, [name for name in inputs if name in files], figures)
    files |= protocol_files(results, tables)

    cases, methods = manifest.cases, results.methods
    config = yaml.safe_dump(manifest.config, sort_keys=False, allow_unicode=True, default_flow_style=None)
    files["resolved-config.yaml"] = config
    files["provenance.json"] = json.dumps(_provenance(manifest), indent=2, ensure_ascii=False) + "\n"
    files["report.html"] = html_page(
        manifest=manifest,
        findings=list(findings(results)),
        main_tables=tables,
        opened=results.deciding_metric.name,
        paper_tables=under_paper_protocol,
        charts=drawn,
        protocol=sentences(protocol_caption(results, cases, methods), *protocol_notes(results, cases, methods)),
        config=config,
    )
    GeneratedFiles(folder).write(files)


def _table_files(results: Results, tables: list[ReportTable], prefix: str) -> dict[str, str | bytes]:
    summary = csv_text((row.record() for row in results.estimates), SUMMARY_COLUMNS)
    files: dict[str, str | bytes] = {f"{prefix}summary.csv": summary}
    for table in tables:
        if table.records:
            files[f"{prefix}tables/{table.name}.csv"] = csv_text(table.records)
        if table.records and table.panels:
            latex = table_files(table, results.manifest.report, prefix.replace("/", "-"))
            files |= {f"{prefix}tables/{name}.tex": text for name, text in latex.items()}
    return files


def _drawn(charts: list[Chart], formats: list[str], jobs: int | None) -> list[tuple[Chart, dict[str, bytes]]]:
    if len(charts) < _FEWEST_CHARTS_FOR_WORKERS:
        jobs = 1
    render = partial(rendered, formats={*formats, "png"})  # the page shows the PNG
    files = map_in_workers(render, [chart.draw for chart in charts], jobs, preload=[drawing.__name__])
    return list(zip(charts, files, strict=True))


def _provenance(manifest: Manifest) -> dict[str, object]:
    loaded = [case for case in manifest.cases if not case.problem]
    return {
        "format": FORMAT_VERSION,
        "config": manifest.name,
        "repeats": manifest.splitter.repeats,
        "software": manifest.software,
        "revisions": manifest.revisions,
        "algorithms": {method.label: method.versions for method in manifest.cases[0].methods},
        "classifiers": {classifier.label: classifier.versions for classifier in manifest.classifiers},
        "machine": manifest.machine,
        "timed_with": manifest.timed_with,
        "data": {case.label: {"table": case.data_hash, "files": case.file_hashes} for case in loaded},
    }
