"""From a table's columns to the numbers that a model sees, and on to a plane."""
