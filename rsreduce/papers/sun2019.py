"""Sun et al. 2019, replayed with its own settings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from rsreduce.analysis.estimates import Estimates
from rsreduce.api.reduction import reduce
from rsreduce.base.processes import map_in_workers
from rsreduce.base.table import Array
from rsreduce.data import catalog
from rsreduce.papers import weka
from rsreduce.papers.sources import replay
from rsreduce.papers.verdicts import DIFFERS, EXACT, UNKNOWN, Comparison, Published, judged, not_comparable

RADII = [step / 20 for step in range(1, 21)]
SCANNED = ("finen", "neien")  # the paper prints their subsets but no radius, and ran them on all genes
RESHUFFLES = 10  # of WEKA's folds, to measure the noise
SIZE_REPEATS = 5  # of the cross-validation behind Table 4's sizes
STAND_IN = "Our data set is a stand-in."
RECONSTRUCTED = "Our FRSINT's settings are reconstructed."
AS_PRINTED = (
    "The printed algorithm does not give the printed subsets; no other scaling, distance or stop rule tried does."
)
_CELL_CAUSES = {
    "nrs": "The paper gives no subset or settings for NRS.",
    "recall": "Tables 7 and 8 mix weighted recall with that of one class, and no reading fits.",
}
_SHAPE_CAUSES = {
    "wdbc": "The paper counts the identifier.",
    "wpbc": "The paper counts time, which is part of the outcome.",
}


@dataclass(frozen=True)
class Version:
    """One reading of which rows and columns the paper used."""

    name: str
    values: Array
    labels: Array
    classes: list[Any]


@dataclass(frozen=True)
class Picked:
    attributes: list[int]  # from 1, in pick order
    radius: float
    version: str


class Replay:
    """Everything about one data set that needs no cross-validated reducts."""

    def __init__(self, key: str, cells: list[Published]) -> None:
        self.key, self.cells, self.stand_in = key, cells, bool(catalog.entry(key).stand_in)
        self.printed = {(cell.algorithm, cell.metric): cell.value for cell in cells if not cell.classifier}
        self.genes = int(self.printed.get(("arnrje", "fisher_genes"), 0))  # that the prefilter keeps, or 0 for none
        self.predictions, self.ours = cache(self._predictions), cache(self._ours)

    @cached_property
    def versions(self) -> list[Version]:
        """The readings that the paper's text allows, the plainest first."""
        X, y = catalog.load_dataset(self.key, restore=["time"] if self.key == "wpbc" else [])
        values, (classes, labels) = X.to_numpy(), np.unique(y, return_inverse=True)
        readings: dict[str, dict[str, Any]] = {
            "segmentation": {"": np.s_[:, :], "the 210-row file": np.s_[:210, :]},
            "wpbc": {"time and the next 31 columns": np.s_[:, :32], "time and all 32 columns": np.s_[:, :]},
        }
        parts = readings.get(self.key, {"": np.s_[:, :]})
        return [Version(name, values[part], labels[part[0]], classes.tolist()) for name, part in parts.items()]

    def subset(self, algorithm: str) -> list[int]:
        """The published one, counted from 1 among our attributes."""
        # The paper's ARNRJE numbers for Wdbc count the identifier column.
        shift = 1 if (self.key, algorithm) == ("wdbc", "arnrje") else 0
        return [int(number) - shift for number in self.printed[algorithm, "subset"].split()]

    def params(self, algorithm: str) -> dict[str, Any]:
        """The settings besides the radius. On gene tables, FRSINT, FINEN and NEIEN take a larger `min_gain`."""
        if algorithm == "nrs":
            return {"metric": "chebyshev", "min_gain": 0.001, "prune": False}
        return {"min_gain": 0.01} if self.genes and algorithm != "arnrje" else {}

    def _ours(self, algorithm: str) -> Picked:
        """Our reduct at the paper's radius or, where it prints none, a scan's nearest to its subset."""
        if algorithm in SCANNED and not self.stand_in:
            versions, radii, wanted = self.versions, RADII, set(self.subset(algorithm))
        else:
            versions, radii, wanted = self.versions[:1], [float(self.printed["arnrje", "radius"])], set()
        prefilter = {"fisher": self.genes} if self.genes and algorithm not in SCANNED else None
        best = None
        for version in versions:
            for radius in radii:
                result = reduce(
                    version.values,
                    version.labels,
                    algorithm,
                    radius=radius,
                    prefilter=prefilter,
                    **self.params(algorithm),
                )
                found = Picked([attribute + 1 for attribute in result.attributes], radius, version.name)
                if best is None or len(wanted ^ set(found.attributes)) < len(wanted ^ set(best.attributes)):
                    best = found
                if wanted == set(best.attributes):
                    return best
        assert best
        return best

    def comparisons(self) -> Iterator[Comparison]:
        for cell in self.cells:
            if cell.metric in ("radius", "fisher_genes"):
                yield not_comparable(cell, cell.value, "A setting, which we take as given.")
            elif cell.table == "Table 2":
                ours = getattr(catalog.entry(self.key).shape, cell.metric)
                cause = _SHAPE_CAUSES.get(self.key, UNKNOWN)
                yield not_comparable(cell, ours, STAND_IN) if self.stand_in else judged(cell, ours, 0, "", cause)
            elif cell.table == "Table 3":
                yield self._subset_cell(cell)
            elif cell.metric in ("accuracy", "recall"):
                yield self._classifier_cell(cell)

    def _subset_cell(self, cell: Published) -> Comparison:
        found, theirs = self.ours(cell.algorithm), set(self.subset(cell.algorithm))
        ours = " ".join(map(str, sorted(found.attributes))) if cell.metric == "subset" else str(len(found.attributes))
        if self.stand_in:
            return not_comparable(cell, ours, STAND_IN)
        on = f" on {found.version}" if found.version else ""
        same, extra = theirs == set(found.attributes), set(found.attributes) ^ theirs
        how, cause = f"At the paper's radius{on}.", AS_PRINTED
        if cell.algorithm in SCANNED:
            how = f"{'Found by' if same else 'The nearest of'} a scan over 20 radii: {found.radius:g}{on}."
            cause = f"The sets differ in {' '.join(map(str, sorted(extra)))}. The paper prints no radius."
            if (
                cell.metric == "subset"
                and len(extra) == 1
                and len(found.attributes) == int(self.printed[cell.algorithm, "subset_size"])
            ):
                cause = f"The paper counts {len(found.attributes)} but lists one fewer; ours adds {min(extra)}."
        if cell.metric == "subset_size":
            return judged(cell, len(found.attributes), 0, how, cause)
        return Comparison(cell, ours, EXACT if same else DIFFERS, how if same else f"{how} {cause}")

    def _is_published(self, algorithm: str) -> bool:
        return (algorithm, "subset") in self.printed and not self.stand_in

    def _predictions(self, algorithm: str, version: int, model: str, seed: int = 1) -> Array | None:
        """Each row's class by WEKA's protocol, or None if the SVM does not converge."""
        values, labels = self.versions[version].values, self.versions[version].labels
        if algorithm != "none":
            numbers = self.subset(algorithm) if self._is_published(algorithm) else self.ours(algorithm).attributes
            values = values[:, np.sort(numbers) - 1]
        try:
            return weka.cross_validated(values, labels, weka.MODELS[model], seed)
        except ConvergenceWarning:
            return None

    def _readings(self, cell: Published, version: int, model: str, seed: int = 1) -> dict[str, float]:
        """What the cell could mean, the plainest first. Weighted recall equals accuracy."""
        data, predicted = self.versions[version], self.predictions(cell.algorithm, version, model, seed)
        if predicted is None:
            return {}
        hits = predicted == data.labels
        by_class = {
            f"the recall of class {name}": hits[data.labels == label].mean() for label, name in enumerate(data.classes)
        }
        return {"": hits.mean()} if cell.metric == "accuracy" else {"weighted recall": hits.mean()} | by_class

    def _classifier_cell(self, cell: Published) -> Comparison:
        """Exact if some version, model and reading gives the printed figure. Else the plainest of them is judged."""
        models = ["3-NN"] if cell.classifier == "knn" else ["linear SVM", "RBF SVM"]
        if cell.algorithm == "none":
            subset = "all attributes"
        elif self._is_published(cell.algorithm):
            subset = "the published subset"
        else:
            subset = "our reduct at ARNRJE's radius"
        how = f"WEKA's protocol on {subset}"
        roughly = "scaled linear SVM" if cell.classifier == "svm" else models[0]  # a model that always converges
        if self.stand_in or cell.algorithm == "frsint":
            reason = f"{how}: {roughly}. {STAND_IN if self.stand_in else RECONSTRUCTED}"
            return not_comparable(cell, self._plainest(cell, roughly), reason)
        scanned = [(version, model) for version in range(len(self.versions)) for model in models]
        if cell.algorithm == "nrs":  # without a published subset, a match in a scan would mean nothing
            scanned = scanned[:1]
        for version, model in scanned:
            for place, (reading, value) in enumerate(self._readings(cell, version, model).items()):
                if cell.equals(value):
                    details = ", ".join(filter(None, (model, self.versions[version].name, reading)))
                    how += f": {details}."
                    if version or place or model != models[0]:
                        how += " Found by a scan over kernels, files and kinds of recall."
                    if place:
                        how += " One class has few possible values, so the match may be chance."
                    return judged(cell, value, 0, how)
        # On raw values a linear SVM can take a minute a run, so its noise is measured on scaled ones.
        noise = float(np.std([self._plainest(cell, roughly, seed) for seed in range(1, RESHUFFLES + 1)], ddof=1))
        cause = _CELL_CAUSES.get(cell.algorithm) or _CELL_CAUSES.get(cell.metric) or self._count_cause(cell)
        if self._readings(cell, 0, models[0]):
            return judged(cell, self._plainest(cell, models[0]), noise, f"{how}: {models[0]}.", cause)
        how += f": {roughly}, since on raw values it does not converge."
        return judged(cell, self._plainest(cell, roughly), noise, how, cause)

    def _plainest(self, cell: Published, model: str, seed: int = 1) -> float:
        return next(iter(self._readings(cell, 0, model, seed).values()))

    def _count_cause(self, cell: Published) -> str:
        sizes = {len(version.labels) for version in self.versions}
        if any(abs(round(float(cell.value) * size) / size - float(cell.value)) <= 1e-4 for size in sizes):
            return UNKNOWN
        return "The published figure is no whole number of rows, so it is not from one run on this table."


