"""Regression mode: its settings, and its curve or its predictions against the truth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from nearfield.analysis.regression import (
    Error,
    Influence,
    RegressionResult,
    Target,
    influence,
    predictor_columns,
)
from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Score
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Floats
from nearfield.charts.numbers import figure, fixed
from nearfield.messages import Message
from nearfield.neighbors.vote import WEIGHTS
from nearfield.regression.local_regression import KERNELS
from nearfield.scene.changes import with_value
from nearfield.scene.preparing import chosen_columns, target_column
from nearfield.scene.settings import Pane
from nearfield_desktop.modes import tracks
from nearfield_desktop.modes.controls import (
    DISTANCE,
    K_STOPS,
    PANEL_MARGINS,
    TARGET,
    WEIGHTING,
    K,
    MetricField,
    ScorePanel,
    TuningSwitch,
    WeightsField,
    k_and_distance,
    k_row,
    titles,
)
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.render.frame import Drawing, ProbeRules
from nearfield_desktop.render.marks import Ink, Line, Mark, Rings, Segments
from nearfield_desktop.render.picture import Picture, Points, Snapshot, two_tones
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import (
    Check,
    Choice,
    Number,
    Picker,
    Setting,
    Slider,
    change_of,
)

FEATURE = Setting("regression.feature", Message("Predict from"))
METHOD = Setting("regression.method", Message("Method"))
SPAN = Setting(
    "regression.span", Message("Span"), Message("The share of the points that each local fit uses.")
)
DEGREE = Setting("regression.degree", Message("Local fit"))
KERNEL = Setting("regression.kernel", Message("Weights"))
ROBUST = Setting(
    "regression.robust_passes",
    Message("Robust passes"),
    Message("Each pass fits again, with less weight on points that are far from the curve."),
)
STRAIGHT_LINE = Setting(
    "view.straight_line",
    Message("Straight line for contrast"),
    Message("The least-squares line through all points, where there is one feature."),
)

METHODS = {"knn": Message("Nearest neighbours"), "local": Message("Locally weighted")}
DEGREES = {0: Message("Constant"), 1: Message("Line"), 2: Message("Parabola")}
ROWS_OF = {"knn": range(4, 7), "local": range(7, 11)}  # in the form
SPAN_STOPS = tuple(percent / 100 for percent in range(1, 101))

WEIGHTLESS = 90  # the strength of a point that does not count
INVITATION = Message("Hover with the Move tool to see which points make the curve.")
PREDICTING = Message("Predicting each row from the others…")


class RegressionControls(QWidget):
    """The columns and the method, and under them that method's own settings."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._target = _columns(workspace, Setting("regression.target", TARGET))
        self._feature = _columns(workspace, FEATURE)
        span = Number(workspace, SPAN, decimals=3)
        span.setMaximumWidth(54)
        self._form = ui.form(
            (TARGET, self._target),
            (FEATURE.title, self._feature),
            (METHOD.title, Choice(workspace, METHOD, METHODS)),
            (WEIGHTING, WeightsField(workspace, "regression")),
            (DISTANCE, MetricField(workspace, "regression")),
            (SPAN.title, ui.row(Slider(workspace, SPAN, SPAN_STOPS), span)),
            (DEGREE.title, Choice(workspace, DEGREE, DEGREES)),
            (KERNEL.title, Choice(workspace, KERNEL, titles(KERNELS))),
            (ROBUST.title, Number(workspace, ROBUST)),
        )
        self._form.insertRow(3, TuningSwitch(workspace, "regression", self))
        self._form.insertRow(4, ui.panel(k_row(workspace, Setting("regression.k", K), K_STOPS)))
        self._line = Check(workspace, STRAIGHT_LINE)
        self.setLayout(ui.column(self._form, self._line, margins=PANEL_MARGINS))
        ui.follow(self._show, workspace.changed)

    def _show(self) -> None:
        dataset, pane = self._workspace.scene.dataset, self._workspace.pane
        for method, rows in ROWS_OF.items():
            for at in rows:
                self._form.setRowVisible(at, method == pane.regression.method)
        self._line.setVisible(len(predictor_columns(dataset, pane)) <= 1)
        names, target = dataset.table.names, target_column(dataset, pane)
        columns = enumerate(dataset.table.columns)
        numeric = (at for at, each in columns if each.numbers is not None or at == target)
        self._target.offer({at: names[at] for at in numeric}, target)
        others = [at for at in chosen_columns(dataset, pane.features) if at != target]
        options: dict[int | None, str] = {None: tr("All other features")}
        if len(others) == 1:
            options = {None: names[others[0]]}
        options |= {
            at: names[at] for at in dataset.feature_columns if at != target and others != [at]
        }
        chosen = pane.regression.feature
        self._feature.offer(options, chosen if chosen in options else None)


