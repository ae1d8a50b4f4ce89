import math

import numpy as np
import pytest

from nearfield.analysis.views.probe import unit_ball
from nearfield.metrics import Metric


@pytest.mark.parametrize("p", [0.1, 0.5, 1, 2, 3, 100, math.inf])
def test_the_outline_is_closed_at_distance_one_and_encloses_the_whole_ball(p):
    outline = unit_ball(Metric.named("minkowski", p))
    assert (outline[0] == outline[-1]).all()
    assert np.linalg.norm(outline, p, axis=1) == pytest.approx(1)
    x, y = outline.T
    area = (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() / 2
    assert area == pytest.approx(4 * math.gamma(1 + 1 / p) ** 2 / math.gamma(1 + 2 / p), rel=0.05)


@pytest.mark.parametrize("metric", [Metric.named("cosine"), Metric.named("minkowski", -1)])
def test_an_unbounded_ball_has_no_outline(metric):
    assert unit_ball(metric) is None
