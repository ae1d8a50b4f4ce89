"""What a column's name says about it."""

import re
import unicodedata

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
