"""Every control can be named by a screen reader, and reached without a mouse."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from nearfield.scene.lessons import lessons
from nearfield_desktop.commands import edit, export, figures, help, view
from nearfield_desktop.commands import lessons as lesson_commands
from nearfield_desktop.widgets.ui import Deferred

HAVE_PARTS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QTabBar)
CONTROLS = (*HAVE_PARTS, QAbstractButton, QLineEdit, QPlainTextEdit, QSlider)


def shown(root, kinds):
    """Return the visible widgets of these kinds, without the parts that Qt builds them from."""
    return [
        widget
        for widget in root.findChildren(QWidget)
        if isinstance(widget, kinds) and widget.isVisible()
        if not isinstance(widget, QHeaderView) and not isinstance(widget.parent(), HAVE_PARTS)
    ]


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def tab_order(root):
    first = widget = root.nextInFocusChain()
    stops = []
    while not stops or widget is not first:
        stops.append(widget)
        widget = widget.nextInFocusChain()
    return [
        each for each in stops if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]


def check(root):
    controls = shown(root, CONTROLS)
    assert controls
    assert not [each for each in (*controls, *shown(root, QGraphicsView)) if not name_of(each)]
    stops = tab_order(root)
    assert not [name_of(each) for each in controls if each not in stops]


def test_every_control_in_every_mode_view_and_tool_has_a_name_and_a_tab_stop(user):
    window = user.window
    for mode in view.SWITCH_MODE:
        user.run(mode)
        for name in ("summary", "table", "points"):
            user.workspace.display.show(name)
            user.until(lambda: all(page.layout().count() for page in shown(window, Deferred)))
            user.wait()
            check(window)
    for tool in ("brush", "lasso", "move"):
        window.toolbox.take(tool)
        check(window)


def test_so_has_every_control_in_a_dialog(user):
    for command in (
        *(
            edit.CLASSES,
            view.AXES,
            figures.FIGURE,
            export.CHOOSE_TABLE,
            export.CHOOSE_REPORT,
        ),
        *(lesson_commands.GALLERY, lesson_commands.EDIT_NOTES, help.SHORTCUTS, help.ABOUT),
    ):
        user.run(command)
        check(user.dialog())
        user.dialog().reject()


def test_tab_goes_from_the_notes_to_the_canvas_the_timeline_and_the_settings(user):
    user.window.resize(1700, 800)  # wide enough for both the notes and the settings
    user.workspace.document.load(lessons()["choosing-k"].scene(), "lesson")
    user.wait()
    names = [name_of(each) for each in tab_order(user.window)]
    way = [
        "Move",
        "Hide the notes",
        "k = 4",
        "k = 6",
        "Canvas",
        "Step back",
        "Algorithm",
        "Export labelled points…",
    ]
    start = names.index(way[0])
    assert [name for name in names[start:] + names[:start] if name in way] == way
