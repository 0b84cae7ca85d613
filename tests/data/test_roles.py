from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benkar_app import InputError, analyse
from benkar_app.analysis.running import run
from benkar_app.analysis.settings import Settings
from benkar_app.data.reading import from_frame, read
from benkar_app.data.roles import guess_roles
from benkar_app.data.scales import likely_missing_codes
from benkar_app.progress import Progress
from benkar_app.report.data_files import save_data
from tests.support import counts, named, of_file, quick, ratings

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
        ("Ηλικιακή ομάδα:", RNG.integers(1, 6, 60)),
        ("filter_$", RNG.integers(0, 2, 60)),
        ("Share", RNG.uniform(0, 1, 60)),
        ("Φύλο", RNG.integers(1, 3, 60)),
        ("weight", RNG.uniform(0.5, 2, 60)),
        ("year", RNG.choice([2014, 2016], 60)),
        ("wtssall", RNG.uniform(0.5, 1.5, 60)),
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
    assert analysis.clean.features[:3] == ["Q1=Ναι", "Q1=Όχι", "Q1=(no answer)"]
    assert len(quick(frame).rows) == len(frame.dropna()) < len(analysis.rows)
    with pytest.raises(InputError, match="use MCA"):
        quick(frame, method="ca", columns=ITEMS[:3])


def test_a_variable_with_hundreds_of_levels_is_caught_before_mca():
    with pytest.raises(InputError, match="“Q1” has 300 different answers"):
        quick(RNG.normal(size=(300, 2)), method="mca")


def from_text(text, **settings):
    return run(read(text.replace(" / ", "\n")).dataset, Settings(**settings))


LINES = ("10,20,4", "5,12,9", "2,8,30", "9,1,12")


def with_labels(header, *labels):
    return " / ".join([header, *map(",".join, zip(labels, LINES, strict=True))])


@pytest.mark.parametrize(
    "text",
    [
        with_labels("Date,A,B,C", "05-Jan-24", "12-Feb-24", "26-Mar-24", "02-Apr-24"),
        with_labels("Day,A,B,C", "5-Ιουλ", "9-Ιουλ", "6-Αυγ", "2-Σεπ"),
        with_labels("Trade,A,B,C", "10 - Food", "13 - Textiles", "20 - Chemicals", "31 - Furniture"),
        with_labels("Stars,A,B,C", *"1234"),
        with_labels("Age,A,B,C", "18", "25", "35", "50"),
        with_labels("Region,1981,1991,2011", *"wxyz"),
        with_labels("Region,1.1,1.2,2.1", *"wxyz"),
        with_labels("Region,3. Food,7. Bars,5. Sights", *"wxyz"),
        with_labels(",0,1,2", "w", "x", "y", "z"),
        with_labels("Region,A,B,C", *"wxyz") + " / All,26,41,55",
        with_labels("Region,A,B,C", *"wxyz") + " / Μέση τιμή,6.5,10.25,13.75 / SD,3.7,7.9,11.3",
        "Region,A,B,C,Mean score / w,10,20,4,11.33 / x,5,12,9,8.67 / y,2,8,30,13.33 / z,9,1,12,7.33",
        "Region,A,B,SumA,C,All,% / w,10,20,30,4,34,28 / x,5,12,17,9,26,21 / y,2,8,10,30,40,33 / z,9,1,10,12,22,18",
    ],
)
def test_labels_headers_and_margins_that_are_numbers_stay_out_of_the_table(text):
    assert from_text(text).clean.values.tolist() == [[10, 20, 4], [5, 12, 9], [2, 8, 30], [9, 1, 12]]


def test_a_first_row_that_could_be_the_header_is_asked_about():
    with pytest.raises(InputError, match="“Nights 1 2 7”, could be the header or data"):
        from_text(with_labels("Nights,1,2,7", *"wxyz"))


def test_a_first_row_that_only_looks_like_names_is_data():
    assert from_text("Region,A,B,C / X,1985,1990,1999 / Y,500,1200,30 / Z,7,80,900").rows == ["X", "Y", "Z"]
    with pytest.raises(InputError, match=r"“X”.*refused"):
        from_text("Region,A,B,C / X,refused,refused,refused / Y,500,1200,30 / Z,7,80,900 / W,3,4,5")


def test_the_margins_of_a_table_of_percentages():
    text = "Region,A,B,C,Total / X,10%,20%,70%,100% / Y,50%,30%,20%,100% / Z,20%,35%,45%,100% / Total,27%,28%,45%,100%"
    assert [entry["name"] for entry in from_text(text).set_aside] == ["Total", "Total"]


