import codecs
import csv
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from nearfield import InputError, read_table
from nearfield.data.reading import read_text
from nearfield.data.table import Column, Table
from nearfield.export.tables import TABLE_FORMATS, Written, table_as_text, write_table
from nearfield.parallel import Cancelled, Control, controlled_by
from tests.core.data.tables import cells

KEYS = "zip,key,region,size\n00501,9007199254740993,NA,1.50\n10001,9007199254740995,EU,N/A\n"


def opened(folder, text, name="source.csv"):
    (folder / name).write_bytes(text.encode())
    return read_table(folder / name)


def with_clusters(table, clusters):
    return table.with_columns(
        [Column.of_numbers("cluster", np.ma.masked_less(clusters, 0), "ignored")]
    )


def sheet_of(path):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_painted_data_come_out_plain(tmp_path):
    x = [0.1 + 0.2, 1e-7, 3.0]
    labels = Column.of_classes("label", ["A", "é"], [0, -1, 0])
    table = Table([Column.of_numbers("x", x), Column.of_numbers("y", [1.0, 2.0, 3.0]), labels])
    assert write_table(with_clusters(table, [1, -1, 0]), tmp_path / "a.csv") == Written(3, 0)
    assert (tmp_path / "a.csv").read_text() == (
        "x,y,label,cluster\n0.30000000000000004,1.0,A,1\n1e-7,2.0,,\n3.0,3.0,A,0\n"
    )
    np.testing.assert_allclose(pd.read_csv(tmp_path / "a.csv")["x"], x)
    assert read_table(tmp_path / "a.csv").roles == ("feature", "feature", "label", "ignored")


