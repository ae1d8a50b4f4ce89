"""A rule gives the app's own labels, in SQLite, DuckDB and LibreOffice."""

import csv
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from dataclasses import replace

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

from nearfield import InputError
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.export.results import NewRows
from nearfield.export.rule import write_rule
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_choice
from nearfield.scene.opening import table_scene
from nearfield.scene.shaping import with_one_row_per
from nearfield_desktop.app.cli import main

ODD = "O'Neil\"; DROP TABLE data; --"
NAMES = ("=1+1", ODD, "#3 {0}", "北京", "")


def customers(seed, rows=240):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.normal(40, 12, rows).round(1),
            'spend "net"\nin all': np.exp(rng.normal(5, 1.5, rows)).round(2),
            "share": [f"{n}%" for n in rng.integers(0, 100, rows)],
            "member": rng.integers(2, size=rows),
            "pays": rng.choice(["yes", "no"], rows),
            "town": rng.choice(["Ayr", "Évry", ODD, "=A1", "a*", "AA", "Aa"], rows),
            "visits": rng.choice(["Often", "Never", "Sometimes", "Don't know"], rows),
            "uses": [
                "; ".join(rng.permutation(["Bus", "Vélo", "Own car"])[:2]) for _ in range(rows)
            ],
            "hour": rng.integers(24, size=rows),
            "joined": pd.Timestamp("2019-06-01")
            + pd.to_timedelta(rng.integers(2e6, size=rows), "m"),
        }
    ).astype(object)
    frame = frame.mask(rng.random(frame.shape) < 0.06)
    frame.loc[:2, "age"] = 9999
    return frame


def new_customers():
    frame = customers(1)
    frame.loc[5:15, "town"], frame.loc[16:25, "town"], frame.loc[26:30, "town"] = (
        "Ely",
        " AYR",
        "NA",
    )
    frame.loc[30:40, "pays"], frame.loc[41:45, "visits"], frame.loc[46:50, "member"] = "Y", "Eh", 7
    frame.loc[51:55, "age"], frame.loc[56:60, "uses"] = 400, "bus;Tram"
    return frame


def curves(seed, ratings=False):
    rng = np.random.default_rng(seed)
    X = rng.integers(1, 6, (200, 6)) if ratings else rng.random((200, 6)) * rng.random((200, 1))
    X = np.where(rng.random(X.shape) < 0.05, np.nan, X)
    X[0] = np.nan
    return pd.DataFrame(X, columns=[f"h{at}" for at in range(6)]).assign(note="x")


def places(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"lat": rng.uniform(-80, 80, 200), "lon": rng.uniform(-180, 180, 200)})


def prices(seed):
    """With points between the thousands, and a decimal comma."""
    rng = np.random.default_rng(seed)
    whole, cents = rng.integers(300, 3000, 200), rng.uniform(300, 3000, 200)
    swapped = str.maketrans(",.", ".,")
    return pd.DataFrame(
        {
            "rent": [f"{n:,} €".translate(swapped) for n in whole],
            "bills": [f"{x:,.2f}".translate(swapped) for x in cents],
        }
    )


CASES = {
    "dotted": (prices(0), prices(1), {}),
    "mixed": (customers(0), new_customers(), {}),
    "as is": (curves(0), curves(1), {"features.scale": "none"}),
    "manhattan": (curves(0), curves(1), {"kmeans.metric": "manhattan"}),
    "cosine": (curves(0), curves(1), {"kmeans.metric": "cosine"}),
    "shapes": (curves(0), curves(1), {"features.shapes": True}),
    "raters": (curves(0, True), curves(1, True), {"features.shapes": True}),
    "globe": (places(0), places(1), {}),
}


def scene_of(frame):
    roles = ["ignored" if name == "note" else "feature" for name in frame]
    scene = table_scene(read_text(frame.to_csv(index=False), roles=roles))
    return with_choice(scene, [9], "date") if "joined" in frame else scene


