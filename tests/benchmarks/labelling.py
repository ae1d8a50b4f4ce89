"""How many rows a hundred answers label, and how soon the next question comes."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.neighbors import KNeighborsClassifier

from nearfield import ActiveLearner
from tests.benchmarks.real_tables import Scores
from tests.benchmarks.report import duration

TITLE = "Labelling"
COLUMNS = ["Work", "Nearfield", "Random rows, nearest neighbour", "Reach"]
ANSWERS, SEEDS = 100, 5


def digits(folder):
    table = np.loadtxt(folder / "knn" / "optdigits.tra", delimiter=",")
    return table[:, :-1], table[:, -1].astype(int)


def sentences(folder):
    table = pl.read_parquet(folder / "tables" / "banking_embeddings.parquet")
    return table.drop("text", "category").to_numpy(), table["category"].to_numpy()


def answering(X, y, seed):
    learner = ActiveLearner(X, random_state=seed)
    for _ in range(ANSWERS):
        learner.tell(row := learner.ask(), y[row])
    drawn = np.random.default_rng(seed).choice(len(y), ANSWERS, replace=False)
    return np.mean(learner.predict() == y), KNeighborsClassifier(1).fit(X[drawn], y[drawn]).score(
        X, y
    )


def disputing(X, y, seed):
    """Change 3% of the labels, and return the share of them among the first 4% of rows offered."""
    random, y = np.random.default_rng(seed), y.copy()
    changed = random.choice(len(y), round(0.03 * len(y)), replace=False)
    y[changed] = (y[changed] + random.integers(1, y.max() + 1, len(changed))) % (y.max() + 1)
    return (np.isin(changed, ActiveLearner(X, y).disputed()[: round(0.04 * len(y))]).mean(),)


@dataclass(frozen=True)
class Share:
    title: str
    load: Callable
    measure: Callable
    reach: float

    def run(self, toy):
        if not (data := os.environ.get("NEARFIELD_REFERENCE_DATA")):
            return Scores([self.title, "needs NEARFIELD_REFERENCE_DATA", "", ""])
        X, y = self.load(Path(data))
        means = np.mean([self.measure(X, y, seed) for seed in range(1 if toy else SEEDS)], axis=0)
        cells = [*(f"{mean:.3f}" for mean in means), ""][:2]
        return Scores([self.title, *cells, f"{self.reach:.3f}"], bool(means[0] >= self.reach))


class NextQuestion:
    title = "From a label to the next question, 100,000 × 64: the median and the longest"

    def run(self, toy):
        random, times = np.random.default_rng(0), []
        y = random.integers(10, size=1000 if toy else 100_000)
        X = 0.5 * random.normal(size=(10, 64))[y] + random.normal(size=(len(y), 64))
        learner = ActiveLearner(X, random_state=0)
        row = learner.ask()
        for _ in range(ANSWERS):
            start = time.perf_counter()
            learner.tell(row, y[row])
            row = learner.ask()
            times.append(time.perf_counter() - start)
        ours = f"{duration(np.median(times))}; {duration(max(times))}"
        return Scores([self.title, ours, "", "100 ms"], bool(np.mean(learner.predict() == y) > 0.8))


ROWS = {
    "label-digits": Share("Rows right after 100 answers, digits", digits, answering, 0.985),
    "label-embeddings": Share("The same, sentence embeddings", sentences, answering, 0.94),
    "label-disputed": Share("Changed labels of digits found in 4% of rows", digits, disputing, 0.9),
    "label-next": NextQuestion(),
}
