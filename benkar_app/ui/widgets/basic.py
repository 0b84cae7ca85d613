"""Small builders that keep the layouts readable. Every label shows its text as plain text."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from benkar_app.paths import RESOURCES
from benkar_app.plots.theme import DARK, blend
from benkar_app.ui.appearance import theme

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a tuple gives its share of the spare room


def label(text: str = "", size: float = 1.0, bold: bool = False, muted: bool = False, wrap: bool = True) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        widget.setMinimumWidth(60)  # a long word is cut, and does not widen the window
    font = QFont(widget.font())
    font.setPointSizeF(font.pointSizeF() * size)
    font.setBold(bold)
    widget.setFont(font)
    if muted:
        tint(widget, theme().muted)
    return widget


class Paragraphs(QWidget):
    """Plain text has no space between its paragraphs, so each gets a label."""

    def __init__(self) -> None:
        super().__init__()
        self._labels: list[QLabel] = []
        self._box = column(spacing=4)
        self.setLayout(self._box)

    def show_texts(self, texts: list[str]) -> None:
        while len(self._labels) < len(texts):
            self._labels.append(label())
            self._box.addWidget(self._labels[-1])
        for place, widget in enumerate(self._labels):
            widget.setText(texts[place] if place < len(texts) else "")
            widget.setVisible(place < len(texts))

    def text(self) -> str:
        return "\n".join(filter(None, (widget.text() for widget in self._labels)))


def tint(widget: QWidget, colour: str) -> None:
    palette = widget.palette()
    for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):
        palette.setColor(role, QColor(colour))
    widget.setPalette(palette)


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: action())
    if primary:
        colours = theme()
        widget.setStyleSheet(
            f"QPushButton {{ background: {colours.accent}; color: {colours.background}; font-weight: bold;"
            "  border: 2px solid transparent; border-radius: 4px; padding: 4px 16px }"
            f"QPushButton:hover {{ background: {blend(colours.accent, colours.text, 0.2)} }}"
            f"QPushButton:focus {{ border-color: {colours.text} }}"
            f"QPushButton:disabled {{ background: {colours.line}; color: {colours.muted} }}"
        )
    return widget


def outline_ticks(widget: QWidget) -> None:
    """Qt draws a tick box's frame in black, which a dark theme hides."""
    if theme() is DARK:
        size = "width: 12px; height: 12px"
        widget.setObjectName("ticks")  # so that the rule spares the drop-down lists inside it
        tick = (RESOURCES / "icons" / "tick.svg").as_posix()
        widget.setStyleSheet(
            f"#ticks::indicator {{ border: 1px solid {DARK.muted}; background: {DARK.background}; {size} }}"
            f'#ticks::indicator:checked {{ image: url("{tick}") }}'
        )


def check_box(text: str, checked: bool, action: Callable[[], object]) -> QCheckBox:
    widget = QCheckBox(text)
    outline_ticks(widget)
    widget.setChecked(checked)
    widget.clicked.connect(lambda: action())
    return widget


def combo(choices: Mapping[Any, str], action: Callable[[], object] | None = None, letters: int = 0) -> QComboBox:
    """With `letters`, it may be narrower than its longest choice, so that a user's long name cannot widen it."""
    widget = QComboBox()
    if letters:
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        widget.setMinimumContentsLength(letters)
    fill(widget, choices)
    if action:
        widget.activated.connect(lambda _index: action())
    return widget


def fill(widget: QComboBox, choices: Mapping[Any, str], chosen: Any = None) -> None:
    """Keeps the present choice where it still exists."""
    chosen = widget.currentData() if chosen is None else chosen
    if [(widget.itemData(place), widget.itemText(place)) for place in range(widget.count())] != list(choices.items()):
        widget.clear()
        for value, text in choices.items():
            widget.addItem(text, value)
    widget.setCurrentIndex(list(choices).index(chosen) if chosen in choices else 0)


def keep_apart(chosen: QComboBox, other: QComboBox) -> None:
    """Of two lists with the same choices, the other gives way to the one just chosen."""
    if chosen.currentIndex() == other.currentIndex():
        other.setCurrentIndex(int(chosen.currentIndex() == 0))


def widen_list(widget: QComboBox) -> None:
    """So that its choices show whole, however narrow the box."""
    widget.view().setMinimumWidth(widget.view().sizeHintForColumn(0) + 30)


def captioned(text: str, widget: QWidget) -> QWidget:
    caption = label(text, wrap=False)
    caption.setBuddy(widget)
    widget.setAccessibleName(text)
    return holding(row(caption, widget, spacing=5))


def _box(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        part, share = part if isinstance(part, tuple) else (part, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, share)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addStretch(1)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