def written(scene, path, settings=()):
    pane = scene.panes[0]
    for name, value in {"kmeans.k": 5, **dict(settings)}.items():
        pane = with_setting(pane, name, value)
    result, pane = final_result(scene.dataset, pane), replace(pane, cluster_names=NAMES)
    write_rule(result, pane, path, str)
    return result, pane


def expected_of(case, path):
    """Write the case's rule, and return the new rows with the app's clusters and names."""
    known, new, settings = CASES[case]
    result, pane = written(scene_of(known), path, settings)
    table = NewRows.of(result, pane, read_text(new.to_csv(index=False))).table
    columns = (table.columns[table.names.index(name)] for name in ("cluster", "cluster_name"))
    expected = [*zip(*([each.text_at(at) for at in range(len(new))] for each in columns))]  # noqa: B905
    assert len({*expected}) >= 5
    return new, expected


def as_text(rows):
    return [tuple("" if cell is None else str(cell) for cell in row[-2:]) for row in rows]


@pytest.mark.parametrize("case", CASES)
def test_sql_gives_the_apps_labels(case, tmp_path):
    new, expected = expected_of(case, tmp_path / "rule.sql")
    query = (tmp_path / "rule.sql").read_text("utf-8")
    new.assign(row=range(len(new))).to_csv(tmp_path / "new.csv", index=False, lineterminator="\n")
    for options in ({}, {"dtype": str, "keep_default_na": False}):  # typed, and all as text
        database = sqlite3.connect(":memory:")
        pd.read_csv(tmp_path / "new.csv", **options).to_sql("data", database, index=False)
        found = database.execute(query)
        assert [each[0] for each in found.description] == [*new, "row", "cluster", "cluster_name"]
        assert as_text(found) == expected
        database.close()
    with duckdb.connect() as database:
        database.read_csv(tmp_path / "new.csv", header=True).create("data")
        assert as_text(sorted(database.execute(query).fetchall(), key=lambda r: r[-3])) == expected


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_workbook_gives_the_apps_labels(tmp_path, monkeypatch):
    monkeypatch.setattr("nearfield.export.dialects.READY_ROWS", 250)
    expected = {}
    for case in CASES:
        new, expected[case] = expected_of(case, tmp_path / f"{case}.xlsx")
        book = openpyxl.load_workbook(tmp_path / f"{case}.xlsx")
        for (row, at), value in np.ndenumerate(new.astype(object).to_numpy()):
            if not pd.isna(value):
                is_percent = isinstance(value, str) and value.endswith("%")
                cell = book["data"].cell(
                    row + 2, at + 1, int(value[:-1]) / 100 if is_percent else value
                )
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
        book.save(tmp_path / f"{case}.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76",
    ]
    subprocess.run(
        [*command, *(f"{case}.xlsx" for case in CASES)], cwd=tmp_path, check=True, timeout=300
    )
    for case, labels in expected.items():
        with (tmp_path / f"{case}.csv").open(encoding="utf-8", newline="") as file:
            found = [(row["cluster"], row["cluster_name"]) for row in csv.DictReader(file)]
        assert found[: len(labels) + 1] == [*labels, ("", "")], case


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("{}.5", ["<0.5", "5 bn", "1:02:03", "12-", "(12)", "$12", "1,200", "1.2.3"]),
        ("{},5", ["1.200", "<0,5"]),
    ],
)
@pytest.mark.parametrize("is_fitted", [False, True])
def test_a_number_that_a_rule_cannot_read_gives_no_label(usual, odd, is_fitted, tmp_path):
    cells = [usual.format(n * n % 97) for n in range(60)]
    known = pd.DataFrame({"a": cells + odd[:1] * (is_fitted and "<" in odd[0])})
    written(scene_of(known.assign(b=known.index % 7 * 1.5)), tmp_path / "rule.sql")
    new = pd.DataFrame({"a": [*odd, cells[0], "n/a", ""], "b": 1.5})
    query = (tmp_path / "rule.sql").read_text("utf-8")
    with closing(sqlite3.connect(":memory:")) as lite, duckdb.connect() as duck:
        new.to_sql("data", lite, index=False)
        duck.from_df(new.astype({"a": object})).create("data")
        for database in (lite, duck):
            unlabelled = {row[0] for row in database.execute(query).fetchall() if row[-2] is None}
            assert unlabelled == {*odd}


