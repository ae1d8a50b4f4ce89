"""The real window's times. Each figure comes from a fresh process on a screen of its own."""

import functools
import json
import os
import pickle
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from nearfield.data.reading import isolated
from nearfield.kernels.cache import cache_folder
from tests.benchmarks.report import duration

TITLE = "The window"
COLUMNS = ["Work", "Measured", "Reach", "Aim", "Verdict"]
LAUNCHES = 5
BUNDLE = Path(__file__).parents[2] / "dist" / "Nearfield" / "nearfield"


@contextmanager
def screen(toy):
    """Yield the environment of an Xvfb display. Toy runs need none."""
    if toy:
        yield {"QT_QPA_PLATFORM": "offscreen"}
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {"QT_QPA_PLATFORM": "xcb", "DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


def act_out(scenario, toy, *, cold=False, bundled=False):
    """Run a scenario in the app, from a clean home folder, and return its figures by name."""
    with screen(toy) as display, tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(
            ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"], home
        )
        folders["NUMBA_CACHE_DIR"] = home if cold else str(cache_folder().parent)
        command = [sys.executable, "-m", "tests.benchmarks.scenarios", scenario, home]
        command += [str(time.time()), *["toy"] * toy]
        if bundled:
            command = in_the_bundle(command[3:], Path(home))
        environment = os.environ | display | folders
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # users have their modules compiled
        return json.loads(
            subprocess.check_output(
                command, env=environment, cwd=Path(__file__).parents[2], timeout=600
            )
        )


def in_the_bundle(arguments, folder):
    """Return a command that runs the scenarios on the bundle's own Python, modules and kernels.

    The bundle can call a parser on a file. Here the parser is one that runs the file.
    """
    script = str(Path(__file__).with_name("scenarios.py"))
    (folder / "call").write_bytes(pickle.dumps(runpy.run_path))
    (folder / "file").write_text(
        "import runpy, sys\n"
        f"sys.argv[1:] = {arguments!r}\n"
        f"sys.path.append({str(Path(statistics.__file__).parent)!r})\n"
        f"runpy.run_path({script!r}, run_name='__main__')\n"
    )
    return [BUNDLE, *isolated.ARGUMENTS, folder]


@functools.cache
def first_use_of_bundle(toy):
    if toy:
        return act_out("first_use", toy)
    if not BUNDLE.exists():
        return {}
    return medians([act_out("first_use", toy, cold=True, bundled=True) for _ in range(LAUNCHES)])


@functools.cache
def first_launch(toy):
    return later_launches(toy) if toy else act_out("launch", toy, cold=True)


@functools.cache
def later_launches(toy):
    return medians([act_out("launch", toy) for _ in range(1 if toy else LAUNCHES)])


def medians(runs):
    return {
        name: {
            "seconds": statistics.median(run[name]["seconds"] for run in runs),
            "is_right": all(run[name]["is_right"] for run in runs),
        }
        for name in runs[0]
    }


@functools.cache
def in_use(toy):
    return act_out("use", toy)


@functools.cache
def tuning(toy):
    return act_out("tuning", toy)


@functools.cache
def photograph(toy):
    return act_out("photograph", toy)


def launch_stall(toy):
    return medians([act_out("launch_stall", toy) for _ in range(1 if toy else LAUNCHES)])


def workbook_stall(toy):
    return act_out("workbook_stall", toy)


def editing_stall(toy):
    return act_out("editing_stall", toy)


def typing_stall(toy):
    return act_out("typing_stall", toy)


@dataclass(frozen=True)
class Row:
    title: str
    source: object
    name: str
    reach: float
    aim: float

    def run(self, toy):
        if not (figures := self.source(toy)):
            cells = [self.title, "", "", "", "needs `python3 run.py bundle`"]
            return SimpleNamespace(cells=cells, is_right=None)
        figure = figures[self.name]
        seconds, is_right = figure["seconds"], figure["is_right"]
        verdict = "aim" if seconds <= self.aim else "reached" if seconds <= self.reach else "SHORT"
        cells = [
            self.title,
            *map(duration, (seconds, self.reach, self.aim)),
            verdict if is_right else "WRONG OUTCOME",
        ]
        return SimpleNamespace(cells=cells, is_right=is_right)


ROWS = {
    "window-visible": Row("Launch to a visible window", later_launches, "visible", 1.5, 0.7),
    "window-first-launch": Row(
        "Launch to the first moving centre, first launch ever", first_launch, "moving", 8, 3
    ),
    "window-later-launch": Row("The same, later launches", later_launches, "moving", 1.8, 1),
    "bundle-first-launch": Row(
        "The same, the bundle's first launch ever", first_use_of_bundle, "moving", 1.8, 1
    ),
    "bundle-first-regions": Row(
        "The bundle's first use of KNN regions", first_use_of_bundle, "regions", 0.3, 0.016
    ),
    "window-frame-100k": Row(
        "A frame of k-means playback with regions, 100,000 points", in_use, "frame", 0.033, 0.016
    ),
    "window-frame-1m": Row("The same, 1,000,000 points", in_use, "large frame", 0.066, 0.016),
    "window-pan": Row("A frame of panning, 1,000,000 points", in_use, "pan", 0.066, 0.016),
    "window-stroke": Row(
        "A brush stroke to fresh KNN regions, 2,000 points", in_use, "stroke", 0.033, 0.016
    ),
    "window-tuned": Row(
        "Opening a 5,000 × 20 mixed table, to a tuned and scored KNN", tuning, "tuned", 3, 1
    ),
    "window-photo": Row(
        "A step of k on a 12-megapixel photograph, to the new picture", photograph, "k", 0.5, 0.1
    ),
    "window-stall": Row(
        "Longest stall while opening, fitting and exporting 1,000,000 × 10",
        in_use,
        "stall",
        0.1,
        0.033,
    ),
    "window-stall-launch": Row("The same, during launch", launch_stall, "stall", 0.1, 0.033),
    "window-stall-workbook": Row(
        "The same, exporting that table as a workbook", workbook_stall, "stall", 0.1, 0.033
    ),
    "window-stall-editing": Row(
        "The same, erasing, lassoing, reshaping and undoing among 1,000,000 rows",
        editing_stall,
        "stall",
        0.1,
        0.033,
    ),
    "window-stall-typing": Row(
        "The same with text columns, and also duplicating all the rows and typing in cells",
        typing_stall,
        "stall",
        0.066,
        0.033,
    ),
    "window-cancel": Row(
        "Cancel, the slowest of eight, on that table", in_use, "cancel", 0.1, 0.02
    ),
}
