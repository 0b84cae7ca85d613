"""Plot items that pyqtgraph lacks. They draw plain text, so that a user's label is never read as markup."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from benkar_app.arrays import Floats
from benkar_app.i18n import _, local
from benkar_app.plots.theme import Theme

_QUESTION = re.compile(r"^(\S+): [^=]+=")  # between a variable's name and its level


def plot_font(bold: bool = False, slanted: bool = False) -> QFont:
    """Sized in pixels, so that text keeps its proportions on every device that a plot is saved to."""
    font = QFont()
    font.setPixelSize(12)
    font.setBold(bold)
    font.setItalic(slanted)
    return font


def elided(text: str, width: float, bold: bool = False, middle: bool = False) -> str:
    """A closing “(reversed)” or “=level” stays, since it tells apart names that begin alike."""
    metrics, text = QFontMetricsF(plot_font(bold)), " ".join(text.split())
    if middle:
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)
    if metrics.horizontalAdvance(text) > width:  # the question goes before any of its answer does
        text = _QUESTION.sub(r"\1=", text)
    if metrics.horizontalAdvance(text) > width and not text.endswith(_("{name} (reversed)").format(name="")):
        text = re.sub(r"(?<=\w) \([^()=]*\)$", "…", text)  # half of “(1-11)” would mislead
    cut = len(text.partition("=")[0])
    unmarked = len(text[:cut].removesuffix(_("{name} (reversed)").format(name="")))
    if cut == len(text) or metrics.horizontalAdvance(text[unmarked:]) <= 0.65 * width:
        cut = unmarked
    # A short name is not cut to save a letter or two of its level.
    spare = max(width - min(metrics.horizontalAdvance(text[cut:]), 0.65 * width), min(48, width / 2))
    head = metrics.elidedText(text[:cut], Qt.TextElideMode.ElideRight, spare)
    side = Qt.TextElideMode.ElideRight if text[cut:].startswith("=") else Qt.TextElideMode.ElideMiddle
    return head + metrics.elidedText(text[cut:], side, width - metrics.horizontalAdvance(head) + 1)


def text_width(text: str, bold: bool = False) -> float:
    return QFontMetricsF(plot_font(bold)).horizontalAdvance(text)


def to_pixels(view: Any, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """From data to the view box's own coordinates."""
    view.updateMatrix()
    matrix = view.childGroup.transform()
    return x * matrix.m11() + matrix.dx(), y * matrix.m22() + matrix.dy()


class Heading(pg.GraphicsWidget):
    """A title and a key of (symbol, colour, text) entries, which wraps to the plot's width."""

    def __init__(self, theme: Theme, title: str, key: Sequence[tuple[str, str, str]] = ()) -> None:
        super().__init__()
        self.theme, self.title, self.key = theme, title, key
        self.setFixedHeight(20)

    def _places(self) -> tuple[list[tuple[float, float, str]], float]:
        x, y, places = (text_width(self.title, True) + 20 if self.title else 0.0), 0.0, []
        y += 16 * (x - 20 > self.width())  # a long title takes two lines
        for _symbol, _colour, text in self.key:
            text = elided(text, min(340, self.width() - 20))
            if x + (width := text_width(text) + 30) > self.width() + 12 and x:
                x, y = 0.0, y + 18
            places.append((x, y, text))
            x += width
        return places, y + 20

    def resizeEvent(self, _event: object) -> None:
        if self.width() > 60 and (height := self._places()[1]) != self.maximumHeight():
            self.setFixedHeight(height)

    def paint(self, painter: QPainter, *_unused: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(self.theme.text))
        painter.setFont(plot_font(bold=True))
        painter.drawText(QRectF(0, 1, self.width() + 1, 30), Qt.TextFlag.TextWordWrap, self.title)
        painter.setFont(plot_font())
        for (symbol, colour, _text), (x, y, text) in zip(self.key, self._places()[0], strict=True):
            painter.save()
            painter.translate(x + 6, y + 9)
            hollow = colour == self.theme.background
            pen = pg.mkPen(self.theme.text, width=1.5) if hollow else QPen(Qt.PenStyle.NoPen)
            pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, 9 if hollow else 11, pen, pg.mkBrush(colour))
            painter.restore()
            painter.drawText(QPointF(x + 16, y + 13), text)


class Axis(pg.AxisItem):
    names: Sequence[str] = ()
    percent = whole = False

    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(side, pen=theme.pen(theme.line), textPen=pg.mkPen(theme.muted), maxTickLength=4)
        self.theme = theme
        self.setStyle(tickFont=plot_font(), maxTickLevel=0, tickAlpha=255)
        self.enableAutoSIPrefix(False)
        self.label.setFont(plot_font())
        if side == "left":
            self.setWidth(62)

    def set_title(self, title: str) -> None:
        """For the program's own words: pyqtgraph reads them as markup."""
        self.setLabel(title, color=self.theme.text)

    def set_names(self, names: Sequence[str], room: float = 190) -> None:
        """One for each of the positions 0, 1, 2…"""
        cut = {found[1] for name in names if text_width(name) > room and (found := _QUESTION.match(name))}
        alike = (_QUESTION.sub(r"\1=", name) if name.partition(": ")[0] in cut else name for name in names)
        self.names, shown = names, [elided(name, room) for name in alike]
        self.setTicks([list(enumerate(shown))])
        self.setStyle(tickLength=0, hideOverlappingLabels=False)
        self.setTextPen(pg.mkPen(self.theme.text))
        if self.orientation == "left":
            self.setWidth(max(map(text_width, shown), default=0) + 12 + 18 * self.label.isVisible())

    def fit_names(self, plot_width: float) -> None:
        if self.names:
            self.set_names(self.names, min(0.58 * plot_width, max(190, plot_width / 3)))

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        numbered = self.orientation == "left" and self.style["showValues"] and not self.names
        if numbered and (step := self.tickSpacing(low, high, self.height())[0][0]):
            needed = 30 + round(max(map(text_width, self.tickStrings([low, high], 1, step))))
            if needed > (self.fixedWidth or 0):  # it never narrows, so the layout settles
                self.setWidth(needed)

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self.names and self.orientation != "left":
            self.set_names(self.names, self.width() / len(self.names) - 4)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        rough = abs(high - low) / max(3, size / (85 if self.orientation == "bottom" else 50)) or 1.0
        unit = 10 ** np.floor(np.log10(rough))
        steps = [factor * unit for factor in (10, 5, 2, 1, 0.5)]
        step = min(each for each in steps if each >= rough * 0.8)
        last = min(max(low, high), 1) if self.percent else max(low, high)
        # One tick alone gives no scale, and one at the very end may not be drawn. But their labels must not touch.
        finest = abs(high - low) * (48 if self.orientation == "bottom" else 20) / max(size, 1)
        while last // step - min(low, high) // step < 3 and (
            finer := [each for each in steps if finest <= each < step]
        ):
            step = finer[0]
        return [(max(step, 1) if self.whole else step, 0)]

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        decimals = max(0, -int(np.floor(np.log10(spacing * (100 if self.percent else 1)) + 1e-9)))
        style = "z.2g" if decimals > 5 else f"z,.{decimals}{'%' if self.percent else 'f'}"
        return ["" if self.percent and value > 1 + 1e-9 else local(format(value, style)) for value in values]
