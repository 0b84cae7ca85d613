"""The one loop behind every kind of resampling: seeds, workers, progress and cancelling."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

import numpy as np

from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress
from benkar_app.stats import cores

T = TypeVar("T")
# A task gets the replicate's number, its own random generator, and a way to notice that it should stop.
Task = Callable[[int, np.random.Generator, Progress], T]

WORKERS_PAY_FROM = 2.5  # seconds of work left; starting a process takes most of one
_CHUNK_SECONDS = 0.2


def generator(seed: int, stream: str, number: int) -> np.random.Generator:
    """Each replicate has its own stream, so the numbers do not depend on who computes it, or when."""
    return np.random.default_rng([seed, number, *stream.encode()])


def replicate(
    task: Task[T], count: int, seed: int, stream: str, progress: Progress, workers: int = 0, slow_native: bool = False
) -> Iterator[T]:
    """Yield the task's result for replicates 0…count−1, in order. `workers` = 0 uses every core.

    Short work runs here; long work moves to processes. `slow_native` says that one replicate may spend over a
    second in a library call. Such a call cannot be interrupted, so it runs in a process, which can be killed.
    """
    workers = workers or cores.available()
    done, each, began = 0, _CHUNK_SECONDS, time.monotonic()
    while done < count and not slow_native:
        progress.advance(done / count)
        with cores.one_blas_thread():
            result = task(done, generator(seed, stream, done), progress.silent())
        yield result
        done += 1
        elapsed = time.monotonic() - began
        each = elapsed / done
        if workers > 1 and elapsed > 0.1 and each * (count - done) > WORKERS_PAY_FROM:
            break
    if done < count:
        size = max(1, int(_CHUNK_SECONDS / each))
        chunks = [range(start, min(start + size, count)) for start in range(done, count, size)]
        for result in _in_processes(task, chunks, seed, stream, progress, min(workers, len(chunks))):
            yield result
            done += 1
            progress.advance(done / count)


def apart(function: Callable[..., T], arguments: tuple[Any, ...], progress: Progress, slow_native: bool) -> T:
    """Call `function`: if it makes a `slow_native` call, in a process, so that it can be cancelled."""
    if not slow_native:
        return function(*arguments)
    (result,) = _in_processes(partial(_call, function, arguments), [range(1)], 0, "", progress, 1)
    return result


def _call(function: Callable[..., T], arguments: tuple[Any, ...], *_unused: object) -> T:
    return function(*arguments)


def _in_processes(
    task: Task[T], chunks: list[range], seed: int, stream: str, progress: Progress, workers: int
) -> Iterator[T]:
    context = _Context()
    executor = ProcessPoolExecutor(workers, context, _settle_in, (task,))
    try:
        futures = []
        for chunk in chunks:
            progress.check()
            futures.append(executor.submit(_run, chunk, seed, stream))
        futures.reverse()
        while futures:
            future = futures.pop()
            while not wait([future], timeout=0.05).done:
                progress.check()
            yield from future.result()
    except BrokenProcessPool as error:
        message = _("A worker process was stopped, probably because the computer ran out of memory.")
        raise InputError(message, "worker") from error
    finally:
        for process in context.started:
            if process.pid is not None:
                process.kill()
        executor.shutdown()


class _Worker(SpawnProcess):
    _starting = threading.Lock()

    def start(self) -> None:
        # A spawned process imports the main script again, which would rerun a user's whole analysis script.
        # The tasks need nothing from it, so it is hidden while the process starts.
        with self._starting:
            main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _Context(SpawnContext):
    """Remembers its processes, which an executor offers no way to kill."""

    def __init__(self) -> None:
        self.started: list[_Worker] = []

    def Process(self, *args: Any, **kwargs: Any) -> _Worker:  # type: ignore[override]
        self.started.append(_Worker(*args, **kwargs))
        return self.started[-1]


_task: Task[Any]


def _settle_in(task: Task[Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _run(chunk: range, seed: int, stream: str) -> list[Any]:
    with cores.one_blas_thread():
        return [_task(number, generator(seed, stream, number), Progress()) for number in chunk]
