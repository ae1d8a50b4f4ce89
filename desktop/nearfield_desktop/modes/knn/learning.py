"""A distance being learned, on the timeline: the rows draw apart as the held-out score rises."""

from dataclasses import replace

import numpy as np

from nearfield.analysis.views.replay import Replay
from nearfield.messages import Message
from nearfield_desktop.playback import Track, step_at
from nearfield_desktop.render.picture import Picture, Snapshot

MOST_NAMED = 5  # on the timeline


def learning_track(replay: Replay) -> Track:
    count = len(replay.stages)
    named = np.unique(np.linspace(0, count - 1, MOST_NAMED).round()).astype(int).tolist()
    scores = [(at, Message("{score:.0%}", score=replay.accuracies[at])) for at in named]
    return Track((1.0,) * count, tuple(scores))


def with_learning(snapshot: Snapshot, replay: Replay, drawn: Picture) -> Picture:
    index, _ = step_at(snapshot.position, len(replay.stages))
    if index == len(replay.stages) - 1:
        said = Message("This distance did best on the held-out rows, and is kept.")
    elif index:
        said = Message("Each step draws rows towards their own class.")
    else:
        said = Message("At first the distance is a random mix of all the columns.")
    score = replay.accuracies[index]
    held_out = (
        Message("Held-out accuracy on a sample: {score:.1%}.", score=score)
        if replay.is_sample
        else Message("Held-out accuracy: {score:.1%}.", score=score)
    )
    title = Message(
        "Step {n} of {count}", n=replay.stages[index].steps, count=replay.stages[-1].steps
    )
    return replace(drawn, title=title, caption=Message.joined([said, held_out]))
