"""Compiling every kernel ahead, for an install that did not come with them.

It runs in a process of its own. In the app's it would hold numba's one lock against a kernel that
is needed now, slow the window, and delay closing.
"""

import ctypes
import os
import subprocess
import sys
import threading

from nearfield.kernels import cache

# What the opening scene comes to last. The app meanwhile compiles what it needs first.
_URGENT = ("kernels.regions.centres.", "kernels.drawing.")
_LIKELY = ("kernels.regions.", "kernels.neighbors.")


def start() -> "subprocess.Popen[bytes] | None":
    """Start the process, if there is work for it. It ends when the caller lets go of it."""
    if not cache.awaits_compiling():
        return None
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE)


def compile_ahead() -> None:
    from nearfield.kernels import signatures

    lines = sorted(signatures.listed(), key=lambda line: not line.startswith(_LIKELY))
    for line in lines:
        if line.startswith(_URGENT):
            signatures.compile_line(line)
    _lower_priority()
    for line in lines:
        signatures.compile_line(line)
    cache.completion_mark().touch()


def _end_with_the_app(pipe: int) -> None:
    os.read(pipe, 1)  # nothing is ever sent: this returns when the pipe closes
    os._exit(0)


def _lower_priority() -> None:
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, subprocess.IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)


if __name__ == "__main__":
    # On Windows, a library that loads while a thread reads standard input waits for that read.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_the_app, args=[pipe], daemon=True).start()
    compile_ahead()
    os._exit(0)  # on Windows, an ordinary exit would wait for the thread that reads the pipe
