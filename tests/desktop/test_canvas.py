from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF
from PySide6.QtWidgets import QMenu

from nearfield.analysis.views.projection import Projection
from nearfield.data.table import Column, Table
from nearfield.messages import Message
from nearfield.scene.opening import open_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Bounds, KMeansSettings, Pane
from nearfield_desktop.commands import view
from nearfield_desktop.render import axes
from nearfield_desktop.render.marks import Segments
from nearfield_desktop.render.viewport import Surface, Viewport

RNG = np.random.default_rng(0)
GROUPS = np.arange(300) % 3
FLAT = RNG.normal(size=(300, 2)) + 9 * np.eye(3, 2)[GROUPS]


def load(user, X, classes=None, mode="kmeans", **settings):
    columns = [Column.of_numbers(f"x{at}", values) for at, values in enumerate(X.T)]
    if classes is not None:
        names = [f"<b>{code}&" for code in range(classes.max() + 1)]
        columns.append(Column.of_classes("label", names, classes))
    pane = Pane(mode, kmeans=KMeansSettings(**settings))
    user.workspace.document.load(Scene.of(Table(columns)).with_pane(0, pane), "t")
    user.wait()


def click_legend(user, text):
    bar = user.control("Legend")
    item = next(item for item in bar.legend.items if item.text == text)
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=item.box.center().toPoint())
    user.wait()


def colour_at(user, place, shift=(0, 0)):
    x, y = user.frame.snapshot.viewport.to_pixels(np.array(place, float)) + shift
    return user.frame.image.pixelColor((QPointF(x - 0.5, y - 0.5)).toPoint())


def test_the_legend_selects_a_cluster_or_a_class_and_lets_go(user):
    load(user, FLAT, np.arange(300) // 150)
    user.workspace.change(Message("Name a cluster"), "cluster_names", ("", "North", ""))
    user.wait()
    click_legend(user, "1  North")
    labels = user.workspace.result.model.labels_
    assert user.workspace.selection.tolist() == np.flatnonzero(labels == 1).tolist()
    click_legend(user, "<b>1&")
    assert user.workspace.selection.tolist() == list(range(150, 300))
    click_legend(user, "<b>1&")
    assert user.workspace.selection is None


def test_classes_that_are_bare_numbers_stand_under_their_columns_name(user):
    columns = [Column.of_numbers(f"x{at}", values) for at, values in enumerate(FLAT.T)]
    for names, heading in ((["0", "1"], "churned"), (["stayed", "left"], "Classes")):
        label = Column.of_classes("churned", names, GROUPS % 2)
        user.workspace.document.load(Scene.of(Table([*columns, label])), "t")
        user.wait()
        items = user.control("Legend").legend.items
        assert [item.text for item in items if not item.entry] == ["Clusters", heading]


def test_a_long_legend_stays_on_its_line_and_lists_the_rest(user):
    load(user, FLAT, GROUPS, k=50, refine=False)
    bar = user.control("Legend")
    items = bar.legend.items
    assert items[-1].text == "<b>2&" and items[-1].box.right() <= bar.width()
    assert not any(a.box.right() > b.box.left() for a, b in combinations(items, 2))
    click_legend(user, next(item.text for item in items if item.rest))
    menu = bar.findChild(QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    user.wait()
    assert set(user.workspace.result.model.labels_[user.workspace.selection]) == {49}


@pytest.mark.parametrize("mode", ["kmeans", "knn"])
def test_a_slice_has_regions_only_where_they_fit_the_points_or_when_asked(user, mode):
    load(user, np.c_[FLAT, RNG.normal(size=300)], GROUPS, mode)
    assert user.frame.picture.regions is not None
    corners = np.arange(300) % 8
    load(user, RNG.normal(size=(300, 8)) + 9 * np.eye(8)[corners], corners, mode, k=8)
    assert user.frame.picture.regions is None and "hidden" in str(user.frame.picture.note)
    user.run(view.REGIONS)
    assert user.frame.picture.regions is not None and "wrong for" in str(user.frame.picture.note)
    user.run(view.REGIONS)
    assert user.frame.picture.regions is None and user.frame.picture.note is None


def test_the_point_at_the_start_of_a_trail_keeps_its_colour(user):
    X = np.array([(0, 0), (1, 0), (0, 1), (9, 9), (10, 9), (9, 10)], float)
    load(user, X, k=2, centres=((0.0, 0.0), (1.0, 0.0)), refine=False)
    assert user.workspace.result.model.labels_[1] == 0  # where centre 1 began
    assert colour_at(user, X[1]) == QColor(user.frame.picture.palette[0])


def test_a_trail_over_the_date_line_does_not_cross_the_map(user, tmp_path):
    places = [(0, -175), (2, -173), (1, 179), (40, 0), (42, 2), (41, 4)]
    (tmp_path / "t.csv").write_text("lat,lon\n" + "".join(f"{a},{b}\n" for a, b in places))
    scene = open_scene(tmp_path / "t.csv")
    centres = tuple(map(tuple, np.radians([(10, 150), (20, 40)]).tolist()))
    pane = replace(scene.panes[0], kmeans=replace(scene.panes[0].kmeans, k=2, centres=centres))
    user.workspace.document.load(scene.with_pane(0, pane), "t")
    user.wait()
    trail = next(mark for mark in user.frame.picture.over if isinstance(mark, Segments))
    assert np.abs(trail.ends - trail.starts).max() < 40
    assert trail.starts[:, 0].min() < -180 and trail.ends[:, 0].max() > 180


def test_rings_around_crowded_points_leave_their_colours_clean(user):
    corners = np.array([(0.0, 0), (100, 100)])
    load(user, corners, k=1)
    crowd = 20 + np.mgrid[0:4, 0:4].reshape(2, -1).T * 8 * user.frame.snapshot.viewport.pixel
    load(user, np.vstack([crowd, corners, np.full((30, 2), 90)]), k=1, centres=((90.0, 90.0),))
    user.workspace.select(np.arange(16))
    user.wait()
    assert {colour_at(user, place).name() for place in crowd} == {user.frame.picture.palette[0]}


def labels_of(xy, knees=(0, 0), size=(900, 500), names=("year", "a long name " * 9)):
    projection, metrics = Projection(xy, names, knees=knees), QFontMetricsF(QFont())
    viewport = Viewport(Bounds.around(xy), Surface(*size))
    return [lay(viewport, projection, metrics) for lay in (axes.axis_numbers, axes.axis_titles)]


def test_years_have_no_thousands_mark_and_amounts_do(qapp):
    numbers, _ = labels_of(np.array([(1950.0, 0), (2020, 9000)]))
    assert {"2000", "2,000"} <= {text for _, text in numbers}


def test_a_log_axis_is_marked_in_the_datas_own_values(qapp):
    numbers, _ = labels_of(np.c_[np.arcsinh([0, 1e5]), [0, 0.5]], knees=(1, 0))
    places = {text: box.center().x() for box, text in numbers}
    assert places["1,000"] == pytest.approx(900 * np.arcsinh(1000) / np.arcsinh(1e5))


@pytest.mark.parametrize("size", [(240, 200), (900, 500)])
def test_no_two_texts_of_the_axes_touch(qapp, size):
    rng = np.random.default_rng(0)
    for _ in range(40):
        numbers, titles = labels_of(rng.normal(size=(2, 2)) * 10 ** rng.uniform(-3, 7), size=size)
        assert numbers
        assert not any(a.intersects(b) for (a, _), (b, _) in combinations(numbers + titles, 2))
