"""Scores that hold on new rows, and explanations that are true."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nearfield import KNeighborsClassifier
from nearfield.analysis.run import scored_result
from nearfield.analysis.supervised import outcome_lines
from nearfield.analysis.views.projection import on_finished_map
from nearfield.data.reading import read_text
from nearfield.export.results import labelled_table
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_target
from nearfield.scene.opening import table_scene
from nearfield.tuning.choice import nested_predictions


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, rows=300, columns="abc"):
    return pd.DataFrame(rng.normal(size=(rows, len(columns))).round(3), columns=[*columns])


def opened(frame, mode="knn", **settings):
    scene = table_scene(read_text(frame.to_csv(index=False)), mode)
    scene = with_target(scene, frame.columns.get_loc("y"))
    for name, value in settings.items():
        scene = scene.with_pane(0, with_setting(scene.panes[0], f"{mode}.{name}", value))
    return scene


def scored(scene):
    return scored_result(scene.dataset, scene.panes[0])


def said(result):
    return "\n".join(map(str, outcome_lines(result)))


def test_a_column_filled_for_one_class_is_left_out_until_the_user_vouches_for_it(rng):
    frame = noise(rng).assign(y=rng.choice(["stays", "leaves"], 300))
    frame["reason"] = np.where(frame.y == "leaves", rng.choice(["price", "moved"], 300), None)
    scene = opened(frame)
    result = scored(scene)
    assert result.score.value < 0.62 and "“reason” is left out" in said(result)
    (doubt,) = result.doubts
    trusted = scored(doubt.answered(scene, doubt.answers[1]))
    assert trusted.score.value == 1 and not trusted.doubts
    assert doubt.answers[1].option == "--use reason"
    assert result.space.basis.recipe.names == trusted.space.basis.recipe.names


def test_a_few_filled_cells_that_share_the_common_class_are_no_leak(rng):
    frame = noise(rng).assign(y=np.where(np.arange(300) % 10, "usual", "rare"))
    frame["note"] = np.where(np.arange(300) % 20 == 1, "seen", None)
    assert not scored(opened(frame)).examples.leaks


@pytest.mark.parametrize(
    ("total", "left_out"),
    [
        ("d + e", "de"),
        ("d + e - f", "def"),
        ("1.19 * e", "e"),
        ("d + e + a * b", ""),
        ("2 * d + 3 * e", ""),
    ],
)
def test_columns_that_add_up_to_the_target_are_left_out(rng, total, left_out):
    frame = noise(rng, 150, "abcdef")
    result = scored(opened(frame.assign(y=frame.eval(total).round(3)), "regression"))
    names = [frame.columns[at] for leak in result.examples.leaks for at in leak.columns]
    assert names == [*left_out] and (result.score.r_squared < 0.1) == bool(left_out)


def test_a_column_that_alone_is_nearly_perfect_is_asked_about_and_scored_without(rng):
    frame = noise(rng, columns="abcd")
    scene = opened(frame.assign(y=np.where(frame.d > 0, "up", "down")))
    result = scored(scene)
    first, second = (line for line in said(result).splitlines() if line.startswith("Cross-val"))
    assert float(first[-6:-1]) > 97 and float(second[-5:-1]) < 62 and "without d:" in second
    (doubt,) = result.doubts
    assert doubt.answers[1].option == "--ignore d"
    assert scored(doubt.answered(scene, doubt.answers[1])).score.value < 0.62


def test_a_merely_good_column_stays_without_fuss(rng):
    frame = noise(rng, columns="abcd")
    result = scored(opened(frame.assign(y=frame.d + rng.normal(0, 0.3, 300) > 0)))
    assert not result.doubts and "Columns that matter most: d." in said(result)


def walks(rng):
    """Five smooth series, none of which says anything about another."""
    return noise(rng, 529, "abcdy").rolling(15).sum().rolling(16).sum().dropna().round(3)


def test_a_log_is_scored_on_stretches_of_time(rng):
    frame = walks(rng).assign(when=pd.date_range("2024-03-01", periods=500, freq="h"))
    result = scored(opened(frame, "regression"))
    assert result.score.r_squared < 0.3 and "The rows follow “when”" in said(result)
    assert (np.diff(result.score.folds) >= 0).all()


@pytest.mark.parametrize(
    ("mode", "tune"), [("regression", True), ("regression", False), ("knn", True)]
)
def test_a_log_whose_time_alone_gives_the_answer_away_is_scored_on_stretches(rng, mode, tune):
    walk = rng.normal(size=300).cumsum()
    y = walk.round(2) if mode == "regression" else np.where(walk > np.median(walk), "high", "low")
    frame = noise(rng, columns="abcdef").assign(when=pd.date_range("2024-03-01", periods=300), y=y)
    result = scored(opened(frame, mode, tune=tune))
    assert not result.split.is_in_order and "The rows follow “when”" in said(result)
    assert not scored(opened(frame.assign(y=rng.permutation(y)), mode, tune=tune)).split.time


def test_a_short_log_is_also_scored_with_each_stretch_left_out_of_tuning(rng):
    frame = walks(rng).assign(when=pd.date_range("2024-03-01", periods=500, freq="h"))
    result = scored(opened(frame, "regression"))
    task, last = result.split.task, result.split.folds.fold_of_row == 4
    nested = nested_predictions(task, learns=True)
    assert f"left out of tuning: {task.score(nested):z.2f}" in said(result)
    other_answers = replace(task, y=np.where(last, -task.y, task.y))
    assert (nested_predictions(other_answers, learns=True)[last] == nested[last]).all()


def test_a_class_of_one_row_is_not_the_rare_class_that_is_reported(rng):
    frame = noise(rng).assign(y=["lone"] + ["rare"] * 29 + ["usual"] * 270)
    assert "of the 29 rows of “rare”" in said(scored(opened(frame)))
    frame["y"] = ["lone"] + ["p"] * 139 + ["q"] * 160
    assert "It finds" not in said(scored(opened(frame)))


def test_without_a_time_the_stretches_stand_beside_the_headline(rng):
    result = scored(opened(walks(rng), "regression"))
    (other,) = map(str, result.findings.other_scores)
    assert result.score.r_squared > 0.8 and "stretches" in other and float(other.split()[-1]) < 0.3


def test_independent_rows_in_order_of_class_and_date_are_shuffled(rng):
    frame = noise(rng, columns="abcde").assign(y=np.repeat(["p", "q", "r"], 100))
    frame["a"] += np.repeat([0, 3, 6], 100)
    frame.insert(0, "id", [f"S{row // 10}-{row}" for row in range(300)])
    result = scored(opened(frame))
    assert not (result.split.subjects or result.split.is_in_order)


@pytest.mark.parametrize("name", ["P{:02}_{}", "plot {}, rep{}"])
def test_replicates_that_share_a_stem_are_held_out_together(rng, name):
    frame = (
        noise(rng, 40, "abcde")
        .assign(y=np.resize(["ill", "well"], 40))
        .loc[np.repeat(range(40), 6)]
    )
    frame[[*"abcde"]] += rng.normal(0, 0.05, (240, 5)).round(3)
    frame.insert(0, "sample_id", [name.format(row // 6, row % 6) for row in range(240)])
    result = scored(opened(frame.sample(frac=1, random_state=0)))
    assert result.score.value < 0.75 and "starts alike" in said(result)


def test_duplicates_are_found_among_columns_of_few_values(rng):
    frame = pd.DataFrame(rng.integers(5, size=(300, 3)), columns=[*"abc"])
    frame["y"] = rng.normal(size=300).round(4)
    result = scored(opened(pd.concat([frame, frame[:150]]), "regression"))
    assert result.duplicates == 150 and result.score.r_squared < 0.05


@pytest.mark.parametrize("mode", ["knn", "regression"])
def test_a_known_rows_export_is_its_held_out_prediction_and_a_vote_that_can_be_shown(rng, mode):
    frame = noise(rng, 200, "abcde")
    amount = (frame.a + rng.normal(size=200)).round(3)
    result = scored(opened(frame.assign(y=amount > 0 if mode == "knn" else amount), mode))
    exported = labelled_table(result, result.pane).columns[len(frame.columns) + 1]
    values = exported.cells.codes if mode == "knn" else exported.numbers
    np.testing.assert_array_equal(values, result.score.predicted)
    for rows, predictor in result.predictors(np.arange(200)):
        assert not np.isin(rows, predictor.training).any()
        places = predictor.place(result.space.inputs[rows])
        np.testing.assert_array_equal(predictor.model.predict(places), values[rows])


def test_a_column_matters_by_what_is_lost_without_it(rng):
    frame = noise(rng, 600, "abc").assign(pool=np.arange(600) % 150 == 0)
    frame["y"] = (2 * frame.a + frame.b + 3 * frame.pool + rng.normal(0, 0.5, 600)).round(3)
    found = scored(opened(frame, "regression")).importances
    assert [*found][:2] == ["a", "b"] and found["pool"] < 0.05 and found["c"] < 0.01


def test_in_noise_no_column_is_said_to_matter(rng):
    assert "matter most" not in said(scored(opened(noise(rng, 400, "abcdy"), "regression")))


def test_treating_classes_equally_moves_the_decision_and_not_the_probabilities(rng):
    frame = noise(rng, 800)
    frame["y"] = np.where(frame.a + 2 * rng.normal(size=800) > 3.3, "buys", "passes")
    plain, equal = (scored(opened(frame, balanced=each)) for each in (False, True))
    np.testing.assert_array_equal(equal.probabilities(), plain.probabilities())
    buys = plain.space.dataset.classes.index("buys")
    assert equal.probabilities()[:, buys].mean() == pytest.approx(
        np.mean(frame.y == "buys"), abs=0.02
    )
    assert equal.score.balanced > plain.score.balanced + 0.1 and "It finds 0% of the" in said(plain)
    curve = equal.curve()
    assert curve.scores[curve.values == equal.settings.k] == pytest.approx(equal.score.balanced)


def test_the_map_shows_the_neighbours_that_the_model_has(rng):
    frame = noise(rng, 200, "abcdefghijklmnop")
    result = scored(opened(frame.assign(y=frame.a + frame.b > 0)))
    xy, codes = on_finished_map(result.space).xy, result.space.codes
    assert KNeighborsClassifier().fit(xy, codes).score(None, codes) > 0.93
