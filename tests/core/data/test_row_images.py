import numpy as np
import pytest
from PIL import Image

from nearfield import KNeighborsClassifier, read_table
from nearfield.analysis.views.imagery import Framing
from nearfield.data.row_images import find_images, possible_shapes
from nearfield.data.samples import SAMPLES
from nearfield.data.table import Column, Table
from tests.core.data.pen_strokes import DIGITS, STYLES, written


def table_of(X):
    return Table(Column.of_numbers(f"c{at}", values) for at, values in enumerate(X.T))


@pytest.fixture(scope="module")
def digits():
    table = SAMPLES["digits"].load()
    return table.features(), np.array(table.columns[-1].classes().codes)


def as_mnist(X):
    """Enlarge to 20 pixels, and put the centre of mass in the middle of 28 × 28."""
    pages = np.zeros((len(X), 28, 28))
    for page, row in zip(pages, X, strict=True):
        small = Image.fromarray((row.reshape(8, 8) * 255 / 16).astype(np.uint8))
        ink = (np.asarray(small.resize((20, 20), Image.Resampling.BICUBIC)) * 2.0 - 130).clip(
            0, 255
        )
        top, left = (round(14 - ink.sum(axis) @ np.arange(20) / ink.sum()) for axis in (1, 0))
        page[:20, :20] = ink
        page[:] = np.roll(page, (top, left), (0, 1))
    return pages.reshape(len(X), -1)


FORMS = {
    "8 × 8": lambda X: X,
    "28 × 28": as_mnist,
    "white paper, from -1 to 1": lambda X: 1 - X / 8,
}


@pytest.mark.parametrize("form", FORMS)
def test_digits_are_recognised_and_drawn_as_ink_on_white(digits, form):
    X = FORMS[form](digits[0])
    images = find_images(table_of(X))
    assert images.width == images.height == X.shape[1] ** 0.5 and images.are_drawings
    zero = images.greys(images.pixels(np.arange(1)))[0]
    assert zero[0, 0] == 255 and zero.min() < 30


def test_a_file_without_a_header_is_recognised(reference_data):
    assert find_images(read_table(reference_data / "knn" / "optdigits.tes")).width == 8


def test_photographs_keep_their_light_and_dark():
    X = np.random.default_rng(0).normal(size=(200, 12, 12)).cumsum(1).cumsum(2).reshape(200, -1)
    X += np.random.default_rng(1).normal(size=X.shape)
    images = find_images(table_of(X), 12)
    assert not images.are_drawings
    assert images.greys(np.full(144, X.max())).min() == 255


@pytest.mark.parametrize("columns", [25, 36, 64, 100, 256])
def test_other_square_tables_are_not_taken_for_images(columns):
    random = np.random.default_rng(0)
    noise, factor = random.normal(size=(300, columns)), random.normal(size=(300, 1))
    kinds = {
        "embeddings": noise,
        "series": noise.cumsum(axis=1),
        "answers with one mood": np.rint(noise + 2 * factor),
        "peaks": np.exp(-((np.linspace(-3, 3, columns) - factor) ** 2)),
        "few rows": noise[:3],
        "one row": noise[:1],
        "zeros": noise * 0,
        "blanks": noise * np.nan,
    }
    assert [name for name, X in kinds.items() if find_images(table_of(X))] == []


def test_a_given_width_must_fill_a_rectangle():
    table = table_of(np.arange(24.0).reshape(2, 12))
    assert possible_shapes(table) == {2: 6, 3: 4, 4: 3, 6: 2}
    assert find_images(table) is None and find_images(table, 5) is None
    images = find_images(table, 4)
    assert images.greys(images.pixels(np.arange(2))).shape == (2, 3, 4)


@pytest.mark.parametrize("form", FORMS)
def test_drawn_digits_are_read_however_they_are_drawn(digits, form):
    X, y = FORMS[form](digits[0]), digits[1]
    framing, model = Framing.of(find_images(table_of(X))), KNeighborsClassifier(5).fit(X, y)
    drawn = [framing.row(written(d, style, n)) for n, style in enumerate(STYLES) for d in DIGITS]
    right = model.predict(drawn).reshape(-1, 10) == np.arange(10)
    assert right[:, 3].all() and right.mean() >= 0.95
    assert framing.by_mass or form != "28 × 28"


@pytest.mark.parametrize("stroke", [[(5, 5)], [(5, 5), (5, 5)], [(0, 5), (90, 5)]])
def test_a_dot_or_a_dash_leaves_ink_in_the_middle(digits, stroke):
    row = Framing.of(find_images(table_of(digits[0]))).row([np.array(stroke, float)])
    assert row.reshape(8, 8)[3:5, 3:5].sum() > 0 and not row[:8].any()
