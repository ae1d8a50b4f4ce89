"""A seeded user who does anything, and rarely waits."""

import random
from collections import Counter
from datetime import date, timedelta
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from nearfield.analysis.rows import OtherFile
from nearfield.pipeline.filters import Filter
from nearfield.scene.lessons import lessons as all_lessons
from nearfield.scene.opening import is_opened_table
from nearfield.scene.shaping import with_filter
from nearfield.summary.gains import Gains
from nearfield_desktop.canvas import moving
from nearfield_desktop.canvas.pad import DrawingArea
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.commands import data, edit, export, file, lessons, opening, run, view
from nearfield_desktop.modes.kmeans.charts import Histogram
from nearfield_desktop.panels.cards import EditableName, give_names
from nearfield_desktop.panels.columns import ColumnsView
from nearfield_desktop.panels.grid import RowGrid
from nearfield_desktop.panels.picture import Plates, Swatches
from nearfield_desktop.panels.question import QuestionCard
from nearfield_desktop.panels.sentence import Sentence
from nearfield_desktop.panels.summary import SummaryView
from nearfield_desktop.panels.table import TableView
from nearfield_desktop.panels.toolbar import ClassChips
from nearfield_desktop.panels.working import Practice
from nearfield_desktop.widgets.column_list import ColumnList
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.widgets.sketch_view import SketchView
from tests.core.photo.pictures import flag, saved
from tests.core.scene.test_shaping import orders, written
from tests.desktop.sheet import KEYS, PLAIN
from tests.desktop.user import LEFT, RIGHT

# These end the test, reach outside it, or take seconds of drawing.
LEFT_ALONE = ("Quit", "application menu", "animation", "Present", "Light", "Dark", "As the system")
CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QSlider, QTabBar),
    *(QLineEdit, QPlainTextEdit, SketchView, Plates, Swatches, Histogram),
)
WORDS = ("", "0", "2", "-1.5", "1e300", "1,5", "x", "f", "A", "=1+1", "<b>", "2 3", "2024-03")
CELLS = ("7", "1\t2\n3\t4", "name\tx\ty\nA\t2\t10\nB\t2\t5\nC\t8\t4\nD\t5\t8", "1,2,a\n3,4,b")
Key, Held = Qt.Key, Qt.KeyboardModifier
GRID_KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Right, Key.Key_Backspace, Key.Key_Escape)
ANSWERS = ("1", "2", "\n", "\n", "s", "nx\n", "n<b>\n", "n=1+1\n", "7\n", "n\n")
MENU_MS = 30


def customers(rng, count):
    """Return a table with an id, dates, a list, sentences, gaps, a leak and a few wrong labels."""
    group = np.arange(count) % 3
    left = (group == 0) ^ (rng.random(count) < 0.08)
    words = [
        ("late", "parcel", "broken", "refund", "never", "again"),
        ("kind", "quick", "staff", "thanks", "lovely", "shop"),
        ("price", "fair", "offer", "cheap", "voucher", "sale"),
    ]
    tags = ("tea", "coffee", "milk", "bread", "jam")
    return pd.DataFrame(
        {
            "customer_id": [f"C{number:03}" for number in range(count)],
            "joined": [date(2023, 1, 1) + timedelta(int(n)) for n in rng.integers(700, size=count)],
            "spend": (10.0 ** (1 + group) * rng.uniform(0.5, 2, count)).round(2),
            "age": np.where(rng.random(count) < 0.1, np.nan, rng.integers(18, 80, count)),
            "size": np.array(["low", "medium", "high"])[group],
            "tags": ["; ".join(rng.choice(tags, rng.integers(1, 4), False)) for _ in group],
            "note": ["It was " + " ".join(rng.choice(words[each], 7)) + "." for each in group],
            "why it ended": np.where(left, rng.choice(["moved", "<b>", "=1+1"], count), ""),
            "churn": np.where(left, "yes", "no"),
        }
    )


def write_files(folder, rng):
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
    customers(rng, 90).to_csv(folder / "customers.csv", index=False)
    customers(rng, 60).to_excel(folder / "customers.xlsx", index=False)
    customers(rng, 40).iloc[:, :-2].to_csv(folder / "newcomers.csv", index=False)


