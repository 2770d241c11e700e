"""What every kind of user's algorithm has in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rsreduce.algorithms.registry import Algorithm, ParameterError, Recipe
from rsreduce.algorithms.traits import Traits
from rsreduce.algorithms.user.code import UserCode
from rsreduce.algorithms.user.parameters import with_code_found
from rsreduce.base.errors import unknown_name

ANSWERED = "the user's code answered"


@dataclass(frozen=True, kw_only=True)
class UserAlgorithm(Algorithm):
    """An algorithm whose code is a user's. Each kind says how its recipe is made."""

    code: UserCode
    folder: Path

    @classmethod
    def of(cls, code: UserCode, folder: Path, traits: Traits | None = None) -> Self:
        """Paths in its parameters start from `folder`. The traits are found from the code, unless they are given."""
        traits = traits or cls._traits(code)
        return cls(code.name, cls._recipe(code), "the user", "own code", "", traits, code=code, folder=folder)

    @staticmethod
    def _traits(code: UserCode) -> Traits:
        return Traits(compiled=False)

    @staticmethod
    def _recipe(code: UserCode) -> Recipe:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        # Finding the traits may run the user's code, which on a worker must wait for a task whose failure it can be.
        return self.of, (self.code, self.folder, self.traits)

    def identity(self) -> Any:
        return self.code.identity()


class UserCallable(UserAlgorithm):
    """Its parameters are those of its own signature, and their values are its own business."""

    @property
    def defaults(self) -> dict[str, Any]:
        return {}

    def _parameter_names(self) -> list[str] | None:
        """None if it takes any."""
        raise NotImplementedError

    def _check_call(self, params: dict[str, Any]) -> None:
        raise NotImplementedError

    def has_parameter(self, name: str) -> bool:
        names = self._parameter_names()
        return names is None or name in names

    def resolve_own(self, params: Mapping[str, Any]) -> dict[str, Any]:
        for name in params:
            if not self.has_parameter(name):
                raise ParameterError(name, unknown_name(f"{self.name} parameter", name, self._parameter_names() or []))
        resolved = with_code_found(dict(params), self.folder)
        self._check_call(resolved)
        return resolved
