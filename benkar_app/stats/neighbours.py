"""Each cluster's cheapest partner under Ward's criterion, found exactly and in O(n) memory.

Costs within `TIE` of one another count as equal, and the lowest position wins. So rounding, which differs between
processors, never decides a tie.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benkar_app.arrays import Floats, Ints, Mask
from benkar_app.progress import Progress

TIE = 1e-10
_BLOCK = 1 << 16  # pairs screened at a time, to stay in the cache
_TASK = 1 << 22  # pairs that a thread takes at a time, between looks at Cancel
_CHUNK = 1 << 18  # candidates from a k-d tree at a time

Search = Callable[[Ints], Ints]


def merge_costs(points: Floats, masses: Floats, a: Ints, b: Ints) -> Floats:
    """m_a m_b / (m_a + m_b) · |F_a − F_b|², for positions that broadcast together."""
    gap = points.take(b, axis=0) - points.take(a, axis=0)
    return np.einsum("...j,...j->...", gap, gap) / (1 / masses[a] + 1 / masses[b])


def nearest(points: Floats, masses: Floats, queries: Ints, threads: int, progress: Progress) -> Ints:
    """The position of the cheapest partner of each of `queries`."""
    count, axes = points.shape
    if count * len(queries) * axes <= 1 << 13:
        costs = merge_costs(points, masses, queries[:, None], np.arange(count)[None])
        costs[np.arange(len(queries)), queries] = np.inf
        return (costs <= costs.min(axis=1, keepdims=True) * (1 + TIE)).argmax(axis=1)
    # A k-d tree must be built first, and prunes less with every axis.
    if len(queries) * count > 1000 * (count + len(queries) * 1.75 ** min(axes, 30)):
        search, step = _by_trees(points, masses), 4096
    else:
        search, step = _by_products(points, masses), max(64, _TASK // count)

    def block(start: int) -> Ints:
        progress.check()
        return search(queries[start : start + step])

    starts = range(0, len(queries), step)
    if threads == 1 or len(starts) == 1:
        return np.concatenate([block(start) for start in starts])
    with ThreadPoolExecutor(threads) as executor:
        return np.concatenate(list(executor.map(block, starts)))


def _by_products(points: Floats, masses: Floats) -> Search:
    """Screen all pairs with a single-precision lower bound, then settle the few that remain in double precision."""
    count, axes = points.shape
    norms = np.einsum("ij,ij->i", points, points) * (1 - 2.5e-7 * (axes + 6))  # covers the product's rounding
    # With `left`, the lines up to the ones give |a|² + |b|² − 2 a·b, and the lines from there on give 1/m_a + 1/m_b.
    right = np.empty((axes + 4, count), np.float32)
    right[:axes], right[axes], right[axes + 1 : axes + 3], right[-1] = points.T, norms, 1, 1 / masses
    step = max(32, _BLOCK // count)

    def screen(queries: Ints) -> Iterator[tuple[slice, np.ndarray]]:
        left = np.ones((len(queries), axes + 4), np.float32)
        left[:, :axes], left[:, axes + 1], left[:, -2] = -2 * points[queries], norms[queries], right[-1, queries]
        buffers = np.empty((2, min(step, len(queries)), count), np.float32)  # fresh memory is slow to touch
        for start in range(0, len(queries), step):
            block = slice(start, start + step)
            bounds, lightness = buffers[:, : len(queries) - start]
            np.matmul(left[block, :-2], right[:-2], out=bounds)
            bounds /= np.matmul(left[block, -2:], right[-2:], out=lightness)
            bounds[np.arange(len(bounds)), queries[block]] = np.inf
            yield block, bounds

    def settle(queries: Ints, rivals: Mask) -> Ints:
        rows, partners = np.divmod(np.flatnonzero(rivals), count)
        size = max(1, (1 << 20) // axes)
        parts = [slice(start, start + size) for start in range(0, len(rows), size)]
        costs = np.concatenate([merge_costs(points, masses, queries[rows[part]], partners[part]) for part in parts])
        starts = np.searchsorted(rows, np.arange(len(queries)))
        tied = costs <= np.minimum.reduceat(costs, starts)[rows] * (1 + TIE)
        return np.minimum.reduceat(np.where(tied, partners, count), starts)

    def search(queries: Ints) -> Ints:
        best, runner_up = np.empty(len(queries), np.intp), np.empty(len(queries), np.float32)
        for block, bounds in screen(queries):
            own, best[block] = np.arange(len(bounds)), bounds.argmin(axis=1)
            bounds[own, best[block]] = np.inf
            runner_up[block] = bounds[own, bounds.argmin(axis=1)]
        ceiling = (merge_costs(points, masses, queries, best) * (1 + 1e-6) + 1e-30).astype(np.float32)
        if len(close := np.flatnonzero(runner_up <= ceiling)):
            for block, bounds in screen(queries[close]):
                best[close[block]] = settle(queries[close[block]], bounds <= ceiling[close[block], None])
        return best

    return search


def _by_trees(points: Floats, masses: Floats) -> Search:
    """Search k-d trees over all the clusters, then over ever fewer and lighter ones.

    Once the neighbours within distance d have been seen, only a cluster light enough to make up for lying
    beyond d can still win. So most searches end after a tree or two, and the rest ask again for more neighbours.
    """
    from scipy.spatial import cKDTree  # slow to import, and small tables do without it

    by_mass = np.argsort(masses, kind="stable")
    sizes = [len(points)]
    while sizes[-1] > 24:
        much_lighter = int(np.searchsorted(masses, masses[by_mass[sizes[-1] - 1]] / 4, sorter=by_mass))
        sizes.append(max(sizes[-1] // 3, much_lighter))
    trees = [cKDTree(points[by_mass[:size]], leafsize=24, balanced_tree=False, compact_nodes=False) for size in sizes]
    lightness = 1 / masses
    bands = lightness[by_mass[[*sizes[1:], 0]]]  # the lightest cluster that each tree has and the next lacks

    def search(queries: Ints) -> Ints:
        best, cost = np.zeros(len(queries), np.intp), np.full(len(queries), np.inf)
        seen = np.zeros((len(trees), len(queries)))  # the squared radius within which a tree holds nothing new

        def look(level: int, todo: Ints, k: int) -> None:
            asking = queries[todo]
            distances, found = trees[level].query(points[asking], k)
            partners = by_mass[found]
            costs = distances**2 / (lightness[asking, None] + lightness[partners])
            costs[partners == asking[:, None]] = np.inf
            partners, costs = np.column_stack((partners, best[todo])), np.column_stack((costs, cost[todo]))
            cost[todo] = lowest = costs.min(axis=1)
            best[todo] = np.where(costs <= lowest[:, None] * (1 + TIE), partners, len(points)).min(axis=1)
            seen[level:, todo] = np.maximum(seen[level:, todo], np.inf if k == sizes[level] else distances[:, -1] ** 2)

        k, open_questions = 6, True
        while open_questions:
            open_questions = False
            for level, band in enumerate(bands):
                todo = np.flatnonzero(seen[level] <= cost * (1 + 2 * TIE) * (lightness[queries] + band))
                open_questions |= bool(len(todo))
                step = max(1, _CHUNK // k)
                for start in range(0, len(todo), step):
                    look(level, todo[start : start + step], min(k, sizes[level]))
            k *= 3
        return best

    return search
