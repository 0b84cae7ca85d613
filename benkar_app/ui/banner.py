"""The strip under the tabs: a problem with the data and how to mend it, or word that a result is out of date."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QPushButton

from benkar_app.analysis.suitability import better_method
from benkar_app.data import edits
from benkar_app.data.scales import likely_missing_codes
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.plots.theme import blend
from benkar_app.stats.recipe import Method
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
        self._declined: object = None
        self.setLayout(self._row)
        self.setObjectName("banner")
        self.hide()
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        session = self.session
        stale = bool(session.history and session.shown and not session.analysis and not session.is_running)
        better = better_method(session.table, session.settings) if session.table else None
        better = None if (session.dataset.source if better else None, better) == self._declined else better
        showing, problem = session.problem or stale or better, session.problem
        self.setVisible(bool(showing))
        if showing == self._showing or not showing:
            self._showing = showing
            return
        self._showing = showing
        remedies: Remedies = {_("Run again"): session.run}
        text = _("The data or the settings have changed, so these results are out of date.")
        if problem:
            text, remedies = str(problem), self._remedies(problem)
        elif better and not stale:
            text, use = better[1], _("Use {method}").format(method=better[0].upper())
            remedies = {use: partial(self._use, better[0]), _("Keep this method"): partial(self._decline, better)}
        asks = problem is None or problem.code == "missing-code"
        colour = blend(theme().background, theme().doubtful if asks else theme().bad, 0.2)
        self.setStyleSheet(f"#banner {{ background: {colour}; border-radius: 4px }}")
        self.text.setText(text)
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(text, action) for text, action in remedies.items()]
        for new in self.buttons:
            self._row.addWidget(new)

    def _use(self, method: Method) -> None:
        session = self.session
        session.use(session.settings.with_method(method, session.dataset), _("Method"))
        session.run()

    def _decline(self, advice: object) -> None:
        self._declined = (self.session.dataset.source, advice)
        self.refresh()

    def _remedies(self, problem: InputError) -> Remedies:
        session, name, code = self.session, problem.column, problem.code
        remedies: Remedies = {}
        if code == "missing-code":
            remedies[_("Treat as missing")] = partial(self._answer_codes, False)
            remedies[_("Keep as an answer")] = partial(self._answer_codes, True)
        if name and problem.row is not None:
            remedies[_("Show the cell")] = partial(self._show_cell, problem.row, name)
        words = code == "not-a-number" and name is not None and session.dataset[name].cells.is_word.sum() > 2
        if words and name:
            remedies[_("Map to numbers…")] = partial(map_answers, self, session, [name])
        elif name and problem.row is not None and code != "missing-code":
            cell = (np.array([problem.row]), session.dataset.names.index(name), [edits.typed(["NA"], ".")])
            remedies[_("Treat as missing")] = partial(
                session.edit, _("Edit cell"), lambda data: edits.paste(data, *cell)
            )
        if code == "negative":
            remedies[_("Use {method}").format(method="PCA")] = partial(self._use, "pca")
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
