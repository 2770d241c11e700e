"""From a table to its rules."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from rsreduce.algorithms.parameters import AnyCase, Bins, Discretise, Gaps, MaxIntervals, Size
from rsreduce.algorithms.registry import ParameterError, complaint
from rsreduce.algorithms.rules import lem2
from rsreduce.algorithms.rules.approximations import Approximations, Kind, equal_rows
from rsreduce.algorithms.rules.coding import Coding
from rsreduce.algorithms.rules.row_sets import blocks_of_codes, blocks_of_conditions, row_set
from rsreduce.algorithms.rules.rule_set import RuleSet
from rsreduce.base import limits
from rsreduce.base.errors import unknown_name
from rsreduce.base.table import TOLERANCE, Array, Table
from rsreduce.base.watched import run_watched
from rsreduce.data.preparation.discretisers import DEFAULT_BINS, Discretiser
from rsreduce.search.auto.sample import stratified_sample

MOST_BITS = 16_000_000_000  # one for each row and condition: 2 GB
# min_support="auto" tries these shares of a class. Each rule past the first few must be worth so much accuracy.
AUTO_SUPPORTS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1)
FREE_RULES, PRICE_OF_A_RULE = 10, 0.002
MOST_ROWS_TO_JUDGE = 5000
_SUPPORTS = "should be a whole number from 1, or a share between 0 and 1, or 'auto'"


class Induction(BaseModel):
    """LEM2 with its settings, which `RuleClassifier` documents."""

    model_config = ConfigDict(frozen=True)

    kind: Annotated[Kind, AnyCase] = "likely"
    min_support: Size | Literal["auto"] = 1
    discretise: Discretise = "cacc"
    bins: Bins = DEFAULT_BINS
    max_intervals: MaxIntervals = "auto"
    gaps: Gaps = "match"

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> "Induction":
        """Checked, with errors that name the parameter."""
        for name in params:
            if name not in cls.model_fields:
                raise ParameterError(name, unknown_name("lem2 parameter", name, cls.model_fields))
        try:
            return cls(**params)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            fault = _SUPPORTS if name == "min_support" else complaint(error.errors()[0])
            raise ParameterError(name, f"{name} {fault}, but is {params[name]!r}") from None

    @property
    def discretiser(self) -> Discretiser:
        return Discretiser(self.discretise, self.bins, self.max_intervals)

    def __call__(self, table: Table) -> RuleSet:
        covers = _Covers(table, Coding.fit(table, self.discretiser, self.gaps == "value"), self.kind)
        rules = _worth_their_price(covers, table) if self.min_support == "auto" else covers.rules(self.min_support)
        return replace(rules, coding=rules.coding.tidied(table.values, np.unique(rules.conditions[:, 0])))


class _Found(NamedTuple):
    label: int
    support: int
    size: int  # the rows of any class that it covers
    conditions: list[tuple[int, int, int]]


class _Covers:
    """Each class's rules as LEM2 grew them, before any is dropped.

    Sets of rows count them in `order`: by class, and then with equal rows together. `grown` has each class's answer
    from `lem2.cover`, which names a condition by its place in `conditions` and `blocks`.
    """

    def __init__(self, table: Table, coding: Coding, kind: Kind) -> None:
        self.coding, self.class_sizes = coding, np.bincount(table.labels)
        self.everyone = row_set(np.ones(table.n_rows, bool))
        self.order, self.grown = np.arange(table.n_rows), list[tuple[Array, Array]]()
        conditions = coding.conditions()
        if not len(conditions):
            return
        limits.check("rows × conditions for rules", table.n_rows * len(conditions), MOST_BITS)
        # An attribute without a cut has no condition, and so parts no rows.
        attributes, places = np.unique(conditions[:, 0], return_inverse=True)
        codes = coding.codes(table.values)[:, attributes]
        groups = equal_rows(codes)
        self.order = np.lexsort((groups, table.labels))  # this also packs a rule's rows into few words
        codes, self.labels = np.ascontiguousarray(codes[self.order]), table.labels[self.order]
        code_starts = np.append(0, np.cumsum(coding.last_codes[attributes] + 2))  # with those of nothing and a gap
        by_code = blocks_of_codes(codes, code_starts)
        blocks = blocks_of_conditions(np.column_stack([places, conditions[:, 1:]]), by_code, code_starts)
        smaller_first = np.argsort(np.bitwise_count(blocks).sum(axis=1), kind="stable")
        self.blocks, self.conditions = blocks[smaller_first], conditions[smaller_first].tolist()
        approximations = Approximations(codes, self.labels, groups[self.order], by_code, code_starts, kind)
        for label, size in enumerate(self.class_sizes.tolist()):
            arguments = self.blocks, approximations.target(label), self.everyone
            self.grown.append(run_watched(lem2.cover, *arguments, most_steps=blocks.size * size))

    def rules(self, min_support: float) -> RuleSet:
        """Those with enough support that the others do not make spare."""
        is_covered = np.zeros(len(self.order), bool)
        found = [rule for label in range(len(self.grown)) for rule in self._needed(label, min_support, is_covered)]
        found.sort(key=lambda rule: (-rule.support, rule.size, len(rule.conditions)))
        conditions = np.array([each for rule in found for each in rule.conditions], np.int64).reshape(-1, 3)
        starts = np.cumsum([0, *(len(rule.conditions) for rule in found)])
        labels, supports, sizes = np.array([rule[:3] for rule in found], np.int64).reshape(-1, 3).T.copy()
        about_training = self.class_sizes, min_support, np.sort(self.order[~is_covered])
        return RuleSet(self.coding, conditions, starts, labels, supports, sizes, *about_training)

    def _needed(self, label: int, min_support: float, is_covered: Array) -> Iterator[_Found]:
        """One class's rules. It marks the class's rows that they cover."""
        (flat, starts), own = self.grown[label], self.labels == label
        least = min_support if min_support >= 1 else min_support * self.class_sizes[label] * (1 - TOLERANCE)
        arguments = flat, starts, self.blocks, row_set(own), self.everyone, math.ceil(min(least, len(own) + 1))
        kept, supports, sizes, n_covering = lem2.needed_rules(*arguments)
        is_covered |= own & (n_covering[: len(own)] > 0)
        for rule in np.flatnonzero(kept):
            conditions = _joined([self.conditions[each] for each in flat[starts[rule] : starts[rule + 1]].tolist()])
            yield _Found(label, int(supports[rule]), int(sizes[rule]), conditions)


def _joined(conditions: list[list[int]]) -> list[tuple[int, int, int]]:
    """One condition for each attribute, in their order: a lower and an upper bound make one interval."""
    joined: dict[int, tuple[int, int, int]] = {}
    for attribute, first, last in conditions:
        _, other_first, other_last = joined.get(attribute, (attribute, first, last))
        joined[attribute] = attribute, max(first, other_first), min(last, other_last)
    return sorted(joined.values())


def _worth_their_price(covers: _Covers, table: Table) -> RuleSet:
    """The rules at the minimum support that gives the best accuracy on the training rows, less a price for each."""
    every_rule = covers.rules(1)
    if len(every_rule) <= FREE_RULES:
        return every_rule
    rows = stratified_sample(table.labels, MOST_ROWS_TO_JUDGE, seed=0)
    # The sample holds more than their share of rare classes.
    weights = (covers.class_sizes / np.bincount(table.labels[rows]))[table.labels[rows]]

    def worth(rules: RuleSet) -> float:
        accuracy = np.average(rules.predict(table.values[rows]) == table.labels[rows], weights=weights)
        return round(float(accuracy) - PRICE_OF_A_RULE * max(len(rules), FREE_RULES), 9)

    return max([every_rule, *filter(len, map(covers.rules, AUTO_SUPPORTS))], key=worth)
