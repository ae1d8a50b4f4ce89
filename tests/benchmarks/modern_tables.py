"""The default KNN against boosted trees on public tables, through the path that `--export` takes.

The answer is each table's last column. Rows with i % 3 = 0 are tested with their answers blanked,
and a small table is tested in all three such folds.
"""

import functools
import importlib.util
import json
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from tests.benchmarks.real_tables import FOLDS, Scores, exported

TITLE = "Against boosted trees"
COLUMNS = ["Over the tables", "Nearfield", "Plain KNN", "Random forest", "LightGBM", "CatBoost"]
PEERS = ("plain", "forest", "lightgbm", "catboost")  # their figures are recorded beside the tables
SMALL = 1600  # rows


def tables(kind, toy):
    """Return the tables in a folder of `modern`, smallest first, or at toy size only that."""
    data = os.environ.get("NEARFIELD_REFERENCE_DATA")
    paths = Path(data).glob(f"modern/{kind}/*.csv") if data else []
    return sorted(paths, key=lambda path: path.stat().st_size)[: 1 if toy else None]


@functools.cache
def figures(path):
    """Return a table's scores, under the names that the peers' have, and the time of one run."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    are_classes = "class" in path.parent.name
    target, fold_of_row = table.columns[-1], np.arange(len(table)) % FOLDS
    options = (
        ["--mode", "knn", "--add", "probabilities"] if are_classes else ["--mode", "regression"]
    )
    parts, seconds = [], 0.0
    for fold in range(FOLDS if len(table) <= SMALL else 1):
        with tempfile.TemporaryDirectory() as folder:
            blanked, tested = Path(folder) / "table.csv", fold_of_row == fold
            table.assign(**{target: table[target].mask(tested, "")}).to_csv(blanked, index=False)
            started = time.process_time()
            parts.append(exported(blanked, *options, "--target", target)[tested])
            seconds += time.process_time() - started
    found = {"seconds": seconds / len(parts)}
    out = pd.concat(parts)
    truth = table[target][out.index]
    if not are_classes:
        errors = out["predicted"].astype(float) - truth.astype(float)
        return found | {"rmse": np.sqrt(np.mean(errors**2))}
    areas = [
        roc_auc_score(truth == name, out[f"probability_{name}"].astype(float))
        for name in truth.unique()
    ]
    return found | {"acc": np.mean(out["predicted"] == truth), "auc": np.mean(areas)}


def mean_of(name):
    return lambda ours, _: np.mean([each[name] for each in ours])


def over_catboost(ours, recorded):
    ratios = [
        own["rmse"] / peers["catboost"]["rmse"] for own, peers in zip(ours, recorded, strict=True)
    ]
    return np.exp(np.mean(np.log(ratios)))


@dataclass(frozen=True)
class ModernScores:
    title: str
    kind: str  # the folder of tables
    measure: Callable[[list[dict], list[dict]], float]
    limits: tuple[float, float]  # a figure outside these is reported as a failure

    def run(self, toy):
        """At toy size only the smallest table is scored, and is held to the plain KNN's figure."""
        if not (paths := tables(self.kind, toy)):
            return Scores([self.title, "needs NEARFIELD_REFERENCE_DATA", "", "", "", ""])
        expected = json.loads((paths[0].parents[1] / "expected.json").read_text("utf-8"))
        recorded = [expected[f"{path.parent.name}/{path.stem}"] for path in paths]
        ours = self.measure([*map(figures, paths)], recorded)
        title = f"{self.title}, {len(paths)} tables"
        theirs = [self.measure([each[peer] for each in recorded], recorded) for peer in PEERS]
        low, high = self.limits
        if toy:
            low, high = (theirs[0], 1) if low else (0, theirs[0])
        return Scores(
            [title, *(f"{value:.3f}" for value in (ours, *theirs))], bool(low <= ours <= high)
        )


def catboost_seconds(path):
    """Time its default fit of the rows that the first fold learns from, and nothing else."""
    import catboost

    table = pd.read_csv(path)
    table, target = table[np.arange(len(table)) % FOLDS > 0], table.columns[-1]
    texts = [name for name in table.select_dtypes(exclude="number") if name != target]
    X = table.drop(columns=target).astype(dict.fromkeys(texts, object))
    X[texts] = X[texts].fillna("").astype(str)
    kind = "Classifier" if "class" in path.parent.name else "Regressor"
    model = getattr(catboost, f"CatBoost{kind}")(verbose=0, allow_writing_files=False)
    started = time.process_time()
    model.fit(X, table[target], cat_features=texts)
    return time.process_time() - started


class ProcessorTime:
    """CatBoost is large and takes minutes, so it is timed only where it has been installed."""

    title = "Processor seconds from file to export, and of CatBoost's fit"

    def run(self, toy):
        if not (paths := tables("*", toy)):
            return Scores([self.title, "needs NEARFIELD_REFERENCE_DATA", "", "", "", ""])
        ours, theirs = np.mean([figures(path)["seconds"] for path in paths]), "not installed"
        if importlib.util.find_spec("catboost"):
            theirs = f"{np.mean([*map(catboost_seconds, paths)]):.2f}"
        return Scores([f"{self.title}, {len(paths)} tables", f"{ours:.2f}", "", "", "", theirs])


ROWS = {
    "modern-accuracy": ModernScores("Mean accuracy", "classification", mean_of("acc"), (0.81, 1)),
    "modern-auc": ModernScores("Mean AUC", "classification", mean_of("auc"), (0.863, 1)),
    "modern-rmse": ModernScores(
        "RMSE over CatBoost's, geometric mean", "regression", over_catboost, (0, 1)
    ),
    "modern-time": ProcessorTime(),
}
