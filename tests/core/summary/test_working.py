"""The working, against examples that were worked without the library.

The eight points are an exercise in Han and Kamber's Data Mining: Concepts and Techniques.
"""

import math
from dataclasses import replace

import numpy as np
import pytest

from nearfield.analysis.rows import centres_as_typed, typed_centres
from nearfield.analysis.run import final_result
from nearfield.messages import InputError
from nearfield.scene.changes import as_centres, with_centres_by_hand, with_setting
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pin
from nearfield.scene.typed import with_pasted_rows
from nearfield.summary.content import cell_text
from nearfield.summary.working.steps import answer_key, exercise, question_sheet, working

POINTS = {
    **{"A1": (2, 10), "A2": (2, 5), "A3": (8, 4), "B1": (5, 8)},
    **{"B2": (7, 5), "B3": (6, 4), "C1": (1, 2), "C2": (4, 9)},
}
BOOK = ", ".join(f"{name}{place}" for name, place in POINTS.items())
# The centres that each round starts from, and the clusters that it makes.
ROUNDS = [
    ([(2, 10), (5, 8), (1, 2)], ["A1", "A3, B1, B2, B3, C2", "A2, C1"]),
    ([(2, 10), (6, 6), (1.5, 3.5)], ["A1, C2", "A3, B1, B2, B3", "A2, C1"]),
    ([(3, 9.5), (6.5, 5.25), (1.5, 3.5)], ["A1, B1, C2", "A3, B2, B3", "A2, C1"]),
    ([(11 / 3, 9), (7, 13 / 3), (1.5, 3.5)], ["A1, B1, C2", "A3, B2, B3", "A2, C1"]),
]


def worked(text, mode="kmeans", centres=None, **settings):
    scene = Scene.blank(mode)
    dataset, pane = with_pasted_rows(scene.dataset, text), scene.panes[0]
    for name, value in settings.items():
        pane = with_setting(pane, f"{mode}.{name}", value)
    if centres:
        typed = typed_centres(centres, final_result(dataset, pane).space)
        pane = with_centres_by_hand(pane, as_centres(typed), len(typed))
    return final_result(dataset, pane)


def texts(section):
    return [[cell_text(cell, str) for cell in row] for row in section.grid.rows]


def numbers(section, column):
    return [row[column].value for row in section.grid.rows]


def test_the_answer_key_of_the_textbook_example():
    start, *rounds, done = answer_key(worked(BOOK, centres="A1, B1, C1"))
    assert texts(start) == [["0", "(2, 10)", "A1"], ["1", "(5, 8)", "B1"], ["2", "(1, 2)", "C1"]]
    for assign, (centres, clusters) in zip(rounds[::2], ROUNDS, strict=True):
        for at, centre in enumerate(centres, 1):
            distances = [math.dist(point, centre) for point in POINTS.values()]
            assert numbers(assign, at) == pytest.approx(distances)
            marked = [name for row, name in enumerate(POINTS) if (row, at) in assign.grid.marks]
            assert ", ".join(marked) == clusters[at - 1]
    for move, (_, clusters) in zip(rounds[1::2], ROUNDS[:3], strict=True):
        assert [row[1] for row in texts(move)] == clusters
    assert texts(rounds[0])[1] == ["A2 (2, 5)", "5", "4.24", "3.16"]
    assert [row[2] for row in texts(rounds[1])] == [
        "x = 2\ny = 10",
        "x = (8 + 5 + 7 + 6 + 4) / 5 = 6\ny = (4 + 8 + 5 + 4 + 9) / 5 = 6",
        "x = (2 + 1) / 2 = 1.5\ny = (5 + 2) / 2 = 3.5",
    ]
    assert str(rounds[2].note).endswith("Points that switched: C2.")
    assert str(rounds[-1].note).endswith("No point changed cluster.")
    assert [row[2] for row in texts(done)] == ["(3.67, 9)", "(7, 4.33)", "(1.5, 3.5)"]
    assert str(done.note).endswith("Sum of squared distances: 14.33.")


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("manhattan", "x = median of −1, 0, 7 = 0"), ("chebyshev", "x = (−1 + 7) / 2 = 3")],
)
def test_another_metric_shows_its_own_kind_of_centre(metric, expected):
    result = worked("(0, 0), (7, 1), (-1, 2)", centres="5, 5", k=1, metric=metric)
    assert texts(answer_key(result)[2])[0][2].startswith(expected)


@pytest.mark.parametrize("start", ["k-means++", "k-means++-classic"])
@pytest.mark.parametrize("seed", range(5))
def test_the_roulette_leads_to_the_runs_own_picks(start, seed):
    result, points = worked(BOOK, start=start, seed=seed), list(POINTS.values())
    for index in (1, 2):
        *earlier, pick = result.steps[index].centres.tolist()
        (section,) = working(result, index)
        (roulette,) = section.charts

        def squares(centres):
            return np.array([min(math.dist(x, at) for at in centres) ** 2 for x in points])

        weights = squares(earlier)
        assert numbers(section, 2) == pytest.approx(weights)
        assert numbers(section, 3) == pytest.approx(weights / weights.sum())
        hit = np.searchsorted(weights.cumsum() / weights.sum(), roulette.spins)
        best = min(hit, key=lambda row: round(squares([*earlier, points[row]]).sum()))
        assert tuple(pick) == points[best] and roulette.picked == best
        assert f"{list(POINTS)[best]} {points[best]}" in str(section.note)


