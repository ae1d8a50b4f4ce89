import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QGuiApplication

from nearfield.data.samples import GENERATORS
from nearfield.export.tables import write_table
from nearfield.scene.file import save_scene
from nearfield.scene.lessons import lessons
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import figures, view
from nearfield_desktop.theme import LIGHT
from nearfield_desktop.widgets.sketch_view import SketchView


def pixels_of(image, colour):
    gaps = np.asarray(image.convert("RGB"), int) - list(bytes.fromhex(colour[1:]))
    return np.abs(gaps).max(axis=2) < 24


def filled(path, colour):
    return len(ElementTree.parse(path).findall(f".//{{*}}g[@fill='{colour}']/{{*}}path"))


def export(user, command, path, size=None):
    user.run(command)
    dialog = user.dialog()
    user.until(lambda: not dialog.picture.pixmap().isNull())
    for box, value in zip((dialog.across, dialog.down), size or (), strict=False):
        box.setValue(value)
    dialog.buttons.accepted.emit()
    user.pick_file(path)


@pytest.fixture
def table(tmp_path):
    write_table(GENERATORS["blobs"].make(90, 0.3, 0), tmp_path / "blobs.csv")
    return str(tmp_path / "blobs.csv")


def test_a_png_has_the_chosen_size_and_the_step_on_screen(user, tmp_path):
    export(user, figures.FIGURE, tmp_path / "end.png", (701, 503))
    user.workspace.playback.seek(0)
    export(user, figures.FIGURE, tmp_path / "start.png", (701, 503))
    end, start = Image.open(tmp_path / "end.png"), Image.open(tmp_path / "start.png")
    assert end.size == (701, 503)
    assert pixels_of(end, LIGHT.series[2]).sum() > 10 * pixels_of(start, LIGHT.series[2]).sum() > 0


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_a_figure_is_not_written_over_the_open_scene_by_way_of_a_link(user, tmp_path):
    save_scene(user.workspace.scene, scene := tmp_path / "work.nearfield")
    user.open(scene)
    before = scene.read_bytes()
    (tmp_path / "link.png").symlink_to(scene)
    user.run(figures.FIGURE)
    user.dialog().buttons.accepted.emit()
    user.dialog().setOption(user.dialog().Option.DontConfirmOverwrite)
    user.pick_file(tmp_path / "link.png")
    assert "not overwritten" in user.notice and scene.read_bytes() == before


def test_a_compared_figure_has_both_halves(user):
    user.run(view.COMPARE)
    user.enter("Clusters, k", 4)
    user.run(figures.COPY_FIGURE)
    copied = QGuiApplication.clipboard().image()
    image = Image.frombytes("RGB", (1920, 1080), copied.constBits(), "raw", "BGRX")
    left, right = np.hsplit(pixels_of(image, LIGHT.series[3]), 2)
    assert not left.any() and right.any()
    QGuiApplication.clipboard().clear()


def test_an_svg_has_a_path_for_each_point(table, tmp_path):
    assert main([table, "--export", str(tmp_path / "out.svg")]) == 0
    counts = [filled(tmp_path / "out.svg", colour) for colour in LIGHT.series[:3]]
    assert counts == [30 + 1] * 3  # with the legend's marker


def test_a_pdf_is_one_page_of_the_figures_shape(table, tmp_path):
    assert main([table, "--export", str(tmp_path / "out.pdf")]) == 0
    written = (tmp_path / "out.pdf").read_bytes()
    assert written.startswith(b"%PDF")
    assert written.count(b"/MediaBox [0 0 720.000000 405.000000]") == 1


def test_a_gif_runs_from_grey_points_to_clusters(user, tmp_path):
    export(user, figures.ANIMATION, tmp_path / "run.gif", (400, 240))
    frames = [
        frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(tmp_path / "run.gif"))
    ]
    assert len(frames) > user.workspace.playback.track.last
    assert frames[-1].getpixel((399, 239)) == (255, 255, 255)
    first, last = (frames[at].crop((0, 0, 400, 200)) for at in (0, -1))  # above the legend
    assert pixels_of(first, LIGHT.neutral).sum() > 2 * pixels_of(last, LIGHT.neutral).sum()
    assert (
        not pixels_of(first, LIGHT.series[1]).any() and pixels_of(last, LIGHT.series[1]).sum() > 100
    )


def test_there_is_no_animation_without_steps(table, tmp_path, capsys):
    assert main([table, "--mode", "knn", "--export", str(tmp_path / "out.gif")]) == 2
    assert "no steps" in capsys.readouterr().err


def test_a_figure_needs_no_display(table, tmp_path):
    bare = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "nearfield_desktop", table, "--export", tmp_path / "out.png"]
    subprocess.run(command, env=bare, check=True)
    assert pixels_of(Image.open(tmp_path / "out.png"), LIGHT.series[0]).sum() > 1000


def test_a_chart_is_saved_with_its_title_and_lines_that_scale(user, tmp_path):
    chart = user.control("Objective in each round")
    for name in ("chart.png", "chart.svg"):
        figures.export_chart(user.window, chart)
        user.pick_file(tmp_path / name)
    image = Image.open(tmp_path / "chart.png")
    assert pixels_of(image, LIGHT.accent)[:, image.width // 2].sum() > figures.SHARPNESS
    drawing = ElementTree.parse(tmp_path / "chart.svg").getroot()
    curves = [
        path for group in drawing.iter() if group.get("stroke") == LIGHT.accent for path in group
    ]
    assert {path.get("vector-effect") for path in curves} == {"none"}
    assert "Objective in each round" in drawing.itertext()


def test_a_chart_of_the_summary_is_saved_too(user, tmp_path):
    user.summary()
    figures.export_chart(user.window, user.control("Silhouette", SketchView))
    user.pick_file(tmp_path / "chart.png")
    assert pixels_of(Image.open(tmp_path / "chart.png"), LIGHT.series[1]).sum() > 10_000


def test_a_caption_gives_the_score_and_never_asks_to_hover(tmp_path):
    save_scene(lessons()["irrelevant"].scene(), tmp_path / "two.nearfield")
    assert main([str(tmp_path / "two.nearfield"), "--export", str(tmp_path / "two.svg")]) == 0
    words = " ".join("".join(ElementTree.parse(tmp_path / "two.svg").getroot().itertext()).split())
    assert "Features: 2 · Accuracy 99" in words and "Features: 32 · Accuracy 7" in words
    assert "Hover" not in words


def test_a_figure_of_a_distance_being_learned_shows_its_last_step(tmp_path):
    save_scene(lessons()["learned"].scene(), tmp_path / "it.nearfield")
    assert main([str(tmp_path / "it.nearfield"), "--export", str(tmp_path / "it.svg")]) == 0
    words = " ".join("".join(ElementTree.parse(tmp_path / "it.svg").getroot().itertext()).split())
    assert "did best on the held-out rows" in words
