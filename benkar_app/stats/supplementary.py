"""Placing on the map what took no part in making it."""

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.stats.benkar import group_means
from benkar_app.stats.factors import Aids, FactorSpace


def rows(space: FactorSpace, table: Floats) -> Aids:
    deviations = space.deviations(table)
    return space.aids(deviations @ space.vectors, np.zeros(len(table)), (deviations**2).sum(axis=1))


def column(space: FactorSpace, coordinates: Floats, masses: Floats, counts: Floats) -> Aids:
    """CA: a further column of `counts` for the rows with these coordinates and masses."""
    profile = counts / counts.sum()
    position = profile @ coordinates / np.sqrt(space.eigenvalues)
    return space.aids(position[None], np.zeros(1), np.array([((profile - masses) ** 2 / masses).sum()]))


def categories(space: FactorSpace, coordinates: Floats, masses: Floats, codes: Ints, count: int) -> Aids:
    """Each category at the centre of its rows; in MCA, stretched as the active categories are. Code −1 is none."""
    shares, centres = (part[1:] for part in group_means(coordinates, masses, codes + 1, count + 1))
    centres[shares == 0] = np.nan
    if space.recipe.method != "mca":
        return space.aids(centres, np.zeros(count))
    distances = 1 / np.where(shares > 0, shares, np.nan) - 1
    return space.aids(centres / np.sqrt(space.eigenvalues), np.zeros(count), distances)


def measurement(space: FactorSpace, coordinates: Floats, masses: Floats, values: Floats) -> Aids:
    """Its correlation with each axis; in a PCA that is not standardised, in the variable's own units."""
    present = ~np.isnan(values)
    coordinates, values, masses = coordinates[present], values[present], masses[present] / masses[present].sum()
    values, coordinates = values - masses @ values, coordinates - masses @ coordinates
    spreads = np.sqrt(masses @ coordinates**2)
    position = (masses * values) @ coordinates / np.where(spreads > 0, spreads, np.nan)
    variance = float(masses @ values**2)
    if space.recipe.method == "pca" and not space.recipe.standardise:
        return space.aids(position[None], np.zeros(1), np.array([variance]))
    return space.aids(position[None] / np.sqrt(variance), np.zeros(1), np.ones(1))
