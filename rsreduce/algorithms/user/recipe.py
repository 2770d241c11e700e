"""A user's recipe: a function from parameters to a Reducer, as the built-in algorithms are."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from rsreduce.algorithms.registry import ParameterError, Recipe
from rsreduce.algorithms.traits import Traits
from rsreduce.algorithms.user.base import UserCallable
from rsreduce.algorithms.user.code import UserCode, described
from rsreduce.algorithms.user.parameters import built
from rsreduce.base.errors import InputError, RsreduceError
from rsreduce.search.reducer import Reducer

R = TypeVar("R", bound=Callable[..., Reducer])


def recipe(function: R) -> R:
    """Make an algorithm of a function that builds a `Reducer` from its parameters.

    Args:
        function: Every parameter needs a default. Each is set and swept like those of a built-in algorithm.

    Returns:
        The same function, which a config, `reduce`, the selector and the command line now take as an algorithm.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> @parts.recipe
        ... def nearest_rows(k=5):
        ...     return parts.Reducer(parts.Neighborhood(k=k), parts.dependency, parts.Forward(min_gain=0))
        >>> reduce(*load_dataset("wine"), nearest_rows, k=3).attributes
        [6, 9, 12, 0, 7, 10, 4]
    """
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.default is parameter.empty:
            raise InputError(f"every parameter of the recipe {function.__name__} needs a default, and {name} has none")
    vars(function)["is_recipe"] = True
    return function


def is_recipe(value: Any) -> bool:
    """Whether it is a recipe, one with some parameters set by `partial`, or a ready Reducer."""
    function = value.func if isinstance(value, partial) else value
    return isinstance(value, Reducer) or getattr(function, "is_recipe", False) is True


class UserRecipe(UserCallable):
    """Its traits are those of the Reducer that it builds at its defaults."""

    @staticmethod
    def _traits(code: UserCode) -> Traits:
        reducer = _reducer(code)
        is_ours = _is_ours(reducer.relation) and _is_ours(reducer.search)
        return Traits(compiled=is_ours, ordered=getattr(reducer.search, "ordered", True))

    @staticmethod
    def _recipe(code: UserCode) -> Recipe:
        return lambda **params: _reducer(code, **built(params))

    def _parameter_names(self) -> list[str]:
        loaded = self.code.load()
        return [] if isinstance(loaded, Reducer) else list(inspect.signature(loaded).parameters)

    def _check_call(self, params: dict[str, Any]) -> None:
        self.recipe(**params)

    def resolve(self, params: Mapping[str, Any]) -> dict[str, Any]:
        resolved = super().resolve(params)
        if "size" in resolved and not self.has_parameter("size"):
            own = {name: value for name, value in resolved.items() if name != "size"}
            if not getattr(_reducer(self.code, **built(own)).search, "ordered", True):
                raise ParameterError("size", f"{self.name} does not pick in order here, so it takes no size")
        return resolved


def _reducer(code: UserCode, /, **params: Any) -> Reducer:
    loaded = code.load()
    try:
        reducer = loaded if isinstance(loaded, Reducer) else loaded(**params)
    except RsreduceError:
        raise
    except Exception as error:
        raise InputError(f"the recipe {code.name} failed: {described(error)}") from error
    if not isinstance(reducer, Reducer):
        raise InputError(f"the recipe {code.name} should return a Reducer, but returns {reducer!r}"[:200])
    return reducer


def _is_ours(part: object) -> bool:
    return str(part.__module__).startswith("rsreduce.")
