"""Tables with several rows for each subject: their roles, and their scores."""

import numpy as np
import pandas as pd
import pytest

from nearfield.analysis.run import scored_result
from nearfield.analysis.supervised import score_lines
from nearfield.data.reading import read_text
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_target
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import table_scene

SUBJECTS, VISITS = 60, 6
NUMBERS = np.repeat(1 + np.arange(SUBJECTS), VISITS)


def visits(heading, ids=NUMBERS):
    """Each subject has its own build and its own answers, and the one says nothing of the other."""
    rng = np.random.default_rng(0)
    own = pd.DataFrame(rng.normal(size=(SUBJECTS, 4)).round(3), columns=[*"abc", "amount"])
    own["arm"] = rng.permutation(np.resize(["drug", "placebo"], SUBJECTS))
    frame = own.iloc[NUMBERS - 1].reset_index(drop=True)
    frame[[*"abc"]] += rng.normal(0, 0.01, (len(frame), 3)).round(3)
    frame.insert(0, heading, ids)
    return frame


def table_of(frame):
    return read_text(frame.to_csv(index=False))


def scored(frame, mode="knn", **settings):
    scene = table_scene(table_of(frame), mode)
    scene = with_target(scene, frame.columns.get_loc("arm" if mode == "knn" else "amount"))
    pane = scene.panes[0]
    for name, value in settings.items():
        pane = with_setting(pane, f"{mode}.{name}", value)
    return scored_result(scene.dataset, pane)


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize(
    ("heading", "ids", "role"),
    [
        ("Lamb", NUMBERS, "id"),
        ("Lamb", [f"L{number}" for number in NUMBERS], "id"),
        ("patient_no", 1000 + 7 * NUMBERS, "id"),
        ("schoolid", np.random.default_rng(0).integers(1, 40, len(NUMBERS)), "id"),
        ("Subject", [f"S{number % 6}" for number in NUMBERS], "id"),
        (
            "Subject",
            np.resize(["art", "law", "maths", "music", "physics"], len(NUMBERS)),
            "feature",
        ),
        ("school", np.random.default_rng(0).binomial(24, 0.5, len(NUMBERS)), "feature"),
        ("plot", NUMBERS % 3, "feature"),
        ("week", NUMBERS, "feature"),
        ("Store", NUMBERS, "feature"),
        ("stars", (NUMBERS + 5) // 6, "feature"),
        ("load", np.resize(1 + np.arange(20), len(NUMBERS)), "feature"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_subjects_are_told_from_amounts_and_categories(heading, ids, role, is_shuffled):
    frame = visits(heading, ids)
    frame = frame.sample(frac=1, random_state=0) if is_shuffled else frame
    assert table_of(frame).roles[0] == role


def test_a_subject_does_not_give_away_its_own_class():
    result = scored(visits("Lamb"))
    assert result.score.value < 0.7 < 0.95 < scored(visits("Lamb"), grouped=False).score.value
    assert "Each “Lamb” is predicted without" in str(score_lines(result)[-1])
    assert result.curve().scores.max() < 0.75


def test_a_subject_does_not_give_away_its_own_amount():
    assert scored(visits("patient"), "regression").score.r_squared < 0.3


def test_leaving_one_out_leaves_out_a_subject_and_a_blank_id_stands_alone():
    ids = np.where(NUMBERS > 2, NUMBERS.astype(str), "")
    folds = scored(visits("patient", ids), folds="loo", tune=False).split.folds
    assert sorted(len(fold.test) for fold in folds) == [1] * 2 * VISITS + [VISITS] * (SUBJECTS - 2)


def test_a_class_that_is_one_subject_can_still_be_learned():
    frame = visits("patient").assign(arm=[f"name {number}" for number in NUMBERS])
    assert scored(frame).score.value > 0.95


def test_a_scene_that_dealt_its_rows_singly_still_does(tmp_path):
    scene = table_scene(table_of(visits("patient_id")), "knn")
    scene = scene.with_pane(0, with_setting(scene.panes[0], "knn.grouped", False))
    save_scene(scene, tmp_path / "old.nearfield")
    again = load_scene(tmp_path / "old.nearfield")
    assert scored_result(again.dataset, again.panes[0]).split.subjects is None
