"""KNN and regression on an opened table: tuned, and scored by rows that they have not seen."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest

from nearfield import read_table
from nearfield.analysis import examples
from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse, final_result, scored_result
from nearfield.analysis.supervised import score_lines
from nearfield.export.results import labelled_table
from nearfield.export.script import write_script
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import as_is, with_target
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import open_scene, table_scene
from nearfield.scene.preparing import target_column
from nearfield.scene.settings import Pin
from nearfield.summary.method import assumptions

MODES = ["knn", "regression"]


def mixed(mode, rows=300, noise=0.3):
    """The answer follows one number and one category, among six columns of noise."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 7)).round(3), columns=[*"abcdefg"])
    frame["plan"] = rng.choice(["red", "green", "blue"], rows)
    amount = frame.a + 2 * (frame.plan == "red") + noise * rng.normal(size=rows)
    frame["target"] = np.where(amount > 0.5, "yes", "no") if mode == "knn" else amount.round(3)
    return frame


@pytest.fixture
def opened(tmp_path):
    def open_frame(frame, mode, name="table.csv", **settings):
        frame.to_csv(tmp_path / name, index=False)
        scene = open_scene(tmp_path / name, mode)
        pane = scene.panes[0]
        for setting, value in settings.items():
            pane = with_setting(pane, f"{mode}.{setting}", value)
        return scene.with_pane(0, pane)

    return open_frame


def scored(scene):
    return scored_result(scene.dataset, scene.panes[0])


def value(result):
    return result.score.value if result.pane.mode == "knn" else result.score.r_squared


@pytest.mark.parametrize("mode", MODES)
def test_tuning_finds_the_columns_that_matter(opened, mode):
    tuned, plain = (scored(opened(mixed(mode), mode, tune=tune)) for tune in (True, False))
    assert set(list(tuned.importances)[:2]) == {"a", "plan"} and not plain.importances
    assert set(tuned.weightiest) == {"a", "plan"}
    assert value(tuned) > max(0.87, value(plain) + 0.04)


@pytest.mark.parametrize("mode", MODES)
def test_a_first_answer_comes_before_tuning_and_is_not_final(opened, mode):
    frame = mixed(mode)
    frame.loc[:9, "target"] = None
    scene = opened(frame, mode)
    _, first, *later = analyse(scene.dataset, scene.panes[0], Memo())
    assert not (first.is_tuned or first.finished) and all(each.is_tuned for each in later)
    assert (first.predicted[:10] >= (0 if mode == "knn" else -9)).all()


@pytest.mark.parametrize("mode", MODES)
def test_what_the_user_picks_stays_even_where_it_is_the_default(opened, mode):
    scene = opened(mixed(mode, noise=1.5), mode)
    assert scored(scene).settings.k != 5
    result = scored(opened(mixed(mode, noise=1.5), mode, k=5, metric="chebyshev"))
    assert (result.model.n_neighbors, result.model.effective_metric_) == (5, "chebyshev")
    assert result.space.embedding
    again = with_setting(with_setting(result.pane, f"{mode}.tune", False), f"{mode}.tune", True)
    assert again.settings.fixed == ()


@pytest.mark.parametrize("mode", MODES)
def test_the_curve_passes_through_the_score(opened, mode):
    result = scored(opened(mixed(mode), mode, k=7, metric="manhattan", weights="distance"))
    assert result.curve().scores[6] == pytest.approx(value(result))


def test_a_regression_predicts_from_the_label_too(opened, tmp_path):
    scene = opened(
        mixed("regression").rename(columns={"plan": "species", "target": "mass"}), "regression"
    )
    result = scored(scene)
    assert scene.dataset.table.label == 7 and {*list(result.importances)[:2]} == {"a", "species"}
    assert write_script(result, tmp_path / "script.py") is None  # it reads the table itself


def test_the_columns_are_named_by_their_part_in_the_fit(opened):
    questions = {name: f"How far do you agree with statement {name}?" for name in "ab"}
    frame = mixed("regression")[["a", "b", "c", "target", "plan"]]
    result = scored(opened(frame.rename(columns={"plan": "species", **questions}), "regression"))
    assert str(assumptions(result.space.dataset.table, result.space)[1]) == (
        "Features: How far do…e with statement a?, How far do…e with statement b?, c, species. "
        "To predict: target."
    )


