"""Each column's kind comes from its values, and another column can be read in the same way."""

import re
from datetime import UTC, datetime

import numpy as np
import pytest

from nearfield.data.dates import date_part
from nearfield.data.kinds import item_flags, missing_rows, moments, profile
from nearfield.data.reading import read_text

RANDOM = np.random.default_rng(0)
DAYS = [datetime(2019 + n % 3, 1 + n % 12, 1 + n % 28, n % 24, n % 60) for n in range(84)]


def column_of(values, name="a"):
    rows = "".join(f'"{value}"\t{at}.5\n' for at, value in enumerate(values))
    return read_text(f"{name}\tother\n{rows}", separator="\t", header=True).columns[0]


def picks(words, counts, separator):
    return [separator.join(RANDOM.permutation(words.split())[:count]) for count in counts]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("a", RANDOM.normal(size=50), "number"),
        ("income", RANDOM.choice(90_000, 200, replace=False) + 20_000, "number"),
        ("paid", RANDOM.lognormal(8, 0.3, 100).astype(int), "number"),
        ("dose", 10 * np.arange(300), "number"),
        ("a", RANDOM.choice(2_000, 400, replace=False), "id"),
        ("CASEID", RANDOM.choice(90_000, 200, replace=False) + 20_000, "id"),
        ("a", RANDOM.choice(10**8, 200, replace=False) + 7 * 10**8, "id"),
        ("member_no", RANDOM.integers(1_000, 1_200, 900), "id"),
        ("a", [2**53 + n for n in range(30)], "id"),
        ("a", [f"K{n}" for n in range(30)], "id"),
        ("store_id", RANDOM.integers(1, 6, 100), "category"),
        ("zip", 10_000 + 911 * RANDOM.integers(0, 9, 100), "category"),
        ("address", picks("North South Hill", [1] * 40, ""), "category"),
        ("a", [f"Town {n % 300}, TX" for n in range(900)], "category"),
        ("a", [f"Lee{n % 7}, Ann{n % 5}" for n in range(200)], "category"),
        ("a", picks("never sometimes always", [1] * 40, ""), "ordered"),
        ("a", picks("bus car tram walk", [1, 2, 3] * 20, "; "), "list"),
        ("a", picks("my card is lost and not here at all today", [6] * 40, " "), "text"),
        ("a", picks("我的 银行卡 丢了 需要 帮助 今天 无法 登录", [6] * 40, ""), "text"),
        ("year", RANDOM.integers(2000, 2020, 40), "date"),
        ("year", RANDOM.integers(1, 5, 40), "number"),
        ("Jahr", np.arange(1950, 2020), "date"),
        ("version", [f"{n % 4 + 1}.{n % 7 + 1}.{n % 3}" for n in range(200)], "category"),
        ("a", [f"{100 + n % 11}/{95 + n % 13}" for n in range(400)], "category"),
        ("spend_per_user", RANDOM.choice(900, 20, replace=False), "number"),
        ("a", ["yes"] * 9, "constant"),
        ("a", [7] * 9, "constant"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kinds(name, values, kind):
    assert profile(column_of(values, name)).kind == kind


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:00Z", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d/%m/%y"),
        *("%d-%b-%y", "%B %d, %Y", "%Y年%m月%d日", "%Y%m%d", "%Y-%m", "%b %Y", "%YM%m"),
        "%a, %d %b %Y %H:%M:00 GMT",
    ],
)
def test_dates_are_read_in_any_order(pattern):
    # Windows's strftime takes only its locale's characters, so it gets one field at a time.
    texts = [re.sub("%.", lambda field, day=day: day.strftime(field[0]), pattern) for day in DAYS]
    column, expected = column_of(texts), [datetime.strptime(text, pattern) for text in texts]
    found = moments(column, profile(column))
    assert found.tolist() == [day.replace(tzinfo=UTC).timestamp() for day in expected]
    assert ("hour" in profile(column).parts) == ("%M" in pattern)
    assert ("weekday" in profile(column).parts) == ("%d" in pattern)
    assert date_part(found, "weekday").tolist() == [day.weekday() for day in expected]
    assert np.floor(date_part(found, "month")).tolist() == [day.month - 1 for day in expected]


def test_new_dates_are_read_as_the_fitted_ones_unless_they_cannot_be():
    fitted = profile(column_of([day.strftime("%d/%m/%Y") for day in DAYS]))
    for cell in ("01/02/1970", "1970-02-01", "19700201"):
        assert moments(column_of([cell]), fitted).tolist() == [31 * 86_400]


def test_a_time_of_day_has_only_an_hour():
    column = column_of(["11:30 PM", "12:15 AM", "6:00 AM"])
    assert profile(column).parts == ("hour",)
    assert date_part(moments(column, profile(column)), "hour").tolist() == [23.5, 0.25, 6]


def test_a_list_gives_a_flag_for_each_fitted_item():
    fitted = profile(column_of(["a;b", "b", "b;a", "c;b", "a;c", "b;c;a"]))
    assert fitted.levels == ("b", "a", "c")
    flags = item_flags(column_of(["C; a", "", "z;b"]), fitted)
    assert flags.tolist() == [[0, 1, 1], [0, 0, 0], [1, 0, 0]]


def test_an_unticked_box_is_not_missing():
    column = column_of(["Bus", "", "", "Bus", ""])
    assert profile(column).is_tick and not missing_rows(column).any()


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*RANDOM.integers(600, 2000, 50), *[-200] * 5], (-200,)),
        ([*RANDOM.integers(18, 80, 50), 9999], (9999,)),
        ([*RANDOM.integers(-190, 900, 50), *[-200] * 5], ()),
        ([*RANDOM.integers(0, 9, 50) * 100, *[-100] * 5], ()),
    ],
)
def test_a_code_for_missing_lies_apart_from_the_values(values, codes):
    column = column_of(values)
    assert profile(column).missing_codes == codes
    assert missing_rows(column).tolist() == [value in codes for value in values]
