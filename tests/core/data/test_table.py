"""The table, its edits, its stored form, and matching another table to it."""

import functools
import io
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearfield import InputError, read_table
from nearfield.data.matching import compared, match_columns
from nearfield.data.reading import read_text
from nearfield.data.table import Column, Table
from nearfield.data.typed_values import as_stored
from nearfield.scene.table_storage import pack_table, unpack_table
from tests.core.data.tables import cells

NAN = np.nan
TEXT = "code;size;kind\n007;1,50;b\n008;N/A;a\n009;3,0;\n"


def painted():
    return Table(
        [
            Column.of_numbers("x", [0.1 + 0.2, NAN, -0.0]),
            Column.of_numbers("n", np.ma.masked_less([4, -1, 6], 0), "ignored"),
            Column.of_classes("label", ["C10", "C2", "NA"], [0, 1, -1]),
        ]
    )


def test_a_table_made_here():
    table = painted()
    assert cells(table) == [["0.30000000000000004", "4", "C10"], ["", "", "C2"], ["-0.0", "6", ""]]
    classes = table.columns[table.label].classes()
    assert (classes.names, classes.codes.tolist()) == (("C2", "C10", "NA"), [1, 0, -1])
    assert [column.missing_count for column in table.columns] == [1, 1, 1]
    assert table.take([]).features().shape == (0, 1)


