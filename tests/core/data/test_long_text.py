"""A long text has its plain numbers read as it is split, and gives what a short one gives."""

import csv
import io
import pickle
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import InputError, kernels, read_table
from nearfield.data.reading import numerals, read_text
from nearfield.data.reading.formats import delimited, splitting
from nearfield.data.reading.formats.splitting import blocks
from tests.core.data.tables import cells, notes
from tests.core.data.test_delimited import CLEAN, EUROPEAN, FORMS


def read_cells(texts):
    out = np.empty((1, len(texts)))
    data = "".join(f"{text}\n" for text in texts).encode()
    kernels.decimals.read_rows(
        np.frombuffer(data, np.uint8), ord(","), ord("."), out, np.empty(len(texts), np.int64)
    )
    return out[0]


def contents(text, **choices):
    try:
        table = read_text(text, **choices)
    except InputError as error:
        return str(error)
    numbers = [one.numbers is not None and list(map(repr, one.numbers)) for one in table.columns]
    picked = table.take(np.array([len(table) - 1, -1, 0]))
    by_line = (
        cells(table),
        cells(picked),
        [one.cells.texts(0, 9).to_list() for one in table.columns],
    )
    whole = [one.cells.series.to_list() for one in (*table.columns, *picked.columns)]
    return table.names, table.roles, *by_line, whole, cells(table), numbers, notes(table)


def contents_if_long(text, **choices):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_LONG", 0)
        return contents(text, **choices)


@pytest.mark.parametrize("digits", range(1, 19))
def test_a_decimal_is_the_nearest_float(digits):
    rng = np.random.default_rng(digits)
    wholes = (f"{whole:0{digits}}" for whole in rng.integers(10**digits, size=3000))
    points = rng.integers(digits + 1, size=3000)
    texts = [f"{'-' * (at % 2)}{w[:at]}.{w[at:]}" for w, at in zip(wholes, points, strict=True)]
    found, exact = read_cells(texts), np.array([float(text) for text in texts])
    is_read = ~np.isnan(found)
    assert found[is_read].tobytes() == exact[is_read].tobytes()
    assert is_read.mean() > 0.95


def test_a_decimal_between_two_floats_is_not_guessed():
    halves = [str(2**52 + step + Decimal("0.5")) for step in range(50)]
    assert np.isnan(read_cells([*halves, str(2**53 + 1)])).all()
    beside = [f"{half}1" for half in halves]
    assert read_cells(beside).tolist() == [float(text) for text in beside]


def test_zeros_in_front_take_no_room():
    texts = ["0.00012345678901234567", "-000000000000000000012.5", "0.0000000000000000000001"]
    assert read_cells(texts).tolist() == [float(text) for text in texts]
    assert np.isnan(read_cells(["0.00000000000000000000001", "0.0" + "1234567890" * 2])).all()


def test_only_a_plain_decimal_is_read():
    others = ["", "-", ".", "1e5", "1.2.3", "1-", " 1", "1 ", "9" * 19, '"1""2"', '"1,2"', '"1\n2"']
    found = read_cells([*others, '"-7.5"\r'])
    assert np.isnan(found[:-1]).all()
    assert found[-1] == -7.5


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_the_same_when_long(form):
    assert contents_if_long(FORMS[form]) == contents(FORMS[form])


@pytest.mark.parametrize("text", [CLEAN, EUROPEAN])
def test_plain_cells_are_read_once(text, monkeypatch):
    monkeypatch.setattr(numerals, "_cast", lambda texts: pytest.fail("read again"))
    assert contents_if_long(text)[0] == ("size", "lean", "colour")


def test_fractions_are_split_off_only_when_their_text_is_wanted(monkeypatch):
    asked, frame = [], splitting._frame

    def noted(data, separator, width, wanted=None):
        asked.append(wanted)
        return frame(data, separator, width, wanted)

    monkeypatch.setattr(delimited, "_LONG", 0)
    monkeypatch.setattr(splitting, "_frame", noted)
    rows = [[f"{at / 7:.5f}", f"{at / 4 % 3:.2f}", "ab"[at % 2]] for at in range(1000)]
    table = read_text("\n".join(map(",".join, [["x", "y", "class"], *rows])))
    assert cells(table) == rows
    assert asked == [[2]]
    assert cells(pickle.loads(pickle.dumps(table))) == rows
    assert asked == [[2], [0, 1]]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_numbers_stay_with_their_rows_across_blocks(decimal, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 1)
    rows = [f";{at % 97},0;{at * 7 % 1000},5;{'' if at % 9 else 'n/a'}" for at in range(3000)]
    rows[500:500] = ["", ";a;b;c", ";3"]
    totals = sum(at % 97 for at in range(3000)) + 3, sum(at * 7 % 1000 for at in range(3000)) + 1500
    text = "\n".join([";a;b;c", *rows, ";{};{};Total".format(*totals)])
    assert contents_if_long(text, decimal=decimal) == contents(text, decimal=decimal)
    assert decimal == "." or len(contents(text, decimal=decimal)[2]) == 3001


CELLS = st.one_of(
    st.integers(-2000, 2000).map(str),
    st.floats(-1e3, 1e3).map(repr),
    st.text('0123456789.,-e "\r\n\tx', max_size=5),
)


@given(
    st.lists(st.lists(CELLS, max_size=3), max_size=12),
    st.sampled_from(",;\t .-"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_cells_read_the_same_when_long(rows, separator, ending):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending)
    writer.writerows([["a", "b", "c"], [1.5, 2.5, 3], *rows, [4.5, 5.5, 6]])
    choices = {"separator": separator, "header": True}
    assert contents_if_long(text.getvalue(), **choices) == contents(text.getvalue(), **choices)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_blocks_may_end_within_a_letter(ending, encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "blocks", lambda *given: blocks(*given[:3], size=7))
    rows = [["城市" * (1 + at % 3), f"{at}.5", "é\nè"] for at in range(40)]
    lines = ["Größe", "", "a,b,c", *('{},{},"{}"'.format(*row) for row in rows)]
    (path := tmp_path / "table.csv").write_bytes(ending.join(lines).encode(encoding))
    assert cells(read_table(path)) == rows
