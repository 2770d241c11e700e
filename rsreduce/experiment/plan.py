"""A config with every name looked up and every sweep written out. Making it is what validates the config."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from rsreduce.algorithms.registry import ParameterError
from rsreduce.base import limits
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.data import catalog
from rsreduce.data.files.options import FileOptions, as_list
from rsreduce.experiment.classifiers import Classifier, classifier_named
from rsreduce.experiment.config import NOISE_KINDS, Config, DatasetEntry, Prefilter, Protocol, validated
from rsreduce.experiment.config_file import ConfigFile, read_config
from rsreduce.experiment.in_memory import COLUMN_ROLES, TableInMemory
from rsreduce.experiment.keys import digest
from rsreduce.experiment.methods import Method, Methods, Setting
from rsreduce.experiment.report_options import AUC
from rsreduce.experiment.splits import GivenSplit, Splitter

Source = str | Path | TableInMemory  # a text is a catalog key


@dataclass(frozen=True)
class Case:
    """One row of the tables."""

    label: str
    entry: DatasetEntry
    source: Source
    methods: list[Method]
    prefilter: Prefilter | None
    noise: dict[str, float] = field(default_factory=dict)  # the share of each kind that is above 0
    entry_label: str = ""  # the label without the levels of noise
    dataset: str = ""  # the label that all its levels of noise share, even if each has an entry of its own

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {setting.key: setting for method in self.methods for setting in method.settings}


@dataclass(frozen=True)
class Plan:
    """Everything that a run is to compute."""

    name: str
    folder: Path  # that the config's paths start from
    config: Config
    cases: list[Case]
    classifiers: list[Classifier]
    protocols: dict[str, Protocol] = field(default_factory=dict)
    # If only some data sets or repeats were asked for, every case of the config.
    part_of: list[Case] | None = None
    file: Path | None = None  # the config's, unless it was a dict

    def with_repeats(self, repeats: int) -> "Plan":
        return replace(self, config=_with_repeats(self.config, repeats))

    def splitter_of(self, case: Case) -> Splitter:
        cv = self.config.cv
        return cv if case.entry.test is None else GivenSplit(repeats=1, seed=cv.seed, inner_folds=cv.inner_folds)

    def _n_splits(self, case: Case) -> int:
        cv = self.splitter_of(case)
        return cv.folds_per_repeat * cv.repeats

    @property
    def n_reducts(self) -> int:
        in_folds = sum(protocol.reduce_on == "training-fold" for protocol in self.protocols.values())
        trainings = (1 if case.entry.test else 1 + in_folds * self._n_splits(case) for case in self.cases)
        return sum(count * len(case.settings) for count, case in zip(trainings, self.cases, strict=True))

    @property
    def most_fits(self) -> int:
        """The fits on test rows, if no two settings were to give the same subset."""
        reducts = sum(self._n_splits(case) * len(case.settings) for case in self.cases)
        return len(self.protocols) * len(self.classifiers) * reducts


def make_plan(
    config: str | PathLike[str] | Mapping[str, Any], datasets: Sequence[str] = (), repeats: int | None = None
) -> Plan:
    """The plan of a config, or of some of its data sets and another number of repeats."""
    return plan_of(read_config(config), datasets, repeats)


def plan_without_algorithms(config: str | Path) -> Plan:
    """For the data and folds alone, which may be wanted before a file of reducts exists."""
    file = read_config(config)
    entries = as_list(file.content.get("datasets"))
    datasets: list[Any] = [each | {"params": {}} if isinstance(each, dict) else each for each in entries]
    return plan_of(
        replace(file, content=file.content | {"datasets": datasets, "algorithms": "none", "compare_with": None})
    )


def plan_of(file: ConfigFile, datasets: Sequence[str] = (), repeats: int | None = None) -> Plan:
    """`make_plan` for a config that has been read already."""
    config = validated(file)
    if repeats:
        config = _with_repeats(config, repeats)
    classifiers = []
    for index, each in enumerate(config.classifiers):
        with file.at("classifiers", index):
            classifiers.append(classifier_named(each.name, each.label, each.params, file.path.parent))
            if config.metrics[0] == AUC and not classifiers[-1].gives_scores:
                raise InputError(
                    f"{classifiers[-1].label} has neither predict_proba nor decision_function, so it has no AUC; "
                    "put another metric first"
                )
    file.check_distinct("classifiers", [classifier.label for classifier in classifiers])
    methods = Methods(file, config)
    cases: list[Case] = []
    entry_of_case: list[int] = []
    for index in range(len(config.datasets)):
        for case in _variants(file, index, _case(file, config, index)):
            cases.append(replace(case, methods=methods.for_dataset(index, case.label, case.prefilter)))
        entry_of_case += [index] * (len(cases) - len(entry_of_case))
        with file.at("cv"):
            per_fold = sum(len(case.settings) for case in cases)
            limits.check("reducts", per_fold * config.cv.folds_per_repeat * config.cv.repeats, limits.MOST_REDUCTS)
    cases, entry_of_case = _without_repeated_levels(cases, entry_of_case)
    file.check_distinct("datasets", [case.label for case in cases], entry_of_case)
    protocols = {
        name: protocol.model_copy(update={"select": protocol.select or config.select})
        for name, protocol in {"main": config.protocol, "paper": config.paper_protocol}.items()
        if protocol
    }
    labels = [method.label for method in cases[0].methods if method.headline]
    if config.compare_with not in (None, *labels):
        raise file.error(("compare_with",), unknown_name("algorithm label", config.compare_with, labels))
    reducing = [
        method.label for method in cases[0].methods if method.headline and not method.algorithm.traits.keeps_all
    ]
    config = config.model_copy(update={"compare_with": config.compare_with or [*reducing, *labels][0]})
    cases = _with_shared_datasets(cases)
    part_of = cases if datasets or repeats else None
    chosen, path = _chosen(cases, datasets), file.path if file.lines else None
    return Plan(file.path.stem, file.path.parent, config, chosen, classifiers, protocols, part_of, path)


def _with_repeats(config: Config, repeats: int) -> Config:
    return config.model_copy(update={"cv": config.cv.model_copy(update={"repeats": repeats})})


def _chosen(cases: list[Case], names: Sequence[str]) -> list[Case]:
    def answers_to(case: Case) -> set[str]:
        return {case.label.lower(), case.dataset.lower(), str(case.source).lower()}

    for name in names:
        if not any(name.lower() in answers_to(case) for case in cases):
            raise InputError(unknown_name("data set of this config", name, [case.label for case in cases]))
    return [case for case in cases if not names or answers_to(case) & {name.lower() for name in names}]


def _case(file: ConfigFile, config: Config, index: int) -> Case:
    entry = config.datasets[index]
    with file.at("datasets", index):
        source = _source(entry, file.path.parent)
        _check_test(entry, source, config, file.path.parent)
    prefilter = entry.prefilter if "prefilter" in entry.model_fields_set else config.prefilter
    return Case(config.dataset_label(index), entry, source, [], prefilter)


def _variants(file: ConfigFile, index: int, case: Case) -> list[Case]:
    """One case for each combination of its levels of noise."""
    with file.at("datasets", index):
        labels = case.entry.level_labels(case.label)
    return [replace(case, label=label, entry_label=case.label, noise=dict(noise)) for noise, label in labels.items()]


def _table_and_options(case: Case) -> str:
    """A digest of all that its entry says, but for its noise, its names and its algorithms' parameters."""
    table = id(case.source.frame) if isinstance(case.source, TableInMemory) else case.source
    apart = {"name", "path", "data", "test", "label", "latex", "params", "noise_seed", *NOISE_KINDS}
    test = id(case.entry.test.frame) if isinstance(case.entry.test, TableInMemory) else case.entry.test
    return digest(table, test, case.entry.model_dump(exclude=apart))


