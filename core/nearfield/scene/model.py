"""What was fitted for a pane, as a scene's file holds it."""

from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.cluster.problem import Stop
from nearfield.kernels.neighbors.types import DIMENSIONS
from nearfield.pipeline.recipe import Recipe
from nearfield.scene.settings import FeatureSettings, Index, Pane
from nearfield.tuning.choice import Tuning


@dataclass(frozen=True, eq=False)
class SavedModel:
    """With it a scene reopens without fitting, and no later default can change its result."""

    # By the table's columns that they take. A prediction may have left some out.
    recipes: tuple[tuple[tuple[Index, ...], Recipe], ...] = ()
    centres: Floats | None = None
    stop: Stop | None = None  # why the run that found them ended
    rounds: Index = 0
    tuning: Tuning | None = None
    folds: Rows | None = None  # of the rows that were tuned on

    def suits(self, pane: Pane, columns: int) -> bool:
        """Whether its parts fit each other. A file's may not, and kernels trust their shapes."""
        recipes = [recipe for _, recipe in self.recipes]
        recipes = recipes or ([pane.features.basis.recipe] if pane.features.basis else [])
        width = len(recipes[-1].names) if recipes else 0
        return (
            all(max(own) < columns and one.takes(len(own)) for own, one in self.recipes)
            and (self.centres is None or self.centres.shape == (pane.kmeans.k, width))
            and (self.centres is None) == (self.stop is None)
            and (self.tuning is None) == (self.folds is None)
            and self._learned_from(width)
        )

    def _learned_from(self, width: int) -> bool:
        if not (self.tuning and self.tuning.learning) or self.folds is None:
            return True
        learning, embedding = self.tuning.learning, self.tuning.learning.embedding
        shape = (len(embedding.encoding.columns), DIMENSIONS)
        return (
            all(each.shape == shape[:1] for each in embedding.encoding)
            and bool(np.isin(embedding.encoding.columns, np.arange(width)).all())
            and embedding.matrix.shape == shape
            and learning.members.shape == (self.folds.max() + 1, *shape)
        )


@dataclass(frozen=True, eq=False)
class SavedModels:
    """Those of a dataset's panes, each beside the inputs that it answers."""

    by_pane: tuple[tuple[Pane, SavedModel], ...] = ()

    def of(self, pane: Pane) -> SavedModel | None:
        return next((model for own, model in self.by_pane if own == pane.inputs()), None)

    def recipe(
        self, columns: tuple[int, ...], settings: FeatureSettings, clustering: bool
    ) -> Recipe | None:
        """A recipe outlives a change of k, or of anything else that it does not depend on."""
        for pane, model in self.by_pane:
            own = replace(pane.features, only=settings.only, basis=settings.basis)
            own = replace(own, ranges=None) if pane.settings.has_target else own
            if (own, pane.mode == "kmeans") == (settings, clustering):
                return dict(model.recipes).get(columns)
        return None
