"""Parameter types. A name means the same, and is checked the same, in every algorithm."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Number = Annotated[float, BeforeValidator(_not_a_flag), Field(allow_inf_nan=False)]
Whole = Annotated[int, BeforeValidator(_not_a_flag)]
AnyCase = BeforeValidator(_lower_case)

Radius = Annotated[Number, Field(ge=0, le=1e150)]
Metric = Annotated[Literal["euclidean", "chebyshev"], AnyCase]
MinGain = Annotated[Number, Field(ge=0)] | None
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]
Count = Annotated[Whole, Field(ge=1)]
Beta = Annotated[Number, Field(ge=0, le=0.5)]
Share = Annotated[Number, Field(gt=0, le=1)]
StopRule = Annotated[Literal["at-least", "equal"], AnyCase]
Gaps = Annotated[Literal["match", "value"], AnyCase]
MaxIntervals = Annotated[Whole, Field(ge=2)] | Literal["auto"] | None
