"""The Label view, driven by keys."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from nearfield import read_table
from nearfield.data.samples import GENERATORS
from nearfield.messages import Message
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.lessons import lessons
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import edit, opening, view
from nearfield_desktop.panels.question import QuestionCard, class_keys
from nearfield_desktop.panels.table import TableView

KINDS = np.array(["cat", "dog", "<b>seal"])[np.arange(150) % 3]


def open_pets(user, folder, labels=None):
    X = 8 * np.eye(3)[np.arange(150) % 3] + np.random.default_rng(0).normal(size=(150, 3))
    lines = [["a", "b", "c"], *([f"{value:.3f}" for value in row] for row in X)]
    for line, name in zip(lines, () if labels is None else ["class", *labels], strict=False):
        line.append(name)
    (folder / "pets.csv").write_text("\n".join(map(",".join, lines)))
    user.open(folder / "pets.csv")
    user.run(view.SWITCH_MODE[1])
    user.run(view.SHOW_VIEW["label"])
    return card_of(user)


def card_of(user):
    card = user.control("Question", QuestionCard)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.wait()
    return card


def press(user, keys):
    """Type wherever the focus is, as a user does."""
    for key in keys:
        user.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return if key == "\n" else key)
    user.wait()


def answer(user, card):
    name, classes = KINDS[card.value.number - 1], user.dataset.classes
    keys = {classes[code]: key for key, code in class_keys(classes).items()}
    press(user, keys.get(name) or "n" * bool(classes) + name + "\n")


def words(user):
    return " ".join(each.text() for each in user.window.findChildren(QLabel) if each.isVisible())


def test_a_few_keys_label_a_table_and_the_table_and_the_saved_scene_agree(user, tmp_path):
    card = open_pets(user, tmp_path)
    assert user.control("Labels in", QComboBox).currentText() == "A new column"
    for _ in range(6):
        answer(user, card)
    assert user.control("Labels in", QComboBox).currentText() == user.dataset.flattened.names[-1]
    assert sorted(user.dataset.classes) == sorted({*KINDS}) and "Labelled by you 6" in words(user)
    asked = card.value.number
    press(user, "s")
    assert card.value.number != asked and user.workspace.result.given_count == 6
    user.run(edit.UNDO)
    assert card.value.number == asked
    press(user, "\n")
    assert user.dataset.classes[user.dataset.codes[asked - 1]] == KINDS[asked - 1]
    assert (np.array(user.dataset.classes)[user.frame.picture.points.colours] == KINDS).all()

    user.run(view.SHOW_VIEW["table"])
    user.control("Rows")
    user.wait()
    fields = user.window.findChild(TableView).value.listing.source.fields
    (listed,) = (field.column for field in fields if field.column.name == "final_label")
    save_scene(user.workspace.scene, scene := tmp_path / "pets.nearfield")
    assert main([str(scene), "--export", str(tmp_path / "out.csv")]) == 0
    assert main([str(scene), "-k", "3", "--export", str(tmp_path / "k.csv")]) != 0
    *_, written, _, source = read_table(tmp_path / "out.csv").columns
    for column in (listed, written):
        assert [column.text_at(row) for row in range(150)] == KINDS.tolist()
    assert [source.text_at(row) for row in range(150)].count("given") == 7

    question = user.workspace.result.question
    user.open(scene)
    assert card_of(user).value.result.question == question
    assert load_scene(scene).panes[0].label == user.workspace.pane.label
    user.open(tmp_path / "pets.csv")
    assert user.workspace.pane.mode == "knn" and not card.isVisible()


def test_a_key_that_comes_before_the_next_question_labels_nothing(user, tmp_path):
    card = open_pets(user, tmp_path)
    answer(user, card)
    press(user, "111")
    assert user.workspace.result.given_count == len(user.workspace.pane.label.answers) == 2


def test_an_accuracy_is_claimed_only_after_a_check_at_random(user, tmp_path):
    card = open_pets(user, tmp_path)
    for _ in range(4):
        answer(user, card)
    assert not re.search(r"\d%(?!\")", words(user))  # a width in HTML is no claim
    user.click("Check 30 rows at random")
    press(user, "\n")  # nothing is suggested
    assert user.workspace.result.given_count == 4
    for _ in range(30):
        assert card.value.result.asking == "random" and max(card.value.codes) < 0
        assert all(ring.radius < 11 for ring in user.frame.picture.over)
        answer(user, card)
    assert card.value.result.asking == "useful" and "88% to 100%" in words(user)
    user.run(view.SWITCH_MODE[0])
    user.run(view.SWITCH_MODE[1])
    assert user.workspace.pane.mode == "label"


def test_disputed_labels_are_corrected_or_kept_here_and_in_the_table(user, tmp_path):
    labels = KINDS.copy()
    labels[[0, 30, 60]] = "dog"
    card = open_pets(user, tmp_path, labels)
    corrected = card.value.number - 1
    press(user, "\n")
    kept = card.value.number - 1
    press(user, "s")
    (left,) = {0, 30, 60} - {corrected, kept}
    user.run(view.SHOW_VIEW["table"])
    user.control("Rows")
    user.wait()
    user.choose("Rows to list", "Disputed labels")
    table = user.window.findChild(TableView)
    assert table.value.listing.ids.tolist() == [left]
    user.workspace.select(table.value.listing.ids)
    user.click("Accept the prediction")
    names = np.array(user.dataset.classes)[user.dataset.codes]
    user.click("Refresh the list")
    assert np.flatnonzero(names != KINDS).tolist() == [kept] and not len(table.value.listing.ids)
    user.run(view.SHOW_VIEW["label"])
    assert card.title.text() == "No given label is disputed."
    user.choose("Labels in", "A new column")
    assert card.value.result.given_count == 0 and not user.workspace.pane.label.answers


@pytest.mark.parametrize("known", [150, 100])
def test_a_look_at_the_label_view_changes_nothing(user, tmp_path, known):
    open_pets(user, tmp_path, [*KINDS[:known], *[""] * (150 - known)])
    user.run(view.SHOW_VIEW["points"])
    before, steps = user.workspace.scene, user.workspace.document.history.count()
    assert before.panes[0].mode == "knn" and not before.panes[0].view.map
    for name in ("summary", "columns", "table"):
        user.run(view.SHOW_VIEW["label"])
        assert user.workspace.pane.mode == "label"
        user.run(view.SHOW_VIEW[name])
        assert (user.workspace.scene == before) == (name != "table" or known == 150)
    user.run(view.SHOW_VIEW["points"])
    assert user.workspace.scene == before and user.workspace.document.history.count() == steps

    user.run(view.SHOW_VIEW["label"])
    card_of(user)
    user.choose("Ask about", "Most useful rows")
    user.workspace.document.load(lessons()["labelling"].scene(), "Lesson")
    assert card_of(user).isVisible() and user.workspace.pane.mode == "label"


def test_an_answer_that_is_undone_and_redone_elsewhere_brings_the_labelling_back(user, tmp_path):
    answer(user, open_pets(user, tmp_path))
    labelled = user.workspace.pane
    user.run(edit.UNDO)
    user.run(view.SHOW_VIEW["points"])
    assert user.workspace.pane.mode == "knn"
    user.run(edit.REDO)
    assert user.workspace.pane.inputs() == labelled.inputs()


def test_values_stand_under_headings_and_a_class_stays_text(user, tmp_path):
    labels = np.where(KINDS == "cat", "<b>seal", "dog")
    labels[0] = "dog"
    card = open_pets(user, tmp_path, labels)
    page = QTextDocumentFragment.fromHtml(card.value.as_html(["red", "blue"], 300)[0])
    cells = page.toPlainText().replace("●", "").split()
    assert cells[:9] == ["Rows", "like", "it", "This", "row", *["<b>seal"] * 3, "a"]
    assert cells[8::5] == ["a", "b", "c"]


def test_in_the_lesson_a_digit_makes_its_class(user):
    user.workspace.document.load(lessons()["labelling"].scene(), "Lesson")
    card = card_of(user)
    press(user, "7\n")
    press(user, "3")
    assert user.dataset.classes == ("7", "3") and card.value.greys.shape == (7, 8, 8)


@pytest.mark.parametrize("classes", [["2", "x", "1"], [f"class {n}" for n in range(40)]])
def test_keys_are_distinct_and_leave_skip_and_new_alone(classes):
    keys = class_keys(classes)
    assert len({*keys.values()}) == min(len(classes), 34) and not {"s", "n"} & {*keys}
    assert all(classes[keys[name]] == name for name in classes if name.isdecimal())


def test_among_digits_no_digit_is_the_key_of_another_class():
    assert class_keys(["0.0", "1.0", "1.5"]) == {"0": 0, "1": 1, "a": 2}
    assert class_keys(["7", "10"]) == {"7": 0, "a": 1}


def test_an_answer_and_a_skip_reach_the_autosave(user, tmp_path, state_folder):
    answer(user, open_pets(user, tmp_path))
    press(user, "s")
    user.window.autosave.write_now()
    user.until(lambda: user.window.autosave.idle)
    (draft,) = map(load_scene, state_folder.glob("autosave/**/*.nearfield"))
    assert (draft.dataset.codes == user.dataset.codes).all() and len(draft.dataset.classes) == 1
    assert draft.panes[0].mode == "label" and len(draft.panes[0].label.answers) == 2


def test_a_sample_starts_without_the_answers_about_another_table(user, tmp_path):
    card = open_pets(user, tmp_path)
    answer(user, card)
    user.workspace.change(Message("Title"), "view.title", "Our pets")
    user.wait()
    user.workspace.document.history.setClean()
    opening.generate(user.window, GENERATORS["blobs"], size=9)
    user.wait()
    assert not user.workspace.pane.view.title
    assert not user.workspace.pane.label.answers and user.workspace.pane.mode == "knn"


def test_a_file_that_was_first_refused_opens_in_knn_like_any_other(user, tmp_path):
    open_pets(user, tmp_path)
    (tmp_path / "names.csv").write_text("a,b\n")
    user.open(tmp_path / "names.csv")
    user.window.notice.shown.offer[1]()
    user.choose("First row", "Data")
    user.dialog().buttons.accepted.emit()
    user.wait()
    assert user.workspace.document.name == "names.csv" and user.workspace.pane.mode == "knn"


def test_leaving_the_questions_gives_the_keys_to_the_canvas(user, tmp_path):
    open_pets(user, tmp_path).setFocus()
    user.run(view.SWITCH_MODE[2])
    assert QApplication.focusWidget() is user.canvas
