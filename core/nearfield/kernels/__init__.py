"""All numba code.

Importing numba takes longer than showing the window, so the layers above write
`from nearfield import kernels` and call `kernels.tiles.rdists(...)`: a module is imported
when it is first named, on the worker that needs it. `cache` and `codes` are free of numba.
"""

import importlib
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING


def import_on_use(package: str) -> Callable[[str], ModuleType]:
    """Return a `__getattr__` for `package` that imports a module when it is first named."""

    def module(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{package}.{name}")

    return module


if TYPE_CHECKING:
    from nearfield.kernels import distance as distance
    from nearfield.kernels import drawing as drawing
    from nearfield.kernels import kmeans as kmeans
    from nearfield.kernels import mapping as mapping
    from nearfield.kernels import neighbors as neighbors
    from nearfield.kernels import regions as regions
    from nearfield.kernels import regression as regression
    from nearfield.kernels import screen as screen
    from nearfield.kernels import text as text
    from nearfield.kernels import tiles as tiles
    from nearfield.kernels import vectors as vectors
else:
    __getattr__ = import_on_use(__name__)
