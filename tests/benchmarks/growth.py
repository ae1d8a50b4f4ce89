"""How the jobs that are not plain fits or searches grow, from a usual size to ten times that."""

import tempfile
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from nearfield import LocalRegression, neighbor_map, read_table, silhouette_score
from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse, final_result, scored_result
from nearfield.analysis.space import prepare
from nearfield.cluster.suggest import sweep
from nearfield.data.roles import guess_roles
from nearfield.data.table import Table
from nearfield.export.kinds import Export, write_export
from nearfield.export.results import NewRows
from nearfield.scene.changes import with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import table_scene
from nearfield.summary.run import final_summary
from tests.benchmarks.data import mixed_table, normal
from tests.benchmarks.report import duration, ratio

TITLE = "Ten times the rows, in processor time"
COLUMNS = ["Job", "Rows", "Time", "At ten times the rows", "Growth"]
TOY_ROWS = 30


def table(rows, folder):
    mixed_table(rows).to_csv(folder / "table.csv", index=False)
    return read_table(folder / "table.csv")


def scene(rows, folder, mode="kmeans"):
    opened = table_scene(table(rows, folder), mode)
    return opened.with_pane(0, with_setting(opened.panes[0], "regression.target", 0))


def model_inputs(rows, folder, mode="kmeans"):
    made = scene(rows, folder, mode)
    return made.dataset, made.panes[0]


def roles(rows, folder):
    unseen = [replace(column, _classes={}) for column in table(rows, folder).columns]
    return partial(guess_roles, unseen, {})


def preparation(rows, folder):
    dataset, pane = model_inputs(rows, folder)
    return partial(prepare, dataset, pane.features, True)


def suggestion(rows, folder):
    X = preparation(rows, folder)().X
    return lambda: deque(sweep(X, range(1, 31), 0), maxlen=1)


def silhouette(rows, folder):
    X = normal(rows, 10)
    return partial(silhouette_score, X, X.argmax(axis=1))


def until(is_reached, mode, rows, folder, after=lambda result: True):
    """Time the part of an analysis from the first result that `after` accepts."""
    results = analyse(*model_inputs(rows, folder, mode), Memo())
    next(filter(after, results))
    return lambda: next(filter(is_reached, results))


def tuning(mode, rows, folder):
    return until(lambda result: getattr(result, "is_tuned", False), mode, rows, folder)


def scoring(mode, rows, folder):
    return until(lambda result: result.score, mode, rows, folder, lambda result: result.finished)


def best_k(rows, folder):
    return scored_result(*model_inputs(rows, folder, "knn")).curve


def summary(mode, rows, folder):
    dataset, pane = model_inputs(rows, folder, mode)
    return partial(final_summary, scored_result(dataset, pane), pane)


def mapping(rows, folder):
    return partial(neighbor_map, normal(rows, 10), random_state=0)


def local_regression(columns, rows, folder):
    X = normal(rows, columns)
    return lambda: LocalRegression().fit(X, np.sin(X[:, 0])).predict(X)


def saving(rows, folder):
    return partial(save_scene, scene(rows, folder), folder / "scene.nearfield")


def opening(rows, folder):
    saving(rows, folder)()
    return partial(load_scene, folder / "scene.nearfield")


def finished_export(rows, folder):
    made = scene(rows, folder)
    result = final_result(made.dataset, made.panes[0])
    return Export(made, lambda: result)


def exporting(ending, rows, folder):
    return partial(write_export, finished_export(rows, folder), folder / f"export{ending}")


def labelling(rows, folder):
    export = finished_export(rows, folder)
    return partial(NewRows.of, export.result(), export.pane, Table(table(rows, folder).columns))


@dataclass(frozen=True)
class Row:
    title: str
    rows: int
    make: Callable  # from a number of rows and a folder, the call to time

    def seconds(self, rows):
        with tempfile.TemporaryDirectory() as folder:
            call = self.make(rows, Path(folder))
            start = time.process_time()
            call()
            return time.process_time() - start

    def run(self, toy):
        """These rows have no peer, so they check no answer. The first of two runs may compile."""
        rows = TOY_ROWS if toy else self.rows
        sizes = rows, 10 * rows
        usual, tenfold = (min(self.seconds(size) for _ in range(2 - toy)) for size in sizes)
        growth = ratio(tenfold / usual if usual else None)
        cells = [self.title, f"{rows:,}", duration(usual), duration(tenfold), growth]
        return SimpleNamespace(cells=cells, is_right=None)


MODES = {"kmeans": "k-means", "knn": "KNN", "regression": "regression"}
ROWS = {
    "growth-roles": Row("Guessing the roles", 50_000, roles),
    "growth-preparation": Row("Automatic preparation", 50_000, preparation),
    "growth-suggest": Row("Suggest, k up to 30", 10_000, suggestion),
    "growth-silhouette": Row("Exact silhouette, 10 columns", 5000, silhouette),
    "growth-tuning": Row("Tuning KNN", 5000, partial(tuning, "knn")),
    "growth-scoring-knn": Row("Scoring KNN", 5000, partial(scoring, "knn")),
    "growth-scoring-regression": Row("Scoring regression", 5000, partial(scoring, "regression")),
    **{
        f"growth-summary-{mode}": Row(f"Summary of {title}", 5000, partial(summary, mode))
        for mode, title in MODES.items()
    },
    "growth-best-k": Row("Best k", 5000, best_k),
    "growth-map": Row("The map, 10 columns", 5000, mapping),
    "growth-lowess": Row("Local regression, 1 column", 5000, partial(local_regression, 1)),
    "growth-loess": Row("Local regression, 3 columns", 2000, partial(local_regression, 3)),
    "growth-save": Row("Saving a scene", 50_000, saving),
    "growth-open": Row("Opening a scene", 50_000, opening),
    **{
        f"growth-{ending[1:]}": Row(f"Export as {ending}", rows, partial(exporting, ending))
        for rows, endings in (
            (50_000, (".csv", ".tsv", ".parquet", ".npz", ".py")),
            (10_000, (".xlsx", ".html", ".png", ".svg", ".pdf", ".gif")),
        )
        for ending in endings
    },
    "growth-label": Row("Labelling another file", 50_000, labelling),
}
