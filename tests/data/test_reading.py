import csv
import datetime
import io
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benkar_app import InputError
from benkar_app.analysis.running import run
from benkar_app.analysis.settings import Settings
from benkar_app.data import limits
from benkar_app.data.grid import ImportOptions
from benkar_app.data.reading import read
from tests.support import INPUTS

BODY = "A,12,30,7\nB,40,11,9\nC,25,26,31\nD,8,14,50\n"
CLEAN = "Region,x,y,z\n" + BODY
VALUES = [[12, 30, 7], [40, 11, 9], [25, 26, 31], [8, 14, 50]]


def analysed(source, **options):
    return run(read(source, ImportOptions(**options)).dataset, Settings())


@pytest.mark.parametrize(
    "text",
    [
        "Nights spent, by region\n\n" + CLEAN,
        "Title,,,\n,,,\n" + CLEAN,
        "Exported:,2026-01-02\nRows:,4\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        ",Group,Group,Other\n" + CLEAN,
        "Region,x,y,z\n,(n),(n),(n)\n" + BODY,
        CLEAN + "\nSource: the statistical service\n",
        CLEAN + "Source: ELSTAT, 2026\n* provisional\n",
        CLEAN + "Πηγή: ΕΛΣΤΑΤ,,,\n",
        CLEAN + ",,,\n,,,\n",
        CLEAN + "Σύνολο,85,81,97\n",
        CLEAN + ",85,81,97\n",
        CLEAN + "Average,21.25,20.25,24.25\n",
        CLEAN.replace("\nC", "\n\n   \nC"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("Region", ""),
        CLEAN.replace("Region,", ""),
        CLEAN.replace("x,y,z", "2019,2020,2021"),
        CLEAN.replace("x,y,z", "x,x,"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", "\xa0\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("12", "1.2e1").replace("30", "+30.0"),
        "".join(", ".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
        "Region,x,y,z,All\nA,12,30,7,49\nB,40,11,9,60\nC,25,26,31,82\nD,8,14,50,72\n",
        "Region,Date,x,y,z\n"
        + BODY.replace(",", ",3 Jan 2026,", 1)
        .replace("B,", "B,4 Jan 2026,")
        .replace("C,", "C,5 Jan 2026,")
        .replace("D,", "D,6 Jan 2026,"),
        BODY,
    ],
)
def test_ordinary_mess_reads_as_the_clean_table(text):
    analysis = analysed(text)
    assert analysis.clean.values.tolist() == VALUES
    assert analysis.rows == ["A", "B", "C", "D"]


def test_titles_and_footnotes_are_kept_as_notes():
    assert read("Nights\n" + CLEAN + "Source: ELSTAT\n").dataset.notes == ("Nights", "Source: ELSTAT")


def test_years_label_the_rows():
    analysis = analysed(
        "Period,x,y,z\n" + BODY.replace("A", "2005").replace("B", "2010").replace("C", "2015").replace("D", "2020")
    )
    assert (analysis.rows, analysis.columns) == (["2005", "2010", "2015", "2020"], ["x", "y", "z"])


def test_a_company_called_total_and_a_country_called_na_stay():
    analysis = analysed(CLEAN.replace("D,", "Total,").replace("B,", "NA,"))
    assert analysis.rows == ["A", "NA", "C", "Total"]


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "-", "#N/A", "#DIV/0!", "NaN", " "])
def test_a_cell_with_no_value_sets_its_row_aside(mark):
    analysis = analysed(CLEAN + f"E,3,{mark},4\n")
    assert analysis.clean.values.tolist() == VALUES
    assert analysis.set_aside == [{"name": "E", "reason": "no value for “y”"}]


def test_only_empty_cells_and_dashes_can_be_read_as_zero():
    analysis = run(read(CLEAN + "E,3,,4\nF,-,1,4\nG,#REF!,1,2\n").dataset, Settings(blanks="zero"))
    assert analysis.clean.values[4:].tolist() == [[3, 0, 4], [0, 1, 4]]
    assert [entry["name"] for entry in analysis.set_aside] == ["G"]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ("1.234;5,5", 1234),
        ("1.234;5.5", 1.234),
        ("1.234;1.000.000", 1234),
        ("1,234;0,5", 1.234),
        ("1 234,5;7", 1234.5),
        ("1.234;0.125", 1.234),
    ],
)
def test_the_rest_of_the_file_settles_a_number(cells, first):
    assert analysed(f"Region;x;y\nA;{cells}\nB;3;4\nC;5;9\n").clean.values[0, 0] == first


