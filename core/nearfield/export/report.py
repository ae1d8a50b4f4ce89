"""A summary as one page of HTML, which holds no script and fetches nothing."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import metadata, resources
from pathlib import Path

from nearfield.charts.images import png_address
from nearfield.charts.numbers import percent
from nearfield.charts.sketch import ON_PAPER, Drawable, Pigment, Sketch, legible_on, series_colour
from nearfield.files import replacing
from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield.summary.content import Grid, Quantity, Summary, cell_text

WIDE, NARROW = 720, 338  # a chart's width in pixels; a sheet of A4 or Letter holds as much
TABLE_COLUMNS = 8  # beside the first
FURTHER_CHARTS = 4
_AS_TEXT = r"mso-number-format:'\@'"  # how Excel is told that a cell is text


@dataclass(frozen=True)
class Wording:
    source: str = ""  # the name of the data
    translate: Callable[[str], str] = str  # words a template in the `language`
    language: str = "en"


def write_report(summary: Summary, path: Path, wording: Wording) -> None:
    page = report_html(summary, wording)
    with replacing(path, checkpoint) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


def report_html(summary: Summary, wording: Wording) -> str:
    import jinja2

    def colour(ink: Pigment) -> str:
        if isinstance(ink, str):
            return f"var(--{ink})"
        return summary.colours.get(ink) or series_colour(ink)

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
        colour=colour,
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
