"""Jobs run on QThreads, in named lanes. In each lane only the latest job's answer is delivered."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QThread, Signal, Slot

from benkar_app.errors import Cancelled, LongWork
from benkar_app.progress import Progress

T = TypeVar("T")


def _raise(forecast: LongWork) -> None:
    raise forecast


class Job(QThread):
    def __init__(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] = lambda _result: None,
        failed: Callable[[Exception], object] = lambda _error: None,
        ask: bool = False,
    ) -> None:
        super().__init__()
        self.setStackSize(16 << 20)  # OpenBLAS overflows the small default on macOS
        self.work, self.done, self.failed = work, done, failed
        self.progress = Progress(on_long=_raise if ask else None)
        self.result: Any = None
        self.error: Exception | None = None
        self.ended = False

    def run(self) -> None:
        try:
            self.result = self.work(self.progress)
        except Exception as error:
            self.error = error
        finally:
            self.ended = True


class Engine(QObject):
    """`done` and `failed` are called on the main thread, and neither is called for a cancelled job."""

    activity = Signal()
    failed = Signal(object)  # for a job that has no `failed` of its own

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.lanes: dict[str, Job] = {}
        self._alive: list[Job] = []  # destroying a running QThread would abort the process

    def submit(
        self,
        lane: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
        ask: bool = False,
    ) -> None:
        """With `ask`, work that forecasts many minutes fails with that LongWork instead of starting."""
        if earlier := self.lanes.pop(lane, None):
            earlier.progress.cancel()
        self.lanes[lane] = job = Job(work, done, failed or self.failed.emit, ask)
        self._alive.append(job)
        job.finished.connect(self._deliver)
        job.start()
        self.activity.emit()

    def wait_for(self, work: Callable[[Progress], T]) -> T:
        """For short work that must not be overtaken, such as an edit: the window repaints, and input waits its turn."""
        job, loop = Job(work), QEventLoop()
        job.finished.connect(loop.quit)
        job.start()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        job.wait()
        if job.error:
            raise job.error
        return job.result

    def is_busy(self, prefix: str | tuple[str, ...] = "") -> bool:
        return any(lane.startswith(prefix) for lane in self.lanes)

    def cancel(self, prefix: str | tuple[str, ...] = "") -> None:
        if lanes := [lane for lane in self.lanes if lane.startswith(prefix)]:
            for lane in lanes:
                self.lanes.pop(lane).progress.cancel()
            self.activity.emit()

    def shut_down(self) -> None:
        self.cancel()
        for job in self._alive:
            job.wait()
        self._alive.clear()

    @Slot()
    def _deliver(self) -> None:
        # Not the jobs that end meanwhile: a chain of quick ones would never let the window have its turn.
        ended = [job for job in self._alive if job.ended]
        while job := next((job for job in ended if job in self._alive), None):
            job.wait()
            self._alive.remove(job)
            lane = next((lane for lane, latest in self.lanes.items() if latest is job), None)
            if lane is None:
                continue
            del self.lanes[lane]
            try:
                if job.error is None:
                    job.done(job.result)
                elif not isinstance(job.error, Cancelled):
                    job.failed(job.error)
            except Exception:  # one failing receiver must not leave the other lanes busy for ever
                sys.excepthook(*sys.exc_info())
            self.activity.emit()
