"""The axes and the scaling in use, above the canvas. A click opens their choices."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from nearfield.analysis.views.projection import calls_for_a_map, shows_map
from nearfield.data.row_images import possible_shapes
from nearfield.messages import Message, shortened
from nearfield.pipeline.fitting import PRESETS
from nearfield.scene.columns import with_preparation
from nearfield.summary.method import SCALING_TITLES
from nearfield_desktop.commands import data, view
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.modes.controls import titles
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_menu_text, as_tooltip, shown, tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker

LONGEST_AXIS = 16
MAP = -1  # among the choices for an axis


class PreparationPicker(Picker):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Message("Preparation"), {}, None)
        self._workspace = workspace
        self.setMinimumContentsLength(10)
        self.picked.connect(self._prepare)
        ui.follow(self._show, workspace.changed)

    def _show(self) -> None:
        self.offer(titles(PRESETS), self._workspace.pane.features.scale)

    def _prepare(self) -> None:
        change = partial(with_preparation, scale=self.value)
        data.rework_pane(self._workspace, Message("Change the preparation"), change)


class AxesBar(QWidget):
    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__()
        self._workspace, self._action = workspace, action
        self.axes = ui.button(kind="quiet")
        self.axes.setAccessibleName(tr("Axes"))
        self.axes.setMinimumWidth(70)
        self.axes.clicked.connect(self.offer_axes)
        commands = data.BY_LOCATION, data.NARROW, data.WIDEN
        offers = [ui.while_enabled(action(each)) for each in commands]
        self.map_offer = ui.link(tr("Show a map"), action(data.MAP).trigger)
        for offer in (*offers, self.map_offer):
            offer.hide()  # or the window would open wide enough for them all
        self.setLayout(ui.row(*offers, self.map_offer, self.axes, spacing=12))
        workspace.frame_changed.connect(self._show)

    def offer_axes(self) -> None:
        popup = AxesPopup(self, self._workspace, self._action)
        ui.drop_down(popup, self)
        popup.pickers[0].setFocus()

    def _show(self) -> None:
        frame = self._workspace.frame
        self.axes.setVisible(frame is not None)
        if frame is None:
            return
        projection, space = frame.snapshot.projection, frame.snapshot.result.space
        names, is_map = projection.names, projection.is_map
        is_principal = projection.is_slice and isinstance(names[0], Message) and not is_map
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
        if space.embedding:
            axes = f"{axes} · {tr('Learned distance')}"
        elif space.recipe.scaling.kind != "none" and not space.dataset.photo:
            axes = f"{axes} · {tr(SCALING_TITLES[space.recipe.scaling.kind])}"
        self.axes.setText(as_menu_text(axes))


class AxesPopup(QFrame):
    """The principal plane, the map, or any two features; and how they are prepared."""

    def __init__(self, parent: QWidget, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("kind", "popup")
        self.setMinimumWidth(20 * self.fontMetrics().height())
        self._workspace = workspace
        self.pickers = [Picker(it, {}, None) for it in (Message("Horizontal"), Message("Vertical"))]
        links = [ui.button(action(each), kind="link") for each in (data.NARROW, data.WIDEN)]
        links.append(ranges := ui.button(text=tr("Names and ranges…"), kind="link"))
        for each in links:
            each.clicked.connect(self.close)
        ranges.clicked.connect(action(view.AXES).trigger)
        (preparation := PreparationPicker(workspace)).setEnabled(not workspace.scene.dataset.photo)
        pickers = (*self.pickers, preparation, *self._image_shapes())
        fields = ui.form(*((picker.title, picker) for picker in pickers))
        self.setLayout(ui.column(fields, 6, *links, spacing=0, margins=(12, 12, 12, 8)))
        for axis, picker in enumerate(self.pickers):
            picker.picked.connect(lambda axis=axis: self._choose(axis))
        self._show()

    def _image_shapes(self) -> list[Picker]:
        """Offer the widths at which the features fill a rectangle, if there are any."""
        workspace, title = self._workspace, Message("Rows as images")
        dataset, chosen = workspace.scene.dataset, workspace.pane.view.image_width
        if dataset.photo or not (heights := possible_shapes(dataset.table)):
            return []
        options = {None: Message("Automatic"), 0: Message("They are not images")}
        for across, down in heights.items():
            options[across] = Message("{width} wide and {height} high", width=across, height=down)
        picker = Picker(title, options, chosen if chosen in options else None)
        picker.picked.connect(lambda: workspace.change(title, "view.image_width", picker.value))
        return [picker]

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
