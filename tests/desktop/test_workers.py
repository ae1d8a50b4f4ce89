"""What goes on behind the hand, and the Cancel that reaches it."""

import threading
import time
from functools import partial

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from nearfield import geometry
from nearfield.parallel import checkpoint
from nearfield.pipeline.filters import Filter
from nearfield.scene import edits, typed
from nearfield.scene.difference import Difference
from nearfield.scene.file import load_scene
from nearfield.scene.shaping import with_filter
from nearfield_desktop.commands import data, edit, file, view
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.panels import table
from nearfield_desktop.panels.summary import SummaryView
from nearfield_desktop.state import live_pane
from nearfield_desktop.workers import Lane
from tests.core.photo.pictures import flag, saved
from tests.desktop.sheet import Sheet
from tests.desktop.user import LEFT


def endless(*_):
    while True:
        checkpoint()
        time.sleep(0.005)


def press_cancel(user):
    user.until(user.window.status.cancel.isVisible)
    user.qtbot.mouseClick(user.window.status.cancel, LEFT)


@pytest.fixture
def held(monkeypatch):
    """Whatever goes through the points waits for this event, and fails on the GUI thread."""
    go = threading.Event()

    def hold(module, name):
        function = getattr(module, name)

        def waiting(*arguments):
            assert threading.current_thread() is not threading.main_thread()
            go.wait()
            return function(*arguments)

        monkeypatch.setattr(module, name, waiting)

    hold(geometry, "along_path")
    hold(geometry, "inside")
    for name in ("place_points", "erase", "relabel"):
        hold(edits, name)
    hold(typed, "with_copies")
    hold(typed, "with_cells")
    hold(Difference, "applied_to")
    monkeypatch.setattr(
        "nearfield_desktop.canvas.tools.Tool.cursor_at", lambda tool, *_: tool.cursor
    )
    yield go
    go.set()


def stroke(user, tool, *places):
    user.window.toolbox.take(tool)
    user.press(places[0])
    for place in places[1:]:
        user.move(place)
    user.release(places[-1])


def trigger(user, *commands):
    """Give the commands without waiting for any of them."""
    for command in commands:
        user.window.commands.refresh()
        user.window.commands.action(command).trigger()


def type_over(sheet, row, title, text):
    sheet.model.setData(sheet.model.index(row, sheet.place(title)), text)


def steps(user):
    history = user.workspace.document.history
    return [history.text(at) for at in range(history.index())]


def around(user):
    (left, bottom), (right, top) = np.percentile(
        user.frame.snapshot.projection.xy, [10, 90], axis=0
    )
    return (left, bottom), (left, top), (right, top), (right, bottom)


def test_strokes_that_outrun_the_worker_lose_nothing_and_are_a_step_each(user, held):
    first, second = around(user)[:3], around(user)[2:]
    held.set()
    counts = [len(user.dataset)]
    for path in first, second:
        user.drag(*path, tool="eraser")
        counts.append(len(user.dataset))
    alive = user.dataset.alive
    user.run(edit.UNDO)
    user.run(edit.UNDO)
    held.clear()
    for path in first, second:
        stroke(user, "eraser", *path)
    assert len(user.dataset) == counts[0] > counts[1] > counts[2]
    held.set()
    user.wait()
    assert np.array_equal(user.dataset.alive, alive)
    for count in counts[1::-1]:
        user.run(edit.UNDO)
        assert len(user.dataset) == count


def test_a_key_pressed_while_the_worker_erases_is_not_lost(user, held):
    before = user.dataset
    stroke(user, "eraser", *around(user))
    user.window.commands.action(edit.ADD_CLASS).trigger()
    held.set()
    user.wait()
    assert len(user.dataset) < len(before) and len(user.dataset.classes) > len(before.classes)


def test_a_late_stroke_does_not_reach_the_next_scene(user, held):
    scene = user.workspace.scene
    stroke(user, "eraser", *around(user))
    user.workspace.document.load(scene, "again")
    held.set()
    user.wait()
    assert user.dataset is scene.dataset and not user.workspace.document.history.canUndo()