def _without_repeated_levels(cases: list[Case], entry_of_case: list[int]) -> tuple[list[Case], list[int]]:
    """Sweeps of two kinds of noise may both start from 0. The clean table is then one row, with its first entry."""
    n_levels = Counter(entry_of_case)
    kept: dict[object, tuple[Case, int]] = {}
    for position, (case, index) in enumerate(zip(cases, entry_of_case, strict=True)):
        same = case.label, _table_and_options(case), digest(case.entry.params)
        if same not in kept:
            kept[same] = case, index
        elif case.noise or n_levels[index] == n_levels[kept[same][1]] == 1:  # listed twice, which is refused later
            kept[position] = case, index
    return [case for case, _ in kept.values()], [index for _, index in kept.values()]


def _with_shared_datasets(cases: list[Case]) -> list[Case]:
    """Entries that differ in nothing but their noise and their names are levels of one data set, the first of them."""
    levels_by_dataset: dict[tuple[str, str], list[dict[str, float]]] = {}
    shared = []
    for case in cases:
        options = _table_and_options(case)
        with_room = (key for key, levels in levels_by_dataset.items() if key[0] == options and case.noise not in levels)
        own = options, case.entry_label
        key = own if own in levels_by_dataset else next(with_room, own)
        levels_by_dataset.setdefault(key, []).append(case.noise)
        shared.append(replace(case, dataset=key[1]))
    return shared


