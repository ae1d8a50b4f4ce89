"""The View menu."""

import math
from dataclasses import replace

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from nearfield.arrays import LARGEST_VALUE
from nearfield.messages import InputError, Message
from nearfield.pipeline.shaping import Shaping
from nearfield.scene import edits
from nearfield.scene.changes import with_ranges
from nearfield.scene.settings import Bounds, ModeName
from nearfield_desktop.canvas.gesture import Stage
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.commands.command import Command, Menu, Shell, only_in, toggle
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.modes import MODES
from nearfield_desktop.render.frame import fitted_bounds
from nearfield_desktop.state.display import VIEWS, ViewName
from nearfield_desktop.state.workspace import Notice, Workspace, for_tables
from nearfield_desktop.text import (
    LANGUAGES,
    as_tooltip,
    chosen_language,
    in_next_language,
    shown,
    tr,
)
from nearfield_desktop.theme import THEMES, appearance
from nearfield_desktop.widgets import ui

ZOOM = 1.4
_FOR_KMEANS = only_in("kmeans")
_HAS_NO_GRID = TOOLS["point"].blocked


class AxesDialog(Dialog):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, Message("Axes"))
        self._workspace, self._columns = stage.workspace, stage.projection.editable
        pane = stage.workspace.pane
        bounds = pane.features.ranges or pane.view.bounds or stage.viewport.bounds
        self.names = [QLineEdit(shown(name)) for name in stage.projection.names]
        sides = (bounds.left, bounds.right, bounds.bottom, bounds.top)
        digits = (2 - math.floor(math.log10(size * 100)) for size in stage.viewport.pixel.repeat(2))
        self.limits = [
            QLineEdit(f"{round(side, n):.15g}") for side, n in zip(sides, digits, strict=True)
        ]
        self._as_opened = [limit.text() for limit in self.limits]
        grid = QGridLayout()
        headings = tr("Name"), tr("From"), tr("To")
        for at, heading in enumerate(headings, 1):
            grid.addWidget(ui.label(heading, "small"), 0, at)
        for axis, title in enumerate((tr("Horizontal"), tr("Vertical"))):
            grid.addWidget(ui.label(title, "muted"), axis + 1, 0)
            for at, field in enumerate([self.names[axis], *self.limits[2 * axis : 2 * axis + 2]]):
                field.setAccessibleName(headings[at])
                grid.addWidget(field, axis + 1, at + 1)
        if reason := self._why_not_renamed():
            self._columns = None
            for field in self.names:
                field.setEnabled(False)
                field.setToolTip(as_tooltip(reason))
        note = tr("One axis may show more than you ask for, so that a circle stays round.")
        self.lay_out(grid, ui.label(note, "small", wrap=True), confirm=Message("OK"))

    def confirm(self) -> None:
        scene = self._workspace.scene
        if self._columns:
            names = dict(zip(self._columns, (name.text() for name in self.names), strict=True))
            scene = replace(scene, dataset=edits.rename_columns(scene.dataset, names))
        if [limit.text() for limit in self.limits] != self._as_opened:
            pane = with_ranges(self._workspace.pane, self._bounds())
            scene = scene.with_pane(self._workspace.active, pane)
        self._workspace.apply(Message("Set the axes"), scene, None)

    def _why_not_renamed(self) -> str | None:
        if not self._columns:
            return tr("Axes can be renamed where there are just two features.")
        if self._workspace.scene.dataset.shaped.shaping != Shaping():
            return tr("Filters and groups go by these names. Remove them to rename an axis.")
        return None

    def _bounds(self) -> Bounds:
        try:
            left, right, bottom, top = (
                float(limit.text().replace("−", "-")) for limit in self.limits
            )
        except ValueError:
            raise InputError("Write each limit as a number, such as 2.5 or -1e6.") from None
        if not (left < right and bottom < top and max(-left, right, -bottom, top) < LARGEST_VALUE):
            raise InputError("Each range must run from a smaller number to a larger one.")
        return Bounds(left, right, bottom, top)


def _switch_mode(name: ModeName, number: int) -> Command:
    def switch(window: Shell) -> None:
        """KNN comes back to its labelling, if that has begun."""
        pane = window.workspace.pane
        mode = "label" if name == "knn" and pane.label.answers else name
        window.workspace.change(
            Message("Switch mode"), "mode", pane.mode if pane.algorithm == name else mode
        )

    return Command(
        MODES[name].title,
        switch,
        (f"Ctrl+{number}",),
        checked=lambda window: window.workspace.pane.algorithm == name,
        blocked=Command.blocked if name == "kmeans" else for_tables,
    )


def _show_view(name: ViewName) -> Command:
    return Command(
        VIEWS[name].title,
        lambda window: window.workspace.display.show(name),
        (VIEWS[name].key,),
        checked=lambda window: window.workspace.display.view == name,
        blocked=lambda workspace: VIEWS[name].blocked(workspace.scene.dataset, workspace.pane),
        at_once=True,
    )


def _comparing(workspace: Workspace) -> bool:
    return len(workspace.scene.panes) > 1


