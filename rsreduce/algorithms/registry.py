"""The algorithms by name. A recipe's signature is its list of parameters."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError, create_model

from rsreduce.algorithms.parameters import Size
from rsreduce.algorithms.sizing import Sizing, count_for, cut_to, with_kept_first
from rsreduce.algorithms.traits import Traits
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.base.table import Table
from rsreduce.search.reducer import Reduct

Recipe = Callable[..., Callable[[Table], Reduct]]
R = TypeVar("R", bound=Recipe)
Fidelity = Literal["confirmed", "as described", "reconstructed", "our own", "own code"]


class ParameterError(InputError):
    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(message)
        self.parameter = parameter

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parameter, str(self))


@dataclass(frozen=True)
class Algorithm:
    """A recipe, and what is known about it."""

    name: str
    recipe: Recipe
    source: str
    fidelity: Fidelity
    caveat: str  # what the fidelity does and does not cover
    traits: Traits = field(default_factory=Traits)
    revision: int = 1  # raised whenever the same table and parameters may give another answer

    def __reduce__(self) -> tuple[Any, ...]:
        return algorithm_named, (self.name,)

    def identity(self) -> Any:
        """What its results depend on, besides the table and the parameters."""
        return [self.name, self.revision]

    @property
    def summary(self) -> str:
        return " ".join((self.recipe.__doc__ or "").split())

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: each.default for name, each in self._model.model_fields.items()}

    @cached_property
    def _model(self) -> type[BaseModel]:
        parameters = inspect.signature(self.recipe).parameters
        fields: dict[str, Any] = {name: (each.annotation, each.default) for name, each in parameters.items()}
        return create_model(self.name, **fields)

    @property
    def size_parameters(self) -> tuple[str, ...]:
        """The parameters that may set the number of attributes."""
        return ("size",)

    def has_parameter(self, name: str) -> bool:
        """Whether the recipe itself takes it."""
        return name in self.defaults

    def resolve(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value, checked and with the defaults filled in. Any ordered algorithm takes `size`."""
        if "size" not in params or self.has_parameter("size"):
            return self.resolve_own(params)
        resolved = self.resolve_own({name: value for name, value in params.items() if name != "size"})
        if params["size"] is None:
            return resolved
        self.check_takes_size(resolved)
        try:
            return resolved | {"size": _SIZE.validate_python(params["size"])}
        except ValidationError as error:
            raise _parameter_error("size", error, params) from None

    def check_takes_size(self, params: Mapping[str, Any]) -> None:
        """Refuse a `size` beside these resolved parameters, if it cannot be obeyed."""
        if not self.traits.ordered:
            raise ParameterError("size", f"{self.name} does not pick in order, so it takes no size")

    def sizing(self, params: Mapping[str, Any]) -> Sizing:
        """How it obeys the `size` among these resolved parameters."""
        if params.get("size") is None:
            return Sizing.SEPARATE
        if not self.has_parameter("size"):
            return Sizing.CUT
        return Sizing.RANKED if self.traits.ranker else Sizing.SEPARATE

    def resolve_own(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """The same for the parameters of the recipe itself."""
        for name in params:
            if name not in self.defaults:
                valid = dict.fromkeys([*self.defaults, "size"] if self.traits.ordered else self.defaults)
                raise ParameterError(name, unknown_name(f"{self.name} parameter", name, valid))
        try:
            return vars(self._model(**params))
        except ValidationError as error:
            raise _parameter_error(str(error.errors()[0]["loc"][0]), error, params) from None

    def reducer(self, params: Mapping[str, Any]) -> Callable[[Table], Reduct]:
        """The algorithm at resolved parameters, as a function that also obeys `size` and the table's `keep`."""
        recipe_params = dict(params)
        size = None if self.has_parameter("size") else recipe_params.pop("size", None)
        answer = self.recipe(**recipe_params)

        def reduced(table: Table) -> Reduct:
            count = table.n_attributes if size is None else count_for(size, table)
            return cut_to(with_kept_first(answer(table), table), count)

        return reduced


_SIZE: TypeAdapter[float] = TypeAdapter(Size)


def _parameter_error(name: str, error: ValidationError, params: Mapping[str, Any]) -> ParameterError:
    return ParameterError(name, f"{name} {complaint(error.errors()[0])}, but is {params[name]!r}")


def complaint(problem: Mapping[str, Any]) -> str:
    """One of pydantic's messages, worded to follow the name of what it is about."""
    return problem["msg"].removeprefix("Value error, ").removeprefix("Input ")


ALGORITHMS: dict[str, Algorithm] = {}


def register(
    name: str, source: str, fidelity: Fidelity, caveat: str = "", *, revision: int = 1, **traits: Any
) -> Callable[[R], R]:
    """Add a recipe to the registry.

    Args:
        name: What users call it.
        source: Where it was published.
        fidelity: How far it is known to be what its authors meant.
        caveat: What the fidelity does and does not cover.
        revision: Raise it when the answers change, so that stored results are not reused.
        **traits: The fields of `Traits` that differ from their defaults.
    """

    def add(recipe: R) -> R:
        ALGORITHMS[name] = Algorithm(name, recipe, source, fidelity, caveat, Traits(**traits), revision)
        return recipe

    return add


def algorithm_named(name: Any) -> Algorithm:
    if not isinstance(name, str) or name.lower() not in ALGORITHMS:
        raise InputError(unknown_name("algorithm", name, ALGORITHMS))
    return ALGORITHMS[name.lower()]
