"""Filters and one row for each value, held to plain Python, through edits, files and scripts."""

import runpy
import zipfile
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import numpy as np
import pytest

from nearfield import Aggregate, Filter, InputError, Shaping, read_table
from nearfield.analysis.run import final_result, with_names_carried
from nearfield.data.reading import read_text
from nearfield.export.results import NewRows, labelled_original_rows, labelled_table
from nearfield.export.script import write_script
from nearfield.export.tables import table_as_text
from nearfield.scene import edits
from nearfield.scene.columns import with_ignored
from nearfield.scene.difference import Difference
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import open_scene, read_again
from nearfield.scene.shaping import with_filter, with_one_row_per, with_shaping
from nearfield.scene.typed import with_cells
from nearfield.summary.run import final_summary

HEADER = "order_id,order_date,customer_id,region,amount,discount"
SOUTH, WEST = (Filter("region", "=", (name,)) for name in ("South", "West"))
LATE = Filter("order_date", ">=", ("2024-06-29",))


def orders(customers=60, seed=0):
    """Return order lines of customers who spend about 10, 100 or 1,000 a line."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(customers):
        for order in range(4):
            day = date(2024, 1, 1) + timedelta(90 * order + int(rng.integers(80)))
            for _ in range(2):
                amount = round(10 ** (1 + number % 3) * rng.uniform(0.9, 1.1), 2)
                region, discount = ("South", "West")[number % 2], rng.integers(3) / 10
                rows.append((f"O{number}-{order}", day, f"C{number}", region, amount, discount))
    return rows


def written(path, rows):
    path.write_text("\n".join([HEADER, *(",".join(map(str, row)) for row in rows)]))
    return path


@pytest.fixture
def scene(tmp_path):
    return open_scene(written(tmp_path / "orders.csv", orders()))


def cells(table, name):
    column = table.columns[table.names.index(name)]
    return [column.text_at(row) for row in range(len(table))]


def as_text(scene):
    return table_as_text(scene.dataset.flattened, verbatim=True)[0]


def by_amount(scene):
    names = scene.dataset.table.names
    return with_ignored(scene, [at for at, name in enumerate(names) if "amount" not in name and at])


def named(scene):
    """Name the clusters by their amounts."""
    result = final_result(scene.dataset, scene.panes[0])
    ranks = result.model.cluster_centers_[:, 0].argsort().argsort()
    names = [("small", "middle", "large")[rank] for rank in ranks]
    return scene.with_pane(0, result.with_names(scene.panes[0], names))


def names_by_customer(scene):
    table = labelled_table(final_result(scene.dataset, scene.panes[0]), scene.panes[0])
    return set(zip(cells(table, "customer_id"), cells(table, "cluster_name"), strict=True))


def are_rightly_named(scene):
    pairs = names_by_customer(scene)
    return all(name == ("small", "middle", "large")[int(who[1:]) % 3] for who, name in pairs)


MIXED = """\
n,day,size,note
1,2015-12-31,low,a=b
2.5,2016-01-01,high,North
,2016-12-31,medium,
10,,low,north
"""


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("n < 2.5", [0]),
        ("n<=2.5", [0, 1]),
        ("N > 2", [1, 3]),
        ("n == 10.0", [3]),
        ("n != 1", [1, 2, 3]),
        ("n =", [2]),
        ("day = 2016", [1, 2]),
        ("day <= 2016", [0, 1, 2]),
        ("day > 2016-01", [2]),
        ("day < 2016-01-01", [0]),
        ("day != ''", [0, 1, 2]),
        ("size >= medium", [1, 2]),
        ("note = a=b", [0]),
        ("note = North", [1]),
        ('"note" = NORTH', [1, 3]),
    ],
)
def test_a_filter_keeps_the_rows_that_it_says(text, rows):
    table = read_text(MIXED)
    assert np.flatnonzero(Filter.parse(text, table.names).keeps(table)).tolist() == rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("colour = red", "no column named colour"),
        ("n", "is no filter"),
        ("n > many", "holds numbers"),
        ("day > 2016-13", "holds dates"),
        ("note > a", "Use = or !="),
        ("n > 10", "No rows would be left with “n is over 10”"),
    ],
)
def test_a_bad_filter_is_refused(text, words):
    table = read_text(MIXED)
    with pytest.raises(InputError, match=words):
        Shaping((Filter.parse(text, table.names),)).apply(table)


def test_the_aggregates_match_plain_python(scene):
    scene = with_filter(with_one_row_per(scene, "Customer ID"), LATE)
    shaping = scene.dataset.shaped.shaping
    more = (Aggregate("rows"), Aggregate("greatest", "amount"), Aggregate("least", "amount"))
    more += (Aggregate("share", "discount", "0.1"), Aggregate("commonest", "discount"))
    more += (Aggregate("last", "order_date"),)
    made = with_shaping(scene, replace(shaping, aggregates=shaping.aggregates + more))
    table, own = made.dataset.flattened, defaultdict(list)
    for row in (row for row in orders() if row[1] >= date(2024, 6, 29)):
        own[row[2]].append(row)
    latest = max(row[1] for rows in own.values() for row in rows)
    expected = {
        "Days since last order": lambda rows: (latest - max(row[1] for row in rows)).days,
        "Orders": lambda rows: len({row[0] for row in rows}),
        "Total amount": lambda rows: sum(row[4] for row in rows),
        "Mean discount": lambda rows: np.mean([row[5] for row in rows]),
        "Rows": len,
        "Greatest amount": lambda rows: max(row[4] for row in rows),
        "Least amount": lambda rows: min(row[4] for row in rows),
        "Share of 0.1 in discount": lambda rows: np.mean([row[5] == 0.1 for row in rows]),
        "Commonest discount": lambda rows: Counter(row[5] for row in rows).most_common(1)[0][0],
    }
    assert cells(table, "customer_id") == list(own) and table.names[0] == "customer_id"
    for name, reference in expected.items():
        assert [*map(float, cells(table, name))] == pytest.approx([*map(reference, own.values())])
    assert cells(table, "First order") == [str(rows[0][1]) for rows in own.values()]
    assert cells(table, "Last order") == [str(rows[-1][1]) for rows in own.values()]
    assert cells(table, "region") == [rows[0][3] for rows in own.values()]
    assert table.roles[:7] == ("id", *["feature"] * 4, "ignored", "ignored")


def test_rows_without_a_key_are_in_no_group_and_long_keys_stay_apart():
    table = read_text("id,x\n90071992547409931,1\n,2\n90071992547409932,4\n90071992547409931,8\n")
    made = Shaping(per="id", aggregates=(Aggregate("total", "x"),)).apply(table)
    assert cells(made, "Total x") == ["9", "4"]


@pytest.mark.parametrize("levels", [3, 40])
def test_the_commonest_category_is_the_first_of_the_commonest(levels):
    rng = np.random.default_rng(levels)
    pairs = [(f"k{key}", f"v{value}") for key, value in rng.integers((30, levels), size=(400, 2))]
    table = read_text("\n".join(["key,kind", *map(",".join, pairs), "k1,", "alone,"]))
    aggregates = (Aggregate("commonest", "kind"), Aggregate("different", "kind"))
    made, own = Shaping(per="key", aggregates=aggregates).apply(table), defaultdict(Counter)
    for key, value in pairs:
        own[key][value] += 1
    assert cells(made, "Commonest kind") == [
        *(one.most_common(1)[0][0] for one in own.values()),
        "",
    ]
    assert cells(made, "Different kind") == [*(str(len(one)) for one in own.values()), "0"]


def test_an_unticked_box_is_a_value():
    table = read_text("key,box\na,\na,\na,Bus\nb,Bus\nb,Bus\nb,\n")
    made = Shaping(per="key", aggregates=(Aggregate("commonest", "box"),)).apply(table)
    assert cells(made, "Commonest box") == ["", "Bus"]


def test_a_filter_on_an_aggregate_applies_after_the_grouping(scene):
    scene = with_filter(
        with_one_row_per(scene, "customer_id"), Filter("Total amount", ">", ("500",))
    )
    assert len(scene.dataset) == 40
    assert len(with_one_row_per(scene, None).dataset) == 480


def test_a_filtered_table_gives_the_result_of_its_rows_alone(scene, tmp_path):
    alone = open_scene(
        written(tmp_path / "south.csv", [row for row in orders() if row[3] == "South"])
    )
    roles = scene.dataset.table.roles
    alone = replace(alone, dataset=edits.assign_roles(alone.dataset, roles))
    found, wanted = (
        final_result(one.dataset, one.panes[0]) for one in (with_filter(scene, SOUTH), alone)
    )
    assert np.array_equal(found.model.labels_, wanted.model.labels_)


@pytest.mark.parametrize("per", [None, "customer_id"])
def test_edits_outlast_filters_roles_a_save_and_an_undo(scene, tmp_path, per):
    scene = with_filter(with_one_row_per(scene, per), SOUTH)
    names, (first, second) = scene.dataset.table.names, scene.dataset.ids[[0, -1]]
    amount = next(at for at, name in enumerate(names) if "amount" in name)
    dataset = with_cells(scene.dataset, [amount, "class"], np.array([first]), [["777", "kept"]])
    edited = replace(scene, dataset=edits.erase(dataset, np.array([second])))
    west = with_ignored(with_filter(edited, WEST, SOUTH), [amount + 1])
    assert as_text(Difference.between(west, edited).applied_to(west)) == as_text(edited)
    save_scene(west, tmp_path / "west.nearfield")
    reopened = load_scene(tmp_path / "west.nearfield")
    assert as_text(reopened) == as_text(west) and "777" not in as_text(west)
    table = with_filter(reopened, SOUTH, WEST).dataset.flattened
    assert len(table) == len(scene.dataset) - 1 and table.roles[amount + 1] == "ignored"
    assert (
        table.columns[amount].numbers[0] == 777 and table.columns[table.label].text_at(0) == "kept"
    )
    assert np.array_equal(
        table.columns[amount].numbers[1:], scene.dataset.flattened.columns[amount].numbers[1:-1]
    )


def test_a_scene_holds_nothing_of_an_erased_customer(scene, tmp_path):
    scene = with_one_row_per(scene, "customer_id")
    save_scene(
        replace(scene, dataset=edits.erase(scene.dataset, np.array([57]))), tmp_path / "a.nearfield"
    )
    with zipfile.ZipFile(tmp_path / "a.nearfield") as archive:
        whole = b"".join(map(archive.read, archive.namelist()))
    assert b"C58" in whole and b"C57" not in whole and b"O57-" not in whole


@pytest.mark.parametrize("per", [None, "customer_id"])
def test_names_outlast_every_change_of_filter(scene, per):
    scene = named(by_amount(with_filter(with_one_row_per(scene, per), SOUTH)))
    for new, old in ((WEST, SOUTH), (None, WEST), (LATE, None), (None, LATE)):
        scene = with_names_carried(scene, with_filter(scene, new, old))
        assert are_rightly_named(scene)


@pytest.mark.filterwarnings("error")
def test_names_are_kept_when_no_row_is_left(scene):
    scene = named(by_amount(scene))
    empty = replace(scene, dataset=edits.erase(scene.dataset, scene.dataset.ids))
    assert with_names_carried(scene, empty).panes == scene.panes


def test_reading_again_replays_everything_on_the_new_rows(scene, tmp_path):
    scene = named(by_amount(with_filter(with_one_row_per(scene, "customer_id"), SOUTH)))
    save_scene(scene, tmp_path / "a.nearfield")
    scene, path = load_scene(tmp_path / "a.nearfield"), tmp_path / "orders.csv"
    assert not scene.dataset.table.source.differs_from(path)
    path.write_text(path.read_text().replace("South", "Sooth", 1))
    assert scene.dataset.table.source.differs_from(path)
    written(path, orders(90, seed=1)[::-1])
    again = with_names_carried(scene, read_again(scene, partial(read_table, path)))
    assert len(again.dataset) == 45 and again.dataset.table.roles == scene.dataset.table.roles
    assert are_rightly_named(again)
    path.write_text(path.read_text().replace("region", "area"))
    with pytest.raises(InputError, match="no column named region"):
        read_again(scene, partial(read_table, path))


def test_the_clusters_go_onto_the_original_rows_and_onto_another_file(scene, tmp_path):
    scene = named(by_amount(with_filter(with_one_row_per(scene, "customer_id"), LATE)))
    result, wanted = final_result(scene.dataset, scene.panes[0]), names_by_customer(scene)
    rows = labelled_original_rows(result, scene.panes[0])
    assert cells(rows, "order_id") == [row[0] for row in orders() if row[1] >= date(2024, 6, 29)]
    other = written(tmp_path / "other.csv", orders()[::-1])
    other.write_text(other.read_text().replace("amount", "Amount"))
    new = NewRows.of(result, scene.panes[0], read_table(other)).table
    assert len(new) == 60
    for table in (rows, new):
        assert (
            set(zip(cells(table, "customer_id"), cells(table, "cluster_name"), strict=True))
            == wanted
        )


@pytest.mark.parametrize("per", [None, "customer_id"])
def test_the_script_shapes_the_file_itself(scene, tmp_path, capsys, per):
    scene = with_filter(with_one_row_per(scene, per), SOUTH)
    result = final_result(scene.dataset, scene.panes[0])
    assert write_script(result, tmp_path / "run.py") is None
    runpy.run_path(str(tmp_path / "run.py"))
    assert capsys.readouterr().out.split() == [*map(str, result.model.labels_)]


def test_labels_that_were_given_here_follow_their_rows_into_a_newer_file(scene, tmp_path):
    scene = with_one_row_per(scene, "customer_id")
    scene = replace(scene, dataset=with_cells(scene.dataset, ["class"], np.array([7]), [["rude"]]))
    path = written(tmp_path / "orders.csv", orders(90, seed=1)[::-1])
    table = read_again(scene, partial(read_table, path)).dataset.flattened
    pairs = zip(cells(table, "customer_id"), cells(table, "label"), strict=True)
    assert [pair for pair in pairs if pair[1]] == [("C7", "rude")]


def test_the_summary_says_which_rows_it_covers(scene):
    scene = with_filter(with_one_row_per(scene, "customer_id"), SOUTH)
    summary = final_summary(final_result(scene.dataset, scene.panes[0]), scene.panes[0])
    assert str(summary.lead).endswith(
        "Only these rows: region is South. "
        "One row for each customer_id: 30, made from 240 of 480 rows."
    )
