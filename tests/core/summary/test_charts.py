from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield.charts.groups import Series, Shares
from nearfield.charts.numbers import PERCENT, PLAIN, Notation, Ruler, figure, fixed
from nearfield.charts.scores import Bars
from nearfield.charts.sketch import Patch, Sketch, Words, text_width
from tests.core.summary.summaries import customers, summary_of


def test_numbers_read_as_a_person_would_write_them():
    assert [*map(PLAIN, (1662.4, 0.25, -14.56, 0, np.nan))] == ["1,662", "0.25", "−14.6", "0", "–"]
    assert [*map(PERCENT, (0, 0.001, 0.999, 1))] == ["0%", "<1%", "99%", "100%"]
    assert Notation.suiting(np.arange(1940.0, 1990))(1970) == "1970"
    assert Notation.suiting(np.linspace(48.001, 48.002))(48.00123) == "48.00123"


@given(st.floats(-1e9, 1e9), st.floats(1e-4, 1e9), st.integers(1, 10), st.booleans())
def test_an_axis_has_numbers_that_differ(low, span, most, is_bent):
    values = np.array([abs(low) + 1, 30 * (abs(low) + span + 1)] if is_bent else [low, low + span])
    ruler = Ruler.around(values, knee=values[0] / 2 if is_bent else None)
    places, texts = zip(*ruler.ticks(most), strict=True)
    assert 2 <= len(texts) == len({*texts})
    assert [*map(ruler.share, places)] == sorted({*map(ruler.share, places)})


def test_long_names_stand_whole_above_their_bars():
    names = ["Customers with yearly contracts", "Customers with monthly contracts"]
    chart = Bars("", [Series(name, name, 0) for name in names], [3, 4], Ruler(0, 4), tallest=90)
    sketch = Sketch.of(chart, 270)
    assert {*names} <= {each.text for each in sketch.shapes if isinstance(each, Words)}
    assert sketch.height <= 90


def test_the_numbers_under_narrow_panels_stand_apart():
    series = [Series(str(at), "", at) for at in range(3)]
    shapes = Sketch.of(Shares("plan", series, "abcde", np.full((3, 5), 0.2)), 700).shapes
    words = [each for each in shapes if isinstance(each, Words)]
    ticks = [each for each in words if each.y == max(word.y for word in words)]
    assert len(ticks) >= 10
    for left, right in pairwise(ticks):
        assert right.x - left.x > (text_width(left.text) + text_width(right.text)) / 2 + 8


@pytest.mark.parametrize(
    ("mode", "k"), [("kmeans", 2), ("kmeans", 50), ("knn", 5), ("regression", 5)]
)
@pytest.mark.parametrize("width", [330, 950])
def test_every_chart_has_numbers_and_stays_inside_its_width(mode, k, width):
    _, summary = summary_of(customers(town="a long name " * 9, spend="很长的名字" * 9), mode, k=k)
    charts = [chart for section in summary.sections for chart in section.charts]
    for chart in charts:
        shapes = Sketch.of(chart, width).shapes
        words = [each for each in shapes if isinstance(each, Words)]
        assert sum(each.text[0].isdigit() for each in words) >= 2
        for each in words:
            wide = text_width(each.text, each.size)
            left = each.x - wide * {"start": 0, "middle": 0.5, "end": 1}[each.anchor]
            assert left >= -1 and left + wide <= width + 1, each
        assert all(each.width >= 0 for each in shapes if isinstance(each, Patch))


@pytest.mark.parametrize(("low", "span"), [(0, 3e-12), (1e14, 40), (-5e20, 2e19), (7, 1e-11)])
def test_ticks_differ_in_writing_however_far_out_or_close_together(low, span):
    places, texts = zip(*Ruler(low, low + span).ticks(6), strict=True)
    read = [float(text.replace("−", "-").replace(",", "")) for text in texts]
    assert len(texts) > 1 and np.allclose(read, places, rtol=0, atol=span / 100)


def test_figures_keep_their_zeros_and_whole_digits():
    written = [figure(value) for value in (0, 1.5, -0.0123456, 123456.7, 2e-9)]
    assert written == ["0", "1.500", "−0.01235", "123,457", "2e−09"]
    assert (fixed(-0.001), fixed(-2, 1)) == ("0.00", "−2.0")
