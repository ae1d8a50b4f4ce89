"""Time and peak memory of a call, and the peer that only some machines have."""

import importlib
import re
import time
import tracemalloc
from pathlib import Path

RUNS, ENOUGH_SECONDS = 7, 2.0
LEAST_SECONDS = 0.25  # a few runs of a millisecond or two would time only a processor waking up
SETTLE_SECONDS = 0.3  # OpenMP and BLAS threads spin on after their work, and slow the next side


def intelex(module, name):
    """Return a class of scikit-learn-intelex, or None where that is not installed."""
    try:
        return getattr(importlib.import_module(f"sklearnex.{module}"), name)
    except ImportError:
        return None


def _wants_more(times, enough):
    return sum(times) < (enough if len(times) < RUNS else LEAST_SECONDS)


def best_time(call, toy, enough=ENOUGH_SECONDS):
    """Return the least wall time of several runs, and the answer."""
    time.sleep(0 if toy else SETTLE_SECONDS)
    times = []
    while not times or (not toy and _wants_more(times, enough)):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def traced_peak(call):
    """Return the most bytes that Python, numpy and numba hold at once, on top of the input."""
    call()  # large data may take other kernels, and compiling them takes memory too
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def resident_peak(call):
    """Return how far a call raises the resident size, which counts polars too. None off Linux.

    It must be the first call at its size, as a later one uses the same memory again.
    """
    try:
        Path("/proc/self/clear_refs").write_text("5")  # resets this process's high-water mark
    except OSError:
        return None
    before = _high_water_mark()
    call()
    return _high_water_mark() - before


def _high_water_mark():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