def _columns(workspace: Workspace, described: Setting) -> Picker:
    made, title = Picker(described.title, {}, None), change_of(described.title)
    made.picked.connect(lambda: workspace.change(title, described.path, made.value))
    return made


def main_settings(pane: Pane) -> list[Message]:
    settings = pane.regression
    if settings.method == "knn":
        return [*k_and_distance(settings), WEIGHTS[settings.weights].title]
    span = Message("Span {span:g}", span=settings.span)
    return [span, DEGREES[settings.degree], KERNELS[settings.kernel].title]


def picture(snapshot: Snapshot) -> Picture:
    result = snapshot.result
    if not isinstance(result, RegressionResult):
        is_awaited = len(result.space.names) > 1 and not result.hint
        return Picture(Points(), (), caption=PREDICTING if is_awaited else None)
    points = snapshot.memo.call(_points, result.target)
    title = main_settings(with_value(result.pane, "regression", result.settings))[0]
    plain = Picture(points, (snapshot.theme.colour(1),), title=title)
    if result.plots_predictions:
        plain = _against_actual(snapshot, plain)
    if result.replay:
        return _with_learning(snapshot, result.replay, plain)
    if score := tracks.folds_on_show(result):
        return _with_fold(snapshot, result, score, plain)
    if result.plots_predictions:
        return plain
    plain = _with_curve(snapshot, result, plain)
    x = snapshot.pane.view.pinned_x
    if x is None and snapshot.pointer is not None:
        x = float(snapshot.pointer[0])
    if x is None:
        return plain
    return _with_influence(snapshot, plain, x, snapshot.memo.call(influence, result, x))


def _with_learning(snapshot: Snapshot, replay: Replay, plain: Picture) -> Picture:
    """Only the rows that each stage was scored on have a prediction there."""
    if snapshot.position < len(replay.stages) - 1:
        strength = two_tones(len(snapshot.projection.xy), replay.rows, 255, 0)
        plain = replace(plain, points=replace(plain.points, strength=strength))
    return tracks.with_learning(snapshot, replay, plain)


def _with_fold(
    snapshot: Snapshot, result: RegressionResult, score: Score, plain: Picture
) -> Picture:
    fold = tracks.fold_at(snapshot, result, score, plain.points)
    if fold.model and not result.plots_predictions:
        own = replace(result, model=fold.model, space=fold.space, line=None)
        plain = _with_curve(snapshot, own, plain)
    if fold.number is None:
        caption = Message("R² in all the folds together: {score}.", score=shown_r2(score.value))
    else:
        caption = Message(
            "R² is {score} on the hollow points, which are held out.",
            score=shown_r2(score.by_fold[fold.number]),
        )
    return replace(plain, points=fold.points, title=fold.title, caption=caption)


def summary(result: Result, beside: Sequence[Result]) -> Message | None:
    if not isinstance(result, RegressionResult) or not isinstance(score := result.score, Error):
        return None
    return Message(
        "RMSE {rmse} · R² {r_squared}", rmse=figure(score.rmse), r_squared=shown_r2(score.r_squared)
    )


def shown_r2(value: float) -> str:
    return fixed(value, 3) if value > -10 else figure(value, 3)


