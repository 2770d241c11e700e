"""Rules in a table's own names and units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rsreduce.algorithms.rules.coding import Coding
from rsreduce.algorithms.rules.rule_set import RuleSet
from rsreduce.api.rules.columns import RuleColumn
from rsreduce.base.wording import value_text

_SYMBOLS = {"<=": "≤", ">=": "≥"}


@dataclass(frozen=True)
class Condition:
    """What a rule asks of one column: a value, a lower bound, an upper bound or both, or whether there is a gap.

    Attributes:
        name: The column's name.
        tests: Pairs of an operator and a value, all of which must hold. The operators are "=", ">", ">=", "<" and
            "<=", and "is" and "is not", whose value is None for a gap.
    """

    name: str
    tests: tuple[tuple[str, Any], ...]

    def __str__(self) -> str:
        return self.text(_SYMBOLS)

    def text(self, symbols: Mapping[str, str]) -> str:
        """With `symbols` in place of some operators."""
        operator, value = self.tests[-1]
        text = f"{self.name} {symbols.get(operator, operator)} {value_text(value)}"
        if len(self.tests) == 1:
            return text
        operator, value = self.tests[0]
        reversed_operator = operator.replace(">", "<")
        return f"{value_text(value)} {symbols.get(reversed_operator, reversed_operator)} {text}"


@dataclass(frozen=True)
class Rule:
    """If a row meets all the conditions, it is of the class.

    Attributes:
        conditions: At most one for each column. Each has the column's `name`, and `tests` such as ((">", 755.0),).
        label: The class.
        support: The training rows of that class that meet the conditions.
        confidence: Their share of all the training rows that do.
        target: The name of the class column.

    >>> from rsreduce import RuleClassifier
    >>> rule = RuleClassifier().fit([[0.1], [0.2], [0.3], [0.8], [0.9]], list("aaabb")).rules_[0]
    >>> print(rule)
    x0 ≤ 0.55 → class a
    >>> rule.conditions[0].tests, rule.support, rule.confidence
    ((('<=', 0.55),), 3, 1.0)
    """

    conditions: tuple[Condition, ...]
    label: Any
    support: int
    confidence: float
    target: str = "class"

    @property
    def premise(self) -> str:
        """The conditions as text."""
        return premise_of(self, _SYMBOLS)

    def __str__(self) -> str:
        if self.target == "class":
            return f"{self.premise} → class {value_text(self.label)}"
        return f"{self.premise} → {self.target} = {value_text(self.label)}"


@dataclass(frozen=True)
class Decision:
    """Why a row was given its class.

    Attributes:
        label: The class.
        basis: "rules" if the row meets a rule, "parts of rules" if it meets only some conditions of any, and
            "largest class" if it meets no condition at all.
        rules: Those that voted for the class, the weightiest vote first.
        against: Those that voted for another.
    """

    label: Any
    basis: Literal["rules", "parts of rules", "largest class"]
    rules: list[Rule]
    against: list[Rule]


def premise_of(rule: Rule, symbols: Mapping[str, str]) -> str:
    return " and ".join(condition.text(symbols) for condition in rule.conditions) or "always"


def cuts_of(coding: Coding, columns: Sequence[RuleColumn]) -> dict[str, list[Any]]:
    """The cuts of the columns that were discretised, by name."""
    return {
        columns[attribute].name: list(map(columns[attribute].original, coding.points[attribute].tolist()))
        for attribute in coding.discretised.tolist()
    }


def stated(rule_set: RuleSet, columns: Sequence[RuleColumn], classes: Sequence[Any], target: str) -> Iterator[Rule]:
    """The rules, on the columns behind their attributes."""
    known: dict[tuple[int, ...], Condition] = {}  # long lists repeat their conditions many times
    for index, support in enumerate(rule_set.supports.tolist()):
        coded = list(map(tuple, rule_set.conditions_of(index).tolist()))
        for each in coded:
            if each not in known:
                known[each] = _condition(rule_set.coding, columns[each[0]], *each)
        conditions, confidence = tuple(known[each] for each in coded), support / int(rule_set.sizes[index])
        yield Rule(conditions, classes[rule_set.labels[index]], support, confidence, target)


def _condition(coding: Coding, column: RuleColumn, attribute: int, first: int, last: int) -> Condition:
    points, highest = coding.points[attribute].tolist(), coding.last_codes[attribute]
    if first > highest:
        return Condition(column.name, (("is", None),))
    if not coding.ordered[attribute]:
        return Condition(column.name, (("=", column.original(points[first - 1])),))
    above, below = (">=", "<") if coding.goes_up[attribute] else (">", "<=")
    tests = []
    if first > 1:
        tests.append((above, column.original(points[first - 2])))
    if last < highest:
        tests.append((below, column.original(points[last - 1])))
    return Condition(column.name, tuple(tests) or (("is not", None),))
