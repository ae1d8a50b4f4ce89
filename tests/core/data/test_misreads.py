"""Kinds of table that are easy to misread, each beside the near misses that must be left alone."""

import numpy as np
import pytest

from nearfield import read_table
from nearfield.data.reading import read_text
from tests.core.data.tables import cells, notes, reopened

RANDOM = np.random.default_rng(0)
SHOPS = np.column_stack([RANDOM.integers(80, 200, 12), RANDOM.integers(5, 30, 12)])


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def named(X, stem="S"):
    return [[f"{stem}{at}", *row] for at, row in enumerate(np.asarray(X).tolist())]


def other_reading(text):
    (doubt,) = read_text(text).source.doubts
    return read_text(text, **{doubt.keyword: doubt.value})


@pytest.mark.parametrize(
    ("encoding", "header", "words"),
    [
        ("cp1252", "Größe;Gewicht", "1 2"),
        ("cp1252", "name;a", "Café Bar"),
        ("cp1252", "Temp °C;Preis €", "1 2"),
        ("cp1252", "città;età", "Forlì Roma"),
        ("cp1252", "µg;°C", "Café Bar"),
        ("cp1252", "µg;m²", "1 2"),
        ("cp1252", "PM (µg/m³);Temp (°C)", "1 2"),
        ("cp1252", "a;µg/m³", "1 2"),
        ("cp1250", "wiek;b", "młody mały"),
        ("cp1252", "Févr;Août", "Déce Région"),
        ("cp1250", "miasto;wartość", "Łódź Kraków Gdańsk"),
        ("cp1251", "Город;Цена", "Москва Казань"),
        ("gbk", "身高;体重", "1 2"),
        ("cp932", "都市;ポイント", "東京 大阪"),
        ("iso2022_jp", "都市;x", "東京 大阪"),
        ("cp949", "지역;매출", "서울 부산"),
        ("utf-16-le", "Größe;b", "x y"),
        ("utf-8", "name;a", "a\x01b c"),
        ("utf-8", "name;a", "a\x1bb c"),
    ],
)
def test_a_few_words_among_many_digits_tell_the_encoding(encoding, header, words, tmp_path):
    column = np.resize(words.split(), 200).tolist()
    text = header + "\n" + "".join(f"{word};{at / 7:.2f}\n" for at, word in enumerate(column))
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "a.csv")
    assert (table.names, [row[0] for row in cells(table)]) == (tuple(header.split(";")), column)


def test_seven_bit_japanese_that_is_not_recognised_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(
        "都市,x\n東京都あ,1\n東京都い,2\n".encode("iso2022_jp")
    )
    with pytest.raises(ValueError, match="Save it as CSV"):
        read_table(path)
    assert read_table(path, encoding="iso2022_jp").names == ("都市", "x")


@pytest.mark.parametrize("corner", ["Region", ""])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "header",
    [
        "2020,2019,2018",
        "1970,1980,2015",
        "2015,2001,2010",
        "1990,2020",
        "2020",
        "2019,2020,Change",
        "202011,202012,202101",
        "2019.0,2020.0,2021.0",
        "2019,2020*,2021 p",
        "2020.11,2020.12,2021.01",
        "2020Q1,2020Q2,2020Q3",
        "Q1 2020,Q2 2020",
        "2020M01,2020M02",
        "2020-01,2020-02",
        "Jan-20,Feb-20",
        "1/22/20,1/23/20,1/24/20",
        "31.01.2020,29.02.2020",
        "2019/20,2020/21",
        "2017年,2016年",
        "08:00,09:00,10:00",
        "12,10,8,6,4,2",
        "1,2,3",
        "1600,1700,1750,1900",
        "2019,2019,2020,2020",
        "2020.1,2020.2,2020.3,2020.4",
        "01.2020,02.2020,03.2020",
        "43831,43862,43891,43922",
        "10%,20%,30%",
    ],
)
def test_periods_are_a_header(header, whole, corner):
    X = np.random.default_rng(1).uniform(100, 900, (20, header.count(",") + 1)).round(2)
    table = read_text(f"{corner},{header}\n" + lines(named(X.astype(int) if whole else X)))
    assert ([one.heading or one.name for one in table.columns[1:]], len(table)) == (
        header.split(","),
        20,
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["a", 1950, 2010, 1999]] + [["b", 1961 + n, 1990 - n, 2020 + n] for n in range(9)],
        [["a", 1850, 2010]] + [["b", 3100 + 70 * n, 1200 + 9 * n] for n in range(9)],
        [["a", 2000, 5.5]] + [["b", 7.5 + n, 3.5 * n] for n in range(9)],
        [[f"2020-01-{n + 1:02}", f"2020-02-{n + 1:02}", n / 2] for n in range(10)],
    ],
)
def test_data_that_look_like_periods_are_no_header(rows):
    assert len(read_text(lines(rows))) == 10


