"""Labelling many rows from few answers."""
