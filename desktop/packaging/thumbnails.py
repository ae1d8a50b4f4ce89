"""Draw the gallery's picture of each lesson, or of those named. Run it after changing a scene."""

import sys

from PIL import Image, ImageOps
from PySide6.QtGui import QGuiApplication

from nearfield.analysis.run import final_result
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.scene.lessons import lessons
from nearfield_desktop.commands.lessons import THUMBNAIL
from nearfield_desktop.figures import Figure, FigureOptions, as_pillow_image

SHARPNESS = 2  # enough for a display at double scale


def main() -> None:
    QGuiApplication(["nearfield", "-platform", "offscreen"])
    size = THUMBNAIL * SHARPNESS
    options = FigureOptions(
        size.width(), size.height(), legend=False, caption=False, is_thumbnail=True
    )
    for name in sys.argv[1:] or lessons():
        lesson = lessons()[name]
        scene = lesson.scene()
        results = [final_result(scene.dataset, pane) for pane in scene.panes]
        if scene.dataset.photo:
            made = Recolouring.of(results[0])
            image = ImageOps.fit(Image.fromarray(made.palette[made.pixel_labels()]), size.toTuple())
        else:
            image = as_pillow_image(Figure(results, scene.panes, options))
        image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
            lesson.path.with_suffix(".png"), optimize=True
        )


if __name__ == "__main__":
    main()