@pytest.mark.parametrize("first", ["country,2020", "Country Name,2020", "x,2000,2020", "Ann,2000"])
def test_one_or_two_years_head_numbers_of_their_own_size(first):
    X = np.random.default_rng(0).integers(1000, 9999, (12, first.count(",")))
    assert read_text(f"{first}\n" + lines(named(X))).source.header == ("Ann" not in first)


def test_years_head_columns_under_group_names_but_a_first_row_of_data_does_not():
    table = read_text("Where,Visitors,Visitors\ncountry,2020,2021\nPeru,3100,90\nChad,1250,70\n")
    assert (table.names, len(table)) == (("country", "2020", "2021"), 2)
    assert len(read_text("genre,released\ncountry,1975\nrock,1982\njazz,1959\n")) == 3


def test_numbered_columns_are_a_header_over_many_fractions():
    assert len(read_text("shop,1,2,3,4\n" + lines(named(np.tile(SHOPS, 2) + 0.5)))) == 12
    assert len(read_text("p,1,2,3\nq,4.5,5.5,6.5\n")) == 2


def test_a_second_header_is_told_from_a_row_of_excuses():
    text = "name,a,b,c,d\n{}\n" + lines(named(np.tile(SHOPS, 2)))
    assert len(read_text(text.format("Who?,How old?,How tall?,Pets,Cars"))) == 12
    assert len(read_text(text.format("Ann,absent,refused,away,sick"))) == 13


def test_a_row_whose_category_recurs_is_no_row_of_units():
    text = "team,chest,waist\n{},s,m\n" + lines(["red", *row] for row in SHOPS)
    assert [len(read_text(text.format(team))) for team in ("red", "unit")] == [13, 12]


