from dataclasses import replace
from threading import Event

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QToolButton, QToolTip

from nearfield.analysis.run import ANALYSES
from nearfield_desktop.commands import data, edit, opening, view
from nearfield_desktop.dialogs.columns import ColumnsDialog, change_roles
from nearfield_desktop.dialogs.preview import PreviewDialog
from nearfield_desktop.widgets.column_list import MISSING, ROLE, TREATMENT, WHY
from tests.desktop.user import LEFT

CTRL = Qt.KeyboardModifier.ControlModifier


def summary(user):
    return user.window.assumed.text.text()


def cell(grid, row, column):
    return grid.model().index(row, column).data().strip()


def click(user, grid, row, column=0, keys=Qt.KeyboardModifier.NoModifier):
    place = grid.visualRect(grid.model().index(row, column)).center()
    user.qtbot.mouseClick(grid.viewport(), LEFT, keys, place)


def give_role(user, columns, row, title, at=ROLE):
    click(user, columns, row, at)
    (menu,) = (menu for menu in columns.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == title).trigger()
    menu.close()
    user.wait()


def confirm(user, dialog):
    dialog.buttons.buttons()[0].click()
    user.wait()


def test_the_summary_says_what_was_assumed_and_fills_in_one_click(user, shop):
    for said in ("Semicolon", "standardised", "Features: <b>x</b>, income", "Id: id", "town"):
        assert said in summary(user)
    assert user.window.assumed.text.textFormat() == Qt.TextFormat.PlainText
    assert user.workspace.result.space.left_out == 0 and "filled gap: 1" in summary(user)
    user.run(data.PREPARE["none"])
    assert user.workspace.result.space.left_out == 1
    user.qtbot.mouseClick(user.window.assumed.fill, LEFT)
    user.wait()
    assert user.workspace.result.space.left_out == 0
    user.start_afresh()
    assert not user.window.assumed.isVisible()


def test_a_guessed_encoding_is_called_one_and_can_be_overridden(user, tmp_path):
    (tmp_path / "t.csv").write_bytes("größe,höhe\n1,2\n4,3\n2,9\n".encode("cp850"))
    user.open(tmp_path / "t.csv")
    assert "is a guess" in summary(user)
    user.run(data.READ_AGAIN)
    user.choose("Encoding", "Western European (DOS)")
    confirm(user, user.dialog(PreviewDialog))
    assert user.dataset.table.names == ("größe", "höhe")
    assert "is a guess" not in summary(user)
    user.run(data.READ_AGAIN)
    assert user.control("Encoding").value == "cp850"


