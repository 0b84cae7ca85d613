"""The exact mass-weighted Ward tree."""

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.progress import Progress
from benkar_app.stats.neighbours import merge_costs, nearest
from benkar_app.stats.tree import Tree


def ward(points: Floats, masses: Floats, progress: Progress | None = None, threads: int = 1) -> Tree:
    """Merge `points` (n, axes) with positive `masses` (n) by Ward's criterion. Ties follow the order of the points.

    The criterion is reducible: a merge never comes closer to a third cluster than both of its parts were. So all
    reciprocal nearest pairs can merge in one round, and only clusters that lost their partner search again.
    """
    progress = progress or Progress()
    leaves = len(points)
    # The search screens in single precision, which wants most points near the origin and numbers near 1.
    points = points - np.median(points[:: 1 + leaves // 500], axis=0)
    length, mass = float(np.abs(points).max(initial=0)) or 1.0, float(masses.mean())
    points, masses = points / length, masses / mass

    children, levels = np.empty((leaves - 1, 2), np.intp), np.zeros(2 * leaves - 1)
    nodes, stale, partner = np.arange(leaves), np.arange(leaves), np.empty(leaves, np.intp)
    merged = 0
    while len(nodes) > 1:
        progress.advance(1 - (len(nodes) / leaves) ** 1.5)
        partner[stale] = nearest(points, masses, stale, threads, progress)
        positions = np.arange(len(nodes))
        a = np.flatnonzero((partner[partner] == positions) & (positions < partner))
        if not len(a):  # costs that are nearly but not quite tied can point round in a circle
            a = np.array([merge_costs(points, masses, positions, partner).argmin()])
        b = partner[a]

        new = np.arange(leaves + merged, leaves + merged + len(a))
        pairs = children[merged : merged + len(a)]
        pairs[:, 0], pairs[:, 1] = nodes[a], nodes[b]
        levels[new] = np.maximum(merge_costs(points, masses, a, b), levels[pairs].max(axis=1))
        merged += len(a)

        total = masses[a] + masses[b]
        centres = points[a] + (points[b] - points[a]) * (masses[b] / total)[:, None]
        alive = np.ones(len(nodes), bool)
        alive[a] = alive[b] = False
        partner = partner[alive]
        stale = np.flatnonzero(np.concatenate((~alive[partner], np.ones(len(a), bool))))
        partner = np.concatenate(((alive.cumsum() - 1)[partner], a))
        points = np.concatenate((points.compress(alive, axis=0), centres))
        masses, nodes = np.concatenate((masses[alive], total)), np.concatenate((nodes[alive], new))
    return lowest_first(children, levels[leaves:] * length**2 * mass)


def lowest_first(children: Ints, levels: Floats) -> Tree:
    leaves = len(levels) + 1
    mantissa, exponent = np.frexp(levels)  # levels that differ only by rounding keep the order they were made in
    order = np.argsort(np.ldexp(np.round(mantissa * 2**36), exponent), kind="stable")
    number = np.arange(2 * leaves - 1)
    number[leaves + order] = np.arange(leaves, 2 * leaves - 1)
    levels = np.maximum.accumulate(levels[order])
    return Tree(number[children[order]], levels, levels)
