"""How the jobs that are not plain fits or searches grow, from a usual size to ten times that."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness
from sklearn.metrics import r2_score

from nearfield import LocalRegression, neighbor_map, read_table, silhouette_score, suggest_k
from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse, final_result, scored_result
from nearfield.analysis.space import prepare
from nearfield.data.roles import guess_roles
from nearfield.data.table import Table
from nearfield.export.kinds import Export, write_export
from nearfield.export.results import NewRows
from nearfield.scene.changes import with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import table_scene
from nearfield.summary.run import final_summary
from nearfield_desktop.figures import write_without_a_window
from tests.benchmarks.data import mixed_table, normal
from tests.benchmarks.report import duration, ratio
from tests.benchmarks.workload import Outcome

TITLE = "Ten times the rows, in processor time"
COLUMNS = ["Job", "Rows", "Time", "At ten times the rows", "Growth", "Answer"]
TOY_ROWS = 30
# What shows that an export which holds no labels was written whole.
MARKS = {".py": "KMeans(", ".html": "{rows:,} rows in", ".svg": "</svg>", ".pdf": "%%EOF"}


def table(rows, folder):
    mixed_table(rows).to_csv(folder / "table.csv", index=False)
    return read_table(folder / "table.csv")


def scene(rows, folder, mode="kmeans"):
    opened = table_scene(table(rows, folder), mode)
    return opened.with_pane(0, with_setting(opened.panes[0], "regression.target", 0))


def model_inputs(rows, folder, mode="kmeans"):
    made = scene(rows, folder, mode)
    return made.dataset, made.panes[0]


# Each job returns the call to time, and a check of what that returns.


def roles(rows, folder):
    unseen = [replace(column, _classes={}) for column in table(rows, folder).columns]
    return partial(guess_roles, unseen, {}), lambda found: found == [*["feature"] * 20, "label"]


def preparation(rows, folder):
    def is_right(space):
        """The first column has no gaps, and keeps the order of its values."""
        given = mixed_table(rows)["x0"]
        return np.isfinite(space.X).all() and np.corrcoef(space.X[:, 0], given)[0, 1] > 0.99

    dataset, pane = model_inputs(rows, folder)
    return partial(prepare, dataset, pane.features, True), is_right


def suggestion(rows, folder):
    """The table has no groups, so five are put into it."""
    X = preparation(rows, folder)[0]().X.copy()
    X[np.arange(rows), np.arange(rows) % 5] += 20
    return partial(suggest_k, X, range(1, 31), 0), lambda found: found.k == 5


def silhouette(rows, folder):
    def is_right(score):
        some = np.arange(min(rows, 1000))
        means = np.array([cdist(X[some], X[labels == j]).mean(axis=1) for j in range(10)]).T
        sizes = np.bincount(labels)[labels[some]]
        within = means[some, labels[some]] * sizes / (sizes - 1)
        means[some, labels[some]] = np.inf
        between = means.min(axis=1)
        return abs(score - np.mean((between - within) / np.maximum(between, within))) < 0.01

    X = normal(rows, 10)
    labels = X.argmax(axis=1)
    return partial(silhouette_score, X, labels), is_right


def until(is_reached, mode, rows, folder, after=lambda result: True):
    """Time the part of an analysis from the first result that `after` accepts."""
    results = analyse(*model_inputs(rows, folder, mode), Memo())
    next(filter(after, results))
    return lambda: next(filter(is_reached, results)), results


def is_well_scored(result):
    """Three columns nearly decide the class. Only the class tells a little about the first."""
    if result.pane.mode == "knn":
        return result.score.value > 0.8
    return 0 < result.score.r_squared < 0.7


def tuning(mode, rows, folder):
    call, rest = until(lambda result: getattr(result, "is_tuned", False), mode, rows, folder)
    return call, lambda tuned: is_well_scored([tuned, *rest][-1])


def scoring(mode, rows, folder):
    call, _ = until(lambda result: result.score, mode, rows, folder, lambda result: result.finished)
    return call, is_well_scored


def best_k(rows, folder):
    result = scored_result(*model_inputs(rows, folder, "knn"))
    return result.curve, lambda curve: curve.scores[curve.values == curve.best][0] > 0.8


def summary(mode, rows, folder):
    def is_right(made):
        if mode == "kmeans":
            return str(made.title) == f"{rows:,} rows in {len(set(result.model.labels_))} groups"
        score = f"{result.score.value:.1%}" if mode == "knn" else f"{result.score.r_squared:.2f}"
        return score in str(made.title)

    dataset, pane = model_inputs(rows, folder, mode)
    result = scored_result(dataset, pane)
    return partial(final_summary, result, pane), is_right


def mapping(rows, folder):
    def is_right(places):
        return trustworthiness(X[:1000], places[:1000]) > 0.7  # chance gives 0.5

    X = normal(rows, 10)
    return partial(neighbor_map, X, random_state=0), is_right


def local_regression(columns, rows, folder):
    X = normal(rows, columns)
    y = np.sin(X[:, 0])
    return lambda: LocalRegression().fit(X, y).predict(X), lambda fit: r2_score(y, fit) > 0.85


def saving(rows, folder):
    def is_right(_):
        loaded = load_scene(path)
        spaces = (prepare(it.dataset, it.panes[0].features) for it in (made, loaded))
        return np.array_equal(*(space.X for space in spaces))

    made, path = scene(rows, folder), folder / "scene.nearfield"
    return partial(save_scene, made, path), is_right


def opening(rows, folder):
    save, is_right = saving(rows, folder)
    save()
    return partial(load_scene, folder / "scene.nearfield"), is_right


def finished_export(rows, folder):
    made = scene(rows, folder)
    result = final_result(made.dataset, made.panes[0])
    return Export(made, lambda: result, draw=write_without_a_window)


def exported_clusters(path):
    if path.suffix == ".npz":
        return np.load(path)["cluster"]
    return next(each for each in read_table(path).columns if each.name == "cluster").numbers


def exporting(ending, rows, folder):
    def is_right(_):
        if ending in (".png", ".gif"):
            with Image.open(path) as image:
                return len(image.convert("RGB").getcolors(1 << 24)) > len(set(labels))
        if ending in MARKS:
            return MARKS[ending].format(rows=rows).encode() in path.read_bytes()
        return np.array_equal(exported_clusters(path), labels)

    export, path = finished_export(rows, folder), folder / f"export{ending}"
    labels = export.result().model.labels_
    return partial(write_export, export, path), is_right


def labelling(rows, folder):
    def is_right(new):
        """The other file has the fitted rows, so it gets their labels."""
        return np.array_equal(new.table.columns[new.width].numbers, export.result().model.labels_)

    export = finished_export(rows, folder)
    other = Table(table(rows, folder).columns)
    return partial(NewRows.of, export.result(), export.pane, other), is_right


@dataclass(frozen=True)
class Row:
    title: str
    rows: int
    make: Callable  # from a number of rows and a folder, the job

    def measure(self, rows, *, is_checked):
        with tempfile.TemporaryDirectory() as folder:
            call, check = self.make(rows, Path(folder))
            start = time.process_time()
            answer = call()
            return time.process_time() - start, is_checked and bool(check(answer))

    def run(self, toy):
        """The answer is checked at the larger size. The first of two runs may compile."""
        rows, runs = TOY_ROWS if toy else self.rows, range(2 - toy)
        usual = min(self.measure(rows, is_checked=False)[0] for _ in runs)
        times, checks = zip(*(self.measure(10 * rows, is_checked=True) for _ in runs), strict=True)
        growth = ratio(min(times) / usual if usual else None)
        cells = [self.title, f"{rows:,}", duration(usual), duration(min(times)), growth]
        return Outcome([*cells, "right" if all(checks) else "WRONG ANSWER"], all(checks))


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
