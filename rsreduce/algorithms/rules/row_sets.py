"""Sets of rows as arrays of 64-bit words, with one bit for each row."""

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.integers import divided_up, rounded_up
from rsreduce.base.lanes import WORD, bit_count
from rsreduce.base.table import Array


def row_set(members: Array) -> Array:
    """The set of the rows that a mask holds."""
    padded = np.zeros(rounded_up(len(members), WORD), bool)
    padded[: len(members)] = members
    return np.packbits(padded, bitorder="little").view("<u8")


@compiled
def blocks_of_codes(codes: Array, starts: Array) -> Array:
    """The rows that have each code. An attribute's code c has the place `starts[attribute] + c`."""
    blocks = np.zeros((starts[-1], divided_up(len(codes), WORD)), np.uint64)
    for row in range(len(codes)):
        for attribute, code in enumerate(codes[row]):
            blocks[starts[attribute] + code, row // WORD] |= np.uint64(1) << np.uint64(row % WORD)
    return blocks


@compiled
def blocks_of_conditions(conditions: Array, by_code: Array, starts: Array) -> Array:
    """The rows that meet each condition, from the answer of `blocks_of_codes`."""
    blocks = np.zeros((len(conditions), by_code.shape[1]), np.uint64)
    for index in range(len(conditions)):
        start = starts[conditions[index, 0]]
        for code in range(conditions[index, 1], conditions[index, 2] + 1):
            for word in range(by_code.shape[1]):
                blocks[index, word] |= by_code[start + code, word]
    return blocks


@inlined
def intersect(first: Array, second: Array, into: Array) -> None:
    for word in range(len(into)):
        into[word] = first[word] & second[word]


@inlined
def count_shared(first: Array, second: Array) -> int:
    count = 0
    for word in range(len(first)):
        count += bit_count(first[word] & second[word])
    return count
