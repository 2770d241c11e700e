"""protocol.tex: a paragraph that states the protocol, with the citations that references.bib holds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rsreduce.analysis.results import Results
from rsreduce.analysis.selection import param_value_text
from rsreduce.analysis.statistics import ALPHA
from rsreduce.experiment.store import CaseInfo, ClassifierInfo, MethodInfo
from rsreduce.report import captions
from rsreduce.report.captions import in_words
from rsreduce.report.latex.bibliography import Bibliography
from rsreduce.report.latex.text import escape
from rsreduce.report.layout import ReportTable
from rsreduce.report.levels import least_noisy_cases, levels_of
from rsreduce.report.sweeping import Axis, axis_of

_MOST_VALUES_LISTED = 4  # more are given as a range, if they are evenly spaced
_CLASSIFIERS = {
    "knn": "nearest neighbors",
    "svm": "a support vector machine",
    "cart": "a decision tree",
    "nb": "naive Bayes",
    "forest": "a random forest",
    "lem2": "LEM2's decision rules",
}


def protocol_files(results: Results, tables: list[ReportTable]) -> dict[str, str]:
    """protocol.tex and references.bib. The paragraph speaks only of those tables that have records."""
    works, made = Bibliography(), {table.name: table.records for table in tables if table.records}
    text = [
        *_algorithms(results, works),
        *_data(results, works),
        *_splits(results),
        *_measures(results, works),
        *_tests(results, made, works),
    ]
    comment = "% Needs references.bib. One sentence a line."
    return {"protocol.tex": "\n".join([comment, *filter(None, text)]) + "\n", "references.bib": works.bibtex()}


def _name(labelled: MethodInfo | ClassifierInfo) -> str:
    return f"{{{labelled.latex}}}" if labelled.latex else escape(labelled.label)


def _algorithms(results: Results, works: Bibliography) -> Iterator[str]:
    names = []
    for method in results.methods:
        citation = works.cite_algorithm(method)
        if r"\cite" in (method.latex or ""):
            citation = ""
        names.append(_name(method) + (" (all attributes)" if method.traits.keeps_all else citation))
    yield f"We {'compare' if len(names) > 1 else 'evaluate'} {in_words(names)}."
    if rebuilt := [escape(method.label) for method in results.methods if captions.is_reconstructed(method)]:
        yield f"For {in_words(rebuilt)} we use a reconstruction, which may differ from the authors' program."
    by_settings: dict[str, list[str]] = {}
    for method in results.methods:
        if settings := _settings(results, method):
            by_settings.setdefault(settings, []).append(method.label)
    for settings, labels in by_settings.items():
        yield escape(f"For {in_words(labels)}, {settings}.")
    yield "Other parameters have their defaults." if by_settings else "All parameters have their defaults."


def _settings(results: Results, method: MethodInfo) -> str:
    """The parameters that the config sets."""
    if method.leader:
        return f"the number of attributes is that of {method.leader} on the same training rows"
    everywhere = [each for case in results.manifest.cases for each in case.methods if each.label == method.label]
    clauses = []
    for name in dict.fromkeys(name for each in everywhere for name in each.given):
        values = {_values(axis_of(each, name)) if name in each.given else "" for each in everywhere}
        clauses.append(f"{name} {values.pop() if len(values) == 1 else 'depends on the data set'}")
    return "; ".join(clauses)


def _values(axis: Axis) -> str:
    if len(axis.texts) == 1:
        return f"is {axis.texts[0]}"
    if axis.numbers and len(axis.numbers) > _MOST_VALUES_LISTED:
        steps = np.diff(axis.numbers)
        if np.allclose(steps, steps[0]):
            return f"runs from {axis.texts[0]} to {axis.texts[-1]} in steps of {steps[0]:.6g}"
    return f"takes the values {in_words(axis.texts)}"


def _data(results: Results, works: Bibliography) -> Iterator[str]:
    cases = least_noisy_cases(results)
    if not cases:
        return
    names = [(case.dataset_latex or escape(case.dataset)) + works.cite_dataset(case) for case in cases]
    yield f"The data {'sets are' if len(cases) > 1 else 'set is'} {in_words(names)}."
    if stand_ins := [case.dataset for case in cases if case.stand_in]:
        yield escape(f"In place of data of the original paper we use {in_words(stand_ins)}.")
    if prefiltered := [f"{case.fisher} of {case.dataset}" for case in cases if case.fisher]:
        yield escape(f"A prefilter first keeps the attributes with the best Fisher scores: {in_words(prefiltered)}.")
        if exempt := _not_prefiltered(results):
            yield escape(f"It does not apply to {in_words(exempt)}.")
    if restored := [f"{in_words(case.restored)} in {case.dataset}" for case in cases if case.restored]:
        yield escape(f"Columns that may leak the label are kept: {'; '.join(restored)}.")
    for kind, meaning in captions.NOISES.items():
        if noisy := [case for case in results.loaded_cases if kind in case.noise]:
            levels = in_words(f"{share:g}" for share in sorted(case.noise[kind] for case in noisy))
            where = in_words(case.dataset for case in noisy)
            yield escape(f"On {where}, {meaning.partition(',')[0]} ({kind}) is set to {levels}.")


def _not_prefiltered(results: Results) -> list[str]:
    entries = zip(results.methods, results.manifest.config["algorithms"], strict=False)
    return [
        method.label for method, entry in entries if not (method.traits.prefiltered and entry.get("prefiltered", True))
    ]


def _splits(results: Results) -> Iterator[str]:
    cases, protocol = results.manifest.cases, results.protocol
    drawn = [case for case in cases if case.splitter.kind != "given"]
    yield escape(f"The results come from {captions.splits_text(cases)}.")
    if drawn:
        seed = results.manifest.seed
        yield f"The test rows are drawn by class with seed {seed}, and are the same for every algorithm."
    yield from _kept_together(drawn, protocol.subjects == "together", protocol.copies == "together")
    if protocol.copies == "together" and any(case.n_test_copies for case in cases):
        yield "Given test rows that are copies of a training row are left out."
    if departures := captions.departures(results, cases):
        yield escape(f"The protocol can flatter results: {'; '.join(departures)}.")
    else:
        where = captions.training_text(cases)
        yield f"The reduction, and any scaling, filling of gaps or discretisation, is fitted {where}."
    yield escape(captions.selection_text(results, cases, captions.swept_names(cases, results.methods)))


def _kept_together(cases: list[CaseInfo], subjects: bool, copies: bool) -> Iterator[str]:
    if subjects and any(case.n_subjects for case in cases):
        yield "The rows of one subject stay together, in training or in test."
    if copies and any(case.n_copies for case in cases):
        yield "Copies of a row stay together, in training or in test."


def _measures(results: Results, works: Bibliography) -> Iterator[str]:
    manifest = results.manifest
    scores = [each.noun for each in results.metrics.values() if each.name in manifest.metrics]
    classifiers = in_words(map(_classifier, manifest.classifiers))
    yield f"The subsets are judged by {escape(in_words(scores))} under {classifiers}."
    if positives := [f"{case.positive} in {case.dataset}" for case in manifest.cases if case.positive]:
        yield escape(f"The positive class is {in_words(positives)}.")
    if any(row.metric == "nogueira" and row.estimate.n for row in results.estimates):
        yield f"Their stability is measured by Jaccard's index and Nogueira's{works.cite('nogueira2018stability')}."
    yield escape(f"A time is that of one reduction on one thread ({manifest.machine}).")
    software = escape(f"rsreduce {manifest.software['rsreduce'].partition('+')[0]}")
    if version := manifest.software.get("scikit-learn"):
        software += f" and scikit-learn {escape(version)}{works.cite('pedregosa2011scikit')}"
    yield f"The software is {software}."


def _classifier(classifier: ClassifierInfo) -> str:
    about = [_CLASSIFIERS.get(classifier.name, classifier.name.rpartition(":")[2])]
    about += [f"{name}={param_value_text(value)}" for name, value in classifier.params.items()]
    return f"{_name(classifier)} ({escape(', '.join(about))})"


def _tests(results: Results, made: dict[str, list[dict[str, Any]]], works: Bibliography) -> Iterator[str]:
    control, score = escape(results.manifest.compare_with), escape(results.deciding_metric.noun)
    if "friedman" in made:
        within = " without noise" if len(levels_of(results)) > 1 else ""
        if any(record["noise"] for record in made["friedman"]):
            within = " of each level of noise"
        yield (
            f"Over the data sets{within}, the ranks by {score} are compared by Friedman's test in Iman and Davenport's "
            f"form, followed by Nemenyi's{works.cite('demsar2006statistical')}."
        )
    if "wilcoxon" in made:
        tests = "the Bonferroni-Dunn test, and by Wilcoxon's with Holm's correction"
        yield f"We set {control} against each other algorithm by {tests}."
    if "t_tests" in made:
        test = f"the corrected $t$-test{works.cite('nadeau2003inference')}"
        yield f"On a single data set we set {control} against the others by {test}, with Holm's correction."
    if made.keys() & {"friedman", "t_tests"}:
        yield f"The level of significance is {ALPHA}."
