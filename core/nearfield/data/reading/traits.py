"""What a column's values look like: dates, codes, a few classes."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data.cells import LARGEST_WHOLE, TextCells
from nearfield.data.column import Column
from nearfield.data.dates import DATE
from nearfield.data.limits import MOST_COLUMNS

# What a column's name says about it.


UNNAMED = "column_{number}"
_UNNAMED = re.compile(UNNAMED.format(number="[0-9]+"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[0-9]+")
# Chinese has no spaces, so the words that matter are set apart where they end a name.
_CHINESE_ENDING = re.compile(
    r"(标签|类别|分类|类型|种类|品种|编号|序号|学号|邮编|电话|代码|姓名|地址|日期)$"
)

# In order of trust: a "label" is the label even beside a "type".
_CLASS_WORDS = (
    {"label", "labels", "class", "classes", "target", "标签", "类别", "classe", "klasse", "clase"},
    {"species", "outcome", "diagnosis", "variety", "cultivar", "survived", "churn", "digit", "y"},
    {"category", "type", "group", "quality", "cluster", "segment", "分类", "类型", "种类", "品种"},
)
_ID_WORDS = {"id", "identifier", "uid", "uuid", "guid", "编号", "序号", "学号"}
_ID_NAMES = {
    *("", "index", "idx", "key", "no", "nr", "num", "number", "row", "rownames", "rowid"),
    *("rownumber", "serialno", "sno", "customerid", "userid"),
}
_SUBJECT = re.compile(
    r"(subj(ect)?|patient|participant|respond(ent)?|person|individual|student|pupil|child|mother"
    r"|customer|user|employee|speaker|family|household|school|hospital|clinic|cent(er|re)|site"
    r"|plot|batch|stratum|pair|litter|herd|animal|plant"
    r"|tree|rat|mouse|pig|受试者|被试|患者|病人|学生|学校)[.-]?(id|no|nr|num|number|code|号)?"
)
_ROW_KINDS = {
    *("country", "region", "province", "city", "town", "area", "product", "item", "category"),
    *("state", "county", "district", "company", "store", "school", "department", "indicator"),
    *("firm", "shop", "land", "pays", "país", "国家", "地区", "省份", "城市", "指标", "门店"),
}
_SCALE_WORDS = {
    *("time", "period", "trend", "wave", "round", "age", "dose", "level", "step", "size"),
    *("minute", "hour", "day", "week", "month", "quarter", "year", "时间", "年龄", "小时", "周"),
}
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.[0-9]+)*")  # pandas read it back and saved it again
# The least number that a code of each name would be.
_CODE_WORDS = {
    **dict.fromkeys(("code", "zip", "zipcode", "postcode", "postal", "plz", "fips"), 1000),
    **dict.fromkeys(("number", "no", "nr", "key", "邮编", "代码"), 10_000),
    **dict.fromkeys(("phone", "telephone", "tel", "mobile", "电话"), 10**6),
}
_NAME_WORDS = {"name", "firstname", "lastname", "surname", "nom", "nombre", "姓名"}
_DURATION_WORDS = {
    "duration",
    "elapsed",
    "length",
    "runtime",
    "pace",
    "lap",
    "dauer",
    "时长",
    "用时",
}
_PROSE_WORDS = {
    *("address", "street", "email", "url", "adresse", "地址"),
    *("comment", "comments", "note", "notes", "remark", "remarks", "description", "备注"),
}

# The whole numbers that a part of a date can be.
_DATE_PARTS = {
    **dict.fromkeys(("year", "yyyy", "yr", "年", "年份"), (1000, 2999)),
    **dict.fromkeys(("month", "mm", "月", "月份"), (1, 12)),
    **dict.fromkeys(("day", "dd", "日"), (1, 31)),
    **dict.fromkeys(("date", "datetime", "timestamp", "日期"), (10_000, 10**19)),
    # A spreadsheet's days since 1900, where the cells lost their format.
    **dict.fromkeys(("joined", "created", "hired", "born", "dob", "birthday"), (10_000, 60_000)),
    **dict.fromkeys(("time", "at"), (10**9, 10**19)),  # seconds or less since 1970
}


def given_name(name: str) -> str:
    """Return a column's name, or "" if the file gave it none."""
    return "" if _UNNAMED.fullmatch(name) else name


def words_of(name: str) -> list[str]:
    """Split "CustomerID" and "customer_id" alike."""
    spaced = _CHINESE_ENDING.sub(r" \1", unicodedata.normalize("NFKC", name))
    return [word.casefold() for word in _WORD.findall(spaced)]


