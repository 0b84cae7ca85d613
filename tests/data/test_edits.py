import numpy as np
import pytest

from benkar_app import InputError
from benkar_app.data import edits
from benkar_app.data.dataset import RowUse
from benkar_app.data.reading import read
from benkar_app.data.searching import find_next


def shown(dataset):
    return [dataset.names, *([each.cells.shown(row) for each in dataset.variables] for row in range(len(dataset)))]


@pytest.fixture
def data():
    return read("Name,Q,Says,Age\nAnna,1,Agree,20\nBen,5,disagree,35\nCleo,99,agree,50\nDan,2,Agree,\n").dataset


def test_a_pasted_block_grows_the_table_and_leaves_the_original_alone(data):
    before = shown(data)
    pasted = edits.paste(data, np.array([3, 4]), 3, edits.pasted_block('7,5\t"a\tb"\r\n\t007\r\n', ","))
    assert shown(pasted)[4:] == [["Dan", "2", "Agree", "7.5", "a\tb"], ["", "", "", "", "007"]]
    assert shown(data) == before


def test_rows_and_columns_come_and_go(data):
    changed = edits.rename_column(edits.insert_column(edits.delete_columns(data, ["Says", "Age"]), 1, "Q"), "Q", "R")
    changed = edits.insert_rows(edits.delete_rows(changed, np.array([0, 2])), 1)
    assert shown(changed) == [["Name", "Q (2)", "R"], ["Ben", "", "5"], ["", "", ""], ["Dan", "", "2"]]
    with pytest.raises(InputError, match="no other column"):
        edits.rename_column(data, "Q", "Age")
    with pytest.raises(InputError, match="at least one row"):
        edits.delete_rows(data, np.arange(4))


def test_mapping_keeps_the_words_as_labels(data):
    variable = edits.map_answers(data, ["Says"], {"Agree": 4, "disagree": 2})["Says"]
    assert (variable.numbers.tolist(), variable.value_labels) == ([4, 2, 4, 4], {4: "Agree", 2: "disagree"})


def test_reversing_leaves_codes_alone(data):
    assert edits.reverse_scale(data, ["Q"], 1, 5)["Q"].numbers.tolist() == [5, 1, 99, 4]


def test_a_band_includes_its_lower_end(data):
    codes, names = edits.cut_into_bands(data, "Age", np.array([50, 30]))["Age (bands)"].categories
    assert (codes.tolist(), names) == ([0, 1, 2, -1], ["under 30", "30 to under 50", "50 or more"])


def test_transposing_carries_no_missing_code_over_as_a_number(data):
    data = edits.use_rows(edits.declare_missing(data, {"Q": [99]}), np.array([1]), RowUse.FILTERED_OUT)
    assert shown(edits.transpose(data, "Name", ["Q", "Age"])) == [
        ["Variable", "Anna", "Cleo", "Dan"],
        ["Q", "1", "", "2"],
        ["Age", "20", "50", ""],
    ]


def test_cross_tabulating_counts_weights(data):
    table = edits.cross_tabulate(data, "Says", "Q", weights="Age")
    assert shown(table) == [
        ["Says", "1", "2", "5", "99"],
        ["Agree", "20", "0", "0", "50"],
        ["disagree", "0", "0", "35", "0"],
    ]
    assert "3 of 4 rows" in table.notes[0]


def test_finding_wraps_round(data):
    rows = np.arange(4)
    assert find_next(data, "AGREE", ".", rows, (0, 2)) == (1, "Says", 4)
    assert find_next(data, "5", ".", rows, (3, 0)) == (1, "Q", 1)
    assert find_next(data, "zebra", ".", rows, (0, 0)) is None
