"""Workbooks, ARFF, Parquet and NumPy files, and the limits on all formats."""

import datetime
import io
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from nearfield import InputError, read_table
from nearfield.data.reading import read_text
from nearfield.data.reading.formats import archives, workbook
from nearfield.data.typed_values import as_stored
from nearfield.export.tables import write_table
from nearfield.parallel import Cancelled, Control, controlled_by
from tests.core.data.tables import cells, notes, reopened

ARFF = """% a comment
@RELATION\tfruit
@attribute 'net weight'\tREAL
@attribute pips integer
@attribute picked date "yyyy-MM-dd"
@attribute ripe {no, 'quite so'}
@data
1.10, 2.5, 2020-01-01, 'quite so'
% another
?,7,2020-01-02,no
{0 3.5, 2 2020-01-03}
"""


def write_sheets(path, sheets):
    """Each sheet maps a first cell, such as B2, to the row that starts there."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for corner, row in rows.items():
                sheet.write_row(corner, row)
    return path


def write_ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(value, rows=1, columns=1):
    content = "" if value is None else f'office:value-type="float" office:value="{value}"'
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {content}/></table:table-row>'
    )


def test_a_workbook_opens_on_the_sheet_with_the_data(tmp_path):
    day = datetime.date(2020, 1, 2)
    data = {
        "B2": ["Parts in stock"],
        "B4": ["part #1", "mass", "day", "code"],
        "B5": [0.1, 1e-12, day, "00501"],
        "B6": [4, 1 / 3, day, "NA"],
        "B7": [7, "N/A", day, "00502"],
    }
    sheets = {"Empty": {}, "Notes": {"A1": ["Made in", 2020]}, "Data": data}
    table = read_table(write_sheets(tmp_path / "a.xlsx", sheets))
    assert table.names == ("part #1", "mass", "day", "code")
    assert cells(table)[0] == ["0.1", "1e-12", "2020-01-02", "00501"]
    np.testing.assert_array_equal(table.features(), [[0.1, 1e-12], [4, 1 / 3], [7, np.nan]])
    assert (table.source.sheet, table.source.sheets) == ("Data", ("Empty", "Notes", "Data"))
    assert table.source.skipped_lines == 3
    assert "“Data”" in notes(table)
    assert cells(read_table(tmp_path / "a.xlsx", sheet=1)) == [["Made in", "2020"]]
    assert len(read_table(tmp_path / "a.xlsx", sheet="Data", skip_lines=5)) == 2
    for sheet, cause in (("Empty", "no rows"), ("Other", "Empty, Notes, Data")):
        with pytest.raises(InputError, match=cause):
            read_table(tmp_path / "a.xlsx", sheet=sheet)


def test_open_document(tmp_path):
    rows = ods_row(1.5, 2, 2) + ods_row(2.5, 1, 2) + ods_row(None, 1_048_000, 1024)
    table = read_table(write_ods(tmp_path / "a.ods", rows))
    assert table.features().tolist() == [[1.5, 1.5], [1.5, 1.5], [2.5, 2.5]]


def test_contents_count_for_more_than_the_ending(tmp_path):
    write_sheets(tmp_path / "a.csv", {"One": {"A1": [1.5, 2]}})
    (tmp_path / "b.xls").write_text("1.5\t2\n")
    assert cells(read_table(tmp_path / "a.csv")) == cells(read_table(tmp_path / "b.xls"))


def test_arff_keeps_its_text(tmp_path):
    (tmp_path / "a.arff").write_text(ARFF)
    table = read_table(tmp_path / "a.arff")
    assert table.names == ("net weight", "pips", "picked", "ripe")
    assert table.roles == ("feature", "feature", "feature", "label")
    assert cells(table) == [
        ["1.10", "2.5", "2020-01-01", "quite so"],
        ["", "7", "2020-01-02", "no"],
        ["3.5", "0", "2020-01-03", "no"],
    ]
    (tmp_path / "a.arff").write_text(ARFF + "1,2\n")
    with pytest.raises(InputError, match="Line 12"):
        read_table(tmp_path / "a.arff")


def test_arff_types_are_believed_and_outlive_a_scene(tmp_path):
    header = "@attribute year real\n@attribute zone {40,3,NA}\n@attribute code string\n"
    rows = "".join(f"{2000 + n % 4},{(40, 3, 'NA')[n % 3]},{n % 2},{n % 2}\n" for n in range(12))
    (tmp_path / "a.arff").write_text(f"@relation r\n{header}@attribute n integer\n@data\n{rows}")
    table = read_table(tmp_path / "a.arff")
    for year, zone, code, n in (table.columns, reopened(table).columns):
        assert (year.role, code.role, n.role) == ("feature", "feature", "feature")
        assert zone.numbers is code.numbers is None
        assert zone.declared.levels == ("40", "3", "NA")
        assert zone.missing_count == 0


@pytest.mark.parametrize(
    "row",
    [
        "1.5,'it\\'s 5%',y",
        '1.5\t"it\'s 5%"\ty',
        "1.5 , 'it\\'s 5%' y % a remark, with 'a quote",
        "1.5,'it\\'s 5%',y,{0.5}",
        "{0 1.5, 1 'it\\'s 5%', 2 y}, {0.5}",
    ],
)
def test_every_form_of_an_arff_row(row, tmp_path):
    header = (
        "@relation r % remark\n@attribute a numeric % remark\n@attribute bag relational\n"
        "  @attribute inner numeric\n@end bag\n@attribute class{x, y}\n@data\n"
    )
    (tmp_path / "a.arff").write_text(f"{header}{row}\n2,'?',?\n")
    table = read_table(tmp_path / "a.arff")
    weights = (["0.5"], ["1"]) if "0.5" in row else ([], [])
    assert cells(table) == [["1.5", "it's 5%", "y", *weights[0]], ["2", "?", "", *weights[1]]]
    assert table.weight == (3 if "0.5" in row else None)
    assert table.label == 2


def test_parquet_types_are_believed(tmp_path):
    size = pl.Series(["S", "L", "M", "S"], dtype=pl.Enum(["S", "M", "L"]))
    frame = pl.DataFrame({"size": size, "code": ["7", "7", "20", "20"], "a": [1.5, 2, 3, 4]})
    frame.write_parquet(tmp_path / "a.parquet")
    size, code, _ = read_table(tmp_path / "a.parquet").columns
    assert (size.declared.kind, size.declared.levels) == ("ordinal", ("S", "M", "L"))
    assert code.numbers is None
    frame.cast(pl.String).write_parquet(tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").columns[2].numbers.tolist() == [1.5, 2, 3, 4]


def test_parquet(tmp_path):
    columns = {
        "^a.*$": [0.1 + 0.2, None],
        "*": [5, 9],
        "key": [2**53 + 1, 2**60],
        "day": [datetime.date(2020, 1, 2)] * 2,
        "list": [[1], [1]],
    }
    with (tmp_path / "a[1].parquet").open("wb") as file:
        pl.DataFrame(columns).write_parquet(file)
    table = read_table(tmp_path / "a[1].parquet")
    assert table.names == tuple(columns)
    assert table.roles == ("feature", "feature", "id", "ignored", "ignored")
    assert cells(table)[0] == ["0.30000000000000004", "5", "9007199254740993", "2020-01-02", "[1]"]


def test_a_parquet_page_with_a_negative_count_does_not_end_the_process(tmp_path):
    pl.DataFrame({"a": np.arange(8) / 7}).write_parquet(tmp_path / "a.parquet")
    eight_values, minus_64 = b"\x2c\x15\x10", b"\x2c\x15\x7f"
    content = (tmp_path / "a.parquet").read_bytes()
    (tmp_path / "a.parquet").write_bytes(content.replace(eight_values, minus_64, 1))
    with pytest.raises(InputError, match="damaged"):
        read_table(tmp_path / "a.parquet")


def test_numpy_files(tmp_path):
    X = np.array([[1.0, 0.1], [2.0, np.nan], [3.0, np.inf]])
    np.save(tmp_path / "a.npy", np.asfortranarray(X[:, 1:]).astype(">f8"))
    np.testing.assert_array_equal(
        read_table(tmp_path / "a.npy").features().T, [[0.1, np.nan, np.nan]]
    )
    np.save(tmp_path / "b.npy", np.array([(1.5, b"p")], [("size", "f4"), ("label", "S1")]))
    assert cells(read_table(tmp_path / "b.npy")) == [["1.5", "p"]]
    np.savez_compressed(tmp_path / "c.npz", other=np.ones((2, 5)), y=np.array([*"aba"]), X=X)
    table = read_table(tmp_path / "c.npz")
    assert table.roles == ("feature", "feature", "label")
    assert "left out: other" in notes(table)
    assert read_table(tmp_path / "c.npz", sheet="other").features().shape == (2, 5)


@pytest.mark.parametrize(
    "array", [np.array([{}, 1], object), np.ones((2, 2, 2)), np.ones(2, complex), np.ones((0, 2))]
)
def test_an_array_that_is_no_table_is_refused(array, tmp_path):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError):
        read_table(tmp_path / "a.npy")


def npy_promising(shape):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return header.getvalue()


def sparse_arff(rows, columns):
    attributes = "".join(f"@attribute a{number} numeric\n" for number in range(columns))
    return f"@relation r\n{attributes}@data\n".encode() + b"{0 1}\n" * rows


TOO_LARGE = {
    "rows.csv": (lambda: b"a\n" + b"1\n" * 10_000_001, "10,000,000 rows"),
    "columns.csv": (lambda: b"1," * 4096 + b"1\n", "4,096 columns"),
    "cells.csv": (lambda: (b"1," * 3999 + b"1\n") * 20 + b"1\n" * 60_000, "200,000,000 cells"),
    "line.csv": (lambda: b"1" * 2**24, "characters"),
    "cells.arff": (lambda: sparse_arff(60_000, 4000), "200,000,000 cells"),
    "columns.arff": (lambda: sparse_arff(1, 4097), "4,096 columns"),
    "rows.npy": (lambda: npy_promising((10**9, 1)), "10,000,000 rows"),
    "short.npy": (lambda: npy_promising((10**7, 10)), "damaged"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_limit_is_named_before_any_cell_is_held(name, tmp_path, monkeypatch):
    content, limit = TOO_LARGE[name]
    (tmp_path / name).write_bytes(content())
    monkeypatch.delattr("nearfield.data.reading.formats.text._frame")
    with pytest.raises(InputError, match=limit):
        read_table(tmp_path / name)


def test_a_workbook_is_measured_before_it_is_loaded(tmp_path, monkeypatch):
    monkeypatch.delattr(workbook, "_choose_sheet")
    far = ods_row(1) + ods_row(None, 900_000) + ods_row(1, 1, 90)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" ")
        archive.filelist[0].file_size = 2 * archives.MOST_UNPACKED
    causes = {
        write_sheets(tmp_path / "far.xlsx", {"One": {"A1": [1], "CA900000": [1]}}): "nearly empty",
        write_ods(tmp_path / "far.ods", far): "nearly empty",
        write_ods(tmp_path / "full.ods", ods_row(1, 10**6, 1000)): "200,000,000 cells",
        tmp_path / "bomb.xlsx": "unpacks to more than",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_table(path)


def test_a_thinly_filled_sheet_is_held_to_the_limit_on_cells(tmp_path, monkeypatch):
    monkeypatch.delattr(workbook, "_choose_sheet")
    monkeypatch.setattr(archives, "_MOST_EMPTY_PER_FILLED", 10**9)
    path = write_sheets(tmp_path / "a.xlsx", {"One": {"A1": [1], "ZZ900000": [1]}})
    with pytest.raises(InputError, match="200,000,000 cells"):
        read_table(path)


def test_reading_reports_progress_and_can_be_cancelled():
    control = Control()
    with controlled_by(control):
        read_text("a,b\n1,2\n")
        assert control.progress == 1
        control.cancelled.set()
        with pytest.raises(Cancelled):
            read_text("a,b\n1,2\n")


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    table = read_text('a;b;label\n1,5;2;"x;y"\n3;;é\n4;5,5;é\n')
    for ending in (".csv", ".tsv", ".xlsx", ".parquet", ".npz"):
        write_table(table, folder / f"a{ending}")
    np.save(folder / "a.npy", table.features())
    (folder / "a.arff").write_text(ARFF)
    write_ods(folder / "a.ods", ods_row(1.5, 2, 2))
    return sorted(folder.iterdir())


@settings(max_examples=200)
@given(st.data())
def test_damaged_bytes_give_a_table_or_a_refusal(whole_files, data):
    path = data.draw(st.sampled_from(whole_files))
    content = bytearray(path.read_bytes())
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.sampled_from([0, 1, 1, 4, 9999]))] = data.draw(
            st.binary(max_size=4)
        )
    damaged = path.with_stem("damaged")
    damaged.write_bytes(content)
    try:
        table = read_table(damaged)
    except InputError as refusal:
        assert str(refusal)
    else:
        assert len(cells(table)) == len(table.features()) > 0


@settings(max_examples=200)
@given(st.text(',;\t "\r\n#-.10ax', max_size=30))
def test_any_pasted_text_gives_a_table_or_a_refusal(text):
    try:
        table = read_text(text)
    except InputError as refusal:
        assert "damaged" not in str(refusal)
    else:
        assert len(cells(table)) == len(table.features()) > 0


def test_a_short_float32_keeps_its_text_and_its_type(tmp_path):
    narrow = pl.Series("a", [0.13, 2.7, None] * 100, pl.Float32)
    narrow.to_frame().write_parquet(tmp_path / "a.parquet")
    column = read_table(tmp_path / "a.parquet").columns[0]
    assert [column.text_at(row) for row in range(3)] == ["0.13", "2.7", ""]
    assert as_stored(column).equals(narrow, check_dtypes=True)
