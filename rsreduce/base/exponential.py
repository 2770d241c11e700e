"""An exponential of plain arithmetic. A loop that calls it can be vectorised, which one that calls libm's cannot."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import register_jitable

from rsreduce.base.lanes import intrinsic

# ln 2 in two parts, the first so short that its whole multiples are exact.
_LN2_HIGH, _LN2_LOW = 0.693359375, -2.1219444005469058e-4
_LOG2_E = 1 / math.log(2)
_LOWEST, _HIGHEST = -708.0, 709.0  # beyond these the answer is taken as 0, or as infinite
_TAYLOR = tuple(1 / math.factorial(power) for power in reversed(range(14)))
_EXPONENT_BIAS, _MANTISSA_BITS = 1023, 52
_WHOLE_IN_LOW_BITS = 2.0**_MANTISSA_BITS  # adding this puts a whole number in a float's lowest bits
_UNARY = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()])


@intrinsic
def _rounded(_: Any, value: Any) -> tuple[Any, Any]:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.call(builder.module.declare_intrinsic("llvm.rint", [ir.DoubleType()], _UNARY), values)

    return types.float64(types.float64), generate


@intrinsic
def _low_bits_as_exponent(_: Any, value: Any) -> tuple[Any, Any]:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        word = ir.IntType(64)
        return builder.bitcast(builder.shl(builder.bitcast(values[0], word), word(_MANTISSA_BITS)), ir.DoubleType())

    return types.float64(types.float64), generate


@register_jitable(forceinline=True, fastmath={"contract"}, error_model="numpy")
def exp(x: float) -> float:
    """e to the power x, to about one unit in the last place. Only compiled code can call it."""
    doublings = _rounded(x * _LOG2_E)
    rest = x - doublings * _LN2_HIGH - doublings * _LN2_LOW
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    power = series * _low_bits_as_exponent(doublings + (_EXPONENT_BIAS + _WHOLE_IN_LOW_BITS))
    if x < _LOWEST:
        return 0.0
    return math.inf if x > _HIGHEST else power
