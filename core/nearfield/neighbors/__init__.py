"""Nearest neighbours and local regression: the estimators, their searches and their scores."""
