"""Where everything lies on a factorial plane."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from benkar_app.analysis import meaning
from benkar_app.analysis.result import Analysis
from benkar_app.arrays import Floats, Ints
from benkar_app.stats.benkar import group_means

Merits = tuple[Floats, Floats]  # each point's contribution to the plane, and its cos² with it


@dataclass(frozen=True)
class View:
    axes: tuple[int, int] = (0, 1)
    flipped: tuple[bool, bool] = (False, False)
    principal: Literal["both", "rows", "columns"] = "both"  # the others are in standard coordinates

    def axes_of(self, analysis: Analysis) -> list[int]:
        """One axis only, if the table has no more: the map is then a strip."""
        count = len(analysis.eigenvalues)
        return list(self.axes) if max(self.axes) < count else [0, 1][:count]

    def place(self, analysis: Analysis, coordinates: Floats, standard: bool = False) -> Floats:
        axes, points = self.axes_of(analysis), np.zeros((len(coordinates), 2), order="F")
        for side, axis in enumerate(axes):
            scale = np.sqrt(analysis.eigenvalues[axis]) if standard else 1.0
            points[:, side] = coordinates[:, axis] / (-scale if self.flipped[side] else scale)
        return points


@dataclass(frozen=True)
class Map:
    """A point of `rows` is one of BENKAR's units: all the rows of one profile and class."""

    axes: list[int]
    rows: Floats
    masses: Floats
    sizes: Ints
    row_merits: Merits
    columns: Floats
    column_merits: Merits
    centres: Floats
    extras: Floats
    extra_names: list[str]


@meaning.remembered
def _units(analysis: Analysis) -> tuple[Floats, Floats, Ints, Floats, Floats]:
    """What no choice of axes changes: the units' coordinates, masses, rows and squared lengths, and the centres."""
    space = analysis.space
    coordinates = space.coordinates if analysis.hierarchy else analysis.row_coordinates[analysis.row_of_unit]
    masses = (
        space.masses if analysis.hierarchy else np.bincount(analysis.unit_of_row, analysis.row_masses).astype(float)
    )
    centres = group_means(coordinates, masses, analysis.benkar.classes, analysis.k)[1]
    return (
        coordinates,
        masses,
        np.bincount(analysis.unit_of_row),
        np.einsum("ij,ij->i", coordinates, coordinates),
        centres,
    )


def map_of(analysis: Analysis, view: View) -> Map:
    (coordinates, masses, sizes, lengths, centres), axes = _units(analysis), view.axes_of(analysis)
    columns, extras = analysis.space.columns, meaning.extras(analysis)

    def merits(points: Floats, weights: Floats, squared_lengths: Floats) -> Merits:
        shown = sum(points[:, axis] ** 2 for axis in axes)
        return weights * shown / analysis.eigenvalues[axes].sum(), shown / np.maximum(squared_lengths, 1e-300)

    rows_standard, columns_standard = view.principal == "columns", view.principal == "rows"
    kinds = np.array(extras.kinds, str)
    # A category is the centre of its rows, except in MCA, where it is a column like any other.
    as_column = (kinds == meaning.COLUMN) | ((kinds == meaning.CATEGORY) & (analysis.settings.method == "mca"))
    as_rows, as_columns = (
        view.place(analysis, extras.aids.coordinates, each) for each in (rows_standard, columns_standard)
    )
    shown = np.flatnonzero((kinds != meaning.MEASUREMENT) & ~np.isnan(as_rows[:, 0]))
    return Map(
        axes,
        view.place(analysis, coordinates, rows_standard),
        masses,
        sizes,
        merits(coordinates, masses, lengths),
        view.place(analysis, columns.coordinates, columns_standard),
        merits(columns.coordinates, columns.masses, (columns.coordinates**2).sum(axis=1)),
        view.place(analysis, centres, rows_standard),
        np.where(as_column[:, None], as_columns, as_rows)[shown],
        [extras.brief_names[place] for place in shown],
    )


def worth_naming(merits: Merits, rule: str, among: Ints, most: int) -> Ints:
    """The best first. By contribution: those above the average. By cos²: those that the plane shows half of."""
    merit = merits[rule == "cosine"]
    among = among[merit[among] >= {"contribution": 1 / len(merit), "cosine": 0.5}.get(rule, 0)]
    if len(among) > most:
        among = among[np.argpartition(-merit[among], most)[:most]]
    return among[np.argsort(-merit[among], kind="stable")]


def outlines(analysis: Analysis, found: Map, classes: Ints, shape: str) -> list[Floats]:
    """For each class, a closed line: its convex hull, or the ellipse that would hold 95% of it if it were normal."""
    from scipy.spatial import ConvexHull, QhullError

    lines, turn = [], np.linspace(0, 2 * np.pi, 90)
    for number in range(analysis.k):
        points, masses = found.rows[classes == number], found.masses[classes == number]
        if shape == "ellipse" and len(points):
            variances, directions = np.linalg.eigh(np.cov(points.T, aweights=masses, bias=True))
            ring = np.column_stack((np.cos(turn), np.sin(turn))) * np.sqrt(-2 * np.log(0.05) * np.maximum(variances, 0))
            lines.append(np.average(points, axis=0, weights=masses) + ring @ directions.T)
            continue
        try:
            corners = points[ConvexHull(points).vertices] if len(points) > 2 else points
        except QhullError:  # they lie on a line
            corners = points[np.lexsort(points.T)[[0, -1]]]
        lines.append(np.vstack((corners, corners[:1])))
    return lines


def correlations(analysis: Analysis, view: View) -> list[tuple[str, Floats, bool]]:
    """Each measurement's name, its correlations with the two axes, and whether it is active."""
    extras = meaning.extras(analysis)
    sets = [(extras.brief_names, extras.aids, [kind == meaning.MEASUREMENT for kind in extras.kinds], False)]
    if analysis.settings.method == "pca":
        sets.append((analysis.clean.brief_features, analysis.space.columns, [True] * len(analysis.clean.columns), True))
    arrows = []
    for names, aids, wanted, active in sets:
        points = view.place(analysis, np.nan_to_num(np.sign(aids.coordinates) * np.sqrt(aids.squared_cosines)))
        arrows += [(name, point, active) for name, point, shown in zip(names, points, wanted, strict=True) if shown]
    return arrows
