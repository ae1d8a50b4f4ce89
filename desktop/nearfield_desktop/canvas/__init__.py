"""The canvas: what is drawn, how it becomes pixels, and the tools that act on it."""
