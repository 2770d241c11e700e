"""Describing a run to the store, so that its reports need neither the config nor the data."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from rsreduce.algorithms.user.given import name_of
from rsreduce.algorithms.user.parameters import shown
from rsreduce.data import catalog
from rsreduce.experiment import provenance
from rsreduce.experiment.cases import LoadedCase
from rsreduce.experiment.config import AlgorithmEntry, DatasetEntry, is_sequence
from rsreduce.experiment.methods import Method, algorithm_versions
from rsreduce.experiment.plan import Case, Plan
from rsreduce.experiment.restyling import style_case
from rsreduce.experiment.revisions import SHARED_REVISIONS
from rsreduce.experiment.splits import Splitter
from rsreduce.experiment.store import (
    CaseInfo,
    ClassifierInfo,
    Manifest,
    MethodInfo,
    ProtocolInfo,
    SettingInfo,
    SplitInfo,
    SplitterInfo,
)


def describe(plan: Plan, loaded: dict[str, LoadedCase], problems: dict[str, str], machine: tuple[str, str]) -> Manifest:
    """The manifest of a plan, given the cases that could be loaded and the problems of the others."""
    cases = [_case(case, plan, problems.get(case.label)) for case in plan.cases]
    cases = [_with_data(info, plan, loaded[info.label]) if info.label in loaded else info for info in cases]
    for info, case in zip(cases, plan.cases, strict=True):
        style_case(info, case.entry, case.entry_label)
    cv = plan.config.cv
    return Manifest(
        name=plan.name,
        title=plan.config.title or plan.name,
        config=_resolved_config(plan),
        software=provenance.software(),
        revisions=SHARED_REVISIONS,
        machine=machine[0],
        host=machine[1],
        timed_with=provenance.releases(),
        splitter=_splitter(cv),
        inner_folds=cv.inner_folds,
        compare_with=str(plan.config.compare_with),
        protocols={name: ProtocolInfo(**protocol.model_dump()) for name, protocol in plan.protocols.items()},
        classifiers=_classifiers(plan),
        cases=cases,
        metrics=plan.config.metrics,
        report=plan.config.report,
        paper=plan.config.paper,
    )


def _classifiers(plan: Plan) -> list[ClassifierInfo]:
    return [
        ClassifierInfo(
            label=each.label,
            latex=entry.latex,
            key=each.key,
            name=each.name,
            params=shown(each.params),
            versions=each.versions,
        )
        for each, entry in zip(plan.classifiers, plan.config.classifiers, strict=True)
    ]


def _resolved_config(plan: Plan) -> dict[str, Any]:
    """A config that repeats this run, with the defaults and the command line's choices written in."""
    entries = {id(case.entry): case.entry for case in plan.cases}.values()
    methods = [method for method in plan.cases[0].methods if method.headline]
    lists = {
        "datasets": [_dataset_entry(entry) for entry in entries],
        "algorithms": [_algorithm_entry(*each) for each in zip(plan.config.algorithms, methods, strict=True)],
        "classifiers": [
            each.model_dump(include={"label", "latex", "name"}, exclude_none=True) | each.params
            for each in _classifiers(plan)
        ],
    }
    emptied = plan.config.model_copy(update={key: [] for key in lists})
    return _as_text(emptied.model_dump(exclude_none=True) | lists)


def _dataset_entry(entry: DatasetEntry) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in DatasetEntry.model_fields if key in entry.model_fields_set}


def _algorithm_entry(entry: AlgorithmEntry, method: Method) -> dict[str, Any]:
    named = {"name": entry.name if isinstance(entry.name, str) else method.algorithm.name}
    if entry.label or not isinstance(entry.name, str):
        named["label"] = method.label
    if entry.latex:
        named["latex"] = entry.latex
    defaults = {name: value for name, value in method.algorithm.defaults.items() if name not in entry.params}
    return named | {"prefiltered": entry.prefiltered} | entry.params | defaults