def _replayed(cells: list[Published], key: str) -> tuple[list[Comparison], dict[str, Any]]:
    """One data set's comparisons, and its entry in the experiment that replays Table 4."""
    one = Replay(key, [cell for cell in cells if cell.dataset == key])
    params = {
        name: one.params(name) | {"radius": one.ours(name).radius} for name in ("nrs", "frsint", *SCANNED, "arnrje")
    }
    return list(one.comparisons()), {
        "name": key,
        "params": params,
        "prefilter": {"fisher": one.genes} if one.genes else None,
    }


def _size_cell(cell: Published, sizes: Estimates) -> Comparison:
    size = sizes.get(cell.dataset, cell.algorithm, "size")
    if cell.algorithm == "frsint" or catalog.entry(cell.dataset).stand_in:
        return not_comparable(cell, size.mean, RECONSTRUCTED if cell.algorithm == "frsint" else STAND_IN)
    radius = "the radius of the scan for Table 3" if cell.algorithm in SCANNED else "ARNRJE's radius"
    cause = {"arnrje": AS_PRINTED, "nrs": _CELL_CAUSES["nrs"]}.get(cell.algorithm, "The paper prints no radius.")
    how = "" if cell.algorithm == "none" else f"{SIZE_REPEATS}×10 folds at {radius}."
    return judged(cell, size.mean, size.std, how, cause)