def test_real_variables_that_resemble_numbering_or_totals_stay():
    rankings = named(np.column_stack([RNG.permutation(30) + 1 for _judge in range(3)]))
    assert quick(rankings).columns == ITEMS[:3]
    blood = named(RNG.normal([90, 50, 200], 9, (30, 3))).set_axis(["Glucose", "HDL", "Total cholesterol"], axis=1)
    assert len(quick(blood, method="pca").columns) == 3
    assert quick(named(RNG.integers(1, 10, (60, 5)))).columns == ITEMS
    assert "dis" in quick(blood.rename(columns={"HDL": "dis"}), method="pca").columns  # a distance, not a DIS class


def test_data_saved_with_its_classes_gives_the_same_analysis(tmp_path):
    first = quick(named(ratings(0, 60)))
    save_data(tmp_path / "t.csv", first.dataset, first, Progress())
    assert of_file(tmp_path / "t.csv").columns == of_file(tmp_path / "t.csv", partition="FACOR").columns == ITEMS


@pytest.mark.parametrize(
    ("low", "top", "odd"), [(1, 5, [99, 33]), (1, 5, [55]), (1, 5, [9, 3.5]), (0, 1, [9]), (0, 4, [9]), (1, 20, [99])]
)
def test_a_value_off_the_scale_is_asked_about_whatever_else_is_odd(low, top, odd):
    table = np.random.default_rng(1).integers(low, top + 1, (60, 5)).astype(float)
    table[: len(odd), 2] = odd
    with pytest.raises(InputError, match="off the scale") as caught:
        analyse(named(table))
    assert odd[0] in caught.value.values


def test_numbered_categories_stay_apart_and_a_survey_in_words_goes_to_mca():
    frame = named(RNG.choice(["Καθόλου", "Λίγο", "Πολύ"], (60, 4))).assign(
        Nights=RNG.integers(1, 9, 60), Children=RNG.integers(0, 4, 60)
    )
    analysis = quick(frame.assign(Stay=RNG.choice(["4-star hotel", "4-star resort", "5-star hotel"], 60)))
    assert analysis.settings.method == "mca"
    assert len(analysis.clean.categories[-1]) == 3


def test_a_population_is_not_analysed_with_the_answers_nor_twice_with_its_province():
    rng = np.random.default_rng(0)
    province, answers = rng.integers(0, 6, 300), rng.integers(1, [3, 3, 5, 7], (300, 4))
    frame = named(answers).assign(province=np.array(list("ABCDEF"))[province], population=105_780 * (1 + province))
    dataset = from_frame(frame)[0]
    assert guess_roles(dataset, False)["population"].role == "supplementary"
    in_mca = guess_roles(dataset, True)
    assert [name for name in dataset.names if in_mca[name].role != "active"] == ["population"]


def labelled_survey():
    frame = named(ratings(0, 200, 4)).assign(vote=np.arange(200) % 3 + 1, wave=1, europe=np.arange(200) * 7 % 11 + 1)
    frame.loc[3, "Q1"] = 44
    dataset = from_frame(frame)[0]
    steps = dict.fromkeys([1.0, 2.0, 3.0, 4.0, 5.0], "step")
    labels = dict.fromkeys(["Q1", "Q2", "Q3", "Q4"], steps) | {"vote": {1.0: "A", 2.0: "B", 3.0: "C"}}
    return dataset.with_variables(*(replace(dataset[name], value_labels=each) for name, each in labels.items()))


def test_neither_a_constant_nor_a_party_is_taken_for_a_rating():
    roles = {name: guess.role for name, guess in guess_roles(labelled_survey()).items()}
    assert [roles[name] for name in ("Q1", "vote", "wave")] == ["active", "supplementary", "ignored"]


def test_a_slip_beyond_the_value_labels_is_found_even_beside_a_longer_scale():
    assert likely_missing_codes(labelled_survey().variables) == {"Q1": (44,)}


def columns_of(*makers, rows=60):
    rng = np.random.default_rng(3)
    return named(np.column_stack([make(rng, rows) for make in makers]))


def decimals(mean, spread, places=1):
    return lambda rng, rows: rng.normal(mean, spread, rows).round(places)