def test_thousands_that_a_database_took_for_a_fraction_give_no_label(tmp_path):
    known = prices(0).assign(rent=lambda frame: frame.rent.str.removesuffix(" €"))
    written(scene_of(known), tmp_path / "rule.sql")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE data (rent NUMERIC, bills)")
        database.execute("INSERT INTO data VALUES ('1.050', '400,10'), ('850', '400,10')")
        found = database.execute((tmp_path / "rule.sql").read_text("utf-8"))
        assert [row[-2] is None for row in found] == [True, False]


def test_a_rule_holds_no_row_of_the_data_and_no_text_as_a_formula(tmp_path, monkeypatch):
    monkeypatch.setattr("nearfield.export.dialects.READY_ROWS", 10)
    scene = scene_of(customers(0).assign(note="secret"))
    written(scene, tmp_path / "rule.sql")
    written(scene, tmp_path / "rule.xlsx")
    with zipfile.ZipFile(tmp_path / "rule.xlsx") as book:
        texts = [book.read(name) for name in book.namelist()]
    assert not any(b"secret" in text for text in [*texts, (tmp_path / "rule.sql").read_bytes()])
    book = openpyxl.load_workbook(tmp_path / "rule.xlsx")
    assert not any(cell.value for row in book["data"]["A2:K11"] for cell in row)
    assert {cell.data_type for row in book["rule"] for cell in row} <= {"s", "n"}


def test_a_rule_of_grouped_rows_says_which_table_it_takes(tmp_path):
    orders = "customer_id,amount\n" + "".join(f"C{n % 40},{n * n % 97}.5\n" for n in range(300))
    written(with_one_row_per(table_scene(read_text(orders)), "customer_id"), tmp_path / "rule.sql")
    text = (tmp_path / "rule.sql").read_text("utf-8")
    assert "one row for each customer_id" in text and "Total amount: Total (amount)." in text


@pytest.mark.parametrize(
    ("frame", "settings", "reason"),
    [
        (
            pd.DataFrame({"t": [f"what about order w{n}x of mine" for n in range(60)]}),
            {},
            "free text",
        ),
        (curves(0).assign(h0=[f"{n}:00:07" for n in range(200)]), {}, "0:00:07"),
        (curves(0), {"kmeans.metric": "chebyshev"}, "this distance"),
        (curves(0), {"mode": "regression"}, "Choose k-means"),
    ],
)
def test_what_cannot_be_written_is_refused(frame, settings, reason, tmp_path):
    with pytest.raises(InputError, match=reason):
        written(scene_of(frame), tmp_path / "rule.sql", settings)
    assert not [*tmp_path.iterdir()]


def test_the_command_line_writes_a_rule_beside_an_export(tmp_path, capsys):
    source, rule, export = (tmp_path / name for name in ("in.csv", "rule.sql", "out.csv"))
    places(0).to_csv(source, index=False)
    assert main([str(source), "--rule", str(rule), "--export", str(export)]) == 0
    with duckdb.connect() as database:
        database.read_csv(source).create("data")
        found = database.sql(rule.read_text("utf-8")).df().sort_values("lat").cluster
    assert found.tolist() == pd.read_csv(export).sort_values("lat").cluster.tolist()
    assert main([str(source), "--rule", str(source)]) == 2
    assert ".sql, .xlsx" in capsys.readouterr().err
