"""Short vectors of floats as Numba values.

Numba's own vectoriser gives up on loops as short as a table's attributes, and cannot turn a comparison into
a bit mask. These are plain LLVM vectors, which compile for any processor. Every operation also takes
scalars, so a formula is written once for both.

With NUMBA_BOUNDSCHECK=1, loads and stores are checked like any other index.
"""

import ctypes
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic
from numba.extending import models, register_model

from rsreduce.base.table import Array

LANES = 8  # attributes scored, or boxes tested, at once
BLOCK = 32  # rows measured at once
ROUGH_LANES = 16  # as many float32 as take the room of LANES float64
ALL_LANES = (1 << LANES) - 1  # a bit for each lane
WORD = 64  # the bits in one word of a bit set, which are those of two blocks
CACHE_LINE_BYTES = 64

intrinsic: Any = _intrinsic  # its declared type keeps the first parameter, which callers do not pass


def aligned(*shape: int, dtype: Any = np.float64, make: Any = np.empty) -> Array:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    raw = make(size + CACHE_LINE_BYTES, dtype)
    # This takes a fifth of the time of `raw.ctypes.data`, which tells on small tables.
    start = -ctypes.addressof(ctypes.c_char.from_buffer(raw)) % CACHE_LINE_BYTES // raw.itemsize
    return raw[start : start + size].reshape(shape)


class Vector(types.Type):
    """Numba's type for `width` floats."""

    def __init__(self, width: int, item: Any = types.float64) -> None:
        self.width, self.item = width, item
        super().__init__(f"Vector({width}, {item})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.item).get_value_type(), vector.width))


def _widest(kinds: tuple[Any, ...]) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), types.float64)


def _widen(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """Repeat a scalar in every lane, if a vector is wanted."""
    if isinstance(kind, Vector):
        return value
    if not isinstance(wanted, Vector):
        return context.cast(builder, value, kind, types.float64)
    value = context.cast(builder, value, kind, wanted.item)
    empty = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(ir.IntType(32), wanted.width), None))


def _typed(emit: Callable[..., Any], kinds: tuple[Any, ...], result: Any = None) -> tuple[Any, Any]:
    """An intrinsic's signature and code. `emit` gets operands that are all scalars or all vectors."""
    wanted = _widest(kinds)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pairs = zip(values, kinds, strict=True)
        return emit(builder, *(_widen(context, builder, value, kind, wanted) for value, kind in pairs))

    return (result or wanted)(*kinds), generate


def _binary(emit: Callable[..., Any], result: Any = None) -> Any:
    return intrinsic(lambda _, a, b: _typed(emit, (a, b), result))


def _choice(comparison: str) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, a, b), then, otherwise)

    return intrinsic(lambda _, a, b, then, otherwise: _typed(emit, (a, b, then, otherwise)))


def _bits(comparison: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered(comparison, a, b), ir.IntType(a.type.count))
        return builder.zext(mask, ir.IntType(64))

    return _binary(emit, types.int64)


def _name_of(kind: Any) -> str:
    """How the names of LLVM's functions spell a type."""
    return f"v{kind.count}{kind.element.intrinsic_name}" if isinstance(kind, ir.VectorType) else kind.intrinsic_name


def _built_in(builder: Any, name: str, *operands: Any) -> Any:
    """Call one of LLVM's functions whose operands and result are of one type."""
    kind = operands[0].type
    suffix = _name_of(kind)
    signature = ir.FunctionType(kind, [kind] * len(operands))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}"), operands)


plus = _binary(lambda builder, a, b: builder.fadd(a, b))
minus = _binary(lambda builder, a, b: builder.fsub(a, b))
times = _binary(lambda builder, a, b: builder.fmul(a, b))
distance_between = _binary(lambda builder, a, b: _built_in(builder, "fabs", builder.fsub(a, b)))
square_root = intrinsic(lambda _, a: _typed(lambda builder, each: _built_in(builder, "sqrt", each), (a,)))
# times_plus(a, b, c) is a · b + c, in one operation where the processor has it.
times_plus = intrinsic(lambda _, a, b, c: _typed(lambda builder, *abc: _built_in(builder, "fmuladd", *abc), (a, b, c)))
# Both give their second argument when the first is NaN, which is how gaps drop out at no cost.
lesser = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
greater = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
# if_at_most(a, b, then, otherwise) is `then if a <= b else otherwise`, lane by lane.
if_at_most, if_equal = _choice("<="), _choice("==")
# These give a whole number with one bit for each lane in which the comparison holds.
bits_at_most, bits_equal = _bits("<="), _bits("==")


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, vector: Vector) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        last = builder.add(offset, offset.type(vector.width - 1))
        for index in (offset, last):
            cgutils.do_boundscheck(context, builder, index, fields.nitems)
    return builder.bitcast(builder.gep(fields.data, [offset]), context.get_value_type(vector).as_pointer())


