import math
import time

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QLabel, QToolTip

from nearfield.analysis.run import analyse
from nearfield.scene.scene import TEXTBOOK
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import data, edit, file, view
from nearfield_desktop.state import live_pane
from tests.core.photo.pictures import STRIPES, flag, saved


@pytest.fixture
def source(tmp_path):
    return saved(flag(), tmp_path / "flag.png")


@pytest.fixture
def page(user, source):
    user.open(source)
    user.enter("Clusters, k", 3)
    return picture_view(user)


def picture_view(user):
    user.control("Palette")
    user.wait()
    return user.control("Palette").parentWidget()


def stripes_in(plate):
    """Return the colour on show in the middle of each stripe."""
    image = plate.image
    places = ((int(share * image.width()), image.height() // 2) for share in (0.25, 0.66, 0.92))
    return np.array([image.pixelColor(*place).getRgb()[:3] for place in places])


def test_the_picture_follows_k_and_the_timeline(user, page):
    original, recoloured = page.plates.plates
    assert np.abs(stripes_in(original) - STRIPES).max() <= 8
    assert np.abs(stripes_in(recoloured) - STRIPES).max() <= 1
    assert [round(each.share, 2) for each in page.swatches.swatches] == [0.5, 0.33, 0.17]
    user.workspace.playback.seek(1)
    user.wait()
    assert len(np.unique(stripes_in(page.plates.plates[1]), axis=0)) == 2
    user.enter("Clusters, k", 1)
    assert np.allclose(stripes_in(page.plates.plates[1]), flag().mean(axis=(0, 1)), atol=0.5)


def test_the_rounds_of_a_short_run_do_not_flicker_past(user, page, monkeypatch):
    def slowly(*arguments, **options):
        for result in analyse(*arguments, **options):
            yield result
            time.sleep(0.05)

    monkeypatch.setattr(live_pane, "analyse", slowly)
    monkeypatch.setattr(live_pane, "PHOTO_PATIENCE", math.inf)
    shown, live = [], user.workspace.live
    live.result_changed.connect(lambda: shown.append(live.result.finished))
    user.enter("Clusters, k", 2)
    assert shown and all(shown)


def test_the_status_bar_counts_pixels_and_colours(user, page):
    colours = len(np.unique(flag().reshape(-1, 3), axis=0))
    texts = [each.text() for each in user.window.status.findChildren(QLabel)]
    assert f"Pixels: 2,400 · Different colours: {colours:,} · Features: 3" in texts


def test_each_compared_half_has_its_picture(user, page):
    user.run(view.COMPARE)
    user.enter("Clusters, k", 2)
    assert [len(np.unique(stripes_in(each), axis=0)) for each in page.plates.plates[1:]] == [3, 2]
    assert len(user.frame.picture.detail.sizes) == 2  # which the side panel shows
    left = page.plates.boxes(QSize(60, 40), 3)[1].center().toPoint()
    user.qtbot.mouseClick(page.plates, Qt.MouseButton.LeftButton, pos=left)
    user.wait()
    assert len(page.swatches.swatches) == 3 and page.plates.plates[1].is_active


def test_pointing_at_a_colour_fades_the_others_and_a_click_selects_it(user, page):
    before, at = stripes_in(page.plates.plates[1]), page.swatches.boxes()[1].center().toPoint()
    user.qtbot.mouseMove(page.swatches, at)
    user.wait()
    assert (stripes_in(page.plates.plates[1]) == before).all(axis=1).tolist() == [0, 1, 0]
    user.qtbot.mouseClick(page.swatches, Qt.MouseButton.LeftButton, pos=at)
    user.wait()
    assert user.dataset.numbers(3)[user.workspace.selection].sum() == 20 * 40


def test_points_and_centres_have_their_own_colours(user, tmp_path):
    pixels = flag()
    pixels[0, 0] = 170, 60, 130  # a stray one, which no centre covers
    user.open(saved(pixels, tmp_path / "stray.png"))
    user.enter("Clusters, k", 3)
    swatches = picture_view(user).swatches.swatches
    user.run(view.SHOW_VIEW["points"])
    snapshot = user.frame.snapshot
    (place,) = snapshot.projection.xy[(pixels[0, 0] == snapshot.result.space.X).all(axis=1)]
    assert user.frame.image.pixelColor(user.pixel(place)).getRgb()[:3] == (170, 60, 130)
    assert sorted(user.frame.picture.palette) == sorted(each.colour for each in swatches)
    user.move(place)
    user.until(lambda: "<img" in QToolTip.text())


def test_cielab_and_position_are_undone(user, page):
    user.choose("Colours", "CIELAB")
    user.control("Weight of position").setValue(6)
    user.wait()
    assert user.workspace.result.space.names == ("L", "a", "b", "x", "y")
    assert np.abs(stripes_in(page.plates.plates[1]) - STRIPES).max() <= 2
    user.run(edit.UNDO)
    user.run(edit.UNDO)
    assert user.workspace.result.space.names == ("red", "green", "blue")
    assert user.control("Colours").currentText() == "RGB"


def test_a_photograph_cannot_be_edited_and_leaves_no_settings_behind(user, page):
    scene = user.workspace.scene
    for command in (view.SWITCH_MODE[1], view.SHOW_VIEW["columns"], edit.SELECT_ALL, edit.DELETE):
        user.run(command)
    assert user.workspace.scene is scene and "for tables" in user.notice
    user.workspace.document.history.setClean()
    user.run(file.SAMPLES.entries[0])
    assert user.workspace.pane.kmeans == TEXTBOOK
    assert user.workspace.display.view == "points"
    assert not user.window.commands.action(view.SHOW_VIEW["picture"]).isEnabled()


@pytest.mark.parametrize("way", ["paste", "drop"])
@pytest.mark.parametrize("what", ["file", "pixels"])
def test_a_picture_is_pasted_or_dropped(user, source, way, what):
    offer = QMimeData()
    if what == "file":
        offer.setUrls([QUrl.fromLocalFile(source)])
    else:
        offer.setImageData(QImage(source))
    if way == "paste":
        QGuiApplication.clipboard().setMimeData(offer)
        user.run(edit.PASTE)
        QGuiApplication.clipboard().clear()
    else:
        plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, offer, *plain))
        user.wait()
    assert np.array_equal(user.dataset.photo.grid.rgba[..., :3], flag())
    assert user.workspace.display.view == "picture"


