"""Compiling ahead, on the very first launch, what the app and the user will need next.

It runs in a process of its own. In the app's it would hold numba's one lock against a kernel that
is needed now, slow the window, and delay closing.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator

import numpy as np

from nearfield import kernels
from nearfield.analysis.memo import Memo
from nearfield.analysis.run import analyse
from nearfield.cluster.regions import centre_regions
from nearfield.cluster.silhouette import silhouette_score
from nearfield.data.generators import GENERATORS
from nearfield.data.samples import SAMPLES
from nearfield.metrics import Metric
from nearfield.scene.lessons import lessons
from nearfield.scene.scene import Scene
from nearfield_desktop.canvas.frame import look_at
from nearfield_desktop.canvas.raster import region_pixels
from nearfield_desktop.canvas.viewport import Surface
from nearfield_desktop.menu_entry import launcher
from nearfield_desktop.modes import MODES
from nearfield_desktop.theme import LIGHT


def start() -> "subprocess.Popen[bytes] | None":
    """Start the process, unless this cache has had one. It ends when the caller lets go of it."""
    if not kernels.jit.is_first_use_of_cache():
        return None
    environment = os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"}  # a bundle starts afresh
    return subprocess.Popen([*launcher(), "--warm-up"], stdin=subprocess.PIPE, env=environment)


def main() -> int:
    if sys.platform != "win32":
        os.nice(19)
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    _help_the_opening_scene()
    for scene in _likely_scenes():
        for pane in scene.panes:
            *_, result = analyse(scene.dataset, pane, Memo())
            look = look_at(result, pane, 1, Surface(160, 100), LIGHT, Memo())
            MODES[pane.mode].drawing.picture(look)
    silhouette_score([[0], [1], [2]], [0, 0, 1])
    return 0


def _end_with_the_app() -> None:
    os.read(0, 1)  # nothing is ever sent: this returns when the pipe closes
    os._exit(0)


def _help_the_opening_scene() -> None:
    """Compile what the app comes to last, while it compiles what it needs first."""
    axis, centres = np.arange(8.0), np.eye(2)
    labels = centre_regions(centres, Metric.named("euclidean"), axis, axis)
    region_pixels(labels, None, LIGHT.series, LIGHT)


def _likely_scenes() -> Iterator[Scene]:
    blobs = GENERATORS["blobs"]
    for table in (blobs.make(600, blobs.noise, 0), SAMPLES["wine"].load()):
        for mode in MODES:
            yield Scene.of(table, mode)
    for lesson in lessons().values():
        yield lesson.scene()
    for table in (blobs.make(100_000, blobs.noise, 0), SAMPLES["digits"].load()):
        yield Scene.of(table)
