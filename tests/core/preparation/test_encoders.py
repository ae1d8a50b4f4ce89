"""Dates, circles, lists, text and shapes, through the public transformer."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from nearfield import InputError, KMeans, KNeighborsClassifier, TablePreparation, read_table
from nearfield.analysis.doubts import differ_only_by_level
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.data.table import Table
from nearfield.pipeline.text import TextEmbedding
from nearfield.pipeline.variable import columns_of
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import Dataset
from nearfield.scene.opening import table_scene
from tests.core.summary.summaries import summary_of

TOPICS = {
    "english": ["refund invoice charged payment", "password login locked reset", "parcel courier"],
    "chinese": ["退款 发票 扣费 付款", "密码 登录 锁定 重置", "包裹 快递 延误 地址"],
}
FILLERS = {
    "english": "please the my help today with again",
    "chinese": "请问 我的 今天 谢谢 怎么 已经",
}


def sentences(language, rows=150):
    rng, group = np.random.default_rng(0), np.arange(rows) % 3
    words = (
        [*rng.choice(TOPICS[language][at].split(), 3), *rng.choice(FILLERS[language].split(), 4)]
        for at in group
    )
    space = " " * (language == "english")
    return [space.join(rng.permutation(each)) for each in words], group


def groups_of(table, **options):
    X = TablePreparation(clustering=True, **options).fit_transform(table)
    return KMeans(3, random_state=0).fit_predict(X)


def test_a_date_becomes_a_trend_and_three_circles():
    when = pd.Series(pd.date_range("2020-01-01", periods=3000, freq="7h"))
    preparation = TablePreparation().set_output(transform="pandas")
    X = preparation.fit_transform(pd.DataFrame({"when": when}))
    assert X.shape[1] == 11 and np.corrcoef(X["when"], np.arange(3000))[0, 1] > 0.9999
    np.testing.assert_allclose(X["when (hour sin)"], np.sin(when.dt.hour * np.pi / 12), atol=1e-9)
    np.testing.assert_allclose(X["when (hour cos 3)"], np.cos(when.dt.hour * np.pi / 4), atol=1e-9)
    np.testing.assert_allclose(X["when (weekday cos)"], np.cos(when.dt.day_of_week * np.pi / 3.5))
    written_otherwise = {"when": [*when.dt.strftime("%d.%m.%Y %H:%M")[:100], None]}
    new = preparation.transform(written_otherwise).to_numpy()
    np.testing.assert_allclose(new[:100], X[:100])
    assert new[100] == pytest.approx(0, abs=0.01)


def test_in_k_means_a_date_only_describes_until_it_is_chosen():
    days = pd.date_range("2020-01-01", periods=90).strftime("%Y-%m-%d").tolist()
    table = {"day": days, "spend": np.random.default_rng(0).random(90)}

    def names(table, **options):
        return [*TablePreparation(clustering=True, **options).fit(table).get_feature_names_out()]

    assert names(table) == ["spend"]
    assert "day" in names(table, treatments={"day": "date"}) and "day" in names({"day": days})
    with pytest.raises(InputError, match="Cannot treat 'spend' as 'date'"):
        names(table, treatments={"spend": "date"})


def test_hours_lie_on_a_circle():
    rng, group = np.random.default_rng(0), np.arange(300) % 3
    hours = (8 * group + rng.integers(-2, 3, 300)) % 24
    assert adjusted_rand_score(group, groups_of({"hour": hours})) == 1
    assert adjusted_rand_score(group, groups_of({"v": hours})) < 0.8
    assert adjusted_rand_score(group, groups_of({"v": hours}, treatments={"v": "cycle"})) == 1
    noise = {"a": rng.normal(size=300), "b": rng.normal(size=300)}
    assert adjusted_rand_score(group, groups_of({"hour": hours, **noise})) > 0.9


def test_each_item_of_a_list_is_a_flag_and_a_blank_ticks_nothing():
    cells = ["Bus;Car", "Car; Walk", "Walk;Bus;Car", "Car;Bus", "Bus", None] * 5
    preparation = TablePreparation().fit({"uses": cells})
    assert [*preparation.get_feature_names_out()] == ["uses=Bus", "uses=Car", "uses=Walk"]
    new = {"uses": ["walk;Tram", None, "Car;Bus"]}
    assert preparation.transform(new).tolist() == [[0, 0, 1], [0, 0, 0], [1, 1, 0]]
    assert preparation.has_features({"uses": cells}).all()


def test_the_text_embedding_keeps_the_cosines_of_scikit_learns_tf_idf():
    texts = sentences("english", 40)[0]
    weighted = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, min_df=2)
    expected, found = weighted.fit_transform(texts), TextEmbedding.fit(texts, 100).transform(texts)
    np.testing.assert_allclose(found @ found.T, (expected @ expected.T).toarray(), atol=0.02)


@pytest.mark.parametrize("language", TOPICS)
def test_sentences_alone_are_clustered_and_named_by_their_words(language):
    texts, group = sentences(language)
    labels = groups_of({"text": texts})
    assert adjusted_rand_score(group, labels) > 0.95
    table = Table(columns_of({"text": texts}, features_only=True).values())
    result, summary = summary_of(Dataset.of(table), "kmeans", k=3)
    for card in summary.cards:
        topic = TOPICS[language][group[result.model.labels_ == card.number][0]]
        words = str(card.name).removeprefix("About ").split(", ")
        assert len(words) >= 2 and {*words[:2]} <= {*topic.split()}


def test_text_that_has_nothing_known_is_all_zero():
    preparation = TablePreparation().fit({"text": sentences("english")[0]})
    assert not preparation.transform({"text": [None, "", "!!!", "zzzz"]}).any()
    assert TextEmbedding.fit([], 5).transform(["any"]).shape == (1, 0)


def test_the_published_figures_on_real_sentences(reference_data):
    table = read_table(reference_data / "tables/banking_embeddings.parquet")
    column = table.columns[table.names.index("text")]
    texts = {"text": column.cells.texts(0, len(column)).to_list()}
    y, tested = table.columns[table.label].classes().codes, np.arange(len(table)) % 3 == 0
    X = TablePreparation().fit_transform(texts)
    assert KNeighborsClassifier().fit(X[~tested], y[~tested]).score(X[tested], y[tested]) > 0.82
    X = TablePreparation(clustering=True).fit_transform(texts)
    assert adjusted_rand_score(y, KMeans(20, random_state=0).fit_predict(X)) > 0.42


def curves(kind):
    rng, group = np.random.default_rng(0), np.arange(150) % 3
    peaks = np.arange(12) // 4 == group[:, None]
    if kind == "amounts":
        return (3 + peaks + 0.1 * rng.random((150, 12))) * rng.uniform(1, 20, (150, 1)), group
    return 1 + peaks + rng.integers(0, 9, (150, 1)), group


@pytest.mark.parametrize("kind", ["amounts", "ratings"])
def test_groups_that_differ_only_by_level_give_way_to_shapes(kind):
    X, group = curves(kind)
    frame = pd.DataFrame(X, columns=[f"h{at}" for at in range(12)])
    frame.iloc[0, 5] = np.nan
    scene = table_scene(read_text(frame.to_csv(index=False), roles=["feature"] * 12))
    by_level = final_result(scene.dataset, scene.panes[0])
    assert differ_only_by_level(by_level.space, by_level.model.labels_)
    assert not differ_only_by_level(by_level.space, group)
    by_shape = final_result(scene.dataset, with_setting(scene.panes[0], "features.shapes", True))
    assert adjusted_rand_score(group, by_shape.model.labels_) == 1
    assert adjusted_rand_score(group, groups_of(frame, shapes=True)) == 1
