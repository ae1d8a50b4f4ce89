"""A summary as a short deck. Its tables are real tables, and its charts are shapes to edit."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from nearfield.charts.images import enlarged
from nearfield.charts.sketch import (
    Area,
    Bitmap,
    Patch,
    Pigment,
    Shape,
    Sketch,
    Stroke,
    Text,
    Words,
    text_width,
)
from nearfield.export.report import Wording
from nearfield.messages import shortened
from nearfield.parallel import checkpoint
from nearfield.summary.content import Cell, Grid, Section, Summary, cell_text, first_of

WIDTH, HEIGHT, MARGIN = 960, 540, 44  # in points
ROOM, BOTTOM = WIDTH - 2 * MARGIN, HEIGHT - 24
TITLE_SIZE, NOTE_SIZE = 26, 14
# Sizes of type, and points to a chart's pixel: the first that fits whole on a slide, or the last.
CELL_SIZES, ZOOMS = (20, 16, 14, 12), (1.7, 1.4, 1.15)
TABLE_COLUMNS = 7  # beside the first
CHART_SLIDES, TABLE_SLIDES = 2, 5  # of one section
LONGEST_CELL = 120
_COVER, _TITLE_ONLY = 0, 5  # layouts of python-pptx's template
_NO_GRID = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's plainest table style
_ANCHORS = {
    "start": (0, PP_ALIGN.LEFT),
    "middle": (0.5, PP_ALIGN.CENTER),
    "end": (1, PP_ALIGN.RIGHT),
}


def write_slides(summary: Summary, path: Path, wording: Wording) -> None:
    deck = _Deck(summary, wording)
    for section in summary.cards_and_sections:
        deck.add(section)
    deck.file.save(str(path))


class _Deck:
    def __init__(self, summary: Summary, wording: Wording) -> None:
        self._summary, self._translate = summary, wording.translate
        self.file: Any = Presentation()
        self.file.slide_width, self.file.slide_height = Pt(WIDTH), Pt(HEIGHT)
        about = self.file.core_properties
        about.title, about.last_modified_by = shortened(self._say(summary.title), 200), ""
        about.comments = ""
        title, lead = (shapes := self._slide(_COVER)).placeholders
        _place(title, MARGIN, 110, ROOM, 120)
        self._write(title.text_frame, summary.title, 38, bold=True, anchor=MSO_ANCHOR.BOTTOM)
        _place(lead, MARGIN, 250, ROOM, 200)
        self._write(lead.text_frame, summary.lead, 19)
        self._box(shapes, wording.source, BOTTOM - 30, NOTE_SIZE)

    def add(self, section: Section) -> None:
        note = self._say(section.note)
        top = 88 + _height(note, ROOM, NOTE_SIZE) + 10
        self._charts(section, top)
        for piece in section.grid.pieces(TABLE_COLUMNS) if section.grid else ():
            self._tables(section, piece, top)
        if not (section.charts or section.grid):
            self._page(section)

    def _say(self, cell: Cell) -> str:
        return cell_text(cell, self._translate)

    def _colour(self, ink: Pigment, opacity: float = 1) -> Any:
        parts = bytes.fromhex(self._summary.colour(ink)[1:])
        faded = (round(255 - opacity * (255 - part)) for part in parts)
        return RGBColor(*faded)  # type: ignore[no-untyped-call]

    def _slide(self, layout: int) -> Any:
        checkpoint()
        shapes = self.file.slides.add_slide(self.file.slide_layouts[layout]).shapes
        shapes.turbo_add_enabled = True  # or each new shape looks through all the others
        return shapes

    def _page(self, section: Section) -> Any:
        shapes = self._slide(_TITLE_ONLY)
        _place(shapes.title, MARGIN, 30, ROOM, 50)
        title = shortened(self._say(section.title), 64)
        self._write(shapes.title.text_frame, title, TITLE_SIZE, bold=True, anchor=MSO_ANCHOR.BOTTOM)
        self._box(shapes, section.note, 86, NOTE_SIZE)
        return shapes

    def _box(self, shapes: Any, text: Text, y: float, size: float) -> None:
        height = _height(self._say(text), ROOM, size)
        box = shapes.add_textbox(*map(Pt, (MARGIN, y, ROOM, height)))
        self._write(box.text_frame, text, size, "muted")

    def _write(
        self,
        frame: Any,
        text: Cell,
        size: float,
        ink: Pigment = "text",
        *,
        bold: bool = False,
        align: PP_ALIGN = PP_ALIGN.LEFT,
        anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
    ) -> None:
        frame.text, frame.word_wrap, frame.vertical_anchor = self._say(text), True, anchor
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        for paragraph in frame.paragraphs:
            paragraph.alignment = align
            for font in (paragraph.font, *(run.font for run in paragraph.runs)):
                font.size, font.bold, font.color.rgb = Pt(size), bold, self._colour(ink)

    def _tables(self, section: Section, grid: Grid, top: float) -> None:
        """Lay a table over as many slides as it needs, each with the headings."""
        texts = [
            [shortened(self._say(cell), LONGEST_CELL) for cell in row]
            for row in (grid.headings, *grid.rows)
        ]
        worded = grid.worded_columns
        for size in CELL_SIZES:
            needs = [_column_width(column, size) for column in zip(*texts, strict=True)]
            widths = [ROOM * need / sum(needs) for need in needs]
            heights = [_row_height(row, widths, size) for row in texts]
            if sum(needs) <= ROOM and sum(heights) <= BOTTOM - top:
                break
        pages = [*_pages(heights[1:], BOTTOM - top - heights[0])][:TABLE_SLIDES]
        if pages and (shown := pages[-1][-1] + 1) < len(grid.rows):
            cut = self._say(first_of(shown, len(grid.rows)))
            section = replace(section, note=f"{self._say(section.note)} {cut}")
        for lines in pages:
            box = (MARGIN, top, ROOM, heights[0])
            table = self._page(section).add_table(len(lines) + 1, len(widths), *map(Pt, box)).table
            table._tbl.tblPr[0].text = _NO_GRID
            for column, width in zip(table.columns, widths, strict=True):
                column.width = Pt(width)
            for place, (row, line) in enumerate(zip(table.rows, [-1, *lines], strict=True)):
                row.height = Pt(heights[line + 1])
                for at, (cell, text) in enumerate(zip(row.cells, texts[line + 1], strict=True)):
                    align = PP_ALIGN.LEFT if at in worded else PP_ALIGN.RIGHT
                    self._write(cell.text_frame, text, size, bold=not place, align=align)
                    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                    cell.margin_left = Pt(20 if at and at in worded else 5)
                    cell.margin_right = Pt(5)
                    cell.fill.solid()
                    cell.fill.fore_color.rgb = self._colour("hover" if place % 2 else "surface")

    def _charts(self, section: Section, top: float) -> None:
        room = BOTTOM - top
        for zoom in ZOOMS:
            sketches = [Sketch.of(each, ROOM / zoom, self._translate) for each in section.charts]
            heights = [each.height * zoom for each in sketches]
            if sum(heights) <= room and not any(each.is_cut for each in sketches):
                break
        for page in [*_pages(heights, room)][:CHART_SLIDES]:
            shapes, y = self._page(section), top
            for at in page:
                before, fitting = len(shapes), min(zoom, room / sketches[at].height)
                for shape in sketches[at].shapes:
                    self._draw(shapes, shape, y, fitting)
                shapes.add_group_shape([*shapes][before:])
                y += heights[at]

    def _draw(self, shapes: Any, shape: Shape, top: float, zoom: float) -> None:
        def box(x: float, y: float, width: float, height: float) -> list[Pt]:
            return [*map(Pt, (MARGIN + x * zoom, top + y * zoom, width * zoom, height * zoom))]

        if isinstance(shape, Words):
            before, align = _ANCHORS[shape.anchor]
            width = 1.15 * text_width(shape.text, shape.size) + 8  # the reader's font may be wider
            left = max(shape.x - before * width, (1 - MARGIN) / zoom)  # it stays on the slide
            right = min(shape.x + (1 - before) * width, (ROOM + MARGIN - 1) / zoom)
            place = left, shape.y - shape.size, right - left, 1.3 * shape.size
            frame = shapes.add_textbox(*box(*place)).text_frame
            self._write(frame, shape.text, shape.size * zoom, shape.ink, align=align)
            return
        if isinstance(shape, Bitmap):
            Image.fromarray(enlarged(shape.grey)).save(picture := io.BytesIO(), "PNG")
            shapes.add_picture(picture, *box(shape.x, shape.y, shape.side, shape.side))
            return
        if isinstance(shape, Patch):
            place = shape.x, shape.y, shape.width, shape.height
            made = shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *box(*place))
            made.adjustments[0] = shape.radius / max(min(shape.width, shape.height), 1e-9)
        else:
            first, *rest = (box(x, y, 0, 0)[:2] for x, y in shape.points)
            outline = shapes.build_freeform(*first)
            made = outline.add_line_segments(rest, isinstance(shape, Area)).convert_to_shape()
        made.element.remove(*made.element.xpath("p:style"))  # with the template's shadow
        if isinstance(shape, Stroke):
            made.fill.background()
            made.line.color.rgb, made.line.width = self._colour(shape.ink), Pt(shape.width)
            made.line.dash_style = MSO_LINE.DASH if shape.dashed else MSO_LINE.SOLID
        else:
            made.line.fill.background()
            made.fill.solid()
            opacity = shape.opacity if isinstance(shape, Patch) else 1
            made.fill.fore_color.rgb = self._colour(shape.ink, opacity)


def _place(shape: Any, *box: float) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def _height(text: str, width: float, size: float) -> float:
    """Guess how tall wrapped text is."""
    lines = (math.ceil(text_width(line, round(size)) / width) for line in text.split("\n"))
    return 1.25 * size * sum(lines)


def _column_width(texts: Sequence[str], size: int) -> float:
    """A heading may take two lines."""
    heading, *cells = (text_width(text, size) for text in texts)
    return min(max(7 * size, heading / 2, *cells), 400)


def _row_height(texts: Sequence[str], widths: Sequence[float], size: int) -> float:
    pairs = zip(texts, widths, strict=True)
    return 0.75 * size + max(_height(text or " ", width - 8, size) for text, width in pairs)


def _pages(heights: Sequence[float], room: float) -> Iterator[list[int]]:
    """Deal items out over pages, in order. A page takes at least one."""
    page: list[int] = []
    for at, height in enumerate(heights):
        if page and height + sum(heights[each] for each in page) > room:
            yield page
            page = []
        page.append(at)
    if page:
        yield page