def _points(target: Target) -> Points:
    return Points(hollow=np.isnan(target.values))


def _against_actual(snapshot: Snapshot, plain: Picture) -> Picture:
    bounds = snapshot.viewport.bounds
    ends = np.array([max(bounds.left, bounds.bottom), min(bounds.right, bounds.top)])
    return replace(
        plain,
        over=[Line(np.column_stack([ends, ends]), Ink(snapshot.theme.accent, 1.6))],
        caption=Message(
            "A point on the line is predicted exactly. Each is predicted without itself."
        ),
        note=Message("Predicted from {n} features", n=snapshot.result.space.recipe.used_count),
    )


def _with_curve(snapshot: Snapshot, result: RegressionResult, plain: Picture) -> Picture:
    """Beyond the data the curve is a guess, and is drawn faintly."""
    theme, xy = snapshot.theme, snapshot.memo.call(_curve, result, snapshot.viewport)
    extent = snapshot.projection.extent
    assert extent is not None
    first, last = np.searchsorted(xy[:, 0], (extent.left, extent.right)).tolist()
    within = xy[first : last + 1]
    over: list[Mark] = [
        *(Line(end, Ink(theme.accent, 1.5, 0.4)) for end in (xy[: first + 1], xy[last:])),
        # Qt strokes a wide, jagged line several times faster in pieces.
        Segments(within[:-1], within[1:], Ink(theme.accent, 2)),
    ]
    note = None
    if result.line and snapshot.pane.view.straight_line:
        xs = xy[[0, -1], 0]
        ends = np.column_stack([xs, result.line.predict(result.in_model_units(xs))])
        over.insert(0, Line(ends, Ink(theme.muted, 1.3, dashed=True)))
        note = Message("Dashed: one straight line through all points")
    return replace(plain, over=over, invitation=INVITATION, note=note)


def _curve(result: RegressionResult, viewport: Viewport) -> Floats:
    xs = np.linspace(viewport.bounds.left, viewport.bounds.right, round(viewport.surface.width) + 1)
    return np.column_stack([xs, result.model.predict(result.in_model_units(xs))])


def _with_influence(snapshot: Snapshot, plain: Picture, x: float, local: Influence) -> Picture:
    theme, bounds, counts = snapshot.theme, snapshot.viewport.bounds, local.weights > 0
    colour = plain.palette[0]
    strength = np.where(counts, 90 + 165 * local.weights, WEIGHTLESS).astype(np.uint8)
    band = snapshot.viewport.band((x - local.radius, x + local.radius))
    return replace(
        plain,
        points=replace(plain.points, colours=counts.astype(np.int32) - 1, strength=strength),
        under=[
            Line(band, Ink(colour, opacity=0), fill=0.08),
            Line(np.array([(x, bounds.bottom), (x, bounds.top)]), Ink(colour, 1, 0.7)),
        ],
        over=[
            *plain.over,
            Line(local.xy, Ink(theme.text, 2)),
            Rings(np.array([[x, local.value]]), 4.5, Ink(theme.text, 2), fill=theme.surface),
        ],
        caption=Message(
            "At {x} the prediction is {value}. Stronger points count more. Points used: {n:,}.",
            x=figure(x),
            value=figure(local.value),
            n=int(np.count_nonzero(counts)),
        ),
        detail=local,
    )


def _has_no_curve(snapshot: Snapshot) -> Message | None:
    has_one = len(snapshot.result.space.names) <= 1
    return None if has_one else Message("The probe needs a curve. Predict from one feature.")


MODE = Mode(
    Message("Regression"),
    Drawing(
        picture,
        tracks.track,
        summary,
        plays=lambda pane: pane.regression.timeline is not None,
        probe=ProbeRules(lambda snapshot, place: float(place[0]), blocked=_has_no_curve),
        follows_pointer=lambda pane: True,
    ),
    RegressionControls,
    lambda workspace: ScorePanel(workspace, "regression", Message("Cross-validated R²")),
    main_settings,
)
