"""Choosing a class's colour."""

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QMenu, QPushButton

from benkar_app.analysis.result import PALETTE
from benkar_app.i18n import _


def _swatch(colour: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(QColor(colour))
    return QIcon(picture)


class ColourButton(QPushButton):
    """Offers the colour-blind-safe colours first."""

    def __init__(self, colour: str) -> None:
        super().__init__(_("Colour"), autoDefault=False)
        menu = QMenu(self)
        for each in PALETTE:
            menu.addAction(_swatch(each), each, lambda each=each: self.choose(each))
        menu.addAction(_("Other…"), self._other)
        self.setMenu(menu)
        self.choose(colour)

    def choose(self, colour: str) -> None:
        self.colour = colour
        self.setIcon(_swatch(colour))

    def _other(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self.colour), self)).isValid():
            self.choose(colour.name())
