"""The playhead. It moves over recorded steps, and never waits on or slows their computing."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nearfield.messages import Message

FRAME_MS = 16
STEP_SECONDS = 0.6
LONGEST_RUN_SECONDS = 12.0  # a longer run plays faster
BRISK_RUN_SECONDS = 2.5  # the same, after an edit of the points: the hand is ready for the next
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


@dataclass(frozen=True)
class Track:
    """A run as the timeline sees it."""

    paces: tuple[float, ...] = ()  # how long each step lasts, relative to an ordinary one
    milestones: tuple[tuple[int, Message], ...] = ()  # steps that get a label
    complete: bool = True  # false while steps are still arriving
    divide: int | None = None  # the step that ends the first of two parts
    events: tuple[int, ...] = ()  # steps that stand out, however many others there are

    @property
    def last(self) -> int:
        return max(len(self.paces) - 1, 0)

    def until(self, last: int | None) -> "Track":
        """Return the track with no trace of the steps after `last`."""
        if last is None or last >= self.last:
            return self
        milestones = tuple(each for each in self.milestones if each[0] <= last)
        return Track(self.paces[: last + 1], milestones)

    def seconds(self, step: int, longest: float = LONGEST_RUN_SECONDS) -> float:
        """Return how long a step lasts at the ordinary speed."""
        return self.paces[step] * min(STEP_SECONDS, longest / sum(self.paces))


@dataclass(frozen=True)
class Cue:
    """Where the playhead goes when a new run arrives."""

    position: float | None  # None leaves it; at infinity it stays at the end as the run grows
    playing: bool
    longest: float = LONGEST_RUN_SECONDS  # that it may take to play

    def is_ahead_of(self, track: Track) -> bool:
        """Return whether its step is still to arrive."""
        return not track.complete and track.last < (self.position or 0) < math.inf


AT_END = Cue(math.inf, False)


def step_at(position: float, count: int) -> tuple[int, float]:
    """Return the step on show, and how far its glide has come, from 0 to 1.

    Between two whole positions the later step is under way. It glides, then rests.
    """
    position = min(position, count - 1)
    index = math.ceil(position)
    share = min((position - index + 1) / 0.8, 1.0)
    return index, share * share * (3 - 2 * share)


class Playback(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, is_held: Callable[[], bool]) -> None:
        """While `is_held`, time stands still, so that no step passes unseen."""
        super().__init__(parent)
        self._is_held = is_held
        self.track = self._whole = Track()
        self._limit: int | None = None
        self.position = 0.0
        self.speed = 1.0
        self.pauses_at_start = False
        self._target = 0.0  # where the playhead is heading; infinite while playing
        self._at_end = False
        self._longest = LONGEST_RUN_SECONDS
        self._clock = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._advance)
        self._ticked = 0.0

    @property
    def playing(self) -> bool:
        return self._target == math.inf

    @property
    def moving(self) -> bool:
        return self._clock.isActive()

    @property
    def paused_midway(self) -> bool:
        return not self.playing and not self._at_end and self.position < self.track.last

    def set_track(self, track: Track) -> None:
        self._whole, self.track = track, track.until(self._limit)
        position = self.track.last if self._at_end else min(self.position, self.track.last)
        self._head(position, position if self._at_end else self._target)

    def set_limit(self, last: int | None) -> None:
        """Hide the steps after `last`, of this run and of those to come. None hides none."""
        self._limit = last
        self.set_track(self._whole)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def follow(self, cue: Cue) -> None:
        if cue.position is not None:
            self._at_end, self._longest = cue.position == math.inf, cue.longest
        position = min(self.position if cue.position is None else cue.position, self.track.last)
        self._head(position, math.inf if cue.playing and not self._at_end else position)

    def seek(self, position: float) -> None:
        self.follow(Cue(position, False))

    def toggle(self) -> None:
        if self.playing:
            self._head(self.position, math.ceil(self.position))
        else:
            self.follow(Cue(0 if self.position >= self.track.last else self.position, True))

    def step_forward(self) -> None:
        reached = min(math.ceil(self.position), self._target)
        self._at_end, self._longest = False, LONGEST_RUN_SECONDS
        self._head(reached, reached + 1)

    def step_back(self) -> None:
        self.seek(max(math.ceil(self.position) - 1, 0))

    def _head(self, position: float, target: float) -> None:
        last = self.track.last
        if target != math.inf or (position >= last and self.track.complete):
            target = min(target, last)
        self.position, self._target = position, target
        if position >= min(target, last):
            self._clock.stop()
        elif not self._clock.isActive():
            self._ticked = time.monotonic()
            self._clock.start()
        self.changed.emit()

    def _advance(self) -> None:
        now = time.monotonic()
        elapsed, self._ticked = min(now - self._ticked, 0.1), now
        if self._is_held():
            return
        seconds = self.track.seconds(int(self.position) + 1, self._longest)
        position = self.position + elapsed * self.speed / seconds
        self._head(min(position, self._target, self.track.last), self._target)
