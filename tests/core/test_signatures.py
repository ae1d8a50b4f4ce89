"""The list from which kernels are compiled ahead. `kernel_calls.py` holds all other tests to it."""

import importlib
import os
import pkgutil
import subprocess
import sys

import pytest
from numba.core.dispatcher import Dispatcher

from nearfield import kernels
from nearfield.kernels import levels, signatures
from tests.kernel_calls import compiles

ANSWERS = """
import hashlib
import numpy as np
from nearfield import KMeans, KNeighborsClassifier

rng = np.random.default_rng(0)
y = rng.integers(5, size=1500)
X = (rng.integers(0, 3000, (5, 32))[y] + rng.integers(0, 2000, (1500, 32))) / 997
fit = KMeans(8, random_state=0).fit(X)
nearest = KNeighborsClassifier(5, algorithm="brute").fit(X[::2], y[::2]).kneighbors(X[1::2])
print(hashlib.sha256(b"".join(map(bytes, (fit.labels_, fit.cluster_centers_, *nearest)))).digest())
"""


def test_every_line_compiles_and_is_spelled_as_a_call_would_be():
    assert [line for line in signatures.listed() if not compiles(line)] == []
    for line in signatures.listed():
        assert signatures.spell(*signatures.parse(line)) == line


def test_every_kernel_is_listed_or_is_called_by_another():
    found = pkgutil.walk_packages(kernels.__path__, "nearfield.kernels.")
    members = [each for m in found for each in vars(importlib.import_module(m.name)).values()]
    compiled = {each for each in members if isinstance(each, Dispatcher)}
    called = {name for each in compiled for name in each.py_func.__code__.co_names}
    listed = {signatures.parse(line)[0] for line in signatures.listed()}
    unlisted = {each.__name__ for each in compiled - listed if each.targetoptions.get("nogil")}
    assert len(listed) > 50 and unlisted - called == set()


def test_the_lowest_level_gives_the_same_bits_as_this_processor():
    answers = {
        subprocess.check_output([sys.executable, "-c", ANSWERS], env=os.environ | environment)
        for environment in ({}, levels.levels()[-1].environment)
    }
    assert len(answers) == 1


@pytest.mark.parametrize(
    ("machine", "features", "asked", "chosen"),
    [
        ("x86_64", ["X86_V3", "X86_V4"], "", "x86-64-v4"),
        ("AMD64", ["X86_V3"], "", "x86-64-v3"),
        ("AMD64", [], "", "x86-64-v2"),
        ("x86_64", ["X86_V3"], "x86-64-v2", "x86-64-v2"),
        ("x86_64", ["X86_V3"], "x86-64-v4", "x86-64-v3"),
        ("arm64", [], "znver5", "generic"),
    ],
)
def test_the_level_is_one_that_the_processor_runs(monkeypatch, machine, features, asked, chosen):
    monkeypatch.setattr(levels.platform, "machine", lambda: machine)
    monkeypatch.setattr(levels._multiarray_umath, "__cpu_features__", dict.fromkeys(features, True))
    monkeypatch.setattr(os, "environ", {"NUMBA_CPU_NAME": asked})
    levels.choose_level()
    assert os.environ["NUMBA_CPU_NAME"] == chosen
