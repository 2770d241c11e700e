"""The score against the level of each kind of noise."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rsreduce.analysis.results import Results
from rsreduce.experiment.store import CaseInfo
from rsreduce.report import drawing
from rsreduce.report.captions import NOISES, in_words, protocol_caption, sentences
from rsreduce.report.drawing.style import Series
from rsreduce.report.figures.chart import Chart, method_series
from rsreduce.report.figures.wording import marks_text, not_drawn, score_label, score_name
from rsreduce.report.levels import noise_text

_X_LABELS = {"blank": "Cells blanked (%)", "flip": "Training labels flipped (%)", "perturb": "Cells perturbed (%)"}

_ByShare = dict[float, list[CaseInfo]]  # the cases whose mean is drawn at each level


def score_against_noise(results: Results) -> Iterator[Chart]:
    """For each kind, a chart of each data set that has two levels, and of their mean if they have the same levels."""
    for kind in NOISES:
        # By the other kinds of noise, which stay fixed along a curve, and then by data set.
        found: dict[str, dict[str, _ByShare]] = {}
        for case in results.loaded_cases:
            fixed = noise_text({other: share for other, share in case.noise.items() if other != kind})
            by_share = found.setdefault(fixed, {}).setdefault(case.dataset, {})
            by_share.setdefault(case.noise.get(kind, 0), []).append(case)
        for fixed, by_dataset in found.items():
            curves = {dataset: by_share for dataset, by_share in by_dataset.items() if len(by_share) > 1}
            at = f" at {fixed}" if fixed else ""
            if len(curves) > 1 and len({frozenset(by_share) for by_share in curves.values()}) == 1:
                shares = next(iter(curves.values()))
                joint = {share: [case for each in curves.values() for case in each[share]] for share in shares}
                yield from _chart(results, kind, joint, f"{kind} {fixed}", f"averaged over {in_words(curves)}{at}")
            for dataset, by_share in curves.items():
                yield from _chart(results, kind, by_share, f"{kind} {dataset} {fixed}", f"on {dataset}{at}")


def _chart(results: Results, kind: str, by_share: _ByShare, name: str, where: str) -> Iterator[Chart]:
    metric, shares, get = results.deciding_metric, sorted(by_share), results.estimates.get
    plots: dict[str, list[Series]] = {}
    drawn = []
    for classifier in results.classifiers:
        for method in results.methods:
            means = [
                np.mean([get(case.label, method.label, metric.name, classifier).mean for case in by_share[share]])
                for share in shares
            ]
            if np.isfinite(means).any():
                x, y = np.round(100 * np.array(shares), 10), metric.factor * np.array(means)
                curve = method_series(results, method, x, y, dashed=method.traits.keeps_all)
                plots.setdefault(score_label(results, classifier), []).append(curve)
                drawn.append(method)
    if plots:
        cases = [case for same in by_share.values() for case in same]
        caption = sentences(
            f"{score_name(results)} {where}, against {NOISES[kind]}.",
            protocol_caption(results, cases, drawn),
            not_drawn("for want of results", results.methods, drawn),
            marks_text([], drawn),
        )
        yield Chart(name, caption, partial(drawing.lines, _X_LABELS[kind], plots))