@pytest.mark.parametrize(
    "text", [KEYS, ",a,a, b \nr,1.0,2,3\n", "a;b\n1.250,5;-0,50\n", "a|b\n1|2\n"]
)
def test_cells_names_and_dialect_survive(text, tmp_path):
    write_table(opened(tmp_path, text), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == text


def test_new_numbers_use_the_decimal_mark_of_the_source(tmp_path):
    table = opened(tmp_path, "a b\n1,5 2\n").with_columns([Column.of_numbers("c", [0.25])])
    write_table(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "a;b;c\n1,5;2;0,25\n"
    assert table_as_text(table)[0] == "a\tb\tc\n1,5\t2\t0,25\n"


def test_a_mark_is_written_only_for_text_beyond_ascii(tmp_path):
    table = read_text("a,b\n1,é\n")
    write_table(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == codecs.BOM_UTF8 + "a,b\n1,é\n".encode()
    assert table_as_text(table)[0] == "a\tb\n1\té\n"


def test_a_lone_blank_cell_keeps_its_row(tmp_path):
    write_table(Table([Column.of_numbers("x", [0, np.nan, 1])]), tmp_path / "a.csv")
    assert len(pd.read_csv(tmp_path / "a.csv")) == len(read_table(tmp_path / "a.csv")) == 3


def test_keys_stay_text_in_typed_formats(tmp_path):
    table = with_clusters(read_text(KEYS), [0, -1])
    write_table(table, tmp_path / "a.xlsx")
    assert sheet_of(tmp_path / "a.xlsx")[1:] == [
        ["00501", "9007199254740993", "NA", 1.5, 0],
        ["10001", "9007199254740995", "EU", "N/A", ""],
    ]
    write_table(table, tmp_path / "a.parquet")
    assert pl.read_parquet(tmp_path / "a.parquet").rows() == [
        ("00501", "9007199254740993", "NA", 1.5, 0),
        ("10001", "9007199254740995", "EU", None, None),
    ]


def test_formulas_stay_text(tmp_path):
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "{=1}"]
    harmless = ["-", "+", "-1.5", "+3e-4", "-1,5", "a=b", "<r>x</r>", "http://a.example"]
    names = risky + harmless
    column = Column.of_classes("=name", names, range(len(names)))
    table = Table([column, Column.of_numbers("x", -np.ones(len(names)))])

    def first_column(**options):
        written = write_table(table, tmp_path / "a.csv", **options)
        with (tmp_path / "a.csv").open(newline="") as file:
            return [row[0] for row in csv.reader(file)], written.escaped

    assert first_column() == (["'=name", *("'" + t for t in risky[:-1]), "{=1}", *harmless], 7)
    assert first_column(verbatim=True) == (["=name", *names], 0)
    assert "'=1+1" in table_as_text(table)[0]
    write_table(table, tmp_path / "a.xlsx")
    assert [row[0] for row in sheet_of(tmp_path / "a.xlsx")] == ["=name", *names]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_formula_among_numbers_is_caught():
    table = read_text("a\n" + "-$1.50\n" * 9 + "=A1\n")
    assert table_as_text(table)[0].split() == ["a", *["-$1.50"] * 9, "'=A1"]


def test_npz_holds_x_and_y(tmp_path):
    table = with_clusters(read_text("id,a,kind\n1,0.5,p\n2,1.5,q\n3,2,p\n"), [1, 0, 1])
    write_table(table, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as arrays:
        assert {name: array.tolist() for name, array in arrays.items()} == {
            "X": [[0.5], [1.5], [2]],
            "feature_names": ["a"],
            "y": ["p", "q", "p"],
            "cluster": [1, 0, 1],
        }


def test_npz_is_written_without_holding_all_of_x(tmp_path):
    rows = np.arange(200_000)
    codes = rows // 50_000 - 1  # blanks first, and no batch has every value
    towns = [Column.of_classes(f"town{at}", "abc", codes, "feature") for at in range(5)]
    table = Table([*(Column.of_numbers(f"x{at}", rows / 7 + at) for at in range(15)), *towns])
    X = table.features()
    tracemalloc.start()
    try:
        write_table(table, tmp_path / "a.npz")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.nbytes / 4
    with np.load(tmp_path / "a.npz") as arrays:
        assert X.shape == (200_000, 30) and np.array_equal(arrays["X"], X, equal_nan=True)


@pytest.mark.parametrize(
    "name", ["source.csv", "folder/../source.csv", "absent/../source.csv", "soft.csv", "hard.csv"]
)
def test_the_source_is_never_overwritten(name, tmp_path, symlink):
    table = opened(tmp_path, KEYS)
    (tmp_path / "folder").mkdir()
    if name == "soft.csv":
        symlink(tmp_path / name, tmp_path / "source.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "source.csv")
    with pytest.raises(InputError, match="not overwritten"):
        write_table(with_clusters(table, [0, 1]), tmp_path / name)
    assert (tmp_path / "source.csv").read_text() == KEYS


@pytest.mark.parametrize(
    ("column", "name", "cause"),
    [
        (Column.of_numbers("x", np.zeros(1_048_576)), "a.xlsx", "1,048,575 rows"),
        (Column.of_classes("x", ["a" * 40_000], [0]), "a.xlsx", "32,767"),
        (Column.of_numbers("x", [1]), "a.doc", ".csv"),
    ],
)
def test_a_refusal_leaves_the_old_file_whole(column, name, cause, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=cause):
        write_table(Table([column]), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("ending", TABLE_FORMATS)
def test_a_cancelled_export_leaves_nothing(ending, tmp_path):
    table, control = read_text(KEYS), Control()
    control.cancelled.set()
    with controlled_by(control), pytest.raises(Cancelled):
        write_table(table, tmp_path / f"a{ending}")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_workbook_can_be_cancelled_while_it_is_being_packed(tmp_path):
    table, control = read_text(KEYS), Control()
    with controlled_by(control), pytest.raises(Cancelled):
        write_table(table, tmp_path / "a.xlsx", more_sheets=lambda book: control.cancelled.set())
    assert not list(tmp_path.iterdir())


NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
NAMES = st.text('ab,;"\n\t é瓜', max_size=5).map("K{}z".format)


@pytest.mark.parametrize("ending", TABLE_FORMATS)
@settings(max_examples=12)
@given(st.lists(st.tuples(NUMBERS, NUMBERS | st.just(np.nan), NAMES), min_size=1, max_size=12))
def test_a_table_reads_back_bit_for_bit_and_exports_the_same(tmp_path_factory, ending, rows):
    folder = tmp_path_factory.getbasetemp()
    x, y, names = zip(*rows, (0.5, 0.5, "Kz"), strict=True)
    label = Column.of_classes("label", names, range(len(names)))
    table = Table([Column.of_numbers("x", x), Column.of_numbers("y", y), label])
    write_table(table, folder / f"first{ending}")
    back = read_table(folder / f"first{ending}")
    assert back.roles == table.roles
    np.testing.assert_array_equal(back.features(), table.features())
    assert tuple(row[2] for row in cells(back)) == names
    write_table(back, folder / f"second{ending}")
    assert cells(read_table(folder / f"second{ending}")) == cells(back)
