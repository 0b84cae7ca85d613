import gc
import multiprocessing

import pytest
from PySide6.QtCore import QSettings

from benkar_app.ui import appearance, recovery
from tests.ui.user import User


@pytest.fixture
def new_user(qtbot, tmp_path, monkeypatch):
    """Opens windows with preferences of their own, and fails the test if one leaves a thread or a process behind."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "recovery")
    appearance.apply_language("en")
    appearance.apply_theme()
    gc.disable()  # as in the program: the collector must not destroy widgets from a worker thread
    users = []
    yield lambda: users.append(User(qtbot, monkeypatch, tmp_path)) or users[-1]
    for user in users:
        user.leave()
    appearance.apply_language("en")
    gc.collect()
    gc.enable()
    assert not multiprocessing.active_children()


@pytest.fixture
def user(new_user):
    return new_user()
