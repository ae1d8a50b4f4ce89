"""Opening, saving and exporting, for the window and the command line."""
