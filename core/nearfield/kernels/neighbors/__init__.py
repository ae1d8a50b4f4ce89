"""Searching for neighbours, and counting their votes."""

from typing import TYPE_CHECKING

from nearfield.kernels import import_on_use

if TYPE_CHECKING:
    from nearfield.kernels.neighbors import learning as learning
    from nearfield.kernels.neighbors import screen as screen
    from nearfield.kernels.neighbors import search as search
    from nearfield.kernels.neighbors import shortlist as shortlist
    from nearfield.kernels.neighbors import tree_build as tree_build
    from nearfield.kernels.neighbors import types as types
    from nearfield.kernels.neighbors import vote as vote
else:
    __getattr__ = import_on_use(__name__)