def test_the_lasso_and_the_drag_of_its_points_are_worked_out_on_a_worker(user, held):
    corners, before = around(user), user.frame.snapshot.projection.xy
    held.set()
    user.drag(*corners, tool="lasso")
    user.drag(np.mean(corners, axis=0), corners[0])
    moved = np.flatnonzero((user.frame.snapshot.projection.xy != before).any(axis=1))
    assert len(moved) and np.array_equal(moved, user.workspace.selection)


def test_edits_settings_and_undo_that_outrun_the_worker_keep_their_order(user, held):
    workspace, count = user.workspace, len(user.dataset)
    workspace.select(user.dataset.ids[:10])
    trigger(user, edit.DUPLICATE)
    workspace.change(edit.UNDO.title, "kmeans.k", 7)
    trigger(user, edit.UNDO)
    workspace.select(user.dataset.ids[20:23])
    trigger(user, edit.DELETE)
    workspace.select(user.dataset.ids[30:35])
    user.window.toolbox.choose_class(-1)
    trigger(user, edit.RELABEL, edit.ADD_CLASS)
    assert not steps(user)
    held.set()
    user.wait()
    assert steps(user) == ["Duplicate", "Delete", "Relabel", "Add a class"]
    assert workspace.pane.kmeans.k != 7 and len(user.dataset) == count + 10 - 3
    assert np.flatnonzero(~user.dataset.alive).tolist() == [20, 21, 22]


def test_a_redo_that_outruns_its_undo_is_not_dropped(user, held):
    count = len(user.dataset)
    user.workspace.select(user.dataset.ids[:10])
    trigger(user, edit.DELETE, edit.UNDO, edit.REDO)
    held.set()
    user.wait()
    assert steps(user) == ["Delete"] and len(user.dataset) == count - 10


def test_an_undo_that_outruns_its_stroke_is_not_dropped(user, held):
    count = len(user.dataset)
    stroke(user, "eraser", *user.frame.snapshot.projection.xy[:2])
    trigger(user, edit.UNDO)
    held.set()
    user.wait()
    assert len(user.dataset) == count and user.workspace.document.history.canRedo()


def test_saving_takes_in_the_cell_that_is_being_typed(user, tmp_path):
    user.workspace.document.path, sheet = tmp_path / "work.nearfield", Sheet(user)
    sheet.grid.start_at(0)
    sheet.grid.edit(sheet.grid.currentIndex())
    sheet.grid.indexWidget(sheet.grid.currentIndex()).setText("7")
    user.run(file.SAVE)
    assert load_scene(tmp_path / "work.nearfield").dataset.numbers(0)[0] == 7


def test_the_table_shows_its_rows_while_steps_outrun_it(user, monkeypatch):
    rows, page, turns = Sheet(user).view, table.Page, threading.Semaphore(0)
    place = rows.grid.mapTo(rows, rows.grid.pos())
    monkeypatch.setattr(table, "Page", lambda *asked: turns.acquire(timeout=30) and page(*asked))
    user.workspace.playback.seek(4)
    first = user.workspace.step
    user.workspace.playback.seek(5)
    turns.release()
    user.until(lambda: rows.value and rows.value.step == first)
    turns.release()
    user.wait()
    assert rows.value.step == user.workspace.step != first
    assert rows.mid_run.isVisible() and rows.grid.mapTo(rows, rows.grid.pos()) == place


def test_typing_that_outruns_the_worker_loses_no_cell_and_adds_its_rows(user, shop, held):
    sheet = Sheet(user)
    type_over(sheet, 0, "town", "b")
    type_over(sheet, 1, "id", "second")
    for row, visits in enumerate(("11.5", "12.5"), 30):
        type_over(sheet, row, "visits", visits)
    assert sheet.model.rowCount() == 33 and not steps(user)
    held.set()
    user.wait()
    assert (sheet.column("town")[0], sheet.column("id")[1]) == ("b", "second")
    assert sheet.column("visits")[30:] == ["11.5", "12.5"] and len(steps(user)) == 4
    type_over(sheet, 32, "visits", "many")
    user.wait()
    assert "not a number" in user.notice and sheet.model.rowCount() == 33


