"""Starts the app as its command does, acts in it, and prints its figures as JSON.

A scenario is a generator. It yields a condition, and goes on once that holds. Each figure is a
time, and whether what was timed came out right.
"""

import json
import math
import os
import statistics
import sys
import time
import traceback
import zipfile
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer

from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.data.samples import GENERATORS
from nearfield.export.kinds import write_export
from nearfield.messages import Message
from nearfield.scene.changes import with_setting
from nearfield.scene.scene import Scene
from nearfield_desktop.app import cli
from nearfield_desktop.app.window import Window
from nearfield_desktop.canvas import moving
from nearfield_desktop.canvas.view import Canvas
from nearfield_desktop.commands import edit, opening
from nearfield_desktop.commands import export as exporting
from nearfield_desktop.panels.picture import PictureView
from nearfield_desktop.panels.table import TableView

FOLDER, LAUNCHED, TOY = Path(sys.argv[2]), float(sys.argv[3]), "toy" in sys.argv
REPEATS = 3 if TOY else 100
figures = {}
painted = {"at": None, "frame": None}


def rows(count):
    return 300 if TOY else count


def note(name, seconds, is_right):
    figures[name] = {"seconds": float(seconds), "is_right": bool(is_right)}


def shows_its_points(frame):
    """Whether the image has, where points are, colours of the palette and not bare paper."""
    snapshot, ratio = frame.snapshot, frame.snapshot.viewport.surface.ratio
    places = (
        (snapshot.viewport.to_pixels(snapshot.projection.xy[:200]) * ratio).astype(int).tolist()
    )
    found = [frame.image.pixelColor(x, y) for x, y in places if frame.image.valid(x, y)]
    return len(found) > 0 and np.mean([colour.saturationF() > 0.2 for colour in found]) > 0.5


def has_nearest_centres(frame):
    """Whether the points have their nearest centres' colours, after an assignment."""
    X, picture = frame.snapshot.result.space.X, frame.picture
    nearest = cdist(X[:2000], picture.centres).argmin(axis=1)
    return shows_its_points(frame) and (picture.points.colours[:2000] == nearest).all()


def has_voted_regions(frame):
    """Whether the region under each point is nearly always its neighbours' choice."""
    snapshot, labels = frame.snapshot, frame.picture.regions.labels
    space, ratio = snapshot.result.space, snapshot.viewport.surface.ratio
    neighbours = cdist(space.X, space.X).argsort(axis=1)[:, : snapshot.pane.knn.k]
    votes = np.array([np.bincount(space.codes[rows]).argmax() for rows in neighbours])
    xy = (snapshot.viewport.to_pixels(snapshot.projection.xy) * ratio).astype(int)
    seen = ((xy >= 0) & (xy < labels.shape[::-1])).all(axis=1)
    return np.mean(labels[xy[seen, 1], xy[seen, 0]] == votes[seen]) > 0.9


