"""A pane: one mode, its settings, and a view of the data.

The annotations are the scene file's schema, and give the window's number fields their limits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.cluster.algorithms import ALGORITHMS
from nearfield.cluster.kmeans import LARGEST_K
from nearfield.cluster.seeding import STARTS
from nearfield.metrics import LARGEST_P, METRICS
from nearfield.neighbors.model import SEARCHES
from nearfield.neighbors.vote import WEIGHTS
from nearfield.pipeline.fitting import AUTOMATIC as AUTOMATIC
from nearfield.pipeline.fitting import PRESETS, Preset
from nearfield.pipeline.principal import PrincipalPlane
from nearfield.pipeline.recipe import Recipe
from nearfield.pipeline.variable import Choice
from nearfield.regression.local_regression import KERNELS
from nearfield.scene.schema import Between, OneOf

ModeName: TypeAlias = Literal["kmeans", "knn", "regression", "label"]
Asking: TypeAlias = Literal["useful", "disputed", "random"]
Centres: TypeAlias = tuple[tuple[float, ...], ...]

LARGEST_SEED = 99_999
TUNED = ("k", "metric", "weights")
BY_HAND = "hand"  # the one start that the library does not know: it is given the centres

K: TypeAlias = Annotated[int, Between(1, LARGEST_K)]
Index: TypeAlias = Annotated[int, Between(0, math.inf)]
Id: TypeAlias = Annotated[int, Between(0, 2**62)]  # of a row, or a number of rows
MetricName: TypeAlias = Annotated[str, OneOf(METRICS)]
Power: TypeAlias = Annotated[float, Between(-LARGEST_P, LARGEST_P)]


@dataclass(frozen=True)
class Bounds:
    """A rectangle in the canvas's units."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, xy: Floats) -> "Bounds":
        x, y = xy.T
        return cls(float(x.min()), float(x.max()), float(y.min()), float(y.max()))


@dataclass(frozen=True, eq=False)
class Basis:
    """The preparation and principal plane that were fitted to the data."""

    recipe: Recipe
    principal: PrincipalPlane | None  # only with more than two features


@dataclass(frozen=True)
class FeatureSettings:
    """How columns become the numbers that a model sees."""

    scale: Annotated[str, OneOf(PRESETS)] = "auto"
    fill: Literal["median"] | None = None
    only: tuple[Index, ...] | None = None  # narrows the table's feature columns
    ranges: Bounds | None = None  # a painted canvas's axis ranges, which decide "auto" there
    # Written by the first edit of the data, so that no stroke rescales or turns the picture.
    basis: Basis | None = None
    choices: tuple[tuple[Index, Choice], ...] = ()  # by column; they overrule the automatic ones
    aside: tuple[Index, ...] = ()  # ids of rows that k-means labels but is not fitted on
    same_unit: bool | None = None  # whether the numbers stay unscaled; None finds out
    shapes: bool = False  # whether each row's level is taken out
    # In a scene from format 2 or before, until the user chooses another preparation.
    format_2: bool = False

    @property
    def preset(self) -> Preset:
        return PRESETS[self.scale]

    @property
    def drawn_within(self) -> Bounds | None:
        """The ranges of a painted canvas whose points are taken for plain numbers."""
        return None if self.preset.infers else self.ranges


class ModeSettings:
    """What the document needs to know about a mode. Each mode's settings extend this."""

    has_target = False  # whether it predicts one of the features from the others
    needs_classes = False
    pin_path: ClassVar[str | None] = None  # the setting that holds its probe

    @property
    def has_given_start(self) -> bool:
        """Whether its run goes on from what an edit or the user's hand left."""
        return False


