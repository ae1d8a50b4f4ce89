import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from nearfield.analysis.explanations import Queries, Ranges
from nearfield.analysis.run import scored_result
from nearfield.data.table import Column, Table
from nearfield.export.results import NewRows, labelled_table
from nearfield.scene.dataset import Dataset
from nearfield.summary.run import final_summary
from tests.core.analysis.results import pane_of
from tests.core.summary.summaries import section


def table_of(X, answer):
    return Table([*(Column.of_numbers(f"c{at}", x) for at, x in enumerate(X.T)), answer])


def fitted(X, answer, mode, tune=True, **settings):
    pane = pane_of(mode, tune=tune, **settings)
    return scored_result(Dataset.of(table_of(X, answer)), pane), pane


def by_name(table):
    return dict(zip(table.names, table.columns, strict=True))


def churners(columns, n=1200):
    """A row leaves if either of two columns is high."""
    X = np.random.default_rng(0).random((n, columns)).round(3)
    return X, Column.of_classes("left", ["no", "yes"], (X[:, 1] > 0.85) | (X[:, 3] > 0.85))


@pytest.mark.parametrize(("columns", "tune"), [(6, True), (30, True), (4, False)])
def test_the_first_reason_is_the_planted_cause(columns, tune):
    X, answer = churners(columns)
    result, pane = fitted(X, answer, "knn", tune)
    own = by_name(labelled_table(result, pane, ["reasons"]))["reasons"]
    new = by_name(NewRows.of(result, pane, table_of(X[::-1], answer), ["reasons"]).table)["reasons"]
    for cause, other in ((1, 3), (3, 1)):
        rows = np.flatnonzero((X[:, cause] > 0.92) & (X[:, other] < 0.7)).tolist()
        for texts in (map(own.text_at, rows), (new.text_at(len(X) - 1 - row) for row in rows)):
            pairs = zip(texts, rows, strict=True)
            is_cause = [text.startswith(f"c{cause} = {X[row, cause]:g} (+") for text, row in pairs]
            assert np.mean(is_cause) >= 0.9


def test_reasons_are_in_points_of_probability_however_the_classes_count():
    X, answer = churners(4, n=200)
    plain, balanced = (
        Queries.own(fitted(X, answer, "knn", False, balanced=each)[0]).reasons(np.arange(200))
        for each in (False, True)
    )
    assert any(plain) and plain == balanced


def test_the_reasons_for_a_tied_vote_do_not_depend_on_the_order_of_the_classes():
    rng = np.random.default_rng(0)
    X, codes = rng.random((60, 3)), rng.integers(3, size=60)

    def reasons(codes):
        result, _ = fitted(X, Column.of_classes("kind", ["a", "b", "c"], codes), "knn", False, k=4)
        return Queries.own(result).reasons(np.arange(60))

    assert reasons(codes) == reasons(2 - codes)


@pytest.mark.parametrize("tune", [True, False])
def test_the_listed_neighbours_cast_the_vote_and_never_include_the_row(tune):
    X, answer = churners(5, 400)
    result, pane = fitted(X, answer, "knn", tune)
    rows, weights = Queries.own(result).neighbours(np.arange(400), 400)
    exported = by_name(labelled_table(result, pane, ["neighbours"]))
    shares = (weights * (result.space.codes[rows] == 1)).sum(axis=1)
    assert shares == pytest.approx(exported["probability_yes"].numbers, abs=1e-6)
    assert (rows != np.arange(400)[:, None]).all() and "probability_no" not in exported
    first = rows[0, 0]
    assert exported["nearest_rows"].text_at(0).startswith(f"{first + 1} ({answer.text_at(first)})")


def test_neighbours_are_listed_where_the_folds_hold_fewer_rows_than_are_asked_for():
    X = np.random.default_rng(0).random((7, 4))
    answer = Column.of_numbers("y", 3 * X[:, 0] + X[:, 1] ** 2, "label")
    result, pane = fitted(X, answer, "regression", method="local", span=1.0)
    listed = by_name(labelled_table(result, pane, ["neighbours"]))["nearest_rows"]
    assert result.is_tuned and {listed.text_at(row).count(";") for row in range(7)} == {3}


@pytest.mark.parametrize("settings", [{}, {"tune": False}, {"method": "local", "tune": False}])
def test_ranges_hold_four_fifths_of_new_rows_also_where_the_noise_is_large(settings):
    rng = np.random.default_rng(0)
    X = rng.random((3000, 3))
    y = 10 * X[:, 0] + rng.normal(0, np.where(X[:, 0] > 0.5, 2.5, 0.7))
    result, pane = fitted(
        X[:1500], Column.of_numbers("y", y[:1500], "label"), "regression", **settings
    )
    new = NewRows.of(result, pane, table_of(X[1500:], Column.of_numbers("y", y[1500:])))
    low, high = (by_name(new.table)[f"predicted_{end}"].numbers for end in ("low", "high"))
    holds, is_noisy = (low <= y[1500:]) & (y[1500:] <= high), X[1500:, 0] > 0.5
    assert 0.72 < holds[is_noisy].mean() < 0.88 and 0.72 < holds[~is_noisy].mean() < 0.88
    assert Ranges.of(result).coverage == pytest.approx(holds.mean(), abs=0.04)


@pytest.mark.parametrize("tune", [True, False])
def test_the_gains_are_those_of_the_exported_probabilities(tune):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 4))
    left = X[:, 0] + rng.normal(size=900) > 1.2
    result, pane = fitted(X, Column.of_classes("left", ["no", "yes"], left), "knn", tune)
    found = section(final_summary(result, pane), "Which rows to take first")
    (chart,), listed = found.charts, found.offer[1].ids
    assert f"AUC is {roc_auc_score(left, result.score.probabilities[:, 1]):.3f}" in str(found.note)
    assert len(listed) == chart.top == 50 and chart.found[-1] == left.sum()
    if tune:
        exported = by_name(labelled_table(result, pane))["probability_yes"].numbers
        assert [*listed] == [*np.argsort(-exported, kind="stable")[:50]]
        assert f"hold about {left[listed].sum()} of" in str(chart.finding)
