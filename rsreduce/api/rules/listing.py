"""A list of rules as text, CSV, LaTeX and JSON."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rsreduce.algorithms.rules.induction import Induction
from rsreduce.api.rules.accuracy import CrossValidation
from rsreduce.api.rules.classifier import RuleClassifier, steps_of
from rsreduce.api.rules.statements import Rule, premise_of
from rsreduce.base.errors import listed
from rsreduce.base.output import csv_text
from rsreduce.base.wording import value_text
from rsreduce.report.latex.text import escape

_MOST_NAMES = 20
_LONGEST_UNBROKEN = 40  # characters of a condition that LaTeX keeps on one line
_CSV_COLUMNS = ("rule", "conditions", "class", "support", "confidence")
# Advice is given once this share of the rows is uncovered.
_MANY_UNCOVERED = 0.1


@dataclass(frozen=True)
class Listing:
    """A fitted classifier's rules, and what is known of their worth."""

    classifier: RuleClassifier
    n_rows: int  # that have a label
    n_uncovered_with_gaps: int
    estimate: CrossValidation | None

    @classmethod
    def of(
        cls, classifier: RuleClassifier, X: pd.DataFrame, y: pd.Series, estimate: CrossValidation | None
    ) -> "Listing":
        with_gaps = X.iloc[classifier.uncovered_, classifier.result_.attributes].isna().any(axis=1)
        return cls(classifier, int(y.count()), int(with_gaps.sum()), estimate)

    @property
    def rules(self) -> list[Rule]:
        return self.classifier.rules_

    @property
    def _induction(self) -> Induction:
        return steps_of(self.classifier)[1]

    def text(self) -> str:
        result = self.classifier.result_
        kept = f"{len(result.names):,} of {self.classifier.n_features_in_:,} attributes"
        lines = [f"{result.algorithm} kept {kept}: {listed(result.names, _MOST_NAMES)}."]
        if self.classifier.cuts_:
            lines.append(f"Numbers are cut by {self._induction.discretiser.title}.")
        lines += ["", self._title()]
        if self.rules:
            lines.append(f"{'':4}  support  confidence")
        for number, rule in enumerate(self.rules, 1):
            lines.append(f"{number:4}  {rule.support:7,}  {_percent(rule.confidence):>10}  {rule}")
        return "\n".join([*lines, "", *self._findings()])

    def advice(self) -> list[str]:
        """What to try if many rows are left without a rule."""
        classifier, advice = self.classifier, []
        n_uncovered, many = len(classifier.uncovered_), _MANY_UNCOVERED * self.n_rows
        gaps_are_the_cause = self.n_uncovered_with_gaps >= max(many, n_uncovered / 2)
        if gaps_are_the_cause and self._induction.gaps != "value":
            advice.append("A gap meets no condition. If the gaps mean something, add --set gaps=value.")
        if not self.rules:
            advice.append("Without rules, every row gets the largest class.")
        if classifier.kind == "certain" and n_uncovered >= many:
            advice.append("A row that equals one of another class has no certain rule. Try --kind likely.")
        if self.rules and self.estimate and self.estimate.accuracy <= self.estimate.largest_class:
            advice.append("On new rows, these rules are right no more often than the largest class is.")
        return advice

    def _title(self) -> str:
        count, least = len(self.rules), self.classifier.min_support_
        title = f"{count:,} {self.classifier.kind} {'rule' if count == 1 else 'rules'} by LEM2"
        if least == 1:
            return f"{title}."
        rows = f"{least:,} rows" if least > 1 else f"{100 * least:g}% of the rows"
        return f"{title}, with a support of at least {rows} of their class."

    def _findings(self) -> list[str]:
        findings = []
        if n_uncovered := len(self.classifier.uncovered_):
            gaps = f", {self.n_uncovered_with_gaps:,} of them with gaps" if self.n_uncovered_with_gaps else ""
            findings.append(f"Rows that no rule of their class covers: {n_uncovered:,} of {self.n_rows:,}{gaps}.")
        if estimate := self.estimate:
            together = f", with {' and '.join(estimate.kept_together)} kept together" if estimate.kept_together else ""
            findings += [
                f"Accuracy: {_percent(estimate.accuracy)}, by {estimate.folds}-fold cross-validation of the reduction, "
                f"the cuts and the rules{together}.",
                f"Balanced accuracy: {_percent(estimate.balanced_accuracy)}. Always answering the largest "
                f"class gives {_percent(estimate.largest_class)}.",
            ]
        return findings

    def file_text(self, path: Path) -> str:
        """What a file of this name holds: CSV, LaTeX or else JSON."""
        if path.suffix.lower() == ".csv":
            return self.csv()
        if path.suffix.lower() == ".tex":
            return self.latex(path.stem) + "\n"
        return self.json() + "\n"

    def csv(self) -> str:
        """With <= for ≤, which a spreadsheet may misread."""
        rows = (
            (number, premise_of(rule, {}), value_text(rule.label), rule.support, rule.confidence)
            for number, rule in enumerate(self.rules, 1)
        )
        return csv_text((dict(zip(_CSV_COLUMNS, row, strict=True)) for row in rows), _CSV_COLUMNS)

    def latex(self, name: str) -> str:
        """A table that may run over pages. Its label is made of `name`."""
        label = re.sub(r"[^A-Za-z0-9]+", "-", name)
        then = escape(self.rules[0].target if self.rules else "class")
        head = [r"\toprule", rf" & If & Then {then} & Support & Confidence \\", r"\midrule"]
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            r"{\footnotesize\setlength{\LTcapwidth}{\linewidth}",
            r"\begin{longtable}{rp{0.5\linewidth}lrr}",
            rf"\caption{{{escape(self._title())}}}\label{{tab:{label}}} \\",
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
            *(_latex_row(number, rule) for number, rule in enumerate(self.rules, 1)),
            r"\bottomrule",
            r"\end{longtable}",
            rf"\noindent {escape(' '.join(self._findings()))}\par}}",
        ]
        return "\n".join(lines)

    def json(self) -> str:
        classifier, result = self.classifier, self.classifier.result_
        fields = {
            "algorithm": result.algorithm,
            "attributes": result.attributes,
            "names": result.names,
            "cuts": classifier.cuts_,
            "kind": classifier.kind,
            "min_support": classifier.min_support_,
            "rules": [_fields_of(rule) for rule in self.rules],
            "rows": self.n_rows,
            "uncovered_rows": len(classifier.uncovered_),
            "cross_validation": self.estimate and asdict(self.estimate),
        }
        return json.dumps(fields, ensure_ascii=False, default=value_text)


def _latex_row(number: int, rule: Rule) -> str:
    conditions = []
    for text in map(str, rule.conditions):
        escaped = escape(re.sub(r"(?<!\S)-(?=\d)", "−", text))
        conditions.append(escaped.replace(" ", "~") if len(text) <= _LONGEST_UNBROKEN else escaped)
    premise = r"\raggedright\hangindent=1em " + (r" \emph{and} ".join(conditions) or "always")
    cells = [escape(text) for text in (value_text(rule.label), f"{rule.support:,}", _percent(rule.confidence))]
    return " & ".join([str(number), premise, *cells]) + r" \\"


def _fields_of(rule: Rule) -> dict[str, Any]:
    conditions = [
        {"name": condition.name, "operator": operator, "value": value}
        for condition in rule.conditions
        for operator, value in condition.tests
    ]
    figures = {"class": rule.label, "support": rule.support, "confidence": rule.confidence}
    return {"text": str(rule), "conditions": conditions} | figures


def _percent(share: float) -> str:
    """Only what is certain shows as 100%."""
    return "100%" if share == 1 else f"{min(100 * share, 99.9):.1f}%"
