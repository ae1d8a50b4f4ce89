"""The document: its data, its settings, its edits and its file format."""
