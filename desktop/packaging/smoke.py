"""Try a built Nearfield from outside the checkout, with an empty home folder.

python desktop/packaging/smoke.py BUNDLE_PROGRAM [--wheel PROGRAM]
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
import pyreadstat
from PIL import Image

from nearfield.analysis.run import ANALYSES
from nearfield.kernels.cache import cache_folder
from nearfield.kernels.levels import levels
from nearfield.scene.file import save_scene
from nearfield.scene.lessons import lessons

GROUPS, ROWS = 3, 90
_HOMES = ("HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "NUMBA_CACHE_DIR")


def require(condition: bool, failure: str) -> None:
    if not condition:
        sys.exit(f"smoke: {failure}")


@dataclass(frozen=True)
class Trial:
    program: Path
    folder: Path
    settings: dict[str, str]
    may_compile: bool = False

    def run(self, *arguments: str) -> bytes:
        hidden = ("PYTHONPATH", "DISPLAY", "WAYLAND_DISPLAY", "NUMBA_CPU_NAME")
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        # With this, numba prints the bytecode of each function that it compiles.
        environment |= {"NUMBA_DUMP_BYTECODE": "1", **self.settings}
        command = [str(self.program), *arguments]
        output = subprocess.check_output(command, cwd=self.folder, env=environment, timeout=600)
        require(self.may_compile or not compiled(output), f"{' '.join(arguments)} compiled")
        return output

    def export(self, source: str, target: str, *options: str) -> bytes:
        self.run(source, *options, "--export", target)
        return (self.folder / target).read_bytes()


def compiled(output: bytes) -> bool:
    return b"LOAD_FAST" in output


def write_inputs(folder: Path) -> None:
    rng, groups = np.random.default_rng(0), np.arange(ROWS) % GROUPS
    numbers = 10 * groups[:, None] + rng.random((ROWS, 12))
    table = pl.DataFrame(numbers, schema=list("abcdefghijkl"))
    table = table.with_columns(group=pl.Series([f"café {n} à côté" for n in groups]))
    (folder / "in.csv").write_bytes(table.write_csv().encode("cp1252"))
    pyreadstat.write_sav(table, str(folder / "in.sav"))
    photograph = Image.fromarray(rng.integers(256, size=(40, 60, 3), dtype=np.uint8))
    for ending in ("png", "jpg", "webp", "bmp", "tiff"):
        photograph.save(folder / f"in.{ending}")


def tables(trial: Trial) -> None:
    """Each format is written and read again, which finds a library that was left out."""
    source = "in.csv"
    for copy in ("copy.xlsx", "copy.parquet", "copy.nearfield"):
        trial.export(source, copy, "--mode", "none")
        source = copy
    for name in (source, "in.sav"):  # SPSS files are read in a second process
        rows = csv.DictReader(trial.export(name, "out.csv").decode("utf-8-sig").splitlines())
        pairs = [(row["group"], row["cluster"]) for row in rows]
        clusters = {cluster for _, cluster in pairs}
        require(len(pairs) == ROWS and len(set(pairs)) == len(clusters) == GROUPS, "wrong clusters")


def photographs(trial: Trial) -> None:
    for ending in ("png", "jpg", "webp", "bmp", "tiff"):
        trial.export(f"in.{ending}", "recoloured.png", "-k", "4")
        with Image.open(trial.folder / "recoloured.png") as image:
            colours = image.convert("RGB").getcolors() or []
        require(len(colours) == 4, f"a .{ending} photograph was not recoloured")


def reports_and_figures(trial: Trial) -> None:
    require(b"--export" in trial.run("--help"), "--help printed nothing")
    require(b"Inter" in trial.export("in.csv", "figure.pdf"), "the typeface is missing")
    for mode in ANALYSES:
        require(b"<svg" in trial.export("in.csv", "report.html", "--mode", mode), "no report")
    require(b"ppt/slides" in trial.export("in.csv", "slides.pptx"), "no slides")
    require(
        b"reasons" in trial.export("in.csv", "why.csv", "--mode=knn", "--add=reasons"), "no reasons"
    )


def every_lesson(trial: Trial) -> None:
    for name, lesson in lessons().items():
        save_scene(lesson.scene(), trial.folder / f"{name}.nearfield")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        figures = pool.map(lambda name: trial.export(f"{name}.nearfield", f"{name}.png"), lessons())
        require(all(figure.startswith(b"\x89PNG") for figure in figures), "a lesson drew nothing")


def every_level(trial: Trial) -> None:
    for options in (
        ["--add=distance"],
        ["--mode=knn", "--add=probabilities"],
        ["--mode=regression"],
    ):
        answers = {
            replace(trial, settings=trial.settings | level.environment).export(
                "in.csv", "level.csv", *options
            )
            for level in levels()
            if level.runs_here
        }
        require(len(answers) == 1, f"the processor levels disagree on {' '.join(options)}")


def try_bundle(trial: Trial) -> None:
    for check in (tables, photographs, reports_and_figures, every_level, every_lesson):
        check(trial)
    print(f"{trial.program} works, compiles nothing, and answers alike at each processor level.")


def try_wheel(trial: Trial) -> None:
    first = replace(trial, may_compile=True).run("in.csv", "--export", "first.csv")
    require(compiled(first), "an empty cache gave no sign of compiling, so the checks are blind")
    trial.export("in.csv", "second.csv")
    warm = trial.settings | {"NUMBA_CACHE_DIR": str(cache_folder().parent)}  # only to save time
    for check in (tables, photographs, reports_and_figures):
        check(replace(trial, settings=warm, may_compile=True))
    print(f"{trial.program} works, and compiles only once.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--wheel", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, home = Path(name), Path(name, "home")
        write_inputs(folder)
        home.mkdir(mode=0o500)
        settings = dict.fromkeys(_HOMES, str(home))
        try_bundle(Trial(options.bundle.absolute(), folder, settings))
        if options.wheel:
            home.chmod(0o700)
            try_wheel(Trial(options.wheel.absolute(), folder, settings))


if __name__ == "__main__":
    main()
