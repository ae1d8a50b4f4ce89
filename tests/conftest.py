import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
pytest_plugins = ["tests.kernel_calls"]
# On macOS, faiss, pykdtree and scikit-learn each bring an OpenMP runtime, and two in one process
# can crash it. Only the benchmarks import the first two.
collect_ignore = ["benchmarks"] if sys.platform == "darwin" else []

# Seeded and quick. No deadline, because a first call compiles.
settings.register_profile(
    "nearfield",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("nearfield")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public data sets with published answers."""
    folder = os.environ.get("NEARFIELD_REFERENCE_DATA")
    if not folder:
        pytest.skip("NEARFIELD_REFERENCE_DATA does not name the folder of public data sets")
    return Path(folder)


@pytest.fixture
def symlink():
    """Makes a symbolic link, or skips the test. Windows lets few users make one, and Wine none."""

    def make(path, target):
        with suppress(OSError):
            path.symlink_to(target)
        if not path.is_symlink():
            pytest.skip("this system makes no symbolic links")

    return make
