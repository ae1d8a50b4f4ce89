import ast
import re
import runpy
import string
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, QSettings, Qt, QTranslator
from PySide6.QtGui import QAction, QPainter, QTextDocumentFragment
from PySide6.QtWidgets import QComboBox, QTabBar, QTableView, QWidget

from nearfield.messages import InputError
from nearfield.scene.file import load_scene
from nearfield.scene.lessons import lessons
from nearfield_desktop.commands import data, edit, figures, help, view
from nearfield_desktop.commands.lessons import GALLERY, open_lesson
from nearfield_desktop.panels.notes_panel import as_plain_html
from nearfield_desktop.text import LANGUAGES, TRANSLATIONS, install_language, system_language, tr

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "desktop/packaging/translations.py"))
ADVICE = "Run desktop/packaging/translations.py, as docs/architecture.md describes."

# Names of people, methods, formats and keys, which Chinese writes in Latin letters too.
NAMES = re.compile(
    "Nearfield|Language|English|Python|Linux|Lloyd|Elkan|k-means|k-medoids|KNN|RPCL|RMSE|PCA|GIF"
    "|Ctrl|Shift|Alt|Esc|Tab|Enter|Del|Home|End|PgUp|PgDown"
    "|^label$|(?<=[“\uff1a])label"  # the name of a sample's column, where the Summary quotes it
)


@pytest.fixture(params=sorted(LANGUAGES.keys() - {"en"}))
def language(request):
    return request.param


@pytest.fixture
def catalogue(language):
    return SCRIPT["read_translations"](TRANSLATIONS / f"nearfield_{language}.ts")


@pytest.fixture
def speak(qapp):
    """Start afresh with this setting. English is back once the test is over."""

    def speak(setting):
        QSettings().setValue("language", setting)
        for old in qapp.findChildren(QTranslator):
            qapp.removeTranslator(old)
            old.deleteLater()
        install_language(qapp)

    yield speak
    speak("en")


@pytest.fixture
def chinese_user(speak, request):
    speak("zh_CN")
    return request.getfixturevalue("user")


@pytest.fixture
def painted(monkeypatch):
    """The texts that our own code draws, which belong to no widget."""
    texts, draw = [], QPainter.drawText

    def record(painter, *arguments):
        texts.extend(each for each in arguments if isinstance(each, str))
        return draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", record)
    return texts


def placeholders(template):
    return {field[1:] for field in string.Formatter().parse(template) if field[1] is not None}


def texts_in(window):
    widgets = [window, *window.findChildren(QWidget)]
    for each in (*widgets, *(action for widget in widgets for action in widget.actions())):
        for name in ("text", "title", "toolTip", "accessibleName", "placeholderText", "suffix"):
            yield each.property(name)
        if isinstance(each, QComboBox):
            yield from map(each.itemText, range(each.count()))
        if isinstance(each, QTabBar):
            yield from map(each.tabText, range(each.count()))
        if isinstance(each, QTableView) and (model := each.model()):
            for column in range(model.columnCount()):
                yield model.headerData(column, Qt.Orientation.Horizontal)


def english_among(texts):
    plain = {QTextDocumentFragment.fromHtml(text).toPlainText() for text in texts if text}
    return {text for text in plain if re.search("[A-Za-z]{3}", NAMES.sub("", text))}


def test_every_text_is_translated_and_none_is_obsolete(catalogue):
    texts = SCRIPT["source_texts"]()
    assert [text for text in texts if not catalogue.get(text)] == [], ADVICE
    assert catalogue.keys() - set(texts) == set(), ADVICE


def test_translations_keep_placeholders_mnemonics_and_emphasis(catalogue):
    for source, translation in catalogue.items():
        assert placeholders(translation) == placeholders(source), source
        assert translation.count("&") == source.count("&"), source
        if "*" in translation:
            assert "*" not in as_plain_html(translation), source


def test_the_compiled_file_is_up_to_date(language, catalogue):
    compiled = QTranslator()
    assert compiled.load(f"nearfield_{language}", str(TRANSLATIONS))
    assert {text: compiled.translate("nearfield", text) for text in catalogue} == catalogue, ADVICE


def test_no_template_is_put_together_at_run_time():
    def is_built(node):
        if isinstance(node, ast.IfExp):
            return any(
                isinstance(arm, ast.Constant) or is_built(arm) for arm in (node.body, node.orelse)
            )
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return hasattr(str, node.func.attr)
        return isinstance(node, ast.JoinedStr | ast.BinOp)

    arguments = SCRIPT["template_arguments"]()
    assert [f"{path}:{node.lineno}" for path, node in arguments if is_built(node)] == []


@pytest.mark.parametrize(
    ("system", "expected"),
    [("zh_CN", "zh_CN"), ("zh_SG", "zh_CN"), ("en_GB", "en"), ("fr_FR", "en")],
)
def test_the_nearest_language_is_offered(system, expected):
    assert system_language(QLocale(system)) == expected


@pytest.mark.parametrize(
    ("system", "setting", "expected"),
    [
        ("zh_CN", None, "保存"),
        ("zh_CN", "en", "Save"),
        ("en_GB", None, "Save"),
        ("en_GB", "zh_CN", "保存"),
    ],
)
def test_the_system_is_followed_unless_overridden(speak, monkeypatch, system, setting, expected):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    speak(setting)
    assert tr("Save") == expected


def test_the_notice_about_restarting_is_in_the_chosen_language(user):
    actions = {action.text(): action for action in user.window.findChildren(QAction)}
    actions["简体中文"].trigger()
    assert "下次启动" in user.notice and QSettings().value("language") == "zh_CN"
    actions["English"].trigger()
    assert "next starts" in user.notice


def test_the_systems_reason_for_a_failure_is_translated(speak, tmp_path):
    speak("zh_CN")
    with pytest.raises(InputError) as refusal:
        load_scene(tmp_path / "无")
    assert "不存在" in tr(refusal.value.message)


def test_no_english_bypasses_translation(painted, chinese_user):
    user, window = chinese_user, chinese_user.window
    texts = []
    for mode in view.SWITCH_MODE:
        user.run(mode)
        for name in ("summary", "points"):
            user.workspace.display.show(name)
            user.until(lambda: window.views.currentWidget().children()[1:])
            user.wait()
            window.grab()
            texts += texts_in(window)
    user.run(view.SWITCH_MODE[0])
    for command in (view.AXES, data.FILTER, edit.CLASSES, figures.FIGURE, GALLERY, help.SHORTCUTS):
        user.run(command)
        texts += texts_in(user.dialog())
        user.dialog().reject()
    assert "文件(&F)" in texts and painted
    assert not (english := english_among([*texts, *painted])), english


def test_a_lesson_opens_in_chinese_and_its_buttons_work(chinese_user):
    user = chinese_user
    open_lesson(user.window, lessons()["how-kmeans-works"])
    user.wait()
    assert user.window.windowTitle().startswith("k 均值如何工作")
    assert english_among(texts_in(user.window.notes)) == set()
    user.qtbot.mouseClick(user.control("改为五个簇"), Qt.MouseButton.LeftButton)
    user.wait()
    assert user.workspace.result.model.get_params()["n_clusters"] == 5
