import numpy as np
import pytest

from nearfield.data.kinds import profile
from nearfield.data.reading import read_text
from nearfield.data.roles import Candidates, repeating_ids, target_candidates
from tests.core.data.tables import notes

COUNT = 30
RANDOM = np.random.default_rng(0)
VALUES = {
    "real": RANDOM.normal(size=COUNT).round(3),
    "whole": RANDOM.integers(18, 900, COUNT),
    "running": np.arange(1, COUNT + 1),
    "shuffled": RANDOM.permutation(COUNT) + 500,
    "few": np.arange(COUNT) % 3,
    "words": np.resize(["yes", "no"], COUNT),
    "colours": np.resize(["red", "green", "blue"], COUNT),
    "flag": np.arange(COUNT) % 2,
    **{
        name: (np.arange(COUNT) % 3 == at).astype(int)
        for at, name in enumerate(("first", "second", "third"))
    },
    "trailing": [0] * 15 + [1] * 12 + [3, 4, 7],
    "rare": [0] * 29 + [1],
    "seldom": [0] * 28 + [1, 1],
    "hundreds": np.arange(COUNT) % 3 * 100 + 100,
    "skewed": np.geomspace(1_000, 60_000, COUNT).astype(int) + 7,
    "postal": 10_000 + np.arange(COUNT) % 7 * 900,
    "keys": [f"K{number}" for number in range(COUNT)],
    "padded": [f"{number % 7 + 500:05}" for number in range(COUNT)],
    "long": [str(2**53 + 1 + 7 * number) for number in range(COUNT)],
    "large": RANDOM.integers(10**6, 10**8, COUNT),
    "dates": [f"2020-01-{number % 3 + 1:02}" for number in range(COUNT)],
    "seconds": 1_700_000_000 + 60 * np.arange(COUNT),
    "months": np.resize(["Jan-21", "Feb-21", "Mar-21"], COUNT),
    "years": np.arange(COUNT) % 3 + 2007,
    "blank": [""] * COUNT,
}
LETTERS = {"feature": "f", "label": "L", "id": "#", "ignored": "-"}


def table_of(header, kinds):
    rows = zip(*(VALUES[kind] for kind in kinds.split()), strict=True)
    return read_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


@pytest.mark.parametrize(
    ("header", "kinds", "expected"),
    [
        ("n,a,b", "running real whole", "#ff"),
        ("a,n", "real shuffled", "f#"),
        ("a", "running", "f"),
        ("x,y", "running few", "ff"),
        ("CustomerID,store_id,a", "whole few real", "#ff"),
        ("humid,paid,a", "whole whole real", "fff"),
        ("name,code,serial,a", "keys padded long real", "#f#f"),
        ("InvoiceNo,Floor number,a", "large whole real", "#ff"),
        ("a,Unnamed: 0,客户编号,产品类别", "real whole whole few", "f##L"),
        ("created_at,time,month,a", "seconds whole months real", "ffff"),
        (",a,b", "running words words", "#fL"),
        ("zip,a", "postal real", "ff"),
        ("joined,income", "postal postal", "ff"),
        ("mobile,a", "postal real", "ff"),
        ("phone,a", "large real", "#f"),
        ("phone_calls,phone_minutes,zip_speed,phone", "whole postal whole whole", "ffff"),
        ("id_checks,id_client,a", "whole large real", "f#f"),
        ("when,year,mm,a", "dates years whole real", "ffff"),
        ("east,north", "large large", "ff"),
        ("", "large real real real", "#fff"),
        ("a,b,c", "words real words", "ffL"),
        ("a,b,c,d", "real words colours real", "ffff"),
        ("a,b,c,note", "real real words keys", "ffL#"),
        ("a,b,address", "real real colours", "ffL"),
        ("name,a,b", "colours real real", "fff"),
        ("a,b,name", "real real colours", "ffL"),
        ("a,species,target", "real colours real", "fff"),
        ("segment,a,b,country", "colours real real words", "Lfff"),
        ("blood type,a,b,ill", "colours real real words", "fffL"),
        ("type,a,b,custcat", "colours real real few", "fffL"),
        ("a,b,Q1,Q2", "real real few few", "ffff"),
        ("a,b,c,d", "real few few few", "ffff"),
        ("a,b,c,d", "real colours colours colours", "ffff"),
        ("a,b,smokes,ill,died", "real real flag flag flag", "ffffL"),
        ("a,b,c,d,e", "real flag flag flag flag", "fffff"),
        ("a,b,red,green,blue", "real real first second third", "fffff"),
        ("a,b,in_class,in_group", "real real first second", "ffff"),
        ("a,b,claims", "real real trailing", "fff"),
        ("a,b,odd", "real real rare", "fff"),
        ("a,b,fraud", "real real seldom", "ffL"),
        ("a,b,level", "real real hundreds", "ffL"),
        ("lines_of_code,a", "skewed real", "ff"),
        ("hours,passed", "real flag", "fL"),
        ("a,b,species_id", "real real few", "ffL"),
        ("a,b,client_id", "real real whole", "ff#"),
        ("a,b,ill,site_id", "real real words few", "ffLf"),
        ("a,b,year", "real real years", "fff"),
        ("a,visits", "real few", "ff"),
        ("Wine Class,a,b", "few real words", "Lff"),
        ("type,a,label", "words real few", "ffL"),
        ("a,b,Response", "real real few", "ffL"),
        ("a,target", "real real", "ff"),
        ("x1,x2,y", "real real few", "ffL"),
        ("a,pos_y", "real few", "ff"),
        ("", "few real real", "Lff"),
        ("", "few real real few", "fffL"),
        ("", "real few real", "fff"),
        ("", "real few", "ff"),
        ("x,y,label", "real real blank", "ffL"),
        ("x,y,label", "real real keys", "ffL"),
        ("x,y,note", "real real blank", "ff-"),
        ("x,y,cluster", "real real few", "ff-"),
        ("x,y,z,cluster,distance,silhouette", "real real words few real real", "ffL---"),
        ("x,y,label,predicted,confidence", "real real words words real", "ffL--"),
        ("column_1,column_2,column_3,cluster", "few real real few", "Lff-"),
        ("a,b", "keys words", "#L"),
    ],
)
def test_roles(header, kinds, expected):
    assert "".join(LETTERS[role] for role in table_of(header, kinds).roles) == expected


