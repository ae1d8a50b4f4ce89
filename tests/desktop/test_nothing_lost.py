"""No edit is lost or misplaced, and nothing is given away unasked."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from nearfield.analysis.run import final_result
from nearfield.export.results import labelled_table
from nearfield.files import replacing
from nearfield.messages import Message
from nearfield.scene.difference import Difference
from nearfield.scene.edits import erase
from nearfield.scene.file import load_scene
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import edit, export, file, opening
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.panels.cards import give_names
from tests.desktop.sheet import Sheet

GROUP = np.arange(150) % 5


@pytest.fixture
def people(tmp_path):
    rng = np.random.default_rng(1)
    places = np.array([(20, 20, 3), (60, 80, 25), (40, 50, 14), (20, 80, 25), (60, 20, 3)])
    numbers = (places[GROUP] + rng.normal(size=(150, 3))).round() * (1, 1000, 1)
    frame = pd.DataFrame(numbers.astype(int), columns=["age", "income", "visits"])
    frame.insert(0, "id", [f"SECRET{n}" for n in range(150)])
    frame.insert(1, "town", ["Hiddenham", *rng.choice(["Ayr", "Bath"], 149)])
    frame["class"] = ["Unique", *rng.choice(["a", "b"], 149)]
    frame.to_csv(tmp_path / "people.csv", index=False)
    return tmp_path / "people.csv"


def by_row(scene, name):
    table = labelled_table(final_result(scene.dataset, scene.panes[0]), scene.panes[0])
    column = table.columns[table.names.index(name)]
    return {row: column.text_at(at) for at, row in enumerate(scene.dataset.ids.tolist())}


def paste_below(user, text):
    sheet = Sheet(user)
    sheet.grid.setCurrentIndex(sheet.model.index(sheet.model.listed, 1))
    QGuiApplication.clipboard().setText(text)
    user.qtbot.keyClick(sheet.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    return sheet


def test_names_and_colours_follow_their_rows_through_edits(user, people):
    user.open(people)
    user.enter("Clusters, k", 5)
    give_names(user.workspace, dict(enumerate("VWXYZ")))
    before = [by_row(user.workspace.scene, name) for name in ("cluster", "cluster_name")]

    def check():
        for name, old in zip(("cluster", "cluster_name"), before, strict=True):
            new = by_row(user.workspace.scene, name)
            assert {row for row in new if row in old and new[row] != old[row]} == set()

    sheet = paste_below(user, "town\tage\tincome\tvisits\nAyr\t44\t50000\t15")
    assert len(user.dataset) == 151
    check()
    sheet.grid.scrollToTop()
    sheet.click(2, "age")
    sheet.type("41\n")
    check()
    for row in (1, 0):
        user.workspace.select(np.array([row]))
        user.run(edit.DELETE)
        check()
    assert len(user.dataset) == 149


def test_named_groups_that_run_into_each_other_outlast_typing(user, tmp_path):
    numbers = np.random.default_rng(0).integers(20, 70, (300, 5))
    pd.DataFrame(numbers, columns=list("abcde")).to_csv(tmp_path / "in.csv", index=False)
    user.open(tmp_path / "in.csv")
    user.enter("Clusters, k", 5)
    give_names(user.workspace, dict(enumerate("VWXYZ")))
    before, sheet = by_row(user.workspace.scene, "cluster_name"), Sheet(user)
    for row in range(3):
        sheet.click(row, "a")
        sheet.type(f"{numbers[row, 0] + 3}\n")
    after = by_row(user.workspace.scene, "cluster_name")
    assert sum(after[row] != before[row] for row in before) <= 3
    assert by_row(user.workspace.scene, "a")[0] == str(numbers[0, 0] + 3)  # whole, like the rest


@pytest.mark.parametrize(
    ("table", "text", "rows"),
    [
        ("a,b,class\n" + "red,big,p\nblue,tiny,e\n" * 4, "green\tbig\tp\nred\tflat\te", None),
        ("name,x,y\nA,15,2\nB,3,40\nC,7,9\n", "Ann\t\t\nBo\t30\t4\nTotal\t30\t4", None),
        ("name,x,y\nA,15,2\nB,3,40\nC,7,9\n", "Shop\tY\tX\nBo\t3\t400", [["Bo", "400", "3"]]),
    ],
)
def test_every_pasted_line_arrives_under_its_own_heading(user, tmp_path, table, text, rows):
    (tmp_path / "in.csv").write_text(table)
    user.open(tmp_path / "in.csv")
    count = len(user.dataset)
    paste_below(user, text)
    flat = user.dataset.flattened
    added = [
        [one.text_at(row).removesuffix(".0") for one in flat.columns]
        for row in range(count, len(flat))
    ]
    assert added == (rows or [line.split("\t") for line in text.split("\n")])


def test_saving_takes_what_is_still_being_typed(user, people, tmp_path):
    user.open(people)
    user.run(file.SAVE)
    user.pick_file(path := tmp_path / "work.nearfield")
    user.key(Qt.Key.Key_Escape)
    k = user.control("Clusters, k", QAbstractSpinBox)
    k.setFocus()
    k.selectAll()
    user.qtbot.keyClicks(k, "5")
    user.run(file.SAVE)
    assert load_scene(path).panes[0].kmeans.k == 5
    user.summary()
    user.click("Rename group 0")
    user.qtbot.keyClicks(user.control("Name of group 0", QLineEdit), "Loyal")
    user.run(file.SAVE)
    assert "Loyal" in by_row(load_scene(path), "cluster_name").values()


def test_closing_asks_about_a_cell_that_is_still_being_typed(user, people):
    user.open(people)
    sheet = Sheet(user)
    sheet.click(2, "age")
    sheet.type("41")
    assert not user.window.close()
    user.until(lambda: user.window.findChild(Question))
    user.dialog(Question).reject()
    assert user.dataset.numbers(2)[2] == 41


def test_a_text_edit_counts_against_the_undo_limit(user, people):
    user.open(people)
    before, sheet = user.workspace.scene, Sheet(user)
    sheet.click(2, "town")
    sheet.type("Leeds\n")
    assert Difference.between(user.workspace.scene, before).nbytes >= 16 * 150


@pytest.mark.parametrize("tool_edit", [False, True])
def test_a_scene_holds_nothing_of_an_erased_row(user, people, tmp_path, tool_edit):
    ways = ["Bus;Hovercraft", *np.resize(["Bus;Car", "Car;Bus", "Car", "Tram;Car", "Bus"], 149)]
    (frame := pd.read_csv(people)).insert(1, "ways", ways)
    frame.to_csv(people, index=False)
    user.open(people)
    if tool_edit:  # which keeps the preparation that the row had a part in
        user.workspace.edit_points(Message("Erase"), erase(user.dataset, np.array([0])))
    else:
        user.workspace.select(np.array([0]))
        user.run(edit.DELETE)
    user.run(file.SAVE)
    user.pick_file(path := tmp_path / "work.nearfield")
    with zipfile.ZipFile(path) as archive:
        held = b"".join(map(archive.read, archive.namelist()))
    assert b"SECRET1" in held
    assert not re.findall(b"SECRET0|Hiddenham|Unique|Hovercraft", held)
    clusters = [
        [*by_row(each, "cluster").values()] for each in (load_scene(path), user.workspace.scene)
    ]
    assert clusters[0] == clusters[1]


@pytest.mark.parametrize("mode", ["kmeans", "knn", "regression"])
def test_a_report_quotes_rows_only_when_asked(people, tmp_path, mode):
    people.write_text(people.read_text() + "x,Ayr,SECRET: ask Ann,50000,3,a\n")
    command = [str(people), "--mode", mode, "--export", str(page := tmp_path / "report.html")]
    assert main(command) == 0
    assert "SECRET" not in page.read_text("utf-8")
    assert main([*command, "--quote-rows"]) == 0
    assert "SECRET" in page.read_text("utf-8")


def test_a_script_names_no_folder(people, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    assert main([str(people), "--export", str(script := tmp_path / "elsewhere" / "run.py")]) == 0
    assert tmp_path.name not in script.read_text("utf-8")


def test_a_report_is_not_written_as_another_kind(user, tmp_path):
    user.run(export.REPORT)
    user.pick_file(tmp_path / "key.png")
    assert ".html" in user.notice
    assert not (tmp_path / "key.png").exists()


def test_a_typed_ending_wins_over_the_filters(user, tmp_path):
    user.run(export.RESULTS)
    user.pick_file(tmp_path / "x.xlsx.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["x.xlsx"]


def test_one_spreadsheet_row_is_no_picture():
    data = QMimeData()
    data.setImageData(QImage(4, 4, QImage.Format.Format_RGB32))
    assert opening.offered(data) == "picture"
    data.setText("1\t2\t3\r\n")
    assert opening.offered(data) is None


def test_saving_outlasts_a_share_without_permissions_and_a_virus_scanner(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("old")
    refusals, rename = [PermissionError()] * 2, Path.replace

    def refuse(*_):
        raise PermissionError

    def held(self, target):
        if refusals:
            raise refusals.pop()
        return rename(self, target)

    monkeypatch.setattr(shutil, "copymode", refuse)
    monkeypatch.setattr(Path, "replace", held)
    with replacing(path) as temporary:
        temporary.write_text("new")
    assert path.read_text() == "new"


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid(), reason="only root can set any group"
)
def test_saving_keeps_the_files_group(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")
    os.chown(path, -1, 4321)
    with replacing(path) as temporary:
        temporary.write_text("new")
    assert path.stat().st_gid == 4321


def test_noise_in_a_tiny_unit_scores_as_noise(tmp_path, capsys):
    numbers = np.random.default_rng(0).normal(size=(60, 4)) * (1, 1, 1, 1e-170)
    pd.DataFrame(numbers, columns=list("xywz")).to_csv(path := tmp_path / "in.csv", index=False)
    assert main([str(path), "--mode", "regression", "--export", str(tmp_path / "out.csv")]) == 0
    assert float(capsys.readouterr().out.split("R²: ")[1].split()[0]) < 0.2
