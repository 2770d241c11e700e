"""Taking from an edited config whatever changes a report without any computing.

The config is only read: none of the code that it names is run, and none of its data sets is loaded.
"""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rsreduce.algorithms.user.given import name_of
from rsreduce.base.bundled_files import bundled
from rsreduce.base.errors import InputError, listed, unknown_name
from rsreduce.experiment.config import Config, DatasetEntry, Named, validated
from rsreduce.experiment.config_file import ConfigFile, read_config, relative_path
from rsreduce.experiment.store import CaseInfo, Manifest

_DATASET_STYLE = ("latex", "positive")

logger = logging.getLogger("rsreduce")


def path_from(folder: Path, config: Path | None) -> str | None:
    """The way from a results folder to the user's config file, which holds when the two are moved together."""
    if config is None or config in bundled("configs").values():
        return None
    return relative_path(config, folder)


def restyled(manifest: Manifest, folder: Path, config: str | os.PathLike[str] | Mapping[str, Any] | None) -> Manifest:
    """The run with the `report`, `metrics`, `latex` and `positive` of a config, by default the one it came from."""
    if config is None:
        if manifest.config_path is None:
            return manifest
        config = (folder / manifest.config_path).resolve()
        if not config.is_file():
            logger.info("%s is gone, so the report keeps its form. --config names another file.", config)
            return manifest
    file = read_config(config)
    edited, run = validated(file), manifest.model_copy(deep=True)
    run.config_path = path_from(folder, file.path if file.lines else None)
    run.metrics, run.report = edited.metrics, edited.report
    run.config |= edited.model_dump(include={"metrics", "report"}, exclude_none=True)
    strangers = _restyle_algorithms(run, edited) + _restyle_classifiers(run, edited) + _restyle_cases(run, edited, file)
    if _form_of(run) != _form_of(manifest):
        logger.info("The report follows the changes to %s; its metrics are %s.", file.path.name, listed(run.metrics))
    if strangers:
        logger.warning("The results have no %s of %s. Run it to compute them.", listed(strangers), file.path.name)
    return run


def _form_of(run: Manifest) -> str:
    return run.model_dump_json(exclude={"config", "config_path"})


def _restyle_algorithms(run: Manifest, edited: Config) -> list[str]:
    """Returns the entries that the run has not, as do the two below."""
    found = set()
    for position, stored in enumerate(run.config["algorithms"]):
        for index, entry in enumerate(edited.algorithms):
            if _is_algorithm(entry, stored, run.cases[0].methods[position].leader):
                found.add(index)
                _write(stored, "latex", entry.latex)
                for case in run.cases:
                    case.methods[position].latex = entry.latex
    return [str(entry.label or entry.name) for index, entry in enumerate(edited.algorithms) if index not in found]


def _is_algorithm(entry: Named, stored: dict[str, Any], leader: str | None) -> bool:
    if not entry.label and not isinstance(entry.name, str):
        return name_of(entry.name) == stored.get("label")
    if entry.label or "label" in stored:
        return entry.label == stored.get("label")
    # Without a label, an algorithm may be listed once for each other one whose size it takes.
    size = entry.params.get("size")
    follows = size if isinstance(size, str) and not size.isdecimal() else None
    return entry.name == stored["name"] and follows == leader


def _restyle_classifiers(run: Manifest, edited: Config) -> list[str]:
    by_label = {
        info.label: (info, stored) for info, stored in zip(run.classifiers, run.config["classifiers"], strict=True)
    }
    strangers = []
    for entry in edited.classifiers:
        name = entry.name if isinstance(entry.name, str) else name_of(entry.name)
        short_name = name.replace(":", ".").rpartition(".")[2]
        label = entry.label or (short_name if short_name in by_label else short_name.lower())
        if label in by_label:
            info, stored = by_label[label]
            info.latex = entry.latex
            _write(stored, "latex", entry.latex)
        else:
            strangers.append(label)
    return strangers


def _restyle_cases(run: Manifest, edited: Config, file: ConfigFile) -> list[str]:
    strangers = []
    for index, entry in enumerate(edited.datasets):
        label = edited.dataset_label(index)
        labels = entry.level_labels(label).values()
        cases = [case for case in run.cases if case.label in labels]
        if not cases:
            strangers.append(label)
        with file.at("datasets", index, "positive"):
            for case in cases:
                style_case(case, entry, label)
        for stored in run.config["datasets"]:
            if all(stored.get(key) == getattr(entry, key) for key in ("name", "path", "label")):
                for key in _DATASET_STYLE:
                    _write(stored, key, getattr(entry, key))
    # A part of a config leaves data sets out on purpose.
    return strangers if len(strangers) == len(edited.datasets) else []


def style_case(case: CaseInfo, entry: DatasetEntry, label: str) -> None:
    """Give a case the markup and the positive class of its entry, which has this label before any levels of noise."""
    case.dataset_latex = entry.latex
    case.latex = entry.latex and entry.latex + case.label.removeprefix(label)
    case.positive = None if case.problem else positive_class(entry.positive, case.classes)


def positive_class(given: str | None, classes: list[str]) -> str | None:
    """The class as the table spells it, which YAML may not: 1 for 1.0, or true for True."""
    if given is None or given in classes:
        return given
    alike = [name for name in classes if _plain_spelling(name) == _plain_spelling(given)]
    if len(alike) != 1:
        raise InputError("positive is an " + unknown_name("class", given, classes))
    return alike[0]


def _plain_spelling(name: str) -> str | float:
    try:
        return float(name)
    except ValueError:
        return name.casefold()


def _write(entry: dict[str, Any], key: str, value: str | None) -> None:
    if value is None:
        entry.pop(key, None)
    else:
        entry[key] = value
