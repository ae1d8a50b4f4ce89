"""Words as the window shows them."""

import html

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator

from nearfield.messages import Message
from nearfield_resources import FOLDER


def tr(text: str | Message, /, **arguments: object) -> str:
    """Translate a literal template and fill it in, or do the same for a message."""
    message = Message(text, **arguments) if isinstance(text, str) else text
    return message.render(translated)


def translated(text: str) -> str:
    return QCoreApplication.translate("nearfield", text)


def shown(text: str | Message) -> str:
    """Translate a message, and leave a user's text as it is."""
    return text if isinstance(text, str) else tr(text)


def as_tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like it, so make it HTML and escape it."""
    wrap = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space:{wrap}">{html.escape(text)}</p>' if text else ""


def as_menu_text(text: str) -> str:
    """An ampersand on a button or in a menu would mark a shortcut."""
    return text.replace("&", "&&")


# The language of the window: the system's, unless the user chose another.


LANGUAGES = {"en": "English", "zh_CN": "简体中文"}  # each in its own words
TRANSLATIONS = FOLDER / "translations"
# Left to itself, a system that is not Chinese may draw the characters in their Japanese forms.
FALLBACK_FONTS = {"zh_CN": ("PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC")}


def chosen_language() -> str | None:
    """Return the language that overrides the system's, if one was chosen."""
    chosen = str(QSettings().value("language"))
    return chosen if chosen in LANGUAGES else None


def system_language(locale: QLocale) -> str:
    """Return the first of the user's preferred languages that there is a translation for."""
    preferred = (QLocale(name).language() for name in locale.uiLanguages())
    offered = {QLocale(name).language(): name for name in LANGUAGES}
    return next((offered[language] for language in preferred if language in offered), "en")


def wanted_language() -> str:
    return chosen_language() or system_language(QLocale.system())


def in_next_language(message: Message) -> str:
    """Word a message as the next start will, for someone who cannot read this window."""
    translator = QTranslator()
    translator.load(f"nearfield_{wanted_language()}", str(TRANSLATIONS))
    return message.render(lambda text: translator.translate("nearfield", text) or text)


def install_language(application: QCoreApplication) -> None:
    """Translate our own text and Qt's, for every window that is made from now on."""
    language = wanted_language()
    QLocale.setDefault(QLocale(language))
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase", qt_folder), ("nearfield", str(TRANSLATIONS))):
        translator = QTranslator(application)
        if translator.load(f"{name}_{language}", folder):
            application.installTranslator(translator)