@dataclass(frozen=True)
class KMeansSettings(ModeSettings):
    k: K = 3
    algorithm: Annotated[str, OneOf(ALGORITHMS)] = "auto"
    start: Annotated[str, OneOf([*STARTS, BY_HAND])] = "k-means++"
    metric: MetricName = "euclidean"
    p: Power = 3.0
    refine: bool = True
    holds_groups: bool = False  # a run that goes on from an edit is then not refined
    seed: Annotated[int, Between(0, LARGEST_SEED)] = 0
    restarts: Annotated[int, Between(1, 100)] = 1
    max_rounds: Annotated[int, Between(1, 10_000)] = 300
    least_gain: Annotated[float, Between(0, 1)] = 0.0
    # Fewer than the library's, so that a batch can be told from the rest of a small sample.
    batch_size: Annotated[int, Between(1, 1_000_000)] = 100
    # In the model's units. They replace `start`: placed by hand, or where an edit found the run.
    centres: Centres | None = None
    run: Index | None = None  # the restart to show and export, where that is not the best
    until_survivors: bool = False  # whether the run ends where a competition does
    # In a scene from format 2 or before, until a change calls for other clusters.
    format_2: bool = False

    @property
    def has_given_start(self) -> bool:
        return self.centres is not None

    @property
    def is_refined(self) -> bool:
        is_held = self.holds_groups and self.has_given_start and self.start != BY_HAND
        return self.refine and not is_held


@dataclass(frozen=True)
class Pin:
    """Where the probe stays: at a place, or on a row."""

    place: tuple[float, ...] = ()  # a value for each feature, in the data's own units
    row: Index | None = None  # an id


@dataclass(frozen=True, kw_only=True)
class NeighbourSettings:
    """What KNN and regression share."""

    k: K = 5
    metric: MetricName = "euclidean"
    p: Power = 3.0
    weights: Annotated[str, OneOf(WEIGHTS)] = "uniform"
    # Of weights that have one, in the model's units. 0 suits it to the data.
    width: Annotated[float, Between(0, 1e12)] = 0.0
    # With more than two features: learn a distance, and choose all of TUNED not `fixed`.
    tune: bool = False
    fixed: tuple[Annotated[str, OneOf(TUNED)], ...] = ()
    grouped: bool = False  # whether rows that give each other away stay in one fold
    trusted: tuple[str, ...] = ()  # columns that are used though they seem to give the answer away
    show_folds: bool = False
    show_learning: bool = False

    @property
    def timeline(self) -> str | None:
        """What the timeline plays, of all that is asked for."""
        return "learning" if self.show_learning else "folds" if self.show_folds else None


@dataclass(frozen=True)
class KnnSettings(NeighbourSettings, ModeSettings):
    needs_classes = True
    pin_path = "knn.pin"

    balanced: bool = False  # whether a rare class's votes count for more
    search: Annotated[str, OneOf(SEARCHES)] = "auto"
    leaf_size: Annotated[int, Between(1, 9999)] = 30
    folds: Literal[5, 10, "loo"] = 5
    pin: Pin | None = None
    show_search: bool = False

    @property
    def timeline(self) -> str | None:
        return "search" if self.show_search else super().timeline


@dataclass(frozen=True)
class RegressionSettings(NeighbourSettings, ModeSettings):
    has_target = True
    pin_path = "view.pinned_x"

    target: Index | None = None  # a column of the table; None is the default one
    feature: Index | None = None  # the one column to predict from; None is all the others
    method: Literal["knn", "local"] = "knn"
    span: Annotated[float, Between(0.001, 1)] = 0.3
    degree: Annotated[int, Between(0, 2)] = 1
    kernel: Annotated[str, OneOf(KERNELS)] = "tricube"
    robust_passes: Annotated[int, Between(0, 10)] = 0


@dataclass(frozen=True)
class LabelAnswer:
    """A row that was put to the user. Its label is in the dataset, unless it was skipped."""

    row: Index  # an id
    asked: Asking


@dataclass(frozen=True)
class LabelSettings(ModeSettings):
    """Labelling is the part of KNN that the Label view starts."""

    needs_classes = True

    asks: Literal["useful", "disputed"] = "useful"
    checks: Index = 0  # rows are drawn at random until this many have been
    answers: tuple[LabelAnswer, ...] = ()  # the earliest first

    @property
    def checked(self) -> int:
        return sum(each.asked == "random" for each in self.answers)

    def compacted(self, kept: Rows) -> "LabelSettings":
        rows = np.array([each.row for each in self.answers], np.int64)
        pairs = zip(compress(self.answers, np.isin(rows, kept)), _places(rows, kept), strict=True)
        left = replace(self, answers=tuple(replace(one, row=int(at)) for one, at in pairs))
        return replace(left, checks=max(self.checks - (self.checked - left.checked), 0))


