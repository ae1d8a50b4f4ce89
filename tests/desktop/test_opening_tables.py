from threading import Event

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QToolButton, QToolTip

from nearfield.analysis.run import ANALYSES
from nearfield_desktop.commands import data, edit, opening, view
from nearfield_desktop.dialogs.preview import PreviewDialog
from nearfield_desktop.widgets.column_list import ROLE
from tests.desktop.test_columns import choose, columns, line

CTRL = Qt.KeyboardModifier.ControlModifier


def summary(user):
    return columns(user).sentence.facts.text()


def confirm(user, dialog):
    dialog.buttons.buttons()[0].click()
    user.wait()


def test_gaps_are_filled_or_their_rows_left_out_and_counted(user, shop):
    page = columns(user)
    assert user.workspace.result.space.left_out == 0 and "Gaps filled: 1" in str(
        line(page, "income").why
    )
    user.choose("Preparation", "As is")
    space = user.workspace.result.space
    assert "rows left out for gaps: 1" in page.count.text() and np.array_equal(space.X, space.raw)
    user.choose("Missing values", "Fill gaps with the median")
    assert user.workspace.result.space.left_out == 0


def test_a_guessed_encoding_is_called_one_and_can_be_overridden(user, tmp_path):
    (tmp_path / "t.csv").write_bytes("größe,höhe\n1,2\n4,3\n2,9\n".encode("cp850"))
    user.open(tmp_path / "t.csv")
    assert "is a guess" in summary(user)
    user.run(data.HOW_IT_IS_READ)
    user.choose("Encoding", "Western European (DOS)")
    confirm(user, user.dialog(PreviewDialog))
    assert user.dataset.table.names == ("größe", "höhe")
    assert "is a guess" not in summary(user)
    user.run(data.HOW_IT_IS_READ)
    assert user.control("Encoding").value == "cp850"


def test_another_sheet_is_seen_before_it_is_taken(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, rows in ("empty", 0), ("first", 9), ("second", 4):
            frame = pd.DataFrame({"part #1": np.arange(rows) ** 2.5, "b": np.arange(rows) % 2.2})
            (frame if rows else pd.DataFrame()).to_excel(book, sheet_name=name, index=False)
    user.open(tmp_path / "book.xlsx")
    assert "first" in summary(user) and user.dataset.table.names[0] == "part #1"
    user.run(data.HOW_IT_IS_READ)
    dialog = user.dialog(PreviewDialog)
    assert not user.control("Separator").isEnabled()
    user.choose("Sheet", "second")
    assert (dialog.rows.model().rowCount(), len(user.dataset)) == (4, 9)
    confirm(user, dialog)
    assert len(user.dataset) == 4 and user.dataset.table.source.sheet == "second"
    user.run(edit.UNDO)
    assert len(user.dataset) == 9


def test_a_refused_file_offers_the_preview_that_mends_it(user, tmp_path):
    lines = ["a,b:c", *(f"{n},5:{n * n}" for n in range(20)), "1,2,3:4"]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    user.open(tmp_path / "t.csv")
    assert "Line 22" in user.notice
    user.window.notice.shown.offer[1]()
    user.wait()
    dialog = user.dialog(PreviewDialog)
    assert "Line 22" in dialog.problem.text() and not dialog.buttons.buttons()[0].isEnabled()
    user.choose("Separator", "Colon")
    confirm(user, dialog)
    assert user.dataset.table.names == ("a,b", "c") and len(user.dataset) == 21


def test_a_cancelled_opening_leaves_the_scene_alone(user, shop):
    scene = user.workspace.scene
    opening.open_file(user.window, shop)
    user.window.workspace.cancel_work()
    user.wait()
    assert user.workspace.scene is scene and "Cancelled" in user.notice
    user.window.notice.shown.offer[1]()
    user.wait()
    assert user.workspace.scene is not scene


def test_nothing_of_a_files_run_appears_once_another_is_open(user, shop, monkeypatch):
    workspace, fitting, release, seen = user.workspace, Event(), Event(), []
    kmeans = ANALYSES["kmeans"]

    def held_back(*arguments):
        results = kmeans(*arguments)
        yield next(results)
        fitting.set()
        release.wait(60)
        yield from results

    monkeypatch.setitem(ANALYSES, "kmeans", held_back)
    opening.open_file(user.window, shop)
    user.until(fitting.is_set)
    shop.with_name("b.csv").write_text("p,q\n1.5,2\n7,3\n4,9\n2,2.5\n")
    opening.open_file(user.window, shop.with_name("b.csv"))
    user.until(lambda: len(user.dataset) == 4)
    workspace.result_changed.connect(lambda: seen.append(workspace.result.space.names))
    release.set()
    user.wait()
    assert set(seen) == {("p", "q")} and user.frame.snapshot.projection.names == ("p", "q")


def test_choices_about_one_table_never_reach_the_next(user):
    for command in (data.FILTER, edit.CLASSES, view.AXES):
        user.run(command)
        dialog = user.dialog()
        user.workspace.document.load(opening.first_scene(), "next")
        assert not dialog.isVisible()
        user.wait()


def test_cells_are_pasted(user):
    QGuiApplication.clipboard().setText("a\tb\n1,5\t2\n7,25\t3\n4,5\t9\n")
    user.key("V", CTRL)
    assert user.workspace.result.space.raw.tolist() == [[1.5, 2], [7.25, 3], [4.5, 9]]
    user.run(data.HOW_IT_IS_READ)
    user.choose("Lines to skip", "2")
    confirm(user, user.dialog(PreviewDialog))
    assert user.workspace.result.space.raw.tolist() == [[7.25, 3], [4.5, 9]]


def test_a_text_column_is_a_feature_until_it_gets_another_role_and_undo_restores_it(user, shop):
    assert user.workspace.result.space.names[3:] == ("town=a", "town=b", "town=c")
    choose(user, "town", ROLE, "Describe")
    assert len(user.workspace.result.space.names) == 3
    choose(user, "town", ROLE, "Label")
    assert user.dataset.table.roles[4] == "label"
    user.run(edit.UNDO)
    user.run(edit.UNDO)
    assert user.dataset.table.roles[4:] == ("feature", "label")
    assert len(user.workspace.result.space.names) == 6


def test_two_chosen_columns_are_fitted_alone_in_one_click_and_back(user, shop):
    above = user.window.axes

    def follow(link):
        (shown,) = (
            b for b in above.findChildren(QToolButton) if b.isVisible() and b.text() == link
        )
        shown.click()
        user.wait()
        assert above.axes.text().startswith("Axes: visits, <b>x</b>")
        return user.workspace.result.space.names

    assert "PCA" in above.axes.text()
    above.axes.click()
    user.choose("Horizontal", "visits")
    user.control("Horizontal").window().close()
    assert follow("Fit these two columns only") == ("<b>x</b>", "visits")
    assert follow("Fit all features")[:3] == ("<b>x</b>", "income", "visits")
    above.axes.click()
    user.choose("Preparation", "Range")
    user.control("Horizontal").window().close()
    assert above.axes.text().endswith("scaled from 0 to 1")


def test_hovering_a_point_shows_its_row_as_text(user, shop):
    user.move(user.frame.snapshot.projection.xy[2])
    user.until(lambda: "00003" in QToolTip.text())
    assert "&lt;b&gt;x&lt;/b&gt;" in QToolTip.text() and "cluster" in QToolTip.text()
