"""What every plot has in common."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from benkar_app.analysis.result import Analysis
from benkar_app.arrays import Mask
from benkar_app.i18n import _
from benkar_app.plots.items import Axis, Heading
from benkar_app.plots.labels import Label, Labels
from benkar_app.plots.theme import LIGHT, Theme

pg.setConfigOptions(antialias=True)


def as_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup. This makes sure that it is shown as it stands."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


class Canvas(pg.GraphicsLayoutWidget):
    """Draws an analysis. A subclass implements `draw`, and may implement `click`, `tip` and `highlight`."""

    rows_picked = Signal(object)  # a mask over the analysed rows, or None
    k_picked = Signal(int)

    name = ""  # untranslated
    zooms = False
    analysis: Analysis
    plots: Sequence[Any] = ()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.options: Any = None
        self.selected: Mask | None = None
        self._layers: list[Labels] = []  # Qt would keep the items, but not their Python halves
        self._pressed = QPointF()
        self.setBackground(theme.background)
        self.ci.layout.setContentsMargins(8, 8, 14, 6)
        self.ci.layout.setVerticalSpacing(2)
        self.ci.layout.setHorizontalSpacing(18)
        self.setAccessibleName(_(self.name))
        self.setMinimumSize(180, 130)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def present(self, analysis: Analysis, options: Any = None, keep_view: bool = False) -> None:
        ranges = self.plots[0].vb.viewRange() if keep_view and self.plots else None
        self.analysis, self.options = analysis, options
        self.wipe()
        self.draw()
        self.resizeEvent(None)
        if ranges and self.plots:
            self.plots[0].vb.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self.select(None)

    def wipe(self) -> None:
        self.plots, self._layers = (), []
        for item in reversed(list(self.ci.items)):
            self.ci.removeItem(item)
            item.deleteLater()

    def select(self, rows: Mask | None) -> None:
        self.selected = rows
        if self.plots:
            self.highlight()

    def on_white(self) -> "Canvas":
        """The same plot as it should be saved, whatever the theme."""
        twin = type(self)(LIGHT)
        twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        twin.resize(self.size())
        twin.show()
        twin.present(self.analysis, self.options)
        twin.settle()
        if self.zooms:
            x, y = self.plots[0].vb.viewRange()
            twin.plots[0].vb.setRange(xRange=x, yRange=y, padding=0)
            twin.settle()
        return twin

    def settle(self) -> None:
        """Lay everything out now, as painting on screen would."""
        for last in (False, True):
            self.ci.layout.activate()
            for plot in self.plots:
                plot.layout.activate()
            if last:
                self.view_changed()
            self.grab()

    def add_plot(self, title: str = "", key: Sequence[tuple[str, str, str]] = (), view: Any = None, **axes: Any) -> Any:
        """Beside the earlier ones."""
        axes |= {side: Axis(side, self.theme) for side in ("left", "bottom") if side not in axes}
        plot = pg.PlotItem(viewBox=view, axisItems=axes, enableMenu=False)
        self.ci.addItem(plot, 1, len(self.plots))
        if title or key:  # after the plot: alone, its fixed height would shrink the layout
            self.ci.addItem(Heading(self.theme, title, key), 0, len(self.plots))
        plot.hideButtons()
        plot.vb.setMouseEnabled(self.zooms, self.zooms)
        plot.vb.disableAutoRange()
        self.plots = (*self.plots, plot)
        return plot

    def label(self, plot: Any, labels: Sequence[Label] | Callable[[], Iterable[Label]]) -> Labels:
        self._layers.append(Labels(plot.vb, self.theme, labels if callable(labels) else lambda: labels))
        return self._layers[-1]

    def draw(self) -> None:
        raise NotImplementedError

    def highlight(self) -> None:
        """Show `self.selected`."""

    def view_changed(self) -> None:
        """Redraw what depends on the zoom."""

    def reset_view(self) -> None:
        """Undo the zoom."""

    def click(self, x: float, y: float) -> None:
        """A click at this point of the data."""

    def tip(self, x: float, y: float) -> str:
        """Plain text about this point of the data."""
        return ""

    def _in_data(self, position: QPointF) -> tuple[float, float] | None:
        place = self.mapToScene(position.toPoint())
        for plot in self.plots:
            if plot.vb.sceneBoundingRect().contains(place):
                point = plot.vb.mapSceneToView(place)
                return point.x(), point.y()
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed).manhattanLength() < 5
        if still and event.button() == Qt.MouseButton.LeftButton and (point := self._in_data(event.position())):
            self.click(*point)

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self._pressed = QPointF(-99, -99)
        self.reset_view()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        scale = {keys.Key_Plus: 0.7, keys.Key_Equal: 0.7, keys.Key_Minus: 1 / 0.7}.get(keys(event.key()))
        steps = {keys.Key_Left: (-1, 0), keys.Key_Right: (1, 0), keys.Key_Up: (0, 1), keys.Key_Down: (0, -1)}
        if not (self.zooms and self.plots):
            event.ignore()
        elif scale:
            self.plots[0].vb.scaleBy((scale, scale))
        elif step := steps.get(keys(event.key())):
            area = self.plots[0].vb.viewRect()
            self.plots[0].vb.translateBy(x=step[0] * area.width() / 8, y=step[1] * area.height() / 8)
        elif event.key() in (keys.Key_0, keys.Key_Home):
            self.reset_view()
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            point = self._in_data(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), as_tooltip(self.tip(*point)) if point else "", self)
            return True
        return bool(super().viewportEvent(event))
