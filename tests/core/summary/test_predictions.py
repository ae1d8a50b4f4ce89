import numpy as np
import pytest

from nearfield.analysis.result import Memo
from nearfield.summary.run import summarise
from tests.core.analysis.results import dataset_of, pane_of, scored
from tests.core.summary.summaries import section

X = np.random.default_rng(0).normal(size=(200, 4))


def summarised(dataset, mode, **settings):
    pane = pane_of(mode, **settings)
    result = scored(dataset, pane)
    return result, [*summarise(result, pane, Memo())][-1]


@pytest.mark.parametrize("tune", [False, True])
def test_knn_names_the_column_that_matters_and_finds_a_wrong_label(tune):
    codes = (X[:, 2] > 0.5).astype(int)
    codes[wrong := X[:, 2].argmin()] = 1
    result, summary = summarised(dataset_of(X, codes), "knn", tune=tune)
    assert f"{result.score.value:.1%}" in str(summary.title) and "“label”" in str(summary.title)
    bars = section(summary, "Against a plain guess").charts[0]
    assert bars.values[:2] == pytest.approx([result.score.value, 1 - codes.mean()])
    columns = section(summary, "Which columns matter")
    assert (
        columns.charts[0].series[0].name == "c2" and ("held-out error" in str(columns.note)) == tune
    )
    assert wrong in section(summary, "The worst mistakes").grid.ids[:3]
    scores = {k.value: at.value for k, at in section(summary, "Accuracy against k").figures.rows}
    assert max(scores.values()) == result.curve().scores.max()
    counts = section(summary, "Confusion matrix").charts[0].counts
    assert counts.trace() / 200 == result.score.value


@pytest.mark.parametrize("is_noise", [False, True])
def test_only_a_good_model_casts_doubt_on_labels(is_noise):
    codes = np.arange(200) % 2 if is_noise else (X[:, 2] > 0).astype(int)
    _, summary = summarised(dataset_of(X, codes), "knn")
    assert ("worth a check" in str(section(summary, "The worst mistakes").note)) != is_noise


@pytest.mark.parametrize("method", ["knn", "local"])
def test_regression_lists_its_largest_held_out_errors(method):
    y = 3 * X[:, 1]
    y[17] += 40
    result, summary = summarised(dataset_of(np.c_[X[:, :2], y]), "regression", method=method)
    bars = section(summary, "Against a plain guess").charts[0]
    assert bars.values == pytest.approx([result.score.rmse, y.std()], rel=0.01)
    assert section(summary, "Which columns matter").charts[0].series[0].name == "c1"
    worst = section(summary, "The worst mistakes").grid
    assert worst.ids[0] == 17
    assert [cell.value for cell in worst.rows[0][:3]] == [18, y[17], result.score.predicted[17]]