def test_a_header_of_numbers_can_be_read_as_data():
    assert len(other_reading("land,2020,2019\nPeru,1.5,2\nChad,4,5\n")) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n850;3\n1.050;4\n24.500;5\n", [850, 1050, 24500]),
        ("a\tb\n850\t3\n1.234\t4\n", [850, 1234]),
        ("a;b\n12;3\n1.200;4\n", [12, 1200]),
        ("a;b\n-850 €;3\n1.234 €;4\n", [-850, 1234]),
        ("a;b\n1.234.567;3\n1.050;4\n", [1234567, 1050]),
        ("a;b\n850;3\n1,050;4\n", [850, 1050]),
        (
            "a;b\n" + "850;3\n" * 900 + "1.050;4\n" + "850;3\n" * 99,
            [850] * 900 + [1050] + [850] * 99,
        ),
        ("a;b\n0.850;3\n1.050;4\n", [0.85, 1.05]),
        ("a;b\n850;3.5\n1.050;4\n", [850, 1.05]),
        ("a,b\n2,3\n1.125,4\n3.500,5\n", [2, 1.125, 3.5]),
        ("a,b\n1850,3\n1.125,4\n", [1850, 1.125]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_point_groups_thousands_where_it_marks_the_large_numbers(text, expected):
    assert read_text(text).columns[0].numbers.tolist() == expected


def test_a_doubtful_point_is_said_and_the_other_reading_offered():
    text = "a;b\n850;3\n1.050;4\n"
    assert "1.050 is taken for a thousands mark" in notes(read_text(text))
    assert other_reading(text).columns[0].numbers.tolist() == [850, 1.05]


@pytest.mark.parametrize("mark", ".,")
def test_one_column_may_group_thousands_with_the_decimal_mark_of_the_others(mark):
    text = "price;stars\n850;4.5\n1.050;4\n2.300;3.5\n1.199;5\n".replace(".", mark)
    assert read_text(text).features().T.tolist() == [[850, 1050, 2300, 1199], [4.5, 4, 3.5, 5]]
    assert other_reading(text).columns[0].numbers.tolist() == [850, 1.05, 2.3, 1.199]
    with_a_fraction = read_text(f"{text}0{mark}850;2\n")
    assert with_a_fraction.columns[0].numbers[1] == 1.05 and not with_a_fraction.source.doubts


def summary(name, statistic, X=SHOPS):
    return [name, *np.round(statistic(X, axis=0), 1).tolist()]


TOTAL, MEAN = summary("Razem", np.sum), summary("Średnia", np.mean)
SUMMARIES = {
    "total": [*named(SHOPS), TOTAL],
    "mean": [*named(SHOPS), MEAN],
    "total, mean": [*named(SHOPS), TOTAL, MEAN],
    "mean, total": [*named(SHOPS), MEAN, TOTAL],
    "no caption": [*named(SHOPS), ["", *TOTAL[1:]]],
    "many": [
        *named(SHOPS),
        *(summary(one.__name__, one) for one in (np.min, np.max, np.median, np.std)),
        MEAN,
        ["n", 12, 12],
    ],
    "three above": [TOTAL, MEAN, summary("Max", np.max), *named(SHOPS)],
    "mean ranked": [*named(SHOPS)[:7], summary("EU average", np.mean), *named(SHOPS)[7:]],
    "subtotals above": [
        TOTAL,
        summary("North", np.sum, SHOPS[:5]),
        *named(SHOPS)[:5],
        summary("South", np.sum, SHOPS[5:]),
        *named(SHOPS)[5:],
    ],
    "first": [TOTAL, *named(SHOPS)],
    "both ends": [TOTAL, *named(SHOPS), MEAN],
    "sorted in": [*named(SHOPS)[:7], TOTAL, *named(SHOPS)[7:]],
    "a blank": [*named(SHOPS), [*TOTAL[:2], ""]],
    "a ratio": [*named(SHOPS), ["Total sales", TOTAL[1], 17]],
    "a ratio, no known name": [*named(SHOPS), ["Razem", TOTAL[1], 17]],
    "a rounded mean": [*named(SHOPS), ["Mittelwert", *SHOPS.mean(axis=0).round().astype(int)]],
    "rounded parts": [*named(SHOPS), ["Razem", TOTAL[1] + 1, TOTAL[2]]],
    "subtotals": [
        *named(SHOPS)[:5],
        summary("North", np.sum, SHOPS[:5]),
        *named(SHOPS)[5:],
        summary("South", np.sum, SHOPS[5:]),
        TOTAL,
    ],
}


@pytest.mark.parametrize("kind", SUMMARIES)
def test_summary_rows_are_known_by_their_arithmetic(kind):
    text = "shop,sales,staff\n" + lines(SUMMARIES[kind])
    assert read_text(text).features().tolist() == SHOPS.tolist()
    assert len(other_reading(text)) == len(SUMMARIES[kind])


def test_a_total_is_left_out_and_the_real_rows_after_it_are_kept():
    others = [["Norway", 150, 9], ["Japan", 700, 31]]
    table = read_text("land,a,b\n" + lines([*named(SHOPS), TOTAL, *others]))
    assert table.features().tolist() == [*SHOPS.tolist(), [150, 9], [700, 31]]


@pytest.mark.parametrize("place", [0, 199])
def test_a_row_of_the_least_values_stays_beside_a_total(place):
    counts = np.random.default_rng(1).integers(1, 9, (200, 2))
    counts[place] = 1
    rows = [[f"Town {at}", *row] for at, row in enumerate(counts)]
    table = read_text("town,a,b\n" + lines([*rows, ["Total", *counts.sum(axis=0)]]))
    assert table.features().tolist() == counts.tolist()


def test_a_caption_among_row_numbers_leaves_no_trace():
    table = read_text("n,a,b\n" + lines([*named(SHOPS, ""), TOTAL]))
    assert (len(table), table.roles[0]) == (12, "id")
    assert notes(table) == "Rows that summarise the others are left out: Razem"


@pytest.mark.parametrize(
    "rows",
    [
        [*named(SHOPS), ["Total", 150, 20]],
        [*named(SHOPS), ["Giant", TOTAL[1], 90]],
        [*named(SHOPS), ["Max", SHOPS[:, 0].max(), 20]],
        [*named(SHOPS), ["Shut", 0, 0]],
        named([[1, 1], [2, 2], [3, 3], [6, 6]]),
        named([[10, 10], [20, 20], [30, 30], [60, 60]]),
        named([[0, 0], [10, 0], [0, 10], [10, 10], [5, 5]]),
        named([[2**n] for n in range(14)]),
        named(np.repeat(SHOPS, 2, axis=0)),
        named([*RANDOM.integers(1, 6, (300, 10)), [3] * 10]),
        named([*SHOPS.cumsum(axis=0), SHOPS.sum(axis=0)]),
    ],
    ids=lambda rows: str(rows[-1])[:20],
)
def test_a_real_row_that_happens_to_fit_is_kept(rows):
    assert len(read_text(lines([[f"c{at}" for at in range(len(rows[0]))], *rows]))) == len(rows)


@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("Na K Li", 3),
        ("Na Fe Cu NA", 3),
        ("na de en", 3),
        ("Nan Ann Robert", 3),
        ("NA EMEA APAC", 3),
        ("NA K Li", 2),
        ("Na Male Female", 2),
        ("Na Yes No", 2),
        ("na yes no", 2),
        ("nan cat dog", 2),
        ("null alternative", 2),
        ("null cat dog", 2),
    ],
)
def test_a_class_may_be_spelled_like_a_missing_value(written, count):
    table = read_text("a,label\n" + lines([[0.5, name] for name in written.split() * 3]))
    assert len(table.columns[1].classes().names) == count


