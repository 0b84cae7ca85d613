import numpy as np
import openpyxl
from PySide6.QtWidgets import QLineEdit

from benkar_app import progress
from tests.support import INPUTS


def question(user, title):
    return user.tab(title, user.tab("Validation").tabs).widget()


def test_each_question_gets_its_answer_and_reaches_the_workbook(user):
    user.open("survey.csv")
    assert question(user, "Chance").answer.text().startswith("Yes.")
    user.type("Surrogates", "39")
    assert user.session.analysis.verdict_test.p_value == 0.025

    page = question(user, "Learning")
    user.choose("Scheme", "k-fold")
    user.press("Find out")
    assert f"{user.session.analysis.learning.means[0]:.1%}" in page.answer.text()
    user.choose("Table", "Each run")
    assert page.table.view.model().rowCount() == 10

    page = question(user, "Stability")
    user.type("Resamples", "49")
    user.press("Find out")
    assert "K3: highly stable (0." in page.answer.text()

    page = question(user, "Related variables")
    user.choose("Between", "Κουζίνα")
    user.choose("and", "Ασφάλεια")
    user.press("Find out")
    assert "Κουζίνα and Ασφάλεια share" in page.answer.text()

    page = question(user, "Number of classes")
    user.press("Find out")
    user.press("Add stability")
    assert not user.session.analysis.table("scan").isna().any(axis=None)
    user.command("export", user.folder / "all.xlsx")
    user.press("OK")
    sheets = set(openpyxl.load_workbook(user.folder / "all.xlsx").sheetnames)
    assert {
        "Chance levels",
        "Machine accuracy",
        "Stability of the classes",
        "Number of classes",
        "Mutual information",
    } <= sheets

    user.click_at(page.plot.canvas, 6, 0.5)
    assert (user.session.analysis.k, user.session.analysis.stability.jaccard(6).shape) == (6, (49, 6))
    assert not question(user, "Learning").findings.isVisible()


def test_the_verdict_is_on_screen_before_its_chance_level(user):
    user.open("survey.csv", run=False)
    seen = []
    user.session.ran.connect(lambda: seen.append((user.session.analysis.chance, user.window.side.headline.text())))
    user.press("Run")
    assert seen == [(None, "Satisfactory (comparing with chance…)")]
    assert "by chance" in user.window.side.figures.text()


def test_long_work_is_asked_about_and_the_quicker_scheme_offered(user, monkeypatch):
    user.open("survey.csv")
    question(user, "Learning")
    user.choose("Scheme", "Leave-one-out")
    monkeypatch.setattr(progress, "LONG", 0)
    user.press("Find out")
    assert "will take roughly" in user.dialog.text()
    user.press("Use repeated hold-out")
    assert user.session.analysis.learning.runs == 20


def test_undo_brings_back_a_validation_that_a_new_run_replaced(user):
    user.open("survey.csv")
    question(user, "Learning")
    user.press("Find out")
    learnt = user.session.analysis.learning
    user.tick("Κουζίνα")
    user.press("Run")
    assert user.session.analysis.learning is None
    user.command("undo")
    assert user.session.analysis.learning is learnt


def test_two_analyses_are_compared(user):
    user.open("survey.csv")
    user.command("new_plan")
    user.tick("Κουζίνα")
    user.press("Run")
    user.command("rename_plan")
    user.type("Name", "Four questions")
    page = user.page("Compare analyses")
    verdicts = page.verdicts.view.table.to_frame()
    assert verdicts["Analysis"].tolist() == ["Analysis 1", "Four questions"]
    headline, about = (part.text() for part in page.entries[1])
    assert headline == f"Four questions: {user.window.side.headline.text()}" and about.startswith("48 rows × 4")
    assert about.endswith("Αξιοθέατα, Νυχτερινή ζωή, Ασφάλεια, Φιλικότητα.")
    assert verdicts["Chance level"].notna().all()
    assert "Adjusted Rand index" in page.crossed.reading.text()
    user.choose("Analysis", "Analysis 1")
    assert len(user.session.analysis.columns) == 5


def test_a_class_is_named_everywhere_and_new_rows_are_placed_in_it(user):
    user.open("survey.csv")
    user.page("Who is in each class")
    user.press("Name and colour the classes…")
    user.type(user.dialog.findChildren(QLineEdit)[1], "Night owls")
    assert "K2 Night owls" in [
        label.text for _box, _text, label in user.tab("Factorial plane").plane.canvas.labels.placed()
    ]
    row = int(np.argmax(user.session.analysis.classes == 2))
    assert user.tab("Data").grid.source.text(row, 0) == "K2 Night owls"
    page = user.page("Classify new rows")
    user.path = INPUTS / "survey-blanks.csv"
    user.press("Choose a file…")
    assert page.result.reading.text().startswith("48 of the 51 rows")
    user.path = user.folder / "placed.csv"
    user.press("Save…")
    assert "K2 Night owls" in user.path.read_text("utf-8").splitlines()[row + 1]


def test_a_partition_made_elsewhere(user):
    lines = (INPUTS / "survey.csv").read_text("utf-8").splitlines()
    user.open(
        user.write("\n".join(f"{line},{'xy'[number % 2] if number else 'Group'}" for number, line in enumerate(lines))),
        run=False,
    )
    user.set_role("Group", "Partition")
    user.press("Run")
    assert sorted(name[-1] for name in user.session.analysis.class_names) == ["x", "y"]
    assert "another program" in user.tab("Dendrogram")._message.text()
    assert "another program" in question(user, "Stability").answer.text()
    question(user, "Learning")
    user.press("Find out")
    assert user.session.analysis.learning.means[0] < 0.7
    question(user, "Chance")
    user.press("Add an analysis with BENKAR's own classes")
    theirs, ours = user.session.named_results().values()
    assert (theirs.hierarchy, ours.k, ours.columns) == (None, 2, theirs.columns) and ours.chance


def test_one_button_runs_the_validations_and_good_stability_reaches_the_verdict(user):
    user.open("survey.csv")
    user.session.configure(replicates=40, repeats=3, classes=3)
    user.wait()
    user.tab("Validation")
    user.press("Check the classes")
    analysis = user.session.analysis
    assert all((analysis.chance, analysis.learning, analysis.stability, analysis.scan))
    assert f"Jaccard {analysis.stability.jaccard(3).mean(axis=0).min():.2f}" in user.window.side.figures.text()
