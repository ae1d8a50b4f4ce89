"""The table of modes. Each has a folder for its controls, its picture and its results."""

from collections.abc import Sequence

from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Supervised
from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield.scene.settings import ModeName
from nearfield.summary.method import preparation_title
from nearfield_desktop.modes import kmeans, knn, labelling, regression
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.text import tr

MODES: dict[ModeName, Mode] = {
    "kmeans": kmeans.MODE,
    "knn": knn.MODE,
    "regression": regression.MODE,
    "label": labelling.MODE,  # a part of KNN, which the Label view starts
}
DRAWINGS = {str(name): mode.drawing for name, mode in MODES.items()}
SEPARATOR = " · "


def compared_title(result: Result, both: Sequence[Result]) -> str:
    """Name the main settings that the other half lacks, or else the mode and what it colours."""
    mode, table = MODES[result.pane.mode], result.space.dataset.table
    rivals = [_main_settings(other) for other in both if other.pane.mode == result.pane.mode]
    apart = [each for each in _main_settings(result) if any(each not in rival for rival in rivals)]
    if not apart and mode.drawing.colours_classes and table.label is not None:
        apart = [mode.title, Message("Coloured by “{name}”", name=table.names[table.label])]
    return SEPARATOR.join(map(tr, apart or [mode.title]))


def compared_outcome(result: Result, both: Sequence[Result]) -> str:
    """Say how well a half does."""
    outcome = DRAWINGS[result.pane.mode].summary(result, both)
    phrases = tr(outcome).split(SEPARATOR) if outcome else []
    if len(phrases) > 1:  # the line then wraps between them, so that a number stays with its name
        phrases = [phrase.replace(" ", "\N{NO-BREAK SPACE}") for phrase in phrases]
    return SEPARATOR.join(phrases)


def _main_settings(result: Result) -> list[Message]:
    pane, tuned = result.pane, []
    if isinstance(result, Supervised) and result.is_tuned:
        pane, tuned = with_value(pane, pane.mode, result.settings), [Message("Tuned")]
    own = [*tuned, *MODES[pane.mode].main_settings(pane)]
    features = Message("Features: {n:,}", n=result.space.recipe.used_count)
    return [*own, preparation_title(result.space), features]
