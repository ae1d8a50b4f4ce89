"""What was assumed about the table that was opened, in a strip above the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from nearfield.analysis.kmeans import KMeansResult, far_rows_remark
from nearfield.analysis.views.projection import calls_for_a_map, shows_map
from nearfield.data.table import Doubt
from nearfield.messages import Message, shortened
from nearfield.summary.method import assumptions, preparation_title
from nearfield_desktop.commands import data, view
from nearfield_desktop.commands.command import ActionOf, Command
from nearfield_desktop.dialogs.columns import Picker
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import as_menu_text, as_tooltip, shown, tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.layout import button, column, form, label, link, panel, row

_MOST_DOUBTS = 3  # the header, the decimal mark, and rows that are left out


class Assumed(QFrame):
    """It follows the scene until it is closed, so that it is never out of date."""

    other_reading_wanted = Signal(object)  # a Doubt

    def __init__(self, workspace: Workspace, run: Callable[[Command], None]) -> None:
        super().__init__()
        self.setAccessibleName(tr("What was assumed"))
        self.setProperty("kind", "card")
        self._workspace = workspace
        self.text, self._missing = label(kind="small", wrap=True), label(kind="small")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fill, change = button(kind="link"), button(text=tr("Change…"), kind="link")
        close = button(text=tr("Close"))
        set_icon(close, "close", "muted")
        self._gaps = panel(row(self._missing, self.fill, None))
        self._others = [link("", partial(self._read_otherwise, at)) for at in range(_MOST_DOUBTS)]
        lines = column(self.text, row(*self._others, None, spacing=16), self._gaps, spacing=0)
        self.setLayout(whole := row(lines, change, close, spacing=12, margins=(12, 6, 6, 6)))
        whole.setStretch(0, 1)
        self.fill.clicked.connect(lambda: run(data.FILL))
        change.clicked.connect(lambda: run(data.READ_AGAIN))
        close.clicked.connect(self.hide)
        workspace.document.loaded.connect(self.hide)
        workspace.announced.connect(self._announce)
        workspace.result_changed.connect(self._show)
        self.hide()

    def _announce(self) -> None:
        self.show()
        self._show()

    def _doubts(self) -> list[Doubt]:
        """Two doubts that the same keyword settles are one."""
        doubts = self._workspace.scene.dataset.table.source.doubts
        return list({doubt.keyword: doubt for doubt in doubts}.values())

    def _read_otherwise(self, index: int) -> None:
        self.other_reading_wanted.emit(self._doubts()[index])

    def _show(self) -> None:
        if self.isHidden():
            return
        result, table = self._workspace.result, self._workspace.scene.dataset.table
        space = result.space if result else None
        self.text.setText(tr(Message.joined(assumptions(table, space), "\n")))
        doubts = iter(self._doubts())
        for other in self._others:
            other.setVisible((doubt := next(doubts, None)) is not None)
            other.setText(tr(doubt.other) if doubt else "")
            other.setAccessibleName(other.text())
        left_out = space.left_out if space else 0
        features = self._workspace.pane.features
        is_filled = features.fill is not None and not features.automatic
        self._gaps.setVisible(is_filled or left_out > 0)
        self.fill.setVisible(not features.automatic)
        if is_filled:
            self._missing.setText(tr("Missing values are filled with their column's median."))
            self.fill.setText(tr("Leave those rows out"))
        else:
            self._missing.setText(tr("Rows left out for missing values: {n:,}.", n=left_out))
            self.fill.setText(tr("Fill them"))


# The preparation in use, above the view. A click offers the others.


class PreparationButton(QToolButton):
    """It also speaks up when far rows take a cluster, once for the same rows."""

    def __init__(self, workspace: Workspace, action: ActionOf, menu: QMenu) -> None:
        super().__init__()
        self._workspace, self._set_aside = workspace, action(data.SET_ASIDE)
        self._told_of: tuple[int, ...] = ()
        self.setProperty("kind", "quiet")
        self.setAccessibleName(tr("Preparation in use"))
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        workspace.result_changed.connect(self._show)
        workspace.document.loaded.connect(self._forget)

    def _forget(self) -> None:
        self._told_of = ()

    def _show(self) -> None:
        result = self._workspace.result
        self.setText(tr(preparation_title(result.space)) if result else "")
        if isinstance(result, KMeansResult) and result.finished and result.far != self._told_of:
            self._told_of = result.far
            if result.far:
                offer = (Message("Set aside"), self._set_aside.trigger)
                self._workspace.notify(Notice(far_rows_remark(len(result.far)), offer=offer))


# The axes and the preparation in use, above the canvas. Each opens its choices.


LONGEST_AXIS = 16
MAP = -1  # among the choices for an axis


class DataSummary(QWidget):
    def __init__(self, workspace: Workspace, action: ActionOf, preparations: QMenu) -> None:
        super().__init__()
        self._workspace, self._action = workspace, action
        self.axes = button(kind="quiet")
        self.preparation = PreparationButton(workspace, action, preparations)
        self.axes.setAccessibleName(tr("Axes"))
        self.axes.setMinimumWidth(70)
        self.axes.clicked.connect(self.offer_axes)
        offers = (data.BY_LOCATION, data.NARROW, data.WIDEN)
        self._offers = [button(action(each), kind="link") for each in offers]
        for offer in self._offers:
            offer.defaultAction().enabledChanged.connect(offer.setVisible)
            offer.hide()
        self.map_offer = button(text=tr("Show a map"), kind="link")
        self.map_offer.clicked.connect(action(data.MAP).trigger)
        self.map_offer.hide()
        self.axes_choices = panel(row(*self._offers, self.map_offer, self.axes, spacing=12))
        self.setLayout(row(self.axes_choices, self.preparation, spacing=12))
        workspace.frame_changed.connect(self._show)

    def offer_axes(self) -> None:
        popup = AxesPopup(self, self._workspace, self._action)
        popup.adjustSize()
        popup.move(self.mapToGlobal(self.rect().bottomRight()) + QPoint(-popup.width(), 4))
        popup.show()
        popup.pickers[0].setFocus()

    def _show(self) -> None:
        frame = self._workspace.frame
        self.axes.setVisible(frame is not None)
        self.preparation.setVisible(frame is not None and not self._workspace.scene.dataset.photo)
        if frame is None:
            return
        names, space = frame.snapshot.projection.names, frame.snapshot.result.space
        is_map = frame.snapshot.projection.is_map
        is_principal = (
            frame.snapshot.projection.is_slice and isinstance(names[0], Message) and not is_map
        )
        is_asked_for = self._workspace.pane.view.map
        self.map_offer.setVisible(is_principal and not is_asked_for and calls_for_a_map(space))
        if is_map:
            axes = tr("Axes: map")
        elif is_principal:
            assert space.principal is not None
            share = sum(space.principal.explained)
            axes = tr("Axes: PCA, {share:.0%} of the variance", share=share)
        else:
            listed = ", ".join(shortened(shown(name), LONGEST_AXIS) for name in names if name)
            axes = tr("Axes: {names}", names=listed or "–")
        self.axes.setText(as_menu_text(axes))


class AxesPopup(QFrame):
    """The principal plane, the map, or any two features."""

    def __init__(self, parent: QWidget, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("kind", "popup")
        self.setMinimumWidth(20 * self.fontMetrics().height())
        self._workspace = workspace
        titles = (Message("Horizontal"), Message("Vertical"))
        self.pickers = [Picker(title, {None: ""}, None) for title in titles]
        links = [button(action(each), kind="link") for each in (data.NARROW, data.WIDEN)]
        links.append(ranges := button(text=tr("Names and ranges…"), kind="link"))
        for each in links:
            each.clicked.connect(self.close)
        ranges.clicked.connect(action(view.AXES).trigger)
        fields = form(*((picker.title, picker) for picker in self.pickers))
        self.setLayout(column(fields, 6, *links, spacing=0, margins=(12, 12, 12, 8)))
        for axis, picker in enumerate(self.pickers):
            picker.picked.connect(lambda axis=axis: self._choose(axis))
        self._show()

    def _show(self) -> None:
        result, pane, frame = self._workspace.result, self._workspace.pane, self._workspace.frame
        names = result.space.names if result else ()
        principal = result.space.principal if result else None
        reason = None
        if pane.settings.has_target:
            reason = tr("In Regression mode, choose the columns on the right.")
        elif len(names) < 2:
            reason = tr("There are not two features to choose from.")
        for axis, picker in enumerate(self.pickers):
            options: dict[int | None, str | Message] = dict(enumerate(names))
            if principal:
                share = principal.explained[axis]
                title = Message(
                    "PC{number} ({share:.0%} of the variance)", number=axis + 1, share=share
                )
                options = {None: title, MAP: Message("Map"), **options}
            chosen = pane.view.columns[axis] if pane.view.columns else None if principal else axis
            if result and shows_map(result.space, pane.view):
                chosen = MAP
            if reason or chosen not in options:
                picker.offer({None: frame.snapshot.projection.names[axis] if frame else ""}, None)
                picker.setEnabled(False)
                picker.setToolTip(as_tooltip(reason or ""))
            else:
                picker.offer(options, chosen)

    def _choose(self, axis: int) -> None:
        """The other axis makes way: for a component or the map by following, else by a swap."""
        chosen, other = self.pickers[axis].value, self.pickers[1 - axis].value
        title, before = Message("Choose the axes"), self._workspace.pane.view.columns
        if chosen == MAP or (chosen is None and not before):
            self._workspace.change(title, "view.map", chosen == MAP)
        elif chosen is None:
            self._workspace.change(title, "view.columns", None)
        else:
            if other in (None, MAP, chosen):
                other = before[axis] if before else int(chosen == 0)
            columns = (other, chosen) if axis else (chosen, other)
            self._workspace.change(title, "view.columns", columns)
        self._show()
