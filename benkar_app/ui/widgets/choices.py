"""A group of menu items of which one is ticked."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu


def add_choices(menu: QMenu, texts: Mapping[str, str], current: str, chosen: Callable[[str], object]) -> QActionGroup:
    group = QActionGroup(menu)
    for value, text in texts.items():
        action = group.addAction(menu.addAction(text))
        action.setData(value)
        action.setCheckable(True)
        action.setChecked(value == current)
    group.triggered.connect(lambda action: chosen(action.data()))
    return group