def cdist(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


def launch(window):
    yield lambda: painted["at"]
    note("visible", painted["at"] - LAUNCHED, window.isVisible())
    yield (
        lambda: (
            (frame := painted["frame"])
            and frame.picture.detail
            and frame.picture.detail.step.kind == "move"
        )
    )
    seconds = painted["at"] - LAUNCHED
    note("moving", seconds, shows_its_points(painted["frame"]))


def first_use(window):
    yield from launch(window)
    started = time.time()
    window.workspace.change(Message("Switch mode"), "mode", "knn")
    yield lambda: (frame := painted["frame"]).snapshot.pane.mode == "knn" and frame.picture.regions
    note("regions", painted["at"] - started, has_voted_regions(painted["frame"]))


def use(window):
    yield from playback(window, "frame", rows(100_000))
    yield from playback(window, "large frame", rows(1_000_000))
    yield from pan(window)
    yield from stroke(window)
    table = large_table()
    yield from stalls(window, table)
    yield from cancels(window, table)


def settle(window):
    yield lambda: window.workspace.live.finished_result
    window.workspace.playback.seek(math.inf)
    yield lambda: window.workspace.idle


def show(window, shape, count, mode, k):
    scene = Scene.of(GENERATORS[shape].make(count, 0.5, 0), mode)
    window.workspace.document.load(
        scene.with_pane(0, with_setting(scene.panes[0], f"{mode}.k", k)), shape
    )
    yield from settle(window)


def latency(acts, is_shown):
    """Return the time from each act until the canvas has painted its outcome."""
    taken = []
    for act in acts:
        start = time.time()
        act()
        yield lambda start=start: painted["at"] > start and is_shown(painted["frame"])
        taken.append(painted["at"] - start)
    return taken


def playback(window, name, count):
    """Five frames to a step, so the mean includes many that recolour every point."""
    yield from show(window, "blobs", count, "kmeans", 8)
    clock = window.workspace.playback
    first = next(
        at for at, step in enumerate(window.workspace.result.steps) if step.kind == "assign"
    )
    places = np.linspace(first, min(first + 20, clock.track.last - 1), REPEATS + 1).tolist()
    acts = (lambda place=place: clock.seek(place) for place in places)
    taken = yield from latency(acts, lambda frame: frame.snapshot.position == clock.position)
    clock.seek(first)
    yield lambda: painted["frame"].snapshot.position == first
    note(name, statistics.mean(taken), has_nearest_centres(painted["frame"]))


def pan(window):
    canvas, workspace = window.canvas, window.workspace
    acts = [lambda: workspace.look_at(canvas.viewport.panned(QPointF(2, 1)))] * REPEATS
    left = canvas.viewport.bounds.left
    taken = yield from latency(acts, lambda frame: frame.snapshot.viewport == canvas.viewport)
    has_moved = canvas.viewport.bounds.left < left
    note("pan", statistics.median(taken), has_moved and shows_its_points(painted["frame"]))


def stroke(window):
    from PySide6.QtTest import QTest  # the bundle lacks it, and runs other scenarios

    yield from show(window, "moons", rows(2000), "knn", 5)
    canvas, workspace, button = window.canvas, window.workspace, Qt.MouseButton.LeftButton
    window.toolbox.take("brush")
    window.toolbox.adjust("density", 45)
    path = [QPoint(150 + 7 * step, 200 + step) for step in range(REPEATS + 1)]
    QTest.mousePress(canvas, button, pos=path[0])
    acts = (lambda point=point: QTest.mouseMove(canvas, point) for point in path[1:])
    taken = yield from latency(
        acts, lambda frame: frame.snapshot.result.space.dataset is workspace.scene.dataset
    )
    has_grown = len(workspace.scene.dataset) > rows(2000)
    note("stroke", statistics.median(taken), has_grown and has_voted_regions(painted["frame"]))
    QTest.mouseRelease(canvas, button, pos=path[-1])
    yield from settle(window)
    workspace.document.load(Scene.blank(), "blank")


def tuning(window):
    """The first time round may compile, and is not counted."""
    from tests.benchmarks.data import mixed_table

    workspace = window.workspace
    workspace.change(Message("Mode"), "mode", "knn")
    for name in ("first.csv", "second.csv"):
        mixed_table(rows(5000)).to_csv(FOLDER / name, index=False)
        workspace.document.history.setClean()
        start = time.time()
        opening.open_file(window, FOLDER / name)
        yield (
            lambda name=name: (
                getattr(workspace.result, "score", None)
                and workspace.result.space.dataset.table.source.name == name
            )
        )
    result = workspace.result
    is_right = result.is_tuned and result.score.value > result.score.baseline + 0.2
    note("tuned", time.time() - start, is_right)


def photograph(window):
    """The median of the steps from 8 colours to 16, each until its finished picture is drawn."""
    from tests.benchmarks.photographs import collage

    workspace, taken = window.workspace, []
    collage(rows).save(FOLDER / "collage.bmp")
    opening.open_file(window, FOLDER / "collage.bmp")
    yield lambda: (view := window.findChild(PictureView)) and view.swatches.swatches
    yield from settle(window)
    swatches = window.findChild(PictureView).swatches

    def is_drawn():
        result = workspace.live.finished_result
        on_show = {each.cluster: each.colour for each in swatches.swatches}
        return result and on_show == cluster_colours(result)

    for k in range(9, 17):
        start = time.time()
        workspace.change(Message("k"), "kmeans.k", k)
        yield is_drawn
        taken.append(time.time() - start)
        yield from settle(window)
    note("k", statistics.median(taken), len(swatches.swatches) == 16)


def large_table(with_text=False):
    import polars as pl

    rng, count = np.random.default_rng(0), rows(1_000_000)
    values = rng.uniform(-2, 2, (20, 10))[rng.integers(20, size=count)] + rng.normal(
        size=(count, 10)
    )
    frame, path = pl.DataFrame(values.round(5)), FOLDER / f"large{'-text' * with_text}.csv"
    if with_text:
        towns = pl.Series(["Oslo", "Rome", "Bern"]).gather(rng.integers(3, size=count))
        frame = frame.select(
            pl.format("r{}", pl.int_range(count)).alias("id"), pl.all(), town=towns
        )
    frame.write_csv(path)
    return path


def longest_stall(scenario):
    """Act it out, and return the longest gap in the beat of a 2 ms timer."""
    beats, heart = [time.time()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.time()))
    heart.start()
    yield from scenario
    count = len(beats)
    yield lambda: len(beats) > count
    heart.stop()
    return np.diff(beats).max()


