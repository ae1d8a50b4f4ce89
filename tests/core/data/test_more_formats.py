"""Packed tables, JSON, SPSS and Stata; merged cells; and files that are no tables."""

import bz2
import datetime
import gzip
import json
import lzma
import os
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from nearfield import InputError, read_table
from nearfield.data.reading.formats import archives, statistical
from tests.core.data.tables import cells
from tests.core.data.test_formats import write_ods, write_sheets

CSV = "Größe;b\n1,5;2\n3;4\n".encode("cp1252")


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_one_packed_table_is_read(tmp_path):
    for ending, module in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        (tmp_path / f"a.csv.{ending}").write_bytes(module.compress(CSV))
    extras = {"README.txt": "About", "__MACOSX/._a.csv": "x", "data/": "", "plot.png": "x"}
    zipped(tmp_path / "a.zip", {**extras, "data/a.csv": CSV})
    (tmp_path / "quick.csv.bz2").write_bytes(bz2.compress(CSV, 1))
    zipped(tmp_path / "prices.zip", {"index_prices.csv": CSV, "notes.txt": "About\nthis"})
    book = write_sheets(
        tmp_path / "a.xlsx", {"One": {"A1": ["Größe", "b"], "A2": [1.5, 2], "A3": [3, 4]}}
    )
    zipped(tmp_path / "book.zip", {"a.xlsx": book.read_bytes()})
    for path in tmp_path.iterdir():
        table = read_table(path)
        assert (table.names, table.features().tolist()) == (("Größe", "b"), [[1.5, 2], [3, 4]])
        assert (table.source.name, table.source.size) == (path.name, path.stat().st_size)


