"""The settings of k-means."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from nearfield.analysis.kmeans import CONTINUED, START_TITLES, centre_in_use, start_shown
from nearfield.arrays import Floats
from nearfield.cluster.algorithms import ALGORITHMS, conflict
from nearfield.cluster.problem import Kind
from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.scene.changes import as_centres, setting, with_setting, with_value
from nearfield.scene.settings import BY_HAND, LARGEST_SEED, KMeansSettings, Pane
from nearfield_desktop.modes.controls import (
    DISTANCE,
    PANEL_MARGINS,
    MetricField,
    k_row,
    metric_of,
    more_button,
    titles,
)
from nearfield_desktop.modes.kmeans.picture import shown_in
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Check, Choice, Number, Setting

# Check boxes under More, each between a choice's usual value and a variant that it does not list.
VARIANTS = (
    (Setting("kmeans.algorithm", ALGORITHMS["lloyd"].title), ("auto", "lloyd")),
    (Setting("kmeans.start", START_TITLES["k-means++"]), ("k-means++-classic", "k-means++")),
    (Setting("kmeans.start", START_TITLES["rpcl-classic"]), ("rpcl", "rpcl-classic")),
)
UNLISTED = {CONTINUED, *(variant for _, (_, variant) in VARIANTS)}
START_AGAIN = Message("Start again")

FIRST_LINES = {
    **dict.fromkeys(STARTS, Message("Pick k centres, far apart")),
    "random": Message("Pick k points at random"),
    "uniform": Message("Put k centres anywhere"),
    **dict.fromkeys(("rpcl", "rpcl-classic"), Message("Let k centres compete for points")),
    BY_HAND: Message("Place k centres by hand"),
    CONTINUED: Message("Keep the centres before the edit"),
}
MOVE_LINES: dict[object, Message] = {
    "mean": Message("Move each to its points’ mean"),
    "median": Message("Move each to its points’ median"),
    "midrange": Message("Move each to its points’ midrange"),
}
LINES_OF: dict[Kind, tuple[int, ...]] = {
    **dict.fromkeys(("pick", "compete", "start"), (0,)),
    "assign": (1,),
    "batch": (1, 2),
    **dict.fromkeys(("move", "swap"), (2,)),
    **dict.fromkeys(("restart", "plain", "refine", "done"), (3,)),
}


def _has_one_start(pane: Pane) -> Message | None:
    by_hand = pane.kmeans.start == BY_HAND
    return Message("Centres placed by hand give only one start.") if by_hand else None


def _has_no_batches(pane: Pane) -> Message | None:
    in_batches = pane.kmeans.algorithm == "minibatch"
    return None if in_batches else Message("Only the mini-batch algorithm has batches.")


K = Setting("kmeans.k", Message("Clusters, k"))
ALGORITHM = Setting("kmeans.algorithm", Message("Algorithm"))
START = Setting("kmeans.start", Message("Start"), shown=start_shown)
SEED = Setting("kmeans.seed", Message("Seed"), Message("The same seed always gives the same run."))
REFINE = Setting(
    "kmeans.refine",
    Message("Refinement"),
    Message("Escape local optima: after k-means stops, move centres to where they help more."),
)
RESTARTS = Setting(
    "kmeans.restarts",
    Message("Restarts"),
    Message("Make this many runs from different starts, and keep the best."),
    _has_one_start,
)
ROUND_LIMIT = Setting(
    "kmeans.max_rounds",
    Message("Round limit"),
    Message("Stop after this many rounds. For mini-batch, it is the number of batches."),
)
LEAST_GAIN = Setting(
    "kmeans.least_gain",
    Message("Least gain"),
    Message("Stop when a round lowers the objective by less than this share: 0.01 is 1%."),
)
BATCH_SIZE = Setting(
    "kmeans.batch_size", Message("Batch size"), Message("Points in each batch."), _has_no_batches
)


def start_again(workspace: Workspace) -> None:
    """Run from the start that is named. One that is drawn at random gets the next seed."""
    settings = workspace.pane.kmeans
    if settings.start == BY_HAND:
        workspace.playback.follow(workspace.from_the_start())
    else:
        workspace.change(START_AGAIN, SEED.path, (settings.seed + 1) % (LARGEST_SEED + 1))


class KMeansControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._offer = SurvivorsOffer(self, workspace)
        self._centre = ui.label(kind="small", wrap=True, name=tr("Centre in use"))
        suggest = ui.link(tr("Suggest"), self._suggest, tr("Try each k, and recommend one"))
        again = ui.link(tr(START_AGAIN), lambda: start_again(workspace))
        more, folded, lines = more_button(workspace), _more(workspace), AlgorithmLines(workspace)
        more.toggled.connect(lines.setHidden)  # they take turns, so that the panel need not scroll
        more.toggled.connect(folded.setVisible)
        settings = ui.column(
            k_row(workspace, K, range(1, 21), suggest),
            _choices(workspace),
            self._centre,
            ui.row(more, None, again),
            folded,
            spacing=5,
            margins=(*PANEL_MARGINS[:3], 5),
        )
        whole = ui.column(settings, lines, spacing=0)
        # Or it is drawn squashed for a moment, until the panel around it has grown.
        whole.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(whole)
        ui.follow(self._show, workspace.changed)
        folded.hide()

    def _show(self) -> None:
        settings = self._workspace.pane.kmeans
        metric = metric_of(settings.metric, settings.p)
        self._centre.setText(tr(centre_in_use(settings.algorithm, metric)) if metric else "")
        self._centre.setVisible(settings.metric != "euclidean" or settings.algorithm == "medoids")

    def _suggest(self) -> None:
        display = self._workspace.display
        if not display.aid or display.view == "summary":
            display.toggle("aid")
        display.show("summary")


def _algorithm_conflict(pane: Pane, algorithm: str) -> Message | None:
    metric = metric_of(pane.kmeans.metric, pane.kmeans.p)
    return conflict(algorithm, metric) if metric else None


def _start_conflict(pane: Pane, start: str) -> Message | None:
    goes_on = Message("An edit of the points lets the run go on. Choose a start, or start again.")
    return goes_on if start == CONTINUED else None


def _choices(workspace: Workspace) -> QLayout:
    algorithm = Choice(workspace, ALGORITHM, titles(ALGORITHMS), _algorithm_conflict, UNLISTED)
    start = Choice(workspace, START, START_TITLES, _start_conflict, UNLISTED)
    metric = MetricField(workspace, "kmeans", lambda pane, to: conflict(pane.kmeans.algorithm, to))
    return ui.form((ALGORITHM.title, algorithm), (START.title, start), (DISTANCE, metric))


def _more(workspace: Workspace) -> QWidget:
    checks = [Check(workspace, *variant) for variant in VARIANTS]
    more = ui.panel(ui.column(Check(workspace, REFINE), *checks, _limits(workspace), spacing=5))

    def offer() -> None:
        for check, (varied, values) in zip(checks, VARIANTS, strict=True):
            check.setVisible(setting(workspace.pane, varied.path) in values)

    ui.follow(offer, workspace.changed)
    return more


def _limits(workspace: Workspace) -> QWidget:
    def field(setting: Setting, decimals: int = 0) -> tuple[Message, QWidget]:
        number = Number(workspace, setting, decimals)
        number.setSingleStep(0.001 if decimals else 1)
        number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        number.setMinimumWidth(44)
        return setting.title, number

    halves = (
        ui.form(field(SEED), field(RESTARTS), field(BATCH_SIZE)),
        ui.form(field(ROUND_LIMIT), field(LEAST_GAIN, 6)),
    )
    for half in halves:
        half.setHorizontalSpacing(6)
        half.setVerticalSpacing(3)
    return ui.panel(ui.row(*halves, spacing=10, margins=(0, 0, 0, 5)))


class AlgorithmLines(QWidget):
    """The algorithm in four lines. The one that the playhead is in lights up."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName=tr("The algorithm"))
        self._workspace, self.lines = workspace, [ui.ElidedLabel("line") for _ in range(4)]
        lines = ui.column(*self.lines, spacing=0, margins=(15, 7, 15, 7))
        self.setLayout(ui.column(ui.panel(kind="rule"), lines, spacing=0))
        ui.follow(self._word, workspace.changed)
        workspace.frame_changed.connect(self._light)

    def _word(self) -> None:
        settings = self._workspace.pane.kmeans
        texts = FIRST_LINES[start_shown(self._workspace.pane)], *_round_lines(settings)
        for number, (line, text) in enumerate(zip(self.lines, texts, strict=True), 1):
            line.setText(f"{number}  {tr(text)}")

    def _light(self) -> None:
        shown = shown_in(self._workspace.frame)
        lit = LINES_OF[shown.step.kind] if shown else ()
        if shown and shown.step.survivors is not None:  # even where the run ends with them
            lit = LINES_OF["compete"]
        for at, line in enumerate(self.lines):
            kind = "current line" if at in lit else "line"
            if line.property("kind") != kind:
                ui.restyle(line, kind)


