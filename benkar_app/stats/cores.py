"""Sharing the processor's cores."""

import os
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def available() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 60)  # Windows cannot wait on more processes


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """For work that is already spread over the cores, or whose rounding must not depend on their number."""
    return _controller().limit(limits=1, user_api="blas")