def test_large_errors_are_written_out(opened):
    frame = mixed("regression", 60)
    lines = scored(opened(frame.assign(target=frame.target * 1e6), "regression")).score.lines()
    assert re.fullmatch(r"Always the mean: 1,\d{3},\d{3}", str(lines[2]))


def test_two_features_and_as_is_get_the_textbook_algorithm(opened):
    wide = opened(mixed("knn"), "knn")
    plain = wide.with_pane(0, as_is(wide.panes[0], wide.dataset))
    curve = opened(mixed("regression")[["a", "target"]], "regression")
    for scene in (opened(mixed("knn")[["a", "b", "target"]], "knn"), curve, plain):
        result = scored(scene)
        assert not result.is_tuned and result.model.n_neighbors == 5


@pytest.mark.parametrize("mode", MODES)
def test_wide_noise_scores_no_better_than_chance(opened, mode):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 300)).round(3)).add_prefix("x")
    frame["target"] = rng.choice(["yes", "no"], 200) if mode == "knn" else rng.normal(size=200)
    low, high = (0.42, 0.58) if mode == "knn" else (-0.1, 0.02)
    assert low < value(scored(opened(frame, mode))) < high


@pytest.mark.parametrize("mode", MODES)
def test_copies_change_neither_the_score_nor_any_answer(opened, mode):
    frame = mixed(mode, 150, noise=1.5)
    once, thrice = (scored(opened(pd.concat([frame] * n), mode, k=1)) for n in (1, 3))
    assert (once.duplicates, thrice.duplicates) == (0, 300) and "count once: 300" in str(
        score_lines(thrice)[-1]
    )
    assert value(thrice) == pytest.approx(value(once)) and value(once) < 0.8
    np.testing.assert_array_equal(thrice.predicted[:150], thrice.predicted[300:])
    assert np.mean(thrice.predicted == thrice.examples.y) < 0.85


@pytest.mark.parametrize("ids", [range(180), [f"P{n:04}" for n in range(180)]])
def test_copies_are_found_though_the_rows_are_numbered(opened, ids):
    frame = pd.concat([mixed("knn", 60)] * 3)
    frame.insert(0, "patient_id", ids)
    assert scored(opened(frame, "knn")).duplicates == 120


def test_the_probe_on_a_copy_holds_its_originals_vote(opened):
    scene = opened(pd.concat([mixed("knn", 60)] * 2), "knn", pin=Pin(row=70))
    result = scored(scene)
    assert result.pinned.left_out == 10 and result.pinned.vote.distances.min() > 0
    shares = labelled_table(result, result.pane, ["probabilities"]).columns[-1].numbers
    assert shares[70] == shares[10] == pytest.approx(result.pinned.vote.shares[-1])


def test_without_tuning_copies_still_stay_out_of_the_score(opened):
    scene = opened(pd.concat([mixed("knn", 150, noise=3)] * 3), "knn", k=1)
    result = scored_result(scene.dataset, as_is(scene.panes[0], scene.dataset))
    assert result.duplicates == 300 and result.score.value < 0.7


@pytest.mark.parametrize("noise", [0, 0.2])
def test_rows_that_agree_by_chance_are_no_copies(opened, noise):
    rng = np.random.default_rng(0)
    levels = rng.integers(3, size=(400, 3))
    frame = pd.DataFrame(np.array(["red", "green", "blue"])[levels], columns=["hat", "bag", "car"])
    frame["target"] = np.where((levels.sum(axis=1) % 2 == 0) ^ (rng.random(400) < noise), "y", "n")
    result = scored(opened(frame, "knn"))
    assert result.duplicates == 0 and result.score.value > 0.92 - noise


def test_treating_classes_equally_finds_the_rare_one(opened):
    frame = mixed("regression", 600, noise=1.0)
    frame["target"] = np.where(frame.target > frame.target.quantile(0.93), "rare", "usual")
    plain, equal = (scored(opened(frame, "knn", balanced=each)).score for each in (False, True))
    assert plain.baseline == pytest.approx(0.93)
    assert plain.balanced == pytest.approx(plain.confusion.recall.mean())
    assert equal.balanced > plain.balanced + 0.1