def launch_stall(window):
    """From the first paint, through the loading of numba, to the end of the opening run."""

    def opening_run():
        yield lambda: window.workspace.live.finished_result and not window.workspace.playback.moving
        yield from settle(window)

    yield lambda: painted["at"]
    seconds = yield from longest_stall(opening_run())
    note("stall", seconds, has_nearest_centres(painted["frame"]))


def open_table(window, table):
    window.workspace.document.history.setClean()
    opening.open_file(window, table)
    yield lambda: not window.workspace.tasks.running and window.workspace.live.finished_result


def export(window, path):
    write = partial(write_export, exporting.current_export(window.workspace), path)
    window.workspace.tasks.start(Message("Exporting"), write, lambda remarks: None)
    yield lambda: not window.workspace.tasks.running


def stalls(window, table):
    """The first time round may compile, and is not counted."""
    for _ in range(2):
        work = chain(open_table(window, table), export(window, FOLDER / "labelled.csv"))
        seconds = yield from longest_stall(work)
    lines = (FOLDER / "labelled.csv").read_bytes().count(b"\n")
    note("stall", seconds, lines == rows(1_000_000) + 1)


def workbook_stall(window):
    yield from open_table(window, large_table())
    seconds = yield from longest_stall(export(window, FOLDER / "labelled.xlsx"))
    with zipfile.ZipFile(FOLDER / "labelled.xlsx") as book:
        start = book.open("xl/worksheets/sheet1.xml").read(1000).decode()
    note("stall", seconds, f':K{rows(1_000_000) + 1}"' in start)  # the sheet's stated extent


def editing_stall(window):
    """On painted points and on a table of numbers."""
    table = large_table()
    painting = partial(show, window, "blobs", rows(1_000_000), "kmeans", 8)
    yield from stall_of(window, [painting, partial(open_table, window, table)], [edits])


def typing_stall(window):
    table = large_table(with_text=True)
    yield from stall_of(window, [partial(open_table, window, table)], [edits, typing])


def stall_of(window, scenes, acts):
    """The first time round may compile, and is not counted."""
    stalled, changed = [], []
    for _ in range(1 if TOY else 2):
        stalled.clear()
        for scene in scenes:
            yield from chain(scene(), settle(window))
            stalled.append(
                (yield from longest_stall(chain(*(act(window, changed) for act in acts))))
            )
    note("stall", max(stalled), all(changed))


def undo_and_redo(window, changed, before):
    yield from settle(window)
    changed.append(window.workspace.scene.dataset is not before)
    for command in edit.UNDO, edit.REDO, edit.UNDO:
        window.commands.action(command).trigger()
        yield from settle(window)


