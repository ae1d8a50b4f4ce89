import numpy as np
import pytest

from nearfield import silhouette_score
from nearfield.charts.groups import Shares, Spreads
from nearfield.cluster.stability import Trust
from nearfield.data.kinds import profile
from nearfield.data.table import Column
from nearfield.messages import InputError
from nearfield.pipeline.variable import Variable
from nearfield.scene.dataset import Dataset
from nearfield.summary.contrasts import contrasts
from nearfield.summary.traits import distinctive_words, suggested_names, telling
from tests.core.analysis.results import dataset_of
from tests.core.summary.summaries import customers, section, summary_of

THIRDS = np.arange(300, dtype=np.int32) // 100


def compared(groups, *columns):
    return contrasts(dict(enumerate(map(Variable.of, columns))), groups, groups.max() + 1)


def names(groups, *columns):
    return [*map(str, suggested_names(telling(compared(groups, *columns), groups.max() + 1)))]


def text(name, cells, role="ignored"):
    levels, codes = np.unique(cells, return_inverse=True)
    return Column.of_classes(name, levels.tolist(), codes, role)


def test_quartiles_and_leans_are_those_of_the_slow_way():
    rng = np.random.default_rng(0)
    groups, values = rng.integers(4, size=200).astype(np.int32), rng.poisson(6, 200).astype(float)
    values[(rng.random(200) < 0.1) | (groups == 2)] = np.nan
    (found,) = compared(groups, Column.of_numbers("n", values))
    known = values[~np.isnan(values)]
    assert found.amounts.mean == pytest.approx(known.mean())
    assert np.isnan(found.amounts.quartiles[2]).all()
    for group in (0, 1, 3):
        own = values[(groups == group) & ~np.isnan(values)]
        assert found.amounts.quartiles[group] == pytest.approx(np.percentile(own, [25, 75]))
        assert found.amounts.means[group] == pytest.approx(own.mean())
        assert found.amounts.leans[group] == pytest.approx(np.sign(own[:, None] - known).mean())


def test_a_far_value_does_not_make_a_column_telling_and_constants_and_codes_are_left_out():
    noise = np.random.default_rng(0).normal(size=(2, 300))
    noise[0, 0] = 1e9
    found = compared(
        THIRDS,
        Column.of_numbers("outlier", noise[0]),
        Column.of_numbers("constant", np.ones(300)),
        text("code", [f"c{at}" for at in range(300)]),
        Column.of_numbers("shifted", noise[1] + THIRDS),
        text("kind", np.array(["a", "b", "c"])[THIRDS]),
    )
    assert [each.name for each in found] == ["kind", "shifted", "outlier"]
    assert found[0].strength == pytest.approx(1)


def test_names_tell_of_amounts_categories_and_flags():
    spend = Column.of_numbers("total_spend", np.exp(np.arange(300) / 30))
    flag = Column.of_numbers("member", THIRDS == 2)
    town = text("town", np.array(["Ely", "Hull", "Ely"])[THIRDS])
    assert names(THIRDS, spend) == ["Low total spend", "Near the average", "High total spend"]
    assert names(THIRDS, flag, town)[1:] == ["town: Hull, member = 0", "member = 1, town: Ely"]


def test_a_name_goes_on_with_what_tells_its_group_from_those_like_it():
    noise = np.random.default_rng(0).normal(size=(3, 300))
    rich = [Column.of_numbers(name, 9 * (THIRDS == 0) + noise[at]) for at, name in enumerate("ab")]
    age = Column.of_numbers("age", np.array([0, -1, 1])[THIRDS] + 1.3 * noise[2])
    assert all("age" in name for name in names(THIRDS, *rich, age)[1:])


def test_a_group_that_another_outdoes_in_its_one_trait_says_where_it_is_average():
    noise = np.random.default_rng(0).normal(size=(2, 300))
    days = Column.of_numbers("days", np.array([0, -0.5, 9])[THIRDS] + noise[0])
    visits = Column.of_numbers("visits", np.array([0, 9, -9])[THIRDS] + noise[1])
    assert names(THIRDS, days, visits)[0] == "Low days, average visits"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_group_is_not_high_or_low_by_rank_alone_where_its_mean_is_that_of_all(sign):
    groups = np.repeat([0, 1, 2], [600, 280, 120]).astype(np.int32)
    years = sign * (np.array([5, 10.5, 33])[groups] + np.linspace(-1, 1, 20)[np.arange(1000) % 20])
    column = Column.of_numbers("years", years)
    (found,) = compared(groups, column)
    assert 0 < sign * (found.amounts.means[1] - found.amounts.mean) < 0.7  # 10.5 against 9.9
    assert sign * found.amounts.leans[1] > 0.4
    low, high = ("low", "high")[::sign]
    expected = [f"{low.title()} years", "Near the average", f"Very {high} years"]
    assert names(groups, column) == expected


