import io
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFileDialog

from nearfield.export.results import EXTRAS
from nearfield.scene.file import save_scene
from nearfield_desktop.commands import export, file
from tests.desktop.test_columns import prepare


def exported(user, command, path):
    user.run(command)
    user.pick_file(path)
    return pd.read_csv(path, sep=";", dtype=str, keep_default_na=False)


def test_formulas_are_defused_and_counted_unless_kept_verbatim(user, shop, tmp_path):
    table = exported(user, export.RESULTS, tmp_path / "a.csv")
    assert list(table) == ["id", "<b>x</b>", "income", "visits", "town", "class", "cluster"]
    assert (table.id[0], table["class"][0], table.income[1]) == ("00001", "'=1+1", "N/A")
    assert "apostrophe: 15" in user.notice
    user.run(export.CHOOSE_TABLE)
    boxes = {box.text(): box for box in user.dialog().findChildren(QCheckBox)}
    boxes["Keep formula-like text verbatim"].click()
    boxes[str(EXTRAS["distance"].title)].click()
    user.dialog().reject()
    table = exported(user, export.RESULTS, tmp_path / "b.csv")
    assert table["class"][0] == "=1+1" and table.columns[-1] == "distance"
    assert "apostrophe" not in user.notice


def test_a_row_with_a_gap_has_a_result_unless_the_table_is_taken_as_is(user, shop, tmp_path):
    assert exported(user, export.RESULTS, tmp_path / "a.csv").cluster[1] != ""
    assert "no result" not in user.notice
    prepare(user, "As is")
    assert exported(user, export.RESULTS, tmp_path / "b.csv").cluster[1] == ""
    assert "no result: 1" in user.notice


def test_a_workbook_holds_users_text_as_text(user, shop, tmp_path):
    user.run(export.RESULTS)
    assert Path(user.dialog(QFileDialog).selectedFiles()[0]) == shop.with_name("shop-labelled.csv")
    user.pick_file(tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        xml = "".join(book.read(name).decode() for name in book.namelist())
    assert "<f>" not in xml
    for text in ("&lt;b&gt;x&lt;/b&gt;", "00001", "=1+1"):
        assert f"<t>{text}</t>" in xml


def test_an_export_onto_the_opened_file_is_refused(user, shop):
    before = shop.read_bytes()
    for command in (export.RESULTS, export.DATA, export.CENTRES):
        user.run(command)
        user.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
        user.pick_file(shop)
        assert "not overwritten" in user.notice and shop.read_bytes() == before
        assert user.notice.startswith("Nothing was exported.")


def test_an_export_waits_for_the_current_scenes_run(user, shop, tmp_path):
    user.workspace.change(file.NEW.title, "kmeans.k", 6)
    user.workspace.cancel_work()
    assert set(exported(user, export.RESULTS, tmp_path / "a.csv").cluster) == {*"012345"}


def test_the_clipboard_takes_all_rows_or_the_selected_ones(user, shop):
    def copied():
        user.run(export.COPY_RESULTS)
        return pd.read_csv(io.StringIO(QGuiApplication.clipboard().text()), sep="\t")

    assert np.array_equal(copied().cluster.dropna(), user.workspace.result.model.labels_)
    user.workspace.select(np.array([2, 5]))
    assert copied().id.tolist() == [3, 6] and "apostrophe: 1" in user.notice


def test_another_file_is_labelled_or_its_missing_columns_are_named(user, shop, tmp_path):
    own = exported(user, export.RESULTS, tmp_path / "own.csv")
    own[["visits", "income", "town"]].to_csv(tmp_path / "new.csv", sep=";", index=False)
    user.run(export.LABEL_ANOTHER)
    user.pick_file(tmp_path / "new.csv")
    assert "these names: <b>x</b>." in user.notice
    own[["visits", "income", "town", "<b>x</b>"]][:9].to_csv(
        tmp_path / "new.csv", sep=";", index=False
    )
    user.run(export.LABEL_ANOTHER)
    user.pick_file(tmp_path / "new.csv")
    user.click("Export these rows…")
    user.dialog().buttons.accepted.emit()
    assert user.dialog(QFileDialog).selectedFiles()[0].endswith("new-labelled.csv")
    user.pick_file(tmp_path / "out.csv")
    labelled = pd.read_csv(tmp_path / "out.csv", sep=";", dtype=str, keep_default_na=False)
    assert labelled.cluster.equals(own.cluster[:9]) and "no result" not in user.notice


def test_paint_during_a_run_save_reopen_and_the_script_agree(user, tmp_path, capsys):
    user.workspace.change(file.NEW.title, "kmeans.k", 7)
    user.wait()
    user.workspace.playback.seek(7 + 3)  # past the seeding, and into the second round
    user.until(lambda: user.workspace.idle)
    user.drag(*user.frame.snapshot.projection.xy[:3], tool="brush")
    assert user.workspace.pane.kmeans.centres and len(user.dataset) > 600
    on_screen = user.workspace.result.model.labels_.tolist()
    save_scene(user.workspace.scene, tmp_path / "work.nearfield")
    user.start_afresh()
    user.open(tmp_path / "work.nearfield")
    assert user.workspace.result.model.labels_.tolist() == on_screen
    user.run(export.SCRIPT)
    user.pick_file(tmp_path / "work.py")
    assert "work-data.npz" in user.notice
    assert runpy.run_path(str(tmp_path / "work.py"))["labels"].tolist() == on_screen
