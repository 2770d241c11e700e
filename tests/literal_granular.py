"""The algorithms of Song et al. 2023, written as plainly as they read."""

import math

import numpy as np
from literal import TIE, best_addition, first_best, forward


def pseudo_labels(table, a):
    values = table.filled(a)
    distinct = np.unique(values)
    distinct = distinct[np.diff(distinct, prepend=-np.inf) > TIE]
    if table.nominal[a] or len(distinct) <= table.k:
        return abs(values[:, None] - distinct).argmin(axis=1)
    centres = np.quantile(distinct, (np.arange(table.k) + 0.5) / table.k)
    for _ in range(100):
        gaps = abs(values[:, None] - centres)
        labels = (gaps <= gaps.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
        moved = np.array([values[labels == j].mean() if (labels == j).any() else centres[j] for j in range(table.k)])
        if (moved == centres).all():
            break
        centres = moved
    return labels


def gamma(table, radius, V=None):
    V = np.ones(table.n, bool) if V is None else V
    return lambda B: table.positive(table.neighbors(B, radius) & V)[V].mean()


def log_kappa(table, radius, V=None):
    V = np.ones(table.n, bool) if V is None else V
    labellings = [pseudo_labels(table, a)[V] for a in table.C]

    def merit(B):
        N, dependency = table.neighbors(B, radius)[V][:, V], gamma(table, radius, V)(B)
        counts = [(N & (labellings[a][:, None] == labellings[a])).sum(axis=1) for a in B]
        entropy = np.mean([-(c * np.log(c / N.sum(axis=1))).mean() for c in counts] or [0])
        return math.log(dependency) - entropy if dependency else -math.inf

    return merit


def fgs_kappa(table, radius, theta, V=None, start=(), prune=False):
    merit = log_kappa(table, radius, V)
    return forward(table.C, merit, start, prune=prune, target=merit(table.C) + math.log(theta), floor=-math.inf)


def balls(table, purity=1.0):
    points = np.hstack([table.coordinates(a) for a in table.C])

    def split(ball):
        if np.bincount(table.y[ball]).max() / len(ball) >= purity:
            return [ball]

        def away(origin):
            return ((points[ball] - origin) ** 2).sum(axis=1)

        p = points[ball[first_best(range(len(ball)), away(points[ball].mean(axis=0)).__getitem__)]]
        q = points[ball[first_best(range(len(ball)), away(p).__getitem__)]]
        for _ in range(100):
            second = away(q) < away(p) - TIE
            if second.all() or not second.any():
                return [ball]
            p, q = points[ball[~second]].mean(axis=0), points[ball[second]].mean(axis=0)
        return split(ball[~second]) + split(ball[second])

    return sorted(split(np.arange(table.n)), key=lambda ball: (-len(ball), ball[0]))


def gbfgs(table, radius, theta):
    if gamma(table, radius)(table.C) == 0:
        return table.C
    V, B = np.zeros(table.n, bool), []
    for group in [ball for ball in balls(table) if len(ball) >= math.ceil(math.sqrt(table.n))] + [slice(None)]:
        V[group] = True
        if len(set(table.y[V])) > 1 and gamma(table, radius, V)(table.C) > 0:
            B = fgs_kappa(table, radius, theta, V, B)
    return B


def _until_theta(table, merit, theta, step):
    if merit(table.C) == 0:
        return table.C
    B = []
    while not B or merit(B) < theta * merit(table.C) - TIE:
        B += step(B, [a for a in table.C if a not in B])
    return B


def dbsar(table, radius, theta, merit=None):
    merit, alone = merit or gamma(table, radius), [table.neighbors([a], radius) for a in table.C]

    def step(B, free):
        if len(free) == 1:
            return free
        pairs = [[a, min((b for b in free if b != a), key=lambda b: (alone[a] & alone[b]).sum())] for a in free]
        return first_best(pairs, lambda pair: merit(B + pair))

    return _until_theta(table, merit, theta, step)


def ag(table, radius, theta, group_of):
    merit, used = gamma(table, radius), set()

    def step(B, free):
        if all(group_of[a] in used for a in free):
            used.clear()
        a = best_addition([a for a in free if group_of[a] not in used], B, merit)
        used.add(group_of[a])
        return [a]

    return _until_theta(table, merit, theta, step)


def esar(table, radius, theta):
    def step(B, free):
        positive = {a: table.positive(table.neighbors([*B, a], radius)) for a in free}
        votes = [first_best(free, lambda a, j=j: positive[a][table.y == j].mean()) for j in range(table.k)]
        return [first_best(free, votes.count)]

    return _until_theta(table, gamma(table, radius), theta, step)


def kcr(table, radius, theta):
    full_lower, full_upper = table.approximations(table.neighbors(table.C, radius))

    def merit(B):
        lower, upper = table.approximations(table.neighbors(B, radius))
        kept = [(lower[j] / full_lower[j] if full_lower[j] else 1) + full_upper[j] / upper[j] for j in range(table.k)]
        return np.bincount(table.y) @ kept / table.n / 2

    return forward(table.C, merit, target=theta * merit(table.C)) if full_lower.any() else table.C


def predictions(table, B, radius):
    others = ~np.eye(table.n, dtype=bool)
    N, distance = table.neighbors(B, radius) & others, np.where(others, table.distance(B), np.inf)
    nearest = (distance <= distance.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return np.array(
        [np.bincount(table.y[N[x]]).argmax() if N[x].any() else table.y[nearest[x]] for x in range(table.n)]
    )


def mnar(table, radius, theta):
    under_all = predictions(table, table.C, radius)

    def criteria(B):
        predicted = predictions(table, B, radius)
        return np.array([(predicted == table.y).mean(), (predicted == under_all).mean()])

    B = []
    while not B or (criteria(B) < theta * criteria(table.C) - TIE).any():
        B.append(best_addition(table.C, B, lambda B: criteria(B).mean()))
    return B


def rarr(table, radius, theta):
    def separating(B):
        return sum((table.differences[a] > radius + TIE).astype(int) for a in B)[~table.same]

    needs = np.minimum(2, separating(table.C))
    return forward(
        table.C, lambda B: np.minimum(needs, separating(B)).sum() / needs.sum() if needs.any() else 1, target=theta
    )
