"""The same figures for every number of classes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.progress import Progress
from benkar_app.stats.benkar import Benkar
from benkar_app.stats.chance import STATISTICS
from benkar_app.stats.resampling import generator

_EXACT_PAIRS = 4e8  # up to 20,000 distinct profiles
_SAMPLE = 2000


@dataclass(frozen=True)
class Scan:
    ks: Ints
    values: Floats  # (ks, STATISTICS)
    silhouettes: Floats
    sampled: int  # how many rows the silhouette was averaged over; 0 for all

    def of(self, statistic: str) -> Floats:
        return self.values[:, STATISTICS.index(statistic)]


def scan(cloud: Floats, frequency: Floats, results: Iterable[Benkar], seed: int, progress: Progress) -> Scan:
    """`results` are nested partitions of the points of `cloud`, the finest last. `frequency` counts respondents."""
    ks, values, partitions = [], [], []
    for result in results:
        progress.check()
        ks.append(result.k)
        values.append([getattr(result, name) for name in STATISTICS])
        partitions.append(result.classes)
    count = len(cloud)
    points, weights = np.arange(count), frequency
    if sampled := _SAMPLE if count**2 > _EXACT_PAIRS else 0:
        drawn = generator(seed, "silhouette", 0).choice(count, sampled, p=weights / weights.sum())
        points, times = np.unique(drawn, return_counts=True)
        weights = times.astype(float)
    widths = silhouettes(cloud, frequency, partitions, points, progress)
    return Scan(np.array(ks), np.array(values), np.average(widths, axis=0, weights=weights), sampled)


def silhouettes(points: Floats, counts: Floats, partitions: list[Ints], wanted: Ints, progress: Progress) -> Floats:
    """Rousseeuw's width of each `wanted` point in each of the nested `partitions`, the finest last."""
    finest = partitions[-1]
    order = np.argsort(finest, kind="stable")
    starts = np.searchsorted(finest[order], np.arange(finest.max() + 1))
    others, weights = points[order], counts[order]
    norms, sizes = np.einsum("ij,ij->i", others, others), np.add.reduceat(weights, starts)
    sums = np.empty((len(wanted), len(starts)))  # of the distances to each of the finest classes
    step = max(8, (1 << 18) // len(points))
    for start in range(0, len(wanted), step):
        progress.advance(start / len(wanted))
        block = points[wanted[start : start + step]]
        squares = -2 * block @ others.T
        squares += norms
        squares += np.einsum("ij,ij->i", block, block)[:, None]
        squares[squares < 1e-14 * norms] = 0  # a point's distance to itself
        sums[start : start + step] = np.add.reduceat(np.sqrt(squares, out=squares) * weights, starts, axis=1)

    widths, rows = np.empty((len(wanted), len(partitions))), np.arange(len(wanted))
    for column, classes in enumerate(partitions):
        member = np.eye(classes.max() + 1)[classes[order[starts]]]
        totals, size, own = sums @ member, sizes @ member, classes[wanted]
        alone = size[own] <= 1 + 1e-9
        inside = totals[rows, own] / np.where(alone, 1, size[own] - 1)
        totals[rows, own] = np.inf
        outside = (totals / size).min(axis=1)
        further = np.maximum(inside, outside)  # 0 where a given partition parts equal rows into classes of their own
        widths[:, column] = np.where(alone, 0, (outside - inside) / np.where(further > 0, further, 1))
    return widths
