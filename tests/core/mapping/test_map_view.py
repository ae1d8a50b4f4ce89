import numpy as np

from nearfield.analysis.space import prepare
from nearfield.analysis.views import projection
from nearfield.analysis.views.projection import RowMap, on_map
from nearfield.data.samples import SAMPLES
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import FeatureSettings


def test_a_large_map_places_a_centre_in_its_group_from_a_sample(monkeypatch):
    monkeypatch.setattr(projection, "LANDMARK_CELLS", 0)
    centres, groups = 20 * np.eye(5), np.arange(5000) % 5
    rows = centres[groups] + np.random.default_rng(0).normal(size=(5000, 5))
    view = projection.Projection(np.column_stack([groups, np.arange(5000)]), ("", ""), rows=rows)
    assert view.to_canvas(centres)[:, 0].tolist() == [0, 1, 2, 3, 4]
    assert len(np.unique(view.to_canvas(rows)[:, 1])) == projection.LEAST_LANDMARKS


def test_a_row_that_the_map_lacks_is_put_on_its_nearest():
    space = prepare(Dataset.of(SAMPLES["wine"].load()), FeatureSettings())
    ids = space.ids[:-1]
    xy = on_map(space, RowMap(ids, np.column_stack([ids, -ids]).astype(float), 1.0)).xy
    nearest = np.linalg.norm(space.X[:-1] - space.X[-1], axis=1).argmin()
    assert np.array_equal(xy[-1], xy[nearest]) and len(np.unique(xy, axis=0)) == len(ids)
