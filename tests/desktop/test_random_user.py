"""A seeded user who does anything, and rarely waits. NEARFIELD_STRESS sets how many things."""

import gc
import math
import os
import random
import sys
import weakref
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

from nearfield.analysis.run import final_result
from nearfield.pipeline.filters import Filter
from nearfield.scene.dataset import Dataset
from nearfield.scene.lessons import lessons as all_lessons
from nearfield.scene.opening import is_opened_table
from nearfield.scene.shaping import with_filter
from nearfield_desktop.canvas import moving
from nearfield_desktop.canvas.pad import DrawingArea
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.commands import data, edit, export, file, lessons, opening, run, view
from nearfield_desktop.panels.cards import give_names
from nearfield_desktop.panels.columns import ColumnsView
from nearfield_desktop.panels.grid import RowGrid
from nearfield_desktop.panels.picture import Plates, Swatches
from nearfield_desktop.panels.table import TableView
from nearfield_desktop.state import live_pane
from nearfield_desktop.widgets.sketch_view import SketchView
from tests.core.photo.pictures import flag, saved
from tests.core.scene.test_shaping import orders, written
from tests.desktop.sheet import KEYS, PLAIN
from tests.desktop.user import LEFT, RIGHT

ACTIONS = int(os.environ.get("NEARFIELD_STRESS", 300))
SEED = int(os.environ.get("NEARFIELD_STRESS_SEED", 0))
CHECK_EVERY, WEIGH_EVERY = 50, min(1000, ACTIONS // 6)
# These end the test, reach outside it, or take seconds of drawing.
LEFT_ALONE = ("Quit", "application menu", "animation", "Present", "Light", "Dark", "As the system")
CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QSlider, QTabBar),
    *(QLineEdit, QPlainTextEdit, SketchView, Plates, Swatches),
)
WORDS = ("", "0", "2", "-1.5", "1e300", "1,5", "x", "f", "A", "=1+1", "<b>", "2 3")
CELLS = ("7", "1\t2\n3\t4", "name\tx\ty\nA\t2\t10\nB\t2\t5\nC\t8\t4\nD\t5\t8", "1,2,a\n3,4,b")
Key, Held = Qt.Key, Qt.KeyboardModifier
GRID_KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Right, Key.Key_Backspace, Key.Key_Escape)


