"""The data grid: the table as the user has it, editable, with each row's result in front."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QWidget

from benkar_app.analysis.result import DESCRIBES, Analysis
from benkar_app.analysis.tables.evaluation import row_results
from benkar_app.analysis.tables.model import Column, Table, data_column
from benkar_app.data import edits
from benkar_app.data.cells import text_array
from benkar_app.data.cleaning import CleanTable
from benkar_app.data.dataset import Dataset, RowUse
from benkar_app.errors import InputError
from benkar_app.i18n import _, decimal_mark
from benkar_app.plots.canvas import as_tooltip
from benkar_app.plots.theme import blend
from benkar_app.ui.appearance import theme
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.table_model import BACKGROUND, EDIT, FOREGROUND, TOOLTIP, Index, TableModel
from benkar_app.ui.widgets.table_view import TableView


def _result_columns(analysis: Analysis, count: int, current: bool) -> list[Column]:
    """Spread over all `count` rows. Those that took no part get a dash, and so do all while it is out of date."""
    columns, rows = [], analysis.clean.rows if current else slice(0)
    for source in row_results(analysis):
        if source.index is None:
            values = np.full(count, np.nan)
            values[rows] = source.values if current else np.nan
            columns.append(Column(source.title, values, source.format, None, source.tip))
        else:
            index = np.full(count, analysis.k)
            index[rows] = source.index if current else analysis.k
            names = text_array([*analysis.brief_class_names, "–"])
            columns.append(Column(source.title, names, None, index, source.tip, [*source.colours, ""]))
    return columns


class _Model(TableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.grid: Any = parent
        colours = theme()
        self._muted, self._alarm = (
            QColor(blend(colours.background, colours.muted, 0.75)),
            QColor(blend(colours.background, colours.bad, 0.4)),
        )
        self._results, self._editable = (
            QColor(colours.panel),
            super().flags(self.index(0, 0)) | Qt.ItemFlag.ItemIsEditable,
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self._editable if index.column() >= self.grid.first else super().flags(index)

    def data(self, index: Index, role: int = 0) -> Any:
        grid = self.grid
        if role == EDIT:
            source: Any = self.table.columns[index.column()]
            return source.as_typed(self.lines[index.row() : index.row() + 1])[0] if index.column() >= grid.first else ""
        if role == FOREGROUND:
            row, place = self.lines[index.row()], index.column() - grid.first
            unused = place >= 0 and (grid.unused[place] or grid.dataset.variables[place].is_missing[row])
            return self._muted if unused or grid.reason(row) else None
        if role == TOOLTIP:
            row, place = self.lines[index.row()], index.column() - grid.first
            variable = grid.dataset.variables[place] if place >= 0 else None
            meaning = variable.value_labels.get(variable.cells.numbers[row]) if variable else None
            return as_tooltip("\n".join(filter(None, (meaning, grid.reason(row))))) or super().data(index, role)
        if role == BACKGROUND:
            if grid.fault == (self.lines[index.row()], index.column()):
                return self._alarm
            return super().data(index, role) or (self._results if index.column() < grid.first else None)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.data(index, EDIT):
            rows, place, cells = (
                self.lines[index.row() : index.row() + 1],
                index.column() - self.grid.first,
                edits.typed([value], decimal_mark()),
            )
            self.grid.session.edit(_("Edit cell"), lambda data: edits.paste(data, rows, place, [cells]))
        return True


class DataGrid(TableView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _Model)
        self.first = 0  # how many columns of results come before the data
        self.unused: list[bool] = []
        self.fault: tuple[int, int] | None = None
        self.dataset: Dataset | None = None
        self._clean: CleanTable | None = None
        self._reasons: list[str] = []
        self._benkar: object = None
        self.setAccessibleName(_("Data"))
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.source.numbered = True
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)

    def shares_selection(self) -> bool:
        """Not while the grid shows only the selected rows, which would shrink at each click."""
        return self.only is None or self.only is not self.session.selection

    def naming_column(self) -> int | None:
        if self.dataset is None or (label := self.session.settings.id or "") not in self.dataset:
            return None
        return self.first + self.dataset.names.index(label) if self.dataset[label].kind != "date" else None

    def usual_width(self, place: int) -> int:
        source = self.source.table.columns[place]
        return 150 if source.format and not source.is_figures else super().usual_width(place)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter and Tab move on, as in a spreadsheet."""
        hints = QAbstractItemDelegate.EndEditHint
        step = {hints.SubmitModelCache: (1, 0), hints.EditNextItem: (0, 1), hints.EditPreviousItem: (0, -1)}.get(hint)
        super().closeEditor(editor, hints.NoHint)
        if step:
            self._move(*step)
            self.setFocus()

    def _move(self, down: int, across: int) -> None:
        current = self.currentIndex()
        if (index := current.sibling(current.row() + down, current.column() + across)).isValid():
            self.setCurrentIndex(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != self.State.EditingState:
                self._move(1, 0)
        else:
            super().keyPressEvent(event)

    def reason(self, row: int) -> str:
        if self._clean is not None and (place := self._clean.reason_of_row[row]) >= 0:
            return self._reasons[place]
        return _(DESCRIBES) if self.dataset is not None and self.dataset.row_use[row] == RowUse.SUPPLEMENTARY else ""

    def refresh(self, only: np.ndarray | None) -> None:
        session = self.session
        dataset, analysis, roles, problem = session.dataset, session.analysis, session.settings.roles(), session.problem
        # While a new k is on its way, the old classes stay.
        shown = session.shown
        analysis = analysis or (shown if shown and session.is_running and shown.dataset is dataset else None)
        benkar = analysis.benkar if analysis else shown is not None
        self._clean = session.table
        self._reasons = (
            [_("Set aside: {what}.").format(what=reason) for reason in session.table.reasons] if session.table else []
        )
        self.unused = [name not in roles for name in dataset.names]
        if dataset is not self.dataset or benkar is not self._benkar or only is not self.only:
            results, current = (
                _result_columns(shown, len(dataset), bool(analysis)) if shown else [],
                self.currentIndex(),
            )
            cell, gains_results = (current.row(), current.column() - self.first), len(results) > self.first
            self.dataset, self._benkar, self.only, self.first = dataset, benkar, only, len(results)
            data = (
                replace(data_column(each), heading="" if each.label else dataset.brief_title(each.name))
                for each in dataset.variables
            )
            self.present(Table("data", "", [*results, *data], np.arange(len(dataset))))
            if current.isValid() and not self.currentIndex().isValid():
                index = self.source.index(
                    min(cell[0], len(self.source.lines) - 1),
                    min(max(0, cell[1] + self.first), len(self.table.columns) - 1),
                )
                self.selectionModel().setCurrentIndex(index, self.selectionModel().SelectionFlag.NoUpdate)
            if gains_results:
                self.horizontalScrollBar().setValue(0)
        self.fault = None
        if problem and problem.row is not None and problem.column in dataset.names:
            self.fault = (problem.row, self.first + dataset.names.index(problem.column))
        self.viewport().update()

    def go_to(self, row: int, name: str) -> None:
        lines = np.flatnonzero(self.source.lines == row)
        if len(lines):
            index = self.source.index(int(lines[0]), self.first + self.session.dataset.names.index(name))
            self.setCurrentIndex(index)
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)

    def cells(self) -> tuple[np.ndarray, list[int]]:
        """The dataset's rows and columns that are selected or, failing that, those of the current cell."""
        (rows, places), current = self.chosen(), self.currentIndex()
        if not places and current.isValid():
            rows, places = self.source.lines[current.row() : current.row() + 1], [current.column()]
        return rows, [place - self.first for place in places if place >= self.first]

    def cut(self) -> None:
        if self.chosen()[1]:
            self.copy()
            self.clear_cells()

    def clear_cells(self) -> None:
        rows, places = self.cells()
        blank = [edits.typed([""], ".")[np.zeros(len(rows), np.intp)]]

        def change(data: Dataset) -> Dataset:
            for place in places:
                data = edits.paste(data, rows, place, blank)
            return data

        if places:
            self.session.edit(_("Clear cells"), change)

    def paste(self, text: str) -> None:
        """From the top left of the selection. A single value fills the whole selection."""
        rows, places = self.cells()
        if not places:
            raise InputError(_("Click the cell where the pasted block should begin."))
        lines, total = self.source.lines, len(self.session.dataset)

        def change(data: Dataset) -> Dataset:
            block = edits.pasted_block(text, decimal_mark())
            if len(block) == 1 and len(block[0]) == 1:
                for place in places:
                    data = edits.paste(data, rows, place, [block[0][np.zeros(len(rows), np.intp)]])
                return data
            targets = lines[int(np.argmax(lines == rows[0])) :][: len(block[0])]
            return edits.paste(
                data, np.append(targets, total + np.arange(len(block[0]) - len(targets))), places[0], block
            )

        self.session.edit(_("Paste"), change)
