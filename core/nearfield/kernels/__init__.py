"""All numba code, and the thread pool that runs it.

Importing numba takes longer than showing the window, so the layers above write
`from nearfield import kernels` and call `kernels.distance.pairwise(...)`: a module is imported
when it is first named, on the worker that needs it. `cache`, `codes` and `pool` are free of numba.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nearfield.kernels import assign as assign
    from nearfield.kernels import cells as cells
    from nearfield.kernels import centre_regions as centre_regions
    from nearfield.kernels import centres as centres
    from nearfield.kernels import distance as distance
    from nearfield.kernels import hartigan as hartigan
    from nearfield.kernels import lattice as lattice
    from nearfield.kernels import local_blocks as local_blocks
    from nearfield.kernels import local_fit as local_fit
    from nearfield.kernels import lookup as lookup
    from nearfield.kernels import neighbour_screen as neighbour_screen
    from nearfield.kernels import profiles as profiles
    from nearfield.kernels import raster as raster
    from nearfield.kernels import rivals as rivals
    from nearfield.kernels import screen as screen
    from nearfield.kernels import search as search
    from nearfield.kernels import shortlist as shortlist
    from nearfield.kernels import silhouette as silhouette
    from nearfield.kernels import swaps as swaps
    from nearfield.kernels import tiles as tiles
    from nearfield.kernels import tree_build as tree_build
    from nearfield.kernels import vectors as vectors
    from nearfield.kernels import vote as vote
    from nearfield.kernels import vote_tiles as vote_tiles
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
