"""A plot in the window: tied to the shared selection, and with a menu to save or copy it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFrame, QMenu

from benkar_app.analysis.result import Analysis
from benkar_app.arrays import Mask
from benkar_app.files import refuse_source, replacing
from benkar_app.i18n import _
from benkar_app.plots import saving
from benkar_app.plots.canvas import Canvas
from benkar_app.progress import Progress
from benkar_app.ui.appearance import theme
from benkar_app.ui.dialogs.files import choose_target
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import column

C = TypeVar("C", bound=Canvas)
T = TypeVar("T")


class PlotFrame(QFrame, Generic[C]):
    def __init__(self, session: Session, kind: type[C]) -> None:
        super().__init__()
        self.session, self.canvas = session, kind(replace(theme(), pixel_ratio=self.devicePixelRatioF()))
        self._drawn: object = None
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setLayout(column(self.canvas))
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._menu)
        self.canvas.rows_picked.connect(self._picked)
        self.canvas.k_picked.connect(self._choose_k, Qt.ConnectionType.QueuedConnection)
        session.selection_changed.connect(self._highlight)

    def present(self, analysis: Analysis, options: Any = None, keep_view: bool = False, checks: bool = False) -> None:
        """Draws only if something has changed. A new validation counts only for a plot of `checks`."""
        drawn = (id(analysis.benkar), options, id(analysis) if checks else None)
        if drawn != self._drawn:
            self._drawn = drawn
            self.canvas.present(analysis, options, keep_view)
        self._highlight()

    @property
    def _is_linked(self) -> bool:
        return bool(self.canvas.plots) and self.canvas.analysis.dataset is self.session.dataset

    def _picked(self, rows: Mask | None) -> None:
        if self._is_linked:
            mask = np.zeros(len(self.session.dataset), bool)
            mask[self.canvas.analysis.clean.rows] = False if rows is None else rows
            self.session.select(mask)

    def _highlight(self) -> None:
        if self.canvas.plots and self.isVisible():
            selection = self.session.selection if self._is_linked else None
            if selection is not None or self.canvas.selected is not None:
                self.canvas.select(None if selection is None else selection[self.canvas.analysis.clean.rows])

    def showEvent(self, _event: object) -> None:
        self._highlight()

    def _choose_k(self, k: int) -> None:
        if self.session.shown and k != self.session.shown.k:
            self.session.configure(classes=k)

    def _menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, action in ((_("Copy plot"), self.copy), (_("Save plot…"), self.save)):
            menu.addAction(text, action).setEnabled(self.session.analysis is not None)
        if self.canvas.zooms:
            menu.addAction(_("Reset zoom"), self.canvas.reset_view)
        menu.popup(self.canvas.mapToGlobal(position))

    def _on_white(self, render: Callable[[Canvas], T]) -> T:
        twin = self.canvas.on_white()
        try:
            return render(twin)
        finally:
            twin.close()
            twin.deleteLater()

    def copy(self) -> None:
        if self.canvas.plots and self.session.analysis:
            QApplication.clipboard().setImage(self._on_white(saving.as_image))

    def save(self) -> None:
        kinds = {".png": _("PNG picture, 300 dpi"), ".svg": _("SVG drawing"), ".pdf": "PDF"}
        if (
            self.canvas.plots
            and self.session.analysis
            and (path := choose_target(self, _("Save plot"), _(self.canvas.name), kinds))
        ):
            content, source = self._on_white(saving.FORMATS[path.suffix.lower()]), self.session.dataset.source

            def write(_progress: Progress) -> None:
                refuse_source(path, source)
                with replacing(path) as draft:
                    draft.write_bytes(content)

            self.session.engine.submit(f"write:{path}", write, lambda _nothing: self.session.wrote.emit(path))
