"""What a pane remembers of the fit before, so that clusters keep their numbers and names."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from nearfield.arrays import Rows
from nearfield.scene.schema import Between


@dataclass(frozen=True)
class EarlierCluster:
    """A cluster known by a random few of its rows. Unlike a centre, they outlive a preparation."""

    ids: tuple[Annotated[int, Between(0, 2**62)], ...]
    size: Annotated[int, Between(0, 2**62)]
    name: str = ""
    rows: Annotated[int, Between(0, 2**62)] = 2**62  # later ids were added since

    def compacted(self, kept: Rows) -> "EarlierCluster":
        """Return this for a table that holds only the rows `kept`, and so gives them new ids."""
        ids = tuple(self.places_among(kept).tolist())
        size = self.size * len(ids) // max(len(self.ids), 1)
        return EarlierCluster(ids, size, self.name, int(np.searchsorted(kept, self.rows)))

    def places_among(self, ids: Rows) -> Rows:
        """Return where its rows stand among the rising `ids`, without those that are gone."""
        wanted = np.array(self.ids, np.int64)
        places: Rows = np.searchsorted(ids, wanted)
        within = places < len(ids)
        found: Rows = places[within][ids[places[within]] == wanted[within]]
        return found
