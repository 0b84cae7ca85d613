"""The Qt application that drawing needs, when no window has made one."""

import os
import sys

from PySide6.QtWidgets import QApplication

_made: list[QApplication] = []


def prepare_for_qt() -> None:
    if os.environ.get("BENKAR_NO_SYSTEM_THEME"):  # Wine crashes when Qt asks for the Windows theme
        QApplication.setDesktopSettingsAware(False)


def ensure_application() -> None:
    if QApplication.instance() is None:
        prepare_for_qt()
        # Elsewhere the native platform needs no display, and the offscreen one finds no fonts.
        _made.append(QApplication(["benkar", "-platform", "offscreen"] if sys.platform == "linux" else ["benkar"]))