def _as_text(value: Any) -> Any:
    """A config's value as YAML can hold it. An object given from Python can only be named."""
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_unset=True)
    if isinstance(value, dict):
        return {str(key): _as_text(each) for key, each in value.items()}
    if isinstance(value, np.generic):
        return _as_text(value.item())
    if is_sequence(value):
        return [_as_text(each) for each in value]
    if isinstance(value, str | int | float | None):
        return value
    return name_of(value) if callable(value) else " ".join(str(value).split())


def _method(method: Method) -> MethodInfo:
    listed_by = method.leader or method  # a control that follows another algorithm is listed by that one's values
    return MethodInfo(
        label=method.label,
        latex=method.latex,
        algorithm=method.algorithm.name,
        traits=method.algorithm.traits,
        identity=method.identity,
        versions=algorithm_versions(method.algorithm),
        citation=method.algorithm.source,
        fidelity=method.algorithm.fidelity,
        caveat=method.algorithm.caveat,
        given=method.swept if method.leader else method.given,
        swept=method.swept,
        size_parameter=next((name for name in listed_by.algorithm.size_parameters if name in listed_by.given), None),
        headline=method.headline,
        leader=method.leader.label if method.leader else None,
        timed=method.timed,
        # A parameter that resolves to nothing, as `size: null` does, still has its place in a sweep.
        settings=[
            SettingInfo(key=setting.key, params=dict.fromkeys(listed_by.given) | listed.shown_params)
            for setting, listed in zip(method.settings, listed_by.settings, strict=True)
        ],
    )


def _splitter(cv: Splitter) -> SplitterInfo:
    return SplitterInfo(description=cv.description, repeats=cv.repeats, folds=cv.folds_per_repeat, kind=cv.kind)


def _case(case: Case, plan: Plan, problem: str | None) -> CaseInfo:
    methods = [_method(method) for method in case.methods]
    info = CaseInfo(
        label=case.label,
        dataset=case.dataset,
        noise=case.noise,
        splitter=_splitter(plan.splitter_of(case)),
        source=Path(str(case.source)).name,
        methods=methods,
        fisher=case.prefilter.fisher if case.prefilter else None,
        problem=problem,
    )
    if isinstance(case.source, str):
        entry = catalog.entry(case.source)
        info.title, info.citation, info.restored = entry.name, entry.citation, case.entry.restore
        info.stand_in = entry.stand_in if plan.config.paper else None
        info.file_hashes = {file.name: file.sha256 for file in entry.files}
    return info


def _with_data(info: CaseInfo, plan: Plan, loaded: LoadedCase) -> CaseInfo:
    encoded, table = loaded.encoded, loaded.table
    cv = plan.splitter_of(loaded.case)  # the report may show more repeats than were loaded to be run
    info.notes, info.data_hash = loaded.notes() + loaded.data.cautions, loaded.data_hash
    is_plain = not (loaded.case.noise or loaded.data.test)
    info.origin = loaded.data_hash if is_plain else loaded.data.origin()
    info.names, info.positions = encoded.names_of(encoded.positions), encoded.positions.tolist()
    info.n_nominal, info.n_gaps = int(table.nominal.sum()), int(np.isnan(table.values).sum())
    info.n_subjects = None if loaded.subjects is None else len(np.unique(loaded.subjects))
    info.n_copies, info.n_test_copies = loaded.n_copies, len(loaded.data.test_copies)
    info.classes, info.labels = loaded.data.classes, table.labels
    info.rows = loaded.data.rows
    info.whole_table = loaded.whole_table.key
    for name, protocol in plan.protocols.items():
        info.splits[name] = [
            [
                SplitInfo(
                    key=split.key,
                    training=loaded.reduced_on(protocol, split).key,
                    test_rows=split.test_rows,
                    n_training_rows=len(split.training.rows),
                )
                for split in (loaded.split(protocol, repeat, fold) for fold in range(cv.folds_per_repeat))
            ]
            for repeat in range(cv.repeats)
        ]
    in_order = [split.training for repeat in info.splits["main"] for split in repeat]
    info.timed = list(dict.fromkeys(in_order[: plan.config.timing.folds]))
    info.row_steps = {size: each.key for size, each in loaded.first_rows(plan.config.timing.row_steps).items()}
    return info
