"""The strip above the tabs: a problem with the data and how to mend it, or word that a result is out of date."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QPushButton

from benkar_app.data import edits
from benkar_app.data.dataset import RowUse
from benkar_app.data.scales import likely_missing_codes
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.plots.theme import blend
from benkar_app.ui.appearance import theme
from benkar_app.ui.dialogs.recoding import map_answers
from benkar_app.ui.session import Session
from benkar_app.ui.tabs.variables import give_role
from benkar_app.ui.widgets.basic import button, label, row

Remedies = dict[str, Callable[[], object]]


class Banner(QFrame):
    def __init__(self, session: Session, show_cell: Callable[[int, str], None]) -> None:
        super().__init__()
        self.session, self._show_cell = session, show_cell
        self.text, self.buttons = label(), list[QPushButton]()
        self._row = row((self.text, 1), margin=8)
        self._showing: object = None
        self.setLayout(self._row)
        self.setObjectName("banner")
        self.hide()
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        session = self.session
        stale = bool(session.history and session.shown and not session.analysis and not session.is_running)
        showing = session.problem or stale
        self.setVisible(bool(showing))
        if showing is self._showing or not showing:
            self._showing = showing
            return
        self._showing, problem = showing, session.problem
        asks = problem is None or problem.code == "missing-code"
        colour = blend(theme().background, theme().doubtful if asks else theme().bad, 0.2)
        self.setStyleSheet(f"#banner {{ background: {colour}; border-radius: 4px }}")
        self.text.setText(
            str(problem) if problem else _("The data or the settings have changed, so these results are out of date.")
        )
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        remedies = self._remedies(problem) if problem else {_("Run again"): session.run}
        self.buttons = [button(text, action) for text, action in remedies.items()]
        for new in self.buttons:
            self._row.addWidget(new)

    def _remedies(self, problem: InputError) -> Remedies:
        session, name, code = self.session, problem.column, problem.code
        remedies: Remedies = {}
        if code == "missing-code":
            remedies[_("Yes, no answer")] = partial(self._answer_codes, False)
            remedies[_("No, a real answer")] = partial(self._answer_codes, True)
        if name and problem.row is not None:
            remedies[_("Show the cell")] = partial(self._show_cell, problem.row, name)
        words = code == "not-a-number" and name is not None and session.dataset[name].cells.is_word.sum() > 2
        if words and name:
            remedies[_("Map to numbers…")] = partial(map_answers, self, session, [name])
        elif problem.row is not None and code != "missing-code":
            rows = np.array([problem.row])
            remedies[_("Leave the row out")] = partial(
                session.edit, _("Leave the row out"), lambda data: edits.use_rows(data, rows, RowUse.FILTERED_OUT)
            )
        if code == "negative":
            remedies[_("Use PCA")] = partial(session.configure, method="pca")
        elif name and code != "missing-code":
            remedies[_("Leave the column out")] = partial(give_role, session, [name], "ignored")
        if code == "few-rows" and session.settings.selection.blanks == "aside":
            blanks = "category" if session.settings.method == "mca" else "zero"
            remedies[_("Make blanks a category") if blanks == "category" else _("Read blanks as zero")] = partial(
                session.configure, blanks=blanks
            )
        if code == "classes":
            remedies[_("Use the suggested number")] = partial(session.configure, classes=None)
        return remedies

    def _answer_codes(self, real: bool) -> None:
        variables = [self.session.dataset[name] for name in self.session.settings.columns or ()]
        codes = likely_missing_codes(variables)
        self.session.edit(_("Missing codes"), lambda data: edits.declare_missing(data, codes, real))