TISSUES = "P1,7,7,bad\nP2,7,4,bad\nP3,3,4,good\nP4,1,4,good\nQ,3,7,"


def test_the_vote_on_an_unlabelled_point_is_worked_out():
    neighbours, tally = answer_key(worked(TISSUES, "knn", k=3, weights="distance"))
    assert str(neighbours.title) == "The neighbours of Q (3, 7)"
    assert texts(neighbours) == [
        ["P3 (3, 4)", "good", "3", "0.333"],
        ["P4 (1, 4)", "good", "3.61", "0.277"],
        ["P1 (7, 7)", "bad", "4", "0.25"],
        ["P2 (7, 4)", "bad", "5", ""],
    ]
    assert texts(tally) == [["bad", "0.25", "29%"], ["good", "0.333 + 0.277 = 0.611", "71%"]]
    assert str(tally.note) == "The answer is “good”."


def test_a_search_shows_the_nearest_so_far_until_it_ends():
    result = worked(
        TISSUES, "knn", k=2, search="kd_tree", leaf_size=1, show_search=True, pin=Pin((6, 6))
    )
    steps = result.trace.steps
    for index, step in enumerate(steps[:-1]):
        (section,) = working(result, index)
        assert (numbers(section, 2) if section.grid else []) == step.distances.tolist()
    assert str(working(result, len(steps) - 1)[1].note) == "The answer is “bad”."


@pytest.mark.parametrize("start", ["uniform", "farthest", "rpcl"])
@pytest.mark.parametrize(
    ("algorithm", "metric"),
    [("elkan", "minkowski"), ("minibatch", "cosine"), ("medoids", "manhattan")],
)
def test_every_step_of_any_run_shows_its_own_title_and_centres(start, algorithm, metric):
    result = worked(BOOK, start=start, algorithm=algorithm, metric=metric, max_rounds=5)
    for index, step in enumerate(result.steps):
        (section,) = working(result, index)
        assert section.title == step.title
        assert step.kind == "pick" or len(texts(section)) == (8 if step.kind == "assign" else 3)


def test_large_data_have_no_working():
    result = worked("\n".join(f"{x}\t{x * x % 17}" for x in range(51)))
    assert answer_key(result) == []
    with pytest.raises(InputError, match="up to 50 points"):
        working(result, 0)


@pytest.mark.parametrize(
    "text", ["a1\n5 8\n1,5; 2", "(2, 10), (5,8), (1.5, 2)", "2,10\n\nB1,\n c = (1.5, 2)"]
)
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_centres_are_typed_by_name_or_in_the_datas_own_units(text, scale):
    result = worked(BOOK)
    pane = replace(result.pane, features=replace(result.pane.features, scale=scale))
    space = final_result(result.space.dataset, pane).space
    assert centres_as_typed(typed_centres(text, space), space) == "A1\nB1\n1.5, 2"


def test_names_that_differ_only_in_case_are_offered_as_places():
    space = worked("a(1, 2), A(3, 4), B(5, 7), C(8, 9)").space
    text = centres_as_typed(space.X[:3], space)
    assert text == "1, 2\n3, 4\nB" and (typed_centres(text, space) == space.X[:3]).all()


@pytest.mark.parametrize("text", ["", "A9", "1, 2, 3", "1", "2, ten"])
def test_what_is_no_centre_is_refused(text):
    with pytest.raises(InputError, match="centre"):
        typed_centres(text, worked(BOOK).space)


def test_practice_takes_the_textbooks_answers_and_no_others():
    asked = exercise(worked(BOOK, centres="A1, B1, C1"))
    for question, (_, clusters) in zip(asked[::2], ROUNDS, strict=True):
        for blank, name in zip(question.blanks, POINTS, strict=True):
            taken = [blank.fault(str(number)) is None for number in range(blank.choices)]
            assert taken == [name in members for members in clusters]
    for question, (centres, _) in zip(asked[1::2], ROUNDS[1:], strict=True):
        for blank, value in zip(question.blanks, np.ravel(centres), strict=True):
            assert blank.fault(f"{value:.1f}") is None and blank.fault(f"{value + 0.1:.2f}")
    eleven_thirds = asked[-2].blanks[0]
    assert [eleven_thirds.fault(text) for text in ("11/3", "3,67", "11 / 3")] == [None] * 3
    assert all(eleven_thirds.fault(text) for text in ("1/0", "x", "/", "1e999", "11/3/1"))
    assert "3.67" not in str(eleven_thirds.fault("4"))


def test_practice_says_when_a_tie_is_the_trouble_and_refuses_what_has_no_rounds():
    first = exercise(worked("A(0, 0), B(1, 0), C(2, 0)", centres="A, C"))[0]
    assert "tie" in str(first.blanks[1].fault("1"))
    with pytest.raises(InputError, match="Lloyd"):
        question_sheet(worked(BOOK, algorithm="medoids"))
