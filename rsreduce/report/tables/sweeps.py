"""The results at every value of the sweeps, and the values that were chosen."""

from collections import defaultdict
from itertools import product
from typing import Any

from rsreduce.analysis.estimates import NO_ESTIMATE, Estimate
from rsreduce.analysis.evidence import Predictions
from rsreduce.analysis.metrics import EvaluationMetric
from rsreduce.analysis.results import Results
from rsreduce.analysis.selection import param_value_text, params_text
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report import captions
from rsreduce.report.captions import MISSING, case_cell, method_cell
from rsreduce.report.definitions import definition
from rsreduce.report.latex.text import escape
from rsreduce.report.layout import ALGORITHM, Cell, Panel, ReportTable
from rsreduce.report.levels import least_noisy_cases
from rsreduce.report.sweeping import averaged_clause, axis_of, estimates_along, grid_methods
from rsreduce.report.tables.headlines import ranked_cells


def sweep_table(results: Results) -> ReportTable:
    """A record for every setting. Methods that sweep the same parameters share a panel, unless it is a grid."""
    records, panels = [], []
    for case in results.loaded_cases:
        for family in _families(case):
            for method in family:
                records += [_record(results, case, method, setting) for setting in range(len(method.settings))]
    for case in least_noisy_cases(results):
        for family in _families(case):
            if len(family[0].swept) != 2:
                panels += [_panel(results, case, family, *shown) for shown in _shown(results)]
    return ReportTable("sweep", "Every value of the sweeps", records, panels)


def grid_table(results: Results) -> ReportTable:
    """The first swept parameter down and the second across."""
    records, panels = [], []
    for case in least_noisy_cases(results):
        for method, (metric, classifier) in product(grid_methods(case), _shown(results)):
            down, across = axes = [axis_of(method, name) for name in method.swept[:2]]
            grid = estimates_along(results, case, method, axes, metric.name, classifier)
            about = {"dataset": case.label, "algorithm": method.label, "classifier": classifier, "metric": metric.name}
            for (row, column), estimate in zip(product(down.texts, across.texts), grid.flat, strict=True):
                place = {"row_parameter": down.name, "row": row, "column_parameter": across.name, "column": column}
                records.append(about | place | {"mean": estimate.mean, "std": estimate.std})

            cells = iter(ranked_cells(metric, list(grid.flat), [method] * grid.size))
            rows = [[Cell(value), *(next(cells) for _ in across.texts)] for value in down.texts]
            header = [Cell(down.name), *(Cell(f"{across.name}={value}") for value in across.texts)]
            title = f"{_subject(metric, case, classifier, method)}, by {down.name} and {across.name}"
            if averaged := averaged_clause(method, method.swept[:2]):
                title += f" ({averaged})"
            name = f"{case.label} {method.label} {classifier or metric.name}"
            caption, notes = _wording(results, case, [method], metric, title, rows)
            panels.append(Panel(caption, header, rows, notes=notes, title=title, name=name))
    return ReportTable("grid", "Grids of two swept parameters", records, panels)


def chosen_table(results: Results) -> ReportTable:
    """How often each value was chosen, and for each classifier a panel of the commonest."""
    records = results.choices.to_dict("records")
    cases, panels = least_noisy_cases(results), []
    swept = dict.fromkeys((record["algorithm"], record["parameter"]) for record in records)
    columns = [(method, name) for method in results.methods for label, name in swept if label == method.label]
    methods = [method for method, _ in columns]
    for classifier in results.classifiers:
        commonest: dict[tuple[str, str, str], dict[str, Any]] = {}
        for record in sorted(records, key=lambda record: -record["share"]):
            if record["classifier"] == classifier:
                commonest.setdefault((record["dataset"], record["algorithm"], record["parameter"]), record)
        if not commonest:
            continue
        rows = [
            [case_cell(case), *(_choice_cell(commonest.get((case.label, each.label, name))) for each, name in columns)]
            for case in cases
        ]
        title = f"Values chosen under {classifier}"
        caption = f"{title}: the commonest, and in brackets the share of training sets in which it was chosen."
        if results.protocol.select == "best-on-test":
            caption = f"{title}."
            rows = [[row[0], *(Cell(cell.text.removesuffix(" (100%)")) for cell in row[1:])] for row in rows]
        caption += f" {captions.protocol_caption(results, cases, methods)}"
        notes = captions.protocol_notes(results, cases, methods) + captions.notes_for(cases, methods, rows)
        header = [Cell("Data set"), *(_parameter_cell(method, name) for method, name in columns)]
        panels.append(Panel(caption, header, rows, notes=notes, title=title, name=classifier, across=ALGORITHM))
    return ReportTable("chosen", "The values that were chosen", records, panels)


