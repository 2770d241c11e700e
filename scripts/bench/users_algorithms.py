"""Two algorithms as a user would write them, for the interfaces to load from this file."""

from typing import Any

import numpy as np

from rsreduce import parts


@parts.recipe
def manhattan(radius: float = 0.2) -> parts.Reducer:
    return parts.Reducer(parts.Neighborhood(radius, "manhattan"), parts.dependency, parts.Forward(min_gain=0))


def five_picks(X: Any, y: Any, scorer: Any) -> list[int]:
    picked: list[int] = []
    for _ in range(min(5, X.shape[1])):
        picked.append(int(np.nanargmax(scorer.adding(picked, 0.15))))
    return picked
