"""What a reduct is compared with."""

from collections.abc import Callable

from rsreduce.algorithms.registry import register
from rsreduce.search import Reduct
from rsreduce.table import Table


@register("none", "a control", "our own")
def none() -> Callable[[Table], Reduct]:
    """Keep every attribute. A prefilter does not apply to it."""
    return lambda table: Reduct(range(table.n_attributes), "keeps every attribute")
