"""The manual: the pages of `docs`, read with no network."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_resources import MANUAL

FIRST = ("window", "modes", "first-report", "data", "summary", "exporting", "teaching")
PICTURE_WIDTH = 640


class Manual(QDialog):
    """It is not modal, so that it can stay open beside the work."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = dict.fromkeys([*FIRST, *sorted(page.stem for page in MANUAL.glob("*.md"))])
        self._pages = {f"{name}.md": (MANUAL / f"{name}.md").read_text("utf-8") for name in names}
        self.contents = QListWidget()
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setSpacing(3)
        self.contents.addItems([text.partition("\n")[0][2:] for text in self._pages.values()])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.page = _Page(openLinks=False)
        self.page.setAccessibleName(tr("Manual"))
        self.setLayout(ui.row(self.contents, self.page, margins=(10, 10, 0, 0)))
        self.contents.currentRowChanged.connect(
            lambda at: self.page.read([*self._pages.values()][at])
        )
        self.page.anchorClicked.connect(self.follow)
        self.contents.setCurrentRow(0)
        self.resize(960, 640)

    def follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.path() in self._pages:
            self.contents.setCurrentRow([*self._pages].index(link.path()))
        self.page.scrollToAnchor(link.fragment())


class _Page(QTextBrowser):
    def read(self, markdown: str) -> None:
        """Qt's Markdown has no room between blocks, and no anchors on headings."""
        self.setMarkdown(markdown)
        self.document().setDocumentMargin(16)
        cursor = QTextCursor(self.document())
        while True:
            spacing, table = cursor.blockFormat(), cursor.currentTable()
            is_apart = not (table or spacing.nonBreakableLines())  # cells and lines of code are not
            spacing.setTopMargin(20 if spacing.headingLevel() > 1 else 8 * is_apart)
            spacing.setLineHeight(115, spacing.LineHeightTypes.ProportionalHeight.value)
            cursor.setBlockFormat(spacing)
            if spacing.headingLevel():
                _anchor(QTextCursor(cursor))
            elif isinstance(table, QTextTable) and table.format().cellPadding() != 5:
                lines = table.format()
                lines.setCellPadding(5)
                lines.setBorderBrush(QColor(appearance().theme.line))
                table.setFormat(lines)
            if not cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
                break

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | None:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture = QImage(MANUAL / QUrl(name).path())
        picture.setDevicePixelRatio(max(1, picture.width() / PICTURE_WIDTH))
        return picture


def _anchor(heading: QTextCursor) -> None:
    """Name a heading as GitHub does, since the pages link to it by that name."""
    heading.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    named = QTextCharFormat()
    named.setAnchor(True)
    named.setAnchorNames([re.sub(r"[^\w -]", "", heading.selectedText().lower()).replace(" ", "-")])
    heading.mergeCharFormat(named)
