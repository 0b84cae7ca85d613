"""One weighted decomposition, with CA, MCA and PCA as three preparations for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.stats.pooling import column_order, distinct_rows
from benkar_app.stats.recipe import Recipe

_NULL = 1e-18  # an eigenvalue below this share of the first is rounding noise
_WELL_CONDITIONED = 1e-6


@dataclass(frozen=True)
class Aids:
    """The aids to interpretation of a set of points; two-dimensional arrays are (points, axes)."""

    masses: Floats
    coordinates: Floats  # F, in principal coordinates
    contributions: Floats  # CTR
    squared_cosines: Floats  # COR
    inertia_shares: Floats  # INR


@dataclass(frozen=True)
class FactorSpace:
    """The principal axes of a table. A point is a distinct profile, standing for all the rows that have it."""

    recipe: Recipe
    eigenvalues: Floats
    coordinates: Floats  # (points, axes)
    masses: Floats  # add up to 1
    frequency: Floats  # the rows, or survey weight, at each point
    index: Ints  # the point of each row that was decomposed
    centre: Floats  # the mean profile
    scale: Floats  # what each centred column is divided by
    vectors: Floats  # (columns, axes), orthonormal

    @property
    def inertia(self) -> float:
        return float(self.eigenvalues.sum())

    @property
    def kept(self) -> Floats:
        """The coordinates on the axes that the tree and BENKAR use."""
        return self.coordinates[:, : self.recipe.axes]

    @cached_property
    def columns(self) -> Aids:
        masses = np.ones_like(self.centre) if self.recipe.method == "pca" else self.centre
        return self.aids(_column_coordinates(self.vectors, masses) * np.sqrt(self.eigenvalues), masses)

    def aids(self, coordinates: Floats, masses: Floats, squared_distances: Floats | None = None) -> Aids:
        """`squared_distances` to the origin are needed only for points that may lie outside the space."""
        squares = coordinates**2
        distances = squares.sum(axis=1) if squared_distances is None else squared_distances
        # A point at the origin has no direction, so no angle with any axis.
        cosines = squares / np.where(distances > _NULL * self.inertia, distances, np.nan)[:, None]
        contributions = masses[:, None] * squares / self.eigenvalues
        return Aids(masses, coordinates, contributions, cosines, masses * distances / self.inertia)

    def deviations(self, table: Floats) -> Floats:
        """Rows of a table like the analysed one, centred and scaled so that the method's distance is Euclidean."""
        return (profiles(table, self.recipe) - self.centre) / self.scale

    def project(self, table: Floats) -> Floats:
        return self.deviations(table) @ self.vectors


def indicators(codes: Floats, categories: tuple[int, ...]) -> Floats:
    """The complete disjunctive table: a column of 0 and 1 for each category."""
    table = np.zeros((len(codes), sum(categories)))
    np.put_along_axis(table, codes.astype(np.intp) + np.cumsum((0, *categories[:-1])), 1.0, axis=1)
    return table


def profiles(table: Floats, recipe: Recipe) -> Floats:
    if recipe.method == "pca":
        return table
    if recipe.method == "mca":
        return indicators(table, recipe.categories) / table.shape[1]
    return table / table.sum(axis=1, keepdims=True)


def row_masses(table: Floats, frequency: Floats, recipe: Recipe) -> Floats:
    masses = frequency * table.sum(axis=1) if recipe.method == "ca" else frequency
    return masses / masses.sum()


def decompose(table: Floats, frequency: Floats, recipe: Recipe) -> FactorSpace:
    """Find every axis with a non-zero eigenvalue. There are none if all rows have the same profile.

    `table` holds distinct rows in canonical order (see `pooling.pool`), each with a positive `frequency` and,
    for CA, a positive total. An empty or constant column, as a resample may have, takes no part.
    """
    points, masses, index = profiles(table, recipe), row_masses(table, frequency, recipe), np.arange(len(table))
    order = column_order(table if recipe.method == "ca" else points, frequency)
    if recipe.method == "ca":
        first, index = distinct_rows(points, order)
        points = points[first]
        masses, frequency = (np.bincount(index, values).astype(float) for values in (masses, frequency))
    centre = masses @ points
    deviations = points - centre
    if recipe.method == "pca":
        varies = np.ptp(points, axis=0) > 0
        variance = (masses @ deviations**2 if recipe.standardise else 1.0) * varies
    else:
        variance = centre
    scale = np.sqrt(np.where(variance > 0, variance, np.inf))
    deviations /= scale

    noise = 1e-28 * float(((centre / scale) ** 2).sum())
    vectors, coordinates, eigenvalues = _principal_axes(deviations, masses, noise)
    # The column that lies furthest out on each axis is positive, so a map never mirrors between runs.
    reach = _column_coordinates(vectors, np.ones_like(centre) if recipe.method == "pca" else scale**2)[order]
    furthest = (np.abs(reach) >= np.abs(reach).max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    signs = np.sign(reach[furthest, np.arange(len(eigenvalues))])
    coordinates *= signs
    return FactorSpace(recipe, eigenvalues, coordinates, masses, frequency, index, centre, scale, vectors * signs)


def _column_coordinates(vectors: Floats, masses: Floats) -> Floats:
    """Standard coordinates."""
    return vectors / np.sqrt(masses)[:, None]


def _principal_axes(deviations: Floats, masses: Floats, noise: float) -> tuple[Floats, Floats, Floats]:
    def along(vectors: Floats) -> tuple[Floats, Floats, Floats]:
        coordinates = deviations @ vectors
        eigenvalues = np.einsum("i,ij,ij->j", masses, coordinates, coordinates)
        kept = np.argsort(-eigenvalues, kind="stable")[: len(deviations) - 1]
        kept = kept[eigenvalues[kept] > max(noise, _NULL * eigenvalues.max())]
        return vectors[:, kept], coordinates.take(kept, axis=1), eigenvalues[kept]

    weighted = deviations * np.sqrt(masses)[:, None]
    if len(weighted) > weighted.shape[1]:
        # The small cross-product matrix is much quicker, but squares the condition number.
        vectors, coordinates, eigenvalues = along(np.linalg.eigh(weighted.T @ weighted).eigenvectors)
        if not len(eigenvalues) or eigenvalues[-1] > _WELL_CONDITIONED * eigenvalues[0]:
            return vectors, coordinates, eigenvalues
    return along(np.linalg.svd(weighted, full_matrices=False).Vh.T)
