"""Every tab, page and dialog, in both languages, on a laptop's screen and on a full-HD one at 200%.

BENKAR_PICTURES=folder keeps a picture of each, to look at. QT_SCALE_FACTOR=2 draws them at 200%.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QScrollArea, QTabBar, QToolButton

from benkar_app.i18n import _
from tests.support import INPUTS, ratings

PICTURES = os.environ.get("BENKAR_PICTURES")
SCREENS = {"laptop": (1366, 700), "doubled": (960, 500)}  # less the title bar and the task bar
QUESTIONS = ("cleanliness of the beaches", "prices in the shops", "public transport", "nightlife", "museums", "food")
ANSWERS = dict(enumerate(("Very dissatisfied", "Dissatisfied", "Neither", "Satisfied", "Very satisfied"), 1))
DIALOGS = ("filter", "missing", "map", "reverse", "bands", "transpose", "cross", "rename", "rename_plan", "export")


def survey(folder):
    """Simulated, with whole questions as labels, blanks, weights, demographics and classes from elsewhere."""
    rng, names = np.random.default_rng(0), [f"q{number}" for number in range(1, 7)]
    frame = pd.DataFrame(ratings(0, 240, 6, 0.8), columns=names).mask(rng.random((240, 6)) < 0.01)
    frame = frame.assign(
        sex=1 + ((frame.q1 > 3) ^ (rng.random(240) < 0.3)),
        age=rng.integers(18, 80, 240),
        town=rng.choice(["Thessaloniki", "Volos", "Heraklion"], 240),
        weight=rng.uniform(0.5, 2, 240).round(2),
        cluster=1 + (frame.q2 > 2) + (frame.q3 > 3).astype(int),
    )
    labels = {name: f"How satisfied were you with the {about}?" for name, about in zip(names, QUESTIONS, strict=True)}
    codes = dict.fromkeys(names, ANSWERS) | {"sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_sav(frame, path := folder / "visitors.sav", column_labels=labels, variable_value_labels=codes)
    return path


def result_pages(user, tables):
    results = user.tab(_("Results"))
    for title in [title for key, title in results._entries if key][: None if tables else 4]:
        user.page(title)
        yield results.key


def views(user, tables=False):
    for name, title in (("data", "Data"), ("tree", "Dendrogram"), ("plane", "Factorial plane")):
        user.tab(_(title))
        yield name
    yield from result_pages(user, tables)
    validation = user.tab(_("Validation"))
    yield "unchecked"
    user.press(_("Check the classes"))
    for place, (kind, page) in enumerate(validation.pages.items()):
        user.tab(validation.tabs.tabText(place), validation.tabs)
        if page.start.isEnabled():
            user.press(page.start.text())
        yield kind


def dialogs(user):
    user.click_cell(user.tab(_("Data")).grid, 0, 4)
    for key in (*DIALOGS, "reimport", "about", "help"):
        user.command(key)
        yield key
        user.dialog.reject()
    user.page(_("Who is in each class"))
    user.press(_("Name and colour the classes…"))
    yield "names"
    user.type("K1", "Hard to please, and price-conscious")


def tour(user):
    """Yields a name whenever there is something new on screen."""
    yield "welcome"
    user.open(survey(user.folder), run=False)
    yield "opened"
    user.session.configure(replicates=39, repeats=2)
    user.press(_("Weight by it"))
    user.press(_("Run"))
    yield from (f"dialog-{name}" for name in dialogs(user))
    user.press(_("More settings"))
    yield from (f"survey-{name}" for name in views(user, tables=True))
    user.press(_("More settings"))
    user.command("new_plan")
    user.press(_("Evaluate them"))
    yield from (f"given-{name}" for name in views(user))
    user.command("open", INPUTS / "counts-typo.csv")
    yield "dialog-unsaved"
    user.press(_("Don't Save"))
    yield "problem"
    user.open("counts-with-totals.csv", run=False)
    user.session.configure(replicates=39, repeats=2)
    user.press(_("Run"))
    yield from (f"counts-{name}" for name in views(user))


def faults(top, screen):
    """Text that does not have the room it needs, and anything that does not fit the screen."""
    if top.minimumSizeHint().width() > screen[0] or top.minimumSizeHint().height() > screen[1]:
        yield f"needs {top.minimumSizeHint().toTuple()}"
    shown = lambda kind: [each for each in top.findChildren(kind) if each.isVisible()]  # noqa: E731
    for each in shown(QLabel):
        if each.text() and each.wordWrap() and each.heightForWidth(each.width()) > each.height() + 1:
            yield f"cut below: {each.text()[:40]}"
        if each.text() and not each.wordWrap() and each.sizeHint().width() > each.width() + 1:
            yield f"cut: {each.text()[:40]}"
    for each in shown(QAbstractButton):
        if each.text() and each.sizeHint().width() > each.width() + 1:
            yield f"cut: {each.text()}"
    for each in shown(QAbstractSpinBox):
        if each.fontMetrics().horizontalAdvance(each.text()) > each.lineEdit().width():
            yield f"cut: {each.text()}"
    for each in shown(QComboBox):  # a user's own long name may be cut, but not the program's words
        own = not each.minimumContentsLength() or each.objectName()
        if own and each.fontMetrics().horizontalAdvance(each.currentText()) > each.width() - 24:
            yield f"cut: {each.currentText()}"
    for each in shown(QTabBar):
        if any(arrow.isVisible() for arrow in each.findChildren(QToolButton)):
            yield f"tabs do not fit: {each.tabText(0)}"
    for each in shown(QScrollArea):
        if each.widget().width() > each.viewport().width():
            yield f"too wide by {each.widget().width() - each.viewport().width()}: {type(each.widget()).__name__}"


@pytest.mark.parametrize(
    ("language", "theme", "screen"),
    [(language, theme, screen) for language in ("en", "el") for theme in ("light", "dark") for screen in SCREENS]
    if PICTURES
    else [("en", "light", "laptop"), ("el", "dark", "doubled")],
)
def test_everything_has_room(user, language, theme, screen):
    user.window.prefer("theme", theme)
    user.window.prefer("language", language)
    user.wait()
    user.window.resize(*SCREENS[screen])
    found = {}
    for number, name in enumerate(tour(user)):
        top = user.dialog or user.window
        top.grab()  # the first painting settles the layout
        user.wait()
        if PICTURES:
            user.qtbot.wait(60)
            top.grab().save(str(Path(PICTURES) / f"{language}-{theme}-{screen}-{number:02}-{name}.png"))
        found |= {fault: name for fault in faults(top, SCREENS[screen]) if fault not in found}
    assert number > 70 and not found, "\n".join(f"{name}: {fault}" for fault, name in found.items())
