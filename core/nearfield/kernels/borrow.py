"""Kernels that only borrow their arrays."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from nearfield.kernels.jit import Function

# numba compiles a callee once more for a variable that starts as a literal, unless it is wrapped.
signed = cast(Callable[[Any], int], np.int64)


def borrowing(function: Function) -> Function:
    """Compile a `kernel`, and the functions it calls, without reference counts.

    numba counts every array in a tuple at every call, atomically, which costs more than a search
    spends at a node. Such a kernel cannot allocate: its caller passes the working space.
    """
    cast(Any, function).targetoptions["_nrt"] = False
    return function