def test_a_long_file_has_the_same_roles():
    lines = (f"K{row},{row},{row * 0.37 % 1},{'ab'[row > 9000]}" for row in range(10_000))
    table = read_text("key,n,a,b\n" + "\n".join(lines))
    assert table.roles == ("id", "id", "feature", "label")
    assert table.padded(2).columns[0].missing_count == 2


@pytest.mark.parametrize(
    ("written", "names", "codes"),
    [
        (["C10", "c2", " C10 ", "?"], ("c2", "C10"), [1, 0, 1, -1]),
        (["male", "NA", "None"], ("male", "None"), [0, -1, 1]),
        (["EU", "NA", "APAC"], ("APAC", "EU", "NA"), [1, 2, 0]),
        (["10", "-1", "2", "2.0", "NA"], ("-1", "2", "10"), [2, 0, 1, 1, -1]),
        (["é", "e\u0301"], ("é",), [0, 0]),
    ],
)
def test_classes(written, names, codes):
    table = read_text("a,label\n" + "".join(f"0.5,{text}\n" for text in written))
    classes = table.columns[1].classes()
    assert (classes.names, classes.codes.tolist()) == (names, codes)


def test_classes_that_look_alike_are_pointed_out():
    table = read_text("a,label\n0.5,Male\n0.7,male\n")
    assert len(table.columns[1].classes().names) == 2
    assert "“Male” and “male”" in notes(table)


def test_orange_declares_types():
    rows = "".join(
        f"{n / 7},{n % 3},{n % 4},{1990 + n % 5},2020010{n % 9 + 1}\n" for n in range(30)
    )
    table = read_text("a,region,code,year,day\nc,2 0 1,s,c,t\n,,,,\n" + rows)
    assert [column.numbers is None for column in table.columns] == [False, True, True, False, True]
    assert table.columns[1].declared.levels == ("2", "0", "1")
    assert table.roles[2:] == ("feature",) * 3
    table = read_text("a,i#region,m#code,c#k,T#day\n" + rows)
    assert table.names == ("a", "region", "code", "k", "day")
    assert table.roles == ("feature", "ignored", "ignored", "label", "feature")
    assert read_text("a,b,c,d,e\nc,c,c,c,c\n,weight,w,,\n" + rows).roles[1:3] == (
        "weight",
        "ignored",
    )
    assert read_text("a,b,C#years,d,e\n" + rows).names[2] == "C#years"


@pytest.mark.parametrize("seed", range(5))
def test_a_long_number_is_a_code_only_if_it_is_spread_like_one(seed):
    random = np.random.default_rng(seed)
    heaped = random.normal(250_000, 50_000, 200).astype(int)
    even = random.integers(150_000, 450_000, 200)
    rows = (f"{a},{b // 1000 * 1000},{b},{a}" for a, b in zip(heaped, even, strict=True))
    table = read_text("platelet_number,cell number,order_number,postal number\n" + "\n".join(rows))
    assert [profile(column).kind == "number" for column in table.columns] == [1, 1, 0, 0]


def test_a_target_that_is_not_evident_is_offered_and_not_taken():
    table = table_of("age,left,team,grade,pay,tenure", "whole words colours few real whole")
    assert table.label is None
    assert target_candidates(table) == Candidates((1, 2, 3), is_evident=False)


def test_a_guessed_target_comes_with_the_others():
    table = table_of("left,a,b,parking", "words real real flag")
    assert target_candidates(table) == Candidates((3, 0), is_evident=True)


def test_an_amount_to_predict_is_neither_a_year_nor_a_flag():
    table = table_of("a,b,sold,year", "real real flag years")
    assert target_candidates(table, amounts=True).columns[:2] == (1, 0)
    assert target_candidates(table_of("price,a,b", "whole real real"), amounts=True).columns[0] == 0


def test_only_an_id_that_repeats_can_group_rows():
    table = table_of("order_id,customer_id,a,b", "running postal real real")
    assert (table.roles[:2], repeating_ids(table)) == (("id", "id"), [1])


def test_the_first_column_that_varies_is_no_class_unless_it_stands_first():
    lines = [f"{at % 3},{at * 0.37:.2f},{at * at * 0.11:.2f},{at % 7 + 0.5}" for at in range(60)]
    assert read_text("\n".join(lines)).label == 0
    assert read_text("\n".join(f"0,{line}" for line in lines)).label is None
