"""The compiled loops of the neighborhood relation: one walk over the rows, and small reductions that ride on it.

A search asks for one statistic of every row, under the chosen attributes with each of many candidates added.
Adding an attribute never brings two rows closer. So the walk finds a row's neighbors once, under the chosen
attributes alone, and tests only those under the candidates, eight at a time. No n × n matrix is ever made.

    for each row (walk.py)
        |
        +-- its list from an earlier step, filtered (pair_lists.py) --+
        |                                                             +--> found neighbors --> kept if few
        +-- or else a search of the boxes, in batches (gather.py) ----+          |
                    ^                                                            v
                    |                                           for each tile of candidates (candidates.py)
                    +------ reduction.needed_reach: -------------   reduction.add
                            how far to go on looking                     |
                                                                         v
                                                     reduction.finish --> answers, candidates × rows

Terms:
    chosen      The attributes of the relation so far.
    candidate   An attribute whose addition to the chosen ones, or removal from them, is being scored.
    term        What one attribute contributes to a distance.
    limit       The largest distance between neighbors. Euclidean distances and limits are kept squared.
    neighbor    Another row within the limit. Here a row is never its own neighbor.
    rival       A neighbor of another class.
    row         A row's number in the Space, where rows are sorted by class.
    position    A row's place in the order of the boxes, where near rows lie together.
    leg         Consecutive positions that one call of the walk covers (legs.py).
    block       32 consecutive positions, measured at once. Its box holds each attribute's range in it.
    tile        8 candidates, tested at once, one in each lane of a vector.
    slot        A candidate's number, from 0, among those being scored.
    reach       The distance within which rows can still change a row's answer, or to which a list is complete.
    reduction   What turns a row's neighbors into its answer. reductions.py says how to write one.

Four cases have a shorter way than the walk: no attribute chosen yet (one_attribute.py), sums over many neighbors
in a short table (listed_pairs.py), counts that take each attribute alone (pair_bits.py), and counts of many
Chebyshev neighbors (bit_counts.py). Votes and κ have one too, in ../all_pairs.
Whether a row has any rival has a search of its own on all but small tables (first_rival.py).
"""
