"""A user's function of X and y."""

import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import partial
from numbers import Number
from typing import Any

from rsreduce.algorithms.registry import Recipe
from rsreduce.algorithms.sizing import count_for, cut_to, with_kept_first
from rsreduce.algorithms.user.answers import checked_columns
from rsreduce.algorithms.user.base import ANSWERED, UserCallable
from rsreduce.algorithms.user.code import UserCode
from rsreduce.algorithms.user.parameters import built
from rsreduce.algorithms.user.scorer import SubsetScorer
from rsreduce.base.errors import InputError
from rsreduce.base.table import Table
from rsreduce.data.preparation.scaling import scaled_values
from rsreduce.search.reducer import Reduct

_ON_REQUEST = ("nominal", "keep", "random_state", "seed", "scorer")


class UserFunction(UserCallable):
    @staticmethod
    def _recipe(code: UserCode) -> Recipe:
        return lambda **params: partial(_run_function, code.load(), params)

    def _parameter_names(self) -> list[str] | None:
        parameters = list(inspect.signature(self.code.load()).parameters.values())
        if any(each.kind is each.VAR_KEYWORD for each in parameters):
            return None
        return [each.name for each in parameters[2:] if each.name not in ("nominal", "scorer")]

    def _check_call(self, params: dict[str, Any]) -> None:
        function = self.code.load()
        try:
            inspect.signature(function).bind(None, None, **dict.fromkeys(_requested_by(function)) | built(params))
        except TypeError as error:
            raise InputError(f"{self.name} cannot be called as (X, y, **params): {error}") from None


def _requested_by(function: Callable[..., Any]) -> Iterable[str]:
    """Which of the things on offer a function has a parameter for."""
    parameters = inspect.signature(function).parameters
    requested = parameters.keys() & _ON_REQUEST
    if "keep" in requested and isinstance(parameters["keep"].default, Number):
        requested.remove("keep")  # it means how many to keep
    return requested - function.keywords.keys() if isinstance(function, partial) else requested


def _run_function(function: Callable[..., Any], params: dict[str, Any], table: Table) -> Reduct:
    scorer = SubsetScorer(table)
    # Copies, so that a function that changes its input cannot change another algorithm's.
    X, y, nominal = table.derived(scaled_values).copy(), table.labels.copy(), table.nominal.copy()
    offered = {"nominal": nominal, "keep": list(table.keep), "scorer": scorer}
    offered |= {"random_state": table.seed, "seed": table.seed}
    count = _count_meant(function, params.get("size"), table)
    if count is not None:
        params = params | {"size": count}
    with redirect_stdout(sys.stderr):
        answer = function(X, y, **{name: offered[name] for name in _requested_by(function)} | built(params))
        columns = checked_columns(answer, table.n_attributes)  # a generator runs only now
    reduct = Reduct(columns, ANSWERED, subsets_scored=scorer.subsets_scored)
    return reduct if count is None else cut_to(with_kept_first(reduct, table), count)


def _count_meant(function: Callable[..., Any], size: Any, table: Table) -> int | None:
    """The number of attributes that a function's own `size` stands for, where it cannot be left to the function.

    That is a share given to a function that expects a count, and any size that may get lost among `**params`.
    """
    if isinstance(size, bool) or not isinstance(size, int | float) or size <= 0:
        return None
    parameter = inspect.signature(function).parameters.get("size")
    if parameter is None:
        return count_for(size, table)
    expects_share = isinstance(parameter.default, float) or parameter.annotation in (float, "float")
    return count_for(size, table) if size < 1 and not expects_share else None