class RandomUser:
    def __init__(self, user, folder):
        self.user, self.window, self.folder = user, user.window, folder
        self.random = random.Random(SEED)
        rng = np.random.default_rng(SEED)
        wide = pd.DataFrame(rng.normal(size=(60, 4)).round(1), columns=list("abcd"))
        wide = wide.mask(wide > 2).assign(
            sex=rng.choice(["f", "m"], 60), kind=rng.choice(list("xyz"), 60)
        )
        wide.to_csv(folder / "wide.csv", index=False)
        wide[["a", "kind"]].to_csv(folder / "line.csv", index=False)
        wide[["a", "b"]].round().to_csv(folder / "ties.csv", index=False)
        (folder / "one.csv").write_text("x,y\n1.5,2\n")
        (folder / "broken.xlsx").write_bytes(b"PK\x03\x04")
        saved(flag(), folder / "flag.png")
        written(folder / "orders.csv", orders(12))
        self.named = {}
        self.done = Counter()  # of the things that can be done only in some scenes

    def act(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        if dialog := QApplication.activeModalWidget():
            self.answer(dialog)
        else:
            acts = {
                self.stroke: 7,
                self.command: 7,
                self.control: 11,
                self.reshape: 3,
                self.snapshot: 3,
                self.use_the_table: 1 + 12 * (self.user.workspace.display.view == "table"),
                self.draw_a_digit: 25 * bool(self.on_show(DrawingArea)),
                self.label_rows: 0.5 + 15 * (self.user.workspace.display.view == "label"),
                self.shape: 1 + 8 * (self.user.workspace.display.view == "columns"),
                self.undo: 3,
                self.switch: 2,
                self.open: 1,
                self.go_somewhere: 1,
                self.turn_the_page: 1,
                self.report: 0.3,
                self.name_the_clusters: 1.5,
                self.cancel: 1,
            }
            self.random.choices(list(acts), acts.values())[0]()
        self.user.qtbot.wait(self.random.choice([1, 1, 5, 20]))

    def place_in(self, widget):
        return QPoint(
            self.random.randint(1, max(widget.width(), 1)),
            self.random.randint(1, max(widget.height(), 1)),
        )

    def on_show(self, *kinds, within=None):
        found = (within or self.window).findChildren(QWidget)
        return [w for w in found if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]

    def trigger(self, *commands):
        self.window.commands.refresh()
        if not QApplication.activeModalWidget():
            self.window.commands.action(self.random.choice(commands)).trigger()

    def drag(self, widget, path, button=LEFT):
        qtbot = self.user.qtbot
        qtbot.mousePress(widget, button, pos=path[0])
        for place in path[1:-1]:
            qtbot.mouseMove(widget, place)
            qtbot.wait(self.random.choice([1, 10]))
            if self.random.random() < 0.1:
                self.command()  # a key pressed in mid-stroke
        qtbot.mouseRelease(widget, button, pos=path[-1])
        qtbot.mouseMove(widget, self.place_in(widget))

    def path_in(self, widget):
        return [self.place_in(widget) for _ in range(self.random.randint(2, 6))]

    def stroke(self):
        self.user.workspace.display.show("points")  # no other view has a canvas
        canvas = self.random.choice([c for c in self.window.canvases if c.isVisible()])
        self.window.toolbox.take(tool := self.random.choice(list(TOOLS)))
        if canvas.stage and not TOOLS[tool].blocked(self.user.workspace):
            self.done[tool] += 1
        self.drag(canvas, self.path_in(canvas), self.random.choice([LEFT] * 5 + [RIGHT]))

    def reshape(self):
        """Select points, and then move, scale or turn them, or give a command on them."""
        self.user.workspace.display.show("points")
        self.window.toolbox.take("lasso")
        canvas = self.window.canvas
        if self.user.workspace.selection is None:
            self.drag(canvas, [self.place_in(canvas) for _ in range(8)])
            self.user.qtbot.wait(50)
        stage = canvas.stage
        if stage and (box := moving.selection_box(stage)) and self.random.random() < 0.7:
            grip = self.random.choice([box.center(), *moving.handles(stage).values()])
            self.done["reshape"] += 1
            self.drag(canvas, [grip.toPoint(), *self.path_in(canvas)])
        else:
            self.trigger(*edit.ON_SELECTION, export.COPY_DATA, edit.PASTE)

    def draw_a_digit(self):
        paper = self.random.choice(self.on_show(DrawingArea))
        self.done["pad"] += 1
        self.drag(paper, self.path_in(paper))

    def snapshot(self):
        self.trigger(*view.SHOW_VIEW.values())

    def use_the_table(self):
        """Click a cell or a heading, and then search, type, paste or press a key."""
        self.trigger(view.SHOW_VIEW["table"])
        qtbot, chance = self.user.qtbot, self.random.random()
        for table in self.on_show(TableView):
            grid = self.random.choice([table.grid] * 3 + self.on_show(RowGrid))
            if chance < 0.15:
                self.done["sort"] += 1
                self.click(grid.horizontalHeader().viewport())
            elif chance < 0.25:
                self.done["search"] += 1
                table.search.setText(self.random.choice(WORDS + ("",) * 6))
            else:
                self.click_a_cell(grid)
                if chance < 0.65:
                    self.done["type"] += 1
                    self.type("".join(self.random.choices(WORDS + ("\t", "\n") * 5, k=6)))
                elif chance < 0.8:
                    QGuiApplication.clipboard().setText(self.random.choice(CELLS))
                    qtbot.keyClick(grid, Key.Key_V, Held.ControlModifier)
                else:
                    qtbot.keyClick(grid, self.random.choice(GRID_KEYS))

    def click_a_cell(self, grid):
        rows, columns = grid.rows.rowCount(), grid.rows.columnCount()
        if rows and columns:
            row = self.random.choice([rows - 1, self.random.randrange(rows)])
            grid.scrollTo(cell := grid.rows.index(row, self.random.randrange(columns)))
            held = self.random.choice([PLAIN] * 4 + [Held.ShiftModifier, Held.ControlModifier])
            self.user.qtbot.mouseClick(grid.viewport(), LEFT, held, grid.visualRect(cell).center())

    def type(self, text):
        for letter in text:
            if focused := self.window.focusWidget():
                self.user.qtbot.keyClick(focused, KEYS.get(letter, letter))

    def click(self, widget):
        place = self.place_in(widget)
        self.user.qtbot.mouseMove(widget, place)
        self.user.qtbot.mouseClick(widget, LEFT, pos=place)

    def label_rows(self):
        self.trigger(view.SHOW_VIEW["label"])
        if self.user.workspace.display.view == "label":
            self.type(self.random.choice(["1", "2", "\n", "s", "nx\n", "n<b>\n", "7\n"]))
            self.done["answer"] += len(self.user.workspace.pane.label.answers)

    def shape(self):
        """Filter or group by any column, or use the Columns view."""
        workspace, table = self.user.workspace, self.user.dataset.table
        if not is_opened_table(self.user.dataset):
            workspace.document.history.setClean()
            opening.open_file(self.window, self.folder / "orders.csv")
            return
        self.trigger(view.SHOW_VIEW["columns"])
        column, chance = self.random.choice(table.columns), self.random.random()
        if chance < 0.25 and len(table):
            value = column.text_at(self.random.randrange(len(table)))
            new = Filter(column.name, self.random.choice(["!=", "!=", ">=", "="]), (value,))
            data.reshape(workspace, data.FILTER.title, partial(with_filter, new=new))
        elif chance < 0.35:
            data.one_row_per(workspace, self.random.choice([None, column.name]))
        for page in self.on_show(ColumnsView):
            self.control(page)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self.random.choice(menu.actions()).trigger()

    def go_somewhere(self):
        """Go to a scene that chance alone would seldom reach."""
        self.user.workspace.document.history.setClean()
        place = self.random.choice(
            ["digits", "map", "labelling", "photograph", "example", "example"]
        )
        if place == "photograph":
            opening.open_file(self.window, self.folder / "flag.png")
        elif place == "example":
            self.trigger(file.NEW)
            self.trigger(view.SHOW_VIEW["table"])
            self.user.wait()
            QGuiApplication.clipboard().setText(CELLS[2])
            self.user.qtbot.wait(20)  # a view is built after its first paint
            for table in self.on_show(TableView):
                self.user.qtbot.keyClick(table.grid, Key.Key_V, Held.ControlModifier)
            self.trigger(run.WORKING)
        else:
            lessons.open_lesson(self.window, all_lessons()[place])
            self.user.until(lambda: not self.user.workspace.tasks.running)
            self.trigger(view.SWITCH_MODE[1])

    def turn_the_page(self):
        self.done["lesson"] += lessons.has_no_course(self.window) is None
        self.trigger(lessons.NEXT, lessons.PREVIOUS, lessons.CLICK_ON, lessons.CLICK_BACK)

    def name_the_clusters(self):
        """Give every cluster a name that is used nowhere else, and remember its rows."""
        workspace = self.user.workspace
        self.user.wait()
        result = workspace.live.finished_result
        if getattr(result, "landmarks", None) and not QApplication.activeModalWidget():
            names = {at: f"group {len(self.named) + at}" for at in range(result.pane.kmeans.k)}
            for at, name in names.items():
                self.named[name] = (
                    result.space.dataset,
                    result.space.ids[result.model.labels_ == at],
                )
            give_names(workspace, names)

    def check_names(self, result, pane):
        """A name is only ever on a cluster that has most of the rows that were given it."""
        dataset, ids = result.space.dataset, result.space.ids
        for number, name in enumerate(result.named(pane).cluster_names):
            then, rows = self.named.get(name, (None, None))
            if then is not None and (then.table, then.shaped) == (
                dataset.table,
                dataset.shaped,
            ):  # else the rows are others
                self.done["name"] += 1
                assert np.mean(result.model.labels_[np.isin(ids, rows)] == number) > 0.4

    def report(self):
        self.done["report"] += 1
        self.trigger(export.REPORT)

    def command(self):
        actions = [
            a
            for a in self.window.actions()
            if a.isEnabled() and not any(w in a.text() for w in LEFT_ALONE)
        ]
        if not QApplication.activeModalWidget():
            self.random.choice(actions).trigger()

    def undo(self):
        self.trigger(edit.UNDO, edit.UNDO, edit.REDO)

    def switch(self):
        self.trigger(*view.SWITCH_MODE)

    def open(self):
        opening.open_file(self.window, self.random.choice(sorted(self.folder.iterdir())))

    def cancel(self):
        self.window.workspace.cancel_work()

    def control(self, within=None):
        """Use any control but a command's button. With the side panel hidden there may be none."""
        widgets = [
            w
            for w in self.on_show(*CONTROLS, within=within)
            if not (isinstance(w, QToolButton) and (w.defaultAction() or w.menu()))
        ]
        if not widgets:
            self.trigger(view.SIDE_PANEL)
            return
        widget = self.random.choice(widgets)
        self.done[self.user.workspace.display.view] += 1
        if isinstance(widget, QComboBox):
            if choices := [n for n in range(widget.count()) if widget.model().item(n).isEnabled()]:
                widget.setCurrentIndex(self.random.choice(choices))
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QAbstractSpinBox):
            widget.setValue(self.random.choice([1, 2, 3, 5, 8, 13]))
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(self.random.randrange(widget.count()))
        elif isinstance(widget, QAbstractItemView):
            self.click(widget.viewport())
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QPlainTextEdit):
            widget.setPlainText(self.random.choice(CELLS + WORDS))
        elif isinstance(widget, QLineEdit):
            if not isinstance(widget.parent(), QAbstractSpinBox):  # which could ask for hours
                widget.selectAll()
                self.user.qtbot.keyClicks(widget, self.random.choice(WORDS))
                self.user.qtbot.keyClick(widget, Key.Key_Return)
        else:
            self.click(widget)

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                name = f"out{self.random.randrange(3)}"
            else:
                name = self.random.choice(sorted(self.folder.iterdir())).name
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            dialog.accept()
        elif self.random.random() < 0.8:
            self.control(dialog)
        else:
            self.user.qtbot.keyClick(dialog, Qt.Key.Key_Escape)

    def check_the_screen(self):
        workspace = self.user.workspace
        self.user.wait()
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        self.window.toolbox.take("move")
        if not all(live.finished_result for live in workspace.panes if live.pane):
            workspace.resume_computing()  # it was cancelled
        self.user.wait()
        workspace.playback.seek(math.inf)
        self.user.wait()
        for live, pane in zip(workspace.panes, workspace.scene.panes, strict=False):
            assert live.frame.snapshot.result.space.dataset is workspace.scene.dataset
            check_labels(live.frame, fresh := final_result(workspace.scene.dataset, pane))
            self.check_names(fresh, pane)
            self.done["map"] += live.frame.snapshot.projection.is_map
            self.done["working"] += pane.view.working

    def weigh(self):
        """Go back to the first scene, and count what is still held."""
        self.named = dict.fromkeys(self.named, (None, None))
        self.user.workspace.document.load(opening.first_scene(), "sample")
        self.user.wait()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return {
            "Python blocks": sys.getallocatedblocks(),
            "Qt objects": len(self.window.findChildren(QObject)) + len(QApplication.allWidgets()),
            "bytes in arrays": bytes_in_arrays(),
        }


