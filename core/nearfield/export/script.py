"""A short Python script that reproduces a result's labels through the public library."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

import nearfield
from nearfield.analysis.examples import Examples
from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.export.results import check_model, check_votes
from nearfield.export.script_preparation import preparing
from nearfield.export.source_code import array, constructed
from nearfield.files import replacing
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

Lines = list[str]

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
    data, preparation = preparing(result, path)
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


def _kmeans(result: KMeansResult) -> Lines:
    model, settings = result.model, result.pane.kmeans
    assert model is not None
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
    examples = result.examples
    has_copies = len(examples.training) < len(examples.known)
    fitted = "fitted" if has_copies else "known"
    return [
        f"known = {known}",
        *(_copies(examples) if has_copies else []),
        *["# What tuning chose."] * result.is_tuned,
        constructed("model", result.model),
        f"model.fit(X[{fitted}], {target}[{fitted}])",
        f"predicted = np.empty_like({target})",
        f"predicted[{fitted}] = model.predict(None)  # each from the others, without itself",
        *["predicted[copies] = predicted[originals]"] * has_copies,
        *["predicted[~known] = model.predict(X[~known])"] * (len(examples.known) < len(examples.y)),
    ]


def _copies(examples: Examples) -> Lines:
    copies = np.setdiff1d(examples.known, examples.training)
    return [
        "# These rows repeat an earlier one. They get its result, and have no vote.",
        array("copies", copies),
        array("originals", examples.originals[copies]),
        "fitted = np.setdiff1d(np.flatnonzero(known), copies)",
    ]


def _knn(result: KnnResult) -> Lines:
    check_votes(result)
    return [*_predicting(result, "codes >= 0", "codes"), "labels = classes[predicted]"]


def _regression(result: RegressionResult) -> Lines:
    return [*_predicting(result, "~np.isnan(y)", "y"), "labels = predicted"]


MODEL_LINES: dict[str, Callable[[Any], Lines]] = {
    "kmeans": _kmeans,
    "knn": _knn,
    "regression": _regression,
}


def _printing(space: Space) -> Lines:
    if not space.left_out:
        return [r"print(*labels, sep='\n')"]
    return [
        "by_row = np.full(len(usable), '', dtype=object)",
        "by_row[usable] = labels",
        r"print(*by_row, sep='\n')",
    ]
