"""How long work reports where it is, and learns that it should stop."""

import threading
import time
from collections.abc import Callable

from benkar_app.errors import Cancelled, LongWork

LONG = 180  # seconds from which the user is told beforehand


class Progress:
    """Written by the working thread and polled by whoever shows it, so reporting costs next to nothing."""

    def __init__(
        self, cancelled: threading.Event | None = None, on_long: Callable[[LongWork], None] | None = None
    ) -> None:
        self._on_long = on_long
        self._cancelled = cancelled or threading.Event()
        self._began = time.monotonic()
        self.text = ""
        self.fraction: float | None = None

    def begin(self, text: str) -> None:
        self.check()
        self.text, self.fraction, self._began = text, None, time.monotonic()

    def advance(self, fraction: float) -> None:
        self.check()
        self.fraction = fraction

    def warn(self, forecast: LongWork) -> None:
        if self._on_long and forecast.seconds > LONG:
            self._on_long(forecast)

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self._cancelled.set()

    def silent(self) -> "Progress":
        """For a part of the work that should stop with the whole, but not report over it."""
        return Progress(self._cancelled)

    @property
    def seconds_left(self) -> float | None:
        elapsed, fraction = time.monotonic() - self._began, self.fraction
        return elapsed * (1 - fraction) / fraction if fraction and elapsed > 1.5 else None
