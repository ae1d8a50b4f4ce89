"""The contests in opening a file, and in shaping it."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from nearfield import Filter, read_table
from nearfield.pipeline import shaping
from nearfield.scene.opening import open_scene
from nearfield.scene.shaping import with_filter, with_one_row_per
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


def shape_orders(rows, per_customer):
    """The peer is our own opening of the file. polars, by itself, says how many rows are right."""
    rng, folder = np.random.default_rng(0), tempfile.TemporaryDirectory()
    orders = np.sort(rng.integers(rows // 3, size=rows))
    customers = rng.integers(rows // 10, size=rows)[orders]
    frame = pl.DataFrame(
        {
            "order_id": orders + 10**6,
            "order_date": np.datetime64("2020-01-01") + orders * 3000 // rows,
            "customer_id": np.char.add("C", customers.astype(str)),
            "region": np.array(list("NESW"))[customers % 4],
            "category": rng.choice(list("abcdefgh"), rows),
            "quantity": rng.integers(1, 9, rows),
            "amount": rng.lognormal(3, 1, rows).round(2),
        }
    )
    frame.write_csv(Path(folder.name) / "orders.csv")

    def opened():
        return open_scene(Path(folder.name) / "orders.csv")

    def shaped():
        shaping._GROUPS.clear()  # a first grouping has to find them
        if per_customer:
            return with_one_row_per(scene, "customer_id")
        return with_filter(scene, Filter("order_date", "=", ("2021",)))

    scene, in_2021 = opened(), (frame["order_date"].dt.year() == 2021).sum()
    right = frame["customer_id"].n_unique() if per_customer else in_2021
    return Contest(shaped, [Peer("opening it", opened, lambda ours, _: len(ours.dataset) == right)])
