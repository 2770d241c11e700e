"""The short way to a new relation: say in NumPy which rows are related, and the rest follows."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rsreduce.base.table import Array, Table
from rsreduce.relations.base import Granules, Relation, RelationFactory

# `related` is asked about so few rows at a time that pairs × attributes stays below this.
MOST_CELLS_AT_ONCE = 2_000_000


class PlainRelation(RelationFactory):
    """A relation that is defined by one method, and serves every measure that needs only counts.

    Example:
        >>> from rsreduce import parts, reduce
        >>> class SameSign(parts.PlainRelation):
        ...     def related(self, table, attributes, rows):
        ...         signs = np.sign(table.values[:, attributes])
        ...         return (signs[rows, None] == signs).all(axis=2)
        >>> algorithm = parts.Reducer(SameSign(), parts.dependency, parts.Forward())
        >>> reduce([[1.5, -2.0], [3.5, -1.0], [2.5, 4.0]], ["a", "a", "b"], algorithm).attributes
        [1]
    """

    @abstractmethod
    def related(self, table: Table, attributes: list[int], rows: Array) -> Array:
        """Say which rows are in the granules of a few.

        Args:
            table: The whole table. Its `values` are not scaled, and have NaN for a gap.
            attributes: The columns to compare rows on. There may be none.
            rows: The numbers of the rows whose granules are wanted.

        Returns:
            A mask of `rows` × all the table's rows. A row is in its own granule, whatever the mask says.
        """

    def __call__(self, table: Table) -> Relation:
        return _OnTable(self, table, np.arange(table.n_rows), ())


@dataclass(eq=False)
class _OnTable(Relation):
    factory: PlainRelation
    table: Table
    rows: Array
    attributes: tuple[int, ...]

    def __post_init__(self) -> None:
        self.n_attributes = self.table.n_attributes
        self.labels = np.unique(self.table.labels[self.rows], return_inverse=True)[1]

    def under(self, attributes: Sequence[int]) -> Self:
        return replace(self, attributes=tuple(attributes))

    def within(self, kept: Array) -> Self:
        return replace(self, rows=self.rows[kept])

    def granules(self) -> Granules:
        return _CountedGranules(self, [self])

    def adding(self, candidates: Array) -> Granules:
        return _CountedGranules(self, [self.plus([each]) for each in candidates.tolist()])

    def removing(self, candidates: Array) -> Granules:
        return _CountedGranules(self, [self.minus(each) for each in candidates.tolist()])

    def members_by_class(self) -> Array:
        """Rows × classes: the members of each granule."""
        is_of_class = (self.labels[:, None] == np.arange(self.labels.max() + 1)).astype(float)
        counts = np.empty(is_of_class.shape, np.int32)
        at_once = max(1, MOST_CELLS_AT_ONCE // (self.table.n_rows * max(1, len(self.attributes))))
        for start in range(0, len(self.rows), at_once):
            few = np.arange(start, min(start + at_once, len(self.rows)))
            related = self.factory.related(self.table, list(self.attributes), self.rows[few])[:, self.rows]
            related[few - start, few] = True
            counts[few] = related @ is_of_class
        return counts


class _CountedGranules(Granules):
    def __init__(self, relation: _OnTable, subsets: list[_OnTable]) -> None:
        super().__init__(relation, relation.labels)
        self._subsets = subsets

    @cached_property
    def _class_counts(self) -> Array:
        return np.array([subset.members_by_class() for subset in self._subsets])

    def members_of(self, label: int) -> Array:
        return self._class_counts[:, :, label]
