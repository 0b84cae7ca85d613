"""Labels that keep clear of one another, and of the marks that a plot says are in the way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from benkar_app.arrays import Floats, Mask
from benkar_app.i18n import _
from benkar_app.plots.items import elided, plot_font, text_width, to_pixels
from benkar_app.plots.theme import Theme, faded

Sides = Sequence[tuple[int, int]]
# Sides of a point. A step of 2 or more is further off, and gets a line back to the point.
_NEAR = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_FAR = [(side * across, down) for across in range(1, 8) for side in (1, -1) for down in range(-8, 9)]
AROUND = tuple(dict.fromkeys((*_NEAR, *sorted(_FAR, key=lambda step: 3 * abs(step[0]) + abs(step[1])))))
_LEFTWARDS = tuple((-across, down) for across, down in AROUND)
CLOSE_BY = AROUND[:36]
_AIR = np.array([-8, -2, 8, 2])  # around a point, in pixels
_SPACE = np.array([-5, 0, 5, 0])  # beside a label, so that two do not read as one
_DOTS = 9  # the points at which a line is tested
_STEP = 22  # pixels, sideways
CENTRE, RIGHT, ABOVE = ((0, 0),), ((1, 0),), ((0, -1),)


def outwards(x: float) -> Sides:
    """Away from the origin first, where there is more room and a name is not taken for its opposite's."""
    return AROUND if x >= 0 else _LEFTWARDS


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    colour: str
    bold: bool = False
    places: Sides = AROUND  # the sides of its point to try, in order
    gap: float = 6
    backed: bool = False  # on a pale patch, to stand out from what is beneath
    slanted: bool = False
    leads: bool = True
    insists: bool = False  # it would rather have a line cross another label than be left out

    def is_led(self, distance: Any) -> Any:
        """Whether it needs a line back to its point from so many pixels away."""
        return (distance > self.gap + 4) & self.leads

    def boxes(self, text: str, x: float, y: float) -> Floats:
        """Left, top, right and bottom at each of its places, when its point is at this pixel."""
        # A figure on a bar or in a cell has nowhere else to go, so it makes do with less air.
        roomy = len(self.places) > 1 or self.bold
        half = np.array([text_width(text, self.bold) + 4 * roomy, 14 if roomy else 10]) / 2
        steps = np.array(self.places)
        centres = (x, y) + steps * (_STEP, 4 + self.gap)
        centres[:, 0] += np.sign(steps[:, 0]) * (half[0] + self.gap - _STEP)
        return np.hstack((centres - half, centres + half))


def _meet(boxes: Floats, others: Floats) -> Mask:
    """Which of `boxes` overlap any of `others`."""
    left, top, right, bottom = boxes.T[:, :, None]
    return ((others[:, 0] < right) & (others[:, 2] > left) & (others[:, 1] < bottom) & (others[:, 3] > top)).any(axis=1)


class Labels(pg.GraphicsWidget):
    """Each takes the first free place, and one that finds none is left out."""

    def __init__(self, view: Any, theme: Theme, source: Callable[[], Iterable[Label]]) -> None:
        super().__init__(view)
        self.view, self.theme, self.source = view, theme, source
        self.owns_up = False  # whether it says how many it left out
        self._left_out = 0
        self._marks, self._radius = np.empty((0, 4)), 0.0
        self._placed: list[tuple[QRectF, str, Label]] | None = None
        self.setZValue(50)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view.sigTransformChanged.connect(self.invalidate)
        view.sigResized.connect(self.invalidate)

    def avoid(self, starts: Floats, ends: Floats | None = None, radius: float = 4) -> None:
        """Points of the data or, with `ends`, level and upright lines."""
        self._marks, self._radius = np.hstack((starts, starts if ends is None else ends)), radius
        self.invalidate()

    def invalidate(self) -> None:
        self._placed = None
        self.setGeometry(self.view.rect())
        self.update()

    def placed(self) -> list[tuple[QRectF, str, Label]]:
        if self._placed is None:
            self._placed = list(self._place(labels := list(self.source())))
            in_view = sum(self.view.viewRect().contains(each.x, each.y) for each in labels)
            self._left_out = max(0, in_view - len(self._placed))
        return self._placed

    def _place(self, labels: list[Label]) -> Iterable[tuple[QRectF, str, Label]]:
        corner = (self.view.width(), self.view.height())
        ends = np.dstack(to_pixels(self.view, self._marks[:, 0::2], self._marks[:, 1::2]))
        marks = np.hstack((ends.min(axis=1) - self._radius, ends.max(axis=1) + self._radius))
        xs, ys = to_pixels(self.view, np.array([each.x for each in labels]), np.array([each.y for each in labels]))
        taken = trails = np.empty((0, 4))  # the labels' boxes, and points along their lines
        if self.owns_up:
            taken = np.array([[corner[0] - 170, corner[1] - 14, *corner]])
        for label, x, y in zip(labels, xs.tolist(), ys.tolist(), strict=True):
            text = elided(label.text, 220, label.bold)
            boxes = label.boxes(text, x, y)
            free = ((boxes[:, :2] >= 0) & (boxes[:, 2:] <= corner)).all(axis=1)
            nearest = np.clip((x, y), boxes[:, :2], boxes[:, 2:])
            led = label.is_led(np.abs(nearest - (x, y)).max(axis=1))
            free &= ~(_meet(boxes, marks) | _meet(boxes, taken))
            open_places = np.flatnonzero(free)[: 48 if len(labels) > 60 else None]
            boxes, led, free = boxes[open_places], led[open_places], free[open_places]
            dots = np.tile(np.linspace((x, y), nearest[open_places], _DOTS + 2, axis=1)[:, 1:-1], 2)
            crossing = _meet(boxes, trails) | (led & _meet(dots.reshape(-1, 4), taken).reshape(-1, _DOTS).any(axis=1))
            # Right beside another point, it would be read as that one's name.
            others = marks[np.abs(ends[:, 0] - (x, y)).max(axis=1) > 1] + _AIR
            over = led & _meet(dots.reshape(-1, 4), others - _AIR).reshape(-1, _DOTS).any(axis=1)
            beside = _meet(boxes, others) & label.leads & (self._radius > 1)
            faults = 2 * crossing + 4 * (beside & led) + (beside | over)
            free &= (faults < 2) | label.insists
            if free.any():
                box = boxes[place := np.where(free, faults, 9).argmin()]
                taken = np.vstack((taken, box + _SPACE * (len(label.places) > 1)))
                if led[place]:
                    trails = np.vstack((trails, dots[place]))
                yield QRectF(QPointF(*box[:2]), QPointF(*box[2:])), text, label

    def paint(self, painter: QPainter, *_unused: object) -> None:
        fonts = (plot_font(), plot_font(bold=True), plot_font(slanted=True))
        for box, _text, label in self.placed():
            if label.backed:
                painter.fillRect(box, faded(self.theme.background, 0.8))
        for box, text, label in self.placed():
            x, y = map(float, to_pixels(self.view, np.array(label.x), np.array(label.y)))
            end = QPointF(min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom()))
            if label.is_led(max(abs(end.x() - x), abs(end.y() - y))):
                painter.setPen(QPen(QColor(self.theme.text), 1, Qt.PenStyle.DotLine))  # unlike an arrow
                painter.drawLine(QPointF(x, y), end)
            painter.setFont(fonts[2 if label.slanted else label.bold])
            painter.setPen(QColor(label.colour))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        if self.owns_up and self._left_out:
            painter.setFont(fonts[0])
            painter.setPen(QColor(self.theme.muted))
            note = _("Labels with no room: {count:,}").format(count=self._left_out)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, note)
