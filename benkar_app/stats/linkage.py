"""Complete, average and single linkage, from SciPy."""

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.stats.recipe import Linkage
from benkar_app.stats.tree import Tree


def pairwise(points: Floats, masses: Floats, repeats: Ints, method: Linkage) -> Tree:
    """SciPy cannot weight a point, so each is given to it `repeats` times."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    leaves, owner = len(points), np.repeat(np.arange(len(points)), repeats)
    distances = pdist(points[owner])
    # Distances that differ only by rounding must tie, on every processor.
    bits = distances.view(np.uint64)
    bits += np.uint64(1 << 15)
    bits &= ~np.uint64((1 << 16) - 1)

    node, centre, mass = owner.tolist(), list(points), masses.tolist()
    first = list(range(leaves))  # a leaf under each node
    top = list(range(leaves))  # for each node, one above it, or itself
    children, levels, gains = [], [], []
    for left, right, level, _size in linkage(distances, method):
        a, b = (_top_of(top, node[int(side)]) for side in (left, right))
        node.append(first[a])
        if a == b:  # copies of one point
            continue
        top[a] = top[b] = len(top)
        top.append(len(top))
        first.append(first[a])
        total, gap = mass[a] + mass[b], centre[b] - centre[a]
        children.append((a, b))
        levels.append(level)
        gains.append(mass[a] * mass[b] / total * float(gap @ gap))
        centre.append(centre[a] + gap * mass[b] / total)
        mass.append(total)
    return Tree(np.array(children, np.intp), np.array(levels), np.array(gains))


def _top_of(top: list[int], node: int) -> int:
    while top[node] != node:
        top[node] = top[top[node]]
        node = top[node]
    return node