def _compare(window: Shell) -> None:
    """Split the canvas, with the new half active; or keep only the active half."""
    workspace = window.workspace
    panes = (workspace.pane,) * (1 if _comparing(workspace) else 2)
    workspace.apply(
        Message("Compare"), replace(workspace.scene, panes=panes), workspace.from_the_start()
    )
    workspace.activate(len(panes) - 1)


def _has_no_regions(workspace: Workspace) -> Message | None:
    frame = workspace.frame
    return Message("A map has no regions.") if frame and frame.snapshot.projection.is_map else None


def _shows_regions(window: Shell) -> bool:
    """A slice may hold them back though they are switched on."""
    frame, view = window.workspace.frame, window.workspace.pane.view
    is_held_back = frame and frame.snapshot.projection.is_slice and not frame.picture.regions
    return view.regions and (view.any_slice or not is_held_back)


def _switch_regions(window: Shell) -> None:
    workspace, on = window.workspace, not _shows_regions(window)
    is_slice = bool(workspace.frame and workspace.frame.snapshot.projection.is_slice)
    view = replace(workspace.pane.view, regions=on, any_slice=on and is_slice)
    workspace.change(Message("Regions"), "view", view)


REGIONS = Command(
    Message("Regions"), _switch_regions, ("G",), checked=_shows_regions, blocked=_has_no_regions
)


def _fit(window: Shell) -> None:
    if frame := window.workspace.live.current_frame:
        window.workspace.look_at(fitted_bounds(frame.snapshot.projection))


def _edit_axes(window: Shell) -> None:
    if stage := window.canvas.stage:
        AxesDialog(window, stage).open()


def _zoom(title: Message, factor: float, *keys: str) -> Command:
    return Command(title, lambda window: window.canvas.zoom(factor), keys, at_once=True)


def _present(window: Shell) -> None:
    window.workspace.display.toggle("presenting")
    if window.workspace.display.presenting:
        hint = Message("Esc leaves · Page Up and Page Down step · S shows the settings")
        window.workspace.notify(Notice(hint))


def _speak(title: Message, language: str | None) -> Command:
    def choose(window: Shell) -> None:
        QSettings().setValue("language", language)
        said = in_next_language(Message("The language changes when Nearfield next starts."))
        window.workspace.notify(Notice(Message("{name}", name=said)))

    return Command(title, choose, checked=lambda window: chosen_language() == language)


def _theme(title: Message, name: str) -> Command:
    def choose(window: Shell) -> None:
        QSettings().setValue("theme", name)
        appearance().apply()

    return Command(title, choose, checked=lambda window: appearance().choice is THEMES.get(name))


SWITCH_MODE = [
    _switch_mode(name, number) for number, name in enumerate(MODES, 1) if name != "label"
]
SHOW_VIEW = {name: _show_view(name) for name in VIEWS}
COMPARE = Command(
    Message("Compare"), _compare, ("Ctrl+D",), checked=lambda it: _comparing(it.workspace)
)
OTHER_PANE = Command(
    Message("Switch to the other half"),
    lambda window: window.workspace.activate(1 - window.workspace.active),
    ("O",),
    blocked=lambda workspace: None if _comparing(workspace) else Message("This is for comparing."),
)
PRESENT = Command(
    Message("Present"),
    _present,
    ("F5", "F11"),
    checked=lambda window: window.workspace.display.presenting,
)
SIDE_PANEL = Command(
    Message("Settings and results"),
    lambda window: window.workspace.display.toggle("side_panel"),
    ("S",),
    checked=lambda window: window.workspace.display.shows_settings,
)
AXES = Command(Message("Axes…"), _edit_axes)

MENU = Menu(
    Message("&View"),
    [
        *(COMPARE, PRESENT, SIDE_PANEL, None),
        Command(Message("Fit to the data"), _fit, ("F",), at_once=True),
        _zoom(Message("Zoom in"), ZOOM, "+", "="),
        _zoom(Message("Zoom out"), 1 / ZOOM, "-"),
        *(AXES, None),
        Menu(
            Message("Show"),
            [
                REGIONS,
                toggle(Message("Grid, with snapping"), "view.grid", ("Shift+G",), _HAS_NO_GRID),
                toggle(Message("Names of points"), "view.names"),
                toggle(Message("Trails"), "view.trails", ("T",), _FOR_KMEANS),
                toggle(Message("Membership lines"), "view.membership", ("M",), _FOR_KMEANS),
                toggle(Message("Contours of equal distance"), "view.contours", (), _FOR_KMEANS),
            ],
        ),
        Menu(
            Message("Appearance"),
            [
                _theme(Message("As the system"), "system"),
                _theme(Message("Light"), "light"),
                _theme(Message("Dark"), "dark"),
            ],
        ),
        Menu(
            Message("Language"),
            [
                _speak(Message("As the system"), None),
                *(_speak(Message("{name}", name=name), code) for code, name in LANGUAGES.items()),
            ],
        ),
    ],
    unlisted=[*SWITCH_MODE, *SHOW_VIEW.values(), OTHER_PANE],
)