def test_cells_that_come_with_a_picture_of_them_are_pasted_as_cells(user, source):
    offer = QMimeData()
    offer.setImageData(QImage(source))
    offer.setText("a\tb\n1\t2\n3\t5\n")
    QGuiApplication.clipboard().setMimeData(offer)
    user.run(data.PASTE)
    QGuiApplication.clipboard().clear()
    assert user.dataset.table.names == ("a", "b")


def test_the_window_and_the_command_line_export_the_same_picture(user, tmp_path):
    user.run(data.SAMPLE)
    Image.fromarray(user.dataset.photo.grid.rgba).save(tmp_path / "balloons.png")
    user.run(data.EXPORT.entries[0])
    user.pick_file(tmp_path / "window.png")
    assert main([str(tmp_path / "balloons.png"), "--export", str(tmp_path / "command.png")]) == 0
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "command.png").read_bytes()


def test_the_command_line_spares_the_source_and_a_picture_with_few_colours(tmp_path, capsys):
    plain = saved(STRIPES[None].astype(np.uint8), tmp_path / "plain.png")
    before = plain.read_bytes()
    assert main([str(plain), "-k", "2", "--export", str(plain)]) == 2
    assert main([str(plain), "--mode", "knn", "--export", str(tmp_path / "out.png")]) == 2
    assert plain.read_bytes() == before
    assert main([str(plain), "-k", "16", "--export", str(tmp_path / "out.png")]) == 0
    assert np.array_equal(Image.open(tmp_path / "out.png").convert("RGB"), STRIPES[None])
    assert "No colour was changed" in capsys.readouterr().out
