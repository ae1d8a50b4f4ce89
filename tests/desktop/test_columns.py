"""The Columns view: the sentence, the doubts and the list, and the same on the command line."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QMenu
from sklearn.metrics import adjusted_rand_score

from nearfield.data.column import Column
from nearfield.pipeline.filters import Filter
from nearfield.scene.edits import erase
from nearfield.scene.file import save_scene
from nearfield.scene.opening import open_scene
from nearfield.scene.shaping import with_filter
from nearfield.scene.typed import with_cells
from nearfield.summary.outline import Outline
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import data, edit, export, view
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.dialogs.shaping import AggregateDialog, FilterDialog
from nearfield_desktop.panels.columns import ColumnsView
from nearfield_desktop.widgets.column_list import NAME, ROLE, TAKEN_AS
from tests.core.scene.test_shaping import orders, written
from tests.desktop.user import LEFT

GROUPS = np.arange(120) % 3


def columns(user):
    user.run(view.SHOW_VIEW["columns"])
    page = user.control("Columns", ColumnsView)
    user.wait()
    return page


def prepare(user, title):
    before = user.workspace.display.view
    columns(user)
    user.choose("Preparation", title)
    user.run(view.SHOW_VIEW[before])


def line(page, name):
    return next(each for each in page.list.lines if each.name == name)


def click(user, name, at, keys=Qt.KeyboardModifier.NoModifier, is_used=None):
    grid = (page := columns(user)).list
    index = grid.model().index(grid.lines.index(line(page, name)), at)
    grid.scrollTo(index)
    cell = QRectF(grid.visualRect(index))
    place = cell.adjusted(cell.width() - 9, 0, 0, 0)
    place = place if is_used is None else grid.segments(cell)[is_used][1]
    user.qtbot.mouseClick(grid.viewport(), LEFT, keys, place.center().toPoint())
    user.wait()


def take_from_menu(user, title):
    (menu,) = (menu for menu in user.window.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == title).trigger()
    menu.close()
    user.wait()


def choose(user, name, at, title):
    click(user, name, at)
    take_from_menu(user, title)


def keep(user, value):
    dialog = user.dialog(FilterDialog)
    dialog.value.setText(value)
    dialog.buttons.buttons()[0].click()
    user.wait()
    return dialog


def frame_file(path, **cells):
    pd.DataFrame(cells).to_csv(path, index=False)
    return path


def run(capsys, *arguments):
    code = main([str(each) for each in arguments])
    return code, "".join(capsys.readouterr())


@pytest.fixture
def lines(tmp_path):
    return written(tmp_path / "orders.csv", orders())


def test_a_clean_table_opens_on_its_result_and_drawn_points_have_no_columns(user, shop):
    assert user.workspace.display.view == "points" and not user.window.doubts.open
    page = columns(user)
    assert str(line(page, "income").values).endswith("1 missing")
    assert line(page, "<b>x</b>").is_used and str(line(page, "id").role) == "Id"
    user.start_afresh()
    assert not user.window.commands.action(view.SHOW_VIEW["columns"]).isEnabled()


def test_orders_become_customers_in_the_window_as_on_the_command_line(
    user, lines, tmp_path, capsys
):
    user.open(lines)
    assert user.workspace.display.view == "columns"
    user.click("One row for each customer_id")
    assert len(user.dataset) == 60 and "per" not in [one.key for one in user.window.doubts.open]
    user.click("Add a filter")
    user.choose("Column", "region")
    assert "No rows would be left" in keep(user, "East").problem.text() and len(user.dataset) == 60
    dialog = user.dialog(FilterDialog)
    dialog.value.clear()
    south = dialog.levels.visualItemRect(dialog.levels.item(0)).center()
    user.qtbot.mouseClick(dialog.levels.viewport(), LEFT, pos=south)
    keep(user, "")
    assert "480 rows. 240 are kept. They make 30," in columns(user).sentence.facts.text()
    user.run(export.ORIGINAL_ROWS)
    user.pick_file(tmp_path / "window.csv")
    shaping = ("--per", "customer_id", "--where", "region = South", "--original-rows")
    _, said = run(capsys, lines, *shaping, "--export", tmp_path / "line.csv")
    shown, printed = (pd.read_csv(tmp_path / name) for name in ("window.csv", "line.csv"))
    assert "Only these rows: region is South." in said and len(shown) == 240
    assert adjusted_rand_score(shown.pop("cluster"), printed.pop("cluster")) == 1
    assert shown.equals(printed)
    user.click("Remove region is South")
    assert len(user.dataset) == 60
    for rows in (30, 60, 480):
        user.run(edit.UNDO)
        assert len(user.dataset) == rows
    assert user.window.doubts.open[0].key == "per"


def test_a_heading_of_the_table_offers_a_filter(user, lines):
    user.open(lines)
    user.run(view.SHOW_VIEW["table"])
    header = user.control("Rows").horizontalHeader()
    user.wait()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(2) + 9)
    header.customContextMenuRequested.emit(place)
    take_from_menu(user, "Filter by order_date…")
    user.choose("Condition", "before")
    keep(user, "2024-03-31")
    assert len(user.dataset) == 120


def test_an_axis_keeps_the_name_that_a_filter_goes_by(user, tmp_path):
    (tmp_path / "two.csv").write_text("a,b\n" + "".join(f"{n}.5,{n % 7}.5\n" for n in range(50)))
    user.open(tmp_path / "two.csv")
    filtered = with_filter(user.workspace.scene, Filter("a", ">", ("9",)))
    for scene, can_rename in (user.workspace.scene, True), (filtered, False):
        user.workspace.document.load(scene, "two")
        user.wait()
        user.run(view.AXES)
        assert [name.isEnabled() for name in user.dialog().names] == [can_rename] * 2
        user.dialog().reject()


def test_an_aggregate_is_added_and_removed(user, lines):
    user.open(lines)
    user.choose("What a row stands for", "one row for each customer_id")
    user.click("Add a column")
    user.choose("Column", "discount")
    user.choose("Summed up as", "Share of the rows with each value")
    user.dialog(AggregateDialog).buttons.buttons()[0].click()
    user.wait()
    assert user.workspace.result.space.raw[:, -3:].sum(axis=1) == pytest.approx(1)
    choose(user, "Share of 0.1 in discount", ROLE, "Remove")
    assert user.dataset.table.names[-2:] == ("Share of 0.0 in discount", "Share of 0.2 in discount")


def test_a_reopened_scene_says_that_its_file_has_changed(user, lines, tmp_path, capsys):
    user.open(lines)
    user.click("One row for each customer_id")
    save_scene(user.workspace.scene, scene := tmp_path / "a.nearfield")
    user.open(scene)
    assert user.workspace.display.view == "points"
    written(lines, orders(75))
    user.open(scene)
    user.click("Use it as it is now")
    assert len(user.dataset) == 75
    assert "add --read-again" in run(capsys, scene, "--export", tmp_path / "old.csv")[1]
    assert "Rows: 75" in run(capsys, scene, "--read-again", "--export", tmp_path / "new.csv")[1]
    lines.write_text(lines.read_text().replace("customer_id", "who"))
    user.run(data.READ_AGAIN)
    assert "no column named customer_id" in user.notice and len(user.dataset) == 75


def test_many_of_a_thousand_columns_are_changed_at_once(user, tmp_path):
    cells = np.random.default_rng(0).normal(size=(1000, 20))
    user.open(
        frame_file(
            tmp_path / "wide.csv", **{f"{'ab'[at % 2]}{at}": one for at, one in enumerate(cells)}
        )
    )
    page = columns(user)
    page.search.setText("b")
    click(user, "b1", NAME)
    click(user, "b999", NAME, Qt.KeyboardModifier.ShiftModifier)
    click(user, "b7", ROLE, is_used=False)
    assert page.count.text() == "500 of 1,000 used"
    assert {name[0] for name in user.workspace.result.space.names} == {"a"}
    user.run(edit.UNDO)
    assert page.count.text() == "1,000 of 1,000 used"
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    page.list.setFocus()
    page.list.clearSelection()
    user.qtbot.keyClick(page.list, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert len(page.list.selectionModel().selectedRows()) == 500
    assert user.workspace.selection is None


def test_a_date_describes_and_is_one_click_from_being_used(user, lines):
    user.open(lines)
    assert line(columns(user), "order_date").is_used is False
    click(user, "order_date", ROLE, is_used=True)
    assert any("order_date" in name for name in user.workspace.result.space.names)
    choose(user, "discount", TAKEN_AS, "Categories")
    assert "discount=0.1" in user.workspace.result.space.names
    assert "You chose this." in str(line(columns(user), "discount").why)


def test_numbers_are_said_to_share_a_unit_in_one_click(user, tmp_path):
    age, pay, rent = np.random.default_rng(0).normal(size=(3, 120))
    user.open(frame_file(tmp_path / "t.csv", age=age, pay=pay, rent=rent))
    columns(user)
    for scaling in ("none", "standard"):
        user.control("One unit").click()
        user.wait()
        assert user.workspace.result.space.recipe.scaling.kind == scaling


def test_a_role_that_would_make_too_many_classes_is_refused(user):
    rows = (f"name {n}\t{n % 7 / 3}\t{n % 11 / 3}" for n in range(20_100))
    QGuiApplication.clipboard().setText("\n".join(["who\ta\tb", *rows]))
    user.run(data.PASTE)
    choose(user, "who", ROLE, "Label")
    assert "20,100 different" in user.notice and not user.workspace.document.modified


def test_without_an_evident_target_the_candidates_are_listed(user, tmp_path, capsys):
    rng = np.random.default_rng(0)
    path = frame_file(
        tmp_path / "staff.csv",
        age=rng.normal(size=120),
        left=np.where(GROUPS, "No", "Yes"),
        pay=rng.normal(size=120),
    )
    code, said = run(capsys, path, "--mode", "knn", "--export", tmp_path / "out.csv")
    assert code == 2 and "--target left" in said
    user.run(view.SWITCH_MODE[1])
    user.open(path)
    user.click("left")
    assert user.control("Target").currentText() == "left" and user.dataset.classes == ("No", "Yes")
    user.run(view.SWITCH_MODE[2])
    user.choose("Target", "age")
    click(user, "left", NAME)
    choose(user, "left", ROLE, "Describe")
    assert user.workspace.result.space.target == 0


def test_three_doubts_at_most_are_asked_and_each_option_settles_its_own(user, tmp_path, capsys):
    rng = np.random.default_rng(0)
    path = frame_file(
        tmp_path / "survey.csv",
        customer_id=[f"C{at // 4}" for at in range(120)],
        store_code=rng.choice([101, 340, 518], 120),
        survey_weight=rng.uniform(0.5, 2, 120),
        spend=rng.normal(GROUPS * 9),
    )
    path.write_text(path.read_text() + f"Total,,,{pd.read_csv(path).spend.sum()}\n")
    user.open(path)
    assert [one.key for one in user.window.doubts.open] == ["read: all_rows", "per", "weight"]
    for answer in ("That is right", "Keep the rows", "It is the weight", "It is a code"):
        user.click(answer)
    assert not user.window.doubts.open
    options = ("--weight", "survey_weight", "--take", "store_code=categories")
    assert (
        " ".join(options[2:]) in run(capsys, path, *options[:2], "--export", tmp_path / "a.csv")[1]
    )
    assert "--take" not in run(capsys, path, *options, "--export", tmp_path / "a.csv")[1]
    assert (
        adjusted_rand_score(
            pd.read_csv(tmp_path / "a.csv").cluster, user.workspace.result.model.labels_
        )
        == 1
    )


def test_groups_that_differ_only_in_level_offer_to_compare_shapes(user, tmp_path, capsys):
    rng = np.random.default_rng(0)
    loads = (
        3 + np.eye(3)[GROUPS].repeat(4, axis=1) + rng.normal(0, 0.05, (120, 12))
    ) * rng.uniform(1, 20, (120, 1))
    path = frame_file(
        tmp_path / "loads.csv", **{f"h{at:02}": one for at, one in enumerate(loads.T)}
    )
    assert "add --shapes" in run(capsys, path, "--export", tmp_path / "a.csv")[1]
    run(capsys, path, "--shapes", "--export", tmp_path / "a.csv")
    assert adjusted_rand_score(GROUPS, pd.read_csv(tmp_path / "a.csv").cluster) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--where", "region = East"), "No rows would be left"),
        (("--where", "area = East"), "no column named area"),
        (("--per", "who"), "no column named who"),
        (("--take", "region=log"), "can be taken as: categories"),
        (("--original-rows",), "Make one row for each"),
    ],
)
def test_bad_shaping_is_refused_and_writes_nothing(lines, tmp_path, capsys, options, words):
    code, said = run(capsys, lines, *options, "--export", tmp_path / "out.csv")
    assert code == 2 and words in said and not (tmp_path / "out.csv").exists()


def test_a_last_column_that_cannot_be_predicted_is_asked_about(tmp_path, capsys):
    rng, out = np.random.default_rng(0), tmp_path / "out.csv"
    pay, age, parks = rng.normal(size=400), rng.normal(size=400), rng.integers(2, size=400)
    cells = {"left": np.where(pay > 0, "no", "yes"), "pay": pay, "age": age}
    noise = frame_file(tmp_path / "noise.csv", **cells, parks=parks)
    said = run(capsys, noise, "--mode", "knn", "--export", out)[1]
    assert "hardly better than by a plain guess" in said and "add --target left" in said
    said = run(capsys, noise, "--mode", "knn", "--target", "parks", "--export", out)[1]
    assert "Target: parks" in said and "Which column" not in said
    telling = frame_file(tmp_path / "telling.csv", **cells, parks=(age > 0) * 1)
    said = run(capsys, telling, "--mode", "knn", "--export", out)[1]
    assert "Target: parks" in said and "Which column" not in said


@pytest.mark.parametrize("name", ["amount", "region", None], ids=["number", "text", "deletion"])
def test_reading_again_asks_before_it_undoes_edits_even_after_saving(user, lines, name):
    scene, first = open_scene(lines), np.array([0])
    dataset, at = scene.dataset, name and scene.dataset.table.names.index(name)
    assert not with_filter(scene, Filter("region", "=", ("South",))).dataset.is_edited
    edited = with_cells(dataset, [at], first, [["7"]]) if name else erase(dataset, first)
    save_scene(replace(scene, dataset=edited), saved := lines.with_suffix(".nearfield"))
    user.open(saved)
    before = user.dataset
    user.run(data.READ_AGAIN)
    assert user.dataset is before
    user.dialog(Question).accept()
    user.wait()
    assert len(user.dataset) == len(dataset) and not user.dataset.is_edited


def test_a_new_column_of_labels_is_the_target(user, tmp_path):
    cells = dict(zip("abc", np.random.default_rng(0).normal(size=(3, 30)), strict=True))
    scene = open_scene(frame_file(tmp_path / "bare.csv", **cells), "knn")
    dataset = with_cells(scene.dataset, ["class"], np.arange(4), [*"pqpq"])
    save_scene(replace(scene, dataset=dataset), saved := tmp_path / "labelled.nearfield")
    user.open(saved)
    assert user.control("Target", QComboBox).currentText() == "label"


def test_a_range_of_years_has_no_thousands_mark():
    for name, first, said in ("x", 1893, "1893 to 1993"), ("y", 2893, "2,893 to 2,993"):
        column = Column.of_numbers(name, first + np.array([0.0, 40, 55, 100]))
        assert str(Outline.of(column, np.arange(4)).values) == said
