"""Words that have an order, such as the answers of a survey."""

import re
import unicodedata
from collections.abc import Sequence

# Each scale rises from left to right. Words between two commas stand at the same height.
_SCALES = (
    "never|none of the time, almost never|very rarely|hardly ever, "
    "rarely|seldom|a little of the time, occasionally, sometimes|some of the time, "
    "about half the time, often|frequently|regularly|fairly often, "
    "usually|very often|very frequently|most of the time|mostly, almost always, "
    "always|all the time|all of the time",
    "never|no, rarely|less often, yearly|annually|once a year, a few times a year, quarterly, "
    "less than once a month, monthly|once a month, fortnightly|twice a month, "
    "a few times a month|several times a month, less than once a week, weekly|once a week, "
    "twice a week, a few times a week|several times a week, most days|almost every day, "
    "daily|every day|everyday|once a day, several times a day|a few times a day, hourly",
    "no, sometimes, often|frequently, always",
    "not at all, several days, more than half the days, nearly every day",
    "definitely not|definitely no, no, probably not|probably no, "
    "maybe|possibly|neutral|might or might not, probably|probably yes, yes, "
    "definitely|definitely yes",
    "not at all, slightly|a little, somewhat, moderately, quite a bit|quite, very|a lot|very much, "
    "extremely",
    "none|no, very low|vlow, low, below average|below normal, "
    "medium|med|mid|middle|moderate|normal|average, above average|above normal, high, "
    "very high|vhigh, critical|extreme|urgent",
    "terrible|awful, very poor|very bad, poor|bad, below average, fair, "
    "average|ok|okay|neutral|acceptable|satisfactory, above average, good, very good|vgood, great, "
    "excellent, outstanding",
    "none|no, minimal, mild|slight|minor, moderate, severe|major, very severe|critical",
    "tiny|very small|extra small, small, medium|med, large|big, very large|extra large|huge",
    "xxs, xs, s, m, l, xl, xxl, xxxl",
    "beginner|novice, intermediate, advanced, expert",
    "none, primary|primary school, middle school, secondary|secondary school|high school, "
    "some college, associate|associate's|associate's degree, "
    "college|tertiary|bachelor|bachelors|bachelor's|bachelor's degree, "
    "master|masters|master's|master's degree, phd|doctorate",
    "从不|从来不|从未|从来没有|没有, 几乎不|几乎没有|极少, 很少, 较少, 偶尔, 有时|有时候, 一般, "
    "经常|常常|时常, 通常|频繁, 几乎总是, 总是|一直|每次",
    "从不|从未, 每年|每年一次, 每季度, 每月|每月一次, 每月几次, 每周|每周一次, 每周几次, "
    "几乎每天, 每天|每日|每天一次",
    "无, 极低|非常低, 很低, 低, 较低|偏低, 中|中等|一般|正常, 较高|偏高, 高, 很高, 极高|非常高",
    "非常差|极差, 很差, 差|不及格|不合格, 较差, 及格|合格, 一般|中|中等, "
    "较好, 好|良|良好, 很好, 非常好|优|优秀",
    "无, 轻|轻度|轻微, 中|中度, 重|重度|严重",
    "很小, 小, 较小, 中|中等, 较大, 大, 很大",
    "小学|小学及以下, 初中|初中及以下, 高中|中专|高中及以下, 大专|专科, 本科|本科及以上, "
    "硕士|研究生|硕士及以上, 博士",
)

# Other scales are degrees of one word and of its opposite, as in "Very unsafe" and "比较方便".
_DEGREES = (
    "slightly|a little|a bit|有点|有些|稍微, somewhat|tend to|partly|基本, "
    "moderately|fairly|rather|比较|较, quite|mostly, , very|highly|much|很, "
    "strongly|非常|十分|强烈|特别, extremely|completely|totally|absolutely|完全|极|极其"
)
_DEGREE = re.compile(
    "(?P<degree>{}|)(?: |(?![a-z])|^)(?P<word>.+)".format(
        "|".join(sorted(filter(None, re.split(r", |\|", _DEGREES)), key=len, reverse=True))
    )
)
_NEGATIONS = {
    "not at all ": -9, "not very ": -1.5, "not so ": -1.5, "not too ": -1.5,
    "一点也不": -9, "一点都不": -9, "不太": -1.5, "不大": -1.5, "不很": -1.5,
}  # fmt: skip
_NOT = re.compile("(?:not |un|dis|in|im|ir|不)(.+)")
_OPPOSITES = {
    "difficult": "easy", "hard": "easy", "negative": "positive", "oppose": "support",
    "worse": "better", "bad": "good", "poor": "good", "weak": "strong", "sad": "happy",
    "lower": "higher", "less": "more", "false": "true",
    "反对": "同意", "困难": "容易", "差": "好",
}  # fmt: skip
_SYNONYMS = dict.fromkeys(("favor", "favour"), "support")
_SYNONYMS |= dict.fromkeys(("赞成", "赞同", "支持"), "同意")
_MIDDLE = re.compile(
    "neither.*|neutral|undecided|average|(about |the |about the )?same|no change|"
    "一般|中立|中等|不确定|说不清|无所谓|既不.+"
)


def _heights(scale: str) -> dict[str, int]:
    return {word: at for at, words in enumerate(scale.split(", ")) for word in words.split("|")}


