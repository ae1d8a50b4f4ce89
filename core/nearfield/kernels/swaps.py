"""What putting a row in a centre's place would change."""

from nearfield.arrays import Floats, Labels
from nearfield.kernels.jit import kernel


@kernel
def changes(costs: Floats, labels: Labels, near: Floats, second: Floats, out: Floats) -> None:
    """Add to `out[c, j]` the change in total cost if candidate c took the place of centre j.

    `costs[c, i]` is row i's cost under candidate c. One pass prices all k swaps, as in FasterPAM
    (Schubert and Rousseeuw, 2021): a row that prefers the candidate gains whichever centre goes,
    and any other row loses only if its own centre goes.
    """
    for c in range(out.shape[0]):
        gain = 0.0
        for i in range(len(labels)):
            cost = costs[c, i]
            gain += max(near[i] - cost, 0.0)
            out[c, labels[i]] += max(min(cost, second[i]) - near[i], 0.0)
        for j in range(out.shape[1]):
            out[c, j] -= gain
