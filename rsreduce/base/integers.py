"""Arithmetic on whole numbers, for Python and for compiled code alike."""

from rsreduce.base.compiled import inlined


@inlined
def divided_up(count: int, size: int) -> int:
    """How many parts of a size it takes to hold `count` things."""
    return (count + size - 1) // size


@inlined
def rounded_up(count: int, size: int) -> int:
    """The least multiple of `size` that holds `count` things."""
    return divided_up(count, size) * size


@inlined
def without_lowest_bit(bits: int) -> int:
    return bits & (bits - 1)
