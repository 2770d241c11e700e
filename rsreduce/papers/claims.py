"""The papers' headline claims, each judged on our own results in a sentence."""

from collections.abc import Iterator, Sequence

import numpy as np

from rsreduce.analysis.acceleration import Pair, accelerated_pairs
from rsreduce.analysis.estimates import Estimates
from rsreduce.analysis.results import Results
from rsreduce.analysis.statistics import ALPHA, Wilcoxon, holm, p_clause, wilcoxon
from rsreduce.papers.sources import StoredRun

Claim = tuple[str, str]  # what the paper says, and what we find
_MOST_CLAIMED_PERCENT = 55  # of the plain algorithm's time, that Yan and Han say ARIPA takes


def _outcome(test: Wilcoxon, p: float) -> str:
    if p >= ALPHA:
        return "level"
    return "ahead" if test.r_plus > test.r_minus else "behind"


def _verdict(outcomes: set[str]) -> str:
    if outcomes == {"ahead"}:
        return "Supported"
    if "ahead" in outcomes:
        return "Mixed" if "behind" in outcomes else "Partly supported"
    return "Contradicted" if "behind" in outcomes else "Not supported"


def _against(
    estimates: Estimates, subject: str, who: str, others: Sequence[str], metric: str, classifier: str, sign: int = 1
) -> str:
    """Whether `subject` beats each of the others over the data sets. `sign` is -1 where lower is better."""
    means = sign * np.array([estimates.means(name, metric, classifier) for name in (subject, *others)])
    means = means[:, ~np.isnan(means).any(axis=0)]
    if means.shape[1] < 2:
        return "Not judged: it needs this figure from a run on at least two data sets."
    tests = [wilcoxon(means[0], theirs) for theirs in means[1:]]
    wording = {
        "ahead": "significantly better than",
        "behind": "significantly worse than",
        "level": "not significantly different from",
    }
    rivals: dict[str, list[str]] = {}  # by outcome
    for name, test, p in zip(others, tests, holm([test.p for test in tests]), strict=True):
        evidence = f"{test.wins}/{test.ties}/{test.losses}, R+ = {test.r_plus:g}, {p_clause(p)}"
        rivals.setdefault(_outcome(test, p), []).append(f"{name} ({evidence})")
    clauses = [f"{words} {', '.join(rivals[outcome])}" for outcome, words in wording.items() if outcome in rivals]
    return f"{_verdict(set(rivals))}: over {means.shape[1]} data sets {who} is {'; '.join(clauses)}."


def sun2019(run: StoredRun) -> Iterator[Claim]:
    rivals, who = ["none", "nrs", "frsint", "finen", "neien"], "ARNRJE as printed"
    for estimates, protocol in ((run.paper, "the paper's protocol"), (run.main, "our protocol")):
        for classifier in ("knn", "svm"):
            claim = f"ARNRJE is more accurate than the five other methods ({classifier}, {protocol})."
            yield claim, _against(estimates, "arnrje", who, rivals, "accuracy", classifier)
    pair = ["finen", "neien"]
    claim = "ARNRJE mostly keeps fewer attributes than FINEN and NEIEN (knn, the paper's protocol)."
    yield claim, _against(run.paper, "arnrje", who, pair, "size", "knn", sign=-1)
    claim = "ARNRJE has a higher recall than FINEN and NEIEN (knn, the paper's protocol)."
    yield claim, _against(run.paper, "arnrje", who, pair, "recall", "knn")


def song2023(run: StoredRun) -> Iterator[Claim]:
    baselines, who = ["dbsar", "kcr", "ag", "esar", "mnar", "rarr"], "our reconstruction of GBFGS-κ"
    for metric, words in (("accuracy", "is more accurate"), ("classification_stability", "classifies more stably")):
        for classifier in ("knn", "svm", "cart"):
            claim = f"GBFGS-κ {words} than the six baselines and all attributes ({classifier})."
            yield claim, _against(run.paper, "gbfgs", who, [*baselines, "none"], metric, classifier)
    claim = "GBFGS-κ has more stable reducts than every baseline but RARR."
    yield claim, _against(run.paper, "gbfgs", who, baselines[:-1], "reduct_stability", "")
    yield (
        "GBFGS-κ is quicker than KCR and RARR.",
        _against(run.paper, "gbfgs", who, ["kcr", "rarr"], "time", "", sign=-1),
    )


def _lower_when_accelerated(pairs: list[Pair], metric: str) -> tuple[str, str]:
    """The verdict, and what it rests on."""
    plain = np.array([pair.plain.mean(metric) for pair in pairs])
    test = wilcoxon(plain, np.array([pair.accelerated.mean(metric) for pair in pairs]))
    detail = f"lower in {test.wins} of {len(pairs)} cases (R+ = {test.r_plus:g}, {p_clause(test.p)})"
    return _verdict({_outcome(test, test.p)}), detail


def yan2022(results: Results) -> Iterator[Claim]:
    pairs = list(accelerated_pairs(results))
    same = [each for pair in pairs if not pair.beta for each in pair.same_in_folds()]
    verdict = "Supported" if all(same) else "Contradicted"
    yield (
        "ARIPA gives the same reducts as IPR, ILCE and IVPR at beta 0.",
        f"{verdict}: the reducts are the same in {sum(same):,} of {len(same):,} folds.",
    )
    time, rows = (100 * np.mean([pair.ratio(metric) for pair in pairs]) for metric in ("time", "rows_examined"))
    verdict, detail = _lower_when_accelerated(pairs, "time")
    if verdict == "Supported" and round(time) > _MOST_CLAIMED_PERCENT:
        verdict = "Partly supported"  # quicker, but not by as much
    finding = f"{verdict} on equal kernels: ARIPA examines {rows:.0f}% of the rows and takes {time:.0f}% of the time"
    yield "ARIPA cuts the time to between 33% and 55%.", f"{finding}, which is {detail}."
    verdict, detail = _lower_when_accelerated([pair for pair in pairs if pair.beta], "reduct_distance")
    yield (
        "ARIPA-IVPR has more stable reducts than IVPR when beta is above 0.",
        f"{verdict}: its mean distance is {detail}.",
    )
