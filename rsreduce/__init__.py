"""Rough-set attribute reduction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rsreduce.base.errors import DataUnavailableError, InputError, ReductWarning, RsreduceError

if TYPE_CHECKING:
    from rsreduce.analysis.results import Results
    from rsreduce.api.experiments import PartlyFailedError, load_results, merge_results, rebuild_report, run
    from rsreduce.api.inquiry import Check, all_reducts, check_subset, core
    from rsreduce.api.reduction import Result, reduce
    from rsreduce.api.rules.classifier import RuleClassifier
    from rsreduce.api.rules.statements import Rule
    from rsreduce.api.selector import ReductSelector
    from rsreduce.data.catalog import load_dataset
    from rsreduce.measures import measure

__version__ = "0.2.0"
__all__ = [
    "Check",
    "DataUnavailableError",
    "InputError",
    "PartlyFailedError",
    "ReductSelector",
    "ReductWarning",
    "Result",
    "Results",
    "RsreduceError",
    "Rule",
    "RuleClassifier",
    "all_reducts",
    "check_subset",
    "core",
    "load_dataset",
    "load_results",
    "measure",
    "merge_results",
    "rebuild_report",
    "reduce",
    "run",
]

# Imported on first use, so that the command line starts without NumPy, pandas or Numba.
_HOMES = {
    "load_dataset": "data.catalog",
    "measure": "measures",
    "ReductSelector": "api.selector",
    "Rule": "api.rules.statements",
    "RuleClassifier": "api.rules.classifier",
    "Results": "analysis.results",
    **dict.fromkeys(("run", "load_results", "merge_results", "rebuild_report", "PartlyFailedError"), "api.experiments"),
    **dict.fromkeys(("reduce", "Result"), "api.reduction"),
    **dict.fromkeys(("core", "all_reducts", "check_subset", "Check"), "api.inquiry"),
}


def __getattr__(name: str) -> Any:
    if name == "parts":
        return import_module("rsreduce.parts")
    if name not in _HOMES:
        raise AttributeError(f"module 'rsreduce' has no attribute {name!r}")
    return getattr(import_module(f"rsreduce.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "parts"]
