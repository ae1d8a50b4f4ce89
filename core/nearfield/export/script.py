"""A short Python script that reproduces a result's labels through the public library."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

import nearfield
from nearfield.analysis.format_2 import Format2KMeans
from nearfield.analysis.kmeans import KMeansResult, model_of_centres
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.labelling import SEED, Labelling
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.export.results import check_model, check_votes
from nearfield.export.script_data import Lines, ScriptData, array, constructed
from nearfield.files import replacing
from nearfield.messages import InputError
from nearfield.neighbors.folds import folds
from nearfield.parallel import checkpoint
from nearfield.tuning.distance import FOLDS, LearnedDistance

_HEAD = '"""Exported from Nearfield. Prints the result for each row of the data, one a line."""'
_TEXT = re.compile(r"""#.*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def write_script(result: Result, path: Path) -> Path | None:
    """Write the script. Return the new file beside it that holds its data, if it needs one."""
    if path.stem in ("nearfield", "numpy"):
        raise InputError(
            "A script named {name} would import itself. Choose another name.", name=path.name
        )
    check_model(result)
    model, data = MODEL_LINES[result.pane.mode](result), ScriptData(result, path)
    if result.space.aside:
        model.append("labels = model.predict(all_rows)  # with those that were set aside")
    parts = [*data.lines(), model, _printing(result.space)]
    body = "\n\n".join("\n".join(lines) for lines in parts if lines)
    checkpoint()
    with ExitStack() as files:  # neither appears unless both could be written
        script = files.enter_context(replacing(path))
        script.write_text(f"{_HEAD}\n\n{_imports(body)}\n\n{body}\n", "utf-8")
        if data.stored:
            companion = files.enter_context(replacing(data.companion, checkpoint))
            np.savez(companion, allow_pickle=False, **data.stored)
    return data.companion if data.stored else None


def _imports(body: str) -> str:
    used = set(re.findall(r"\w+(?=[(.])", _TEXT.sub("", body)))
    numpy = "import numpy as np\n" if "np" in used else ""
    names = ", ".join(name for name in nearfield.__all__ if name in used)
    return f"from pathlib import Path\n\n{numpy}from nearfield import {names}"


def _kmeans(result: KMeansResult) -> Lines:
    model, settings = result.model, result.pane.kmeans
    assert model is not None
    if result.is_restored or isinstance(model, Format2KMeans):  # today's fit would end elsewhere
        return [
            "# The centres of the result on screen.",
            array("init", model.cluster_centers_),
            constructed("model", model_of_centres(settings, model.cluster_centers_)),
            "model.fit(init).cluster_centers_ = init",
            "labels = model.predict(X)",
        ]
    lines = [constructed("model", model)]
    if isinstance(model.init, np.ndarray):
        lines[:0] = ["# The centres that the run started from.", array("init", model.init)]
    rows = "X" if result.space.sample_weight is None else "X, sample_weight=sample_weight"
    if settings.run is None or model.n_init == 1:
        lines += [f"model.fit({rows})"]
    else:
        steps = f"model.steps({rows}, run={model.best_run_})"
        lines += [f"for step in {steps}:  # the restart that was chosen", "    pass"]
    if result.numbering.is_own:
        return [*lines, "labels = model.labels_"]
    return [
        *lines,
        "# The clusters are numbered as they were before the settings last changed.",
        array("order", result.numbering.order),
        "model.cluster_centers_ = model.cluster_centers_[order]",
        "labels = model.predict(X)",
    ]


def _predicting(result: KnnResult | RegressionResult, known: str, target: str) -> Lines:
    examples, is_learned = result.examples, result.space.embedding is not None
    duplicates = np.setdiff1d(examples.known, examples.training, assume_unique=True)
    lines = [f"known = {known}", "fitted = np.flatnonzero(known)"]
    if len(duplicates):
        lines += [
            "# These rows repeat an earlier one. They get its result, and have no vote.",
            array("duplicates", duplicates),
            array("originals", examples.originals[duplicates]),
            "fitted = np.setdiff1d(fitted, duplicates)",
        ]
    lines += _learning(result, target) if result.is_tuned else []
    lines += [constructed("model", result.model), f"predicted = np.empty_like({target})"]
    if result.predicts_by_fold:
        lines += [
            "for fold in range(folds.max() + 1):  # a known row is predicted without its fold",
            "    train, test = fitted[folds != fold], fitted[folds == fold]",
            f"    rows = {'distance.transform(X, without_fold=fold)' if is_learned else 'X'}",
            f"    predicted[test] = model.fit(rows[train], {target}[train]).predict(rows[test])",
        ]
    lines += ["X = distance.transform(X)"] * is_learned
    lines += [f"model.fit(X[fitted], {target}[fitted])"]
    if not result.predicts_by_fold:
        lines += ["predicted[fitted] = model.predict(None)  # each from the others, without itself"]
    lines += ["predicted[duplicates] = predicted[originals]"] * bool(len(duplicates))
    has_unknown = len(examples.known) < len(examples.y)
    return lines + ["predicted[~known] = model.predict(X[~known])"] * has_unknown


def _learning(result: KnnResult | RegressionResult, target: str) -> Lines:
    """Learn the distance again. The folds are spelled out unless the library deals the same."""
    task = result.split.task
    spelled = [array("folds", task.folds.fold_of_row)]
    if not result.space.embedding:
        return [*spelled, "# What tuning chose."]
    usual = folds(len(task.y), FOLDS, task.y if task.are_classes else None, 0)
    is_usual = np.array_equal(usual.fold_of_row, task.folds.fold_of_row)
    distance = LearnedDistance("classes" if task.are_classes else "numbers", sources=task.sources)
    return [
        *([] if is_usual else spelled),
        array("sources", task.sources),
        constructed("distance", distance),
        f"distance.fit(X[fitted], {target}[fitted]{', folds' * (not is_usual)})",
        *["folds = distance.folds_"] * is_usual,
        "# What tuning chose.",
    ]


def _knn(result: KnnResult) -> Lines:
    check_votes(result)
    return [*_predicting(result, "codes >= 0", "codes"), "labels = classes[predicted]"]


def _regression(result: RegressionResult) -> Lines:
    return [*_predicting(result, "~np.isnan(y)", "y"), "labels = predicted"]


def _labelling(result: Labelling) -> Lines:
    result.check_labels()
    dataset = result.space.dataset
    if np.count_nonzero(dataset.codes[dataset.ids] >= 0) > result.given_count:
        raise InputError(
            "A script would lose the labels of the rows that lack a value. Fill the missing values."
        )
    return [
        f"learner = ActiveLearner(X, codes, random_state={SEED})  # -1 is a row without a label",
        "labels = classes[learner.predict()]",
    ]


MODEL_LINES: dict[str, Callable[[Any], Lines]] = {
    "kmeans": _kmeans,
    "knn": _knn,
    "regression": _regression,
    "label": _labelling,
}


def _printing(space: Space) -> Lines:
    if not space.left_out:
        return [r"print(*labels, sep='\n')"]
    return [
        "by_row = np.full(len(usable), '', dtype=object)",
        "by_row[usable] = labels",
        r"print(*by_row, sep='\n')",
    ]