def test_a_long_tail_does_not_make_a_far_lower_mean_pass_for_that_of_all():
    spend = np.array([10.0, 100, 1000])[THIRDS] + np.arange(300) % 10
    spend[-1] = 1e6
    assert names(THIRDS, Column.of_numbers("spend", spend))[0] == "Low spend"
    noise = np.random.default_rng(0).normal(size=300)
    days = Column.of_numbers("days", np.array([0, -0.5, 9])[THIRDS] + noise)
    visits = np.array([100.0, 1000, 10])[THIRDS] + np.arange(300) % 10
    visits[100] = 1e6
    assert names(THIRDS, days, Column.of_numbers("visits", visits))[0] == "Low days"


def test_a_count_that_is_mostly_low_is_told_by_its_shares():
    children = np.array([0] * 70 + [1] * 15 + [2] * 9 + [3, 4, 5, 6, 7, 8])
    (found,) = compared(np.zeros(100, np.int32), Column.of_numbers("children", children))
    assert dict(zip(found.levels.names, found.levels.whole, strict=True))["3+"] == 0.06


@pytest.mark.parametrize("k", [2, 7, 50])
def test_names_are_distinct_on_one_column_and_on_none(k):
    groups = np.arange(500, dtype=np.int32) * k // 500
    for values in (1e6 + np.arange(500) / 100, np.ones(500), np.arange(500) % 2):
        assert len({*names(groups, Column.of_numbers("x", values))}) == k


def test_distinctive_words_in_english_and_chinese():
    rng = np.random.default_rng(0)
    for subjects, filler in (
        (["card", "loan", "fee"], "my %s is"),
        (["退款", "物流", "发票"], "。%s。"),
    ):
        padding = ["".join(rng.choice([*"abcdefgh"], 3)) + " about the" for _ in THIRDS]
        cells = [f"{filler % subjects[at]} {pad}" for at, pad in zip(THIRDS, padding, strict=True)]
        column = text("comment", cells)
        assert profile(column).kind == "text"
        found = distinctive_words(column, np.arange(300), THIRDS, 3)
        assert [[word.name for word in own] for own in found] == [[each] for each in subjects]
    assert profile(text("answer", ["not at all likely", "very likely indeed"] * 50)).kind != "text"


def test_a_word_is_not_listed_again_with_an_ending():
    column = text("comment", np.array(["card cards car", "loan loaned", "fee"])[THIRDS])
    found = distinctive_words(column, np.arange(300), THIRDS, 3)
    assert [[each.name for each in own] for own in found] == [["car", "card"], ["loan"], ["fee"]]


def test_no_two_chinese_words_share_a_character_of_one_phrase():
    column = text("comment", np.array(["送货太慢", "价格便宜", "客服热情"])[THIRDS])
    for words in distinctive_words(column, np.arange(300), THIRDS, 3):
        assert words and len({*"".join(each.name for each in words)}) == 2 * len(words)


def test_the_groups_are_told_in_the_tables_own_values_with_columns_left_out_of_the_fit():
    dataset = customers()
    result, summary = summary_of(dataset, "kmeans", k=2)
    labels, spend = result.model.labels_, dataset.numbers(1)
    assert str(summary.title) == "200 rows in 2 groups" and "separate" in str(summary.lead)
    for card in summary.cards:
        fact = next(each for each in card.facts if each.name == "spend")
        assert card.size == 100 and {*labels[card.typical_ids]} == {card.number}
        assert fact.value.value == pytest.approx(np.mean(spend[labels == card.number]))
        assert fact.whole.value == pytest.approx(np.mean(spend))
    charts = {each.title: each for each in section(summary, "How the groups differ").charts}
    assert {*charts} == {"spend", "born"} and isinstance(charts["spend"], Spreads)
    assert [each.tag for each in charts["spend"].series] == [each.name for each in summary.cards]
    others = section(summary, "What else they differ in").charts
    assert {(each.title, type(each)) for each in others} == {("town", Shares), ("plan", Shares)}
    table = {str(row[0]): row[2:] for row in section(summary, "The groups side by side").grid.rows}
    born = table["born, mean"][labels[0]]
    assert born.value == pytest.approx(dataset.numbers(2)[:100].mean())
    assert "," not in str(born)  # a year
    mean = silhouette_score(result.space.X, labels)
    assert f"{mean:.3f}" in str(section(summary, "Are the groups separate?").note)
    crossed = section(summary, "Clusters against classes")
    assert "agreement is 1.000" in str(crossed.note)
    assert [*crossed.choose((labels[0], 0)).ids] == [*range(100)]


