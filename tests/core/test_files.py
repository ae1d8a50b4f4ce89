"""A file that cannot be written gets one clear line, and nothing is lost."""

import errno
import gc
import io
import os
from pathlib import Path

import pytest

from nearfield import InputError, read_table
from nearfield.data.reading import read_text
from nearfield.export.tables import TABLE_FORMATS, write_table
from nearfield.parallel import Cancelled, Control, controlled_by
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import Scene

TEXT = "a,b\n1.5,2\n3,4\n"


class FullDisk(io.BytesIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("ending", TABLE_FORMATS)
def test_a_full_disk(ending, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "open", lambda *_: FullDisk())
    with pytest.raises(InputError, match="No space left"):
        write_table(read_text(TEXT), tmp_path / f"a{ending}")
    gc.collect()  # a writer that was left open would complain now
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", TABLE_FORMATS)
def test_a_cancel_at_the_last_moment_keeps_the_old_file(ending, tmp_path, monkeypatch):
    path, control = tmp_path / f"a{ending}", Control()
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda _: control.cancelled.set())
    with pytest.raises(Cancelled), controlled_by(control):
        write_table(read_text(TEXT), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("loop.csv", "leads back to itself"),
        ("loop.csv/a.csv", "leads back to itself"),
        ("a\0.csv", "does not allow that name"),
        ("a" * 300 + ".csv", "No such file|does not allow" if os.name == "nt" else "too long"),
    ],
    ids=["loop", "in a loop", "null", "long"],
)
def test_a_path_that_the_system_refuses(name, cause, tmp_path, symlink):
    if "loop" in name:
        symlink(tmp_path / "loop.csv", "loop.csv")
    (tmp_path / "source.csv").write_text(TEXT)
    with pytest.raises(InputError, match=cause):
        write_table(read_table(tmp_path / "source.csv"), tmp_path / name)
    for read in (read_table, load_scene):
        with pytest.raises(InputError, match=cause):
            read(tmp_path / name)


def test_a_file_that_another_program_holds(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", deny)
    with pytest.raises(InputError, match="Close it there"):
        write_table(read_text(TEXT), tmp_path / "a.csv")
    monkeypatch.setattr(Path, "touch", deny)
    with pytest.raises(InputError, match="Permission denied"):
        write_table(read_text(TEXT), tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["s.csv", "link.csv"])
def test_a_reopened_scene_protects_a_source_that_has_grown(name, tmp_path, symlink):
    (source := tmp_path / "s.csv").write_text(TEXT)
    save_scene(Scene.of(read_table(source)), tmp_path / "s.nearfield")
    source.write_text(TEXT + "5,6\n")
    if name == "link.csv":
        symlink(tmp_path / name, source)
    table = load_scene(tmp_path / "s.nearfield").dataset.table
    with pytest.raises(InputError, match="not overwritten"):
        write_table(table, tmp_path / name)
    assert source.read_text() == TEXT + "5,6\n"
    (tmp_path / "out").mkdir()
    assert write_table(table, tmp_path / "out" / "s.csv").rows == 2
