"""Assigning, moving and scoring, for k-means."""

from typing import TYPE_CHECKING

from nearfield.kernels import import_on_use

if TYPE_CHECKING:
    from nearfield.kernels.kmeans import assign as assign
    from nearfield.kernels.kmeans import cells as cells
    from nearfield.kernels.kmeans import centres as centres
    from nearfield.kernels.kmeans import format_2 as format_2
    from nearfield.kernels.kmeans import hartigan as hartigan
    from nearfield.kernels.kmeans import lattice as lattice
    from nearfield.kernels.kmeans import minkowski as minkowski
    from nearfield.kernels.kmeans import rivals as rivals
    from nearfield.kernels.kmeans import silhouette as silhouette
    from nearfield.kernels.kmeans import swaps as swaps
    from nearfield.kernels.kmeans import yinyang as yinyang
else:
    __getattr__ = import_on_use(__name__)
