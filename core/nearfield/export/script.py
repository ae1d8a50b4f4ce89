"""A short Python script that reproduces a result's labels through the public library."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from itertools import product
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
from nearfield.arrays import Mask
from nearfield.data.table import Table
from nearfield.export.results import check_model, check_votes
from nearfield.export.script_data import (
    Loading,
    all_rows,
    array,
    arrays_beside,
    columns_beside,
    constructed,
    from_source,
)
from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.neighbors.folds import folds
from nearfield.parallel import checkpoint
from nearfield.pipeline.encoders import KIND_TITLES, Kind, reasons
from nearfield.pipeline.recipe import unscaled
from nearfield.pipeline.scaling import Preparation
from nearfield.pipeline.transformer import TablePreparation
from nearfield.pipeline.variable import Choice
from nearfield.tuning.distance import FOLDS, LearnedDistance

Lines = list[str]

_SPELLED_OUT: dict[Kind, Choice] = {"log": "log", "ordered": "ordered", "categories": "categories"}
_HEAD = '"""Exported from Nearfield. Prints the result for each row of the data, one a line."""'
_TEXT = re.compile(r"""#.*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def write_script(result: Result, path: Path) -> Path | None:
    """Write the script. Return the new file beside it that holds its data, if it needs one."""
    if path.stem in ("nearfield", "numpy"):
        raise InputError(
            "A script named {name} would import itself. Choose another name.", name=path.name
        )
    check_model(result)
    model = MODEL_LINES[result.pane.mode](result)
    space = result.space
    data, preparation = _preparing(result, path)
    if space.aside:
        model.append("labels = model.predict(all_rows)  # with those that were set aside")
    parts = [data.lines, preparation, model, _printing(space)]
    body = "\n\n".join("\n".join(lines) for lines in parts if lines)
    checkpoint()
    with ExitStack() as files:  # neither appears unless both could be written
        script = files.enter_context(replacing(path))
        script.write_text(f"{_HEAD}\n\n{_imports(body)}\n\n{body}\n", "utf-8")
        if data.companion:
            companion = files.enter_context(replacing(data.companion, checkpoint))
            np.savez(companion, allow_pickle=False, **(data.arrays or {}))
    return data.companion


def _imports(body: str) -> str:
    used = set(re.findall(r"\w+(?=[(.])", _TEXT.sub("", body)))
    numpy = "import numpy as np\n" if "np" in used else ""
    names = ", ".join(name for name in nearfield.__all__ if name in used)
    return f"from pathlib import Path\n\n{numpy}from nearfield import {names}"


def _preparing(result: Result, script: Path) -> tuple[Loading, Lines]:
    """Fit the preparation again where that gives the same numbers, and else give its figures."""
    space, keeps_gaps = result.space.plain or result.space, result.space.embedding is not None
    keeps_gaps &= bool(space.filled.any())
    data = from_source(result, script)
    if space.settings.preset.infers:
        data = data or columns_beside(result, script)
        lines = _automatic(space, data, keeps_gaps)
    else:
        lines = _as_chosen(space, data) if data and not keeps_gaps else None
    if data is None or lines is None:
        data, lines = _by_figures(result, space, script, keeps_gaps)
    if space.aside:
        rows = "np.flatnonzero(usable)" if space.left_out else "np.arange(len(X))"
        lines += [f"{name} = {name}[~np.isin({rows}, aside)]" for name in data.by_row]
        lines += [f"all_rows, X = X, X[~np.isin({rows}, aside)]"]
        lines[:0] = [f"aside = {_aside(space)}  # these rows are labelled, but not fitted"]
    return data, lines


def _automatic(space: Space, data: Loading, keeps_gaps: bool) -> Lines | None:
    names, treatments = space.dataset.table.names, space.recipe.treatments
    chosen = {names[at]: choice for at, choice in space.settings.choices if at in space.columns}
    found = {each.name: _SPELLED_OUT[each.kind] for each in treatments if each.kind in _SPELLED_OUT}
    settings, is_unscaled = space.settings, space.recipe.scaling.kind == "none"
    for same_unit, choices in product((settings.same_unit, is_unscaled), (found | chosen, chosen)):
        preparation = TablePreparation(
            space.clustering, choices or None, same_unit, settings.shapes
        )
        try:
            X = preparation.fit(data.table, without=_aside(space)).transform(data.table)
        except InputError:
            continue
        if np.array_equal(X[_rows_of(space)], space.X):
            break
    else:
        return None
    without = ", without=aside" * bool(space.aside)
    return [
        *(
            f"# {each.name!r}: {str(Message.joined(said))!r}"
            for each in treatments
            if len(said := [Message("{note}.", note=KIND_TITLES[each.kind]), *reasons(each)]) > 1
        ),
        constructed("preparation", preparation),
        f"X = preparation.fit(table{without}).transform(table{', keep_gaps=True' * keeps_gaps})",
        *_leaving_out(space, data, "preparation.has_features(table)"),
    ]


def _as_chosen(space: Space, data: Loading) -> Lines | None:
    assert isinstance(data.table, Table)
    is_literal = all(t.kind in ("number", "categories") for t in space.recipe.treatments)
    if space.aside or space.recipe.shapes or not is_literal:
        return None
    if data.table.feature_names != space.names:
        return None
    lines = ["X = table.features()", *_leaving_out(space, data, "~np.isnan(X).any(axis=1)")]
    if np.array_equal(space.X, space.raw):
        return lines
    scaling = space.recipe.scaling
    preparation = Preparation(scaling.kind, None if scaling.fill is None else "median")
    if not np.array_equal(preparation.fit_transform(space.raw), space.X):
        return None
    return [*lines, constructed("preparation", preparation), "X = preparation.fit_transform(X)"]


def _by_figures(
    result: Result, space: Space, script: Path, keeps_gaps: bool
) -> tuple[Loading, Lines]:
    """The file beside the script holds the columns ready for filling and scaling."""
    scaling = space.recipe.scaling
    arrays = {
        "X": unscaled(space.recipe.treatments).transform(space.recipe.levelled(all_rows(space)))
    }
    usable = _rows_of(space) | (_rows_of(space.aside) if space.aside else False)
    data = arrays_beside(result, script, arrays, {"usable": usable})
    lines = _leaving_out(space, data, "data['usable']")
    if scaling.fill is not None:
        lines += [array("fill", scaling.fill)]
        lines += [f"fill[{np.flatnonzero(space.recipe.is_number).tolist()}] = np.nan"] * keeps_gaps
        lines += ["X = np.where(np.isnan(X), fill, X)"]
    if scaling.offset.any() or (scaling.unit != 1).any():
        lines += [array("offset", scaling.offset), array("unit", scaling.unit)]
        lines += ["X = (X - offset) / unit"]
    return data, lines


def _leaving_out(space: Space, data: Loading, usable: str) -> Lines:
    if not space.left_out:
        return []
    return [
        f"usable = {usable}  # the other rows lack values",
        *(f"{name} = {name}[usable]" for name in ("X", *data.by_row)),
    ]


def _rows_of(space: Space) -> Mask:
    return np.isin(space.dataset.ids, space.ids)


def _aside(space: Space) -> list[int]:
    return np.flatnonzero(_rows_of(space.aside)).tolist() if space.aside else []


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
    duplicates = np.setdiff1d(examples.known, examples.training)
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
