"""A model's answer at every point of a grid."""

from typing import TYPE_CHECKING

from nearfield.kernels import import_on_use

if TYPE_CHECKING:
    from nearfield.kernels.regions import centres as centres
    from nearfield.kernels.regions import tiles as tiles
    from nearfield.kernels.regions import vote_points as vote_points
    from nearfield.kernels.regions import vote_tiles as vote_tiles
else:
    __getattr__ = import_on_use(__name__)
