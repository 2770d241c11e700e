"""Rough-set attribute reduction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rsreduce.errors import DataUnavailableError, InputError, RsreduceError

if TYPE_CHECKING:
    from rsreduce.data.catalog import load_dataset
    from rsreduce.reduction import Result, reduce

__version__ = "0.1.0"
__all__ = ["DataUnavailableError", "InputError", "Result", "RsreduceError", "load_dataset", "reduce"]

# Imported on first use, so that the command line starts without NumPy, pandas or Numba.
_HOMES = {"load_dataset": "data.catalog", "reduce": "reduction", "Result": "reduction"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rsreduce' has no attribute {name!r}")
    return getattr(import_module(f"rsreduce.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
