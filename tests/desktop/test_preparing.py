import numpy as np
from sklearn.metrics import adjusted_rand_score

from nearfield.analysis.run import final_result
from nearfield.scene.opening import open_scene
from nearfield_desktop.commands import data, edit

GROUPS = np.arange(90) % 3


def write(path, header, rows):
    np.savetxt(path, rows, "%.3f", ",", header=header, comments="")
    return path


def test_a_wide_table_opens_on_its_result_with_filled_points_faint(user, shop):
    assert user.frame.picture.detail.step.kind == "done"
    assert np.flatnonzero(user.frame.picture.points.strength < 255).tolist() == [1]
    assert "filled gap" in str(user.frame.picture.note)


def test_a_far_row_is_offered_to_be_set_aside_and_can_be_brought_back(user, tmp_path):
    amounts = np.append(np.random.default_rng(0).normal(10 * GROUPS, 1), 4000.5)
    user.open(write(tmp_path / "t.csv", "amount", amounts))
    assert "One far row" in str(user.window.doubts.open[0].question)
    user.click("Set aside")
    assert adjusted_rand_score(GROUPS, user.workspace.result.model.labels_) == 1
    user.click("Remove without far rows (1)")
    assert len(user.workspace.result.space.ids) == 91


def test_after_deleting_rows_the_result_is_that_of_a_file_without_them(user, tmp_path):
    rows = np.random.default_rng(0).normal(np.c_[GROUPS * 4, GROUPS * 0, GROUPS], 1) * (1, 90, 1)
    rows[:8] *= 5
    user.open(write(tmp_path / "all.csv", "a,b,c", rows))
    user.workspace.select(np.arange(8))
    user.run(edit.DELETE)
    rest = open_scene(write(tmp_path / "rest.csv", "a,b,c", rows[8:]))
    fresh, shown = final_result(rest.dataset, rest.panes[0]), user.workspace.result
    assert np.array_equal(shown.space.X, fresh.space.X)
    assert len({*zip(shown.model.labels_, fresh.model.labels_, strict=True)}) == 3  # same groups


def test_erasing_on_a_slice_prepares_again_in_the_same_undo_step(user, shop):
    before = user.workspace.scene
    user.drag(*user.frame.snapshot.projection.xy[[0, 2]], tool="eraser")
    space = user.workspace.result.space
    assert len(space.ids) < 30 and abs(space.X[:, 0].mean()) < 1e-9
    user.run(edit.UNDO)
    assert (len(user.dataset), user.workspace.pane) == (30, before.panes[0])


def test_clustering_by_location_is_one_click_and_so_is_the_way_back(user, tmp_path):
    rows = np.random.default_rng(0).normal(np.c_[GROUPS * 30, GROUPS * 50, GROUPS * 0], 2)
    user.open(write(tmp_path / "t.csv", "latitude,longitude,size", rows))
    user.run(data.BY_LOCATION)
    assert user.frame.snapshot.projection.names == ("longitude", "latitude")
    assert user.workspace.result.metric.name == "haversine"
    user.run(data.WIDEN)
    assert user.workspace.result.metric.name == "euclidean"