def _loader(vector: Vector) -> Any:
    def load(_: Any, array: Any, offset: Any) -> tuple[Any, Any]:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            address = _address(context, builder, array, values[0], values[1], vector)
            return builder.load(address, align=vector.item.bitwidth // 8, typ=context.get_value_type(vector))

        return vector(array, types.int64), generate

    return intrinsic(load)


def _filler(vector: Vector) -> Any:
    def fill(_: Any, value: Any) -> tuple[Any, Any]:
        return vector(value), lambda context, builder, _, values: _widen(context, builder, values[0], value, vector)

    return intrinsic(fill)


# Offsets count items from the start of a C-contiguous array of any shape.
load_lanes, load_block = _loader(Vector(LANES)), _loader(Vector(BLOCK))
fill_lanes, fill_block = _filler(Vector(LANES)), _filler(Vector(BLOCK))
# The same for arrays of float32. A scalar that meets such a vector is rounded to float32.
load_rough_lanes, load_rough_block = (_loader(Vector(width, types.float32)) for width in (ROUGH_LANES, BLOCK))
fill_rough_lanes, fill_rough_block = (_filler(Vector(width, types.float32)) for width in (ROUGH_LANES, BLOCK))
# Vectors of row numbers, from arrays of uint32, and their sum with a whole number.
load_row_numbers = _loader(Vector(LANES, types.uint32))
plus_whole = _binary(lambda builder, a, b: builder.add(a, b))
# Vectors of words of bits, from arrays of uint64. `bit_counts` counts those of each word.
load_words, fill_words = _loader(Vector(LANES, types.uint64)), _filler(Vector(LANES, types.uint64))
in_both = _binary(lambda builder, a, b: builder.and_(a, b))
in_either = _binary(lambda builder, a, b: builder.or_(a, b))
in_just_one = _binary(lambda builder, a, b: builder.xor(a, b))
bit_counts = intrinsic(lambda _, words: _typed(lambda builder, each: _built_in(builder, "ctpop", each), (words,)))


def _bytes_between(builder: Any, a: Any, b: Any) -> Any:
    return builder.sub(_built_in(builder, "umax", a, b), _built_in(builder, "umin", a, b))


# Vectors of 64 bytes, from arrays of uint8: their absolute differences, and a bit for each lane in which a < b.
load_bytes, fill_bytes = _loader(Vector(2 * BLOCK, types.uint8)), _filler(Vector(2 * BLOCK, types.uint8))
bytes_between = _binary(_bytes_between)
bits_below = _binary(
    lambda builder, a, b: builder.bitcast(builder.icmp_unsigned("<", a, b), ir.IntType(64)), types.int64
)


@intrinsic
def to_bytes(_: Any, vector: Any) -> tuple[Any, Any]:
    """Round down floats from 0 to 255."""
    kind = ir.VectorType(ir.IntType(8), vector.width)
    return _typed(lambda builder, floats: builder.fptoui(floats, kind), (vector,), Vector(vector.width, types.uint8))


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> tuple[Any, Any]:
    """Write a vector's lanes to an array, from an offset on."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values[0], values[1], vector)
        builder.store(values[2], address, align=vector.item.bitwidth // 8)

    return types.void(array, types.int64, vector), generate


def _across_lanes(operation: str) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        signature = ir.FunctionType(values[0].type.element, [values[0].type])
        name = f"llvm.vector.reduce.{operation}.{_name_of(values[0].type)}"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values, fastmath=["nnan"])

    return intrinsic(lambda _, vector: (vector.item(vector), generate))


# The largest and the least of a vector's values, none of which may be NaN.
largest_lane, least_lane = _across_lanes("fmax"), _across_lanes("fmin")


@intrinsic
def bit_total(_: Any, words: Any) -> tuple[Any, Any]:
    """How many bits are set in a whole vector of words."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        counts = _built_in(builder, "ctpop", values[0])
        signature = ir.FunctionType(counts.type.element, [counts.type])
        name = f"llvm.vector.reduce.add.{_name_of(counts.type)}"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [counts])

    return types.int64(words), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> tuple[Any, Any]:
    """The position of the lowest set bit, of which there must be one."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(1))


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> tuple[Any, Any]:
    """Start loading the cache line of an item that is needed soon. Any offset is safe."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        item = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(item, byte), word(0), word(3), word(1)])

    return types.void(array, types.int64), generate


@intrinsic
def bit_count(_: Any, bits: Any) -> tuple[Any, Any]:
    """How many bits are set."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])
