"""The contest in opening a file."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from nearfield import read_table
from tests.benchmarks.measuring import resident_peak
from tests.benchmarks.workload import Contest, Peer


def open_csv(X):
    folder = tempfile.TemporaryDirectory()  # removed when the calls below are dropped
    pl.DataFrame(X).write_csv(Path(folder.name) / "table.csv", float_precision=6)

    def opened_by(read):
        return lambda: read(Path(folder.name) / "table.csv")

    def same_numbers(table, frame):
        same_names = table.names == tuple(frame.columns)
        return same_names and np.allclose(table.features(), frame, rtol=1e-14, atol=0)

    peer = Peer("pandas", opened_by(pd.read_csv), same_numbers)
    return Contest(opened_by(read_table), [peer], peak_memory=resident_peak)
