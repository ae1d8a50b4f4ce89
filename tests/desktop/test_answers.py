"""An analyst's jobs, from a table to something that a colleague can use."""

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QRadioButton, QTableView

from nearfield.listing import Listing
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import export, view
from nearfield_desktop.widgets.sketch_view import SketchView
from tests.desktop.sheet import Sheet
from tests.desktop.user import LEFT


@pytest.fixture
def customers(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {name: rng.normal(40, 10, 500).round(1) for name in ("a", "age", "b", "c")}
    )
    frame["churn"] = np.where(frame.age + rng.normal(0, 3, 500) > 50, "left", "stayed")
    frame[:400].to_csv(tmp_path / "known.csv", index=False)
    frame[400:].drop(columns="churn").to_csv(tmp_path / "next.csv", index=False)
    return frame


@pytest.fixture
def analyst(user, customers, tmp_path):
    user.open(tmp_path / "known.csv")
    user.run(view.SWITCH_MODE[1])
    return user


def export_listed(user, path, *options):
    user.window.export_options.update(options)
    user.click("Export these rows…")
    user.dialog().findChild(QRadioButton).click()  # the only choice stays chosen
    user.dialog().buttons.accepted.emit()
    user.pick_file(path)
    return pd.read_csv(path)


def test_a_dragged_threshold_gives_a_call_list_with_reasons(analyst, tmp_path):
    analyst.summary()
    chart = analyst.control("Gains", SketchView)
    analyst.until(lambda: chart.width() > 400)
    first, spot = (each for each in chart.sketch.spots if each.choice in (20, 60))
    start, end = (QPoint(round(it.x + it.width / 2), round(it.y + 20)) for it in (first, spot))
    analyst.qtbot.mousePress(chart, LEFT, pos=start)
    analyst.qtbot.mouseMove(chart, end)
    assert "The top 60 hold" in str(chart.chart.finding)
    analyst.qtbot.mouseRelease(chart, LEFT, pos=end)
    analyst.wait()
    analyst.click("List the top 60")
    out = export_listed(analyst, tmp_path / "calls.csv", "reasons")
    assert len(out) == 60 and out.probability_left.is_monotonic_decreasing
    assert (out.churn == "left").mean() > 0.75 and out.reasons[:30].str.startswith("age = ").all()


def test_another_files_rows_are_sorted_explained_and_exported(analyst, customers, tmp_path):
    analyst.run(export.LABEL_ANOTHER)
    analyst.pick_file(tmp_path / "next.csv")
    sheet = Sheet(analyst)
    sheet.grid.horizontalHeader().sectionClicked.emit(3)
    analyst.wait()
    assert sheet.column("Probability of “left”")[0].endswith("%")
    sheet.click(0)
    assert f"“left”: age = {sheet.column('age')[0]} (+" in analyst.control("Main reasons").text()
    assert Sheet(analyst, "Nearest rows").column("churn")[:3] == ["left"] * 3
    assert analyst.workspace.selection is None  # or Delete would erase a row of the scene
    analyst.click("Copy")
    assert "\nRow\t% of vote\tchurn\tage\t" in QApplication.clipboard().text()
    out = export_listed(analyst, tmp_path / "out.csv")
    assert out.probability_left.is_monotonic_decreasing
    assert sorted(out.age) == sorted(customers.age[400:])


def test_a_row_chosen_in_one_file_is_not_chosen_in_the_next(analyst, customers, tmp_path):
    customers[:5].to_csv(tmp_path / "few.csv", index=False)
    analyst.run(export.LABEL_ANOTHER)
    analyst.pick_file(tmp_path / "next.csv")
    (sheet := Sheet(analyst)).click(8)
    assert sheet.view.nearest.isVisible()
    analyst.run(view.SHOW_VIEW["points"])
    analyst.run(export.LABEL_ANOTHER)
    analyst.pick_file(tmp_path / "few.csv")
    assert len(sheet.column("age")) == 5 and not sheet.view.nearest.isVisible()


def test_a_section_is_copied_and_the_report_takes_a_title(analyst):
    analyst.summary()
    analyst.click("Copy as a table: Class by class")
    assert QApplication.clipboard().text().startswith("Class\tRows\tRecall\tPrecision\nleft\t")
    assert "<table" in QApplication.clipboard().mimeData().html()
    analyst.click("Copy as a picture: Confusion matrix")
    assert QApplication.clipboard().image().width() > 700
    analyst.click("Give the report a title")
    editor = analyst.control("Headline", QLineEdit)
    analyst.qtbot.keyClicks(editor, "Who leaves")
    analyst.qtbot.keyClick(editor, Qt.Key.Key_Return)
    assert analyst.summary().title == "Who leaves"


def test_every_segment_is_in_sight_in_their_table(user, customers, tmp_path):
    names = {name: f"Total yearly {name} spending" for name in ("a", "age", "b", "c")}
    customers.rename(columns=names).to_csv(tmp_path / "long.csv", index=False)
    user.window.resize(1280, 720)
    user.open(tmp_path / "long.csv")
    user.summary()
    table = user.control("The groups side by side", QTableView)
    user.until(lambda: table.width() > 800)
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_an_estimate_stands_beside_its_range_and_the_true_answer(
    user, customers, tmp_path, monkeypatch
):
    monkeypatch.setattr("nearfield_desktop.panels.table.QUICK_RANGES", 100)
    cars = customers.drop(columns="churn").assign(d=customers.a * 2 % 7, e=customers.b % 5)
    cars.assign(price=cars.age * 3 + cars.c).to_csv(tmp_path / "cars.csv", index=False)
    user.open(tmp_path / "cars.csv")
    user.run(view.SWITCH_MODE[2])
    listed, make = [], Listing.of
    monkeypatch.setattr(Listing, "of", lambda rows, *rest: listed.append(rows) or make(rows, *rest))
    sheet = Sheet(user)
    early = {str(field.title): field.column for field in listed[0].fields}
    assert (early["Predicted"].missing_count, early["From"].missing_count) == (0, 500)
    assert all(sheet.column("From")[:5])
    titles = [str(field.title) for field in sheet.grid.rows.fields]
    assert titles[titles.index("Predicted") :][:4] == ["Predicted", "From", "To", "price"]
    assert len(export_listed(user, tmp_path / "out.csv")) == 500


def test_the_command_line_writes_titled_slides(customers, tmp_path):
    out = tmp_path / "r.pptx"
    assert main([str(tmp_path / "known.csv"), "--title", "{Ours}", "--export", str(out)]) == 0
    assert Presentation(out).slides[0].shapes.title.text == "{Ours}"
