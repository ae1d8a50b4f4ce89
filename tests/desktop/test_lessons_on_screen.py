"""Every lesson fits a small projector, and draws what its text speaks of."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QWidget
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from nearfield.scene.lessons import lessons
from nearfield_desktop import text
from nearfield_desktop.commands import run, view
from nearfield_desktop.commands.lessons import GALLERY, open_lesson
from nearfield_desktop.panels.canvases import LegendBar
from nearfield_desktop.panels.notes_panel import AgainstK, ChartCard
from nearfield_desktop.render.marks import Line, Rings, Tag
from nearfield_desktop.text import TRANSLATIONS
from nearfield_desktop.widgets.ui import Caption

SCREEN = QSize(1280, 720)
SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "desktop/packaging/translations.py"))
CHINESE_LINES = 1.2  # how much taller than the app's own typeface a Chinese one sets them


@pytest.fixture(params=["en", "zh_CN"])
def language(request, monkeypatch):
    """Each Chinese character becomes a letter of the app's own typeface that is as wide."""
    if request.param != "en":
        catalogue = SCRIPT["read_translations"](TRANSLATIONS / "nearfield_zh_CN.ts")

        def translate(context, source):
            return re.sub("[\u3000-\uffef]", "W\u200b", catalogue.get(source) or source)

        monkeypatch.setattr(text, "QCoreApplication", SimpleNamespace(translate=translate))
    return request.param


@pytest.fixture
def lecturer(language, user, monkeypatch):
    monkeypatch.setattr(user.window, "screen", lambda: SimpleNamespace(size=lambda: SCREEN))
    yield user
    if user.workspace.display.presenting:
        user.run(view.PRESENT)


def watch(user, name):
    open_lesson(user.window, lessons()[name])
    user.wait()


def settle(user):
    user.window.showNormal()  # the test platform's full screen has a size of its own
    user.window.resize(SCREEN)
    user.qtbot.wait(1)
    user.wait()


def faults(user, language):
    window = user.window
    if window.size() != SCREEN:
        yield f"the window needs {window.size()}"
    for area in (*window.notes.findChildren(QScrollArea), *window.side.findChildren(QScrollArea)):
        content, room = area.widget(), area.viewport()
        is_column = window.notes.maximumHeight() > SCREEN.height()  # else it grows with its text
        is_prose = window.notes.isAncestorOf(area) and is_column and language != "en"
        height = (
            content.heightForWidth(room.width()) * CHINESE_LINES if is_prose else content.height()
        )
        if area.isVisible() and (content.width() > room.width() or height > room.height()):
            yield f"a panel of {room.size()} holds {content.width()} × {height}"
    for canvas in filter(QWidget.isVisible, window.canvases):
        if canvas.visibleRegion().boundingRect() != canvas.rect():
            yield "a canvas is cut off"
        if canvas.width() < 300 or not 220 < canvas.height() < 1.6 * canvas.width():
            yield f"a canvas is {canvas.size()}"
    if window.views.width() < 0.55 * window.width():
        yield f"the plots have only {window.views.width()} pixels"
    for card in filter(QWidget.isVisible, window.findChildren(ChartCard)):
        if card.layout().minimumSize().height() > card.height():
            yield "the chart is cut off"
    for caption in filter(QWidget.isVisible, window.findChildren(Caption)):
        caption.grab()  # painted, it has a tooltip only if it does not fit
        if caption.toolTip():
            yield f"“{caption.text()}” is cut off"


def cut_titles(user):
    user.run(GALLERY)
    cells = user.dialog().list
    room = cells.item(1).sizeHint() - QSize(8, cells.iconSize().height() + 6)
    for title in (cells.item(at).text() for at in range(cells.count())):
        box = cells.fontMetrics().boundingRect(QRect(0, 0, room.width(), 0), Qt.TextWordWrap, title)
        if box.width() > room.width() or box.height() > room.height():
            yield title
    assert user.dialog().size().boundedTo(SCREEN) == user.dialog().size()
    user.dialog().close()


