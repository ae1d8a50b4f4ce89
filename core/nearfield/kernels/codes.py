"""The integers that select a metric. A jitted function as an argument would never be cached."""

EUCLIDEAN = 0
MANHATTAN = 1
CHEBYSHEV = 2
MINKOWSKI = 3
COSINE = 4
