"""The Data tab."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLineEdit

from benkar_app.analysis import caveats
from benkar_app.analysis.result import unused_columns
from benkar_app.analysis.settings import Settings
from benkar_app.arrays import Mask
from benkar_app.data import edits
from benkar_app.data.dataset import Dataset, RowUse
from benkar_app.data.searching import find_next
from benkar_app.errors import InputError
from benkar_app.i18n import _, decimal_mark
from benkar_app.ui.session import Session
from benkar_app.ui.tabs.base import Tab
from benkar_app.ui.tabs.grid import DataGrid
from benkar_app.ui.tabs.variables import VariablesView
from benkar_app.ui.widgets.basic import STRETCH, captioned, column, combo, holding, label, row, scrolling
from benkar_app.ui.widgets.fitting import split


class DataTab(Tab):
    help_page = "data"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.variables = DataGrid(session), VariablesView(session)
        self.find_box = QLineEdit(placeholderText=_("Find"), clearButtonEnabled=True)
        self.find_box.setMaximumWidth(200)
        self.find_box.setAccessibleName(_("Find"))
        self.find_box.returnPressed.connect(self.find_next)
        self.found, self.left_out = label(muted=True, wrap=False), label(muted=True)
        shows = {
            "all": _("All rows"),
            "aside": _("Rows set aside"),
            "selected": _("Selected rows"),
            "moved": _("Rows that BENKAR moves"),
        }
        self.rows_shown = combo(shows, self.refresh)
        self._only: tuple[object, Mask | None] = (None, None)
        session.opened.connect(self._opened)
        session.selection_changed.connect(self._selection_changed)
        self.variables.selectionModel().currentRowChanged.connect(self._reveal)
        hint = label(_("Tick those that should build the classes. Shift-click selects several."), muted=True)
        hint.setMinimumHeight(self.rows_shown.sizeHint().height())
        bar = row(captioned(_("Show"), self.rows_shown), STRETCH, self.found, self.find_box)
        parts = ((holding(column(hint, (self.variables, 1))), 520), (holding(column(bar, (self.grid, 1))), 560))
        self._split = split("data", *parts, stacks=True)
        self.grid.setMinimumHeight(170)
        self._area = scrolling(holding(column((self._split, 1), self.left_out, margin=8)))
        self.setLayout(column(self._area))

    def _opened(self) -> None:
        self.rows_shown.setCurrentIndex(0)
        self.grid.scrollToTop()
        dataset = self.session.dataset
        long = max(len(dataset.stemless_title(each.name) or each.title) for each in dataset.variables) > 24
        self._split.prefer([660, 420] if long else [520, 560])  # room to read the questions
        self.refresh_if_shown()

    def _selection_changed(self) -> None:
        if self.rows_shown.currentData() == "selected":
            self.refresh_if_shown()

    def _reveal(self) -> None:
        place = self.grid.first + self.variables.currentIndex().row()
        self.grid.scrollTo(self.grid.source.index(max(0, self.grid.rowAt(0)), place))

    def _rows_to_show(self) -> Mask | None:
        session, choice = self.session, self.rows_shown.currentData()
        if choice == "all" or (choice == "selected" and session.selection is not None):
            return session.selection if choice == "selected" else None
        table, analysis = session.table, session.analysis
        if (key := (choice, session.dataset, table, analysis)) != self._only[0]:
            rows = np.zeros(len(session.dataset), bool)
            if choice == "aside" and table:
                rows = table.reason_of_row >= 0
            elif choice == "moved" and analysis:
                rows[analysis.clean.rows] = analysis.classes != analysis.nearest
            self._only = (key, rows)
        return self._only[1]

    def refresh(self) -> None:
        session, table = self.session, self.session.table
        reasons = unused_columns(table, session.settings) if table else {}
        self.variables.source.show(session.dataset, session.settings, reasons)
        self.variables.viewport().update()
        self.grid.refresh(self._rows_to_show())
        if table or session.problem:
            notes = [_("Notes: {text}").format(text=" | ".join(session.dataset.notes))] * bool(session.dataset.notes)
            lines = [line[:300] for line in (*(caveats.set_aside_lines(table, reasons) if table else ()), *notes)]
            self.left_out.setText("\n".join(lines if len(lines) <= 5 else [*lines[:4], " · ".join(lines[4:])[:300]]))
            self.left_out.setVisible(bool(lines))

    def show_cell(self, row: int, name: str) -> None:
        self.rows_shown.setCurrentIndex(0)
        self.refresh()
        self.grid.go_to(row, name)
        self.grid.setFocus()
        self._area.ensureWidgetVisible(self.grid)

    def find_next(self) -> None:
        dataset, lines, current, text = (
            self.session.dataset,
            self.grid.source.lines,
            self.grid.currentIndex(),
            self.find_box.text(),
        )
        start = (current.row(), current.column() - self.grid.first) if current.isValid() else (0, -1)

        def show(found: tuple[int, str, int] | None) -> None:
            self.found.setText(_("Found: {count:,}").format(count=found[2] if found else 0) if text else "")
            if found and dataset is self.session.dataset:
                self.grid.go_to(*found[:2])

        self.session.engine.submit(
            "view:find", lambda _progress: find_next(dataset, text, decimal_mark(), lines, start), show
        )

    def chosen_names(self) -> list[str]:
        """The variables that a command is about: those selected in the list if it has the focus, else in the grid."""
        self.refresh()
        names = self.session.dataset.names
        in_grid, in_list = [names[place] for place in self.grid.cells()[1]], self.variables.chosen()
        return (in_list or in_grid) if self.focusWidget() is self.variables else (in_grid or in_list)

    def required_names(self) -> list[str]:
        if not (names := self.chosen_names()):
            raise InputError(_("Select a column first."))
        return names

    def required_rows(self) -> np.ndarray:
        """Those selected in the grid or, failing that, in a plot."""
        self.refresh()
        rows, selection = self.grid.chosen()[0], self.session.selection
        rows = rows if len(rows) else self.grid.cells()[0] if selection is None else np.flatnonzero(selection)
        if not len(rows):
            raise InputError(_("Select some rows first."))
        return rows

    def _edit(self, name: str, change: Callable[..., Dataset], *arguments: object) -> None:
        self.session.edit(name, lambda data: change(data, *arguments))

    def insert_row(self) -> None:
        self.refresh()
        rows = self.grid.cells()[0]
        self._edit(
            _("Insert row"), edits.insert_rows, at := int(rows.max()) + 1 if len(rows) else len(self.session.dataset)
        )
        self.show_cell(at, self.session.dataset.names[0])

    def insert_column(self) -> None:
        names, chosen = self.session.dataset.names, self.chosen_names()
        self._edit(
            _("Insert column"), edits.insert_column, at := names.index(chosen[-1]) + 1 if chosen else len(names), ""
        )
        self.show_cell(0, self.session.dataset.names[at])

    def delete_rows(self) -> None:
        self._edit(_("Delete rows"), edits.delete_rows, self.required_rows())

    def delete_columns(self) -> None:
        self._edit(_("Delete columns"), edits.delete_columns, self.required_names())

    def use_rows(self, use: RowUse, name: str) -> None:
        self._edit(name, edits.use_rows, self.required_rows(), use)

    def include_all(self) -> None:
        self._edit(
            _("Include all rows"), edits.use_rows, self.session.dataset.row_use == RowUse.FILTERED_OUT, RowUse.ACTIVE
        )

    def treat_as(self, categories: bool) -> None:
        names = self.required_names()

        def adjust(settings: Settings, data: Dataset) -> Settings:
            if categories and settings.method != "mca":  # CA and PCA would go on computing with the codes
                return settings.with_role(set(names) & set(settings.columns or ()), "supplementary", data.names)
            return settings

        self.session.edit_with_roles(_("Type"), lambda data: edits.treat_as(data, names, categories), adjust)
