import numpy as np
import pytest

from nearfield.geometry import STENCILS, jittered, scaled, turned

START, SQUARE, TALL = np.array([10.0, 20.0]), np.array([0.1, 0.1]), np.array([0.1, 5.0])


def test_a_blob_lies_along_the_drag_which_ends_two_deviations_out():
    xy = STENCILS["blob"].dragged(START, np.add(START, (6, 8)), SQUARE, 10_000, 0.25, 0)
    variances, axes = np.linalg.eigh(np.cov(xy.T))
    assert xy.mean(axis=0) == pytest.approx(START, abs=0.2)
    assert np.sqrt(variances) == pytest.approx([1.25, 5], rel=0.03)
    assert abs(axes[:, 1] @ (0.6, 0.8)) == pytest.approx(1, abs=1e-3)


def test_a_ring_is_round_on_the_screen_and_has_no_holes():
    seen = (STENCILS["ring"].dragged(START, np.add(START, (3, 200)), TALL, 40, 0, 0) - START) / TALL
    assert np.hypot(*seen.T) == pytest.approx(50)
    assert np.diff(np.sort(np.arctan2(*seen.T))) == pytest.approx(2 * np.pi / 40)


def test_a_line_runs_from_end_to_end_and_noise_widens_it():
    clean, noisy = (
        STENCILS["line"].dragged(START, np.add(START, (8, 0)), SQUARE, 4, n, 0) for n in (0, 1)
    )
    assert clean == pytest.approx(np.array([[11, 20], [13, 20], [15, 20], [17, 20]]))
    assert np.abs(noisy - clean).min() > 0 and np.abs(noisy - clean).max() < 3


def test_points_are_scaled_turned_and_jittered_as_they_are_seen():
    xy = START + np.array([[1.0, 0], [0, 50]])
    assert scaled(xy, START, np.array([2, -1])) - START == pytest.approx(np.diag([2, -50]))
    assert turned(xy, START, np.pi / 2, TALL) - START == pytest.approx(np.array([[0, 50], [-1, 0]]))
    shaken = jittered(np.zeros((5000, 2)), TALL, np.random.default_rng(0))
    assert shaken.std(axis=0) / TALL == pytest.approx([3, 3], rel=0.05)
