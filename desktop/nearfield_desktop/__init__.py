"""The Nearfield window."""
