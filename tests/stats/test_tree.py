import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, linkage

from benkar_app.analysis import meaning
from benkar_app.progress import Progress
from benkar_app.stats import neighbours
from benkar_app.stats.ward import ward
from tests.support import counts, joined, naive_ward, quick, ratings, same_partition, ward_cost

SEEDS = st.integers(0, 10**6)


@given(SEEDS, st.integers(2, 40), st.integers(1, 9))
def test_the_tree_equals_a_naive_weighted_ward(seed, count, axes):
    rng = np.random.default_rng(seed)
    points, masses = rng.normal(size=(count, axes)), rng.lognormal(0, 2, count)
    tree, (levels, made) = ward(points, masses), naive_ward(points, masses)
    members = [frozenset([leaf]) for leaf in range(count)]
    for a, b in tree.children:
        members.append(members[a] | members[b])
    assert members[count:] == made
    assert_allclose(tree.levels, levels, rtol=1e-9)


@given(SEEDS)
def test_with_many_ties_every_merge_is_a_cheapest_one(seed):
    points = np.unique(np.random.default_rng(seed).integers(0, 4, (35, 3)), axis=0).astype(float)
    tree, clusters = ward(points, np.ones(len(points))), {leaf: (point, 1.0) for leaf, point in enumerate(points)}
    for node, ((a, b), level) in enumerate(zip(tree.children, tree.levels, strict=True), len(points)):
        cheapest = min(ward_cost(clusters[x], clusters[y]) for x in clusters for y in clusters if x < y)
        assert ward_cost(clusters[a], clusters[b]) == pytest.approx(cheapest) == level
        clusters[node] = joined(clusters.pop(a), clusters.pop(b))


def cloud(shape, count):
    rng = np.random.default_rng(5)
    points, masses = rng.normal(size=(count, 3)), rng.lognormal(0, 2.5, count)
    if shape == "lattice":
        points, masses = np.unique(rng.integers(0, 18, (count, 3)), axis=0).astype(float), np.ones(count)
    elif shape == "coincident":
        points = np.round(points)
    elif shape == "outlier":
        points[0], masses[0] = 1e7, 1e6
    elif shape == "tight":
        points = points * 1e-5 + rng.integers(0, 2, (count, 1))
    elif shape == "chain":
        points, masses = np.arange(count)[:, None] ** 1.5, np.ones(count)
    return points, masses[: len(points)]


