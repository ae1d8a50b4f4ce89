import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from nearfield import InputError, KMeans, KNeighborsClassifier, TablePreparation
from nearfield.data.ordinals import in_order
from nearfield.data.reading import read_text


def mixed(rows=300):
    rng = np.random.default_rng(0)
    group = np.arange(rows) % 2
    frame = pd.DataFrame(
        {
            "age": rng.normal(40, 8, rows).round(1),
            "spend": np.exp(rng.normal(5 + 2 * group, 1.2)).round(2),
            "complained": (rng.random(rows) < 0.03).astype(int),
            "town": np.array(["Ayr", "Bath", "Cork", "Derby"])[
                2 * group + rng.integers(2, size=rows)
            ],
            "visits": rng.choice(["Often", "Never", "Sometimes", "Don't know"], rows),
            "refund": np.where(rng.random(rows) < 0.1, rng.random(rows), np.nan),
        }
    )
    frame.loc[:2, "age"] = 9999, -99, np.nan
    return frame, group


def treatments(X, **options):
    return {each.name: each for each in TablePreparation(**options).fit(X).recipe_.treatments}


def test_each_column_gets_what_it_needs():
    frame, _ = mixed()
    preparation = TablePreparation().fit(frame)
    kinds = [each.kind for each in preparation.recipe_.treatments]
    assert kinds == ["number", "log", "flag", "categories", "ordered", "unused"]
    X = pd.DataFrame(preparation.transform(frame), columns=preparation.get_feature_names_out())
    age = frame.age.mask(frame.index < 3, frame.age[3:].median())
    spend = np.arcsinh(frame.spend / frame.spend.quantile(0.25))
    visits = frame.visits.map({"Never": 0, "Sometimes": 1, "Often": 2}).fillna(1)
    for name, values in {"age": age, "spend": spend, "visits": visits}.items():
        np.testing.assert_allclose(
            X[name], (values - values.mean()) / values.std(ddof=0), atol=1e-9
        )
    np.testing.assert_allclose(X.complained, frame.complained * 2**0.5)
    assert X["town=Cork"].tolist() == (frame.town == "Cork").tolist()


def test_for_clustering_far_values_stop_and_outnumbered_categories_count_half():
    frame, _ = mixed()
    frame.loc[5, "age"] = -4000
    preparation = TablePreparation(clustering=True)
    X = preparation.fit_transform(frame)
    assert X[5, 0] == pytest.approx(-3)
    assert X[6:, 0].std() == pytest.approx(1, abs=0.05)  # the far value does not set the scale
    assert X[:, 3].max() == 0.5
    assert preparation.fit_transform(frame[["age", "town"]])[:, 1].max() == 1


def named(X, pattern="week {}"):
    return {pattern.format(at): column for at, column in enumerate(X.T)}


def is_left_alone(table, X):
    return np.array_equal(TablePreparation(clustering=True).fit_transform(table), X)


@pytest.mark.parametrize(
    ("names", "share_a_unit"),
    [
        ("length (cm)|width (cm)|depth (cm)", True),
        ("LengthCm|WidthCm|DepthCm", True),
        ("h00|h01|h02", True),
        ("Jan|Feb|March", True),
        ("x|y", True),
        ("column_1|column_2", True),
        ("length_cm|width_cm|mass_kg", False),
        ("minutes|visits|rating", False),
        ("minutes|visits", False),
        ("column_1|column_2|column_3", False),
    ],
)
def test_numbers_are_left_alone_only_if_they_plainly_share_a_unit(names, share_a_unit):
    names = names.split("|")
    X = np.random.default_rng(0).uniform(size=(200, len(names))) * [1, 2, 1.5][: len(names)]
    assert is_left_alone(dict(zip(names, X.T, strict=True)), X) == share_a_unit
    X[:, 0] *= 1000  # a heading never overrules the values
    assert not is_left_alone(dict(zip(names, X.T, strict=True)), X)


def test_ratings_embeddings_and_exercises_are_left_alone():
    rng = np.random.default_rng(0)
    ratings = rng.integers(1, 6, (200, 3))
    assert is_left_alone(dict(zip(["food", "staff", "price"], ratings.T, strict=True)), ratings)
    embedding = rng.normal(size=(200, 32)) * np.linspace(3, 1, 32)
    assert is_left_alone(embedding, embedding)
    exercise = rng.uniform(size=(30, 2)) * (1, 3)
    assert is_left_alone({"density": exercise[:, 0], "sugar": exercise[:, 1]}, exercise)


