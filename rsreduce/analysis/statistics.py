"""Tests for comparing algorithms, after Demšar 2006 and Nadeau and Bengio 2003. Higher scores are better."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from rsreduce.base.table import Array

ALPHA = 0.05
_SMALLEST_P_SHOWN = 0.001
_NO_VARIANCE = 1e-24
_NO_DISAGREEMENT = 1e-9
# Up to here SciPy's Wilcoxon test also tries every choice of signs, but with ties it takes seconds to do so.
_MOST_PAIRS_ENUMERATED = 13
DECIMALS = 10  # equal scores can differ by rounding, which must not break their tie


@dataclass(frozen=True)
class Friedman:
    mean_ranks: Array
    chi_squared: float
    chi_squared_p: float
    f: float
    f_p: float
    critical_difference: float  # Nemenyi's


def ranks_in_rows(scores: Array) -> Array:
    """For data sets × algorithms, the ranks on each data set. The best has rank 1, and ties share their ranks."""
    return stats.rankdata(-scores.round(DECIMALS), axis=1)


def friedman(scores: Array) -> Friedman:
    """For data sets × algorithms, at least two of each.

    SciPy's test needs three algorithms and corrects for ties. This is Demšar's, which does neither.
    """
    n, k = scores.shape
    ranks = ranks_in_rows(scores).mean(axis=0)
    chi_squared = 12 * n / (k * (k + 1)) * float(((ranks - (k + 1) / 2) ** 2).sum())
    disagreement = n * (k - 1) - chi_squared
    if disagreement > _NO_DISAGREEMENT:
        f = (n - 1) * chi_squared / disagreement
        f_p = float(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    else:
        # Every data set gives the same order. F is infinite, but the chance of that is known exactly.
        f, f_p = np.inf, float(np.prod(1 / np.arange(1.0, k + 1)) ** (n - 1))
    critical = stats.studentized_range.ppf(1 - ALPHA, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))
    return Friedman(ranks, chi_squared, float(stats.chi2.sf(chi_squared, k - 1)), f, f_p, float(critical))


@dataclass(frozen=True)
class BonferroniDunn:
    """The arrays have an entry for each algorithm, the control included."""

    z: Array  # above 0 for one that ranks worse than the control
    p: Array  # two-sided
    p_adjusted: Array
    critical_difference: float


def bonferroni_dunn(mean_ranks: Array, n_datasets: int, control: int) -> BonferroniDunn:
    """Each algorithm's mean rank against that of the one at position `control`."""
    k = len(mean_ranks)
    standard_error = np.sqrt(k * (k + 1) / (6 * n_datasets))
    z = (mean_ranks - mean_ranks[control]) / standard_error
    p = 2 * stats.norm.sf(np.abs(z))
    critical = stats.norm.isf(ALPHA / (2 * (k - 1))) * standard_error
    return BonferroniDunn(z, p, np.minimum(p * (k - 1), 1), float(critical))


@dataclass(frozen=True)
class Wilcoxon:
    wins: int
    ties: int
    losses: int
    r_plus: float
    r_minus: float
    p: float


def wilcoxon(ours: Array, theirs: Array) -> Wilcoxon:
    """Two-sided, with the ranks of ties split between the sides."""
    differences = (np.asarray(ours) - theirs).round(DECIMALS)
    ranks = stats.rankdata(np.abs(differences))
    r_plus = float(ranks[differences > 0].sum() + ranks[differences == 0].sum() / 2)
    if not differences.any():
        p = 1.0
    elif len(differences) <= _MOST_PAIRS_ENUMERATED:
        p = _share_as_extreme(np.sign(differences) * ranks)
    else:
        p = float(stats.wilcoxon(differences, zero_method="zsplit").pvalue)
    wins, ties, losses = (int(each.sum()) for each in (differences > 0, differences == 0, differences < 0))
    return Wilcoxon(wins, ties, losses, r_plus, float(ranks.sum()) - r_plus, p)


def _share_as_extreme(signed_ranks: Array) -> float:
    """Of all the ways to choose the signs, the share whose sum is as far from 0 as this one. Halves add up exactly."""
    sums = np.zeros(1)
    for rank in signed_ranks:
        sums = np.concatenate([sums - rank, sums + rank])
    return float((np.abs(sums) >= abs(signed_ranks.sum())).mean())


def holm(p_values: Sequence[float]) -> Array:
    """The p values after Holm's correction for their number."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


@dataclass(frozen=True)
class TTest:
    difference: float
    t: float
    p: float  # two-sided


def corrected_t_test(ours: Array, theirs: Array, test_to_training: float) -> TTest | None:
    """From the scores on the same test sets, be they folds or hold-outs. It is None unless two have both scores."""
    differences = (ours - theirs).round(DECIMALS)
    differences = differences[~np.isnan(differences)]
    if len(differences) < 2:
        return None
    if not differences.any():
        return TTest(0.0, 0.0, 1.0)
    # Training sets overlap, so the variance is raised by the ratio of test rows to training rows.
    variance = differences.var(ddof=1) * (1 / len(differences) + test_to_training)
    mean = float(differences.mean())
    t = mean / np.sqrt(variance) if variance > _NO_VARIANCE else np.inf * np.sign(mean)
    return TTest(mean, float(t), float(2 * stats.t.sf(abs(t), len(differences) - 1)))


def p_text(p: float) -> str:
    return f"< {_SMALLEST_P_SHOWN}" if p < _SMALLEST_P_SHOWN else f"{p:.3f}"


def p_clause(p: float) -> str:
    return f"p {p_text(p)}" if p < _SMALLEST_P_SHOWN else f"p = {p_text(p)}"
