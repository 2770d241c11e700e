"""Everything that a results folder shows, made from its store."""

import json
from pathlib import Path

import yaml

from rsreduce.errors import InputError
from rsreduce.experiment.records import Manifest
from rsreduce.experiment.store import FORMAT_VERSION, Store
from rsreduce.report import detail_tables, latex
from rsreduce.report.acceleration_tables import acceleration_sheet, time_by_rows_sheet
from rsreduce.report.layout import Sheet
from rsreduce.report.metric_tables import METRICS, metric_sheet, protocol_difference_sheet
from rsreduce.report.output import csv_text, write_files
from rsreduce.report.summary import Summary, summarise

PAPER_FOLDER = "paper-protocol/"
_SUMMARY_COLUMNS = ("dataset", "algorithm", "params", "classifier", "metric", "mean", "std")
_UNDER_PAPER_PROTOCOL = ("accuracy", "recall", "size", "reduction_rate", "classification_stability")


def write_report(store: Store, folder: Path) -> list[Sheet]:
    """Write the folder's files, and return its main tables."""
    manifest = store.manifest()
    if manifest is None:
        raise InputError(f"{folder} holds no run yet")
    summary = summarise(store, manifest)
    sheets = [
        detail_tables.datasets_sheet(summary),
        *(metric_sheet(summary, metric) for metric in METRICS.values()),
    ]
    sheets += [acceleration_sheet(summary), time_by_rows_sheet(summary)]
    parts = {"": (summary, sheets)}
    if "paper" in manifest.protocols:
        paper = summarise(store, manifest, "paper")
        sheets.append(protocol_difference_sheet(summary, paper))
        parts[PAPER_FOLDER] = paper, [metric_sheet(paper, METRICS[name]) for name in _UNDER_PAPER_PROTOCOL]
    files: dict[str, str | bytes] = {}
    for prefix, (each, its_sheets) in parts.items():
        its_sheets += [
            make(each)
            for make in (
                detail_tables.subsets_sheet,
                detail_tables.recall_by_class_sheet,
                detail_tables.sweep_sheet,
            )
        ]
        files |= _table_files(each, its_sheets, prefix)
    inputs = [rf"\input{{{name}}}\clearpage" for name in files if name.endswith(".tex")]
    files["report.tex"] = latex.document(manifest.title, inputs)
    files["resolved-config.yaml"] = yaml.safe_dump(
        manifest.config, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    files["provenance.json"] = json.dumps(_provenance(manifest), indent=2, ensure_ascii=False) + "\n"
    write_files(folder, files)
    return sheets


def _table_files(summary: Summary, sheets: list[Sheet], prefix: str) -> dict[str, str]:
    rows = (
        {name: getattr(figure, name) for name in _SUMMARY_COLUMNS}
        | {
            "n": len(figure.samples),
            "headline": int(figure.headline),
            "notes": "; ".join(sorted(figure.marks)),
        }
        for figure in summary.figures
    )
    files = {f"{prefix}summary.csv": csv_text(rows, _SUMMARY_COLUMNS)}
    for sheet in sheets:
        if sheet.records:
            files[f"{prefix}tables/{sheet.name}.csv"] = csv_text(sheet.records)
        if sheet.records and sheet.panels:
            files[f"{prefix}tables/{sheet.name}.tex"] = latex.sheet_latex(sheet, prefix.replace("/", "-"))
    return files


def _provenance(manifest: Manifest) -> dict[str, object]:
    data = {
        case.label: {"table": case.data_hash, "files": case.file_hashes} for case in manifest.cases if not case.problem
    }
    return {
        "format": FORMAT_VERSION,
        "software": manifest.software,
        "machine": manifest.machine,
        "data": data,
    }
