"""The line under each half of a comparison: what sets it apart, and how well it does."""

from collections.abc import Callable, Sequence

from nearfield.analysis.result import Result
from nearfield.cluster.algorithms import ALGORITHMS
from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.metrics import METRICS
from nearfield.neighbors.local_regression import KERNELS
from nearfield.neighbors.searches import SEARCHES
from nearfield.neighbors.weights import WEIGHTS
from nearfield.scene.settings import BY_HAND, KMeansSettings, KnnSettings, Pane
from nearfield_desktop.modes import MODES
from nearfield_desktop.modes.regression.controls import DEGREES
from nearfield_desktop.text import tr

SEPARATOR = " · "
SCALINGS = {
    "none": Message("Scaling: none"),
    "standard": Message("Scaling: standard"),
    "range": Message("Scaling: range"),
}


def compared_line(result: Result, both: Sequence[Result]) -> str:
    """Name the main settings that the other half lacks, or else the mode; then the outcome."""
    mode = MODES[result.pane.mode]
    rivals = [_main_settings(other) for other in both if other.pane.mode == result.pane.mode]
    apart = [each for each in _main_settings(result) if any(each not in rival for rival in rivals)]
    parts = (*(apart or [mode.title]), mode.drawing.summary(result))
    phrases = SEPARATOR.join(tr(part) for part in parts if part).split(SEPARATOR)
    # A line that must wrap does so between phrases, so that a number stays with its name.
    return SEPARATOR.join(phrase.replace(" ", "\N{NO-BREAK SPACE}") for phrase in phrases)


def _main_settings(result: Result) -> list[Message]:
    features = Message("Features: {n:,}", n=len(result.space.names))
    return [*_OF_MODE[result.pane.mode](result.pane), SCALINGS[result.space.scaling.kind], features]


def _k_and_distance(settings: KMeansSettings | KnnSettings) -> list[Message]:
    metric = METRICS[settings.metric]
    distance = metric.title if metric.p else Message("p = {p:g}", p=settings.p)
    return [Message("k = {k}", k=settings.k), distance]


def _of_kmeans(pane: Pane) -> list[Message]:
    settings = pane.kmeans
    start = Message("Placed by hand") if settings.start == BY_HAND else STARTS[settings.start].title
    refined = [Message("Escape local optima")] * settings.refine
    return [*_k_and_distance(settings), ALGORITHMS[settings.algorithm].title, start, *refined]


def _of_knn(pane: Pane) -> list[Message]:
    settings = pane.knn
    weights, search = WEIGHTS[settings.weights], SEARCHES[settings.search]
    return [*_k_and_distance(settings), weights.title, search.title]


def _of_regression(pane: Pane) -> list[Message]:
    settings = pane.regression
    if settings.method == "knn":
        return [Message("k = {k}", k=settings.k), WEIGHTS[settings.weights].title]
    span = Message("Span {span:g}", span=settings.span)
    return [span, DEGREES[settings.degree], KERNELS[settings.kernel].title]


_OF_MODE: dict[str, Callable[[Pane], list[Message]]] = {
    "kmeans": _of_kmeans,
    "knn": _of_knn,
    "regression": _of_regression,
}