@pytest.mark.parametrize("mode", MODES)
def test_a_large_table_is_scored_on_a_stated_sample(opened, monkeypatch, mode):
    scene = opened(mixed(mode, 1000, noise=1), mode, tune=False)
    whole = scored(scene)
    monkeypatch.setattr(examples, "MOST_SCORED", 400)
    sampled = scored(scene)
    assert whole.score.margin is None and "sample of 400 rows" in str(score_lines(sampled)[-1])
    assert abs(value(sampled) - value(whole)) < sampled.score.margin < 0.1
    assert sampled.curve().scores[4] == pytest.approx(value(sampled))


@pytest.mark.parametrize(("rows", "margin"), [(400, "±1.0%"), (20_000, "±0.1%")])
def test_a_sample_without_a_mistake_still_has_a_margin(opened, monkeypatch, rows, margin):
    frame = pd.DataFrame(np.random.default_rng(0).random((2 * rows, 2)), columns=["a", "b"])
    frame["target"] = np.where(frame.a > 0.5, "yes", "no")
    frame["a"] += 10 * (frame.a > 0.5)
    monkeypatch.setattr(examples, "MOST_SCORED", rows)
    result = scored(opened(frame, "knn", tune=False))
    assert result.score.value == 1 and margin in str(score_lines(result)[-1])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("rows", [2, 3, 4, 5, 8])
def test_a_handful_of_rows_gets_an_answer_or_a_reason(opened, mode, rows):
    frame = mixed(mode, 40)
    frame.loc[rows:, "target"] = None
    scene = opened(frame, mode)
    result = scored(with_target(scene, len(frame.columns) - 1))
    assert result.hint or result.score
    assert rows < 4 or not result.hint


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("numbered", [False, True])
def test_the_script_and_a_reopened_scene_agree(opened, tmp_path, capsys, mode, numbered):
    frame = mixed(mode, 120)
    frame.loc[:9, "target"], frame.loc[20:29, "b"] = None, None
    frame = pd.concat([frame, frame[5:50]], ignore_index=True)
    if numbered:  # rows that differ only here are no copies
        frame.insert(0, "id", np.minimum(frame.index, 140) % 115)
    scene = opened(frame, mode, **({"balanced": True} if mode == "knn" else {}))
    result = final_result(scene.dataset, scene.panes[0])
    assert result.space.embedding and len(result.training) < len(result.examples.known)
    write_script(result, tmp_path / "script.py")
    runpy.run_path(str(tmp_path / "script.py"))
    printed = capsys.readouterr().out.split()
    if mode == "knn":
        assert printed == [scene.dataset.classes[code] for code in result.predicted]
    else:
        np.testing.assert_allclose(np.array(printed, float), result.predicted, rtol=1e-9)
    save_scene(scene, tmp_path / "scene.nearfield")
    np.testing.assert_array_equal(
        scored(load_scene(tmp_path / "scene.nearfield")).predicted, result.predicted
    )


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("table.csv", "a,b,c", "c"),
        ("table.csv", "a,b,c,build_year", "c"),
        ("table.csv", "a,SalePrice,b,c", "SalePrice"),
        ("table.csv", "a,price,top price,b", "price"),
        ("table.csv", "a,b,c,is_new,year", "c"),
        ("table.csv", "target,price,b,c", "target"),
        ("crop-yield.csv", "yield,rain,sun,wind", "yield"),
        ("table.csv", "price,year", "year"),
    ],
)
def test_the_default_target_is_an_amount_and_goes_by_its_name(opened, name, columns, expected):
    names = columns.split(",")
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, len(names))), columns=names)
    if len(names) > 2 and names[-1].endswith("year"):  # a heading alone does not make it one
        frame[names[-1]] = 1990 + 7 * np.arange(30) % 23
    if "is_new" in frame:
        frame["is_new"] = np.arange(30) % 2
    scene = opened(frame, "regression", name)
    assert names[target_column(scene.dataset, scene.panes[0])] == expected


@pytest.mark.parametrize(
    ("name", "mode", "target", "least", "most"),
    [
        ("insurance.csv", "regression", "charges", 0.8, 0.88),
        ("mpg.csv", "regression", "mpg", 0.8, 0.92),
        ("titanic_train.csv", "knn", "Survived", 0.78, 0.85),
        ("heart.csv", "knn", "target", 0.74, 0.87),
    ],
)
def test_public_tables(reference_data, name, mode, target, least, most):
    result = scored(table_scene(read_table(reference_data / "tables" / name), mode))
    assert result.target_name == target and least < value(result) < most
