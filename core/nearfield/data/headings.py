"""The one table of words for headings. A word breaks ties, and never overrules values."""

import functools
import re
import unicodedata
from typing import Literal, TypeAlias

Meaning: TypeAlias = Literal[
    "target", "outcome", "group", "response", "amount", "id", "number", "code", "subject", "name",
    "place", "year", "month", "day", "hour", "date", "duration", "series", "coordinate",
    "sum", "rate",
]  # fmt: skip

_WORDS: dict[Meaning, str] = {
    "target": "label labels class classes target classe klasse clase 标签 类别 目标",
    "outcome": "outcome species diagnosis variety cultivar survived churn digit y",
    "group": "category type group quality cluster segment 分类 类型 种类 品种",
    "response": "target response outcome label 目标",
    "amount": "price charges salary sales revenue 价格 房价 销量 销售额",
    "sum": "sale sales profit profits revenue turnover spend spent spending amount total sum cost "
    "quantity orders purchases balance rows 销售额 销量 利润 收入 金额 消费 数量",
    "rate": "mean average avg per unit rate ratio share percent days score 平均 比例",
    "id": "id identifier uid uuid guid rownames 编号 序号 学号",
    "number": "number num no nr key index idx row phone tel mobile 电话",
    "code": "code zip zipcode postcode postal plz fips 邮编 代码",
    "subject": "subject patient participant respondent person student customer client member user "
    "employee household school 受试者 被试 患者 学生",
    "name": "name surname 姓名",
    "place": "country region province state city store shop product land pays 国家 地区 省份 城市",
    "year": "year yyyy yr 年 年份",
    "month": "month mm 月 月份",
    "day": "day dd 日",
    "hour": "hour hr 小时",
    "date": "date datetime timestamp time at joined created hired born dob 日期",
    "duration": "duration elapsed length runtime pace lap dauer 时长 用时",
    "series": "time period week step round wave age dose level size 时间 年龄 周",
    "coordinate": "lat latitude lon lng longitude 纬度 经度",
}
_MEANINGS = {meaning: frozenset(words.split()) for meaning, words in _WORDS.items()}

UNNAMED = "column_{number}"
_UNNAMED = re.compile(UNNAMED.format(number="[0-9]+"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[0-9]+")
# Chinese has no spaces, so a known word is set apart where it ends a heading.
_CHINESE_ENDING = re.compile(
    "({})$".format("|".join(re.findall(r"[^\x00-\x7f]{2,}", " ".join(_WORDS.values()))))
)


def is_unnamed(name: str) -> bool:
    """Whether a column's name was made up because the file gave it none."""
    return bool(_UNNAMED.fullmatch(name))


def plain_name(name: str) -> str:
    """Return a name without its case, spaces and underscores."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()


@functools.lru_cache(maxsize=256)
def words_of(name: str) -> tuple[str, ...]:
    """Split "CustomerID" and "customer_id" alike."""
    spaced = _CHINESE_ENDING.sub(r" \1", unicodedata.normalize("NFKC", name))
    return tuple(word.casefold() for word in _WORD.findall(spaced))


def says(name: str, *meanings: Meaning) -> bool:
    """Whether a heading's last word, which tells what it names, has one of these meanings."""
    last = next((word for word in reversed(words_of(name)) if not word.isdigit()), "")
    return any(last in _MEANINGS[meaning] for meaning in meanings)


def says_only(name: str, *meanings: Meaning) -> bool:
    """Whether a heading is a single word with one of these meanings."""
    return len(words_of(name)) == 1 and says(name, *meanings)


def mentions(name: str, *meanings: Meaning) -> bool:
    """Whether any word of a heading has one of these meanings."""
    return any(not _MEANINGS[meaning].isdisjoint(words_of(name)) for meaning in meanings)


def share_stem(name: str, other: str) -> bool:
    """Whether two headings are of one series, as Q1 and Q2 or plan_basic and plan_pro are."""
    words, others = words_of(name), words_of(other)
    return min(len(words), len(others)) > 1 and words[0] == others[0] and not is_unnamed(name)
