"""The Results tab: the answer in words and a picture, then every table."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLayout, QListWidget, QListWidgetItem, QStackedWidget

from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables import SECTIONS, SPECS
from benkar_app.i18n import _
from benkar_app.ui.tabs.base import ResultTab
from benkar_app.ui.tabs.comparison import ComparisonPage
from benkar_app.ui.tabs.result_pages import MeaningPage, NewRowsPage, Page, VerdictPage
from benkar_app.ui.widgets.basic import column, combo, scrolling
from benkar_app.ui.widgets.fitting import NARROW, split
from benkar_app.ui.widgets.table_view import TablePanel

_KEY = Qt.ItemDataRole.UserRole
_PAGES: Mapping[str, type[Page]] = {
    "verdict": VerdictPage,
    "portraits": MeaningPage,
    "compare": ComparisonPage,
    "new": NewRowsPage,
}


class ResultsTab(ResultTab):
    key = "verdict"

    def build(self) -> QLayout:
        self.contents, self.stack, self.table = QListWidget(), QStackedWidget(), TablePanel(self.session)
        self.contents.setAccessibleName(_("Contents"))
        self.contents.setSpacing(1)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentItemChanged.connect(
            lambda item, _before: self.show_page(item.data(_KEY)) if item else None
        )
        self.stack.addWidget(self.table)
        self.pages: dict[str, Page] = {}
        self._entries: list[tuple[str, str]] = []
        self._built: object = None
        self.menu = combo({}, lambda: self.show_page(self.menu.currentData()), letters=20)
        self.menu.setModel(self.contents.model())
        self.menu.setAccessibleName(_("Contents"))
        return column(self.menu, (split("results", (self.contents, 215), (self.stack, 860)), 1), margin=8)

    def resizeEvent(self, _event: object) -> None:
        if self.is_built:
            self._fit()

    def _fit(self) -> None:
        """On a small screen, the contents fold into a drop-down list."""
        self.menu.setHidden(self.width() >= NARROW)
        self.contents.setHidden(self.width() < NARROW)

    def show_page(self, key: str) -> None:
        self.key = key
        self.refresh_if_shown()

    def _list_contents(self, analysis: Analysis) -> None:
        entries = [("verdict", _("Verdict")), ("portraits", _("Who is in each class"))]
        entries += [("compare", _("Compare analyses"))] * (len(self.session.study.plans) > 1)
        entries.append(("new", _("Classify new rows")))
        for section in SECTIONS:
            if section.key != "validation":  # those tables are in their own tab
                specs = [spec for spec in section.available(analysis) if spec.key not in ("classes", "portraits")]
                entries += [("", _(section.name)), *((spec.key, spec.title) for spec in specs)]
        keys = [key for key, _title in entries]
        self.key = self.key if self.key in keys else "verdict"
        with QSignalBlocker(self.contents):
            if entries != self._entries:
                self._entries = entries
                self.contents.clear()
                for key, title in entries:
                    item = QListWidgetItem(title, self.contents)
                    item.setData(_KEY, key)
                    item.setToolTip(title)
                    if not key:
                        font = item.font()
                        font.setBold(True)
                        item.setFont(font)
                        item.setFlags(Qt.ItemFlag.NoItemFlags)
                        item.setForeground(self.palette().placeholderText())
                        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
                        item.setSizeHint(self.contents.sizeHintForIndex(self.contents.indexFromItem(item)) * 1.4)
            self.contents.setCurrentRow(keys.index(self.key))
        self.menu.setCurrentIndex(keys.index(self.key))

    def present(self, analysis: Analysis) -> None:
        self._fit()
        self._list_contents(analysis)
        key, current = self.key, self.session.analysis is not None
        if key in _PAGES:
            if key not in self.pages:
                self.pages[key] = _PAGES[key](self.session)
                self.stack.addWidget(scrolling(self.pages[key]))
            self.stack.setCurrentIndex(1 + list(self.pages).index(key))
            self.pages[key].present(analysis, current)
            return
        self.stack.setCurrentWidget(self.table)
        if (built := (key, id(analysis.benkar), current)) != self._built:
            self._built, self._held = built, analysis
            self.table.present(None)
            self.table.title.setText(SPECS[key].title)
            self.session.engine.submit(
                "view:table",
                lambda _progress: SPECS[key].build(analysis),
                lambda table: self.table.present(table, current),
            )
