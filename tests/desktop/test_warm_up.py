"""Compiling ahead. A test here fails if it calls a kernel in a way that is not listed."""

import pytest

from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse
from nearfield.data.samples import GENERATORS, SAMPLES
from nearfield.kernels import cache, signatures
from nearfield.scene.changes import with_setting
from nearfield.scene.lessons import lessons
from nearfield.scene.opening import table_scene
from nearfield.scene.scene import Scene
from nearfield_desktop.app import warm_up
from nearfield_desktop.modes import MODES
from nearfield_desktop.render.frame import look_at
from nearfield_desktop.render.viewport import Surface
from nearfield_desktop.theme import LIGHT


def compute_and_draw(scene):
    for pane in scene.panes:
        *_, result = analyse(scene.dataset, pane, Memo())
        snapshot = look_at(result, pane, 1, Surface(160, 100), LIGHT, Memo())
        MODES[pane.mode].drawing.picture(snapshot)


def test_every_lesson_calls_only_listed_kernels():
    for lesson in lessons().values():
        compute_and_draw(lesson.scene())


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_every_mode_calls_only_listed_kernels(mode, metric):
    painted = Scene.of(GENERATORS["moons"].make(300, 0.3, 1), mode)
    for scene in (painted, table_scene(SAMPLES["wine"].load(), mode)):
        pane = scene.panes[0]
        compute_and_draw(scene.with_pane(0, with_setting(pane, f"{pane.algorithm}.metric", metric)))


def test_quitting_early_leaves_the_rest_for_the_next_launch(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    process = warm_up.start()
    qtbot.waitUntil(lambda: any(cache.cache_folder().glob("[!.]*")), timeout=120_000)
    assert process.poll() is None
    process.stdin.close()
    assert process.wait(120) == 0
    assert cache.awaits_compiling()


def test_compiling_ahead_goes_through_the_list_once(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(signatures, "compile_line", (compiled := set()).add)
    assert cache.awaits_compiling()
    monkeypatch.setattr(warm_up, "_lower_priority", lambda: None)
    warm_up.compile_ahead()
    assert compiled == set(signatures.listed())
    assert warm_up.start() is None


def test_nothing_is_compiled_ahead_for_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "a file"))
    assert warm_up.start() is None
