"""Every file in tests/inputs gives its known result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benkar_app import InputError
from tests.support import INPUTS, of_file

SURVEY = ([0.051201, 0.034245, 0.012936, 0.012009], [0.035893, 0.025598, 0.006879], [14, 15, 19], 48, 39, 0.7757)
COUNTS = ([0.099426, 0.058054, 0.029337], [0.069056, 0.049950, 0.026499], [2, 2, 5], 9, 5, 0.9414)
STRIP = ([0.112804], [0.080515, 0.018323, 0.006912], [2, 3, 4], 9, 7, 0.9204)
GREEK = ["Αξιοθέατα", "Κουζίνα", "Νυχτερινή ζωή", "Ασφάλεια", "Φιλικότητα"]
FILES = {
    "survey.csv": (SURVEY, "I1", []),
    "survey-greek-excel.csv": (SURVEY, "I1", []),
    "survey-unicode-text.txt": (SURVEY, "I1", []),
    "survey-decimal-comma.csv": (SURVEY, "I1", []),
    "survey-numbered.csv": (SURVEY, "1001", []),
    "survey-no-labels.csv": (SURVEY, "1", []),
    "survey-repeated-labels.csv": (SURVEY, "Maria", []),
    "survey-odd-labels.csv": (SURVEY, "=1+1", []),
    "survey-web-form.csv": (SURVEY, "04/05/2026 09:00:00", ["Comments"]),
    "survey-titled.xlsx": (SURVEY, "I1", []),
    "survey-blanks.csv": (SURVEY, "I1", ["I49", "I50", "I51"]),
    "survey.sav": (SURVEY, "I1", ["I49", "I50", "I51"]),
    "counts.csv": (COUNTS, "Region A", []),
    "counts-with-totals.csv": (COUNTS, "Region A", ["Total", "Total"]),
    "counts-thousands.csv": (COUNTS, "Region A", []),
    "counts-empty-margins.csv": (COUNTS, "Region A", ["Region J", "Yacht"]),
    "counts-two-columns.csv": (STRIP, "Region A", []),
}


@pytest.mark.parametrize("name", FILES)
def test_known_result(name):
    (eigenvalues, levels, sizes, agree, confident, edge), first, aside = FILES[name]
    analysis = of_file(INPUTS / name, classes=3)
    assert_allclose(analysis.eigenvalues, eigenvalues, atol=5e-7)
    assert_allclose(analysis.levels[:3], levels, atol=5e-7)
    assert sorted(np.bincount(analysis.classes)[1:]) == sizes
    assert (analysis.agreement * sum(sizes), analysis.confident_share * sum(sizes)) == pytest.approx((agree, confident))
    assert analysis.benkar.confident_edge == pytest.approx(edge, abs=5e-5)
    assert analysis.rows[0] == first
    assert [entry["name"] for entry in analysis.set_aside] == aside
    if name.startswith("survey"):
        assert [title.split(": ")[-1] for title in analysis.clean.features] == GREEK


def test_three_rows_allow_two_or_three_classes():
    assert [of_file(INPUTS / "counts-three-rows.csv", classes=k).k for k in (None, 2, 3)] == [2, 2, 3]
    with pytest.raises(InputError, match="from 2 to 3"):
        of_file(INPUTS / "counts-three-rows.csv", classes=4)


@pytest.mark.parametrize(
    ("name", "words"), [("counts-negative.csv", "Region C.*Rooms.*-12"), ("counts-typo.csv", "Region E.*Hotel.*1O4")]
)
def test_a_bad_cell_is_named(name, words):
    with pytest.raises(InputError, match=words):
        of_file(INPUTS / name)
