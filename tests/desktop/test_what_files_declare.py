"""What a file says about its own columns holds, from opening to the export."""

import io
import json
import struct
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from PIL import Image

from nearfield import read_table
from nearfield.data.reading import read_text
from nearfield.data.reading.photographs import read_photo
from nearfield_desktop.app.cli import main

RNG = np.random.default_rng(0)
AB = {"a": RNG.normal(size=12).round(2), "b": RNG.normal(size=12).round(2)}


def exported(path, *options):
    out = path.with_name("out.csv")
    assert main([str(path), "--export", str(out), *options]) == 0
    return pd.read_csv(out, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def first_column(path, values, **options):
    frame = pd.DataFrame({"v": np.resize(values, 12), **AB})
    (pyreadstat.write_sav if path.suffix == ".sav" else pyreadstat.write_dta)(
        frame, path, **options
    )
    return read_table(path).columns[0], exported(path)["v"].tolist()[: len(values)]


@pytest.mark.parametrize(
    ("ending", "display", "value", "text"),
    [
        (".sav", "TIME8", 185400.0, "51:30:00"),
        (".sav", "MOYR8", 13805078400.0, "2020-04-01"),
        (".dta", "%tdnn/dd/CCYY", 21097.0, "2017-10-05"),
        (".dta", "%tm", 738.0, "2021-07-01"),
        (".dta", "%tq", 245.0, "2021-04-01"),
    ],
)
def test_a_display_format_makes_a_date_or_a_duration(tmp_path, ending, display, value, text):
    assert first_column(tmp_path / f"f{ending}", [value], variable_format={"v": display})[1] == [
        text
    ]


def test_spss_strings_and_codes_for_missing(tmp_path):
    path = tmp_path / "f.sav"
    assert first_column(path, ["245", "110"])[0].numbers is None
    labels = {"v": {"f": "Female", "m": "Male"}}
    assert first_column(path, ["f", "", "m"], variable_value_labels=labels)[1] == [
        "Female",
        "",
        "Male",
    ]
    for labels in ({}, {1: "low", 2: "mid", 3: "high", 99: "Refused"}):
        options = {"missing_ranges": {"v": [99]}, "variable_value_labels": {"v": labels}}
        column, texts = first_column(path, [99.0, 1, 2, 3], **options)
        assert (texts[0], column.missing_count) == ("99", 3)


def test_the_case_weight_of_an_spss_file_is_the_weight(tmp_path):
    frame = pd.DataFrame({"text": ["more than eight"] * 12, "wt": RNG.uniform(1, 2, 12), **AB})
    pyreadstat.write_sav(frame, path := tmp_path / "f.sav")
    stored = path.read_bytes()
    path.write_bytes(stored[:76] + struct.pack("<i", 3) + stored[80:])
    assert read_table(path).weight == 1


def test_old_stata_text_and_floats(tmp_path):
    frame = pd.DataFrame({"city": ["ABCD", "EFGH"] * 6, "x": np.float32([0.13, 9.87] * 6), **AB})
    frame.to_stata(path := tmp_path / "f.dta", write_index=False, version=117)
    stored = path.read_bytes()
    path.write_bytes(
        stored.replace(b"ABCD", "北京".encode("gbk")).replace(b"EFGH", "上海".encode("gbk"))
    )
    assert exported(path, "--encoding", "gbk").iloc[0, :2].tolist() == ["北京", "0.13"]
    path.write_bytes(stored.replace(b"ABCD", "名a".encode()))
    assert exported(path)["city"][0] == "名a"


def test_the_largest_member_of_a_zip_opens_and_the_others_are_on_offer(tmp_path, capsys):
    with zipfile.ZipFile(path := tmp_path / "f.zip", "w") as archive:
        archive.writestr("notes.csv", "item,low\na,1.5\nb,2.5\nc,4\n")
        archive.writestr("licenses_by_state.txt", pd.DataFrame(AB).to_csv(index=False))
    assert len(exported(path)) == 12
    assert "“licenses_by_state.txt” is read, and not notes.csv" in capsys.readouterr().out
    assert len(exported(path, "--sheet", "notes.csv")) == 3
    assert [len(read_table(path, sheet=name)) for name in (1, "Notes.CSV")] == [3, 3]
    assert main([str(path), "--sheet", "none", "--export", str(tmp_path / "out.csv")]) == 2


def test_a_doubt_about_the_reading_is_printed_once(tmp_path, capsys):
    (path := tmp_path / "f.csv").write_text("a;b\n850;3\n1.050;4\n700;9\n")
    exported(path)
    said = capsys.readouterr().out
    assert (said.count("taken for a thousands mark"), said.count("--decimal point")) == (1, 1)


def test_sheets_with_one_header_can_be_stacked(tmp_path, capsys):
    with xlsxwriter.Workbook(path := tmp_path / "f.xlsx") as book:
        for month, names in (("Jan", "ab"), ("Feb", "ba"), ("Other", "a")):
            sheet = book.add_worksheet(month)
            for at, name in enumerate(names):
                sheet.write_column(0, at, [name, *AB[name]])
    assert len(exported(path)) == 12
    said = capsys.readouterr().out
    assert "not Feb, Other" in said and "--stack" in said
    stacked = exported(path, "--stack")
    assert stacked["a"].astype(float).tolist() == [*AB["a"], *AB["a"]]
    assert stacked["sheet"].tolist() == ["Jan"] * 12 + ["Feb"] * 12


def test_hidden_cells_are_named_and_errors_are_no_class(tmp_path, capsys):
    with xlsxwriter.Workbook(path := tmp_path / "f.xlsx") as book:
        sheet = book.add_worksheet()
        columns = {"salary": RNG.integers(20_000, 70_000, 12), **AB, "class": list("xy" * 6)}
        for at, (name, values) in enumerate(columns.items(), 1):
            sheet.write_column(1, at, [name, *values])
        sheet.write_formula(3, 4, "=1/0", None, "#DIV/0!")
        sheet.set_column(1, 1, None, None, {"hidden": True})
        sheet.set_row(4, None, None, {"hidden": True})
    table = read_table(path)
    assert table.roles == ("ignored", "feature", "feature", "label")
    assert table.columns[3].classes().names == ("x", "y")
    assert main([str(path), "--export", str(out := tmp_path / "out.xlsx")]) == 0
    said = capsys.readouterr().out
    assert "not used: salary" in said and "Hidden rows are read too: 1, first row 5" in said
    assert read_table(out).columns[0].declared.hidden
    assert main([str(path), "--export", str(page := tmp_path / "out.html")]) == 0
    assert page.read_text("utf-8").count("salary") <= 2  # only where the reading is described


def test_what_pandas_notes_in_parquet(tmp_path):
    stages = ["egg", "larva", "pupa", "adult"]
    frame = pl.DataFrame({"sent": [606] * 12, **AB, "customer": RNG.permutation(9000)[:12]})
    frame = frame.with_columns(stage=pl.Series(stages * 3, dtype=pl.Categorical))
    columns = [
        {"field_name": "sent", "numpy_type": "period[M]"},
        {"field_name": "stage", "metadata": {"ordered": True}},
    ]
    notes = json.dumps({"index_columns": ["customer"], "columns": columns})
    frame.write_parquet(path := tmp_path / "f.parquet", metadata={"pandas": notes})
    table = read_table(path)
    assert (table.columns[0].text_at(0), table.roles[3]) == ("2020-07-01", "id")
    assert (table.columns[4].declared.kind, [*table.columns[4].declared.levels]) == (
        "ordinal",
        stages,
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.csv", "FEA1,FEA2\n1.5,2\n3,4.5\n7,1\n"),
        ("f.json", json.dumps([{"t": "hi \ud83d", "a": a} for a in (1.5, 7, 3)])),
        (
            "f.arff",
            "@attribute a numeric\n@attribute w {山\u3000田,佐}\n@data\n1,佐\n5,山\u3000田\n2,佐",
        ),
    ],
)
def test_odd_text_opens(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    assert len(exported(tmp_path / name)) == 3


def test_magnitudes_are_applied():
    table = read_text("a\tb\tc\n5 bn\t$1.5M\t5 m\n700 million\t$800K\t7 m\n2.5k\t$3B\t1 m")
    assert table.features().T.tolist() == [[5e9, 7e8, 2500], [1.5e6, 8e5, 3e9], [5, 7, 1]]


@pytest.mark.parametrize(("name", "steps"), [("dose", range(1, 9)), ("age", range(5, 19))])
def test_an_evenly_stepped_column_can_be_predicted_from(tmp_path, name, steps):
    frame = pd.DataFrame({name: steps, "height": np.array(steps) ** 1.3})
    frame.to_csv(path := tmp_path / "f.csv", index=False)
    predicted = exported(path, "--mode", "regression", "-k", "2")["predicted"].astype(float)
    assert np.corrcoef(predicted, frame["height"])[0, 1] > 0.9


def test_an_earlier_exports_results_are_no_data(tmp_path):
    frame = pd.DataFrame({**AB, "cluster": [0, 1] * 6, "distance": AB["a"], "later": AB["b"] * 2})
    frame.to_csv(path := tmp_path / "f.csv", index=False)
    assert read_table(path).roles == ("feature", "feature", "ignored", "ignored", "feature")


@pytest.mark.parametrize(
    ("bits", "photometric", "pixels", "greys"),
    [(12, 1, b"\x00\x0f\xff", [0, 255]), (16, 0, b"\x00\x00\xff\xff", [255, 0])],
)
def test_deep_greys(tmp_path, bits, photometric, pixels, greys):
    tags = {256: 2, 257: 1, 258: bits, 259: 1, 262: photometric, 273: 110, 278: 1, 279: len(pixels)}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    (path := tmp_path / "f.tif").write_bytes(b"II*\0\x08\0\0\0\x08\0" + entries + bytes(4) + pixels)
    assert read_photo(path).source.photo.grid.rgba[0, :, 0].tolist() == greys


def test_a_faulty_camera_note_does_not_stop_the_turning(tmp_path):
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + entries + bytes(4)
    Image.new("RGB", (8, 6)).save(packed := io.BytesIO(), "JPEG", exif=exif)
    (path := tmp_path / "f.jpg").write_bytes(packed.getvalue())
    assert read_photo(path).source.photo.grid.size == (6, 8)
