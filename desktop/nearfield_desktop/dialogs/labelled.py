"""Another file's rows with their results, before they are written anywhere."""

from PySide6.QtWidgets import QPushButton, QWidget

from nearfield.export.results import MAY_BE_WRONG, NewRows
from nearfield.messages import Message
from nearfield_desktop.base.text import tr
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.widgets.layout import column, label
from nearfield_desktop.widgets.number_table import NumberTable
from nearfield_desktop.widgets.table_cells import table_cells


class LabelledDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, rows: NewRows) -> None:
        super().__init__(parent, Message("Label another file"))
        columns, count = rows.table.columns, len(rows.table)
        self.rows = NumberTable(tr("Labelled rows"))
        self.rows.show_cells(
            table_cells([*columns[rows.width :], *columns[: rows.width]], range(count))
        )
        heading = label(tr("Results for {name}. Rows: {n:,}.", name=name, n=count), "strong")
        self.remarks = label("\n".join(map(tr, [*rows.remarks, *rows.sizes])), "muted", wrap=True)
        confirm = Message("Export anyway…") if rows.misfits else Message("Export…")
        self.lay_out(column(heading, self.remarks, spacing=4), self.rows, confirm=confirm)
        if rows.misfits:
            self.complain(Message.joined([*rows.misfits, MAY_BE_WRONG], "\n"))
            export, cancel = self.buttons.buttons()
            for each in (export, cancel):
                assert isinstance(each, QPushButton)
                each.setDefault(each is cancel)
        self.resize(780, 520)
