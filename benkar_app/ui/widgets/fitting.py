"""Containers that rearrange their parts on a small screen."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

from benkar_app.ui.appearance import preferences
from benkar_app.ui.widgets.basic import STRETCH, holding, row

NARROW = 780  # pixels, under which a tab has no room for two things side by side


class Bar(QWidget):
    """Two groups of controls on one line or, where that is too long, on two."""

    def __init__(self, first: list[QWidget], second: list[QWidget]) -> None:
        super().__init__()
        self._halves = [holding(row(*group, STRETCH)) for group in (first, second)]
        self._box = row(self._halves[0], (self._halves[1], 1))
        self.setLayout(self._box)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(half.minimumSizeHint().width() for half in self._halves), super().minimumSizeHint().height())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.fold()

    def fold(self) -> None:
        fits = sum(half.minimumSizeHint().width() for half in self._halves) + self._box.spacing() <= self.width()
        self._box.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)


class Splitter(QSplitter):
    shares: list[int]

    def prefer(self, shares: list[int]) -> None:
        """Unless the user has moved the divider."""
        self.shares = shares
        if not self.property("moved"):
            self.setSizes(shares)


class _Stacking(Splitter):
    """Side by side or, where that would cramp them, one above the other."""

    _wide = QByteArray()  # its state when they were last side by side

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._widths()), super().minimumSizeHint().height())

    def _widths(self) -> list[int]:
        return [part.minimumWidth() or part.minimumSizeHint().width() for part in map(self.widget, range(self.count()))]

    def resizeEvent(self, event: QResizeEvent) -> None:
        stacked = self.width() < max(sum(self._widths()) + self.handleWidth(), NARROW)
        if stacked != (self.orientation() == Qt.Orientation.Vertical):
            self._wide = self.saveState() if stacked else self._wide
            self.setOrientation(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
            self.setSizes(self.shares)
            if not stacked and self.property("moved"):
                self.restoreState(self._wide)
            self.updateGeometry()
        super().resizeEvent(event)


def split(name: str, *parts: tuple[QWidget, int], down: bool = False, stacks: bool = False) -> Splitter:
    """The window remembers where a splitter with a `name` stands."""
    direction = Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal
    splitter = (_Stacking if stacks else Splitter)(direction, childrenCollapsible=False)
    splitter.setObjectName(name)
    splitter.setHandleWidth(6)
    for place, (widget, size) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, size // 100)
    splitter.prefer([size for _widget, size in parts])
    if isinstance(stored := preferences().value(f"splitters/{name}"), QByteArray):
        splitter.restoreState(stored)
        splitter.setProperty("moved", True)  # by the user, on an earlier day
        splitter.setOrientation(direction)
    splitter.splitterMoved.connect(lambda *_where: splitter.setProperty("moved", True))
    return splitter
