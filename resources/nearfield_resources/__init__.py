"""The icon, samples, lessons and translations."""

from pathlib import Path

FOLDER = Path(__file__).parent
# A wheel and a bundle have their own copy of the pages. A checkout has them at its top.
MANUAL = FOLDER / "manual" if (FOLDER / "manual").is_dir() else FOLDER.parents[1] / "docs"
