"""The random user breaks nothing. NEARFIELD_STRESS sets the number of actions."""

import faulthandler
import gc
import math
import os
import sys
import weakref
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
)

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.labelling import Labelling
from nearfield.analysis.run import final_result, with_models
from nearfield.export.kinds import write_export
from nearfield.export.results import EXTRAS, NewRows, labelled_table
from nearfield.export.tables import table_as_text
from nearfield.messages import InputError, Message
from nearfield.metrics import with_bounds
from nearfield.scene.dataset import Dataset
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import is_consistent
from nearfield.scene.shaping import shaped_alike
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.commands import opening, view
from nearfield_desktop.commands.export import current_export
from nearfield_desktop.render import marks
from nearfield_desktop.state import live_pane
from tests.desktop.random_user import RandomUser

ACTIONS = int(os.environ.get("NEARFIELD_STRESS", 300))
SEED = int(os.environ.get("NEARFIELD_STRESS_SEED", 0))
CHECK_EVERY, WEIGH_EVERY = 75, min(500, ACTIONS // 2)
HUNG_SECONDS = 300
# A long run must have done these, and have been in every state of `RandomUser.reached`.
SELDOM_DONE = (
    *(
        *TOOLS,
        *view.SHOW_VIEW,
        "reshape",
        "pad",
        "name",
        "sort",
        "search",
        "type",
        "map",
        "working",
    ),
    *("lesson", "chip", "clear", "starts", "practice", "read again", "copy a section", "accept"),
    *("explain another file", "export these rows"),
)
EXPORTED = {".csv", ".xlsx", ".html", ".pptx", ".py", ".sql"}


def check_names(someone):
    """A name is only ever on a cluster that has most of the rows that were given it."""
    result, pane = someone.workspace.live.finished_result, someone.workspace.pane
    if not (pane.named_rows and getattr(result, "landmarks", None)):
        return
    dataset, ids = result.space.dataset, result.space.ids
    for number, name in enumerate(result.named(pane).cluster_names):
        then, rows = someone.named.get(name, (None, None))
        if then is not None and (then.table, then.shaped) == (dataset.table, dataset.shaped):
            someone.done["name"] += 1
            assert np.mean(result.model.labels_[np.isin(ids, rows)] == number) > 0.4


def check_the_screen(someone):
    workspace = someone.workspace
    someone.user.wait()
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    someone.window.toolbox.take("move")
    if workspace.pane.is_practice:  # which keeps the timeline short of the end
        workspace.change(Message("Practice"), "view.practice", False)
    if not all(live.finished_result for live in workspace.panes if live.pane):
        workspace.resume_computing()  # it was cancelled
    someone.user.wait()
    workspace.playback.seek(math.inf)
    someone.user.wait()
    for live, pane in zip(workspace.panes, workspace.scene.panes, strict=False):
        assert live.frame.snapshot.result.space.dataset is workspace.scene.dataset
        check_labels(live.frame, final_result(workspace.scene.dataset, pane))
        someone.done["map"] += live.frame.snapshot.projection.is_map
        someone.done["working"] += pane.view.working
    is_blank = isinstance(result := workspace.result, Labelling) and not result.given_count
    has_no_voters = isinstance(result, KnnResult) and len(result.training) == result.settings.k
    if not (result.hint or is_blank or has_no_voters or workspace.scene.dataset.photo):
        check_reopening(workspace, someone.folder / "checked.nearfield")
        check_exports(someone)


def check_reopening(workspace, path):
    """A scene that is saved and opened again exports the same rows, with the same results."""
    scene, result = workspace.scene, workspace.live.finished_result
    save_scene(with_models(scene, [live.finished_result for live in workspace.panes]), path)
    pane = (again := load_scene(path)).panes[workspace.active]
    before = labelled_table(result, workspace.pane)
    after = labelled_table(final_result(again.dataset, pane), pane)
    assert table_as_text(after)[0].splitlines() == table_as_text(before)[0].splitlines()


def check_exports(someone):
    """Any export is written or refused, and k-means labels its own rows as it did in the fit."""
    export = replace(current_export(someone.workspace), as_rule=True, extras=EXTRAS)
    ending = someone.random.choice([".html", ".html", ".pptx", ".py", ".sql", ".xlsx"])
    with suppress(InputError):
        write_export(export, someone.folder / f"checked{ending}")
    result, dataset = export.result(), export.scene.dataset
    if export.pane.mode == "kmeans" and dataset.shaped.original is None:
        # Another file is filtered afresh, while a row that was edited since the filter has stayed.
        passing = shaped_alike(dataset, labelled_table(result, export.pane))
        own = passing.columns[len(dataset.flattened.columns)]
        new = NewRows.of(result, export.pane, dataset.flattened)
        assert np.array_equal(new.table.columns[new.width].numbers, own.numbers, equal_nan=True)


def weigh(someone):
    """Go back to the first scene, and count what is still held.

    The pictures, the copied rows and two bounded caches are left out: the latest actions size them.
    """
    someone.named, workspace = dict.fromkeys(someone.named, (None, None)), someone.workspace
    workspace.document.load(opening.first_scene(), "sample")
    someone.user.wait()
    for live in workspace.panes:
        live.clear()
    workspace.copied = None
    for cache in (marks.sprites, with_bounds):
        cache.cache_clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    held = {
        "Python blocks": sys.getallocatedblocks(),
        "Qt objects": len(someone.window.findChildren(QObject)) + len(QApplication.allWidgets()),
        "bytes in arrays": bytes_in_arrays(),
    }
    workspace.resume_computing()
    someone.user.wait()
    return held


def bytes_in_arrays():
    """The collector does not track arrays, so they are found through what holds them."""
    arrays = (held for held in gc.get_referents(*gc.get_objects()) if type(held) is np.ndarray)
    owners = (array.base if type(array.base) is np.ndarray else array for array in arrays)
    return sum({id(owner): owner.nbytes for owner in owners}.values())


def leaked_scenes(user):
    """After `weigh`, return the datasets made since the test began that something still holds."""
    held = (each for each in gc.get_objects() if type(each) is Dataset)
    return [each for each in held if each is not user.dataset and each not in user.older_datasets]


def check_labels(frame, fresh):
    """The screen must show what a run from nothing gives for the same scene."""
    assert frame.snapshot.result.hint == fresh.hint
    if fresh.hint:
        return
    shown, X = frame.picture.points.colours, fresh.space.X
    if fresh.pane.mode == "kmeans":
        assert np.array_equal(shown, fresh.model.predict(X))
    elif fresh.pane.mode == "knn":
        unlabelled = fresh.space.codes < 0
        if fresh.pane.knn.show_folds:  # a fold's picture predicts only the rows that it holds out
            shown = np.where(unlabelled, frame.snapshot.result.predicted, shown)
        assert np.array_equal(
            shown, np.where(unlabelled, fresh.model.predict(X), fresh.space.codes)
        )
    elif fresh.pane.mode == "label":
        assert np.array_equal(shown, fresh.spread.labels)
        assert frame.snapshot.result.question == fresh.question
    else:
        assert np.array_equal(frame.snapshot.result.predicted, fresh.predicted, equal_nan=True)


def test_a_random_user_breaks_nothing(user, tmp_path, monkeypatch, request):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 0.1)
    user.older_datasets = weakref.WeakSet(
        each for each in gc.get_objects() if type(each) is Dataset
    )
    someone, weights = RandomUser(user, tmp_path, SEED), []
    request.addfinalizer(faulthandler.cancel_dump_traceback_later)
    for count in range(1, ACTIONS + 1):
        someone.act()
        check_names(someone)
        assert is_consistent(user.workspace.scene)  # or its file would be refused
        assert not (user.workspace.idle and user.workspace.document.in_gesture)
        if count % CHECK_EVERY == 0:
            faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True, file=sys.__stderr__)
            check_the_screen(someone)
            gc.collect(1)
        if count % WEIGH_EVERY == 0:
            weights.append(weigh(someone))
            print(f"After {count:,} actions: {weights[-1]}", flush=True)
    print(dict(someone.done))
    assert len(leaked_scenes(user)) <= 10  # of hundreds. Each hidden panel keeps its last one.
    if ACTIONS >= 10_000:  # long enough for everything to have been used by half-way
        assert not {*SELDOM_DONE, *someone.reached()} - set(+someone.done)
        assert not EXPORTED - {path.suffix for path in tmp_path.glob("out*")}
        quarter = len(weights) // 4
        for name in weights[0]:
            held = [weight[name] for weight in weights]
            assert min(held[-quarter:]) < 1.1 * max(held[quarter : 2 * quarter]), name
    someone.menus.stop()
    someone.open()  # and the window closes with jobs running
    someone.stroke()
