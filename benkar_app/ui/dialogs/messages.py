"""Questions and error messages."""

import platform
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.version import __version__


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Callable[[], object]],
    refusal: str = "",
    icon: QMessageBox.Icon = QMessageBox.Icon.Question,
) -> QMessageBox:
    """The first answer is the default. The last button, and Escape, do nothing."""
    box = QMessageBox(icon, "BENKAR", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = {box.addButton(name, QMessageBox.ButtonRole.AcceptRole): action for name, action in answers.items()}
    escape = box.addButton(refusal or _("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setEscapeButton(escape)
    box.setDefaultButton(next(iter(buttons), escape))
    box.finished.connect(lambda _result: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()
    return box


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, InputError | MemoryError):
        text = str(error) if isinstance(error, InputError) else _("There is not enough memory for this table.")
        ask(parent, text, {}, _("OK"), QMessageBox.Icon.Warning)
        return
    if any(box.isVisible() and box.detailedText() for box in parent.findChildren(QMessageBox)):
        return  # an error in painting would otherwise open dialogs without end
    trace = "".join(traceback.format_exception(error)).replace(str(Path.home()), "~")
    details = f"BENKAR {__version__}, {platform.platform()}\n\n{trace}"
    text = _("Something went wrong that should not have. Your data and results are still here, and you can save them.")
    copy = {_("Copy details"): lambda: QApplication.clipboard().setText(details)}
    ask(parent, text, copy, _("Close"), QMessageBox.Icon.Critical).setDetailedText(details)
