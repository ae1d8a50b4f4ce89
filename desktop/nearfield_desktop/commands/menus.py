"""Commands as Qt's actions and menus, kept in step with the window."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QMenu,
    QSlider,
    QToolButton,
    QWidget,
)

from nearfield_desktop.commands import edit, file, help, run, view
from nearfield_desktop.commands.command import Command, Menu, Shell
from nearfield_desktop.text import as_menu_text, as_tooltip, tr
from nearfield_desktop.theme import set_icon

IN_GESTURE_MS = 150  # a refresh for every move of the brush would slow the picture
MENUS = (file.MENU, edit.MENU, view.MENU, run.MENU, help.MENU)

# Page Up and Page Down are not among these, so that a clicker always steps the timeline.
ALONG = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
INSTANT = QToolButton.ToolButtonPopupMode.InstantPopup


class Actions(QObject):
    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self._window = window
        self._actions: dict[Command, QAction] = {}
        self._menus: dict[Menu, QMenu] = {}
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.refresh)

    def action(self, command: Command) -> QAction:
        if command not in self._actions:
            action = self._actions[command] = self._new_action(command, self._window)
            self._window.addAction(action)  # its keys work even while the menu bar is hidden
        return self._actions[command]

    def menu(self, described: Menu) -> QMenu:
        if described not in self._menus:
            menu = self._menus[described] = QMenu(tr(described.title), self._window)
            menu.setToolTipsVisible(True)
            menu.menuAction().setMenuRole(QAction.MenuRole.NoRole)
            if described.icon:
                set_icon(menu.menuAction(), described.icon)
                menu.menuAction().setIconVisibleInMenu(False)
            if described.changing:
                menu.aboutToShow.connect(lambda: self._fill(menu, described))
            self._fill(menu, described)
            for entry in (*described.entries, *described.unlisted):
                if isinstance(entry, Menu):
                    self.menu(entry)
                elif entry:
                    self.action(entry).setData(menu.menuAction().iconText())  # for Help to group by
        return self._menus[described]

    def refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start(IN_GESTURE_MS if self._window.workspace.document.in_gesture else 0)

    def refresh(self) -> None:
        for command, action in self._actions.items():
            self._show(command, action)
        for described, menu in self._menus.items():
            if not described.changing:  # a menu in which nothing applies is out of sight
                menu.menuAction().setVisible(any(each.isEnabled() for each in menu.actions()))

    def _new_action(self, command: Command, owner: QObject) -> QAction:
        action = QAction(
            as_menu_text(tr(command.title)), owner, checkable=command.checked is not None
        )
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setMenuRole(command.role)
        action.setIconText(tr(command.title).removesuffix("…"))
        action.setIconVisibleInMenu(False)
        if command.icon:
            set_icon(action, command.icon)
        action.triggered.connect(lambda: self._run(command))
        return action

    def _run(self, command: Command) -> None:
        def run() -> None:
            if command.blocked(self._window.workspace) is None:
                command.run(self._window)
            self.refresh()

        if command.at_once:
            run()
        else:
            self._window.workspace.commanded.emit()
            self._window.workspace.edits.then(run)

    def _fill(self, menu: QMenu, described: Menu) -> None:
        menu.clear()
        for command in described.changing(self._window) if described.changing else ():
            menu.addAction(action := self._new_action(command, menu))
            self._show(command, action)
        for entry in described.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Menu):
                menu.addMenu(self.menu(entry))
            else:
                menu.addAction(self.action(entry))

    def _show(self, command: Command, action: QAction) -> None:
        reason = command.blocked(self._window.workspace)
        if command.checked:
            action.setChecked(command.checked(self._window))
        if action.property("reason") == (said := tr(reason) if reason else ""):
            return
        action.setProperty("reason", said)
        action.setEnabled(reason is None)
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        name = f"{action.iconText()} ({key})" if key else action.iconText()
        action.setToolTip(as_tooltip(said or (name if command.icon else "")))


class FocusKeys(QObject):
    """Space plays wherever the focus is, so Enter presses a control. Some also keep the arrows."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None and new.window() is self.parent():
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            if event.key() in ALONG and isinstance(watched, QSlider | QAbstractItemView):
                event.accept()
            # A number has no use for a space, but its field would keep the key.
            return event.key() == Qt.Key.Key_Space and isinstance(watched, QAbstractSpinBox)
        if event.type() == QEvent.Type.KeyPress and event.key() in ENTER:
            if isinstance(watched, QComboBox):
                watched.showPopup()
            elif isinstance(watched, QToolButton) and watched.popupMode() == INSTANT:
                watched.showMenu()
            elif isinstance(watched, QAbstractButton):
                watched.click()
            return isinstance(watched, QComboBox | QAbstractButton)
        return False
