"""Starting the window."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from benkar_app.plots.application import prepare_for_qt


def _application(no_display: str) -> QApplication:
    """Qt aborts the process if it cannot reach a display. This says why, and leaves in good order."""

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(no_display, file=sys.stderr, flush=True)
            os._exit(2)

    prepare_for_qt()
    qInstallMessageHandler(on_message)
    application = QApplication(["benkar"])
    qInstallMessageHandler(None)
    application.setApplicationName("BENKAR")
    application.setDesktopFileName("benkar")
    return application


def share_the_interpreter(application: QApplication) -> None:
    """Settings that keep the main thread safe and lively beside the workers."""
    sys.setswitchinterval(0.0003)
    # The cycle collector may destroy a widget on whichever thread it happens to run, so only this one runs it.
    gc.freeze()
    gc.disable()
    timer = QTimer(application, interval=1000)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[1] >= 10 else 0) if gc.get_count()[0] > 700 else None)
    timer.start()


def start(file: Path | None, example: str | None, language: str | None, no_display: str) -> int:
    application = _application(no_display)
    from benkar_app.ui import appearance
    from benkar_app.ui.window import MainWindow

    appearance.apply_language(language)
    appearance.apply_theme()
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: window.show_error(error)
    share_the_interpreter(application)
    window.show()
    if example:
        window.documents.open_example(example)
    elif file:
        window.documents.open(file)
    QTimer.singleShot(0, window, window.documents.offer_recovery)
    try:
        return application.exec()
    finally:
        window.session.engine.shut_down()
