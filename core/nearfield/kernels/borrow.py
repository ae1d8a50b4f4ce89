"""Kernels that only borrow their arrays."""

from typing import Any, cast

from nearfield.kernels.jit import Function


def borrowing(function: Function) -> Function:
    """Compile a `kernel`, and the functions it calls, without reference counts.

    numba counts every array in a tuple at every call, atomically, which costs more than a search
    spends at a node. Such a kernel cannot allocate: its caller passes the working space.
    """
    cast(Any, function).targetoptions["_nrt"] = False
    return function
