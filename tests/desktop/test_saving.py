import errno
import os
import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QAbstractButton, QFileDialog

from nearfield.messages import InputError, Message
from nearfield.scene.file import load_scene, save_scene
from nearfield_desktop import preferences
from nearfield_desktop.commands import edit, file, saving
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.panels.cards import give_names


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.nearfield"


@pytest.fixture
def painter(user):
    """Someone with one painted point that is not saved."""
    user.start_afresh()
    user.drag((20, 20), tool="point")
    return user


@pytest.fixture
def disk(monkeypatch):
    """An event that holds up every save while it is clear."""
    ready = threading.Event()
    ready.set()
    monkeypatch.setattr(saving, "save_scene", lambda *what: ready.wait(30) and save_scene(*what))
    yield ready
    ready.set()


def save_as(user, path):
    user.run(file.SAVE_AS)
    user.pick_file(path)


def is_asked(user):
    return any(each.isVisible() for each in user.window.findChildren(Question))


def answer(user, text):
    user.until(lambda: is_asked(user))
    buttons = user.dialog(Question).findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == text).click()
    user.wait()


def fill_the_disk(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)


def test_save_asks_once_and_the_mark_follows_undo(painter, path):
    assert painter.window.isWindowModified()
    painter.run(file.SAVE)
    painter.pick_file(path)
    assert not painter.window.isWindowModified()
    assert painter.window.windowTitle().startswith("work.nearfield")
    painter.drag((40, 20))
    painter.run(file.SAVE)
    assert len(load_scene(path).dataset) == 2
    painter.run(edit.UNDO)
    assert painter.window.isWindowModified()
    painter.run(edit.REDO)
    assert not painter.window.isWindowModified()


def test_a_recent_scene_reopens_and_saves_back(painter, path):
    save_as(painter, path)
    painter.run(file.NEW)
    painter.run(file.RECENT.changing(painter.window)[0])
    painter.drag((40, 20), tool="point")
    painter.run(file.SAVE)
    assert len(load_scene(path).dataset) == 2
    assert preferences.files() == [path]


def test_save_never_writes_over_the_source_table(user, tmp_path):
    source, text = tmp_path / "table.csv", "a,b\n1.5,2\n3.5,5\n8.5,1\n"
    source.write_text(text)
    user.open(source)
    user.run(file.SAVE)
    dialog = user.dialog()
    dialog.setOption(dialog.Option.DontConfirmOverwrite)
    user.pick_file(source)
    assert len(load_scene(tmp_path / "table.csv.nearfield").dataset) == 3
    with pytest.raises(InputError, match="came from"):
        save_scene(user.workspace.scene, source)
    assert source.read_text() == text


def test_an_edit_during_a_save_stays_unsaved(painter, path, disk):
    painter.workspace.document.path = path
    disk.clear()
    saving.save(painter.window)
    painter.press((40, 20))
    painter.release((40, 20))
    disk.set()
    painter.wait()
    assert (len(load_scene(path).dataset), len(painter.dataset)) == (1, 2)
    assert painter.window.isWindowModified()


def test_the_prompt_cancels_saves_or_discards(painter, path):
    painter.run(file.NEW)
    answer(painter, "Cancel")
    assert len(painter.dataset) == 1
    painter.run(file.NEW)
    answer(painter, "Save")
    painter.pick_file(path)
    painter.until(lambda: len(painter.dataset) == 0)
    painter.wait()
    painter.drag((30, 30), tool="point")
    painter.drag((50, 30))
    painter.window.close()
    answer(painter, "Discard")
    assert not painter.window.isVisible()
    assert len(load_scene(path).dataset) == 1


@pytest.mark.parametrize(
    ("name", "notes", "cluster_names", "is_work"),
    [
        (Message("Blobs"), "", (), False),
        (Message("Blobs"), "mine", (), True),
        (Message("Blobs"), "", ("", "mine"), True),
        ("table.csv", "", (), True),
    ],
)
def test_only_settings_on_a_sample_go_unasked(user, name, notes, cluster_names, is_work):
    document = user.workspace.document
    document.load(document.scene, name)
    user.workspace.change(Message("k"), "kmeans.k", 2)
    user.wait()
    give_names(user.workspace, dict(enumerate(cluster_names)))
    document.apply(Message("Edit"), replace(document.scene, notes=notes))
    user.run(file.NEW)
    assert is_asked(user) == is_work == (len(user.dataset) > 0)


def test_a_full_disk_keeps_the_old_file_and_the_window(painter, path, monkeypatch):
    save_as(painter, path)
    before = path.read_bytes()
    painter.drag((40, 20))
    fill_the_disk(monkeypatch)
    painter.window.close()
    answer(painter, "Save")
    assert "No space left" in painter.notice
    assert painter.window.isVisible() and painter.window.isWindowModified()
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("fails", [False, True])
def test_closing_waits_for_a_write_and_stays_if_it_fails(user, path, disk, monkeypatch, fails):
    scene = user.workspace.scene
    disk.clear()
    user.workspace.tasks.start(Message("Exporting"), lambda: saving.save_scene(scene, path), id)
    user.window.close()
    user.until(lambda: "will close" in user.notice)
    assert user.window.isVisible()
    if fails:
        fill_the_disk(monkeypatch)
    disk.set()
    user.wait()
    user.qtbot.wait(20)
    assert user.window.isVisible() == fails != path.exists()


@pytest.mark.parametrize("choice", ["Cancel", "Replace", "Save a copy…"])
def test_saving_over_what_another_window_saved_asks_first(painter, path, choice):
    save_as(painter, path)
    painter.open(path)
    painter.drag((30, 30), tool="point")
    save_scene(replace(load_scene(path), notes="theirs"), path)
    preferences.visit(path.parent)  # as when the other window has since been in another folder
    painter.run(file.SAVE)
    buttons = painter.dialog(Question).findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == choice).click()
    if choice == "Save a copy…":
        copy = path.with_stem(f"{path.stem}-copy")
        assert painter.dialog(QFileDialog).selectedFiles() == [copy.as_posix()]
        painter.pick_file(copy)
        assert len(load_scene(copy).dataset) == 2
    painter.wait()
    kept = load_scene(path)
    assert (kept.notes, len(kept.dataset)) == (("", 2) if choice == "Replace" else ("theirs", 1))
    assert painter.window.workspace.document.modified == (choice == "Cancel")
