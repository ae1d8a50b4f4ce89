import numpy as np
import pytest
from pptx import Presentation

from nearfield.charts.groups import Series, SilhouettePlot, Spreads
from nearfield.charts.images import Portrait
from nearfield.charts.numbers import PLAIN
from nearfield.charts.scores import CrossTable
from nearfield.export.report import Wording, clipboard_table
from nearfield.export.slides import write_slides
from nearfield.summary.content import Card, Grid, Quantity, Section, Summary
from tests.core.summary.summaries import customers, summary_of

HOSTILE = '=1+1 <b>&"\x07'


def shapes_of(holder):
    for shape in holder.shapes:
        yield from shapes_of(shape) if hasattr(shape, "shapes") else [shape]


@pytest.mark.parametrize("mode", ["kmeans", "knn", "regression"])
def test_every_section_has_a_slide_and_nothing_leaves_it(mode, tmp_path):
    _, summary = summary_of(customers(town=HOSTILE), mode)
    write_slides(summary, tmp_path / "r.pptx", Wording("shop.csv"))
    deck = Presentation(tmp_path / "r.pptx")
    titles = {slide.shapes.title.text for slide in deck.slides}
    assert {str(each.title) for each in summary.sections} <= titles
    assert len(deck.slides) <= 16
    for shape in (each for slide in deck.slides for each in shapes_of(slide)):
        assert 0 <= shape.left <= shape.left + shape.width <= deck.slide_width
        assert 0 <= shape.top <= shape.top + shape.height <= deck.slide_height


def test_the_groups_are_in_a_real_table_with_the_users_text(tmp_path):
    _, summary = summary_of(customers(spend="=1+1 <b>"), "kmeans", k=2)
    write_slides(summary, tmp_path / "r.pptx", Wording())
    slides = Presentation(tmp_path / "r.pptx").slides
    (slide,) = (each for each in slides if each.shapes.title.text == "The groups side by side")
    (table,) = (shape.table for shape in slide.shapes if shape.has_table)
    rows = [[cell.text for cell in row.cells] for row in table.rows]
    assert rows[1] == ["Rows", "200", "100", "100"]
    assert {"=1+1 <b>, mean", "town: Hull"} <= {row[0] for row in rows}


def test_the_centres_of_images_share_one_slide_with_their_names(tmp_path):
    grey = Portrait("", np.zeros((3, 8, 8), np.uint8), 0)
    cards = [Card(at, f"Digit {at}", False, 5, 0.05, (), np.arange(2), grey) for at in range(20)]
    write_slides(Summary("Digits", "", cards), tmp_path / "r.pptx", Wording())
    _, slide = Presentation(tmp_path / "r.pptx").slides
    words = {shape.text for shape in shapes_of(slide) if shape.has_text_frame}
    assert {card.name for card in cards} <= words


def test_a_copied_table_has_numbers_as_numbers_and_text_as_text():
    html, text = clipboard_table(Grid(["a\tb", "n"], [["=1+<b>", Quantity(-1200, side=-1)]]), str)
    assert text == "a b\tn\n'=1+<b>\t-1,200"
    assert "\\@'\">=1+&lt;b&gt;</td>" in html and 'bold">-1,200</td>' in html


def test_charts_have_room_for_long_names_of_groups(tmp_path):
    name = "Very high spend on meat, low share of bargains"
    series = [Series(name, name, 0)]
    charts = [
        Spreads("Spend", "", series, np.array([[1.0, 2, 3]]), PLAIN),
        SilhouettePlot(series, [np.array([0.6, 0.2])], 0.4),
        CrossTable("Counts", ("Cluster", "Class"), series, [Series("a", "a", 0)], np.array([[3]])),
    ]
    sections = [Section("Groups", charts=[chart]) for chart in charts]
    write_slides(Summary("Shop", "", (), sections), tmp_path / "r.pptx", Wording())
    for slide in [*Presentation(tmp_path / "r.pptx").slides][1:]:
        assert name in {shape.text for shape in shapes_of(slide) if shape.has_text_frame}
