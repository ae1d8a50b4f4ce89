"""The one product with a sparse matrix that embedding text needs."""

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import kernel


@kernel
def add_product(rows: Rows, columns: Rows, values: Floats, dense: Floats, out: Floats) -> None:
    """Add to `out` the product of `dense` and the matrix that has `values` at these places."""
    for entry in range(len(values)):
        row, column, value = rows[entry], columns[entry], values[entry]
        for at in range(dense.shape[1]):
            out[row, at] += value * dense[column, at]
