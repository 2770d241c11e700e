"""The definitions, written as plainly as they read, on n × n matrices. Nothing here uses the package."""

import math

import numpy as np

TIE = 1e-12


class Plain:
    def __init__(self, X, y, nominal=None, scale=True):
        X = np.array(X, float)
        self.y = np.unique(y, return_inverse=True)[1]
        self.n, self.m = X.shape
        self.nominal = np.zeros(self.m, bool) if nominal is None else np.array(nominal)
        for a in range(self.m):
            present = X[~np.isnan(X[:, a]), a]
            if scale and not self.nominal[a] and len(present):
                X[:, a] = (X[:, a] - present.min()) / (np.ptp(present) or 1)
        self.X, self.C, self.k = X, list(range(self.m)), self.y.max() + 1
        self.same = self.y[:, None] == self.y
        self.differences = [self._difference(a) for a in self.C]

    def _difference(self, a):
        difference = np.nan_to_num(abs(self.X[:, a, None] - self.X[:, a]))
        return (difference > 0).astype(float) if self.nominal[a] else difference

    def neighbors(self, B, radius, metric="euclidean"):
        return self.distance(B, metric) <= (radius**2 if metric == "euclidean" else radius) + TIE

    def distance(self, B, metric="euclidean"):
        terms = [np.zeros((self.n, self.n))] + [self.differences[a] for a in B]
        return sum(t**2 for t in terms) if metric == "euclidean" else np.max(terms, axis=0)

    def similarity(self, B, radius):
        each = [np.where(self.differences[a] > radius + TIE, 0, np.maximum(0, 1 - self.differences[a])) for a in B]
        return np.min([np.ones((self.n, self.n)), *each], axis=0)

    def tolerant(self, B):
        return self.distance(B, "chebyshev") == 0

    def positive(self, N, beta=0):
        return (N & ~self.same).sum(axis=1) <= beta * N.sum(axis=1) + 1e-9

    def approximations(self, N):
        lower = [(self.positive(N) & (self.y == j)).sum() for j in range(self.k)]
        return np.array(lower), np.array([N[:, self.y == j].any(axis=1).sum() for j in range(self.k)])

    def nrh(self, N):
        rho = np.divide(*self.approximations(N))
        return (
            -sum(np.log2(1 + rho[self.y[x]]) * np.log2((N[x] & self.same[x]).sum() / self.n) for x in range(self.n))
            / self.n
        )

    def entropy(self, R):
        return -np.mean(np.log2((R * self.same).sum(axis=1) / R.sum(axis=1)))

    def fuzzy_dependency(self, R):
        return np.mean([min((1 - R[x])[~self.same[x]], default=1) for x in range(self.n)])

    def filled(self, a):
        column = self.X[:, a]
        present = column[~np.isnan(column)]
        if not len(present):
            return np.zeros(self.n)
        values, counts = np.unique(present, return_counts=True)
        return np.where(np.isnan(column), values[counts.argmax()] if self.nominal[a] else present.mean(), column)

    def coordinates(self, a):
        column = self.filled(a)
        return (column[:, None] == np.unique(column)).astype(float) if self.nominal[a] else column[:, None]


def first_best(options, merit):
    merits = [merit(option) for option in options]
    return next(option for option, value in zip(options, merits, strict=True) if value >= max(merits) - TIE)


def best_addition(C, B, merit):
    return first_best([a for a in C if a not in B], lambda a: merit([*B, a]))


def core(C, merit):
    return [a for a in C if merit([b for b in C if b != a]) < merit(C) - TIE]


def forward(C, merit, start=(), min_gain=None, prune=False, target=None, floor=None, unit=1):
    """`merit` is higher for better. `floor` is its value without a positive region."""
    if floor is not None and merit(C) <= floor + TIE:
        return list(C)
    B, target = list(start), merit(C) if target is None else target
    while len(B) < len(C) and (min_gain is not None or not B or merit(B) < target - TIE):
        a = best_addition(C, B, merit)
        may_stop = min_gain is not None and B and (floor is None or merit(B) > floor + TIE)
        if may_stop and (merit([*B, a]) - merit(B)) / unit <= min_gain + TIE:
            break
        B.append(a)
    target = target if min_gain is None else merit(B)
    for a in list(B) if prune else []:
        if len(B) > 1 and merit([b for b in B if b != a]) >= target - TIE:
            B.remove(a)
    return B


def fisher(table, a):
    points = table.coordinates(a)
    classes = [points[table.y == j] for j in range(table.k)]
    between = sum(len(rows) * ((rows.mean(axis=0) - points.mean(axis=0)) ** 2).sum() for rows in classes)
    within = sum(len(rows) * rows.var(axis=0).sum() for rows in classes)
    return between / within if within > 1e-20 else math.inf if between > 1e-20 else 0.0


def cacc_cuts(values, y, most=None):
    values, y = values[~np.isnan(values)], y[~np.isnan(values)]
    distinct = np.unique(values)

    def squared_cacc(cuts):
        interval = np.searchsorted(sorted(cuts), values)
        q = np.array([[((y == i) & (interval == r)).sum() for r in range(len(cuts) + 1)] for i in np.unique(y)])
        phi = max(0, (q**2 / np.outer(q.sum(axis=1), q.sum(axis=0))).sum() - 1)
        return phi / (phi + math.log(len(cuts) + 2))

    cuts, candidates = [], list((distinct[1:] + distinct[:-1]) / 2)
    while candidates and len(cuts) + 1 < (most or math.inf):
        cut = first_best(candidates, lambda cut: squared_cacc([*cuts, cut]))
        if squared_cacc([*cuts, cut]) <= squared_cacc(cuts) + TIE and len(cuts) + 1 >= len(set(y)):
            break
        cuts.append(cut)
        candidates.remove(cut)
    return sorted(cuts)


def tolerance_merit(table, name, beta, W):
    def merit(B):
        N = table.tolerant(B) & W
        return -(N & ~table.same)[W].sum() if name == "ilce" else table.positive(N, beta)[W].sum()

    return merit


def aripa(table, name, beta=0, equal=False):
    W = np.ones(table.n, bool)
    merit = tolerance_merit(table, name, beta, W)
    if name != "ilce" and merit(table.C) == 0:
        return table.C
    B = core(table.C, merit)
    while not B or not (merit(B) == merit(table.C) if equal else merit(B) >= merit(table.C)):
        if B:
            W = W & ~table.positive(table.tolerant(B) & W, beta)
        if not W.any() or len(B) == table.m:
            break
        merit = tolerance_merit(table, name, beta, W)
        B.append(best_addition(table.C, B, merit))
    return B
