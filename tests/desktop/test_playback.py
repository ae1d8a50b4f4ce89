import itertools
from types import SimpleNamespace

import pytest

from nearfield_desktop import playback
from nearfield_desktop.playback import BRISK_RUN_SECONDS, LONGEST_RUN_SECONDS, Cue, Playback, Track

TICK = 0.1


@pytest.fixture
def seconds_to_play(qtbot, monkeypatch):
    """Play to the end on a clock that goes by frames, however slow the machine."""
    clock = itertools.count(0, TICK)
    monkeypatch.setattr(playback, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(playback, "FRAME_MS", 0)

    def measure(player, start):
        before = next(clock)
        start()
        qtbot.waitUntil(lambda: not player.playing, timeout=60_000)
        return next(clock) - before

    return measure


def test_a_long_run_plays_faster_and_faster_still_after_an_edit(qapp, seconds_to_play):
    player = Playback(qapp, is_held=lambda: False)
    player.set_track(Track((1.0,) * 100))
    after_an_edit = seconds_to_play(player, lambda: player.follow(Cue(0, True, BRISK_RUN_SECONDS)))
    assert after_an_edit == pytest.approx(BRISK_RUN_SECONDS, abs=3 * TICK)
    replayed = seconds_to_play(player, player.toggle)
    assert replayed == pytest.approx(LONGEST_RUN_SECONDS, abs=3 * TICK)
