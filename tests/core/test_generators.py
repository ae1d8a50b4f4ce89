import subprocess
import sys

import numpy as np
import pytest

from nearfield import InputError
from nearfield.data.samples import GENERATORS
from tests.core.slow_distance import slow_distances

WITH_CLASSES = sorted(set(GENERATORS) - {"uniform", "wave"})


def default(name, size=600, seed=0):
    return GENERATORS[name].make(size, GENERATORS[name].noise, seed)


@pytest.mark.parametrize("name", GENERATORS)
def test_points_are_seeded_rounded_and_on_the_canvas(name):
    X = default(name).features()
    assert np.array_equal(X, default(name).features())
    assert not np.array_equal(X, default(name, seed=1).features())
    assert np.array_equal(X, X.round(4))
    assert ((X >= 0) & (X <= [100, 60])).all(axis=1).mean() > 0.98


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("size", [1, 2, 7])
def test_any_size_is_met(name, size):
    table = default(name, size)
    assert table.features().shape == (size, 2)
    assert table.names == (("x", "y", "label") if name in WITH_CLASSES else ("x", "y"))


@pytest.mark.parametrize("name", WITH_CLASSES)
def test_classes_are_shuffled_and_noise_mixes_them(name):
    def share_beside_their_own(table):
        X, codes = table.features(), table.columns[2].classes().codes
        return np.mean(codes[slow_distances(X, X).argsort(axis=1)[:, 1]] == codes)

    classes = default(name).columns[2].classes()
    assert classes.names[:2] == ("A", "B")
    assert np.count_nonzero(np.diff(classes.codes)) > 200
    assert share_beside_their_own(default(name)) > 0.95
    assert share_beside_their_own(GENERATORS[name].make(600, 1, 0)) < 0.95


@pytest.mark.parametrize("settings", [(0, 0.5, 0), (5, 1.5, 0), (5, 0.5, -1), (10**9, 0.5, 0)])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError):
        GENERATORS["blobs"].make(*settings)


def test_the_opening_sample_needs_no_slow_import():
    code = (
        "import sys; from nearfield.data.samples import GENERATORS;"
        "GENERATORS['blobs'].make(9, 0.3, 0).features();"
        "sys.exit('polars' in sys.modules or 'numba' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code]) == 0
