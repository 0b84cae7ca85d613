import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benkar_app.analysis import wording
from benkar_app.stats.benkar import Benkar, evaluate, judge, memberships
from tests.support import INPUTS, literal_ca, of_file, quick, ratings

PAPER = [
    ([12.769, 41.496, 3.816, 20.147, 25.590], [0.077, 0.007, 0.8651, 0.031, 0.019]),
    ([5.770, 3.719, 21.824, 1.264, 2.229], [0.032, 0.078, 0.002, 0.6717, 0.216]),
    ([9.281, 5.912, 21.472, 1.164, 0.514], [0.003, 0.006, 0.001, 0.162, 0.829]),
    ([9.253, 4.365, 15.999, 2.087, 1.470], [0.015, 0.069, 0.005, 0.302, 0.6086]),
]


@pytest.mark.parametrize(("distances", "probabilities"), PAPER)
def test_the_papers_table_3(distances, probabilities):
    assert_allclose(memberships(np.array([distances]))[0], probabilities, atol=0.001)


@pytest.mark.parametrize(
    ("agree", "confident", "lowest", "agreement", "share", "verdict"),
    [(1416, 823, 0.2305, 0.8228, 0.4782, "not satisfactory"), (1638, 1208, 0.37, 0.9518, 0.7019, "satisfactory")],
)
def test_the_papers_counts_give_the_papers_verdicts(agree, confident, lowest, agreement, share, verdict):
    # Three kinds of row: sure and agreeing, unsure and agreeing, and sure but nearer to another class.
    frequency, largest = np.array([confident, agree - confident, 1721.0 - agree]), np.array([1, lowest, 0.9])
    unused = np.zeros((3, 5))
    result = Benkar(
        frequency,
        np.zeros(3, int),
        np.array([0, 0, 1]),
        unused,
        unused,
        unused,
        unused,
        largest,
        np.linspace(lowest, 1, 6),
        0,
    )
    assert (round(result.agreement, 4), round(result.confident_share, 4), result.verdict) == (agreement, share, verdict)


@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from(["squared", "euclidean"]), st.integers(2, 8))
def test_the_literal_route_through_the_augmented_table(seed, k, distance, bins):
    table = ratings(seed, 80)
    analysis = quick(table, classes=k, distance=distance, bins=bins)
    augmented = np.vstack((table, [table[analysis.classes == number].sum(axis=0) for number in range(1, k + 1)]))
    eigenvalues, points = literal_ca(augmented)
    distances = np.linalg.norm(points[:80, None] - points[80:], axis=2) ** (2 if distance == "squared" else 1)
    closeness = np.maximum(distances, 1e-100) ** -2
    probabilities = closeness / closeness.sum(axis=1, keepdims=True)
    largest, agrees = probabilities.max(axis=1), distances.argmin(axis=1) + 1 == analysis.classes
    sizes, edges = np.histogram(largest, bins)

    shown = analysis.table("distances")
    assert_allclose(shown.filter(like="dis "), distances, atol=1e-12)
    assert_allclose(shown.filter(like="P "), probabilities, atol=1e-10)
    assert_allclose(analysis.table("augmented").iloc[:, 1:], augmented)
    assert_allclose(analysis.table("augmented_eigenvalues")["Eigenvalue"], eigenvalues, rtol=1e-9)
    assert np.array_equal(analysis.nearest, distances.argmin(axis=1) + 1)
    assert analysis.table("probabilities")["All rows"].tolist() == sizes.tolist()
    assert (
        analysis.table("probabilities")["Agreeing rows"].tolist()
        == np.histogram(largest[agrees], bins, (largest.min() - 1e-12, largest.max() + 1e-12))[0].tolist()
    )
    assert analysis.agreement == pytest.approx(agrees.mean())
    assert analysis.confident_share == pytest.approx((agrees & (largest >= edges[-3])).mean())
    assert analysis.table("crossing").iloc[:, 1:-1].to_numpy().trace() == agrees.sum()


def test_a_row_on_a_centre_has_probability_one_and_a_tie_stays_at_home():
    points, ones = np.array([[-3.0], [-2], [-1], [0], [4], [2]]), np.ones(6)
    result = evaluate(points, ones / 6, ones, np.array([0, 0, 0, 1, 1, 1]))
    assert result.probabilities[1].tolist() == [1, 0]
    assert result.distances[3] == pytest.approx([4, 4])
    assert result.nearest[3] == 1


@pytest.mark.parametrize(
    ("share", "verdict"),
    [(0.7, "satisfactory"), (0.699, "borderline"), (0.5, "borderline"), (0.499, "not satisfactory")],
)
def test_the_thresholds(share, verdict):
    assert judge(share) == verdict


def test_a_narrow_range_does_not_mislead_the_verdict_and_the_text_says_so():
    analysis = of_file(INPUTS / "counts.csv", classes=3)
    assert analysis.confident_share == pytest.approx(5 / 9)
    assert (analysis.benkar.verdict_edge, analysis.benkar.verdict_share, analysis.verdict) == (0.8, 1, "satisfactory")
    assert "The verdict counts from 0.80" in wording.confident_share(analysis)


def test_a_partition_from_elsewhere_is_evaluated_like_our_own():
    table = ratings(2, 300, 4)
    own = quick(table, classes=4)
    given = quick(np.column_stack((table, 40 + own.classes)), columns=own.columns, partition="Q5")
    assert np.array_equal(given.classes, own.classes)
    assert_allclose(given.probabilities, own.probabilities, atol=1e-12)
    assert given.class_names == ["K1 Q5=41", "K2 Q5=42", "K3 Q5=43", "K4 Q5=44"]
    turned = quick(np.column_stack((table, 5 - own.classes)), columns=own.columns, partition="Q5")
    assert (turned.classes.tolist(), turned.class_names[0]) == ((5 - own.classes).tolist(), "K1")
    assert "another program" in wording.chance_sentence(given)


def test_a_partition_may_split_rows_of_one_profile():
    table = np.array([[1, 5, 1], [1, 5, 1], [1, 5, 2], [5, 1, 2], [5, 1, 2], [4, 1, 2.0]])
    analysis = quick(table, columns=["Q1", "Q2"], partition="Q3")
    assert analysis.classes[1] != analysis.classes[2]
    assert analysis.agreement == pytest.approx(5 / 6)
