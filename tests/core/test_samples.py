import numpy as np
import pytest
from sklearn import datasets

from nearfield.data.samples import SAMPLES


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_equal_their_source(name):
    table, source = SAMPLES[name].load(), getattr(datasets, f"load_{name}")()
    assert np.array_equal(table.features(), source.data)
    assert np.array_equal(table.columns[table.label].classes().codes, source.target)