@pytest.mark.parametrize(
    "commands",
    [(), (view.PRESENT,), (view.PRESENT, view.SIDE_PANEL)],
    ids=["window", "presenting", "presenting with settings"],
)
def test_nothing_overflows_a_small_projector(lecturer, language, commands):
    for command in commands:
        lecturer.run(command)
    found = set()
    for name in reversed(lessons()):  # so that the photograph's wide view has been built
        watch(lecturer, name)
        settle(lecturer)
        found |= {(name, fault) for fault in faults(lecturer, language)}
        track = lecturer.workspace.playback.track
        for step in (1, track.last // 2) if len(lecturer.workspace.scene.panes) > 1 else ():
            lecturer.workspace.playback.seek(step)
            lecturer.wait()
            found |= {(name, fault) for fault in faults(lecturer, language)}
    assert not found
    assert not list(cut_titles(lecturer))


def test_in_a_narrow_window_the_notes_and_the_settings_take_turns(user):
    window = user.window
    window.resize(1024, 700)
    for name in ("bad-start", "choosing-k", "practice"):
        watch(user, name)
        (area,) = window.notes.findChildren(QScrollArea)
        assert window.width() == 1024 and window.views.width() >= 0.55 * 1024
        assert window.notes.width() > 280 and not area.verticalScrollBar().maximum()
        assert not window.side.isVisible()
    user.click("Settings")
    assert window.side.isVisible() and not window.notes.isVisible()
    user.click("Notes")
    assert window.notes.isVisible() and not window.side.isVisible()
    user.start_afresh()
    assert window.side.isVisible()


def test_the_competition_ends_on_its_survivors(user):
    watch(user, "rpcl")
    user.run(run.TO_END)
    assert np.count_nonzero(user.frame.picture.detail.sizes) == 4


def test_a_ball_tree_is_drawn_one_level_at_a_time(user):
    watch(user, "kd-tree")
    user.click("Use a ball tree")
    depths = user.workspace.result.trace.shape.depth
    for level in range(3):
        user.workspace.playback.seek(level)
        user.wait()
        balls = [mark for mark in user.frame.picture.under if mark.fill is None]
        assert len(balls) == (depths == level).sum() == 2**level


def test_two_halves_keep_their_room_beside_the_working_and_under_the_notes(lecturer):
    watch(lecturer, "outlier")
    lecturer.run(run.WORKING)
    settle(lecturer)
    assert lecturer.window.size() == SCREEN
    for canvas in lecturer.window.canvases:
        legend = canvas.parent().findChild(LegendBar)
        assert canvas.height() > 170 and not canvas.geometry().intersects(legend.geometry())


def chart(user):
    user.wait()
    card = user.control("Chart beside the points", ChartCard).findChild(AgainstK)
    user.until(lambda: card.value)
    return card.value.charts[0]


def test_the_chart_that_a_lesson_relies_on_stays_while_presenting(user):
    user.run(view.PRESENT)
    try:
        watch(user, "how-kmeans-works")
        user.run(run.TO_END)
        falling = user.control("Objective in each round").getPlotItem().listDataItems()[0].yData
        assert len(falling) > 5 and (np.diff(falling) <= 0).all()
        watch(user, "overfitting")
        assert chart(user).training_scores[0] == 1 and chart(user).best > 1
        watch(user, "choosing-k")
        gains = -np.diff(chart(user).scores)
        assert chart(user).values[0] == 1 and gains[3] > 10 * gains[4]
    finally:
        user.run(view.PRESENT)
    user.click_chart("Sum of squared distances", 5)
    assert user.workspace.pane.kmeans.k == chart(user).now == 5


def test_each_half_has_its_own_caption_and_the_batch_is_on_top(user):
    watch(user, "minibatch")
    user.workspace.playback.seek(15)
    user.wait()
    said = [each.text() for each in user.window.findChildren(Caption) if each.isVisible()]
    assert [sum(each.startswith(word) for each in said) for word in ("Round", "Batch")] == [1, 1]
    frame = user.workspace.panes[1].frame
    dots = [mark.xy for mark in frame.picture.over if isinstance(mark, Rings) and mark.fill]
    batch = frame.snapshot.projection.xy[frame.picture.detail.step.batch]
    assert sorted(np.concatenate(dots).tolist()) == sorted(batch.tolist())


def test_pointing_at_a_skipped_point_draws_its_triangle(user):
    watch(user, "elkan")
    user.workspace.activate(1)
    steps = user.workspace.result.steps
    index = [at for at, step in enumerate(steps) if step.skipped is not None][5]
    user.workspace.playback.seek(index)
    user.wait()
    xy = user.frame.snapshot.projection.xy
    user.move(xy[steps[index].skipped[xy[steps[index].skipped, 0].argmin()]])
    user.wait()
    bounds = [mark.text for mark in user.frame.picture.over if isinstance(mark, Tag)]
    assert str(user.frame.picture.title) == "Skipped"
    assert float(bounds[0].removeprefix("≤")) < float(bounds[1].removeprefix("≥"))
    user.key(Qt.Key.Key_End)
    user.move(xy[steps[-2].skipped[0]])
    user.wait()
    assert str(user.frame.picture.title) == "Skipped"


def test_a_kd_tree_is_drawn_as_cuts_that_part_its_leaves(user):
    watch(user, "kd-tree")
    shape = user.workspace.result.trace.shape
    lines = [mark for mark in user.frame.picture.under if isinstance(mark, Line)]
    cuts = np.array([line.xy for line in lines if len(line.xy) == 2])
    assert len(cuts) == shape.is_leaf.sum() - 1
    assert (cuts[:, 0] == cuts[:, 1]).any(axis=1).all()
    low, high = shape.lower[shape.is_leaf], shape.upper[shape.is_leaf]
    assert not ((cuts[:, None, 0] < high) & (cuts[:, None, 1] > low)).all(axis=2).any()


def test_the_timeline_steps_through_the_folds(user):
    watch(user, "overfitting")
    user.click("k = 15")
    user.click("Watch the folds")
    space, playback = user.workspace.result.space, user.workspace.playback
    times_held, right = np.zeros(len(space.X)), 0
    for fold in range(5):
        playback.seek(fold)
        user.wait()
        picture = user.frame.picture
        held = picture.points.hollow
        peer = KNeighborsClassifier(15).fit(space.X[~held], space.codes[~held])
        is_wrong = peer.predict(space.X[held]) != space.codes[held]
        assert np.array_equal(picture.over[0].xy, space.X[held][is_wrong])
        assert f"Right: {(~is_wrong).sum()} of 60" in str(picture.caption)
        assert str(playback.track.milestones[fold][1]).endswith(f"{1 - is_wrong.mean():.0%}")
        times_held, right = times_held + held, right + (~is_wrong).sum()
    user.run(run.STEP_FORWARD)
    assert (times_held == 1).all() and f"{right} of 300" in str(user.frame.picture.caption)
    assert user.workspace.result.score.value == pytest.approx(right / 300)


def test_regression_steps_through_its_folds_too(user):
    watch(user, "local-regression")
    for path, value in (("method", "knn"), ("show_folds", True)):
        user.workspace.change(run.WORKING.title, f"regression.{path}", value)
    user.wait()
    result = user.workspace.result
    X, y = result.space.X, result.target.values
    for fold in range(5):
        user.workspace.playback.seek(fold)
        user.wait()
        picture = user.frame.picture
        held, curve = picture.points.hollow, picture.over[-1].starts
        peer = KNeighborsRegressor(result.settings.k).fit(X[~held], y[~held])
        assert f"R² is {peer.score(X[held], y[held]):.3f} " in str(picture.caption)
        assert curve[:, 1] == pytest.approx(peer.predict(result.in_model_units(curve[:, 0])))


def test_no_cluster_number_stands_beside_a_digit(user):
    watch(user, "digits")
    cards = user.summary().cards
    assert [card.name + card.badge for card in cards] == list("ABCDEFGHIJ")


def test_what_one_scene_unfolded_is_folded_in_the_next(user):
    user.window.resize(SCREEN)
    user.click("Suggest")
    watch(user, "kd-tree")
    assert user.control("More").isChecked() and not user.workspace.display.aid
    watch(user, "vote")
    assert not user.control("More").isChecked()