class RandomUser:
    def __init__(self, user, folder, seed):
        self.user, self.window, self.folder = user, user.window, folder
        self.workspace = user.workspace
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        write_files(folder, self.rng)
        self.named = {}
        self.wanted = None  # the file to choose in the next dialog that reads one
        self.done = Counter()  # of the things that can be done only in some scenes
        # A button's menu runs an event loop of its own, which only a timer can get into.
        self.menus = QTimer(self.window, interval=MENU_MS)
        self.menus.timeout.connect(self.use_the_menu)
        self.menus.start()

    def act(self):
        self.use_the_menu()
        if popup := QApplication.activePopupWidget():
            popup.close()
        if dialog := QApplication.activeModalWidget():
            self.answer(dialog)
        else:
            acts = self.chances()
            self.random.choices(list(acts), acts.values())[0]()
        self.user.qtbot.wait(self.random.choice([1, 1, 1, 5, 15]))
        self.done.update(name for name, is_so in self.reached().items() if is_so)

    def chances(self):
        """Whoever has come to a view tends to stay for a while."""
        shown, is_table = self.workspace.display.view, is_opened_table(self.user.dataset)
        pane, is_drawn = self.workspace.pane, shown == "points"
        is_wide = len(self.user.dataset.table.columns) >= 64  # looking for the pad takes long
        return {
            self.stroke: 3 if is_table else 7,
            self.command: 5,
            self.control: 9,
            self.reshape: 1 if is_table else 3,
            self.snapshot: 3,
            self.use_the_table: 1 + 15 * (shown == "table"),
            self.use_the_listed_rows: 12 * (shown == "table"),
            self.label_another_file: 0.3 + 1.5 * is_table,
            self.draw_a_digit: 25 * bool(is_wide and is_drawn and self.on_show(DrawingArea)),
            self.label_rows: 2 * is_table + 50 * (shown == "label"),
            self.shape: 3 * is_table + 50 * (shown == "columns"),
            self.read_again: 0.7 * is_table,
            self.use_the_summary: 1 + is_table + 25 * (shown == "summary"),
            self.study: 3 + is_drawn * (30 * pane.is_practice + 6 * (pane.view.chart == "starts")),
            self.take_a_chip: 1,
            self.undo: 4,
            self.switch: 2,
            self.open: 0.7,
            self.open_a_table: 0.8 if is_table else 2,
            self.go_somewhere: 0.8,
            self.turn_the_page: 0.7,
            self.export: 1.5,
            self.name_the_clusters: 1,
            self.cancel: 1,
        }

    def reached(self):
        """Say which of the states that are hard to reach the window is in."""
        pane, shaping = self.workspace.pane, self.user.dataset.shaped.shaping
        result, asked = self.workspace.result, {each.asked for each in pane.label.answers}
        is_learned = result and result.space.embedding is not None
        return {
            "filter": shaping.filters,
            "one row for each": shaping.per,
            "treatment": pane.features.choices,
            "doubt": pane.settled,
            **{f"{asking} answer": asking in asked for asking in ("useful", "disputed", "random")},
            "threshold": pane.view.top is not None,
            "title": pane.view.title,
            "another file": isinstance(self.workspace.display.rows, OtherFile),
            "contours": pane.view.contours and pane.mode == "kmeans",
            "folds": getattr(pane.settings, "show_folds", False),
            "learning": pane.mode == "knn" and pane.knn.show_learning and is_learned,
        }

    def place_in(self, widget):
        return QPoint(
            self.random.randint(1, max(widget.width(), 1)),
            self.random.randint(1, max(widget.height(), 1)),
        )

    def on_show(self, *kinds, within=None):
        found = (within or self.window).findChildren(QWidget if kinds[1:] else kinds[0])
        return [w for w in found if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]

    def trigger(self, *commands):
        action = self.window.commands.action(self.random.choice(commands))
        if not action.isEnabled():
            self.window.commands.refresh()
        if not QApplication.activeModalWidget():
            action.trigger()

    def show(self, name):
        """Go to a view, and say whether the scene has it. A view is built after its first paint."""
        if self.workspace.display.view != name:
            self.trigger(view.SHOW_VIEW[name])
            self.user.qtbot.wait(20)
        return self.workspace.display.view == name and not QApplication.activeModalWidget()

    def mostly_wait(self):
        if self.random.random() < 0.7:
            self.user.wait()

    def press(self, *texts, within=None):
        """Click one of the buttons whose text starts so, and say whether any was in sight."""
        buttons = self.on_show(QAbstractButton, within=within)
        if found := [each for each in buttons if each.text().startswith(texts)]:
            self.random.choice(found).click()
        return bool(found)

    def use_the_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()
            self.choose_among(menu.actions())

    def choose_among(self, actions):
        usable = [
            a for a in actions if a.isEnabled() and not any(w in a.text() for w in LEFT_ALONE)
        ]
        if usable and not QApplication.activeModalWidget():
            self.random.choice(usable).trigger()

    def drag(self, widget, path, button=LEFT):
        def present():
            """A chart may be replaced during the drag."""
            return widget if isValid(widget) else self.window

        qtbot = self.user.qtbot
        qtbot.mousePress(widget, button, pos=path[0])
        for place in path[1:-1]:
            qtbot.mouseMove(present(), place)
            qtbot.wait(self.random.choice([1, 10]))
            if self.random.random() < 0.1:
                self.command()  # a key pressed in mid-stroke
        qtbot.mouseRelease(present(), button, pos=path[-1])
        qtbot.mouseMove(present(), self.place_in(present()))

    def path_in(self, widget):
        return [self.place_in(widget) for _ in range(self.random.randint(2, 6))]

    def stroke(self):
        self.workspace.display.show("points")  # no other view has a canvas
        canvas = self.random.choice([c for c in self.window.canvases if c.isVisible()])
        self.window.toolbox.take(tool := self.random.choice(list(TOOLS)))
        if canvas.stage and not TOOLS[tool].blocked(self.workspace):
            self.done[tool] += 1
        self.drag(canvas, self.path_in(canvas), self.random.choice([LEFT] * 5 + [RIGHT]))

    def reshape(self):
        """Select points, and then move, scale or turn them, or give a command on them."""
        self.workspace.display.show("points")
        self.window.toolbox.take("lasso")
        canvas = self.window.canvas
        if self.workspace.selection is None:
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
        rows, columns = grid.model().rowCount(), grid.model().columnCount()
        if rows and columns:
            row = self.random.choice([rows - 1, self.random.randrange(rows)])
            grid.scrollTo(cell := grid.model().index(row, self.random.randrange(columns)))
            held = self.random.choice([PLAIN] * 4 + [Held.ShiftModifier, Held.ControlModifier])
            self.user.qtbot.mouseClick(grid.viewport(), LEFT, held, grid.visualRect(cell).center())

    def type(self, text):
        for letter in text:
            if focused := self.window.focusWidget():
                self.user.qtbot.keyClick(focused, KEYS.get(letter, letter))

    def click(self, widget):
        place = self.place_in(widget)
        self.user.qtbot.mouseMove(widget, place)
        if isValid(widget) and widget.isVisible():  # a result may have taken its place meanwhile
            self.user.qtbot.mouseClick(widget, LEFT, pos=place)

    def use_the_listed_rows(self):
        """Choose which rows are listed, have one explained, accept predictions, or export them."""
        self.mostly_wait()
        chance = self.random.random()
        for table in self.on_show(TableView):
            if chance < 0.2:
                self.use(table.scope)
            elif chance < 0.35:
                self.done["export these rows"] += self.press("Export these rows")
            elif chance < 0.38:
                header = table.grid.horizontalHeader()
                header.customContextMenuRequested.emit(self.place_in(header))
            elif chance < 0.55:
                self.trigger(view.SWITCH_MODE[1])  # only classes can be accepted
                self.user.wait()
                self.click_a_cell(table.grid)
                self.done["accept"] += self.press("Accept the prediction")
            else:
                self.explain_a_row()

    def explain_a_row(self):
        for table in self.on_show(TableView):
            self.click_a_cell(table.grid)
            self.mostly_wait()
            if table.nearest.isVisible():
                self.done["explain another file"] += self.reached()["another file"]
            if (chance := self.random.random()) < 0.3:
                self.control(table.nearest)
            elif chance < 0.55:
                self.done["accept"] += self.press("Accept the prediction")
            elif chance < 0.7:
                self.done["export these rows"] += self.press("Export these rows")

    def label_another_file(self):
        own = self.user.dataset.table.source.name
        self.wanted = self.random.choice([own, own, "newcomers.csv", None])
        self.trigger(export.LABEL_ANOTHER)
        if dialog := QApplication.activeModalWidget():
            self.answer(dialog)
            self.mostly_wait()
            if not QApplication.activeModalWidget():
                self.explain_a_row()

    def label_rows(self):
        """Answer, skip or make a class, by key or by chip, or ask about other rows."""
        if self.workspace.pane.algorithm != "knn":
            self.trigger(view.SWITCH_MODE[1])
        if not self.show("label"):
            return
        self.mostly_wait()
        chance = self.random.random()
        for card in self.on_show(QuestionCard):
            if chance < 0.08:
                self.press("Check 30 rows")
            elif chance < 0.22:
                for box in self.on_show(Picker):
                    if box.accessibleName() == "Ask about":
                        self.use(box)
            elif chance < 0.35:
                self.control(card)
            else:
                card.setFocus()
                self.type(self.random.choice(ANSWERS))

    def shape(self):
        """Filter or group by any column, change the question, or give a column another part."""
        if not self.show("columns"):
            return
        self.mostly_wait()
        workspace, table = self.workspace, self.user.dataset.table
        column, chance = self.random.choice(table.columns), self.random.random()
        if chance < 0.08 and len(table):
            value = column.text_at(self.random.randrange(len(table)))
            new = Filter(column.name, self.random.choice(["!=", "!=", ">=", "="]), (value,))
            data.reshape(workspace, data.FILTER.title, partial(with_filter, new=new))
        elif chance < 0.12:
            data.one_row_per(workspace, self.random.choice([None, column.name]))
        elif chance < 0.55:
            for columns in self.on_show(ColumnList):
                self.click_a_cell(columns)
        else:
            for part in self.on_show(Sentence if chance < 0.8 else ColumnsView):
                self.control(part)

    def read_again(self):
        """Somebody has changed the rows or the columns of the file meanwhile."""
        table = customers(self.rng, self.random.choice([3, 50, 90, 120]))
        if self.random.random() < 0.4:
            table = table.sample(self.random.choice([8, 9]), axis=1, random_state=self.rng)
        table.to_csv(self.folder / "customers.csv", index=False)
        written(self.folder / "orders.csv", orders(self.random.choice([2, 12, 20])))
        self.done["read again"] += self.workspace.origin is not None
        self.trigger(data.READ_AGAIN, data.READ_AGAIN, data.HOW_IT_IS_READ)

    def use_the_summary(self):
        """Drag the threshold, give a title or a name, copy a section, or click anything."""
        if not self.show("summary"):
            return
        self.mostly_wait()
        chance = self.random.random()
        gains = [each for each in self.on_show(SketchView) if isinstance(each.chart, Gains)]
        if gains and chance < 0.3:
            self.drag(gains[0], self.path_in(gains[0]))
        elif chance < 0.45 and (names := self.on_show(EditableName)):
            self.click(self.random.choice([names[0], self.random.choice(names)]))
            self.type(self.random.choice(WORDS) + self.random.choice(["\n", "\n", ""]))
        elif chance < 0.7:
            self.done["copy a section"] += self.press("Copy as a")
        else:
            for page in self.on_show(SummaryView):
                self.control(page)

    def study(self):
        """Use what courses teach with, as far as the mode has it."""
        self.workspace.display.show("points")
        chance, pane = self.random.random(), self.workspace.pane
        if (practice := self.on_show(Practice)) and chance < 0.8:
            self.done["practice"] += 1
            self.control(practice[0])
        elif pane.view.chart == "starts" and chance < 0.6:
            self.play_a_start()
        elif pane.mode != "kmeans":
            self.press("Show the folds", "Watch it learn")
            self.trigger(run.PLAY, run.STEP_FORWARD, run.STEP_BACK, run.TO_START)
        elif chance < 0.3:
            self.choose_among([a for a in self.window.actions() if "Contours" in a.text()])
        elif not (chance < 0.8 and self.press("Practice")) and self.press("Try 100 starts"):
            self.play_a_start()

    def play_a_start(self):
        self.mostly_wait()
        for starts in self.on_show(Histogram):
            self.done["starts"] += 1
            self.use(starts)

    def take_a_chip(self):
        self.workspace.display.show("points")
        if self.random.random() < 0.2:
            self.done["clear"] += edit.CLEAR.blocked(self.workspace) is None
            self.trigger(edit.CLEAR)
        for chips in self.on_show(ClassChips):
            self.done["chip"] += 1
            self.control(chips)

    def open_a_table(self):
        self.workspace.document.history.setClean()
        name = self.random.choice(["customers.csv"] * 2 + ["customers.xlsx", "orders.csv"])
        opening.open_file(self.window, self.folder / name)
        self.user.until(lambda: not self.workspace.tasks.running)
        self.switch()

    def go_somewhere(self):
        """Go to a scene that chance alone would seldom reach."""
        self.workspace.document.history.setClean()
        small = ["photograph", "example"] * 3  # the lessons take longer
        place = self.random.choice(["digits", "digits", "map", "labelling", "learned", *small])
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
            self.user.until(lambda: not self.workspace.tasks.running)
            self.trigger(view.SWITCH_MODE[1])
            self.mostly_wait()
            if self.on_show(DrawingArea) and not QApplication.activeModalWidget():
                self.draw_a_digit()

    def turn_the_page(self):
        self.done["lesson"] += lessons.has_no_course(self.workspace) is None
        self.trigger(lessons.NEXT, lessons.PREVIOUS, lessons.CLICK_ON, lessons.CLICK_BACK)

    def name_the_clusters(self):
        """Give every cluster a name that is used nowhere else, and remember its rows."""
        workspace = self.workspace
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

    def export(self):
        self.trigger(
            export.CHOOSE_TABLE, export.CHOOSE_REPORT, export.SCRIPT, export.SCRIPT, file.SAVE_AS
        )

    def command(self):
        self.choose_among(self.window.actions())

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
            if not (isinstance(w, QToolButton) and w.defaultAction())
        ]
        if widgets:
            self.done[self.workspace.display.view] += 1
            self.use(self.random.choice(widgets))
        elif within is None:
            self.trigger(view.SIDE_PANEL)

    def use(self, widget):
        if isinstance(widget, QComboBox):
            if choices := [n for n in range(widget.count()) if widget.model().item(n).isEnabled()]:
                widget.setCurrentIndex(self.random.choice(choices))
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QAbstractSpinBox):
            widget.setValue(self.random.choice([1, 2, 3, 5, 8, 13]))
        elif isinstance(widget, QSlider):
            widget.setSliderDown(self.random.random() < 0.5)
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
            if self.random.random() < 0.2:
                self.command()  # a key pressed in mid-drag
            if isValid(widget):
                widget.setSliderDown(False)
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(self.random.randrange(widget.count()))
        elif isinstance(widget, QAbstractItemView | Histogram):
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
        chance, boxes = self.random.random(), self.on_show(QDialogButtonBox, within=dialog)
        if isinstance(dialog, QFileDialog):
            self.choose_a_file(dialog)
        elif chance < 0.3 and boxes:
            self.control(boxes[0])
        elif chance < 0.5:
            self.user.qtbot.keyClick(dialog, Key.Key_Return)
        elif chance < 0.92:
            self.control(dialog)
        else:
            self.user.qtbot.keyClick(dialog, Key.Key_Escape)

    def choose_a_file(self, dialog):
        """Any of the kinds on offer is written. What was written may be opened later."""
        names, wanted, self.wanted = (
            sorted(f.name for f in self.folder.iterdir()),
            self.wanted,
            None,
        )
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.selectNameFilter(kind := self.random.choice(dialog.nameFilters()))
            dialog.filterSelected.emit(kind)
            name = f"out{self.random.randrange(2)}"
        else:
            name = wanted if wanted in names else self.random.choice(names)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
        dialog.accept()
        if QApplication.activeModalWidget() is dialog:  # it wants a folder
            dialog.reject()
