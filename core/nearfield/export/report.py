"""A summary as one page of HTML or as a sheet of a workbook, and a table for the clipboard."""

import html
import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata, resources
from typing import Any

from nearfield.charts.images import png_address
from nearfield.charts.numbers import percent
from nearfield.charts.sketch import ON_PAPER, Drawable, Sketch, legible_on
from nearfield.messages import Message
from nearfield.summary.content import Cell, Grid, Quantity, Summary, cell_text

WIDE, NARROW = 720, 338  # a chart's width in pixels; a sheet of A4 or Letter holds as much
TABLE_COLUMNS = 8  # beside the first
FURTHER_CHARTS = 4
FIRST_WIDTH, OTHER_WIDTH = 44, 18  # of a sheet's columns, in characters
_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 13},
    "note": {"font_color": ON_PAPER["muted"]},
    "columns": {"bold": True, "bottom": 1, "text_wrap": True},
    "cells": {},
}
_AS_TEXT = r"mso-number-format:'\@'"  # how Excel is told that a cell is text


@dataclass(frozen=True)
class Wording:
    source: str = ""  # the name of the data
    translate: Callable[[str], str] = str  # words a template in the `language`
    language: str = "en"


def report_html(summary: Summary, wording: Wording) -> str:
    """Return a page that holds no script and fetches nothing."""
    import jinja2

    def sketch(chart: Drawable, narrow: bool) -> Sketch:
        return Sketch.of(chart, NARROW if narrow else WIDE, wording.translate)

    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(float(value), 2) if isinstance(value, float) else value,
    )
    environment.filters.update(
        say=partial(cell_text, translate=wording.translate),
        colour=lambda ink: f"var(--{ink})" if ink in ON_PAPER else summary.colour(ink),
        sketch=sketch,
        percent=percent,
        png_address=png_address,
        legible_on=legible_on,
        kind=lambda shape: type(shape).__name__,
    )
    template = resources.files("nearfield.export").joinpath("report.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        summary=summary,
        inks=ON_PAPER,
        source=wording.source,
        language=wording.language.replace("_", "-"),
        table_columns=TABLE_COLUMNS,
        further_charts=FURTHER_CHARTS,
        unshown=Message("The other columns differ less, and are not shown."),
        credit=Message("Made with Nearfield {version}", version=metadata.version("nearfield")),
    )


def add_summary_sheet(book: Any, summary: Summary, translate: Callable[[str], str]) -> None:
    """Add the sheet to an XlsxWriter workbook. Text goes into text cells, so none is a formula."""
    sheet, rows = book.add_worksheet(Message("Summary").render(translate)), itertools.count()
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, FIRST_WIDTH)
    sheet.set_column(1, 300, OTHER_WIDTH)

    @cache
    def format_of(style: str, code: str, align: str) -> object:
        return book.add_format(_STYLES[style] | {"num_format": code, "align": align})

    def write(style: str, cells: Sequence[Cell], worded: set[int]) -> None:
        row = next(rows)
        for at, cell in enumerate(cells):
            looks = format_of(style, _number_format(cell), "left" if at in worded else "right")
            if isinstance(cell, Quantity) and math.isfinite(cell.value):
                sheet.write_number(row, at, cell.value, looks)
            else:
                sheet.write_string(row, at, cell_text(cell, translate).replace("\n", "; "), looks)

    def say(style: str, text: Cell) -> None:
        for line in cell_text(text, translate).split("\n"):
            write(style, [line], {0})

    say("title", summary.title)
    say("cells", summary.lead)
    for section in summary.cards_and_sections:
        say("cells", "")
        say("heading", section.title)
        say("note", section.note_without_charts or section.note)
        if grid := section.grid or section.figures:
            write("columns", grid.headings, worded := grid.worded_columns)
            for row in grid.rows:
                write("cells", row, worded)


def _number_format(cell: Cell) -> str:
    """Show as many decimals as the window does."""
    if not isinstance(cell, Quantity) or "e" in (text := str(cell)):
        return "General"
    decimals = len(text.removesuffix("%").partition(".")[2])
    whole = "#,##0" if cell.notation.grouped else "0"
    digits = whole + ("." + "0" * decimals) * bool(decimals) + "%" * cell.notation.percent
    return f'"{cell.mark}"{digits};"{cell.mark}"-{digits}' if cell.side else digits


def clipboard_table(
    grid: Grid, translate: Callable[[str], str], above: Sequence[Message] = ()
) -> tuple[str, str]:
    """Return a table as HTML and as text with tabs. A spreadsheet runs no cell of either."""
    rows, lines = [], []
    for row in (*([line] for line in above), grid.headings, *grid.rows):
        cells, texts = [], []
        for cell in row:
            if isinstance(cell, Quantity):  # a mark or a true minus would make text of it
                text = cell.notation(cell.value).replace("−", "-")
                style = "text-align:right" + ";font-weight:bold" * bool(cell.side)
            else:
                text, style = " ".join(cell_text(cell, translate).split()), _AS_TEXT
            cells.append(f'<td style="{style}">{html.escape(text)}</td>')
            texts.append(re.sub(r'^(?=[=+@"-])', "'", text) if style == _AS_TEXT else text)
        rows.append(f"<tr>{''.join(cells)}</tr>")
        lines.append("\t".join(texts))
    return f'<meta charset="utf-8"><table border="1">{"".join(rows)}</table>', "\n".join(lines)
