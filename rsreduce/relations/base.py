"""What searches ask of a relation, and what measures may read from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from rsreduce.base.errors import unknown_name
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.discretisers import Cutting
from rsreduce.relations.statistics import FROM_COUNTS, STATISTICS, missing


def rows_by_class(labels: Array) -> Array:
    """The row numbers sorted by class, in their own order within each class."""
    # NumPy sorts keys of up to 16 bits in linear time, a byte at a time.
    return labels.astype(np.min_scalar_type(labels.max())).argsort(kind="stable")


def summed_entropy(own: Array, rivals: Array) -> Array:
    """−Σ_x log2(own / (own + rivals)), for each subset."""
    total = np.zeros(len(own))
    for rows in in_slices(own.shape[1], len(own)):
        total += np.log2(1 + rivals[:, rows] / own[:, rows]).sum(axis=1)
    return total


class RelationFactory(ABC):
    """A relation's parameters, before it meets a table. Recipes are checked against what it declares."""

    # Whether rows are compared by distances between scaled numbers, or by discrete values.
    compares: ClassVar[Literal["distances", "values"]] = "distances"
    # Whether adding an attribute can only take rows out of a granule. It is not so for k nearest rows, or for balls.
    granules_shrink: ClassVar[bool] = False

    @property
    def supplies(self) -> frozenset[str]:
        """The names of the statistics that measures and searches may ask for."""
        return FROM_COUNTS

    def require(self, statistic: str) -> None:
        """Raise MissingStatisticError unless the statistic is supplied."""
        if statistic not in self.supplies:
            raise missing(statistic, self)

    @abstractmethod
    def __call__(self, table: Table) -> "Relation":
        """The relation among all the table's rows, under no attributes."""


class Relation(ABC):
    """Which rows of a table look alike under `attributes`. Its answers never change, though it fills caches."""

    factory: RelationFactory
    attributes: tuple[int, ...]
    n_attributes: int  # of the whole table
    rows: Array  # the table's rows that take part, in the order of every statistic
    discretised: Cutting | None = None  # for a relation that cuts numbers into intervals
    # Candidates are scored in batches of about this many statistics, so that a wide table's stay in cache.
    addition_cells = removal_cells = 200_000

    @abstractmethod
    def under(self, attributes: Sequence[int]) -> Self:
        """The relation on the same rows under other attributes."""

    @abstractmethod
    def within(self, kept: Array) -> Self:
        """The relation among the rows that a mask over `rows` keeps."""

    @abstractmethod
    def granules(self) -> "Granules":
        """The granules under `attributes` alone."""

    @abstractmethod
    def adding(self, candidates: Array) -> "Granules":
        """The granules with each candidate added in turn."""

    @abstractmethod
    def removing(self, candidates: Array) -> "Granules":
        """The granules with each candidate, all of them among `attributes`, removed in turn."""

    def adding_for(self, candidates: Array, wanted: Array) -> "Granules":
        """Like `adding`, but only the rows of a mask need true statistics, which may save work."""
        return self.adding(candidates)

    def count_needed(self, candidates: Array, most_lost: int) -> int | None:
        """How many of the first candidates a quick look shows to be needed, or None if the relation has no such look.

        A candidate is needed if its removal gives a rival to more than `most_lost` rows that have none. The next
        one may be needed too.
        """
        return None

    def plus(self, attributes: Sequence[int]) -> Self:
        """The relation with more attributes, which may reuse what this one has found."""
        return self.under((*self.attributes, *attributes))

    def minus(self, attribute: int) -> Self:
        """The relation without one of its attributes."""
        return self.under([kept for kept in self.attributes if kept != attribute])

    @property
    def under_all_attributes(self) -> "Granules":
        """The granules of the same rows under every attribute of the table."""
        return self.under(range(self.n_attributes)).granules()

    def parting(self, row: int, others: Array) -> Array:
        """Others × all attributes: whether each tells the rows apart, or weights that do above a sum of 1."""
        raise missing("parting", self.factory)

    def shared_neighbor_pairs(self) -> Array:
        """Attributes × attributes: the pairs of rows that are neighbors under both, each taken alone."""
        raise missing("shared_neighbor_pairs", self.factory)


class Granules(ABC):
    """The rows' granules under several attribute subsets. Statistics are subsets × rows, computed on first use.

    A row's granule holds the rows related to it, itself included. Its rivals are those of another class.
    Only `members_of` has to be written. A relation overrides the rest where it knows a quicker way.
    """

    def __init__(self, relation: Relation, labels: Array) -> None:
        self.relation = relation
        self.labels = labels
        self.n_rows = len(labels)

    def __getattr__(self, name: str) -> Any:
        # Python comes here for a name that these granules do not define, or whose code raised AttributeError.
        if hasattr(type(self), name):
            return self.__getattribute__(name)
        if name in STATISTICS:
            raise missing(name, self.relation.factory)
        raise AttributeError(unknown_name("statistic", name, sorted(STATISTICS.intersection(dir(type(self))))))

    @abstractmethod
    def members_of(self, label: int) -> Array:
        """How many members of the granule are of one class."""

    @cached_property
    def class_sizes(self) -> Array:
        """The number of rows in each class."""
        return np.bincount(self.labels)

    def by_class(self, statistic: Array) -> Array:
        """Sum a statistic over the rows of each class: subsets × classes."""
        return statistic @ (self.labels[:, None] == np.arange(len(self.class_sizes))).astype(float)

    @cached_property
    def class_counts(self) -> Array:
        """Classes × subsets × rows: the members of the granule from each class."""
        return np.array([self.members_of(label) for label in range(len(self.class_sizes))])

    @cached_property
    def own_count(self) -> Array:
        """Members of the granule from the row's own class."""
        return np.asarray(sum(self.members_of(label) * (self.labels == label) for label in np.unique(self.labels)))

    @cached_property
    def rival_count(self) -> Array:
        """Members of the granule from other classes."""
        return np.asarray(sum(self.members_of(label) * (self.labels != label) for label in np.unique(self.labels)))

    @cached_property
    def rival_pairs(self) -> Array:
        """The ordered pairs of rivals, one count for each subset."""
        return self.rival_count.sum(axis=1, dtype=np.int64)

    @cached_property
    def has_rival(self) -> Array:
        """Whether the granule holds a row of another class."""
        return self.rival_count > 0

    @cached_property
    def conditional_entropy(self) -> Array:
        """H(D|B), one value for each subset."""
        return summed_entropy(self.own_count, self.rival_count) / self.n_rows

    @cached_property
    def approximation_sizes(self) -> tuple[Array, Array]:
        """Subsets × classes, twice: the rows whose granule lies within each class, and those whose granule meets it."""
        upper = [(self.members_of(label) > 0).sum(axis=1) for label in range(len(self.class_sizes))]
        return self.by_class(~self.has_rival), np.column_stack(upper)

    @cached_property
    def under_all_attributes(self) -> "Granules":
        """The granules of the same rows under every attribute, as a single subset."""
        return self.relation.under_all_attributes
