"""The integers that select a variant. A jitted function as an argument would never be cached."""

EUCLIDEAN = 0
MANHATTAN = 1
CHEBYSHEV = 2
MINKOWSKI = 3
COSINE = 4

# The shapes of local regression's weights.
EQUAL = 0
TRICUBE = 1
GAUSSIAN = 2