def test_the_rarer_class_is_told_by_its_share_of_each_group():
    replied = np.isin(np.arange(300), [*range(5), *range(100, 110), *range(200, 230)])
    label = Column.of_classes("replied", ["no", "yes"], replied.astype(int))
    table = dataset_of(100 * THIRDS + np.arange(300) % 7).table.with_columns([label])
    result, summary = summary_of(Dataset.of(table), "kmeans")
    low, high = (summary.cards[at].name for at in result.model.labels_[[0, -1]])
    expected = f"“replied: yes” ranges from 5% of “{low}” to 30% of “{high}”."
    assert str(section(summary, "Clusters against classes").note).startswith(expected)


def test_the_verdict_names_the_one_group_that_does_not_come_back(monkeypatch):
    tested = Trust(np.array([0.9, 0.5, 0.8]), "slices", 200)
    monkeypatch.setattr("nearfield.summary.reliability.trust", lambda *given: tested)
    _, summary = summary_of(customers(), "kmeans", k=3)
    assert str(summary.lead).endswith(f"except “{summary.cards[1].name}”.")


def test_typical_rows_do_not_repeat_one_another():
    _, summary = summary_of(dataset_of(900 * THIRDS + np.arange(300) % 25), "kmeans")
    values = [row[-1].value for row in section(summary, "Typical rows").grid.rows]
    assert sorted(values) == [start + at for start in (0, 900, 1800) for at in (11, 12, 13)]


def test_of_a_thousand_columns_the_telling_one_names_the_groups():
    X = np.random.default_rng(0).normal(size=(60, 1000))
    X[30:, 721] += 60
    _, summary = summary_of(dataset_of(X), "kmeans", k=2, features__scale="none")
    assert all(str(card.name).split(",")[0].endswith(" c721") for card in summary.cards)
    assert "Of the 1,000 columns" in str(section(summary, "How the groups differ").note)


@pytest.mark.parametrize(("columns", "is_low"), [(30, False), (600, True)])
def test_a_low_silhouette_of_separate_groups_is_explained(columns, is_low):
    X = np.random.default_rng(0).normal(size=(200, columns))
    X[100:, :30] += 3
    _, summary = summary_of(dataset_of(X), "kmeans", k=2, features__scale="none")
    assert str(summary.lead).startswith("The groups are separate")
    assert ("score low" in str(section(summary, "Are the groups separate?").note)) == is_low


def test_embeddings_are_named_by_their_texts():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 60)) + 3 * np.eye(3).repeat(20, axis=1)[THIRDS]
    topics = ["my card was stolen", "my loan was refused", "my rent was late"]
    asked = text("text", [f"{topics[at]} {row}" for row, at in enumerate(THIRDS)])
    _, summary = summary_of(Dataset.of(dataset_of(X).table.with_columns([asked])), "kmeans")
    found = {str(card.name) for card in summary.cards}
    assert found == {"About card, stolen", "About loan, refused", "About late, rent"}
    for card in summary.cards:
        word = card.facts[0]
        assert word.name in str(card.name) and (str(word.value), str(word.whole)) == ("100%", "33%")
    assert str(summary.sections[0].title) == "Distinctive words in “text”"


def test_the_method_names_columns_that_the_window_only_counts():
    _, summary = summary_of(dataset_of(np.random.default_rng(0).random((30, 9))), "kmeans")
    assert str(section(summary, "How this was made").note).count("c7, c8.") == 1


def test_too_many_groups_are_refused():
    with pytest.raises(InputError, match="up to 256 groups"):
        summary_of(dataset_of(np.arange(300)), "kmeans", k=257, refine=False)
