import numpy as np
import pytest

from nearfield.data.table import Column, Table
from nearfield.scene.dataset import Dataset
from tests.core.summary.summaries import section, summary_of

GROUPS = np.repeat([0, 1, 2], [60, 240, 300])


def described_by(*columns):
    fitted = Column.of_numbers("score", 100.0 * GROUPS + np.arange(600) % 17)
    result, summary = summary_of(Dataset.of(Table([fitted, *columns])), "kmeans", k=3)
    order = result.model.labels_[[0, 60, 300]]
    rows = section(summary, "The groups side by side").grid.rows
    return summary, {str(name): [whole, *(own[at] for at in order)] for name, whole, *own in rows}


def test_an_amount_has_its_totals_and_the_lead_says_who_brings_them():
    profit = np.array([500.0, 20, -5])[GROUPS] + np.arange(600) % 20 - 9.5
    age = 20.0 + np.arange(600) % 50
    summary, lines = described_by(
        Column.of_numbers("Profit", profit, "ignored"), Column.of_numbers("age", age, "ignored")
    )
    assert [cell.value for cell in lines["Profit, mean"]] == pytest.approx([55.5, 500, 20, -5])
    assert [*map(str, lines["Profit, total"])] == ["33,300", "30,000", "4,800", "−1,500"]
    assert str(lines["Profit, share of the total"][1]) == "90%"
    assert "age, mean" in lines and "age, total" not in lines
    assert "has 10% of the rows and 90% of all “Profit”" in str(summary.lead)
    assert "it totals −1,500" in str(summary.lead)


def test_a_loss_is_not_told_without_the_name_of_its_column():
    profit = np.array([-5.0, 20, 20])[GROUPS] + np.arange(600) % 20 - 9.5
    summary, _ = described_by(Column.of_numbers("Profit", profit, "ignored"))
    before, loss, _ = str(summary.lead).partition("it totals −300")
    assert loss and "“Profit”" in before


def test_only_differences_beyond_chance_are_marked():
    rng = np.random.default_rng(0)
    noise = [Column.of_numbers(f"n{at}", rng.lognormal(0, 2, 600), "ignored") for at in range(20)]
    rare = [
        Column.of_classes(f"r{at}", ["no", "yes"], rng.random(600) < 0.02, "ignored")
        for at in range(20)
    ]
    real = Column.of_numbers("real", rng.normal(GROUPS == 0), "ignored")
    _, lines = described_by(*noise, *rare, real)
    marked = {name for name, cells in lines.items() if any(cell.side for cell in cells)}
    assert marked == {"score, mean", "real, mean"} and str(lines["real, mean"][1]).startswith("▲")


def test_ratings_show_means_and_coded_answers_show_shares():
    rng = np.random.default_rng(0)
    ratings = [Column.of_numbers(name, rng.integers(1, 6, 600), "ignored") for name in "abc"]
    region = Column.of_numbers("q9", np.where(GROUPS, rng.integers(1, 10, 600), 7), "ignored")
    _, lines = described_by(*ratings, region)
    assert lines["a, mean"][0].value == pytest.approx(ratings[0].numbers.mean())
    assert str(lines["q9 = 7"][1]) == "▲ 100%" and not {"q9, mean", "a = 1"} & {*lines}


def test_a_card_and_the_table_give_one_figure_and_the_measures_are_named_last():
    summary, _ = described_by()
    table = {str(row[0]): row[2:] for row in section(summary, "The groups side by side").grid.rows}
    assert [card.facts[0].value.value for card in summary.cards] == [
        cell.value for cell in table["score, mean"]
    ]
    *earlier, last = summary.sections
    assert "Jaccard" in str([str(row[0]) for row in last.grid.rows])
    assert not any("Jaccard" in str(each.note) for each in earlier)


def test_classes_are_told_by_their_share_of_each_value():
    products = np.repeat([1, 2, 3], [300, 240, 60])
    left = np.arange(600) % 6 < np.array([1, 1, 5])[products - 1]
    columns = [Column.of_numbers("products", products), Column.of_classes("left", "ny", left)]
    _, summary = summary_of(Dataset.of(Table(columns)), "knn")
    found = section(summary, "How the classes differ")
    assert "Of the rows with products = 3, 83% are “y”." in str(found.note)
    assert found.charts[0].shares.ravel() == pytest.approx([1 / 6, 1 / 6, 5 / 6])


def test_a_rate_that_falls_and_rises_along_a_scale_comes_first():
    rng = np.random.default_rng(0)
    products, active = np.repeat([1, 2, 3], [1500, 1350, 150]), rng.integers(2, size=3000)
    left = rng.random(3000) < np.array([0.22, 0.03, 0.75])[products - 1] + 0.12 * active
    columns = [Column.of_numbers("active", active), Column.of_numbers("products", products)]
    table = Table([*columns, Column.of_classes("left", "01", left)])
    found = section(summary_of(Dataset.of(table), "knn")[1], "How the classes differ")
    assert str(found.note).startswith("Of the rows with products = 3,")
    assert found.charts[0].title == "products"


def test_a_block_of_ratings_leaves_room_for_who_gave_them():
    rng, kind = np.random.default_rng(0), np.arange(300) % 2
    ratings = (rng.integers(1, 4, 300) + 2 * kind for _ in range(14))
    columns = [
        Column.of_numbers("x", kind * 9 + rng.random(300)),
        *(Column.of_numbers(f"q{at}", values, "ignored") for at, values in enumerate(ratings)),
        Column.of_classes("town", ["Ayr", "Ely"], rng.integers(2, size=300), "ignored"),
    ]
    _, summary = summary_of(Dataset.of(Table(columns)), "kmeans", k=2)
    assert section(summary, "What else they differ in").charts[0].title == "town"
    assert str(section(summary, "The groups side by side").grid.rows[3][0]) == "town: Ely"


def test_a_date_is_told_by_its_years_and_a_list_by_its_items():
    def cells(name, texts):
        names, codes = np.unique(texts, return_inverse=True)
        return Column.of_classes(name, names.tolist(), codes, "ignored")

    days = [f"{2020 + group}-{1 + at % 12:02}-{1 + at % 28:02}" for at, group in enumerate(GROUPS)]
    bought = ["tea; jam", "tea", "milk; tea", "jam; eggs", "eggs", "milk; jam; eggs", "milk; eggs"]
    baskets = [bought[at % 7 if group else at % 3] for at, group in enumerate(GROUPS)]
    _, lines = described_by(cells("joined", days), cells("bought", baskets))
    assert [*map(str, lines["joined = 2020"])] == ["10%", "▲ 100%", "▼ 0%", "▼ 0%"]
    (tea,) = (cells for name, cells in lines.items() if "tea" in name)
    assert str(tea[1]) == "▲ 100%"
