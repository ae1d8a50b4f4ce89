import numpy as np
import pytest
from sklearn.manifold import trustworthiness

from nearfield import InputError, KNeighborsClassifier, mapping, neighbor_map, parallel
from nearfield.data.samples import SAMPLES
from nearfield.mapping import map_steps, repulsion
from nearfield.neighbors.tree import build_kd_tree
from nearfield.parallel import Cancelled, Control, controlled_by


def groups(rows, columns, count=6):
    random = np.random.default_rng(0)
    y = np.arange(rows) % count
    return random.normal(size=(count, columns))[y] * 3 + random.normal(size=(rows, columns)), y


def agreement(xy, y):
    """The share of rows whose five nearest on the map vote for their own class."""
    return (KNeighborsClassifier(5).fit(xy, y).predict(None) == y).mean()


def test_digits_keep_their_neighbours():
    table = SAMPLES["digits"].load()
    X, y = table.features(), table.columns[-1].numbers
    xy = neighbor_map(X, random_state=0)
    assert xy.shape == (len(X), 2)
    assert trustworthiness(X, xy) > 0.99
    assert agreement(xy, y) > 0.98


@pytest.mark.parametrize("spread", [0.01, 1, 30])
def test_the_tree_gives_nearly_the_push_of_all_pairs(spread):
    xy = groups(700, 2)[0] * spread
    gaps = xy[:, None] - xy
    similarity = 1 / (1 + (gaps**2).sum(axis=2))
    expected = (similarity[..., None] ** 2 * gaps).sum(axis=1)
    pushes, total = repulsion(xy, build_kd_tree(xy, 16, 1), 1)
    assert np.linalg.norm(pushes - expected) < 0.05 * np.linalg.norm(expected)
    assert total == pytest.approx(similarity.sum() - len(xy), rel=0.03)


def test_the_seed_fixes_the_map_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(parallel, "CHUNK_WORK", 60_000)
    X = groups(400, 10)[0]
    alone = neighbor_map(X, random_state=3, n_jobs=1)
    assert np.array_equal(alone, neighbor_map(X, random_state=3, n_jobs=4))
    assert not np.allclose(alone, neighbor_map(X, random_state=4))


def test_the_steps_end_in_the_map_and_can_be_cancelled():
    X = groups(100, 5)[0]
    steps = list(map_steps(X, random_state=0))
    assert [steps[0].progress, steps[-1].progress] == [0, 1]
    assert np.array_equal(steps[-1].xy, neighbor_map(X, random_state=0))
    control, taken = Control(), 0
    with controlled_by(control), pytest.raises(Cancelled):
        for taken, _ in enumerate(map_steps(X)):
            if taken == 10:
                control.cancelled.set()
    assert taken == 10


def test_equal_rows_share_a_place_among_their_neighbours():
    X, y = groups(300, 8)
    xy = neighbor_map(np.vstack([X, X[:1].repeat(500, axis=0)]), random_state=0)
    assert (xy[300:] == xy[0]).all()
    assert set(y[np.hypot(*(xy[:300] - xy[0]).T).argsort()[:6]]) == {y[0]}


@pytest.mark.parametrize("shape", [(1, 3), (2, 3), (3, 1), (5, 2), (40, 1), (12, 500)])
def test_small_tables_get_a_place_for_each_row(shape):
    xy = neighbor_map(np.random.default_rng(0).normal(size=shape), random_state=0)
    assert np.isfinite(xy).all() and len(np.unique(xy, axis=0)) == shape[0]


@pytest.mark.parametrize("unit", [2.0**-300, 2.0**300])
def test_the_unit_does_not_matter(unit):
    X = groups(200, 8)[0]
    assert np.array_equal(neighbor_map(X * unit, random_state=0), neighbor_map(X, random_state=0))


def test_a_long_wide_table_is_searched_in_its_leading_components(monkeypatch):
    monkeypatch.setattr(mapping, "_MOST_WORK", 0)
    X, y = groups(300, 200)
    assert agreement(neighbor_map(X + 1000, random_state=0), y) == 1


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="NaN"):
        neighbor_map([[0, 1], [np.nan, 2]])
    with pytest.raises(InputError, match="random_state"):
        neighbor_map([[0, 1], [1, 2]], random_state="a")
