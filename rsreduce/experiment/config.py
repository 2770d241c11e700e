"""What a config may say."""

# ruff: noqa: RUF012 (pydantic copies each default)

import math
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field, SerializeAsAny, ValidationError, field_validator

from rsreduce.algorithms.parameters import AnyCase, Count, Number, Seed, Whole
from rsreduce.algorithms.registry import complaint
from rsreduce.base import limits
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.base.table import Scale
from rsreduce.data.files.options import Columns, FileOptions, Texts, as_list
from rsreduce.experiment.config_file import ConfigFile
from rsreduce.experiment.in_memory import TableInMemory
from rsreduce.experiment.report_options import DEFAULT_METRICS, Metrics, ReportOptions
from rsreduce.experiment.sections import Section, UnknownKeyError
from rsreduce.experiment.splits import KFold, Splitter, splitter_from

Select = Annotated[Literal["nested", "mean", "best-on-test"], AnyCase]
Rows = Annotated[Literal["training-fold", "all-rows"], AnyCase]
Label = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
NOISE_KINDS = ("blank", "flip", "perturb")
Noise = tuple[tuple[str, float], ...]  # each kind whose share is above 0, with that share
_PLAIN_VALUES = dict | list | int | float | None


def is_sequence(value: Any) -> bool:
    """Whether it is a list, or what stands for one in a config given from Python."""
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _check_sweep_length(count: int) -> None:
    if count > limits.MOST_SETTINGS:
        raise InputError(f"should have at most {limits.MOST_SETTINGS:,} values, but has {count:,}")


def sweep_values(value: Any) -> list[Any]:
    """One value, a list of them, or {from, to, step} with both ends included."""
    if is_sequence(value):
        if not len(value):
            raise InputError("should not be an empty list")
        _check_sweep_length(len(value))
        return value.tolist() if isinstance(value, np.ndarray) else list(value)
    if not isinstance(value, dict) or not value.keys() & {"from", "to", "step"}:
        return [value]
    for key in value:
        if key not in ("from", "to", "step"):
            raise InputError("has an " + unknown_name("key", key, ("from", "to", "step")))
    ends: list[Any] = [value.get(key) for key in ("from", "to", "step")]
    if not all(type(number) in (int, float) and abs(number) < 1e300 for number in ends):
        raise InputError("should have a number for each of from, to and step")
    # Decimal arithmetic keeps 0.06 from becoming 0.06000000000000001.
    start, stop, step = (Decimal(repr(number)) for number in ends)
    if step <= 0 or stop < start:
        raise InputError("should run upwards, with a step above 0")
    count = int((stop - start) / step) + 1
    _check_sweep_length(count)
    kind = int if all(isinstance(number, int) for number in ends) else float
    return [kind(start + index * step) for index in range(count)]


Shares = Annotated[list[Annotated[Number, Field(ge=0, lt=1)]], BeforeValidator(sweep_values)]


class Named(Section):
    """An algorithm or a classifier. Any other keys are its parameters."""

    model_config = ConfigDict(extra="allow")

    name: Any  # a text or, in a config given from Python, the function, measure, selector or classifier itself
    label: Label | None = None
    latex: Label | None = None  # the label as markup

    @classmethod
    def _is_name(cls, content: Any) -> bool:
        return isinstance(content, str) or not isinstance(content, _PLAIN_VALUES)

    @field_validator("name")
    @classmethod
    def _text_or_code(cls, name: Any) -> Any:
        if not cls._is_name(name):
            raise ValueError("should be a text")
        return name

    @property
    def params(self) -> dict[str, Any]:
        return self.model_extra or {}


class Prefilter(Section):
    fisher: Count
    curve: Annotated[list[Count], BeforeValidator(sweep_values)] = []  # other sizes, to chart accuracy against


class AlgorithmEntry(Named):
    prefiltered: bool = True


def _given_from_python(data: Any) -> Any:
    if not isinstance(data, TableInMemory):
        raise ValueError("should be a DataFrame, in a config given from Python; a file is named by path")
    return data


def _path_or_table(test: Any) -> Any:
    if not isinstance(test, str | TableInMemory | None):
        raise ValueError("should be the path of one file; for a share of the rows, set test_size under cv")
    return test


def _flag_as_text(value: Any) -> Any:
    return str(value) if isinstance(value, bool) else value