@pytest.mark.parametrize(
    ("row", "is_kept"),
    [
        ("Ann,absent,refused", True),
        ("Ann,absent,", True),
        ("Ann,tall,heavy", True),
        ("Ann,n/k,dnf", True),
        (",cm,kg", False),
        ("unit,cm,kg", False),
        (",Zentimeter,Pfund", False),
        ("text,float,int", False),
        ("(name),(in),(stone)", False),
    ],
)
def test_a_row_of_words_is_data_unless_it_gives_units(row, is_kept):
    text = f"name,height,weight\n{row}\n" + lines(named(SHOPS))
    assert len(read_text(text)) == 12 + is_kept
    assert len(read_text(text, all_rows=True)) == 13


@pytest.mark.parametrize(
    ("last", "is_kept"), [("Source: a survey", False), ("* estimated", False), ("S12", True)]
)
def test_a_footnote_is_told_from_a_short_row(last, is_kept):
    table = read_text("shop,a,b\n" + lines(named(SHOPS)) + last)
    assert (len(table), "Short rows" in notes(table)) == (12 + is_kept, is_kept)


def test_the_marks_of_statistical_programs():
    table = read_text("a\tb\n2850 d\t$null$\n: \t7.5 bp\n: c\t1.5*\n12 \t2\n")
    expected = [[2850, np.nan], [np.nan, 7.5], [np.nan, 1.5], [12, 2]]
    np.testing.assert_array_equal(table.features(), expected)
    assert notes(table) == "Flags are dropped from numbers such as 2850 d"
    classes = read_text("a,class\n" + "1.5,1 b\n2.5,1 c\n" * 3).columns[1].classes()
    assert classes.names == ("1 b", "1 c")


def test_an_open_ended_answer_is_a_level_and_not_a_gap():
    table = read_text("children,a\n" + "0,1.5\n1,2.5\n2,3.5\n" * 5 + "3+,4.5\n")
    assert (table.roles[0], table.columns[0].missing_count, notes(table)) == ("feature", 0, "")


def test_mixed_units_are_named():
    table = read_text("rate,amount,tax\n12%,$100,19%\n0.15,¥100,7\n")
    assert table.features().tolist() == [[0.12, 100, 19], [0.15, 100, 7]]
    assert "“amount” mixes units, which are not converted: $, ¥" in notes(table)


@pytest.mark.parametrize(
    ("name", "last", "seconds"),
    [("Duration", "1:00:00", 3600), ("t", "25:00:01.5", 90_001.5), ("start", "1:00:00", None)],
)
def test_a_duration_is_seconds_and_a_time_of_day_is_not(name, last, seconds):
    column = read_text(f"a,{name}\n1.5,0:41:48\n2.5,{last}\n").columns[1]
    assert column.numbers is None if seconds is None else list(column.numbers) == [2508, seconds]