SHAPES = ["uneven", "lattice", "coincident", "outlier", "tight", "chain"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("search", [neighbours._by_trees, neighbours._by_products])
def test_every_fast_search_finds_the_exact_partner(search, shape):
    points, masses = cloud(shape, 900)
    every = np.arange(len(points))
    costs = ((points[:, None] - points) ** 2).sum(axis=2) * np.outer(masses, masses) / np.add.outer(masses, masses)
    np.fill_diagonal(costs, np.inf)
    first_cheapest = (costs <= costs.min(axis=1, keepdims=True) * (1 + 1e-10)).argmax(axis=1)
    assert np.array_equal(search(points, masses)(every), first_cheapest)


@pytest.mark.parametrize("shape", SHAPES)
def test_large_trees_are_the_same_by_every_path_and_on_any_number_of_threads(shape, monkeypatch):
    points, masses = cloud(shape, 4000)
    with monkeypatch.context() as patch:
        patch.setattr(neighbours, "_by_products", neighbours._by_trees)
        tree = ward(points, masses, Progress(), threads=3)
    monkeypatch.setattr(neighbours, "_by_trees", neighbours._by_products)
    assert np.array_equal(ward(points, masses, threads=3).children, tree.children)
    assert np.array_equal(ward(points, masses).children, tree.children)
    centred = points - np.average(points, axis=0, weights=masses)
    assert tree.levels.sum() == pytest.approx(masses @ (centred**2).sum(axis=1), rel=1e-9)


@pytest.mark.parametrize("axes", [2, 20])
def test_with_equal_masses_a_large_tree_equals_scipys(axes):
    points = np.random.default_rng(axes).normal(size=(4000, axes))
    tree, theirs = ward(points, np.ones(4000), threads=2), linkage(points, "ward")
    assert_allclose(tree.levels, theirs[:, 2] ** 2 / 2, rtol=1e-9)
    assert same_partition(tree.cut(50), fcluster(theirs, 50, "maxclust"))


@given(SEEDS, st.integers(10, 400), st.integers(3, 7))
def test_levels_add_up_to_the_inertia(seed, rows, columns):
    analysis = quick(ratings(seed, rows, columns))
    assert len(analysis.levels) == rows - 1
    assert (np.diff(analysis.levels) <= 0).all()
    assert analysis.levels.sum() == pytest.approx(analysis.eigenvalues.sum(), rel=1e-10)
    assert analysis.levels[: analysis.k - 1].sum() / analysis.levels.sum() == pytest.approx(
        analysis.benkar.between_share
    )


@given(SEEDS, st.sampled_from(["ca", "mca", "pca"]), st.booleans())
def test_shuffling_the_rows_changes_nobodys_class(seed, method, weighted):
    rng = np.random.default_rng(seed)
    table, order = np.column_stack((ratings(seed, 600), rng.choice([0.1, 0.7, 1.3], 600))), rng.permutation(600)
    settings = {"method": method, "classes": 5, "columns": ["Q1", "Q2", "Q3", "Q4", "Q5"], "weights": "Q6" * weighted}
    before, after = quick(table, **settings), quick(table[order], **settings)
    assert np.array_equal(before.classes[order], after.classes)
    assert np.array_equal(before.max_probability[order], after.max_probability)


@given(SEEDS)
def test_reordering_the_columns_changes_nobodys_class(seed):
    table = ratings(seed, 600, 6)
    assert np.array_equal(quick(table, classes=5).classes, quick(table[:, ::-1], classes=5).classes)


def test_classes_are_numbered_along_the_first_axis():
    analysis = quick(ratings(3, 500), classes=7)
    first = analysis.row_coordinates[:, 0]
    centres = [
        np.average(first[analysis.classes == k], weights=analysis.row_masses[analysis.classes == k])
        for k in range(1, 8)
    ]
    assert centres == sorted(centres)


def test_nodes_are_numbered_as_benzecri_does():
    analysis = quick(ratings(0, 300, 3))
    layout, leaves = analysis.hierarchy.layout, analysis.hierarchy.tree.leaves
    assert leaves < 150
    assert layout.numbers[-1] == 599
    assert len(set(layout.numbers)) == len(layout.numbers)
    assert np.array_equal(layout.numbers[:leaves] <= 300, layout.size[:leaves] == 1)
    assert all(
        len(set(analysis.classes[meaning.rows_under(analysis.hierarchy, node)])) == 1
        for node in range(2 * leaves - analysis.k)
    )


@pytest.mark.parametrize("method", ["complete", "average", "single"])
def test_the_other_linkages_equal_scipy_on_the_unpooled_rows(method):
    table = counts(2, 60)
    analysis = quick(np.vstack((table, table[:25], table[:5])), linkage=method, classes=6)
    theirs = linkage(analysis.row_coordinates, method)
    assert_allclose(analysis.levels, theirs[::-1, 2], atol=1e-10)
    assert same_partition(analysis.classes, fcluster(theirs, 6, "maxclust"))
    assert analysis.hierarchy.tree.between_share(np.array(6)) == pytest.approx(analysis.benkar.between_share)


def test_fewer_axes_are_used_by_the_tree_and_by_benkar():
    analysis = quick(counts(4, 25, 6), axes=2, classes=3)
    points = analysis.row_coordinates[:, :2]
    assert_allclose(analysis.levels[::-1], naive_ward(points, analysis.row_masses)[0], rtol=1e-9)
    centre = np.average(points[analysis.classes == 1], axis=0, weights=analysis.row_masses[analysis.classes == 1])
    assert_allclose(analysis.table("distances")["dis K1"], ((points - centre) ** 2).sum(axis=1), atol=1e-12)


def test_pregrouping_is_marked_and_finds_clear_classes():
    from benkar_app.analysis import wording

    table = ratings(1, 3000, 12, noise=0.5)
    exact, rough = quick(table, classes=3), quick(table, classes=3, pregroup=100)
    assert (exact.classes == rough.classes).mean() > 0.99
    assert rough.hierarchy.tree.max_classes <= 100
    assert rough.hierarchy.tree.between_share(np.array(3)) == pytest.approx(rough.benkar.between_share)
    assert "approximate" in wording.headline(rough)
    assert "approximate" not in wording.headline(exact)
