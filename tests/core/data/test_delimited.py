"""Text files as people save them give the same table as a clean one."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import InputError, read_table
from nearfield.data.reading import read_text
from nearfield.data.reading.formats import delimited
from nearfield.data.reading.formats.text import blocks
from tests.core.data.tables import cells, notes

ROWS = [[1250.5, -0.25, "red"], [3.75, 2.0, "blue"], [12.0, 7.125, "red"], [0.5, 1.5, "blue"]]
BODY = "1250.5,-0.25,red\n3.75,2,blue\n12,7.125,red\n0.5,1.5,blue\n"
CLEAN = "size,lean,colour\n" + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "spaces and tabs": CLEAN.replace(",", " \t", 5).replace(",", " "),
    "spaces and quotes": CLEAN.replace(",", " ").replace("red", '"red"'),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "padded cells": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace("red", ' "red" '),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u202f250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.50"'),
    "thousands apostrophes": CLEAN.replace("1250", "1'250"),
    "currency": CLEAN.replace("1250.5", '"$1,250.50"').replace("-0.25", "-$0.25"),
    "true minus": CLEAN.replace("-", "−"),
    "bracketed minus": CLEAN.replace("-0.25", "(0.25)"),
    "trailing minus": CLEAN.replace("-0.25", "0.25-"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n\n" + CLEAN.replace("blue\n", "blue\n\n,,\n  \n"),
    "title": "Survey of 2020\n\n" + CLEAN,
    "padded title": "Survey,,\nRows,4,\n,,\n" + CLEAN,
    "title over spaces": "The survey of last year\n" + CLEAN.replace(",", " "),
    "comments": "# made by, for, example\n" * 600 + CLEAN,
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "settings": "Made by,Ann Lee\nRows,4\n\n" + CLEAN,
    "underlined": "size lean colour\n---- ---- ------\n" + BODY.replace(",", " "),
    "group names": "Shape,Shape,Look\n" + CLEAN,
    "units": "size,lean,colour\ncm,deg,\n" + BODY,
    "spaces in names": " size , lean,colour \n" + BODY,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators under the header": "size,lean,colour\n" + BODY.replace("\n", ",\n"),
    "one trailing separator": CLEAN.replace("7.125,red", "7.125,red,,"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("2\t", "2\t\t"),
    "repeated header": CLEAN.replace("12,", "size,lean,colour\n12,"),
    "totals": CLEAN + "Total,10.375,\n",
    "footnotes": CLEAN + "\nSource: a survey\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "Orange": "size,lean,colour\nc,c,d\n,,class\n" + BODY,
    "Orange in one row": "C#size,C#lean,cD#colour\n" + BODY,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_like_the_clean_file(form, tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(FORMS[form].encode())
    for table in (read_table(path), read_text(FORMS[form])):
        assert table.names == ("size", "lean", "colour")
        assert table.roles == ("feature", "feature", "label")
        assert table.features().tolist() == [row[:2] for row in ROWS]
        assert table.columns[2].classes().codes.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    "form",
    ["blank rows", "title", "units", "doubled tabs", "repeated header", "totals", "currency"],
)
def test_what_is_left_out_is_said(form):
    assert notes(read_text(FORMS[form]))
    assert not notes(read_text(CLEAN))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n0,250;1,5\n1,125;2\n", [[0.25, 1.5], [1.125, 2]]),
        ("0,250;1,5\n1,125;2\n", [[0.25, 1.5], [1.125, 2]]),
        ("a;b\n1.250;0,5\n2.500;1,5\n", [[1250, 0.5], [2500, 1.5]]),
        ("a;b\n1.250;5\n2.500;7\n", [[1.25, 5], [2.5, 7]]),
        ("a;b\n1.25;0,5\n2.5;1,5\n", [[1.25, 0.5], [2.5, 1.5]]),
        ('a,b\n"1,250",5\n"2,500",7\n', [[1250, 5], [2500, 7]]),
        ("a\tb\n1,250\t5\n950\t7\n", [[1250, 5], [950, 7]]),
        ('a,b\n"12,34,567",5\n950,7\n', [[1234567, 5], [950, 7]]),
        ("a\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("100 200\n300 450\n", [[100, 200], [300, 450]]),
        ("x\n0\n\n1\n10\n11\n\n", [[0], [np.nan], [1], [10], [11]]),
        ("a,b\n.5,+1e2\nN/A,?\n7.,\n", [[0.5, 100], [np.nan, np.nan], [7, np.nan]]),
        ("a,b\nNA,NA\n5,4\n", [[np.nan, np.nan], [5, 4]]),
        (
            "4.5,,\n1.5,2.5,3.5\n6.5,7.5,8.5",
            [[4.5, np.nan, np.nan], [1.5, 2.5, 3.5], [6.5, 7.5, 8.5]],
        ),
        ("#ff0000,1.5,2\n#00ff00,3,4\nblue,5,6\n", [[1.5, 2], [3, 4], [5, 6]]),
        ("7", [[7]]),
        ("# 2 2\n1.5 2\n3 4\n", [[1.5, 2], [3, 4]]),
        ("a,b\n1.5,2\nNA,\n", [[1.5, 2], [np.nan, np.nan]]),
        ("Town,Rome\nRows,2\n\nname,a\np,1.5\nq,2\n", [[1.5], [2]]),
        ("1.5,2,target\n3,4,target\n" + "5,6,other\n" * 9, [[1.5, 2], [3, 4]] + [[5, 6]] * 9),
        ("label,a,b\nS,<1,<2\n" + "T,5,6\n" * 9, [[0.5, 1]] + [[5, 6]] * 9),
        ("name,a,b\nS,lost,lost\n" + "T,5,6\n" * 9, [[np.nan, np.nan]] + [[5, 6]] * 9),
    ],
)
def test_numbers(text, expected):
    np.testing.assert_array_equal(read_text(text).features(), expected)


def test_a_doubtful_comma_is_said_and_can_be_overridden():
    text = "a;b\n1,250;5\n2,500;7\n"
    assert "1,250 is taken for a decimal mark" in notes(read_text(text))
    assert read_text(text, decimal=".").features()[:, 0].tolist() == [1250, 2500]


def test_a_stray_word_counts_as_missing_and_is_named():
    table = read_text("a,b\n" + "1.5,2\n" * 9 + "about 3,inf\n")
    assert np.isnan(table.features()[9]).all()
    assert cells(table)[9] == ["about 3", "inf"]
    assert "“about 3” in row 10" in notes(table)


def test_a_word_among_numbered_classes_is_a_class():
    table = read_text("a,label\n" + "1.5,1\n2.5,2\n" * 5 + "3.5,noise\n")
    assert table.columns[1].classes().names == ("1", "2", "noise")
    assert not notes(table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,a_2,\n1.5,2,3,4\n", ("a", "a_3", "a_2", "column_4")),
        ("land,1990,2000,2010\nPeru,1.5,2,3\nChad,4,5,6\n", ("land", "1990", "2000", "2010")),
        (",0,1\n0,1.5,2\n1,4,5\n", ("column_1", "0", "1")),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n", ("0", "1", "2")),
        ("400,410.5,label\n0.5,1.5,a\n3.5,4.5,b\n", ("400", "410.5", "label")),
        ('"","a","b"\n"1","p","q"\n"2","p","r"\n', ("column_1", "a", "b")),
        (",1.5,2\n1,2.5,3\n2,4.5,5\n", ("column_1", "column_2", "column_3")),
        (",p\n1.5,p\n2.5,q\n3.5,p\n", ("column_1", "column_2")),
        (",a,b\nyear,,\n2007,1.5,2\n2008,3,4\n", ("year", "a", "b")),
        ("0,1,2,3,4,5\n" + "7,3,0,0,9,2\n" * 3, ("0", "1", "2", "3", "4", "5")),
        ("at,2,4,6,8,10,12\n" + "p,7,3,0,0,9,2\n" * 3, ("at", "2", "4", "6", "8", "10", "12")),
        ("1,2,3,4,5,6\n2,4,6,8,10,12\n", tuple(f"column_{at}" for at in range(1, 7))),
        ("9,3,red,blue\n" + "1.5,2,3,0\n" * 9, tuple(f"column_{at}" for at in range(1, 5))),
        ("0,1\n0.71234,1.51234\n-0.21234,2.51234\n0.31234,0.51234\n", ("0", "1")),
        ("0,1\n0.11111,1.11752\n0.22222,1.24885\n0.33333,1.39561\n", ("column_1", "column_2")),
        ("0,1,2\n3,4,5\n6,7,8\n", ("column_1", "column_2", "column_3")),
        ('"a","b"\n"one",1,2\n"two",3,4\n', ("column_1", "a", "b")),
        ('"a b" "c"\n"1" 1.5 2\n"2" 3 4\n', ("column_1", "a b", "c")),
        ("a b\n1 1.5 2\n2 3 4\n", ("column_1", "a", "b")),
        ("low,big,yes\nlow,small,no\nhigh,big,yes\n", ("column_1", "column_2", "column_3")),
        ("name,town\nAnn Lee,Paris\nBo Li,Rome\n", ("name", "town")),
        ("full name\nAnn Lee\nBo Li\n", ("full name",)),
        ("#,a,b\n1,2.5,3\n2,4,5\n", ("#", "a", "b")),
        ("^a.*$,*,<b>x</b>\n1.5,2,3\n", ("^a.*$", "*", "<b>x</b>")),
        ("x^2,b\n1.5,2\n", ("x^2", "b")),
        ('"two\nlines",b\n1.5,2\n', ("two lines", "b")),
        ("film,kinds,score\nUp,a|b|c,1.5\nIt,a|b|d,2\n", ("film", "kinds", "score")),
        ("name;score\nLee, Ann;1\nLi, Bo;2\n", ("name", "score")),
        ("when,score\n2020-01-01 10:00,1\n2020-01-02 11:00,2\n", ("when", "score")),
    ],
)
def test_names(text, names):
    assert read_text(text).names == names


def test_keywords_override_each_guess():
    assert len(read_text(CLEAN, header=False)) == 5
    assert read_text(BODY, header=True).names == ("1250.5", "-0.25", "red")
    assert read_text(CLEAN, separator=";").names == ("size,lean,colour",)
    assert read_text("a:b\n1:2\n", separator=":").names == ("a", "b")
    assert cells(read_text(CLEAN, skip_lines=3))[0] == ["12", "7.125", "red"]
    assert read_text(CLEAN, roles={"size": "label"}).roles == ("label", "feature", "ignored")
    assert read_text(CLEAN, roles=["id", "feature", "feature"]).features().shape == (4, 3)


@pytest.mark.parametrize(
    "keywords",
    [
        {"separator": "ab"},
        {"decimal": ";"},
        {"header": 3},
        {"skip_lines": -1},
        {"skip_lines": 99},
        {"encoding": "no such"},
        {"encoding": "hex"},
        {"roles": ["feature"]},
        {"roles": {"weight": "id"}},
        {"roles": {"size": "key"}},
        {"roles": ["label", "label", "id"]},
    ],
)
def test_a_bad_keyword_is_refused(keywords, tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    with pytest.raises(InputError):
        read_table(tmp_path / "a.csv", **keywords)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "1,2,red,9\n", "Line 6 has 4 cells"),
        (CLEAN + "1,2\n1,2,red,9\n", "Line 7 has 4 cells"),
        (CLEAN + '1,2,"a\nb"\n1,2,red,9\n', "Line 8 has 4 cells"),
        ("a,b\n1,5,2\n1,7,3\n", "Line 2 has 3 cells"),
        (CLEAN + '1,2,"red\n3,4,blue\n', "Line 6 opens a quote"),
        ("a,b\n", "no rows"),
        (" \n\n", "no rows"),
        (",,\n,,\n", "no rows"),
        ('[{"a": 1, "b": 2}]', "JSON"),
    ],
)
def test_a_broken_file_is_refused_by_line_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_a_short_row_is_padded_and_named():
    table = read_text(CLEAN + "8\n9,1,red\n")
    assert cells(table)[4] == ["8", "", ""]
    assert "first on line 6" in notes(table)


def test_a_quote_within_a_cell_is_text():
    table = read_text('a,b\n1,5" disk\n2,"x,y"\n3,3" disk\n4,"Big" Joe\n')
    assert [row[1] for row in cells(table)] == ['5" disk', "x,y", '3" disk', '"Big" Joe']


SIMPLIFIED = "编号,密度,含糖率,类别\n" + "".join(f"{n},0.{n}7,0.4{n},好瓜\n" for n in range(1, 20))
TRADITIONAL = "編號,密度,含糖率,類別\n" + "".join(
    f"{n},0.{n}7,0.4{n},這個很好\n" for n in range(1, 20)
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "gbk", "big5"])
def test_encodings(encoding, tmp_path):
    text = TRADITIONAL if encoding == "big5" else SIMPLIFIED
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "a.csv")
    assert table.names == tuple(text.splitlines()[0].split(","))
    assert ("is a guess" in notes(table)) == (not encoding.startswith("utf"))


def test_a_late_accent_is_read(tmp_path):
    (tmp_path / "a.csv").write_bytes((CLEAN + BODY * 6000 + "1,2,crème brûlée\n").encode())
    assert read_table(tmp_path / "a.csv").columns[2].text_at(24_004) == "crème brûlée"


def test_bytes_outside_the_chosen_encoding_are_refused_by_line(tmp_path):
    (tmp_path / "a.csv").write_bytes((CLEAN + "1,2,crème\n").encode("cp1252"))
    assert cells(read_table(tmp_path / "a.csv", encoding="cp1252"))[4][2] == "crème"
    with pytest.raises(InputError, match="Line 6"):
        read_table(tmp_path / "a.csv", encoding="utf-8")


def test_a_path_is_never_a_pattern(tmp_path):
    (tmp_path / "a[1].csv").write_text(CLEAN)
    (tmp_path / "a1.csv").write_text("x\n1\n")
    assert len(read_table(str(tmp_path / "a[1].csv"))) == 4
    for path in (tmp_path / "a*.csv", tmp_path):
        with pytest.raises(InputError):
            read_table(path)


@given(
    st.lists(st.lists(st.text(',;\t "\r\né1', max_size=6), min_size=2, max_size=2), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_cells_are_those_that_the_csv_module_wrote_wherever_blocks_end(texts, separator, end):
    rows = [[f"{number}.5", *pair, "z"] for number, pair in enumerate(texts * 60)][:60]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([[*"abcz"], *rows])
    text = written.getvalue().replace("z\r\n", "z" + end)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "blocks", lambda *given: blocks(*given[:3], size=99))
        assert cells(read_text(text, separator=separator)) == rows


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_blocks_may_end_within_a_letter(ending, encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "blocks", lambda *given: blocks(*given[:3], size=7))
    rows = [["城市" * (1 + at % 3), f"{at}.5", "é\nè"] for at in range(40)]
    lines = ["Größe", "", "a,b,c", *('{},{},"{}"'.format(*row) for row in rows)]
    (path := tmp_path / "table.csv").write_bytes(ending.join(lines).encode(encoding))
    assert cells(read_table(path)) == rows


def test_odd_rows_are_found_in_any_block(monkeypatch):
    rows = [f";{at % 97},0;{at * 7 % 1000},5;{'' if at % 9 else 'n/a'}" for at in range(3000)]
    rows[500:500] = ["", ";a;b;c", ";3"]
    totals = sum(at % 97 for at in range(3000)) + 3, sum(at * 7 % 1000 for at in range(3000)) + 1500
    text = "\n".join([";a;b;c", *rows, ";{};{};Total".format(*totals)])
    whole = read_text(text)
    monkeypatch.setattr(delimited, "blocks", lambda *given: blocks(*given[:3], size=999))
    assert (cells(read_text(text)), notes(read_text(text))) == (cells(whole), notes(whole))
    assert len(whole) == 3001 and "first on line 504" in notes(whole)
