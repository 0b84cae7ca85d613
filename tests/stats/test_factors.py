import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benkar_app.analysis import meaning
from benkar_app.stats.pooling import distinct_rows, pool
from tests.support import counts, frame_of, literal_ca, quick, reference, same_partition, signs_to_match


def check_aids(ours, theirs, signs, tolerance, lines=slice(None)):
    assert_allclose(ours.coordinates[lines] * signs, theirs["coord"], rtol=0, atol=tolerance)
    assert_allclose(ours.squared_cosines[lines], theirs["cos2"], rtol=0, atol=tolerance)
    if "contrib" in theirs:
        assert_allclose(ours.contributions[lines], theirs["contrib"], rtol=0, atol=tolerance)


def row_aids(analysis):
    return analysis.space.aids(analysis.row_coordinates, analysis.row_masses)


@pytest.mark.parametrize("name", ["children", "smoke", "large"])
def test_ca_and_the_tree_match_factominer(name):
    expected = reference(name)
    frame = frame_of(expected["table"])
    analysis = quick(frame)
    signs = signs_to_match(analysis.row_coordinates, expected["rows"]["coord"])
    assert_allclose(analysis.eigenvalues, expected["eigenvalues"], rtol=1e-9)
    check_aids(row_aids(analysis), expected["rows"], signs, 1e-9)
    check_aids(analysis.space.columns, expected["columns"], signs, 1e-9)
    assert_allclose(row_aids(analysis).inertia_shares * analysis.space.inertia, expected["row_inertia"], rtol=1e-9)
    assert_allclose(
        analysis.space.columns.inertia_shares * analysis.space.inertia, expected["column_inertia"], rtol=1e-9
    )
    assert_allclose(analysis.levels, expected["levels"], rtol=1e-9)
    assert analysis.k == (expected["suggested"] or 2)
    for k, classes in expected["classes"].items():
        assert same_partition(quick(frame, classes=int(k)).classes, classes)


def test_supplementary_rows_and_columns_match_factominer():
    expected = reference("children_supplementary")
    frame = frame_of(expected["table"])
    analysis = quick(
        frame, columns=frame.columns[:5], supplementary=frame.columns[5:], supplementary_rows=frame.index[14:]
    )
    signs, found = (
        signs_to_match(analysis.space.columns.coordinates, expected["active"]["coord"]),
        meaning.extras(analysis),
    )
    assert found.names == expected["rows"]["names"] + expected["columns"]["names"]
    check_aids(found.aids, expected["rows"], signs, 1e-8, slice(4))
    check_aids(found.aids, expected["columns"], signs, 1e-8, slice(4, None))


def test_mca_matches_factominer():
    expected = reference("tea")
    frame = pd.DataFrame(expected["table"])
    analysis = quick(frame, method="mca", columns=frame.columns[:18], supplementary=frame.columns[18:])
    signs = signs_to_match(analysis.row_coordinates[:40], expected["rows"]["coord"])
    assert_allclose(analysis.eigenvalues, expected["eigenvalues"], atol=1e-8)
    check_aids(row_aids(analysis), expected["rows"], signs, 1e-8, slice(40))
    order = [analysis.clean.features.index(name) for name in expected["categories"]["names"]]
    check_aids(analysis.space.columns, expected["categories"], signs, 1e-8, order)
    found = meaning.extras(analysis)
    check_aids(
        found.aids,
        expected["supplementary"],
        signs,
        1e-8,
        [found.names.index(name) for name in expected["supplementary"]["names"]],
    )
    assert_allclose(found.aids.coordinates[found.names.index("age")] * signs, expected["age"], atol=1e-8)

    table = analysis.table("eigenvalues").dropna()
    assert_allclose(table["Adjusted"], expected["adjusted"], atol=1e-8)
    assert_allclose(table["Greenacre"], expected["greenacre"], atol=1e-8)
    assert_allclose(table["Benzécri"], np.array(expected["adjusted"]) / sum(expected["adjusted"]), atol=1e-8)
    burt = analysis.table("burt").set_index("Category")
    assert burt.loc["Tea=green", "sugar=sugar"] == ((frame["Tea"] == "green") & (frame["sugar"] == "sugar")).sum()


@pytest.mark.parametrize("kind", ["standardised", "raw"])
def test_pca_matches_factominer(kind):
    data = reference("arrests")
    frame, expected = pd.DataFrame(data["table"], data["names"]), data[kind]
    roles = {
        "columns": frame.columns[:4],
        "supplementary": ["Region", "Area"],
        "supplementary_rows": data["names"][47:],
    }
    analysis = quick(frame, method="pca", standardise=kind == "standardised", **roles)
    signs, found = signs_to_match(analysis.row_coordinates, expected["rows"]["coord"]), meaning.extras(analysis)
    assert_allclose(analysis.eigenvalues, expected["eigenvalues"], rtol=1e-8)
    check_aids(row_aids(analysis), expected["rows"], signs, 1e-8)
    check_aids(analysis.space.columns, expected["columns"], signs, 1e-8)
    check_aids(found.aids, expected["extra_rows"], signs, 1e-8, slice(3))
    check_aids(
        found.aids,
        expected["regions"],
        signs,
        1e-8,
        [found.names.index(f"Region={name}") for name in expected["regions"]["names"]],
    )
    assert_allclose(found.aids.coordinates[-1] * signs, expected["area"], rtol=1e-8)


@given(st.integers(0, 10**6), st.integers(3, 30), st.integers(2, 12))
def test_tall_and_wide_tables_follow_the_textbook_and_never_mirror(seed, rows, columns):
    table = counts(seed, rows, columns)
    analysis, (eigenvalues, coordinates) = quick(table), literal_ca(table)
    assert_allclose(analysis.eigenvalues, eigenvalues, rtol=1e-9)
    assert_allclose(
        analysis.row_coordinates * signs_to_match(analysis.row_coordinates, coordinates), coordinates, atol=1e-9
    )
    placed = analysis.space.columns.coordinates
    assert (placed[np.abs(placed).argmax(axis=0), np.arange(placed.shape[1])] > 0).all()


def test_a_tiny_eigenvalue_keeps_its_precision_and_a_null_one_is_dropped():
    table = counts(1, 400, 4)
    nearly = np.column_stack((table, table[:, 0] * (1 + 1e-6 * np.random.default_rng(0).normal(size=400))))
    assert_allclose(quick(nearly).eigenvalues, literal_ca(nearly)[0], rtol=1e-7)
    assert quick(nearly).eigenvalues[-1] < 1e-12
    assert len(quick(np.column_stack((table, 3 * table[:, 0]))).eigenvalues) == 3


def test_pooling_survives_colliding_hashes():
    # Values that differ in their last bits only are the worst case for the hash.
    table = 1 + np.random.default_rng(0).integers(0, 40, (5000, 3)) * 2.0**-52
    first, index = distinct_rows(table, np.arange(3))
    assert len(first) == len(np.unique(table, axis=0))
    assert np.array_equal(table[first][index], table)
    assert len(pool(np.array([[0.0, 1], [-0.0, 1]])).values) == 1
