"""The tables behind the headlines: the data, the subsets, and each class's recall."""

from collections.abc import Iterator

import numpy as np

from rsreduce.analysis.estimates import KEPT_ALL
from rsreduce.analysis.outcomes import kept_all
from rsreduce.analysis.results import Results
from rsreduce.analysis.selection import params_text
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report.captions import MISSING, case_cell, method_cell, notes_for, symbols
from rsreduce.report.layout import ALGORITHM, Cell, Panel, ReportTable
from rsreduce.report.levels import least_noisy_cases

_MOST_ATTRIBUTES_LISTED = 120
_LONGEST_SWEEP_SHOWN = 3


def reducing_methods(case: CaseInfo) -> Iterator[MethodInfo]:
    return (method for method in case.methods if method.headline and not method.traits.keeps_all)


def datasets_table(results: Results) -> ReportTable:
    records, rows, shown = [], [], least_noisy_cases(results)
    shown_labels = {case.label for case in shown}
    for case in results.loaded_cases:
        counts = {
            "rows": len(case.labels),
            "attributes": len(case.names),
            "nominal": case.n_nominal,
            "classes": len(case.classes),
            "gaps": case.n_gaps,
            "subjects": case.n_subjects,
        }
        about = {"stand_in_for": case.stand_in, "citation": case.citation, "notes": " ".join(case.notes)}
        records.append({"dataset": case.label} | counts | about)
        if case.label in shown_labels:
            rows.append([case_cell(case), *(Cell(MISSING if n is None else str(n)) for n in counts.values())])
    header = [Cell(text) for text in ("Data set", "Rows", "Attributes", "Nominal", "Classes", "Gaps", "Subjects")]
    if not any(case.n_subjects for case in shown):
        header, *rows = (row[:-1] for row in (header, *rows))
    unloaded = [case for case in results.manifest.cases if case.problem]
    notes = notes_for([*shown, *unloaded], [], [])
    if given := [f"{case.label} {_n_test_rows(case)}" for case in shown if case.splitter.kind == "given"]:
        notes.append(f"Rows in the given test set: {', '.join(given)}.")
    panel = Panel("The data sets.", header, rows, notes=notes, title="The data sets")
    return ReportTable("datasets", "Data sets", records, [panel])


def _n_test_rows(case: CaseInfo) -> int:
    return len(case.splits["main"][0][0].test_rows)


def subsets_table(results: Results) -> ReportTable:
    records, rows, cases = [], [], least_noisy_cases(results)
    shown_labels = {case.label for case in cases}
    for case in results.loaded_cases:
        for method in reducing_methods(case):
            shown = _shown_settings(results, case, method) if case.label in shown_labels else []
            for setting, reduct in enumerate(results.details(case, method).whole_table):
                picks = reduct.attributes.tolist() if reduct else []
                numbers = [str(case.positions[pick] + 1) for pick in picks]
                records.append(
                    {
                        "dataset": case.label,
                        "algorithm": method.label,
                        "params": params_text(method, setting),
                        "size": len(picks) or None,
                        "attributes_from_1": " ".join(numbers),
                        "names": "; ".join(case.names[pick] for pick in picks),
                        "stop_reason": reduct.stop_reason if reduct else "unfinished or failed",
                    }
                )
                if setting in shown:
                    marks = symbols([KEPT_ALL]) if reduct and kept_all(reduct) else ""
                    rows.append([case_cell(case), *_subset_cells(method, setting, numbers, marks)])
    title = "Attributes selected on the whole table"
    caption = f"{title}, numbered from 1 and, for an algorithm that picks in order, in that order."
    if any(len(method.settings) > _LONGEST_SWEEP_SHOWN for case in cases for method in reducing_methods(case)):
        if results.protocol.select == "mean":
            caption += " A long sweep is shown at its middle setting."
        else:
            caption += f" A long sweep is shown at the setting most often chosen under {results.classifiers[0]}."
    header = [Cell(text) for text in ("Data set", ALGORITHM, "Setting", "Size", "Attributes")]
    notes = notes_for(cases, results.methods, rows)
    panel = Panel(caption, header, rows, notes=notes, text_columns=3, wraps=True, title=title)
    return ReportTable("subsets", "Reducts", records, [panel])


def _shown_settings(results: Results, case: CaseInfo, method: MethodInfo) -> list[int]:
    if len(method.settings) <= _LONGEST_SWEEP_SHOWN:
        return list(range(len(method.settings)))
    headline = results.details(case, method).by_classifier.get(results.classifiers[0])
    if results.protocol.select == "mean" or headline is None:
        return [(len(method.settings) - 1) // 2]
    return [int(np.bincount(headline.settings.ravel()).argmax())]


def _subset_cells(method: MethodInfo, setting: int, numbers: list[str], marks: str) -> list[Cell]:
    names = method.swept or [name for name in method.given if name in ("radius", "beta")]
    listed = " ".join(numbers[:_MOST_ATTRIBUTES_LISTED])
    if len(numbers) > _MOST_ATTRIBUTES_LISTED:
        listed += " …"
    size = Cell(str(len(numbers) or MISSING), marks=marks)
    return [method_cell(method), Cell(params_text(method, setting, names=names)), size, Cell(listed)]


def recall_by_class_table(results: Results) -> ReportTable:
    records = []
    for case in results.loaded_cases:
        for method in case.methods:
            for classifier, headline in results.details(case, method).by_classifier.items():
                place = {"dataset": case.label, "algorithm": method.label, "classifier": classifier}
                for name, by_repeat in zip(case.classes, headline.recall_by_class.T, strict=True):
                    recalls = by_repeat[~np.isnan(by_repeat)]  # a repeat may test no row of a small class
                    mean = recalls.mean() if len(recalls) else None
                    std = recalls.std(ddof=1) if len(recalls) > 1 else None
                    records.append(place | {"class": name, "mean": mean, "std": std})
    return ReportTable("recall_by_class", "Recall by class", records, [])


def pick_shares(results: Results, case: CaseInfo) -> Iterator[tuple[MethodInfo, dict[int, float]]]:
    """For each reducing method, the share of its reducts under the first classifier that hold each attribute."""
    for method in reducing_methods(case):
        if headline := results.details(case, method).by_classifier.get(results.classifiers[0]):
            yield method, headline.pick_share


def picks_table(results: Results) -> ReportTable:
    records = []
    for case in results.loaded_cases:
        for method, shares in pick_shares(results, case):
            place = {"dataset": case.label, "algorithm": method.label, "classifier": results.classifiers[0]}
            for attribute, share in sorted(shares.items(), key=lambda each: -each[1]):
                if share:
                    named = {"attribute_from_1": case.positions[attribute] + 1, "name": case.names[attribute]}
                    records.append(place | named | {"share": share})
    return ReportTable("picks", "How often each attribute is picked", records, [])