def test_a_packed_file_is_refused_by_its_cause(tmp_path, monkeypatch):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(CSV)[:-6])
    (tmp_path / "large.gz").write_bytes(gzip.compress(CSV * 100))
    monkeypatch.setattr(archives, "unpacked_limit", lambda size: 1000)
    causes = {
        zipped(tmp_path / "large.zip", {"a.csv": CSV * 100}): "unpacks to more than",
        tmp_path / "large.gz": "unpacks to more than",
        zipped(tmp_path / "twice.zip", {"a.gz": gzip.compress(CSV)}): "another packed file",
        tmp_path / "cut.gz": "damaged",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_table(path)


RECORDS = [
    {"id": 2**60 + 1, "size": {"w": 1.5, "h": 2}, "ok": True, "tags": ["é"]},
    {"size": {"w": None, "h": 4}, "id": 7, "ok": False, "late": "x"},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", "\ufeff" + json.dumps({"count": 2, "data": RECORDS})),
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS)) + "\n\n"),
        ("a.json", json.dumps({"result": {"records": RECORDS}, "links": [{"rel": "self"}]})),
        ("a.txt", json.dumps(RECORDS)),
    ],
)
def test_json_records(name, text, tmp_path):
    (tmp_path / name).write_bytes(text.encode())
    table = read_table(tmp_path / name)
    assert table.names == ("id", "size.w", "size.h", "ok", "tags", "late")
    assert cells(table) == [
        [str(2**60 + 1), "1.5", "2", "true", '["é"]', ""],
        ["7", "", "4", "false", "", "x"],
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[{"a": 1},\n{"a": 2}', "Line 2 is not valid JSON"),
        (b'{"a": [1, 2], "b": [3, 4]}', "not a list of records"),
        (b"[\n1, 2]", "not a list of records"),
        (b"+1 1:0.708 2:1 4:-0.32\n-1 1:0.58 2:-1\n", "LIBSVM"),
        (b"%PDF-1.7\n1 0 obj\n", "a PDF document"),
        (b"SQLite format 3\0", "SQLite"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (b"<html><table>", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_is_named_for_what_it_is(content, cause, tmp_path):
    (tmp_path / "data").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "data")


def test_times_of_day_are_not_libsvm(tmp_path):
    (tmp_path / "data").write_text("1 10:30 11:45 2.5\n2 9:15 12:00 3.5\n")
    assert len(read_table(tmp_path / "data").columns) == 4


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_value_labels_and_their_order(ending, tmp_path):
    frame = pd.DataFrame(
        {
            "often": [3, 1, 2, np.nan] * 3,
            "mood": [1, 2, 4, 5] * 3,
            "day": [datetime.date(2020, 1, 2)] * 12,
            "kg": np.arange(12) / 4,
        }
    )
    labels = {"often": {1: "rarely", 2: "monthly", 3: "daily"}, "mood": {1: "low", 5: "high"}}
    options = {"variable_measure": {"often": "ordinal"}} if ending == "sav" else {}
    write = getattr(pyreadstat, f"write_{ending}")
    write(frame, tmp_path / f"a.{ending}", variable_value_labels=labels, **options)
    table = read_table(tmp_path / f"a.{ending}")
    assert cells(table)[0] == ["daily", "1", "2020-01-02", "0.0"]
    assert table.roles == ("feature", "feature", "ignored", "feature")
    often = table.columns[0]
    assert (often.declared.levels, often.missing_count) == (("rarely", "monthly", "daily"), 3)
    assert often.declared.kind == ("ordinal" if options else "category")


def crash(path):
    os._exit(139)


def test_a_parser_that_crashes_is_a_refusal(tmp_path, monkeypatch):
    (tmp_path / "a.sav").write_bytes(b"$FL2")
    monkeypatch.setattr(statistical, "partial", lambda *_: crash)
    with pytest.raises(InputError, match="damaged") as refusal:
        read_table(tmp_path / "a.sav")
    assert refusal.value.__cause__.returncode == 139


def test_a_merged_cell_is_in_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:D2", "A title")
        sheet.write_row("B3", ["group", "x", "y"])
        sheet.merge_range("B4:B5", "A")
        sheet.merge_range("B7:B8", "B")
        for corner in ("C4", "D4"):
            sheet.write_column(corner, [1.5, 7, 3, 4, 2])
    assert [row[0] for row in cells(read_table(tmp_path / "a.xlsx"))] == ["A", "A", "", "B", "B"]
    number = '<table:table-cell office:value-type="float" office:value="{}" {}/>'.format
    rows = (
        number(1.5, "") + number(7, 'table:number-rows-spanned="2"'),
        number(2.5, "") + "<table:covered-table-cell/>",
    )
    write_ods(
        tmp_path / "a.ods", "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    )
    assert read_table(tmp_path / "a.ods").features().tolist() == [[1.5, 7], [2.5, 7]]


def test_numbers_typed_as_text_have_their_own_decimal_mark(tmp_path):
    rows = {"A1": ["a", "b"], "A2": [1.125, "850"], "A3": [2.5, "1.050"], "A4": [3, "24.500"]}
    path = write_sheets(tmp_path / "a.xlsx", {"One": rows})
    assert read_table(path).features().tolist() == [[1.125, 850], [2.5, 1050], [3, 24_500]]
    assert read_table(path, decimal=".").features()[1].tolist() == [2.5, 1.05]
    assert read_table(path, decimal=",").features()[0].tolist() == [1.125, 850]
    rows = {"A1": ["a", "b"], "A2": ["1,5", 850], "A3": [2, "1.050"]}
    path = write_sheets(tmp_path / "b.xlsx", {"One": rows})
    assert read_table(path).features().tolist() == [[1.5, 850], [2, 1050]]


@pytest.mark.parametrize(("encoding", "word"), [("utf-8", "女性"), ("cp1252", "männlich")])
def test_an_old_stata_file_may_be_in_utf8(encoding, word, tmp_path):
    stored = word.encode(encoding).decode("latin1")
    pd.DataFrame({"a": [1, 2], "b": ["x", stored]}).to_stata(
        tmp_path / "a.dta", version=114, write_index=False, value_labels={"a": {1: stored, 2: "y"}}
    )
    assert list(map(list, cells(read_table(tmp_path / "a.dta")))) == [[word, "x"], ["y", word]]
