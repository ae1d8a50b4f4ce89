"""The table of modes. Each has a folder for its controls, its picture and its results."""

from collections.abc import Sequence

from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Supervised
from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield.scene.settings import ModeName
from nearfield.summary.method import preparation_title
from nearfield_desktop.modes import kmeans, knn, regression
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.text import tr

MODES: dict[ModeName, Mode] = {
    "kmeans": kmeans.MODE,
    "knn": knn.MODE,
    "regression": regression.MODE,
}
DRAWINGS = {str(name): mode.drawing for name, mode in MODES.items()}


# The line under each half of a comparison: what sets it apart, and how well it does.


SEPARATOR = " · "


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
    pane, tuned = result.pane, []
    if isinstance(result, Supervised) and result.is_tuned:
        pane, tuned = with_value(pane, pane.mode, result.settings), [Message("Tuned")]
    own = [*tuned, *MODES[pane.mode].main_settings(pane)]
    features = Message("Features: {n:,}", n=result.space.recipe.used_count)
    return [*own, preparation_title(result.space), features]