def test_a_number_that_nothing_settles_is_asked_about():
    text = "Region;x;y\nA;1.234;7\nB;3;4\nC;5;9\n"
    with pytest.raises(InputError, match=r"“1.234” in column “x”, row 1") as caught:
        read(text)
    assert caught.value.code == "decimal"
    assert [analysed(text, decimal=mark).clean.values[0, 0] for mark in ".,"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b,c\n", "no rows"),
        ("x\n1\n5\n2\n", "only one column"),
        ("Region,x\nA,1\nB,2\n", "only “x”"),
        ("Region,x,y\nA,1,2\nB,1,2\nC,2,4\n", "same profile"),
        ("Region,x,y\nA,0.1,0.2\nB,0.3,0.6\nC,0.7,1.4\n", "same profile"),
        ("Region,x,y\nA,1,2\n", "at least two rows"),
        (CLEAN.replace("26", "inf"), "“C”.*“y”.*infinite"),
        (CLEAN.replace("26", "1e300"), "“C”.*“y”.*too large"),
        (CLEAN.replace("26", "about 26"), "“C”.*“y”.*about 26"),
        (CLEAN.replace("12", "1O"), "“A”.*“x”.*1O"),
        (CLEAN.replace("26", "2,600"), "Line 4 has 5 values"),
        (CLEAN.replace("B,", '"B,'), "line 3 is never closed"),
        (CLEAN.replace(",9", ',"9'), "line 3 is never closed"),
    ],
)
def test_bad_input_names_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        analysed(text)


@settings(max_examples=150)
@given(st.data())
def test_a_table_written_in_any_ordinary_dialect_reads_back(tmp_path_factory, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    rng = np.random.default_rng(data.draw(st.integers(0, 10**6)))
    decimals, separator, encoding = pick(0, 1, 2), pick(",", ";", "\t"), pick("utf-8", "utf-8-sig", "utf-16", "cp1253")
    decimal, grouped = pick(".", ","), decimals and pick(False, True)
    values = np.round(rng.uniform(1, pick(9, 900, 9e6), (rng.integers(6, 40), rng.integers(2, 7))), decimals)
    names = ["Κουζίνα", "Νυχτερινή ζωή", "Ασφάλεια, γενικά", "Φιλικότητα", 'Το "κέντρο"', "Τιμές;"][: values.shape[1]]
    labels = [pick("Περιοχή {}", "R{}", "Αθήνα, τομέας {}").format(number) for number in range(len(values))]
    marks = str.maketrans(",.", ".,") if decimal == "," else {}
    lines = [
        [label, *(format(value, f"{',' * bool(grouped)}.{decimals}f").translate(marks) for value in line)]
        for label, line in zip(labels, values, strict=True)
    ]
    above, below = pick([], [["Έρευνα 2026"]], [["Έρευνα 2026"], []]), pick([], [[]], [[], ["Πηγή: ΕΛΣΤΑΤ"]])
    output = io.StringIO()
    writer = csv.writer(
        output, delimiter=separator, lineterminator=pick("\n", "\r\n"), quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    )
    writer.writerows([*above, [pick("Όνομα", ""), *names], *lines, *below])
    path = tmp_path_factory.mktemp("Δεδομένα") / "έρευνα.CSV"
    path.write_bytes(output.getvalue().encode(encoding))

    dataset = read(path).dataset
    assert dataset.names[1:] == names
    assert dataset.labels(dataset.names[0]).to_pylist() == labels
    assert np.array_equal(np.column_stack([dataset[name].numbers for name in names]), values)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Α/Α;Δ1;Δ2", "utf-8"), ("Α/Α;Δ1;Δ2", "cp1253"), ("ID;Τιμή;Φύλο", "cp1253"), ("Région;Hôtel;Café", "cp1252")],
)
def test_a_short_header_over_many_digits_keeps_its_letters(tmp_path, text, encoding):
    (path := tmp_path / "t.csv").write_bytes((text + "\n" + "1;2;3\n" * 500).encode(encoding))
    assert read(path).dataset.names == text.split(";")