def edits(window, changed):
    """Erase; lasso most points; move, scale, turn and delete them; and undo and redo each edit."""
    workspace, size = window.workspace, np.array(window.canvas.size().toTuple())
    turns = np.linspace(0, 2 * np.pi, 60)[:, None]
    loop = size * (0.5 + 0.4 * np.hstack([np.cos(turns), np.sin(turns)]))

    before = workspace.scene.dataset
    window.toolbox.adjust("size", 120)
    yield from drag(window, "eraser", np.linspace(0.1 * size, 0.9 * size, 20))
    yield from undo_and_redo(window, changed, before)
    for grip in ("box", (1, 1), moving.TURN, "delete"):
        yield from drag(window, "lasso", loop)
        yield from settle(window)
        before, stage = workspace.scene.dataset, window.canvas.stage
        if grip == "delete":
            window.commands.action(edit.DELETE).trigger()
        elif box := moving.selection_box(stage):  # a wide table's points cannot be moved
            start = np.array(moving.handles(stage).get(grip, box.center()).toTuple())
            yield from drag(window, "lasso", np.linspace(start, start + 30, 6))
        else:
            continue
        yield from undo_and_redo(window, changed, before)


def typing(window, changed):
    """Duplicate every row, and type in the Table: over a cell of each kind, and in a new row."""
    workspace = window.workspace
    before = workspace.scene.dataset
    for command in edit.SELECT_ALL, edit.DUPLICATE:
        window.commands.action(command).trigger()
    yield from undo_and_redo(window, changed, before)
    workspace.display.show("table")
    yield lambda: (view := window.findChild(TableView)) and view.grid.rows.listed
    cells = window.findChild(TableView).grid.rows
    columns = [at for at, field in enumerate(cells.fields, 1) if field.entry is not None]
    for row, column in [*((0, at) for at in {*columns[:2], *columns[-2:]}), (-1, columns[1])]:
        before = workspace.scene.dataset
        cells.setData(cells.index(row % cells.rowCount(), column), "7")
        yield from undo_and_redo(window, changed, before)
    workspace.display.show("points")


def drag(window, tool, path):
    from PySide6.QtTest import QTest

    window.toolbox.take(tool)
    first, *rest = (QPoint(*place) for place in path.astype(int).tolist())
    QTest.mousePress(window.canvas, Qt.MouseButton.LeftButton, pos=first)
    for point in rest:
        due = time.time() + 0.016
        yield lambda due=due: time.time() > due
        QTest.mouseMove(window.canvas, point)
    yield lambda: True
    QTest.mouseRelease(window.canvas, Qt.MouseButton.LeftButton, pos=rest[-1])
    yield lambda: window.workspace.idle


def cancels(window, table):
    workspace, taken, unchanged = window.workspace, [], []
    for attempt in range(8):
        if attempt % 2:
            opening.open_file(window, table)
        else:
            workspace.change(Message("k"), "kmeans.k", 20 + attempt)
        due = time.time() + (0 if TOY else 0.06 * (attempt + 1))
        yield lambda due=due: time.time() > due
        start, scene, result = time.time(), workspace.scene, workspace.result
        window.workspace.cancel_work()
        yield lambda: not workspace.tasks.running and not workspace.live.computing.busy
        taken.append(time.time() - start)
        unchanged.append(workspace.scene is scene and (attempt % 2 or workspace.result is result))
    note("cancel", max(taken), all(unchanged))


def main():
    paint, build = Canvas.paintEvent, Window.__init__

    def paint_and_note(canvas, event):
        paint(canvas, event)
        painted.update(at=time.time(), frame=canvas.live.frame)

    def build_and_act(window, *arguments):
        build(window, *arguments)
        scenario, waiting = globals()[sys.argv[1]](window), [lambda: True]

        def advance():
            try:
                if waiting[0]():
                    waiting[0] = next(scenario)
            except StopIteration:
                print(json.dumps(figures), flush=True)
                os._exit(0)
            except Exception:
                traceback.print_exc()
                os._exit(1)

        clock = QTimer(window, interval=3, timerType=Qt.TimerType.PreciseTimer)
        clock.timeout.connect(advance)
        clock.start()

    Canvas.paintEvent, Window.__init__ = paint_and_note, build_and_act
    cli.main([])


if __name__ == "__main__":
    main()