def _choice_cell(record: dict[str, Any] | None) -> Cell:
    return Cell(f"{param_value_text(record['value'])} ({record['share']:.0%})" if record else MISSING)


def _parameter_cell(method: MethodInfo, name: str) -> Cell:
    latex = method.latex and f"{method.latex}: {escape(name)}"
    return Cell(f"{method.label}: {name}", marks=method_cell(method).marks, latex=latex)


def _families(case: CaseInfo) -> list[list[MethodInfo]]:
    """The methods that sweep, in groups that sweep the same parameters."""
    families = defaultdict(list)
    for method in case.methods:
        if method.swept:
            families[tuple(method.swept), method.headline].append(method)
    return list(families.values())


def _shown(results: Results) -> list[tuple[EvaluationMetric, str]]:
    """The metrics that get a panel, each with its classifier."""
    return [*((results.deciding_metric, each) for each in results.classifiers), (results.metrics["size"], "")]


def _record(results: Results, case: CaseInfo, method: MethodInfo, setting: int) -> dict[str, Any]:
    record: dict[str, Any] = {"dataset": case.label, "algorithm": method.label}
    record |= {name: method.settings[setting].params[name] for name in method.swept}
    metrics = [metric for metric in results.metrics.values() if metric.in_sweep_table]
    wanted = [(metric.name, "") for metric in metrics if metric.evidence is not Predictions]
    for score in (metric for metric in metrics if metric.evidence is Predictions):
        wanted += [(score.name, classifier) for classifier in score.classifiers_in(results.manifest)]
    marks: set[str] = set()
    for metric, classifier in wanted:
        estimate = results.estimates.get(case.label, method.label, metric, classifier, setting)
        column = f"{metric} {classifier}".strip()
        record[column], record[f"{column} std"] = estimate.mean, estimate.std
        marks |= estimate.marks
    return record | {"notes": "; ".join(sorted(marks))}


def _panel(
    results: Results, case: CaseInfo, family: list[MethodInfo], metric: EvaluationMetric, classifier: str
) -> Panel:
    swept = family[0].swept
    by_value: dict[str, dict[str, Estimate]] = defaultdict(dict)  # and then by method, since their values may differ
    for method in family:
        for setting in range(len(method.settings)):
            value = params_text(method, setting, names=swept)
            if len(swept) == 1:
                value = value.removeprefix(f"{swept[0]}=")
            estimate = results.estimates.get(case.label, method.label, metric.name, classifier, setting)
            by_value[value][method.label] = estimate
    values = list(by_value)
    if len(swept) == 1 and all(axis_of(method, swept[0]).numbers for method in family):
        values.sort(key=float)
    rows = []
    for value in values:
        estimates = [by_value[value].get(method.label, NO_ESTIMATE) for method in family]
        rows.append([Cell(value), *ranked_cells(metric, estimates, family)])
    title = f"{_subject(metric, case, classifier)}, by {captions.in_words(swept)}"
    caption, notes = _wording(results, case, family, metric, title, rows)
    header = [Cell(swept[0] if len(swept) == 1 else "Setting"), *map(method_cell, family)]
    name = " ".join([case.label, *swept, classifier or metric.name])
    return Panel(caption, header, rows, notes=notes, title=title, name=name)


def _subject(metric: EvaluationMetric, case: CaseInfo, classifier: str, method: MethodInfo | None = None) -> str:
    whose = f"of {method_cell(method).plain()}" if method else ""
    under = f"under {classifier}" if classifier else ""
    return captions.sentences(metric.title, whose, f"on {case_cell(case).plain()}", under)


def _wording(
    results: Results,
    case: CaseInfo,
    methods: list[MethodInfo],
    metric: EvaluationMetric,
    title: str,
    rows: list[list[Cell]],
) -> tuple[str, list[str]]:
    """A panel's caption and notes."""
    caption = f"{title}{captions.deviation_clause(metric, rows)}. {captions.protocol_caption(results, [case])}"
    notes = [definition(metric, [case]), *captions.notes_for([case], methods, rows)]
    if any(cell.bold for row in rows for cell in row):
        where = " in each row" if len(methods) > 1 else ""
        notes.insert(0, f"The {'lowest' if metric.lower_is_better else 'highest'}{where} is bold.")
    return caption, list(filter(None, notes))