def workbook(path, cells=(), notes_first=False):
    book = openpyxl.Workbook()
    if notes_first:
        book.active.append(["Read me", "Ratings run from 1 to 5"])
    sheet = book.create_sheet("Δεδομένα") if notes_first else book.active
    for line in [["Region", "x", "y", "z"], *([label, *values] for label, values in zip("ABCD", VALUES, strict=True))]:
        sheet.append(line)
    for place, value in dict(cells).items():
        sheet[place] = value
    book.save(path)
    return path


def test_a_workbook_with_a_notes_sheet_dates_and_error_cells(tmp_path):
    dates = {f"E{row}": datetime.datetime(2026, 1, row, 9, 30) for row in range(2, 7)}
    path = workbook(
        tmp_path / "t.xlsx", {"E1": "When", "A6": "E", "B6": "#DIV/0!", "C6": 1, "D6": 2, **dates}, notes_first=True
    )
    analysis = analysed(path)
    assert analysis.clean.values.tolist() == VALUES
    assert [entry["name"] for entry in analysis.set_aside] == ["E", "When"]
    assert [entry["name"] for entry in run(read(path).dataset, Settings(blanks="zero")).set_aside] == ["E", "When"]
    with pytest.raises(InputError, match="sheets are: Sheet, Δεδομένα"):
        read(path, ImportOptions(sheet="Data"))


def test_the_header_row_is_counted_as_the_spreadsheet_shows_it(tmp_path):
    book = openpyxl.Workbook()
    for row, line in enumerate(csv.reader(io.StringIO(CLEAN)), 4):
        for column, cell in enumerate(line, 3):
            book.active.cell(row, column, cell)
    book.save(path := tmp_path / "t.xlsx")
    assert read(path).options.header_row == 4
    assert analysed(path, header_row=4).clean.values.tolist() == VALUES


@pytest.mark.parametrize("name", ["counts.xls", "counts.ods"])
def test_older_and_open_workbooks(name):
    assert np.array_equal(analysed(INPUTS / name).clean.values, analysed(INPUTS / "counts.csv").clean.values)


@pytest.mark.parametrize(("ending", "write"), [(".dta", pyreadstat.write_dta), (".sav", pyreadstat.write_sav)])
def test_labels_come_with_spss_and_stata_files(tmp_path, ending, write):
    frame = pd.DataFrame(VALUES, columns=["x", "y", "z"]).assign(sex=[1, 2, 2, 1])
    write(
        frame,
        str(tmp_path / f"t{ending}"),
        column_labels=["Τιμές", "", "", ""],
        variable_value_labels={"sex": {1: "M", 2: "F"}},
    )
    dataset = read((tmp_path / f"t{ending}").rename(tmp_path / f"έρευνα{ending}")).dataset
    assert (dataset["x"].title, dataset["sex"].categories[1]) == ("x: Τιμές", ["M", "F"])
    assert dataset["τιμες"].numbers.tolist() == [12, 40, 25, 8]


def test_a_declared_range_of_missing_codes(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"x": [1, 97, 3, 99.0]}), str(tmp_path / "t.sav"), missing_ranges={"x": [{"lo": 90, "hi": 99}]}
    )
    assert read(tmp_path / "t.sav").dataset["x"].is_missing.tolist() == [False, True, False, True]