def test_saving_and_closing_wait_for_the_edit_under_way(user, held, tmp_path):
    user.workspace.document.path, count = tmp_path / "work.nearfield", len(user.dataset)
    user.workspace.select(user.dataset.ids[:10])
    trigger(user, edit.DELETE, file.SAVE)
    assert not user.window.close()
    held.set()
    user.until(user.window.isHidden)
    assert len(load_scene(tmp_path / "work.nearfield").dataset) == count - 10


def test_closing_asks_about_an_edit_that_was_still_under_way(user, held):
    user.workspace.select(user.dataset.ids[:10])
    trigger(user, edit.DELETE)
    assert not user.window.close()
    held.set()
    user.until(lambda: user.window.findChild(Question))


def test_a_cancelled_edit_says_so_and_can_be_made_again(user, monkeypatch):
    before = user.dataset
    user.workspace.select(before.ids[:10])
    with monkeypatch.context() as patch:
        patch.setattr(typed, "with_copies", endless)
        trigger(user, edit.DUPLICATE)
        press_cancel(user)
        user.wait()
    assert user.dataset is before and "cancelled" in user.notice
    user.run(edit.DUPLICATE)
    assert len(user.dataset) == len(before) + 10


def test_cancel_reaches_every_lane_but_the_autosaves(user, tmp_path):
    user.open(saved(flag(), tmp_path / "flag.png"))
    for name in ("summary", "table", "points"):  # a view makes its lanes when it is first shown
        user.run(view.SHOW_VIEW[name])
    lanes = set(user.window.findChildren(Lane)) - set(user.window.autosave.findChildren(Lane))
    assert len(lanes) > 12
    for lane in lanes:
        lane.submit(endless, print)
        user.until(lambda lane=lane: lane.is_slow)
        press_cancel(user)
        user.wait()


def test_the_summary_does_not_wait_for_a_cancelled_run(user, monkeypatch):
    user.run(view.SHOW_VIEW["summary"])
    summary = user.control("Summary", SummaryView)
    with monkeypatch.context() as patch:
        patch.setattr(live_pane, "analyse", lambda *_, quick: endless())
        user.workspace.change(edit.UNDO.title, "kmeans.k", 7)
        press_cancel(user)
        user.wait()
    assert "The run was cancelled." in [each.text() for each in summary.findChildren(QLabel)]
    user.window.notice.shown.offer[1]()
    user.wait()
    assert summary.value is not None


def test_a_drawing_that_was_cancelled_can_be_finished(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(live_pane, "render", endless)
        user.workspace.select(user.dataset.ids[:5])
        press_cancel(user)
        user.wait()
    assert user.frame.selected is None and "out of date" in user.notice
    user.window.notice.shown.offer[1]()
    user.wait()
    assert user.frame.selected is not None


def test_an_edit_that_waits_behind_a_grouping_does_not_reach_other_rows(user, shop):
    data.one_row_per(user.workspace, "town")
    user.workspace.select(user.dataset.ids[:2])
    trigger(user, edit.DELETE)
    user.wait()
    assert len(user.dataset) == 3 and "changed meanwhile" in user.notice


def test_typing_that_waits_behind_a_filter_loses_no_cell(user, shop):
    sheet, keep = Sheet(user), Filter("town", "!=", ("c",))
    data.reshape(user.workspace, data.FILTER.title, partial(with_filter, new=keep))
    type_over(sheet, 0, "id", "first")
    type_over(sheet, 1, "id", "second")
    user.wait()
    assert len(user.dataset) == 20 and sheet.column("id")[:2] == ["first", "second"]
