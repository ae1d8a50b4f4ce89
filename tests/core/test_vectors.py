import numba
import numpy as np
import pytest

from nearfield.kernels import vectors as v


@numba.njit
def every_helper(rows, out):
    lanes = rows.shape[1]
    a, b = v.load(rows, 0), v.load(rows, lanes)
    total = v.splat(v.lane(a, 1))
    total += (a - b) * a / b
    v.store(out, 0, total)
    v.store(out, lanes, v.fma(a, b, a))
    v.store(out, 2 * lanes, v.sqrt(v.absolute(a)))
    v.store(out, 3 * lanes, v.maximum(a, b) - v.minimum(a, b))
    v.store(out, 4 * lanes, v.where_less(a, b, b, total))
    v.prefetch(rows, 0)
    return v.less_bits(a, b), v.lowest_bit(v.less_bits(a, b) | 1 << lanes)


@pytest.mark.parametrize(("dtype", "lanes"), [(np.float32, v.LANES32), (np.float64, v.LANES64)])
def test_helpers_agree_with_numpy(dtype, lanes):
    a, b = rows = (np.random.default_rng(0).integers(-9, 9, (2, lanes)) + 0.5).astype(dtype)
    out = np.zeros((5, lanes), dtype)
    bits, lowest = every_helper(rows, out)
    total = a[1] + (a - b) * a / b
    expected = [total, a * b + a, np.sqrt(abs(a)), abs(a - b), np.where(a < b, b, total)]
    assert np.array_equal(out, expected)
    assert bits == sum(1 << i for i in range(lanes) if a[i] < b[i])
    assert lowest == [*(a < b), True].index(True)
