"""Measuring every pair of rows, roughly, for the statistics that need all of a row's neighbors.

On a table of moderate height, boxes skip little once there are many attributes or the radius is large. It is then
quicker to measure all pairs in single precision (distances.py), and to measure again exactly only what rounding
leaves in doubt. The answers are exactly the walk's. The terms are those of ../kernels/__init__.py, and:

    rough       In float32. A rough distance is within a *margin* of the exact one.
    seat        The place of a row among the four that are measured against all rows at once.
    marked      A row whose bit is set, in a seat's bit set over all rows.

votes.py gives `predicted_class`, with election.py, shortlists.py, counting.py and coarse.py.
entropy.py gives `pseudo_label_entropy`.
close_pairs.py lists the closest pairs under all attributes for a sweep.
"""

from rsreduce.relations.neighborhood.all_pairs.passes import AllPairs

__all__ = ["AllPairs"]