def _check_test(entry: DatasetEntry, source: Source, config: Config, folder: Path) -> None:
    if entry.test is None:
        if entry.test_labels:
            raise ParameterError("test_labels", "test_labels needs a test file, under test")
        return
    if isinstance(source, str):
        raise ParameterError("test", f"test goes with a training file of your own, not with the catalog's {source}")
    if isinstance(source, Path) != isinstance(entry.test, str):
        raise ParameterError("test", "test should be a file beside path, or a table beside data")
    if isinstance(entry.test, str) and not (path := folder / Path(entry.test).expanduser()).is_file():
        raise ParameterError("test", f"there is no file {path}")
    if bool(entry.labels) != bool(entry.test_labels):
        raise ParameterError("test", "with a test file, labels and test_labels go together")
    for protocol in filter(None, (config.protocol, config.paper_protocol)):
        if "all-rows" in (protocol.reduce_on, protocol.scale_on):
            raise ParameterError("test", "nothing is fitted to given test rows, so no protocol may have all-rows")


def _source(entry: DatasetEntry, folder: Path) -> Source:
    """The catalog key, the file or the table itself. A bare name with an ending is a file too."""
    given = [key for key in DatasetEntry.model_fields if key in entry.model_fields_set]
    if entry.data is not None:
        elsewhere = {"name", "path", "restore", *FileOptions.model_fields} - COLUMN_ROLES
        if unfit := [key for key in given if key in elsewhere]:
            raise ParameterError(unfit[0], f"{unfit[0]} does not go with a table in memory")
        if entry.target and entry.data.labels is not None:
            raise ParameterError("target", "the labels are given twice, in data and in target")
        return entry.data
    if (entry.name is None) == (entry.path is None):
        raise InputError("a data set needs either a name from the catalog or a path")
    if entry.path is not None or Path(str(entry.name)).suffix:
        path = folder / Path(entry.path or str(entry.name)).expanduser()
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if entry.restore:
            raise ParameterError("restore", "restore is for a data set of the catalog")
        return path
    if unfit := [key for key in given if key in FileOptions.model_fields]:
        raise ParameterError(unfit[0], f"{unfit[0]} is for a file; the catalog sets it for {entry.name}")
    catalog.check_restorable(str(entry.name), entry.restore)
    return catalog.entry(str(entry.name)).key
