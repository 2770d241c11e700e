"""Rows that are equal wherever neither has a gap. Two such rows are *tolerant*.

Tolerant pairs are too many to list, so they are held as *blocks*: every row of a left side paired with every row
of a right side. At first one block pairs two classes. An attribute splits a block into smaller ones, which between
them hold each pair that is still tolerant exactly once:

                          right
                   gap     a      b
                 +--------------------+
            gap  |         1          |     1  a gap on the left matches every row
                 +------+------+------+
    left     a   |      |  3   |      |     2  a gap on the right matches the other left rows
                 |  2   +------+------+
             b   |      |      |  4   |     3, 4  equal values; the empty cells drop out
                 +------+------+------+

Parts 1 and 2 each span a whole side, so a few gaps double the rows that the blocks hold. Where gaps are rare, the rows
with a gap are copied into the part of every value instead, which adds far fewer:

    (a or gap) × (a or gap)   +   (b or gap) × (b or gap)   −   gap × gap

A pair of two gaps is then in the part of each value. One more part takes the excess back: every block has a *weight*,
the number of times that its pairs count, and this one's is 1 − the number of values, times that of the block.

parts.py makes one such split, and splitting.py applies all the chosen attributes. counting.py then counts each row's
*partners*, the rows on the other side of its blocks, under every candidate attribute at once. The blocks that are left
are kept for the next step. A table without gaps falls into groups of equal rows, and partition.py has a shorter way to
its entropy.
"""

from rsreduce.relations.tolerance.relation import Tolerance

__all__ = ["Tolerance"]