def _derived_cell(cell: Published, done: list[Comparison]) -> Comparison:
    """Averages, and the differences that the text draws from the tables."""
    metric = cell.metric.removesuffix("_gain_points")

    def column(algorithm: str) -> Array:
        wanted = (algorithm, cell.classifier, metric)
        return np.array(
            [
                float(each.ours)
                for each in done
                if (each.cell.algorithm, each.cell.classifier, each.cell.metric) == wanted
                and cell.dataset in ("average", "each", each.cell.dataset)
            ]
        )

    values = 100 * (column(cell.algorithm) - column(cell.against)) if cell.params else column(cell.algorithm)
    ours = f"{values.min():.1f} to {values.max():.1f}" if cell.dataset == "each" else float(values.mean())
    if cell.dataset in ("average", "each"):
        return not_comparable(cell, ours, "It spans our stand-in data set.")
    return not_comparable(cell, ours, "A rounded difference of two table cells, which are judged on their own.")


def compare(cells: list[Published], jobs: int | None) -> list[Comparison]:
    keys = [cell.dataset for cell in cells if cell.metric == "rows"]
    replays = map_in_workers(partial(_replayed, cells), keys, jobs, preload=[__name__])
    algorithms = ["none", "nrs", "frsint", *({"name": name, "prefiltered": False} for name in SCANNED), "arnrje"]
    config = {"datasets": [entry for _, entry in replays], "algorithms": algorithms, "classifiers": "knn"}
    sizes = replay("sun2019-sizes", config | {"cv": {"repeats": SIZE_REPEATS}}, jobs).estimates
    done = [each for comparisons, _ in replays for each in comparisons]
    done += [_size_cell(cell, sizes) for cell in cells if cell.metric == "size" and cell.dataset in keys]
    by_cell = {each.cell: each for each in done}
    return [by_cell.get(cell) or _derived_cell(cell, done) for cell in cells]
