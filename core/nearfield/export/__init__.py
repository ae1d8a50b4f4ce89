"""Labelled tables and scripts."""
