"""A copy of unsaved work, kept so that a crash loses next to nothing."""

import time
import uuid
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from benkar_app.analysis.study import save_project
from benkar_app.data.project import SUFFIX
from benkar_app.ui.session import NOTHING, Session

_LANE = "recovery"
_DELAY = 2000  # ms after a change; longer if a copy takes long to write


def folder() -> Path:
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        / "BENKAR"
        / "recovery"
    )


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only when its process has gone
    return lock


def abandoned() -> list[Path]:
    """The copies that no running window owns, the latest first."""
    copies = [path for path in folder().glob(f"[!.]*{SUFFIX}") if _lock(path).tryLock(0)]
    return sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True)


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._kept = session, session.state
        self._own(folder() / f"{uuid.uuid4().hex}{SUFFIX}")
        self.timer = QTimer(self, singleShot=True, interval=_DELAY)
        self.timer.timeout.connect(self._write)
        session.changed.connect(self._changed)

    def _own(self, path: Path) -> None:
        self.path, self._held = path, _lock(path)

    def adopt(self, path: Path) -> None:
        """Take over a recovered copy, so that it stays until its work is saved or discarded."""
        self.discard()
        self._own(path)
        self._held.tryLock(0)

    def _changed(self) -> None:
        if not self.session.is_modified:
            self.discard()
        elif self.session.state != self._kept and not self.timer.isActive() and not self.session.engine.is_busy(_LANE):
            self.timer.start()

    def _write(self) -> None:
        self._kept, began = self.session.state, time.monotonic()
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._held.isLocked():
            self._held.tryLock(0)

        def ended(outcome: object) -> None:
            self.timer.setInterval(max(_DELAY, round(10_000 * (time.monotonic() - began))))
            if isinstance(outcome, Exception):
                self.session.notice.emit(str(outcome))
            self._changed()

        self.session.engine.submit(_LANE, partial(save_project, self.path, self.session.project), ended, ended)

    def discard(self) -> None:
        self.timer.stop()
        self._kept = NOTHING
        if not self.session.engine.is_busy(_LANE) and self._held.isLocked():  # else when the writing ends
            self.path.unlink(missing_ok=True)
            self._held.unlock()
