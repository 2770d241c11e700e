"""A config with every name looked up and every sweep written out. Making it is what validates the config."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from rsreduce import limits
from rsreduce.algorithms import Algorithm, algorithm_named
from rsreduce.algorithms.registry import ParameterError
from rsreduce.data import catalog
from rsreduce.data.reading.options import FileOptions
from rsreduce.errors import InputError, unknown_name
from rsreduce.experiment.classifiers import Classifier, classifier_named
from rsreduce.experiment.config import Config, DatasetEntry, Named, Protocol, sweep_values, validated
from rsreduce.experiment.config_file import ConfigFile, read_config
from rsreduce.experiment.keys import digest
from rsreduce.reduction import prefilter_for


@dataclass(frozen=True)
class Setting:
    """An algorithm with one value for each parameter."""

    algorithm: str
    params: dict[str, Any]
    fisher: int | None

    @cached_property
    def key(self) -> str:
        return digest(self.algorithm, self.params, self.fisher)


@dataclass(frozen=True)
class Method:
    """One column of the tables: an algorithm over its sweep."""

    label: str
    algorithm: Algorithm
    settings: list[Setting]
    given: list[str]  # the parameters that the config sets
    swept: list[str]


@dataclass(frozen=True)
class Case:
    """One row of the tables."""

    label: str
    entry: DatasetEntry
    source: str | Path  # a catalog key or a file
    methods: list[Method]
    fisher: int | None
    blank: float = 0.0
    flip: float = 0.0

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {setting.key: setting for method in self.methods for setting in method.settings}


@dataclass(frozen=True)
class Plan:
    name: str
    config: Config
    cases: list[Case]
    classifiers: list[Classifier]
    protocols: dict[str, Protocol] = field(default_factory=dict)

    @property
    def n_reducts(self) -> int:
        in_folds = sum(protocol.reduce_on == "training-fold" for protocol in self.protocols.values())
        trainings = 1 + in_folds * self.config.cv.folds * self.config.cv.repeats
        return trainings * sum(len(case.settings) for case in self.cases)


def make_plan(config: str | Path, datasets: Sequence[str] = (), repeats: int | None = None) -> Plan:
    return plan_of(read_config(config), datasets, repeats)


def plan_of(file: ConfigFile, datasets: Sequence[str] = (), repeats: int | None = None) -> Plan:
    config = validated(file)
    if repeats:
        config = config.model_copy(update={"cv": config.cv.model_copy(update={"repeats": repeats})})
    classifiers = []
    for index, each in enumerate(config.classifiers):
        with file.at("classifiers", index):
            classifiers.append(classifier_named(each.name, each.label, each.params))
    _check_distinct(file, "classifiers", [classifier.label for classifier in classifiers])
    cases: list[Case] = []
    places: list[int] = []
    for index in range(len(config.datasets)):
        cases += _variants(file, index, _case(file, config, index))
        places += [index] * (len(cases) - len(places))
        with file.at("cv"):
            per_fold = sum(len(case.settings) for case in cases)
            limits.check("reducts", per_fold * config.cv.folds * config.cv.repeats, limits.MOST_REDUCTS)
    _check_distinct(file, "datasets", [case.label for case in cases], places)
    protocols = {
        name: protocol.model_copy(update={"select": protocol.select or config.select})
        for name, protocol in {"main": config.protocol, "paper": config.paper_protocol}.items()
        if protocol
    }
    return Plan(file.path.stem, config, _chosen(cases, datasets), classifiers, protocols)


def _check_distinct(file: ConfigFile, section: str, labels: list[str], places: Sequence[int] = ()) -> None:
    seen = set()
    for index, label in zip(places or range(len(labels)), labels, strict=True):
        if label in seen:
            raise file.error((section, index), f"{label!r} is listed twice; give one of them a label")
        seen.add(label)


def _chosen(cases: list[Case], names: Sequence[str]) -> list[Case]:
    def answers_to(case: Case) -> set[str]:
        return {case.label.lower(), str(case.source).lower()}

    for name in names:
        if not any(name.lower() in answers_to(case) for case in cases):
            raise InputError(unknown_name("data set of this config", name, [case.label for case in cases]))
    return [case for case in cases if not names or answers_to(case) & {name.lower() for name in names}]


def _case(file: ConfigFile, config: Config, index: int) -> Case:
    entry = config.datasets[index]
    with file.at("datasets", index):
        source = _source(entry, file.path.parent)
    prefilter = entry.prefilter if "prefilter" in entry.model_fields_set else config.prefilter
    fisher = prefilter.fisher if prefilter else None
    methods = []
    for position, named in enumerate(config.algorithms):
        with file.at("algorithms", position):
            method = _method(named, {}, fisher)
        if method.label in entry.params:
            with file.at("datasets", index, "params", method.label):
                method = _method(named, entry.params[method.label], fisher)
        methods.append(method)
    labels = [method.label for method in methods]
    _check_distinct(file, "algorithms", labels)
    for label in entry.params.keys() - set(labels):
        raise file.error(("datasets", index, "params", label), unknown_name("algorithm label", label, labels))
    return Case(entry.label or Path(source).stem, entry, source, methods, fisher)


def _variants(file: ConfigFile, index: int, case: Case) -> list[Case]:
    """One case for each share of blanked cells and flipped labels."""
    blanks, flips = dict.fromkeys(case.entry.blank), dict.fromkeys(case.entry.flip)
    with file.at("datasets", index):
        limits.check("combinations of blank and flip", len(blanks) * len(flips), limits.MOST_SETTINGS)
    variants = []
    for blank, flip in product(blanks, flips):
        named = case.entry.label and len(blanks) * len(flips) == 1
        suffix = "" if named else f" blank={blank:g}" * (blank > 0) + f" flip={flip:g}" * (flip > 0)
        variants.append(replace(case, label=case.label + suffix, blank=blank, flip=flip))
    return variants


def _source(entry: DatasetEntry, folder: Path) -> str | Path:
    if entry.name is None or entry.path is not None:
        raise InputError("a data set needs a name from the catalog")
    for key in entry.model_fields_set & FileOptions.model_fields.keys():
        raise ParameterError(key, f"{key} is for a file; the catalog sets it for {entry.name}")
    catalog.check_restorable(entry.name, entry.restore)
    return catalog.entry(entry.name).key


def _method(named: Named, overrides: dict[str, Any], fisher: int | None) -> Method:
    algorithm = algorithm_named(named.name)
    sweeps = {}
    for name, value in (named.params | overrides).items():
        try:
            sweeps[name] = sweep_values(value)
        except InputError as error:
            raise ParameterError(name, f"{name} {error}") from None
    limits.check("combinations of parameters", math.prod(map(len, sweeps.values())), limits.MOST_SETTINGS)
    fisher = prefilter_for(algorithm.name, fisher)
    combinations = (dict(zip(sweeps, values, strict=True)) for values in product(*sweeps.values()))
    settings = (Setting(algorithm.name, algorithm.resolve(params), fisher) for params in combinations)
    distinct = list({setting.key: setting for setting in settings}.values())
    swept = [name for name in sweeps if any(each.params[name] != distinct[0].params[name] for each in distinct)]
    return Method(named.label or algorithm.name, algorithm, distinct, list(sweeps), swept)
