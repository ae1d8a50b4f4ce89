"""Colours, type and icons, light and dark."""

import functools
from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QLocale, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from nearfield.charts.sketch import ON_PAPER, SERIES, series_colour
from nearfield_desktop.text import FALLBACK_FONTS
from nearfield_resources import FOLDER

FONT_PIXELS = 13

# qtawesome would hash and load all twelve of its fonts. We use one, and the bundle has no other.
# Unless given the folder, it also installs them into a Windows user's profile.
qtawesome._BUNDLED_FONTS = [
    (*font, Path(qtawesome.__file__).with_name("fonts"))
    for font in qtawesome._BUNDLED_FONTS
    if font[0] == "mdi6"
]


@dataclass(frozen=True)
class Theme:
    surface: str
    raised: str
    desk: str
    hover: str
    line: str
    text: str
    muted: str
    faint: str
    neutral: str  # a point that belongs to nothing
    accent: str
    accent_wash: str
    on_accent: str
    problem_wash: str
    doubt_wash: str
    doubt_line: str
    series: tuple[str, ...]

    def colour(self, index: int) -> str:
        """Return the colour of a cluster or class; of none for -1."""
        if index < 0:
            return self.neutral
        return series_colour(index, self.series)


LIGHT = Theme(
    **ON_PAPER,
    raised="#ffffff",
    desk="#f4f5f7",
    neutral="#8d96a5",
    accent_wash="#e2ebfe",
    on_accent="#ffffff",
    problem_wash="#fdecd8",
    doubt_wash="#fff8e6",
    doubt_line="#f0dca4",
    series=SERIES,
)
DARK = Theme(
    surface="#1c1f26",
    raised="#272b34",
    desk="#15171c",
    hover="#30353f",
    line="#3a404c",
    text="#e8ebf0",
    muted="#9ea7b6",
    faint="#636b79",
    neutral="#8791a1",
    accent="#5b8ff9",
    accent_wash="#25375c",
    on_accent="#ffffff",
    problem_wash="#4d3719",
    doubt_wash="#332d1c",
    doubt_line="#5c4f26",
    series=(
        *("#2f8fd6", "#e69f00", "#10b488", "#d985b3", "#ec6c16", "#8fd3f7"),
        *("#9384f0", "#c2c24a", "#c94f88", "#6fd0bf"),
    ),
)
THEMES = {"light": LIGHT, "dark": DARK}


class Appearance(QObject):
    """The theme in use. It follows the system unless told otherwise."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.zoom = 1.0  # of type and markers
        self.choice: Theme | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def apply(self) -> None:
        is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.choice = THEMES.get(str(QSettings().value("theme")))
        self.theme = self.choice or (DARK if is_dark else LIGHT)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        use_font(self.zoom)
        application.setPalette(_palette(self.theme))
        application.setStyleSheet(_style_sheet(self.theme, self.zoom))
        for window in application.topLevelWidgets():
            for holder in window.findChildren(QObject):
                name = holder.property("icon_name")
                if name and isinstance(holder, QAbstractButton | QAction):
                    set_icon(holder, name, holder.property("icon_colour"))
        self.changed.emit()


@functools.cache
def appearance() -> Appearance:
    return Appearance()


@functools.cache
def _load_typeface() -> None:
    for file in (FOLDER / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))


def use_font(zoom: float = 1.0) -> None:
    """Use the typeface that comes with the app, and the system's for the characters it lacks."""
    _load_typeface()
    font = QGuiApplication.font()
    fallbacks = FALLBACK_FONTS.get(QLocale().name(), ())
    font.setFamilies(list(dict.fromkeys(["Inter", *font.families(), *fallbacks])))
    font.setPixelSize(round(FONT_PIXELS * zoom))
    QApplication.setFont(font)


def set_icon(holder: QAbstractButton | QAction, name: str, colour: str = "text") -> None:
    """Give a Material Design icon, in a colour of the theme, now and when the theme changes."""
    theme = appearance().theme
    holder.setProperty("icon_name", name)
    holder.setProperty("icon_colour", colour)
    normal = getattr(theme, colour)
    colours = dict.fromkeys(("color", "color_active"), normal)
    colours |= dict.fromkeys(("color_on", "color_on_active"), theme.accent)
    colours |= dict.fromkeys(("color_disabled", "color_on_disabled"), theme.faint)
    holder.setIcon(qtawesome.icon(f"mdi6.{name}", **colours))


def _style_sheet(theme: Theme, zoom: float) -> str:
    return Template((FOLDER / "window.qss").read_text(encoding="utf-8")).safe_substitute(
        asdict(theme),
        icons=(FOLDER / "icons").as_posix(),
        normal=round(FONT_PIXELS * zoom),
        small=round(12 * zoom),
        medium=round(16 * zoom),
        larger=round(15 * zoom),
        large=round(24 * zoom),
    )


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.raised), QColor(theme.surface)), QPalette.ColorRole
    for roles, colour in {
        (role.Base, role.ToolTipText): theme.surface,
        (role.AlternateBase,): theme.desk,
        (role.Text, role.WindowText, role.ButtonText, role.ToolTipBase): theme.text,
        (role.PlaceholderText,): theme.faint,
        (role.Highlight, role.Link, role.Accent): theme.accent,
        (role.HighlightedText,): theme.on_accent,
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
