"""The search around a user's measure."""

import inspect
from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal

from rsreduce.algorithms.parameters import AnyCase, MinGain, Radius, Share, Size
from rsreduce.algorithms.registry import Algorithm, ParameterError, Recipe
from rsreduce.algorithms.traits import Traits
from rsreduce.algorithms.user.base import UserAlgorithm
from rsreduce.algorithms.user.code import UserCode
from rsreduce.algorithms.user.parameters import built, with_code_found
from rsreduce.algorithms.user.scorer import DEFAULT_RADIUS, relation_for
from rsreduce.base.errors import unknown_name
from rsreduce.search.forward import Forward, core
from rsreduce.search.reducer import Reducer

# A measure's own parameter of one of these names is the relation's too. One of any other name is its alone.
_SHARED = ("radius", "metric")


def _relation_and_search(
    radius: Radius | None = DEFAULT_RADIUS,
    metric: Annotated[Literal["euclidean", "manhattan", "chebyshev"], AnyCase] = "euclidean",
    k: Size | None = None,
    weights: Any = None,
    start: Literal["empty", "core"] = "empty",
    theta: Share = 1.0,
    min_gain: MinGain = None,
    prune: bool = False,
) -> Any:
    search = Forward(start=core if start == "core" else None, theta=theta, min_gain=min_gain, prune=prune)
    return relation_for(radius, metric, k, weights), search


# It checks those parameters, as any algorithm checks its own.
_AROUND = Algorithm("measure", _relation_and_search, "", "own code", "")


def _own_parameters(code: UserCode) -> dict[str, inspect.Parameter]:
    _, *others = inspect.signature(code.load().formula).parameters.values()
    return {each.name: each for each in others if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}


def _around_the_measure(params: Mapping[str, Any], own: Container[str]) -> dict[str, Any]:
    """The parameters that go to the relation and the search."""
    return {name: value for name, value in params.items() if name not in own or name in _SHARED}


class UserMeasure(UserAlgorithm):
    """Its parameters are those of the relation, of the search, and of the measure's formula."""

    @staticmethod
    def _traits(code: UserCode) -> Traits:
        return Traits()

    @staticmethod
    def _recipe(code: UserCode) -> Recipe:
        def recipe(**params: Any) -> Reducer:
            own, params = _own_parameters(code), built(params)
            relation, search = _relation_and_search(**_around_the_measure(params, own))
            measure = code.load().given(**{name: params[name] for name in own if name in params})
            return Reducer(relation, measure, search)

        return recipe

    @property
    def defaults(self) -> dict[str, Any]:
        return _around_the_measure(_AROUND.defaults, _own_parameters(self.code))

    def has_parameter(self, name: str) -> bool:
        return name in _AROUND.defaults or name in _own_parameters(self.code)

    def resolve_own(self, params: Mapping[str, Any]) -> dict[str, Any]:
        own, params = _own_parameters(self.code), dict(params)
        for name in params:
            if not self.has_parameter(name):
                valid = dict.fromkeys([*own, *_AROUND.defaults, "size"])
                raise ParameterError(name, unknown_name(f"{self.name} parameter", name, valid))
        for name, parameter in own.items():
            has_default = parameter.default is not parameter.empty
            if name in _SHARED and has_default:
                params.setdefault(name, parameter.default)
            elif name not in (*_SHARED, *params) and not has_default:
                raise ParameterError(name, f"the measure {self.name} needs a value for {name}")
        around = _around_the_measure(params, own)
        if around.get("k") is not None:
            around.setdefault("radius", None)
        resolved = with_code_found(params | _around_the_measure(_AROUND.resolve_own(around), own), self.folder)
        self.recipe(**resolved)  # a Reducer refuses a measure that its relation cannot serve
        return resolved