@pytest.mark.parametrize(
    "text",
    [
        '"name,a,b"\n"p,1.5,2"\n"q,3,4"\n',
        '"name;a;b"\n"p;1,5;2"\n"q;3;4"\n',
        '"name,a,b";;\n"""Lee, Ann"",1.5,2";;\n"q,3,4";;\n',
        '"p,1.5,2"\n"q,3,4"\n',
    ],
)
def test_rows_in_one_cell_are_split(text):
    assert read_text(text).features().tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize("text", ['name\n"Lee, Ann"\n"Li, Bo"\n', '"1,5"\n"2,25"\n'])
def test_a_true_single_column_is_not_split(text):
    assert len(read_text(text).columns) == 1


@pytest.mark.parametrize("unit", [" kg", "kg", " °C", " km/h", " s", "公斤"])
@pytest.mark.parametrize("mark", ".,")
def test_numbers_that_share_a_unit_are_numbers(unit, mark):
    values = np.arange(30) % 20 * 1.5
    written = [f"{value}{unit}".replace(".", mark) for value in values]
    table = read_text("a;b\n" + "".join(f"{cell};{len(cell)}\n" for cell in [*written, "NA"]))
    np.testing.assert_array_equal(table.columns[0].numbers, [*values, np.nan])
    assert (table.roles[0], cells(table)[1][0]) == ("feature", written[1])
    assert f"Units are dropped from numbers such as {written[0]}" in notes(table)


@pytest.mark.parametrize(
    "written",
    [["1A", "2A", "3A"] * 5, [f"{at} {'kg' if at % 2 else 'lb'}" for at in range(15)]],
)
def test_a_few_repeated_names_and_mixed_units_stay_text(written):
    assert read_text("a,b\n" + lines(enumerate(written))).columns[1].numbers is None


@pytest.mark.parametrize(
    ("words", "classes"),
    [("low other #DIV/0!", ("low", "other")), ("EMEA APAC NA", ("APAC", "EMEA", "NA"))],
)
def test_words_among_numbers_are_the_same_classes_in_a_reopened_scene(words, classes):
    table = read_text("a,b\n" + lines(enumerate(f"1 2 3 1 2 {words}".split() * 3)))
    for one in (table, reopened(table)):
        assert one.columns[1].classes().names == ("1", "2", "3", *classes)


def test_a_few_repeated_doses_are_numbers():
    table = read_text("a,b\n" + lines(enumerate(["5 mg", "20 mg"] * 2)))
    assert table.columns[1].numbers.tolist() == [5, 20, 5, 20]


def test_a_duration_may_be_written_in_words():
    table = read_text("a,b\n1h 25m,1\n45m,2\n2 hours,3\n1d 0h 1m 30s,4\n1小时5分,5\n")
    assert table.columns[0].numbers.tolist() == [5100, 2700, 7200, 86_490, 3900]


def test_minutes_and_seconds_are_told_from_a_time_of_day():
    table = read_text("lap,rest,start\n1:05.5,41:00,9:30\n1:10,3:20,11:15\n")
    assert table.features().tolist() == [[65.5, 2460], [70, 200]]


def test_a_value_below_a_limit_counts_as_half_of_it():
    table = read_text("a,b\n" + lines(enumerate(["<0.5"] * 30 + [">20", *np.arange(14) + 0.25])))
    assert table.columns[1].numbers[[0, 30, 31]].tolist() == [0.25, 20, 0.25]
    assert "limits such as <0.5" in notes(table)


@pytest.mark.parametrize("answers", ["<=50K >50K", "<5 >5", "0 1 2 >2"])
def test_a_few_bands_are_no_limits(answers):
    assert read_text("a,b\n" + lines(enumerate(answers.split() * 9))).columns[1].numbers is None


def test_no_row_is_taken_for_the_mean_of_numbers_whose_sum_overflows(tmp_path):
    values = [2.5, -3e25, 7, 1.7e308, 1.7e308, 4e16, 0.5]
    lines = [f"{value},{name}" for value, name in zip(values, "abcdefg", strict=True)]
    (tmp_path / "huge.csv").write_text("\n".join(["x,name", *lines]))
    assert len(read_table(tmp_path / "huge.csv")) == len(values)
