import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster.kmeans import centre_regions
from nearfield.cluster.nearest import nearest_centres
from nearfield.metrics import Metric
from nearfield.pipeline.principal import Plane
from tests.core.cluster.slow_kmeans import METRICS, blobs

EVERY_METRIC = pytest.mark.parametrize(("name", "p"), [*METRICS, ("minkowski", -2)])


def grid(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def check(centres, metric, xs, ys, plane=None):
    points = plane.lift(grid(xs, ys)) if plane else grid(xs, ys)
    expected = nearest_centres(points, centres, metric).reshape(len(ys), len(xs))
    assert np.array_equal(centre_regions(centres, metric, xs, ys, plane), expected)


@EVERY_METRIC
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1.7e9), (1e-9, 1), (1e100, 0)])
def test_regions_are_the_nearest_centre_through_ties(name, p, scale, offset):
    centres = np.random.default_rng(1).integers(-4, 5, (9, 2)) * scale + offset
    xs, ys = np.linspace(-6, 6, 97) * scale + offset, np.linspace(5, -5, 81) * scale + offset
    check(centres, Metric.named(name, p), xs, ys)


@EVERY_METRIC
@pytest.mark.parametrize("columns", [1, 3, 12])
def test_regions_on_a_plane(name, p, columns):
    rng = np.random.default_rng(columns)
    axes = np.linalg.qr(rng.normal(size=(columns, 2)))[0].T if columns > 1 else np.eye(2, 1)
    plane, xs = Plane(rng.normal(size=columns), axes), np.linspace(-8, 8, 70)
    check(blobs(6, columns, 6), Metric.named(name, p), xs, xs[:50], plane)


def test_an_all_zero_centre_under_cosine():
    xs = np.linspace(-1, 1, 21)
    check(np.array([[1.0, 0], [0, 0], [0, 2]]), Metric.named("cosine"), xs, xs)


@pytest.mark.parametrize("xs", [[3, -5, 0, 3, 9, -2], [1], []])
def test_any_grid_equals_predict(xs):
    model, ys = KMeans(5, random_state=0).fit(blobs(100, 2, 5)), [0, 4, -4, 2]
    regions = model._regions(xs, ys)
    assert regions.shape == (4, len(xs))
    assert regions.ravel().tolist() == [model.predict([point])[0] for point in grid(xs, ys)]
