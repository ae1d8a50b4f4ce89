import numpy as np
import pytest
from scipy.stats import norm

from nearfield.cluster.evidence import Boxes, border_density
from nearfield.metrics import Metric


def halves(x):
    return x[:, None], (x > 0).astype(np.int32)


def test_borders_are_as_dense_as_cores_in_a_band_and_thin_between_gaussians():
    assert border_density(*halves(np.linspace(-1, 1, 4000))) == pytest.approx(1, abs=0.01)
    bell = norm.ppf(np.linspace(0.001, 0.999, 2000))
    assert border_density(*halves(np.r_[bell - 2, bell + 2])) == pytest.approx(0.3, abs=0.03)


def test_a_tail_cut_from_one_heap_has_no_valley_before_it():
    heap = np.exp(norm.ppf(np.linspace(0.001, 0.999, 2000)))
    assert border_density(*halves(heap - 4)) > 1


def test_a_small_group_beside_a_large_one_has_a_valley():
    large, small = (norm.ppf(np.linspace(0.001, 0.999, n)) for n in (2000, 200))
    assert border_density(*halves(np.r_[large - 3, small + 3])) < 0.3


def test_halving_a_uniform_column_leaves_a_quarter_of_its_scatter():
    boxes = Boxes.like(np.linspace(5, 9, 2000)[:, None], Metric.named("euclidean"), 0)
    assert boxes.quick_gap(2, 1 / 4) == pytest.approx(0, abs=0.05)
    assert boxes.tested_gap(2, 1 / 4) == (pytest.approx(0, abs=0.03), False)
    assert boxes.tested_gap(2, 1 / 8) == (pytest.approx(np.log(2), abs=0.03), True)
