"""The error of a linear rule, estimated from the class means and the covariance within the classes.

Two normal classes at the Mahalanobis distance Δ are confused at the rate Φ(−Δ/2). The error sums that over the pairs of
classes. Two corrections keep it honest when rows are few: a ridge on the covariance, and taking from Δ² what chance
alone would add.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from rsreduce.base.integers import divided_up
from rsreduce.base.table import Array
from rsreduce.search.auto.relevance import class_means

MOST_COLUMNS = 2000  # shared out among the attributes, as indicators of a nominal one's commonest values
MOST_INDICATORS = 30
MOST_CLASS_PAIRS = 1000


class LinearError:
    def __init__(self, values: Array, nominal: Array, labels: Array, ridge: float) -> None:
        """`values` are rows × attributes, as `robust_values` gives them."""
        most = np.clip(MOST_COLUMNS // len(nominal), 1, MOST_INDICATORS)
        blocks = [
            _indicators(column, most) if is_nominal else column[:, None]
            for column, is_nominal in zip(values.T, nominal, strict=True)
        ]
        points = np.hstack(blocks)
        self._widths = np.array([block.shape[1] for block in blocks])
        self._starts = np.cumsum(self._widths) - self._widths

        means, sizes = class_means(points, labels), np.bincount(labels)
        residuals = points - means[labels]
        covariance = residuals.T @ residuals / len(labels)
        self._freedom = covariance.diagonal() / (covariance.diagonal() + ridge)  # how much of a column the ridge leaves
        self._covariance = covariance + ridge * np.eye(len(covariance))

        first, second = np.triu_indices(len(sizes), 1)
        step = divided_up(len(first), MOST_CLASS_PAIRS)
        first, second = first[::step], second[::step]
        self._differences = (means[first] - means[second]).T  # columns × pairs of classes
        self._chance_per_column = 1 / sizes[first] + 1 / sizes[second]
        self._pair_weights = 2 * step * np.sqrt(sizes[first] * sizes[second]) / len(labels)
        self._overlap = 1 - 2 / len(sizes)
        self.by_chance = float(self._error_at(np.zeros(len(first))))

    def adding(self, subset: Sequence[int], candidates: Array) -> Array:
        """The error of the subset with each candidate added."""
        chosen = np.flatnonzero(np.isin(np.repeat(np.arange(len(self._widths)), self._widths), subset))
        # With the subset's columns whitened, a candidate adds the Δ² of the part of it that they do not explain.
        whitening = np.linalg.inv(np.linalg.cholesky(self._covariance[np.ix_(chosen, chosen)]))
        explained, separations = (whitening @ self._covariance[chosen]).T, whitening @ self._differences[chosen]
        squared = np.empty((len(candidates), separations.shape[1]))
        for width in np.unique(self._widths[candidates]):
            alike = self._widths[candidates] == width
            columns = self._starts[candidates[alike], None] + np.arange(width)  # candidates × their columns
            covariances = self._covariance[columns[:, :, None], columns[:, None, :]]
            covariances -= explained[columns] @ explained[columns].transpose(0, 2, 1)
            differences = self._differences[columns] - explained[columns] @ separations
            squared[alike] = (differences * (np.linalg.inv(covariances) @ differences)).sum(axis=1)
            squared[alike] -= self._freedom[columns].sum(axis=1, keepdims=True) * self._chance_per_column
        of_subset = (separations**2).sum(axis=0) - self._freedom[chosen].sum() * self._chance_per_column
        return self._error_at(squared + of_subset)

    def _error_at(self, squared_distances: Array) -> Array:
        confused = ndtr(-np.sqrt(np.maximum(squared_distances, 0)) / 2) @ self._pair_weights
        # A row that is taken for several other classes is one error. This gives k equal classes 1 − 1/k at Δ = 0.
        return confused / (1 + self._overlap * confused)


def _indicators(codes: Array, most: int) -> Array:
    """The commonest values one-hot, scaled so that their variances sum to 1, as a numeric column's does."""
    indicators = codes[:, None] == np.arange(min(codes.max() + 1, most))
    return indicators / (np.sqrt(indicators.var(axis=0).sum()) or 1)
