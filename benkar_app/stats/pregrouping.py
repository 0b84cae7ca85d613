"""An approximate Ward tree for very large tables: k-means groups first, as SPAD and FactoMineR's HCPC make."""

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.progress import Progress
from benkar_app.stats.benkar import group_means
from benkar_app.stats.tree import Tree
from benkar_app.stats.ward import ward

_ITERATIONS = 6


def pregrouped_ward(points: Floats, masses: Floats, groups: int, progress: Progress, threads: int = 1) -> Tree:
    """The points of a group join at level 0. The gains still add up to the inertia, so W(k) is exact."""
    # The points come in a scattered canonical order, so the first ones are a fair and repeatable start.
    centres = points[:groups]
    for iteration in range(_ITERATIONS):
        progress.advance(iteration / _ITERATIONS)
        _used, first, group = np.unique(_nearest(points, centres, progress), return_index=True, return_inverse=True)
        weights, centres = group_means(points, masses, group, len(first))
    top, leaves = ward(centres, weights, progress.silent(), threads), len(points)

    # Within a group, each further point joins the chain that its first point began.
    order = np.argsort(group, kind="stable")
    joins = np.flatnonzero(np.diff(group[order], prepend=-1) == 0)
    node = order.copy()
    node[joins] = leaves + np.arange(len(joins))
    last = np.flatnonzero(np.diff(group[order], append=-1))
    number = np.concatenate((node[last], leaves + len(joins) + np.arange(len(top.levels))))
    gaps = points - centres[group]
    within = np.full(len(joins), masses @ np.einsum("ij,ij->i", gaps, gaps) / len(joins))
    children = np.concatenate((np.column_stack((node[joins - 1], order[joins])), number[top.children]))
    return Tree(children, np.append(np.zeros(len(joins)), top.levels), np.append(within, top.gains))


def _nearest(points: Floats, centres: Floats, progress: Progress) -> Ints:
    halves, step = np.einsum("ij,ij->i", centres, centres) / 2, max(16, (1 << 18) // len(centres))
    parts = []
    for start in range(0, len(points), step):
        progress.check()
        scores = points[start : start + step] @ centres.T
        scores -= halves
        parts.append(scores.argmax(axis=1))
    return np.concatenate(parts)