def test_painting_and_saving_need_no_heavy_library():
    script = """
import io, sys
from nearfield.scene.table_storage import pack_table, unpack_table
from nearfield.data.table import Column, Table
import nearfield.export.tables
table = Table([Column.of_numbers("x", [1.5]), Column.of_classes("label", ["a"], [0])])
table = table.padded(1).with_numbers(0, [1], [2.5]).with_texts(1, [1], ["b"], [0]).take([1])
description, parts = pack_table(table)
table = unpack_table(description, io.BytesIO(b"".join(parts)))
table.features(), table.columns[1].classes(), table.columns[0].text_at(0)
print({"polars", "numba", "chardet", "xlsxwriter", "python_calamine"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_edits_rewrite_only_their_cells():
    table = read_text(TEXT)
    edited = (
        table.padded(1)
        .with_numbers(1, [3, 2], [0.25, NAN])
        .with_texts(2, [3, 0], ["new"], [0, -1])
        .take([0, 2, 3])
    )
    assert cells(edited) == [["007", "1,50", ""], ["009", "", ""], ["", "0,25", "new"]]
    np.testing.assert_array_equal(edited.features(), [[1.5], [NAN], [0.25]])
    assert edited.columns[2].classes().names == ("new",)
    assert cells(table) == cells(read_text(TEXT))


@pytest.mark.parametrize(
    "table", [read_text("label\n1\n10\n"), Table([Column.of_numbers("a", [1, 10])])]
)
def test_relabelling_a_column_of_numbers(table):
    numeric = table.with_texts(0, [0], ["20"], [0]).columns[0]
    assert (numeric.numbers.tolist(), numeric.classes().names) == ([20, 10], ("10", "20"))
    worded = table.with_texts(0, [0], ["C1"], [0]).columns[0]
    assert (worded.numbers, worded.classes().names) == (None, ("10", "C1"))


def test_a_taken_name_gets_a_suffix():
    table = painted().with_columns(
        Column.of_numbers(name, [1, 2, 3]) for name in ("x", "x", "label")
    )
    assert table.names == ("x", "n", "label", "x_2", "x_3", "label_2")
    with pytest.raises(InputError):
        table.with_columns([Column.of_numbers("short", [1])])


def test_a_text_feature_is_one_hot():
    table = read_text(TEXT).with_roles(["id", "feature", "feature"])
    assert table.feature_names == ("size", "kind=a", "kind=b")
    np.testing.assert_array_equal(table.features(), [[1.5, 0, 1], [NAN, 1, 0], [3, NAN, NAN]])
    keys = Column.of_classes("key", [f"K{n}" for n in range(5000)], range(5000), "feature")
    with pytest.raises(InputError, match="4,096"):
        Table([keys]).features()


def test_another_table_is_matched_by_name():
    like = read_text("Body Mass,kind\n1.5,a\n2.5,b\n")
    other = read_text("KIND,extra,body_mass\nb,0,7\nc,0,8\n,0,\n")
    assert [column.name for column in match_columns(other, like, [0, 1])] == ["body_mass", "KIND"]
    with pytest.raises(InputError, match="Body Mass, kind"):
        match_columns(read_text("a\n1\n"), like, [0, 1])


def test_new_dates_lists_and_sentences_are_read_and_compared_as_such():
    def table_of(rows):
        return read_text("day\tuses\tsaid\n" + "".join("\t".join(row) + "\n" for row in rows))

    def comparisons(rows):
        columns = match_columns(table_of(rows), fitted, range(3))
        return [compared(new, old) for new, old in zip(columns, fitted.columns, strict=True)]

    lists = ["bus;car", "car", "car;bus", "bus", "tram;car", "tram"]
    fitted = table_of(
        [f"2020-01-{1 + n % 3:02}", lists[n % 6], f"the card {n} was not here"] for n in range(30)
    )
    found = comparisons([["3 May 2031", "", "quite other words"], ["soon", "ship", "and more"]])
    assert [(one.unusual.tolist(), one.misfit) for one in found[::2]] == [
        ([False, True], None),
        ([False, False], None),
    ]
    assert found[1].unusual.tolist() == [False, True] and "now holds ship" in str(found[1].misfit)


def test_an_array_of_features_has_ticks_but_neither_dates_nor_sentences():
    rows = (f"{n}.5,2020-01-{n + 1:02},{'Bus' * (n % 2)},card {n} was not here" for n in range(9))
    table = read_text("a,day,uses,said\n" + "\n".join(rows), roles=["feature"] * 4)
    assert table.features().tolist() == [[n + 0.5, n % 2] for n in range(9)]


def test_one_column_does_not_stand_in_for_two():
    with pytest.raises(InputError, match="names: A"):
        match_columns(read_text("a\n1.5\n"), read_text("a,A\n1.5,2\n"), [0, 1])


def stored(table):
    description, data = pack_table(table)
    return json.loads(json.dumps(description)), io.BytesIO(b"".join(data))


def assert_same(one, other):
    assert (cells(one), one.names, one.roles) == (cells(other), other.names, other.roles)
    assert one.features().tobytes() == other.features().tobytes()


@given(st.lists(st.tuples(st.floats(), st.text(max_size=5) | st.text('"\r\n, \ufeff'))))
def test_storing_loses_nothing(rows):
    numbers, texts = [row[0] for row in rows], [row[1] for row in rows]
    every = np.arange(len(rows))
    table = read_text("a,b\n1.5,p\n").take([]).padded(len(rows))
    table = table.with_numbers(0, every, numbers).with_texts(1, every, texts, every)
    table = table.with_columns(
        [Column.of_numbers("c", numbers), Column.of_classes("d", texts, every)]
    )
    assert_same(unpack_table(*stored(table)), table)


@pytest.mark.parametrize("is_format_2", [False, True])
@pytest.mark.parametrize(
    "series",
    [
        pl.Series([0, 1]).cast(pl.Datetime("ms", "Europe/Paris")),
        pl.Series([0, 1]).cast(pl.Duration("ns")),
        pl.Series(["1.25", "2.50"]).cast(pl.Decimal(8, 2)),
        pl.Series(["b", "a"], dtype=pl.Enum(["b", "a", "c"])),
        pl.Series([["a"], None]),
        pl.Series([{"a": 1, "b": "x"}] * 2),
        pl.Series([[0.5, 1.5], None], dtype=pl.Array(pl.Float32, 2)),
        pl.Series([[[1, 2, 3], [4, 5, 6]]], dtype=pl.Array(pl.Int8, (2, 3))),
    ],
    ids=lambda series: str(series.dtype),
)
def test_a_columns_type_outlives_a_scene(series, is_format_2, tmp_path):
    series.to_frame("a").write_parquet(tmp_path / "a.parquet")
    description, data = stored(read_table(tmp_path / "a.parquet"))
    if is_format_2:
        description["columns"][0]["declared"]["storage"] = repr(series.dtype)
    assert as_stored(unpack_table(description, data).columns[0]).equals(series, check_dtypes=True)


def test_a_stored_source_keeps_its_dialect_but_not_its_folder(tmp_path):
    (tmp_path / "a.csv").write_text(TEXT)
    description, data = stored(read_table(tmp_path / "a.csv"))
    assert tmp_path.name not in json.dumps(description)
    source = unpack_table(description, data).source
    assert (source.path, source.name, source.separator, source.decimal) == (None, "a.csv", ";", ",")
    assert source.is_at(tmp_path / "a.csv")


@functools.cache
def mixed_table():
    return read_text(TEXT, roles={"kind": "id"}).with_columns(painted().columns)


@settings(max_examples=100)
@given(st.data())
def test_a_damaged_store_gives_a_table_or_a_refusal(data):
    description, stream = stored(mixed_table())
    content = stream.read()
    entry = data.draw(
        st.sampled_from([description, description["source"], *description["columns"]])
    )
    junk = st.sampled_from([None, -1, 10**12, 2.5, True, "", "\ud800", "text", [], [1], {}])
    if data.draw(st.booleans()):
        entry[data.draw(st.sampled_from(sorted(entry)))] = data.draw(junk)
    else:
        start = data.draw(st.integers(0, len(content)))
        content = content[:start] + data.draw(st.binary(max_size=2)) + content[start + 1 :]
    try:
        table = unpack_table(description, io.BytesIO(content))
    except InputError as refusal:
        assert str(refusal)
    else:
        assert_same(unpack_table(*stored(table)), table)