def test_another_sheet_is_seen_before_it_is_taken(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, rows in ("empty", 0), ("first", 9), ("second", 4):
            frame = pd.DataFrame({"part #1": np.arange(rows) ** 2.5, "b": np.arange(rows) % 2.2})
            (frame if rows else pd.DataFrame()).to_excel(book, sheet_name=name, index=False)
    user.open(tmp_path / "book.xlsx")
    assert "first" in summary(user) and "part #1" in summary(user)
    user.run(data.READ_AGAIN)
    dialog = user.dialog(PreviewDialog)
    assert not user.control("Separator").isEnabled()
    user.choose("Sheet", "second")
    assert (dialog.rows.model().rowCount(), len(user.dataset)) == (4, 9)
    confirm(user, dialog)
    assert len(user.dataset) == 4 and "second" in summary(user)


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


def test_roles_and_scaling_from_the_preview_are_one_undo_step(user, shop):
    before = user.workspace.scene
    user.run(data.READ_AGAIN)
    dialog = user.dialog(PreviewDialog)
    dialog.columns.parent().parent().setCurrentIndex(1)
    give_role(user, dialog.columns, 2, "Ignored")
    user.choose("Preparation", "Standardise if the spreads are uneven")
    user.choose("Missing values", "Fill with the median")
    assert "not scaled" in dialog.effect.text()
    confirm(user, dialog)
    assert user.workspace.result.space.names[:3] == ("<b>x</b>", "visits", "town=a")
    assert user.workspace.pane.features.fill == "median"
    user.run(edit.UNDO)
    assert (user.dataset.table, user.workspace.pane) == (before.dataset.table, before.panes[0])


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

    def held_back(pane, space, memo, quick):
        fitting.set()
        release.wait(60)
        yield from kmeans.run(pane, space, memo, quick)

    monkeypatch.setitem(ANALYSES, "kmeans", replace(kmeans, run=held_back))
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
    for command in (data.COLUMNS, edit.CLASSES, view.AXES):
        user.run(command)
        dialog = user.dialog()
        user.workspace.document.load(opening.first_scene(), "next")
        assert not dialog.isVisible()
        user.wait()
    change_roles(user.workspace, ["feature"] * 5)
    user.wait()
    assert "changed meanwhile" in user.notice


def test_cells_are_pasted(user):
    QGuiApplication.clipboard().setText("a\tb\n1,5\t2\n7,25\t3\n4,5\t9\n")
    user.key("V", CTRL)
    assert user.workspace.result.space.raw.tolist() == [[1.5, 2], [7.25, 3], [4.5, 9]]
    assert "Tab" in summary(user)
    user.run(data.READ_AGAIN)
    user.choose("Lines to skip", "2")
    confirm(user, user.dialog(PreviewDialog))
    assert user.workspace.result.space.raw.tolist() == [[7.25, 3], [4.5, 9]]


def test_a_text_column_is_a_feature_until_it_gets_another_role_and_undo_restores_it(user, shop):
    assert user.workspace.result.space.names[3:] == ("town=a", "town=b", "town=c")
    user.run(data.COLUMNS)
    dialog = user.dialog(ColumnsDialog)
    assert cell(dialog.columns, 2, MISSING) == "1"
    give_role(user, dialog.columns, 4, "Ignored")
    assert len(user.workspace.result.space.names) == 3
    give_role(user, dialog.columns, 4, "Label")
    assert user.dataset.table.roles[4:] == ("label", "ignored")
    confirm(user, dialog)
    user.run(edit.UNDO)
    user.run(edit.UNDO)
    assert user.dataset.table.roles[4:] == ("feature", "label")
    assert len(user.workspace.result.space.names) == 6


def test_the_columns_dialog_tells_what_was_done_and_changes_it(user, shop):
    user.run(data.COLUMNS)
    dialog = user.dialog(ColumnsDialog)
    columns, button = dialog.columns, user.window.data_summary.preparation
    assert [cell(columns, row, TREATMENT) for row in (0, 3, 4)] == ["", "Number ▾", "Categories ▾"]
    assert cell(columns, 2, WHY).endswith("does not matter. Gaps filled: 1.")
    give_role(user, columns, 3, "Log scale", TREATMENT)
    assert cell(columns, 3, WHY) == "You chose this."
    assert button.text() == "Preparation: automatic (1 column on a log scale)"
    give_role(user, columns, 3, "Automatic", TREATMENT)
    assert button.text() == "Preparation: automatic (1 row filled in)"
    dialog.as_is.click()
    user.wait()
    space = user.workspace.result.space
    assert button.text() == "Preparation: as is" and np.array_equal(space.X, space.raw)


def test_a_role_that_would_make_too_many_features_is_refused(user):
    rows = (f"name {n}\t{n % 7 / 3}\t{n % 11 / 3}" for n in range(20_100))
    QGuiApplication.clipboard().setText("\n".join(["who\ta\tb", *rows]))
    user.run(data.PASTE)
    user.run(data.COLUMNS)
    dialog = user.dialog(ColumnsDialog)
    give_role(user, dialog.columns, 0, "Feature")
    assert "20,100 different" in dialog.problem.text()
    assert (
        dialog.columns.table.roles == user.dataset.table.roles
        and not user.workspace.document.modified
    )


def test_two_chosen_columns_are_fitted_alone_in_one_click_and_back(user, shop):
    above = user.window.data_summary

    def follow(link):
        (shown,) = (
            b for b in above.findChildren(QToolButton) if b.isVisible() and b.text() == link
        )
        shown.click()
        user.wait()
        assert above.axes.text() == "Axes: visits, <b>x</b>"
        return user.workspace.result.space.names, above.preparation.text()

    assert "PCA" in above.axes.text()
    above.axes.click()
    user.choose("Horizontal", "visits")
    user.control("Horizontal").window().close()
    names, said = follow("Fit these two columns only")
    assert (names, said) == (("<b>x</b>", "visits"), "Preparation: automatic (not scaled)")
    assert follow("Fit all features")[0][:3] == ("<b>x</b>", "income", "visits")
    user.run(data.PREPARE["range"])
    assert above.preparation.text() == "Preparation: scaled from 0 to 1"


def test_hovering_a_point_shows_its_row_as_text(user, shop):
    user.move(user.frame.snapshot.projection.xy[2])
    user.until(lambda: "00003" in QToolTip.text())
    assert "&lt;b&gt;x&lt;/b&gt;" in QToolTip.text() and "cluster" in QToolTip.text()