@dataclass(frozen=True)
class EarlierCluster:
    """A cluster known by a random few of its rows. Unlike a centre, they outlive a preparation."""

    ids: tuple[Id, ...]
    size: Id
    name: str = ""
    rows: Id = 2**62  # later ids were added since

    def compacted(self, kept: Rows) -> "EarlierCluster":
        ids = tuple(self.places_among(kept).tolist())
        size = self.size * len(ids) // max(len(self.ids), 1)
        return EarlierCluster(ids, size, self.name, int(np.searchsorted(kept, self.rows)))

    def places_among(self, ids: Rows) -> Rows:
        return _places(self.ids, ids)


def _places(wanted: Sequence[int] | Rows, ids: Rows) -> Rows:
    """Return where some ids stand among the rising `ids`, without those that are gone."""
    rows = np.array(wanted, np.int64)
    places: Rows = np.searchsorted(ids, rows)
    return places[places < np.searchsorted(ids, rows, "right")]


@dataclass(frozen=True)
class View:
    """What is drawn. Nothing here changes a result."""

    columns: tuple[Index, Index] | None = None  # among the features; None is the default view
    map: bool = False  # of neighbours, in place of the principal plane
    image_width: Index | None = None  # of rows that are images; None guesses, and 0 shows none
    bounds: Bounds | None = None  # None fits the data
    regions: bool = True
    any_slice: bool = False  # whether regions show even on a slice that misplaces many points
    trails: bool = True
    membership: bool = False
    contours: bool = False  # of equal distance around the centres
    shading: bool = False  # of KNN's regions, by the vote's margin
    mistakes: bool = False  # rings around the points that KNN gets wrong
    straight_line: bool = True  # beside a regression's curve
    pinned_x: float | None = None  # where a regression's weights are shown
    grid: bool = False  # to which points, centres and the probe then snap
    names: bool = True  # beside the points, where they are few
    working: bool = False  # beside the canvas
    practice: bool = False  # whether the working hides each step until the student has given it
    chart: Literal["steps", "k", "starts"] | None = None  # beside the canvas: what it plots against
    top: Index | None = None  # how many rows the gains chart's threshold takes
    title: str = ""  # of the summary and the report, in place of their own
    opens_paused: bool = False  # so that an exercise does not play its own answer


@dataclass(frozen=True)
class Pane:
    mode: ModeName = "kmeans"
    features: FeatureSettings = FeatureSettings()
    kmeans: KMeansSettings = KMeansSettings()
    knn: KnnSettings = KnnSettings()
    regression: RegressionSettings = RegressionSettings()
    label: LabelSettings = LabelSettings()
    # Each name with the rows that it was given to, so that it follows them through any change.
    named_rows: tuple[EarlierCluster, ...] = ()
    # By number, "" for none: as `Result.named` spells them out, and as formats 1 and 2 held them.
    cluster_names: tuple[str, ...] = ()
    earlier: tuple[EarlierCluster, ...] = ()  # by number: those on show before the last change
    settled: tuple[str, ...] = ()  # the keys of the doubts that were answered
    view: View = View()

    @property
    def settings(self) -> ModeSettings:
        """Those of the pane's own mode."""
        settings: ModeSettings = getattr(self, self.mode)
        return settings

    @property
    def algorithm(self) -> ModeName:
        """The mode that the header shows, and in which another file opens."""
        return "knn" if self.mode == "label" else self.mode

    @property
    def is_practice(self) -> bool:
        return self.mode == "kmeans" and self.view.working and self.view.practice

    def compacted(self, kept: Rows) -> "Pane":
        """Return this for a table that holds only the rows `kept`, and so gives them new ids."""
        pin = self.knn.pin
        if pin and pin.row is not None:
            pin = next((Pin(row=at) for at in _places([pin.row], kept).tolist()), None)
        aside = np.unique(_places(self.features.aside, kept))
        return replace(
            self,
            features=replace(self.features, aside=tuple(aside.tolist())),
            knn=replace(self.knn, pin=pin),
            named_rows=tuple(cluster.compacted(kept) for cluster in self.named_rows),
            earlier=tuple(cluster.compacted(kept) for cluster in self.earlier),
            label=self.label.compacted(kept),
        )

    def inputs(self) -> "Pane":
        """Return this pane without what only changes the picture or the wording."""
        return replace(self, named_rows=(), cluster_names=(), settled=(), view=View())
