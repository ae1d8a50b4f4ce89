"""Time and peak memory of a call."""

import gc
import re
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

MOST_RUNS, ENOUGH_SECONDS = 7, 2.0
SETTLE_SECONDS = 0.3  # OpenMP and BLAS threads spin on after their work, and slow the next side


def best_time(call, toy):
    """Return the least wall time of several runs, and the answer."""
    time.sleep(0 if toy else SETTLE_SECONDS)
    times = []
    while len(times) < (1 if toy else MOST_RUNS) and sum(times) < ENOUGH_SECONDS:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peak_memory(call):
    """Return the most bytes that a call holds at once, on top of its input.

    Tracing sees numpy and numba but not polars. Linux's resident size sees everything except
    memory that is used again. Each can only be too low, so the larger counts.
    """
    gc.collect()
    before = None
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # resets this process's high-water mark
        before = _resident_peak()
    tracemalloc.start()
    try:
        call()
        traced = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return traced if before is None else max(traced, _resident_peak() - before)


def _resident_peak():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
