"""k-means: the estimator, its steps and its scores."""