@pytest.mark.parametrize(
    "frame",
    [
        columns_of(decimals(0, 1), decimals(5, 1), decimals(6, 1)),
        columns_of(decimals(170, 9, 0), decimals(70, 9), decimals(80, 9, 0)),
        columns_of(decimals(11, 0.3, 2), decimals(2, 0.1, 2), decimals(280, 11, 2)),
        columns_of(decimals(300, 60, 0), decimals(60, 9, 0), lambda rng, rows: rng.integers(1, 3, rows)),
        named(ratings(0, 60) - 3),
    ],
)
def test_measurements_go_to_pca(frame):
    analysis = quick(frame)
    assert (analysis.settings.method, analysis.columns) == ("pca", list(frame))
    assert quick(frame.abs(), method="ca", missing=[]).settings.method == "ca"


SIZES, PARTS = np.random.default_rng(4).lognormal(3, 1, (40, 1)), np.random.default_rng(4).dirichlet([90, 30, 9, 3], 40)


@pytest.mark.parametrize(
    "table",
    [
        (100 * PARTS).round(1),
        PARTS,
        (10 * SIZES * PARTS).round(1),
        np.random.default_rng(4).poisson(SIZES * [900, 40, 1, 0.01]),
        np.random.default_rng(4).gamma(4, 2, (40, 4)),
        np.where(np.arange(60)[:, None] % 9 == np.arange(5), 3.42, ratings(0, 60)),
    ],
    ids=["percentages", "shares", "thousands", "votes", "one unit", "imputed ratings"],
)
def test_what_can_be_added_up_stays_with_ca(table):
    assert quick(named(table)).settings.method == "ca"


def test_a_count_of_the_ticks_does_not_make_a_survey_a_contingency_table():
    rng = np.random.default_rng(0)
    ticks = (rng.random((500, 16)) < rng.random((500, 1))).astype(int)
    frame = named(ticks).assign(TV=rng.integers(0, 5, 500), pastimes=ticks.sum(axis=1) + rng.integers(0, 2, 500))
    analysis = quick(frame)
    assert (analysis.settings.supplementary, analysis.is_contingency) == (("pastimes",), False)


