"""General neighborhoods, their searches and the baselines on them, on n × n matrices. Nothing here uses the package."""

import itertools

import numpy as np
from literal import TIE, first_best, forward


def distances(table, B, metric="euclidean", weights=None, difference=None):
    """Squared if Euclidean."""
    terms = [np.zeros((table.n, table.n))]
    for a in B:
        term = table.differences[a]
        if difference and not table.nominal[a]:
            term = np.array([[difference(u, v) if abs(u - v) > 0 else 0 for v in table.X[:, a]] for u in table.X[:, a]])
        terms.append(term if weights is None else term * weights[a])
    if metric == "chebyshev":
        return np.max(terms, axis=0)
    return sum(term**2 for term in terms) if metric == "euclidean" else sum(terms)


def within(D, radius, metric="euclidean"):
    radius = np.reshape(radius, (-1, 1))
    return (radius**2 if metric == "euclidean" else radius) + TIE >= D


def k_nearest(D, k):
    """Each row's own distance is the first of its sorted ones."""
    return np.sort(D, axis=1)[:, [min(k, len(D) - 1)]] + TIE >= D


def deviation(table, a, ddof):
    present = table.X[~np.isnan(table.X[:, a]), a]
    return (present.std(ddof=ddof) if len(present) > 1 else 0) or 1


def settling(table, positive, goes_on, start=(), min_gain=0):
    """The picks, and the number of settled rows after each that follows the start."""
    if not positive(table.C).any():
        return [*start, *(a for a in table.C if a not in start)], None
    B, counts = list(start), []
    settled = positive(B) if B else np.zeros(table.n, bool)
    while not settled.all() and len(B) < table.m:
        gained = {a: positive([*B, a]) & ~settled for a in table.C if a not in B}
        best = max(gained, key=lambda a: gained[a].sum())
        if settled.sum() > min_gain * table.n + 1e-9 and not goes_on(gained[best].sum()):
            break
        B.append(best)
        settled = settled | gained[best]
        counts.append(int(settled.sum()))
    return B, counts


def backward(table, merit, theta=1, keep=(), floor=0):
    B = [*keep, *(a for a in table.C if a not in keep)]
    target = theta * merit(B)
    while target > floor and len(B) > max(1, len(keep)):
        a = first_best(B[len(keep) :], lambda a: merit([b for b in B if b != a]))
        if merit([b for b in B if b != a]) < target - 1e-9:
            break
        B.remove(a)
    return B


def knnrs(table, k=None, min_gain=0.01, start=()):
    weights = [1e6 if table.nominal[a] else 1 / deviation(table, a, 0) for a in table.C]

    def positive(B):
        nearest = k_nearest(distances(table, B), k or max(1, table.n // 20))
        return table.positive(nearest & within(distances(table, B, weights=weights), 1))

    return settling(table, positive, lambda gain: gain > min_gain * table.n + 1e-9, start, min_gain)[0]


def wnrs_weights(table):
    blocks = [table.coordinates(a) for a in table.C]
    A, t = np.hstack(blocks), table.y + 1.0
    if np.linalg.matrix_rank(A) == A.shape[1]:
        v = np.linalg.pinv(A) @ t
    else:
        v = np.linalg.solve(A.T @ A + np.eye(A.shape[1]), A.T @ t)
    sizes = np.array([abs(part).max() for part in np.split(v, np.cumsum([each.shape[1] for each in blocks])[:-1])])
    return table.m * sizes / sizes.sum() if sizes.any() else np.ones(table.m)


def wnrs(table, radius=0.15, start=()):
    weights = wnrs_weights(table)

    def merit(B):
        return table.positive(within(distances(table, B, weights=weights), radius)).sum()

    return forward(table.C, merit, start, min_gain=0, floor=0)


def vrnrs(table, radius=0.16, shrink=0.5, min_gain=0.01, start=()):
    def own_radius(members):
        sizes = [size for size in np.bincount(table.y[members]).tolist() if size]
        if len(sizes) == 1:
            return radius
        unevenness = np.mean([abs(one - other) for one, other in itertools.combinations(sizes, 2)]) / sum(sizes)
        return radius * np.exp(-shrink * unevenness)

    def positive(B):
        D = table.distance(B)
        return table.positive(within(D, [own_radius(members) for members in within(D, radius)]))

    return settling(table, positive, lambda gain: gain > 0 and gain >= min_gain * table.n - 1e-9, start, min_gain)[0]


def ndem(table, radius=0.15, start=()):
    def merit(B):
        votes = table.neighbors(B, radius) @ np.eye(table.k)[table.y]
        return (votes.argmax(axis=1) == table.y).sum()

    return forward(table.C, merit, start, min_gain=0)


def kfrs(table, width=0.2, model="theta", min_gain=0.0001, start=()):
    def merit(B):
        K = np.exp(-np.where(table.same, np.inf, table.distance(B)).min(axis=1) / width)
        return np.mean(np.sqrt(1 - K**2) if model == "theta" else 1 - K)

    return forward(table.C, merit, start, min_gain=min_gain, floor=0)


def vqrs(table, low=0.2, high=1, theta=0.95, own_class=False, start=()):
    weights = [1 if table.nominal[a] else 1 / deviation(table, a, 1) for a in table.C]

    def merit(B):
        R = np.maximum(0, 1 - sum(table.differences[a] * weights[a] for a in B))
        shares = R @ np.eye(table.k)[table.y] / R.sum(axis=1, keepdims=True)
        share = shares[np.arange(table.n), table.y] if own_class else shares.max(axis=1)
        t = np.clip((share - low) / (high - low), 0, 1)
        return np.mean(np.where(t <= 0.5, 2 * t**2, 1 - 2 * (1 - t) ** 2))

    return forward(table.C, merit, start, target=theta * merit(table.C))
