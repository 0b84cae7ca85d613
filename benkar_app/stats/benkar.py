"""Karapistolis's BENKAR evaluation of a partition.

The paper takes the distances from a second correspondence analysis, of the table with the class sums appended.
That table has the same column masses, so those are the distances to the classes' mass-weighted means in the
first analysis, which is how they are computed here.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from benkar_app.arrays import Floats, Ints, Mask
from benkar_app.stats.recipe import Distance

Verdict = Literal["satisfactory", "borderline", "not satisfactory"]

SATISFACTORY, BORDERLINE = 0.7, 0.5
EDGE_LIMITS = (0.6, 0.8)
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Benkar:
    """Classes are 0…k−1. Counts and shares are weighted by `frequency`."""

    frequency: Floats
    classes: Ints  # FACOR
    nearest: Ints  # DIS
    centres: Floats  # (k, axes)
    class_masses: Floats
    distances: Floats  # (points, k)
    probabilities: Floats  # (points, k)
    max_probability: Floats
    edges: Floats  # of the bins T1…Tm
    between_share: float  # between-class over total inertia

    @property
    def k(self) -> int:
        return len(self.centres)

    @cached_property
    def total(self) -> float:
        return float(self.frequency.sum())

    @cached_property
    def agrees(self) -> Mask:
        return self.classes == self.nearest

    @cached_property
    def agreement(self) -> float:
        return self.share(self.agrees)

    @cached_property
    def bins(self) -> Ints:
        return np.searchsorted(self.edges[1:-1], self.max_probability + _ROUNDING, side="right")

    @property
    def confident_edge(self) -> float:
        """Where the last two bins begin."""
        return float(self.edges[-3])

    @cached_property
    def confident_share(self) -> float:
        return self.share(self.sure(self.confident_edge))

    @property
    def verdict_edge(self) -> float:
        """The bins follow the data's range, so a narrow range would put the edge absurdly high or low."""
        return min(max(self.confident_edge, EDGE_LIMITS[0]), EDGE_LIMITS[1])

    @property
    def edge_moved(self) -> bool:
        return self.verdict_edge != self.confident_edge

    @cached_property
    def verdict_share(self) -> float:
        return self.share(self.sure(self.verdict_edge))

    @property
    def verdict(self) -> Verdict:
        return judge(self.verdict_share)

    def sure(self, edge: float) -> Mask:
        return self.agrees & (self.max_probability + _ROUNDING >= edge)

    def share(self, points: Mask) -> float:
        return float((self.frequency * points).sum()) / self.total

    def count_by(self, groups: Ints, count: int, factor: Floats | Mask | float = 1.0) -> Floats:
        return np.bincount(groups, self.frequency * factor, count).astype(float)


def judge(share: float) -> Verdict:
    if share + _ROUNDING >= SATISFACTORY:
        return "satisfactory"
    return "borderline" if share + _ROUNDING >= BORDERLINE else "not satisfactory"


def group_means(values: Floats, weights: Floats, groups: Ints, count: int) -> tuple[Floats, Floats]:
    """Each group's total weight, and its weighted mean of every column (0 for an empty group)."""
    width = values.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    sums = np.bincount(cells, (values * weights[:, None]).ravel(), count * width).reshape(count, width)
    totals = np.bincount(groups, weights, count).astype(float)
    return totals, sums / np.where(totals > 0, totals, 1)[:, None]


def cross_table(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Floats:
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape).astype(float)


def distances_to(centres: Floats, points: Floats, distance: Distance) -> Floats:
    squares = np.empty((len(centres), len(points)))
    for row, centre in zip(squares, centres, strict=True):
        gap = points - centre
        np.einsum("ij,ij->i", gap, gap, out=row)
    squares[squares < 1e-24 * squares.max(axis=0)] = 0  # a class of one profile lies on its centre but for rounding
    return (squares if distance == "squared" else np.sqrt(squares)).T


def memberships(distances: Floats) -> Floats:
    """P(i, j) = dis(i, j)⁻² / Σ dis(i, l)⁻². A row that lies on a centre has P = 1 there."""
    least = distances.min(axis=1, keepdims=True)
    closeness = np.divide(least, distances, out=np.ones_like(distances), where=distances > 0) ** 2
    return closeness / closeness.sum(axis=1, keepdims=True)


def evaluate(
    points: Floats,
    masses: Floats,
    frequency: Floats,
    classes: Ints,
    distance: Distance = "squared",
    bins: int = 5,
    renumber: bool = True,
) -> Benkar:
    """Evaluate `classes` (0…k−1, none empty) of `points` (n, axes), which are centred on their `masses`.

    With `renumber`, the classes are put in order along the first axis.
    """
    class_masses, centres = group_means(points, masses, classes, int(classes.max()) + 1)
    inertia = float(np.einsum("i,ij,ij->", masses, points, points))
    if renumber:
        order = np.lexsort((class_masses, *np.round(centres[:, :4] / np.sqrt(inertia or 1), 9).T[::-1]))
        classes, centres, class_masses = np.argsort(order)[classes], centres[order], class_masses[order]

    distances = distances_to(centres, points, distance)
    own = distances[np.arange(len(points)), classes]
    tied = distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-9)
    nearest = np.where(own <= distances.min(axis=1) * (1 + 1e-9), classes, tied.argmax(axis=1))
    probabilities = memberships(distances)
    largest = probabilities.max(axis=1)
    edges = np.linspace(largest.min(), largest.max(), bins + 1)
    between = float(class_masses @ (centres**2).sum(axis=1)) / inertia if inertia else 1.0
    return Benkar(frequency, classes, nearest, centres, class_masses, distances, probabilities, largest, edges, between)