def test_the_numbers_of_subjects_and_groups_are_not_measurements():
    frame = columns_of(decimals(170, 9, 0), decimals(70, 9), decimals(80, 9, 0))
    codes = {"id": np.arange(60) // 3, "Group": np.arange(60) % 4, "sex": np.arange(60) % 2}
    assert quick(frame.assign(**codes)).columns == ITEMS[:3]


def test_row_labels_with_decimals_stay_labels_beside_a_column_called_label():
    analysis = from_text(",Label,A,B / 9.4,x,10,20 / 9.5,y,5,12 / 9.6,x,2,8 / 9.7,y,9,1")
    assert (analysis.rows, analysis.columns) == (["9.4", "9.5", "9.6", "9.7"], ["A", "B"])
    assert analysis.settings.supplementary == ("Label",)


def test_a_rate_beside_counts_only_describes_them():
    frame = named(counts(0, 20, 4))
    analysis = quick(frame.assign(Rate=(100 * frame.Q1 / frame.sum(axis=1)).round(1)))
    assert (analysis.settings.method, analysis.is_contingency, analysis.columns) == ("ca", True, ITEMS[:4])


def yes_and_no():
    frame = named((ratings(0, 200, 5) > 3).astype(int)).assign(sex=np.arange(200) % 2, job=np.arange(200) % 3)
    dataset = from_frame(frame)[0]
    labels = {name: {0.0: "No", 1.0: "Yes"} for name in ITEMS} | {"job": {0.0: "None", 1.0: "Part", 2.0: "Full"}}
    return dataset.with_variables(*(replace(dataset[name], value_labels=each) for name, each in labels.items()))


def test_yes_and_no_go_to_mca_without_the_demographics():
    settings = Settings().settled(yes_and_no())
    assert (settings.method, settings.columns, settings.supplementary) == ("mca", tuple(ITEMS), ("sex", "job"))


def test_another_method_keeps_the_roles_that_it_can_take():
    dataset = from_frame(named(ratings(0, 60)).assign(Town=["Athens", "Volos"] * 30))[0]
    settings = Settings().settled(dataset)
    assert settings.with_method("mca", dataset).roles() == settings.roles()
    assert Settings(method="mca").settled(dataset).with_method("ca", dataset) == settings


def test_a_code_among_words_is_asked_about_and_can_be_declared():
    frame = named(RNG.choice(["Shop", "Market", "Online"], (80, 3)))
    frame.iloc[[2, 7], 1] = "99"
    with pytest.raises(InputError, match="“Q2” holds 99 in row 3"):
        quick(frame)
    assert [entry["name"] for entry in quick(frame, missing=[99]).set_aside] == ["3", "8"]
    assert "Q2=99" in quick(frame, missing=[]).clean.features


def coded_questions(frame):
    answers = {
        "Hand": ["Left", "Right"],
        "Clap": ["Left", "Neither", "Right"],
        "Exercise": ["Often", "None", "Some"],
        "Smoke": ["Heavy", "Never", "Now and then", "Regularly"],
    }
    codes = {name: np.random.default_rng(len(name)).integers(1, len(own) + 1, 60) for name, own in answers.items()}
    dataset = from_frame(frame.assign(**codes))[0]
    labelled = (replace(dataset[name], value_labels=dict(enumerate(own, 1))) for name, own in answers.items())
    return dataset.with_variables(*labelled), tuple(answers)


def test_labelled_codes_beside_measurements_only_describe():
    dataset, coded = coded_questions(columns_of(decimals(170, 9, 0), decimals(18, 2), decimals(70, 9)))
    settings = Settings().settled(dataset)
    assert (settings.method, settings.columns, settings.supplementary) == ("pca", tuple(ITEMS[:3]), coded)


def test_labelled_codes_on_no_common_scale_go_to_mca():
    dataset, coded = coded_questions(named(np.empty((60, 0))))
    settings = Settings().settled(dataset)
    assert (settings.method, settings.columns) == ("mca", coded)


def test_labelled_codes_beside_one_score_go_to_mca_with_the_year_and_the_weight_told_apart():
    rng = np.random.default_rng(0)
    frame = named(rng.integers(0, 11, (60, 1))).assign(year=[2014, 2016] * 30, wtssall=rng.uniform(0.5, 1.5, 60))
    dataset, coded = coded_questions(frame)
    settings = Settings().settled(dataset)
    assert (settings.method, settings.columns, settings.supplementary) == ("mca", ("Q1", *coded), ("year",))
    assert guess_roles(dataset, True)["wtssall"].perhaps == "weight"


def test_ratings_that_are_each_worded_in_their_own_way_stay_ratings():
    dataset = from_frame(named(ratings(0, 200)))[0]
    worded = (
        replace(each, value_labels={step: f"{each.name} {step}" for step in range(1, 6)}) for each in dataset.variables
    )
    settings = Settings().settled(dataset.with_variables(*worded))
    assert (settings.method, settings.columns) == ("ca", tuple(ITEMS))


@pytest.mark.parametrize("wordings", ["aaabb", "abcde"])
def test_labelled_ratings_stay_ratings_beside_measurements_and_an_unused_label(wordings):
    rng = np.random.default_rng(0)
    dataset = from_frame(named(ratings(0, 200)).assign(**{name: rng.normal(500, 90, 200) for name in "xyz"}))[0]
    labels = [{step: f"{word} {step}" for step in range(1, 6)} for word in wordings]
    labels[-1][8] = "Don't know"
    worded = (replace(dataset[name], value_labels=own) for name, own in zip(ITEMS, labels, strict=True))
    settings = Settings().settled(dataset.with_variables(*worded))
    assert (settings.method, settings.columns) == ("ca", tuple(ITEMS))


@pytest.mark.parametrize("name", ["growth", "heartwt"])
def test_a_measurement_near_one_is_no_survey_weight(name):
    frame = columns_of(decimals(170, 9, 0), decimals(18, 2), decimals(1, 0.1, 2))
    assert name in quick(frame.rename(columns={"Q3": name})).columns


def test_ages_incomes_and_populations_are_not_a_table_of_counts():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"years": rng.integers(18, 70, 400), "pay": rng.choice([2500, 15000, 75000], 400)})
    assert quick(frame.assign(town=rng.choice([3750, 25000, 250000], 400))).settings.method == "pca"


def test_votes_at_stations_of_one_size_stay_counts():
    rng = np.random.default_rng(0)
    votes = [rng.multinomial(500, shares) for shares in rng.dirichlet([40, 30, 15, 8, 4, 3], 200)]
    assert quick(named(np.array(votes))).settings.method == "ca"


def test_two_questions_with_four_answers_each_make_no_scale():
    dataset, coded = coded_questions(named(np.random.default_rng(1).integers(1, 5, (60, 1))))
    dataset = dataset.with_variables(replace(dataset["Q1"], value_labels=dict(enumerate("wxyz", 1))))
    assert Settings().settled(dataset).columns == ("Q1", *coded)


def test_one_negative_value_among_fine_measurements_is_no_slip():
    frame = columns_of(*[decimals(1, 0.5, 4)] * 3).abs()
    frame.iloc[5, 1] = -0.0957
    assert quick(frame).settings.method == "pca"
    with pytest.raises(InputError, match="negative"):
        quick((frame + 10).mask(frame < 0, -10.4))