def test_the_user_can_say_whether_the_numbers_share_a_unit():
    X = np.random.default_rng(0).uniform(size=(200, 3)) * (1, 2, 100)
    assert np.array_equal(TablePreparation(same_unit=True).fit_transform(X), X)
    table = named(X[:, :2])
    assert TablePreparation(same_unit=False).fit_transform(table).std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_writing_a_column_in_another_unit_never_changes_the_groups(seed):
    rng = np.random.default_rng(seed)
    names = ["age", "spend", "visits", "rating", "weight", "delay"][: rng.integers(2, 7)]
    X = rng.normal(5, 1, (3, len(names)))[np.arange(150) % 3] + rng.normal(size=(150, len(names)))
    X = np.where(rng.random(len(names)) < 0.3, np.exp(X), X)
    X[rng.random(X.shape) < 0.02] = np.nan
    table = dict(zip(names, X.T, strict=True))
    if seed % 3 == 0:
        table["town"] = rng.choice(["Ayr", "Bath", "Cork"], 150)
    name = rng.choice(names)
    rewritten = table | {name: table[name] * rng.choice([0.001, 1 / 60, 0.45, 2.54, 12, 1000])}
    model = make_pipeline(TablePreparation(clustering=True), KMeans(3, random_state=0))
    assert np.array_equal(model.fit_predict(table), model.fit_predict(rewritten))


def test_an_age_among_ratings_does_not_decide_the_clusters():
    rng = np.random.default_rng(0)
    group = np.arange(300) % 2
    ratings = rng.integers(1, 4, (300, 8)) + 2 * group[:, None]
    X = np.column_stack([ratings, rng.integers(18, 60, 300)])
    labels = KMeans(2, random_state=0).fit_predict(
        TablePreparation(clustering=True).fit_transform(X)
    )
    assert abs(np.corrcoef(labels, group)[0, 1]) > 0.95


@pytest.mark.parametrize("origin", [0, 50])
def test_clusters_along_one_axis_keep_their_unit(origin):
    X = np.random.default_rng(0).normal(origin, size=(200, 4))
    X[:100, 0] += 12
    assert is_left_alone(named(X), X)


def test_a_long_tail_that_dwarfs_the_other_numbers_is_not_in_their_unit():
    rng = np.random.default_rng(0)
    X = {"v1": rng.normal(size=500), "v2": rng.normal(size=500), "v3": rng.lognormal(1, 1, 500)}
    assert treatments(X)["v3"].kind == "log"
    assert treatments(X | {"v3": X["v3"] / 5})["v3"].kind == "number"


def test_pixels_are_left_alone_though_the_margins_are_seldom_inked():
    rng = np.random.default_rng(0)
    chances = np.repeat([0.0005, 0.5], [20, 30])
    X = rng.integers(200, 256, (4000, 50)) * (rng.random((4000, 50)) < chances)
    assert np.array_equal(TablePreparation(clustering=True).fit_transform(X), X)


def test_two_numbers_are_never_log_transformed():
    X = np.random.default_rng(0).lognormal(0, 2, (200, 2)) * (1, 1000)
    np.testing.assert_allclose(
        TablePreparation(clustering=True).fit_transform(X), (X - X.mean(0)) / X.std(0)
    )


@pytest.mark.parametrize(
    ("others", "suspect", "is_code"),
    [
        (np.linspace(1, 5, 40), 99, True),
        (np.linspace(20_000, 90_000, 40), -99, True),
        (np.linspace(-30, 30, 40), -999.9, True),
        (np.linspace(60, 120, 40), 8888, True),
        (np.linspace(18, 80, 40), 99, False),
        (np.linspace(-60, 200, 40), -99, False),
        (np.linspace(1, 5, 40), 500, False),
        (np.linspace(1, 5, 6), 99, False),
    ],
)
def test_a_code_for_missing_looks_like_one_and_lies_far_off(others, suspect, is_code):
    column = {"v": np.append(others, suspect)}
    assert treatments(column)["v"].missing_codes == (suspect,) * is_code
    assert not treatments(column, treatments={"v": "number"})["v"].missing_codes


@pytest.mark.parametrize(
    "levels",
    [
        "Never|Rarely|Sometimes|Often|Always",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly Agree",
        "very_low|LOW|medium|high",
        "0|1|2|3+",
        "Under 18|18-24|25 to 64|65+",
        "<$10k|$10k-$50k|$50,000-$100,000|over $100k",
        "1 year|2 years|10+ years",
        "1 - Poor|2|3|4|5 - Excellent",
        "非常不同意|不同意|一般|同意|非常同意",
        "从不|偶尔|经常|总是",
        "低|中|高",
        "18岁以下|18-30岁|31-60岁|60岁以上",
        "Very unsafe|Unsafe|Neither safe or unsafe|Fairly safe|Safe|Extremely safe",
        "Not at all informed|Not very informed|Somewhat informed|Very informed",
        "Very dissatisfied|Somewhat dissatisfied|Somewhat satisfied|Very satisfied",
        "Not interested|Slightly interested|Interested|Very interested",
        "Strongly oppose|Oppose|Neutral|Favour|Strongly favour",
        "Much worse|Worse|About the same|Better|Much better",
        "Never|Once a month|Once a week|Several times a week|Every day",
        "None|1-2|3-5|6+",
        "High School|Bachelor's|Master's|PhD",
        "强烈反对|反对|中立|赞成|强烈赞成",
        "很不方便|不方便|不太方便|一般|比较方便|方便|非常方便",
        "完全不同意|不太同意|不确定|比较同意|完全同意",
        "初中|高中|大专|本科|硕士",
    ],
)
def test_ordered_answers_are_put_in_order(levels):
    assert in_order(sorted(levels.split("|"), reverse=True)) == tuple(levels.split("|"))


