"""Reading and driving a grid of the Table view."""

from PySide6.QtCore import Qt

from nearfield_desktop.commands import view
from nearfield_desktop.panels.table import TableView
from tests.desktop.user import LEFT

PLAIN = Qt.KeyboardModifier.NoModifier
KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


class Sheet:
    def __init__(self, user, name="Rows"):
        user.run(view.SHOW_VIEW["table"])
        self.user, self.grid = user, user.control(name)
        self.view, self.model = user.window.findChild(TableView), self.grid.model()
        user.wait()

    def place(self, title):
        headings = range(self.model.columnCount())
        titles = [self.model.headerData(at, Qt.Orientation.Horizontal) for at in headings]
        return [each.lstrip("↑↓ ") for each in titles].index(title)

    def column(self, title):
        at = self.place(title)
        return [self.model.index(row, at).data() for row in range(self.model.listed)]

    def click(self, row, title="Row", keys=PLAIN):
        self.user.window.activateWindow()
        self.user.until(self.user.window.isActiveWindow)
        at = self.grid.visualRect(self.model.index(row, self.place(title))).center()
        self.user.qtbot.mouseClick(self.grid.viewport(), LEFT, keys, at)
        self.user.wait()

    def press(self, key, modifier=PLAIN):
        self.user.qtbot.keyClick(self.user.window.focusWidget(), key, modifier)
        self.user.wait()

    def type(self, text):
        """Type without waiting for any result in between."""
        for letter in text:
            self.user.qtbot.keyClick(self.user.window.focusWidget(), KEYS.get(letter, letter))
        self.user.wait()
