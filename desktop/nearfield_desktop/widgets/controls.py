"""Controls that each show and change one setting of the active pane."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QListView,
    QSlider,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QWidget,
)

from nearfield.analysis.supervised import Supervised
from nearfield.messages import Message
from nearfield.scene.changes import is_left_to_tuning, setting
from nearfield.scene.schema import limits_of
from nearfield.scene.settings import TUNED, Pane
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, shown, tr
from nearfield_desktop.widgets import ui

COMBO_TRIM = 42  # pixels of a combo box that the style sheet gives to its border, padding and arrow


@dataclass(frozen=True)
class Setting:
    path: str
    title: Message
    tip: Message | None = None
    blocked: Callable[[Pane], Message | None] = lambda pane: None  # why it does not apply
    refusal: Callable[[Pane, Any], Message | None] = lambda pane, value: None  # why not this value
    shown: Callable[[Pane], Any] | None = None  # what its control shows, if not the value at `path`


def change_of(title: Message) -> Message:
    """Return the name of the undo step that changes a setting."""
    return Message("Change “{setting}”", setting=title)


def in_use(workspace: Workspace, path: str) -> Any:
    """Return a setting's value, or what tuning has chosen in its place."""
    pane, result, (section, _, name) = workspace.pane, workspace.result, path.partition(".")
    if not (is_left_to_tuning(pane, path) and isinstance(result, Supervised)):
        return setting(pane, path)
    if result.pane.mode == section and result.examples.tunes:
        return getattr(result.settings, name)
    return setting(pane, path)


class _Link(QObject):
    """What ties a widget to its setting. `show` is given each value that the widget should show."""

    def __init__(
        self, widget: QWidget, workspace: Workspace, described: Setting, show: Callable[[Any], None]
    ) -> None:
        super().__init__(widget)
        self._widget, self.workspace, self.setting, self._show = widget, workspace, described, show
        widget.setAccessibleName(tr(described.title))
        if described.path.partition(".")[2] in TUNED:
            workspace.result_changed.connect(self.refresh)
        ui.follow(self.refresh, workspace.changed)

    def refresh(self) -> None:
        pane, shown = self.workspace.pane, self.setting.shown
        reason = self.setting.blocked(pane)
        tip = reason or self.setting.tip
        self._widget.setEnabled(reason is None)
        self._widget.setToolTip(as_tooltip(tr(tip)) if tip else "")
        self._show(shown(pane) if shown else in_use(self.workspace, self.setting.path))

    def refusal(self, value: object) -> Message | None:
        return self.setting.refusal(self.workspace.pane, value)

    def change(self, value: object) -> None:
        if reason := self.refusal(value):
            self.workspace.complain(reason)
            return
        self.workspace.change(change_of(self.setting.title), self.setting.path, value)


class Picker(QComboBox):
    """A combo box in the window's style, which a passing wheel or a click does not capture."""

    picked = Signal()

    def __init__(self, title: Message, options: Mapping[Any, str | Message], value: object) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=8)
        self.title = title
        self.options: Mapping[Any, str | Message] = {}
        self.setAccessibleName(tr(title))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.offer(options, value)
        self.activated.connect(self.picked)

    @property
    def value(self) -> Any:
        return [*self.options][self.currentIndex()]

    def offer(self, options: Mapping[Any, str | Message], value: object) -> None:
        if [*options.items()] != [*self.options.items()]:
            self.options = dict(options)
            self.clear()
            self.addItems([shown(title) for title in options.values()])
        self.setCurrentIndex([*options].index(value) if value in options else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        super().initStyleOption(option)
        icon = 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, self.width() - COMBO_TRIM - icon
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 480))
        super().showPopup()


class Choice(Picker):
    """A picker of a setting's value. `conflict` says why an option cannot be chosen for a pane.

    An option in `unlisted` is chosen elsewhere, and is in the list only while it holds.
    """

    def __init__(
        self,
        workspace: Workspace,
        described: Setting,
        options: Mapping[Any, Message],
        conflict: Callable[[Pane, Any], Message | None] = lambda pane, option: None,
        unlisted: Collection[object] = (),
    ) -> None:
        super().__init__(described.title, options, None)
        self._workspace, self._conflict, self._unlisted = workspace, conflict, unlisted
        link = _Link(self, workspace, described, self._show)
        self.picked.connect(lambda: link.change(self.value))

    def _show(self, value: object) -> None:
        self.offer(self.options, value)
        model, view = self.model(), self.view()
        assert isinstance(model, QStandardItemModel) and isinstance(view, QListView)
        for index, option in enumerate(self.options):
            view.setRowHidden(index, option in self._unlisted and index != self.currentIndex())
            reason = self._conflict(self._workspace.pane, option)
            model.item(index).setEnabled(reason is None)
            model.item(index).setToolTip(as_tooltip(tr(reason)) if reason else "")


class Number(QDoubleSpinBox):
    """A whole number, unless it has decimals."""

    def __init__(self, workspace: Workspace, described: Setting, decimals: int = 0) -> None:
        limits = limits_of(Pane, described.path)
        super().__init__(decimals=decimals, minimum=limits.low, maximum=limits.high)
        self.setKeyboardTracking(False)
        self.setSingleStep(0.1 if decimals else 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLocale(QLocale.c())
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self._link = _Link(self, workspace, described, self._show)
        self.valueChanged.connect(self._choose)

    def textFromValue(self, value: float) -> str:
        text = f"{value:.{self.decimals()}f}"
        return text.rstrip("0").rstrip(".") if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the panel

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()  # so that Space and the tools' keys work again

    def _choose(self, value: float) -> None:
        self._link.change(value if self.decimals() else round(value))
        self._link.refresh()

    def _show(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


class Slider(QSlider):
    """Slides over a list of values. One drag is one undo step."""

    def __init__(self, workspace: Workspace, described: Setting, stops: Sequence[float]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setPageStep(1)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stops, self._link = stops, _Link(self, workspace, described, self._show)
        self.sliderPressed.connect(workspace.begin_gesture)
        self.sliderReleased.connect(lambda: workspace.end_gesture())
        self.valueChanged.connect(lambda index: self._link.change(stops[index]))

    def event(self, event: QEvent) -> bool:
        if ui.loses_the_mouse(event):
            self.setSliderDown(False)
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            super().mouseMoveEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._link.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the panel

    def _show(self, value: float) -> None:
        if not self.isVisible():
            return  # asking about every stop would slow each move of the brush
        allowed = [at for at, stop in enumerate(self._stops) if not self._link.refusal(stop)]
        with QSignalBlocker(self):
            self.setRange(min(allowed, default=0), max(allowed, default=0))
            self.setValue(max(sum(stop <= value for stop in self._stops) - 1, 0))


class Check(QCheckBox):
    """Switches between two values of its setting: off, and on."""

    def __init__(
        self, workspace: Workspace, described: Setting, values: tuple[Any, Any] = (False, True)
    ) -> None:
        super().__init__(tr(described.title))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        link = _Link(self, workspace, described, lambda value: self.setChecked(value == values[1]))
        self.clicked.connect(lambda: link.change(values[self.isChecked()]))
