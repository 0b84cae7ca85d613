"""Benzécri's FACOR and VACOR listings: the classes and their dipoles, by axis and by variable."""

from dataclasses import dataclass

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.stats.benkar import group_means
from benkar_app.stats.factors import Aids, FactorSpace
from benkar_app.stats.tree import Tree


@dataclass(frozen=True)
class Listing:
    """For dipoles, `masses` is μ, F is D, COR is COD, CTR is CTD, and INR is IND."""

    by_axis: Aids  # FACOR
    profiles: Floats  # VACOR: (lines, variables); for dipoles, the difference of the two profiles
    squared_cosines: Floats
    contributions: Floats


def listing(space: FactorSpace, masses: Floats, centres: Floats, origin: Floats | float | None = None) -> Listing:
    """Of classes with the given masses and centres, on all axes."""
    deviations = centres @ space.vectors.T
    squares = deviations**2
    distances, column_inertias = squares.sum(axis=1, keepdims=True), space.vectors**2 @ space.eigenvalues
    return Listing(
        space.aids(centres, masses),
        (space.centre if origin is None else origin) + deviations * space.scale,
        squares / np.where(distances > 1e-18 * space.inertia, distances, np.nan),
        masses[:, None] * squares / np.where(column_inertias > 1e-18 * space.inertia, column_inertias, np.nan),
    )


def dipoles(space: FactorSpace, masses: Floats, centres: Floats) -> Listing:
    """`masses` (nodes, 2) and `centres` (nodes, 2, axes) are those of each node's two children, A and B."""
    return listing(space, masses.prod(axis=1) / masses.sum(axis=1), centres[:, 0] - centres[:, 1], origin=0.0)


def top_nodes(space: FactorSpace, tree: Tree, k: int) -> tuple[Ints, Floats, Floats]:
    """The k classes' own nodes and the k − 1 above them, in increasing order, with their masses and centres."""
    nodes = np.concatenate((np.unique(tree.roots(k)), np.arange(2 * tree.leaves - k, 2 * tree.leaves - 1)))
    masses, centres = group_means(space.coordinates, space.masses, tree.cut(k), 2 * k - 1)
    for place, pair in enumerate(np.searchsorted(nodes, tree.children[tree.leaves - k :]), k):
        masses[place] = masses[pair].sum()
        centres[place] = masses[pair] @ centres[pair] / masses[place]
    return nodes, masses, centres