@pytest.mark.parametrize(
    "levels",
    [
        "red|green|blue",
        "low|high|green",
        "101|205|330",
        "Employed|Unemployed|Retired",
        "very red|very green|neutral",
        "neutral|average|same",
        "2kg|3cm|4ft",
        "1 - North|2 - South|3 - East",
    ],
)
def test_other_words_have_no_order(levels):
    assert in_order(levels.split("|")) is None


def test_very_many_levels_make_few_columns_and_names_make_none():
    rng = np.random.default_rng(0)
    shops = [f"shop {n}" for n in rng.zipf(1.3, 20_000) % 5000]
    table = {"v": rng.random(20_000), "shop": shops, "name": [f"n{n}" for n in range(20_000)]}
    X = TablePreparation(clustering=True, treatments={"shop": "categories"}).fit_transform(table)
    assert X.shape == (20_000, 65) and X[:, 1:].sum(axis=1).max() == 1
    assert treatments(table, clustering=True)["shop"].reason == "describes"
    assert treatments(table)["name"].reason == "diverse"


def test_for_prediction_every_level_with_three_rows_is_told_apart():
    shops = [f"shop {n % 600}" for n in range(1800)] + [f"stall {n}" for n in range(50)]
    assert TablePreparation().fit_transform({"shop": shops}).shape == (1850, 600)


def test_levels_that_each_have_many_rows_are_all_told_apart():
    shops = [f"shop {n % 150}" for n in range(1500)]
    assert TablePreparation().fit_transform({"shop": shops}).shape == (1500, 150)


def test_scikit_learns_own_setting_asks_for_a_frame_too():
    with sklearn.config_context(transform_output="pandas"):
        assert isinstance(TablePreparation().fit_transform(mixed()[0]), pd.DataFrame)


def test_new_rows_are_matched_by_name_and_spelling():
    frame, _ = mixed()
    preparation = TablePreparation().fit(frame)
    new = frame.iloc[[10, 10, 10], ::-1].drop(columns="refund")
    new["town"] = ["CORK", "Ely", None]
    assert preparation.transform(new)[:, 3:7].tolist() == [[0, 0, 1, 0], [0] * 4, [0] * 4]
    with pytest.raises(InputError, match="lacks the columns age"):
        preparation.transform(new.drop(columns="age"))
    with pytest.raises(InputError, match="holds text"):
        preparation.transform(new.assign(age="old"))
    with pytest.raises(InputError, match="Cannot treat"):
        TablePreparation(treatments={"town": "loud"}).fit(frame)


def test_every_kind_of_table_gives_the_same_numbers():
    frame, _ = mixed()
    expected = TablePreparation().fit_transform(frame)
    text = frame.to_csv(index=False)
    for other in (
        read_text(text, roles=["feature"] * 6),
        pl.read_csv(text.encode()),
        frame.convert_dtypes(),
        frame.astype({"town": "category"}),
        frame.to_numpy(),
    ):
        np.testing.assert_allclose(TablePreparation().fit_transform(other), expected, atol=1e-12)


def test_an_ordered_categorical_keeps_its_own_order():
    sizes = pd.Categorical(list("bcab"), categories=list("cab"), ordered=True)
    assert treatments(pd.DataFrame({"size": sizes}))["size"].levels == tuple("cab")


def test_it_works_in_a_pipeline():
    frame, group = mixed()
    voting = make_pipeline(TablePreparation(), KNeighborsClassifier())
    assert cross_val_score(clone(voting), frame, group, cv=3).mean() > 0.95
    table = read_text(frame.to_csv(index=False), roles=["feature"] * 6)
    clustering = make_pipeline(TablePreparation(clustering=True), KMeans(2, random_state=0))
    assert np.array_equal(clustering.fit_predict(table), clustering.fit_predict(frame))
    framed = TablePreparation().set_output(transform="pandas").fit_transform(frame[5:])
    assert framed.columns[3] == "town=Ayr" and framed.index[0] == 5


def test_a_full_stop_or_wide_letters_make_no_new_category():
    towns = ["Ayr", "Cork", "Bath"] * 10 + ["Ayr.", "\uff21\uff59\uff52"]
    X = TablePreparation().fit_transform({"town": towns})
    assert X[[0, -2, -1]].tolist() == [[1, 0, 0]] * 3