def bytes_in_arrays():
    """The collector does not track arrays, so they are found through what holds them."""
    arrays = (held for held in gc.get_referents(*gc.get_objects()) if type(held) is np.ndarray)
    owners = (array.base if type(array.base) is np.ndarray else array for array in arrays)
    return sum({id(owner): owner.nbytes for owner in owners}.values())


def leaked_scenes(user):
    """After `weigh`, return the datasets made since the test began that something still holds."""
    held = (each for each in gc.get_objects() if type(each) is Dataset)
    return [each for each in held if each is not user.dataset and each not in user.older_datasets]


def check_labels(frame, fresh):
    """The screen must show what a run from nothing gives for the same scene."""
    assert frame.snapshot.result.hint == fresh.hint
    if fresh.hint:
        return
    shown, X = frame.picture.points.colours, fresh.space.X
    if fresh.pane.mode == "kmeans":
        assert np.array_equal(shown, fresh.model.predict(X))
    elif fresh.pane.mode == "knn":
        unlabelled = fresh.space.codes < 0
        assert np.array_equal(
            shown, np.where(unlabelled, fresh.model.predict(X), fresh.space.codes)
        )
    elif fresh.pane.mode == "label":
        assert np.array_equal(shown, fresh.spread.labels)
        assert frame.snapshot.result.question == fresh.question
    else:
        assert np.array_equal(frame.snapshot.result.predicted, fresh.predicted, equal_nan=True)


def test_a_random_user_breaks_nothing(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 0.1)
    user.older_datasets = weakref.WeakSet(
        each for each in gc.get_objects() if type(each) is Dataset
    )
    someone, weights = RandomUser(user, tmp_path), []
    for count in range(1, ACTIONS + 1):
        someone.act()
        if count % CHECK_EVERY == 0:
            someone.check_the_screen()
            gc.collect(1)
        if count % WEIGH_EVERY == 0:
            weights.append(someone.weigh())
            print(f"After {count:,} actions: {weights[-1]}", flush=True)
    print(dict(someone.done))
    assert len(leaked_scenes(user)) <= 10  # of hundreds. Each hidden panel keeps its last one.
    if len(weights) >= 10:  # long enough for everything to have been used by half-way
        views = {*view.SHOW_VIEW, "sort", "search", "type", "map", "working", "lesson", "report"}
        assert set(+someone.done) == {*TOOLS, *views, "reshape", "pad", "name", "answer"}
        quarter = len(weights) // 4
        for name in weights[0]:
            held = [weight[name] for weight in weights]
            assert min(held[-quarter:]) < 1.1 * max(held[quarter : 2 * quarter]), name
    someone.open()  # and the window closes with jobs running
    someone.stroke()