def _round_lines(settings: KMeansSettings) -> tuple[Message, Message, Message]:
    assign = Message("Give each point to its nearest")
    repeat = Message("Repeat until nothing changes")
    if settings.refine:
        repeat = Message("Repeat, then refine")
    if settings.algorithm == "minibatch":
        move = Message("Move each toward its batch points")
        return Message("Give a random batch to its nearest"), move, Message("Repeat for each batch")
    if settings.algorithm == "medoids":
        return assign, Message("Swap one with a better point"), repeat
    metric = metric_of(settings.metric, settings.p)
    rule = metric and metric.kind.centre_rule
    return assign, MOVE_LINES.get(rule, Message("Move each to its points’ middle")), repeat


class SurvivorsOffer(QObject):
    """Offers the centres that survive a competition as k, when the playhead reaches its end."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._offered: object = None
        workspace.frame_changed.connect(self._watch)

    def _watch(self) -> None:
        workspace, shown = self._workspace, shown_in(self._workspace.frame)
        if shown is None:
            return
        result, asked = shown.result, (workspace.scene.dataset, workspace.pane.inputs())
        if workspace.document.in_gesture or asked != (result.space.dataset, result.pane):
            return
        offered, self._offered = self._offered, None
        for at, step in enumerate(result.steps[: shown.index + 1]):
            if step.survivors is not None:
                self._offered = asked
                if asked != offered:
                    notice = self._notice(step.centres[step.survivors], len(step.centres))
                    workspace.notify(replace(notice, step=at))

    def _notice(self, centres: Floats, k: int) -> Notice:
        if (n := len(centres)) == k:
            said = Message("No centre was driven out. Raise k to see if there are more groups.")
            return Notice(said)
        message = Message("Centres that survived the competition: {n} of {k}.", n=n, k=k)
        accept = partial(self._accept, self._workspace.active, centres)
        return Notice(message, offer=(Message("Use k = {k}", k=n), accept))

    def _accept(self, index: int, centres: Floats) -> None:
        """Go on from the survivors: a new competition among fewer could end elsewhere."""
        workspace = self._workspace
        pane = with_setting(workspace.scene.panes[index], "kmeans.k", len(centres))
        pane = with_value(pane, "kmeans.centres", as_centres(centres))
        scene = workspace.scene.with_pane(index, pane)
        workspace.apply(Message("Keep the survivors"), scene, workspace.from_the_start())