class DatasetEntry(Section, FileOptions):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    name: str | None = None
    path: str | None = None
    data: Annotated[TableInMemory | None, BeforeValidator(_given_from_python)] = None
    # Rows to test on, in place of cv.
    test: Annotated[str | TableInMemory | None, BeforeValidator(_path_or_table)] = None
    test_labels: str | None = None  # as `labels`, for the test file
    label: Label | None = None
    latex: Label | None = None  # the label as markup
    positive: Annotated[Label, BeforeValidator(_flag_as_text)] | None = None  # the class that F1 and the like are about
    restore: Texts = []
    prefilter: Prefilter | None = None
    scale: Annotated[Scale, AnyCase] = True
    keep: Columns = []  # attributes that every subset must hold
    keep_identifiers: bool = False
    keep_empty_rows: bool = False
    blank: Shares = [0.0]  # of all cells, made gaps
    flip: Shares = [0.0]  # of each training set's labels, changed
    perturb: Shares = [0.0]  # of all cells, given random values
    noise_seed: Seed | None = None  # the cross-validation's, unless given
    # By an algorithm's label, the parameters that differ on this data set.
    params: dict[str, dict[str, Any]] = {}

    @property
    def default_label(self) -> str:
        """The catalog key, or the file's name without its endings."""
        name = Path(self.path or str(self.name)).name
        if self.path is None and not Path(name).suffix:
            return name.lower()
        return name.partition(".")[0] or name

    def level_labels(self, label: str) -> dict[Noise, str]:
        """For each combination of its levels of noise, the label of that row of the tables."""
        shares = [dict.fromkeys(getattr(self, kind)) for kind in NOISE_KINDS]
        count = math.prod(map(len, shares))
        limits.check("combinations of blank, flip and perturb", count, limits.MOST_SETTINGS)
        labels = {}
        for combination in product(*shares):
            noise = tuple((kind, share) for kind, share in zip(NOISE_KINDS, combination, strict=True) if share)
            levels = [f"{kind}={share:g}" for kind, share in noise]
            labels[noise] = label if self.label and count == 1 else " ".join([label, *levels])
        return labels


class Protocol(Section):
    """The defaults keep every test row out of everything that is fitted or chosen."""

    reduce_on: Rows = "training-fold"
    scale_on: Rows = "training-fold"
    subjects: Annotated[Literal["together", "split"], AnyCase] = "together"
    copies: Annotated[Literal["together", "split"], AnyCase] = "together"
    select: Select | None = None  # the config's own, unless given


class Timing(Section):
    folds: Annotated[Whole, Field(ge=0)] = 2
    row_steps: Annotated[Whole, Field(ge=0, le=1000)] = 0  # also time the first 1/k, 2/k, … of the rows


class Config(Section):
    title: Label | None = None
    datasets: Annotated[list[DatasetEntry], BeforeValidator(as_list), Field(min_length=1)]
    algorithms: Annotated[list[AlgorithmEntry], BeforeValidator(as_list), Field(min_length=1)]
    prefilter: Prefilter | None = None
    classifiers: Annotated[list[Named], BeforeValidator(as_list), Field(min_length=1)] = [
        Named(name=name) for name in ("knn", "svm", "cart")
    ]
    metrics: Metrics = list(DEFAULT_METRICS)  # the first decides a sweep's choice, the ranks and the tests
    select: Select = "nested"
    cv: Annotated[SerializeAsAny[Splitter], BeforeValidator(splitter_from)] = KFold()
    protocol: Protocol = Protocol()
    paper_protocol: Protocol | None = None  # run beside the other, to show the difference
    timing: Timing = Timing()
    time_limit: Annotated[Number, Field(gt=0)] | None = None  # seconds for one call of a user's code
    compare_with: Label | None = None  # the algorithm that the tests set against the others
    report: ReportOptions = ReportOptions()
    paper: bool = False  # it follows a published paper, so the catalog's stand-ins for that paper's data are marked

    def dataset_label(self, index: int) -> str:
        """The label of the data set at this index, before any levels of noise."""
        entry = self.datasets[index]
        if entry.label or entry.data is None:
            return entry.label or entry.default_label
        unlabelled = [each for each in self.datasets if each.data is not None and not each.label]
        return "data" if len(unlabelled) == 1 else f"data {index + 1}"


def validated(file: ConfigFile) -> Config:
    """The config, or an error that says where its first mistake is."""
    try:
        return Config.model_validate(file.content)
    except ValidationError as error:
        problem = error.errors()[0]
        location, cause = problem["loc"], problem.get("ctx", {}).get("error")
        if isinstance(cause, UnknownKeyError):
            raise file.error((*location, str(cause.key)), str(cause)) from None
        keys = _keys_of(Section)
        name = next((part for part in reversed(location) if part in keys), "the config")
        if problem["type"] in ("missing", "too_short"):
            raise file.error(location, f"{name} is missing") from None
        found = "" if isinstance(problem["input"], dict) else f", but is {problem['input']!r}"[:200]
        raise file.error(location, f"{name} {complaint(problem)}{found}") from None


def _keys_of(section: type[Section]) -> set[str]:
    """Its keys, and those of every kind of section that derives from it."""
    return set(section.model_fields).union(*map(_keys_of, section.__subclasses__()))