_HEIGHTS, _STRENGTHS = [_heights(scale) for scale in _SCALES], _heights(_DEGREES)
_NOTHING = frozenset(["none", "never", "zero", "无", "没有", "从不"])  # beside amounts, these are 0
_NO_ANSWER = re.compile(
    "(don't|do not) know|not sure|unsure|unknown|no (opinion|answer)|not applicable"
    "|prefer not to (say|answer)|不知道|不清楚|不适用|未知|拒绝回答"
)

# An amount or a band of amounts: 3+, 18-24, <5, $10k to $20k, over 65, 60岁以上.
_NUMBER = r"[$€£¥]?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]+)?) ?(k\b|万|千)?"
_UNIT = r" ?(?P<unit>%|[a-z]{2,}|[岁年元次人天个月小时]{1,2})??"
_BAND = re.compile(
    rf"(?:(?P<under><=?|≤|under|below|less than|up to|少于|小于|不到)"
    rf"|(?P<over>>=?|≥|over|above|more than|多于|大于|超过))? ?"
    rf"{_NUMBER}(?P<to>%? ?(?:-|–|~|to|至|到) ?{_NUMBER})?(?P<plus>\+)?{_UNIT} ?"
    rf"(?:(?P<less>or less|or fewer|and under|or younger|及?以下)"
    rf"|(?P<more>\+|or more|and over|and up|and above|or older|及?以上))?"
)
_STEP = re.compile(r"([0-9]{1,2})(?: ?[-=:.)(] ?\(?([^0-9()]+)\)?)?")  # 4, or 5 - Excellent
_FACTORS = {None: 1, "k": 1e3, "千": 1e3, "万": 1e4}


def in_order(levels: Sequence[str]) -> tuple[str, ...] | None:
    """Return three or more levels from least to most, or None if they have no known order.

    An answer such as "Don't know" has no place in the order, and is left out.
    """
    plain = {level: word for level in levels if not _NO_ANSWER.fullmatch(word := _plain(level))}
    if len(plain) < 3:
        return None
    steps = {level: step for level, word in plain.items() if (step := _STEP.fullmatch(word))}
    if len(steps) == len(plain) and _are_a_scale([step[2] for step in steps.values()]):
        return tuple(sorted(steps, key=lambda level: int(steps[level][1])))
    for heights in _HEIGHTS:
        if all(word in heights for word in plain.values()):
            return tuple(sorted(plain, key=lambda level: heights[plain[level]]))
    if grades := _grades(list(plain.values())):
        return tuple(sorted(plain, key=lambda level: grades[plain[level]]))
    plain = {level: "0" if word in _NOTHING else word for level, word in plain.items()}
    bands = {level: band for level, word in plain.items() if (band := _BAND.fullmatch(word))}
    if len(bands) < len(plain) or not _are_amounts(list(bands.values())):
        return None
    return tuple(sorted(bands, key=lambda level: _height(bands[level])))


def _plain(level: str) -> str:
    text = unicodedata.normalize("NFKC", level).casefold().replace("’", "'")
    return " ".join(re.sub(r"_|(?<=[a-z])-(?=[a-z])", " ", text).split()).rstrip(".")


def _grades(answers: Sequence[str]) -> dict[str, float] | None:
    """Return each answer's height, if all are degrees of one word, its opposite, or neither."""
    grades = {answer: 0.0 for answer in answers if _MIDDLE.fullmatch(answer)}
    readings = {answer: _readings(answer) for answer in answers if answer not in grades}
    for word in next(iter(readings.values()), ()):
        if all(word in each for each in readings.values()):
            return grades | {answer: each[word] for answer, each in readings.items()}
    return None


def _readings(answer: str) -> dict[str, float]:
    """Return the words that an answer may be a degree of. "Intense" need not deny "tense"."""
    for start, height in _NEGATIONS.items():
        if answer.startswith(start):
            return {_SYNONYMS.get(word := answer.removeprefix(start), word): height}
    if not (parts := _DEGREE.fullmatch(answer)):
        return {}
    word, height = parts["word"], 1.0 + _STRENGTHS[parts["degree"]]
    found = {word: height}
    if opposite := (denied[1] if (denied := _NOT.fullmatch(word)) else _OPPOSITES.get(word)):
        found[opposite] = -height
    return {_SYNONYMS.get(each, each): height for each, height in found.items()}


def _are_a_scale(words: Sequence[str | None]) -> bool:
    """Judge the words of numbered steps: only some have any, or they have an order themselves."""
    named = [word for word in words if word]
    return 0 < len(named) < len(words) or in_order(named) is not None


def _are_amounts(bands: Sequence[re.Match[str]]) -> bool:
    """Bare numbers that are kept as text are codes, and unlike units do not compare."""
    marks = ("under", "over", "to", "plus", "less", "more", "unit")
    units = {band["unit"].removesuffix("s") for band in bands if band["unit"]}
    return len(units) <= 1 and any(band[mark] for band in bands for mark in marks)


def _height(band: re.Match[str]) -> tuple[float, int]:
    digits, factor, upper_factor = band[3], band[4], band[7]
    side = -1 if band["under"] or band["less"] else int(bool(band["over"] or band["more"]))
    return float(digits.replace(",", "")) * _FACTORS[factor or upper_factor], side