def class_rank(name: str) -> int | None:
    """Return 0 for a name most like a class's, more for one less like it, or None."""
    words = words_of(name)
    if words[-1:] == ["y"] and len(words) > 1:  # a coordinate, as in pos_y
        return None
    for rank, known in enumerate(_CLASS_WORDS):
        if words and words[-1] in known:
            return rank if len(words) == 1 else rank + len(_CLASS_WORDS)
    return None


def says_id(name: str) -> bool:
    return _last_word(name) in _ID_WORDS or bool(_SAVED_INDEX.fullmatch(name))


def may_be_id(name: str) -> bool:
    """Whether a column of this name is an id, provided that its values all differ."""
    return "".join(words_of(name)) in _ID_NAMES or words_of(name)[:1] == ["id"]


def says_subject(name: str) -> bool:
    """Whether a name is that of something which is often measured more than once."""
    return bool(_SUBJECT.fullmatch(plain_name(name)))


def says_row_kind(name: str) -> bool:
    """Whether a cell says what the rows are, as "country" does above Peru and Chad."""
    return plain_name(name).removesuffix("name") in _ROW_KINDS


def says_scale(name: str) -> bool:
    """Whether a name is that of something which is often measured at even steps."""
    return any(word.removesuffix("s") in _SCALE_WORDS for word in words_of(name))


def least_code(name: str) -> int | None:
    """Return how large a code of this name would be, or None if no code is named so."""
    return _CODE_WORDS.get(_last_word(name), 1000 if "id" in words_of(name) else None)


def may_be_count(name: str) -> bool:
    """Whether only the word "number" suggests a code. It names amounts too."""
    return {*_CODE_WORDS, *_ID_WORDS}.intersection(words_of(name)) == {"number"}


def says_name(name: str) -> bool:
    return _last_word(name) in _NAME_WORDS


def says_prose(name: str) -> bool:
    """Whether text under this name is an address or a remark."""
    return _last_word(name) in _PROSE_WORDS


def says_duration(name: str) -> bool:
    return bool(_DURATION_WORDS.intersection(words_of(name)))


def share_stem(name: str, other: str) -> bool:
    """Whether two names are of one series, as Q1 and Q2 or plan_basic and plan_pro are."""
    words, others = words_of(name), words_of(other)
    return min(len(words), len(others)) > 1 and words[0] == others[0]


def _last_word(name: str) -> str:
    return next((word for word in reversed(words_of(name)) if not word.isdigit()), "")


def date_range(name: str) -> tuple[int, int] | None:
    """Return the values that a date of this name would lie between."""
    words = words_of(name)
    is_date = len(words) == 1 or words[-1:] in (["date"], ["timestamp"], ["at"], ["日期"])
    return _DATE_PARTS.get(words[-1]) if is_date else None


