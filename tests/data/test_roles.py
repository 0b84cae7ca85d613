import numpy as np
import pytest

from benkar_app import InputError, analyse
from tests.support import named, quick, ratings

ITEMS = ["Q1", "Q2", "Q3", "Q4", "Q5"]
RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("No", np.arange(1, 61)),
        ("Sheet", RNG.permutation(60) + 500),
        ("RespondentID", RNG.integers(10**6, 10**7, 60)),
        ("Date", 46000 + RNG.integers(0, 30, 60)),
        ("When", [f"2026-03-{day % 28 + 1:02}" for day in range(60)]),
        ("Σύνολο", ratings(0, 60).sum(axis=1)),
        ("Score", ratings(0, 60).sum(axis=1)),
        ("Age", RNG.integers(18, 80, 60)),
        ("Income", RNG.integers(500, 4000, 60)),
        ("Φύλο", RNG.integers(1, 3, 60)),
        ("weight", RNG.uniform(0.5, 2, 60)),
        ("Town", RNG.choice(["Athens", "Volos"], 60)),
        ("Other", [3] + [None] * 59),
    ],
)
@pytest.mark.parametrize("place", [0, 5])
def test_what_is_not_a_rating_is_never_analysed_and_never_hidden(name, values, place):
    frame = named(ratings(0, 60))
    frame.insert(place, name, values)
    analysis = quick(frame)
    assert (analysis.columns, len(analysis.rows)) == (ITEMS, 60)
    assert name in (analysis.settings.id, *(entry["name"] for entry in analysis.set_aside))


def test_a_table_of_counts_sorted_by_its_first_column_keeps_it():
    frame = named(np.sort(RNG.choice(400, (30, 1), replace=False), axis=0) + RNG.integers(0, 90, (30, 3)) * [0, 1, 1])
    frame.insert(0, "Town", [f"Town {number}" for number in range(30)])
    assert quick(frame).columns == ITEMS[:3]


def test_a_column_of_no_answers_is_not_a_row_number():
    frame = named([[10, 30, 5], [20, 12, 6], [7, 25, 9]]).set_axis(["No", "Yes", "Unsure"], axis=1)
    assert quick(frame).columns == ["No", "Yes", "Unsure"]


@pytest.mark.parametrize("code", [9, 99, 999, -1, -99])
def test_a_likely_missing_code_is_asked_about_before_it_distorts_anything(code):
    table = ratings(0, 60)
    table[[3, 8], [1, 4]] = code
    with pytest.raises(InputError, match=f"“Q2” holds {code} in row 4") as caught:
        analyse(named(table))
    assert caught.value.values == (code,)
    declared = quick(named(table), missing=[code])
    assert np.array_equal(declared.classes, quick(np.delete(table, [3, 8], axis=0)).classes)
    assert [entry["name"] for entry in declared.set_aside] == ["4", "9"]
    assert len(quick(named(table), missing=[], method="pca").rows) == 60


@pytest.mark.parametrize(
    "table",
    [
        RNG.integers(0, 11, (80, 4)),
        RNG.poisson(2.2, (300, 6)),
        RNG.integers(1, 101, (200, 4)),
        RNG.integers(-3, 4, (80, 4)),
    ],
)
def test_a_nine_or_ninety_nine_among_its_like_is_an_answer(table):
    assert quick(named(table), method="pca").columns == list(named(table))


def test_answers_in_words_go_to_mca_whatever_their_letter_case():
    frame = named(RNG.choice(["Ναι", "Όχι", "ΝΑΙ", " Ναι", None], (80, 3), p=[0.4, 0.4, 0.05, 0.05, 0.1]))
    analysis = quick(frame, blanks="category")
    assert analysis.settings.method == "mca"
    assert analysis.clean.features[:3] == ["Q1=Ναι", "Q1=Όχι", "Q1=(blank)"]
    assert len(quick(frame).rows) == len(frame.dropna()) < len(analysis.rows)
    with pytest.raises(InputError, match="use MCA"):
        quick(frame, method="ca", columns=ITEMS[:3])


def test_a_variable_with_hundreds_of_levels_is_caught_before_mca():
    with pytest.raises(InputError, match="“Q1” has 300 different answers"):
        quick(RNG.normal(size=(300, 2)), method="mca")