def test_a_stray_far_cell_is_refused_before_memory_is_spent(tmp_path):
    with pytest.raises(InputError, match=r"too large.*1,048,576 rows and 16,384 columns"):
        read(workbook(tmp_path / "t.xlsx", {"XFD1048576": 1}))


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 5 * 10**6)
    with zipfile.ZipFile(path := workbook(tmp_path / "t.xlsx"), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 10**7)
    with pytest.raises(InputError, match=r"too large.*10 MB"):
        read(path)


def test_too_many_columns_are_refused():
    assert (limits.ROWS >= 2e6, limits.COLUMNS >= 5000, limits.CELLS >= 1e8) == (True, True, True)
    with pytest.raises(InputError, match="20,001 columns"):
        read(("1," * 20_000 + "1\n") * 3)


@pytest.mark.parametrize(
    "name",
    [
        "survey-web-form.csv",
        "counts-thousands.csv",
        "counts-with-totals.csv",
        "survey-unicode-text.txt",
        "survey-titled.xlsx",
        "survey.sav",
    ],
)
def test_a_mangled_file_gives_a_result_or_a_message(tmp_path, name):
    rng, original, outcomes = random.Random(name), (INPUTS / name).read_bytes(), set()
    scraps = [
        b"",
        b'"',
        b",",
        b";",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"-",
        b"1e999",
        b"1.000",
        b"Total",
        b"\t",
        b" ",
        b"NA",
        b"\x1e",
    ]
    for _trial in range(120):
        content = bytearray(original)
        for _change in range(rng.choice((1, 1, 3, 12))):
            place = rng.randrange(len(content) + 1)
            content[place : place + rng.choice((0, 1, 1, 8, 5000))] = rng.choice(scraps)
        (path := tmp_path / name).write_bytes(content)
        try:
            outcomes.add(bool(np.isfinite(analysed(path).max_probability).all()))
        except InputError as error:
            outcomes.add(len(str(error)) > 10)
    assert outcomes == {True}


def test_a_header_of_two_rows_keeps_its_groups():
    text = "Graduates\nFather,Women,,Men,,Total\n,College,Job,College,Job,\n"
    text += "A,5,7,9,2,23\nB,3,1,4,8,16\nC,6,6,1,5,18\nD,2,9,3,3,17\n"
    dataset = read(text).dataset
    assert dataset.names == ["Father", "Women: College", "Women: Job", "Men: College", "Men: Job", "Total"]
    assert dataset.notes == ("Graduates",)
    spanned = read(text.replace("Women,,Men,", "Status,,,").replace("College,Job,\n", "School,Other,\n")).dataset
    assert (spanned.names, spanned.notes) == (
        ["Father", "College", "Job", "School", "Other", "Total"],
        ("Graduates", "Status"),
    )


@pytest.mark.parametrize("repeat", ["", "Male"])
def test_two_columns_name_the_rows_together(repeat):
    text = f"Sex,Hair,Brown,Blue\nMale,Black,32,11\n{repeat},Red,10,10\nFemale,Black,36,9\n,Red,16,7\nTotal,,94,37\n"
    analysis = analysed(text)
    assert analysis.rows == ["Male: Black", "Male: Red", "Female: Black", "Female: Red"]
    assert (analysis.columns, analysis.dataset["Sex"].missing_count) == (["Brown", "Blue"], 0)


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Name,Sex,Height,Weight,\n,,cm,kg,yr", ["Name", "Sex", "Height", "Weight", "V5"]),
        ("Table 1,,,,Source: ELSTAT\nName,Sex,N,N,M", ["Name", "Sex", "N", "N (2)", "M"]),
    ],
)
def test_units_a_title_and_a_repeated_or_blank_name_change_nothing(head, names):
    people = ["Anna", "Anna", "", "Eleni", "Kostas", "Nikos", "Maria", "Petros"]
    rows = [f"{name},{'FM'[row % 2]},{160 + row},{70 - row},{20 + row % 3}" for row, name in enumerate(people)]
    dataset = read("\n".join([head, *rows])).dataset
    assert dataset.names == names and dataset["Name"].missing_count == 1
