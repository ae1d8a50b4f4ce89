"""An export keeps each column's type, and no cell changes its meaning."""

import datetime
import decimal

import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from nearfield import read_table
from nearfield.data.reading import read_text
from nearfield.export.tables import write_table
from tests.core.data.tables import reopened
from tests.core.export.test_tables import sheet_of

DAY, NOON = datetime.date(2024, 1, 2), datetime.datetime(2024, 7, 2, 12, 30, 5, 250_000)
LAP = datetime.timedelta(hours=26, seconds=1.5)
TYPED = {
    "key": ([2**60 + 1, 5], pl.Int64),
    "small": ([3, 200], pl.UInt8),
    "single": ([0.1, 2], pl.Float32),
    "whole": ([1, 2], pl.Float64),
    "endless": ([float("inf"), 0.1], pl.Float32),
    "undefined": ([float("nan"), 0.1], pl.Float32),
    "money": ([decimal.Decimal("1.50"), decimal.Decimal("-2.25")], pl.Decimal(9, 2)),
    "truth": ([True, False], pl.Boolean),
    "day": ([DAY, datetime.date(1850, 1, 1)], pl.Date),
    "moment": ([NOON, NOON], pl.Datetime("ns")),
    "zoned": ([NOON, NOON.replace(month=1)], pl.Datetime("ms", "Europe/Paris")),
    "clock": ([NOON.time(), datetime.time(8)], pl.Time),
    "lap": ([LAP, -LAP], pl.Duration("us")),
    "digits": (["7", "20"], pl.String),
    "kind": (["b", "a"], pl.Categorical),
    "size": (["S", "it's L"], pl.Enum(["S", "M", "it's L"])),
    "bytes": ([b"\0\xff", b"a"], pl.Binary),
    "list": ([[1, None], []], pl.List(pl.Int32)),
    "vector": ([[0.1, 2], [3, 4]], pl.Array(pl.Float32, 2)),
    "record": ([{"a": "é", "b": DAY}] * 2, pl.Struct({"a": pl.String, "b": pl.Date})),
    "nothing": ([None, None], pl.Null),
}


def through_a_scene(table):
    return reopened(table)


@pytest.mark.parametrize("reopen", [lambda table: table, through_a_scene])
def test_parquet_to_parquet(reopen, tmp_path):
    frame = pl.DataFrame(pl.Series(name, [*one, None], kind) for name, (one, kind) in TYPED.items())
    frame.write_parquet(tmp_path / "a.parquet")
    write_table(reopen(read_table(tmp_path / "a.parquet")), tmp_path / "b.parquet")
    assert_frame_equal(pl.read_parquet(tmp_path / "b.parquet"), frame, check_exact=True)


def test_an_edit_that_outgrows_the_type_is_kept(tmp_path):
    pl.DataFrame({"n": [3, 9], "ok": [True, False]}).write_parquet(tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet").with_numbers(0, [0], [2.5])
    write_table(table.with_texts(1, [0], ["maybe"], [0]), tmp_path / "b.parquet")
    assert pl.read_parquet(tmp_path / "b.parquet").rows() == [(2.5, "maybe"), (9, "false")]


@pytest.mark.parametrize("reopen", [lambda table: table, through_a_scene])
def test_workbook_to_workbook(reopen, tmp_path):
    columns = {
        "day": ([DAY, DAY, "unknown"], "yyyy-mm-dd"),
        "moment": ([NOON, DAY, NOON], "yyyy-mm-dd hh:mm"),
        "clock": ([datetime.time(8, 30)] * 3, "hh:mm"),
        "mixed": ([True, 5, "n/a"], "General"),
        "lap": ([LAP, LAP / 2, "DNF"], "[h]:mm:ss"),
        "truth": ([True, False, True], "General"),
        "card id": ([1234567890123456, 1.5e17, "00501"], "0"),
        "digits": (["7", "20", "1.5"], "@"),
        "date as text": (["2024-01-02"] * 3, "@"),
        "x": ([0.1, 1 / 3, 2], "General"),
    }
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, (name, (values, code)) in enumerate(columns.items()):
            sheet.write_column(0, at, [name, *values], book.add_format({"num_format": code}))
    write_table(reopen(read_table(tmp_path / "a.xlsx")), tmp_path / "b.xlsx")
    assert repr(sheet_of(tmp_path / "b.xlsx")) == repr(sheet_of(tmp_path / "a.xlsx"))


def test_a_number_keeps_its_unit_and_its_flag(tmp_path):
    table = read_text("rate,amount,gdp,plain\n12%,$100,2850 p,1.50\n0.15,¥100,2900,2\n")
    write_table(table, tmp_path / "a.xlsx")
    assert sheet_of(tmp_path / "a.xlsx")[1:] == [
        ["12%", "$100", "2850 p", 1.5],
        [0.15, "¥100", 2900, 2],
    ]
    write_table(table, tmp_path / "a.parquet")
    assert pl.read_parquet(tmp_path / "a.parquet").row(0) == ("12%", "$100", "2850 p", 1.5)
    for name in ("a.xlsx", "a.parquet"):
        assert read_table(tmp_path / name).features().tolist() == table.features().tolist()


def test_a_unit_is_not_lost_on_the_way_to_parquet(tmp_path):
    table = read_text("a,b,c\n1.5,5kg,20 °C\n2.5,7kg,25 °C\n")
    assert table.columns[1].numbers.tolist() == [5, 7]
    write_table(table, tmp_path / "a.parquet")
    assert pl.read_parquet(tmp_path / "a.parquet").row(0) == (1.5, "5kg", "20 °C")
