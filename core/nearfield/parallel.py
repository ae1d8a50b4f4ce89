"""The one thread pool. Kernels release the GIL and run on it in chunks.

numba's own `parallel=True` is not used: it aborts when two threads enter it on the fallback
layer, compiles slowly, and changes last bits with the number of threads.
"""

import contextvars
import functools
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

from nearfield.messages import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Arithmetic operations in a chunk. About a millisecond: long enough to hide the hand-over between
# threads, short enough to share out evenly and to cancel at once.
CHUNK_WORK = 2_000_000


class Cancelled(Exception):
    """Raised between chunks, inside a job that was cancelled."""


class Control:
    """How another thread follows and stops a job."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self.progress: float | None = None


_control: contextvars.ContextVar[Control | None] = contextvars.ContextVar("job", default=None)


@contextmanager
def controlled_by(control: Control) -> Iterator[None]:
    """Make the work done in this block answer to `control`."""
    token = _control.set(control)
    try:
        yield
    finally:
        _control.reset(token)


def checkpoint(progress: float | None = None) -> None:
    """Stop here if the job was cancelled. `progress` is the share of it that is done."""
    if (control := _control.get()) is None:
        return
    if control.cancelled.is_set():
        raise Cancelled
    if progress is not None:
        control.progress = progress


@functools.cache
def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(n_jobs: int | None) -> int:
    """Return the threads that `n_jobs` means: None and -1 are all cores, -2 all but one."""
    if n_jobs is None:
        return core_count()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError("n_jobs = {value!r} is not a number of threads. Use None.", value=n_jobs)
    return int(n_jobs) if n_jobs > 0 else max(1, core_count() + 1 + int(n_jobs))


@functools.cache
def _executor(process: int) -> ThreadPoolExecutor:
    """One executor a process, because a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(max(4, core_count()), thread_name_prefix="nearfield-pool")


def map_items(
    task: Callable[[Item], Outcome], items: Sequence[Item], n_jobs: int | None = None
) -> list[Outcome]:
    """Run `task` on each item across the pool, and return the outcomes in the items' order.

    The calling thread works too, so a task may itself use the pool.
    """
    waiting = deque(enumerate(items))
    outcomes: dict[int, Outcome] = {}

    def work() -> None:
        try:
            while True:
                try:
                    index, item = waiting.popleft()
                except IndexError:
                    return
                checkpoint()
                outcomes[index] = task(item)
        finally:
            waiting.clear()

    helpers = [
        _executor(os.getpid()).submit(contextvars.copy_context().run, work)
        for _ in range(min(thread_count(n_jobs), len(items)) - 1)
    ]
    try:
        work()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        errors = [helper.exception() for helper in started]  # which waits for each
    for error in filter(None, errors):
        raise error
    return [outcomes[index] for index in range(len(items))]


def map_chunks(
    task: Callable[[int, int], Outcome], count: int, cost: float, n_jobs: int | None = None
) -> list[Outcome]:
    """Run `task(start, stop)` over `range(count)`, each unit costing about `cost` operations.

    The chunks depend on the work alone, never on the number of threads, so outcomes that are
    added in order give the same bits on any machine.
    """
    size = max(1, int(CHUNK_WORK / max(cost, 1)))
    if 0 < count <= size:  # small work comes in thousands of calls, so it bypasses the pool
        checkpoint()
        return [task(0, count)]
    return map_items(lambda at: task(at, min(at + size, count)), range(0, count, size), n_jobs)


def map_evenly(
    task: Callable[[int, int], Outcome], count: int, cost: float, n_jobs: int | None = None
) -> list[Outcome]:
    """Do as `map_chunks` does, in pairs of equal chunks. A short pass then leaves no core idle."""
    if count * cost > CHUNK_WORK:
        pairs = math.ceil(count * cost / CHUNK_WORK / 2)
        cost = CHUNK_WORK / (math.ceil(count / 2 / pairs) + 0.5)
    return map_chunks(task, count, cost, n_jobs)