def plain_name(name: str) -> str:
    """Return a name without its case, spaces and underscores."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()


# What a column's values look like: dates, codes, a few classes.


FEW_WORDS = 50  # the most classes in text whose name does not say that it has classes
GLANCE = 1_000  # rows that settle most questions before a whole column is looked at

_HEAPED = 0.4  # of the range holds the middle half: 0.5 if evenly spread, about 0.3 for a bell
_PADDED = r"^0[0-9]+$"
_WITH_DIGIT = re.compile(r".{0,20}[0-9].{0,20}")
_ADDRESS = re.compile(
    r"\S+@\S+\.\S+|https?://\S+|[0-9]+\w?,? .+ (st|street|rd|road|ave|avenue|lane|drive|blvd)\b.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Traits:
    """Each is worked out when first asked for."""

    column: Column

    @property
    def heading(self) -> str:
        return given_name(self.column.name)

    @property
    def is_text(self) -> bool:
        return self.column.numbers is None

    @functools.cached_property
    def _texts(self) -> list[str]:
        """The first filled cells."""
        cells = self.column.cells
        if not isinstance(cells, TextCells):
            return []
        return [text.strip() for text in cells.series[:GLANCE].drop_nulls()[:50].to_list()]

    def _is_mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(text)) for text in self._texts) > len(self._texts)

    @functools.cached_property
    def wholes(self) -> Floats | None:
        """The column's numbers, if all are whole."""
        numbers = self.column.numbers
        if numbers is None or any((np.floor(x) < x).any() for x in (numbers[:GLANCE], numbers)):
            return None
        known = numbers[~np.isnan(numbers)]
        return known if len(known) else None

    @functools.cached_property
    def tally(self) -> dict[float | str, int]:
        """How often each text or whole number occurs. Fractions have no tally.

        A long column that has more values than any label could is judged by its start.
        """
        if not self.is_text and self.wholes is None:
            return {}
        start = self._tally(2 * MOST_COLUMNS)
        is_settled = len(start) > MOST_COLUMNS or len(self.column) <= 2 * MOST_COLUMNS
        return start if is_settled else self._tally(len(self.column))

    def _tally(self, rows: int) -> dict[float | str, int]:
        if self.wholes is not None:
            values, counts = np.unique(self.wholes[:rows], return_counts=True)
            return dict(zip(values.tolist(), counts.tolist(), strict=True))
        column = self.column.take(np.arange(rows)) if rows < len(self.column) else self.column
        names = column.classes().names
        counts = np.bincount(column.classes().codes + 1, minlength=len(names) + 1)[1:]
        return dict(zip(names, counts.tolist(), strict=True))

    @property
    def filled(self) -> int:
        return sum(self.tally.values())

    @property
    def is_unique(self) -> bool:
        return self.filled == len(self.tally) > 1

    def has_classes(self, most: int, rows_each: int = 2) -> bool:
        """Whether it has from 2 to `most` values, which repeat so often on average."""
        room = max(self.filled // rows_each, min(3, self.filled - 1) if rows_each == 2 else 0)
        return 2 <= len(self.tally) <= min(most, room)

    @property
    def flag(self) -> Mask | None:
        """Where a column of 0 and 1, or of true and false, is set."""
        values = [str(value).lower() for value in self.tally]
        if values not in (["0.0", "1.0"], ["false", "true"]):
            return None
        numbers = self.column.numbers
        return np.equal(self.column.classes().codes if numbers is None else numbers, 1)

    @property
    def is_date(self) -> bool:
        if kind := self.column.declared.kind:
            return kind == "date" or (kind == "text" and self._is_mostly(DATE))
        if self.is_text:
            return self._is_mostly(DATE)
        span = date_range(self.heading)
        if span is None or self.wholes is None:
            return False
        return bool(span[0] <= self.wholes.min() and self.wholes.max() <= span[1])

    @property
    def is_prose(self) -> bool:
        """Addresses and remarks, which are no categories even where they repeat."""
        return says_prose(self.heading) or self._is_mostly(_ADDRESS)

    @property
    def has_digits(self) -> bool:
        """Whether text is like P01, and not like Physics."""
        return self._is_mostly(_WITH_DIGIT)

    @property
    def is_running(self) -> bool:
        """1, 2, 3, …; or in a longer column any unbroken run of numbers, in any order."""
        values = self.wholes
        if values is None or len(values) < 3 or np.ptp(values) != len(values) - 1:
            return False
        if (np.diff(values) == 1).all():
            return values[0] in (0, 1) or len(values) >= 10
        return len(values) >= 20 and self.is_unique

    @property
    def is_code(self) -> bool:
        """Digits that are a name, not an amount.

        They are padded as 00501 is, or longer than a float holds, or else both named like a code
        and of about the one length that such a code has. A name alone is not enough.
        """
        cells = self.column.cells
        if self.wholes is None or self.column.declared.kind == "number":
            return False
        if isinstance(cells, TextCells) and (
            cells.series[: 100 * GLANCE].str.contains(_PADDED).any()
            or (self.wholes.max() >= LARGEST_WHOLE and all(map(str.isdigit, self._texts)))
        ):
            return True
        if (least := least_code(self.heading)) is None:
            return False
        if may_be_count(self.heading) and are_amounts(self.wholes[:GLANCE]):
            return False
        low, high = np.quantile(self.wholes[:GLANCE], [0.15, 0.95], method="nearest")
        return bool(low >= least and len(f"{high:.0f}") - len(f"{low:.0f}") <= (low >= 10**6))

    @property
    def may_be_amount(self) -> bool:
        """Whether a code is one only by the word "number" and the even spread of its values."""
        if not (may_be_count(self.heading) and self.is_code) or self.is_running:
            return False
        return not (says_subject(self.heading) or self._is_mostly(re.compile(_PADDED)))


def are_amounts(wholes: Floats) -> bool:
    """Amounts are rounded, or they heap up around a typical size. Codes are handed out evenly."""
    least, low, high, most = np.quantile(wholes, [0, 0.25, 0.75, 1])
    is_heaped = 0.1 * low < high - low < _HEAPED * (most - least)
    return bool(is_heaped or not (wholes % 100).any())


def is_coordinate(table: Sequence[Traits], at: int) -> bool:
    """x beside y is a coordinate, whatever its values."""
    partner = {"x": "y", "y": "x", "X": "Y", "Y": "X"}.get(table[at].heading)
    return partner is not None and any(column.heading == partner for column in table)
